//! A low sun, the sky and the haze. Light is linear here, and a root at the end makes it a displayed colour.

mod foliage;
mod ground;
mod maps;
mod sky;

pub(super) use foliage::Foliage;
pub(super) use ground::Ground;
pub(super) use maps::Maps;

use glam::{DVec3, Mat3, vec3};

use crate::lanes::{inverse_sqrt, rough_sqrt};
use crate::model::View;
use crate::prelude::*;

/// How far the sun's rays fall for each metre along +x.
pub(super) const SUN_SLOPE: f32 = 0.45;
const TO_SUN: glam::Vec3 = vec3(-0.911_922, 0.410_365, 0.0);
const SUNLIGHT: glam::Vec3 = vec3(2.9, 2.26, 1.4);
const SKYLIGHT: glam::Vec3 = vec3(0.42, 0.56, 0.78);
/// What has been scattered by leaves and the ground.
const BOUNCE: glam::Vec3 = vec3(0.12, 0.1, 0.03);
/// The haze away from the sun, and toward it.
const HAZE: [glam::Vec3; 2] = [vec3(0.46, 0.6, 0.8), vec3(1.0, 0.84, 0.6)];
/// At sea level, this many metres of air let a third of the light through.
const VISIBILITY: f32 = 12_000.0;
/// At this height, twice as many do.
const HAZE_HEIGHT: f32 = 600.0;

/// What the shaders share for one frame.
#[derive(Clone, Copy)]
pub(super) struct Daylight<'a> {
    maps: &'a Maps,
    eye: glam::Vec3,
    world_from_view: Mat3,
    /// From a pixel's `(x, y, 1)` to the way that it looks, one unit long along the view axis.
    ray_from_pixel: Mat3,
    /// The width of a pixel at that distance.
    pixel_size: f32,
}

/// Where sixteen pixels' surfaces are.
#[derive(Clone, Copy)]
struct Sight<S: Simd> {
    point: Vec3<S>,
    /// From the eye, of unit length.
    way: Vec3<S>,
    distance: Float<S>,
    /// How wide a pixel is there.
    footprint: Float<S>,
}

impl<'a> Daylight<'a> {
    /// `view` is from an eye at zero, which is really at `eye`.
    pub fn new(maps: &'a Maps, view: &View, eye: DVec3, size: glam::Vec2) -> Self {
        let (world_from_view, ray_from_pixel) =
            (Mat3::from_mat4(view.view_from_world).transpose(), view.ray_from_pixel(size));
        Self {
            maps,
            eye: eye.as_vec3(),
            world_from_view,
            ray_from_pixel,
            pixel_size: ray_from_pixel.x_axis.length(),
        }
    }

    #[inline(always)]
    fn sight<S: Simd>(&self, pixel: Vec2<S>, depth: Float<S>) -> Sight<S> {
        let ray = self.ray_from_pixel * pixel.extend(1.0);
        let per_length = inverse_sqrt(ray.dot(ray));
        let distance = depth * ray.dot(ray) * per_length;
        Sight {
            point: ray * depth + self.eye,
            way: ray * per_length,
            distance,
            footprint: depth * self.pixel_size,
        }
    }

    /// The colour that light from a surface has on the screen, once it has come through the haze.
    #[inline(always)]
    fn seen<S: Simd>(&self, sight: &Sight<S>, light: Vec3<S>) -> Vec4<S> {
        let thinning = (sight.point.y.max(0.0) + self.eye.y.max(0.0) * (1.0 + self.eye.y / 5000.0))
            .mul_add(0.5 * VISIBILITY / HAZE_HEIGHT, VISIBILITY);
        let thickness = sight.distance / thinning;
        let clarity = 1.0 / thickness.mul_add(0.6, 1.0).mul_add(thickness, 1.0);
        // Thin haze is bluer than thick.
        let veil = haze(sight.way) * mix(glam::Vec3::ONE, vec3(0.55, 0.72, 1.0), clarity);
        displayed(mix(veil, light, clarity))
    }
}

/// So much of a colour.
#[inline(always)]
fn some<S: Simd>(colour: glam::Vec3, amount: Float<S>) -> Vec3<S> {
    Vec3::splat(amount.simd, colour) * amount
}

#[inline(always)]
fn haze<S: Simd>(way: Vec3<S>) -> Vec3<S> {
    let sunward = way.dot(TO_SUN).mul_add(0.5, 0.5);
    mix(HAZE[0], HAZE[1], sunward * sunward * sunward)
}

#[inline(always)]
fn displayed<S: Simd>(light: Vec3<S>) -> Vec4<S> {
    let light = light.max(0.0);
    Vec3::new(rough_sqrt(light.x), rough_sqrt(light.y), rough_sqrt(light.z)).extend(1.0)
}

/// From 0 where single trees can be made out, to 1 where a pixel holds several.
#[inline(always)]
fn remoteness<S: Simd>(sight: &Sight<S>) -> Float<S> {
    smoothstep(1.5, 9.0, sight.footprint)
}

/// A leaf's colour, once autumn has turned it as far as it turns a tree of this character.
#[inline(always)]
fn turned<S: Simd>(green: Vec3<S>, autumn: Float<S>, character: Float<S>, can_turn: Float<S>) -> Vec3<S> {
    let age = (autumn * 1.15 - character - 0.08) * 2.2;
    let fallen =
        mix(vec3(0.5, 0.33, 0.03), vec3(0.42, 0.085, 0.02), saturate(age - 0.7)) * green.y.mul_add(1.6, 0.5);
    mix(green * character.mul_add(-0.45, 1.15), fallen, saturate(age) * can_turn)
}
