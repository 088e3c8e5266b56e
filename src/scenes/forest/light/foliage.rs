//! Leaves, needles and bark.

use glam::vec3;

use super::{BOUNCE, Daylight, SKYLIGHT, SUNLIGHT, TO_SUN, remoteness, some, turned};
use crate::prelude::*;

const TINT: glam::Vec4 = glam::vec4(0.95, 0.3, 0.8, 0.0);
/// How far a leaf's colour can turn rides on its blue, as a whole number of steps. A step is well above any blue.
const STEP: f32 = 4.0;
/// A leaf that turns fully has so many.
const STEPS: f32 = 8.0;

pub(in crate::scenes::forest) struct Foliage<'a> {
    pub daylight: Daylight<'a>,
    pub tints_samples: bool,
}

impl Shader for Foliage<'_> {
    /// The colour, and how squarely the front faces the sun and the zenith. A sixth float would take a third
    /// longer to fetch, so how much the colour can turn is added to its blue, in whole [`STEP`]s.
    type Varyings<S: Simd> = (Vec3<S>, Vec2<S>);

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Self::Varyings<S>) {
        let normal = (vertex.in_view.normals * vertex.normal).normalize();
        let [sun, zenith] =
            [TO_SUN, glam::Vec3::Y].map(|way| self.daylight.world_from_view.transpose() * way);
        let is_tinted = self.tints_samples && vertex.is_sampled();
        let colour = if is_tinted { vertex.colour * 0.2 + TINT * 0.8 } else { vertex.colour };
        let colour =
            Vec3::new(colour.x, colour.y, (colour.w * STEPS).round_ties_even().mul_add(STEP, colour.z));
        (vertex.position.extend(1.0), (colour, Vec2::new(normal.dot(sun), normal.dot(zenith))))
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Vec4<S> {
        let ((colour, facing), sight) = (pixel.varyings, self.daylight.sight(pixel.position, pixel.w()));
        let place = self.daylight.maps.place(Vec2::new(sight.point.x, sight.point.z));
        let (height, remoteness) = (sight.point.y - place.ground, remoteness(&sight));
        let steps = (colour.z * (1.0 / STEP)).round_ties_even();
        let colour =
            saturate(Vec4::new(colour.x, colour.y, steps.mul_add(-STEP, colour.z), steps * (1.0 / STEPS)));
        let base = turned(colour.xyz() * colour.xyz(), place.autumn, place.character, colour.w);

        // Far off, a sample is larger than a tree, and its height says nothing.
        let unshaded = mix(smoothstep(-3.2, 0.3, height - place.shade).mul_add(0.94, 0.06), 0.42, remoteness);
        let open = mix(smoothstep(-9.0, 1.0, height - place.top).mul_add(0.68, 0.32), 0.68, remoteness);
        // Some of what falls on a leaf's other side comes through, yellowed.
        let Vec2 { x: facing, y: upward } = select(pixel.is_front(), facing, -facing).max(-1.0).min(1.0);
        let lit = mix(facing.max(0.0).mul_add(0.72, 0.22), 0.5, remoteness * 0.6);
        let through = (-facing).max(0.0) * colour.w.mul_add(0.32, 0.1);
        let sun = (some(vec3(1.15, 1.05, 0.4), through) + lit) * SUNLIGHT * (unshaded * place.sunlight);
        let around =
            some(SKYLIGHT, open * upward.mul_add(0.36, 0.8)) + some(BOUNCE, facing.mul_add(0.6, 1.0));
        self.daylight.seen(&sight, base * (sun + around))
    }
}
