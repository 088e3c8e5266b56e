//! Pasture, the forest's floor, sand, rock, snow and water.

use glam::vec3;

use super::maps::Place;
use super::sky::clear_sky;
use super::{BOUNCE, Daylight, SKYLIGHT, SUNLIGHT, Sight, TO_SUN, remoteness, some, turned};
use crate::prelude::*;
use crate::scenes::forest::land::TREE_LINE;

pub(in crate::scenes::forest) struct Ground<'a>(pub Daylight<'a>);

impl Shader for Ground<'_> {
    type Varyings<S: Simd> = Vec3<S>;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Vec3<S>) {
        (vertex.position.extend(1.0), vertex.normal)
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Vec3<S>>) -> Vec4<S> {
        let sight = self.0.sight(pixel.position, pixel.w());
        let point = Vec2::new(sight.point.x, sight.point.z);
        let (place, blur) = (self.0.maps.place(point), sight.footprint / (sight.way.y.abs() + 0.04).sqrt());
        let mut grain = self.0.maps.mottle(point, 83.0, blur);
        if blur.simd_lt(0.5).any_true() {
            grain += self.0.maps.mottle(point, 3.1, blur) * saturate(1.0 - 2.0 * blur);
        }
        let broad = self.0.maps.mottle(point, 2900.0, blur);
        let (is_wet, mut light) = (place.ground.simd_lt(0.0), pixel.splat(glam::Vec3::ZERO));
        if !is_wet.all_true() {
            light = land(&sight, &place, pixel.varyings, broad, grain);
        }
        if is_wet.any_true() {
            light = select(is_wet, water(&sight, &place, broad, grain), light);
        }
        self.0.seen(&sight, light)
    }
}

#[inline(always)]
fn land<S: Simd>(
    sight: &Sight<S>,
    place: &Place<S>,
    normal: Vec3<S>,
    broad: Vec3<S>,
    grain: Vec3<S>,
) -> Vec3<S> {
    let (height, remoteness) = (place.ground + 330.0 * broad.x + 60.0 * grain.x, remoteness(sight));
    let dryness = saturate(0.3 + 1.3 * broad.y + 0.9 * grain.y + place.ground * (0.45 / TREE_LINE));
    let pasture = mix(vec3(0.08, 0.17, 0.035), vec3(0.24, 0.22, 0.07), dryness);
    let is_rock =
        smoothstep(0.0, 0.07, 0.8 - normal.y + (height - TREE_LINE).max(-300.0) * 0.0004 + 0.2 * broad.z);
    let is_snow = smoothstep(0.0, 40.0, height - 1.6 * TREE_LINE + 900.0 * (normal.y - 0.85));
    let mut base = mix(pasture, some(vec3(0.16, 0.15, 0.15), broad.y.mul_add(1.5, 1.0)), is_rock);
    base = mix(vec3(0.4, 0.34, 0.22), base, smoothstep(0.3, 1.5, place.ground + 2.0 * grain.x));
    // From far off, the floor stands in for what the samples leave uncovered.
    let litter = mix(vec3(0.07, 0.1, 0.025), vec3(0.17, 0.1, 0.04), saturate(0.5 + 2.5 * grain.y));
    let crowns = turned(
        Vec3::splat(height.simd, vec3(0.06, 0.13, 0.03)),
        place.autumn,
        place.character,
        Float::splat(height.simd, 0.5),
    );
    let cover = saturate(place.shade * (1.0 / 12.0) - 0.4).max(saturate(place.top * 0.2));
    base = mix(base, mix(litter, crowns, remoteness), cover) * grain.z.mul_add(0.8, 1.0);
    base = mix(base, vec3(0.36, 0.42, 0.52), is_snow);

    let bumps = (Vec3::new(broad.z, broad.y, broad.x) + grain * 0.6) * is_rock.mul_add(1.7, 0.3);
    let facing = (normal + bumps).normalize().dot(TO_SUN).mul_add(1.15, 0.05).max(0.0);
    let dapple = smoothstep(0.1, 0.2, grain.x) * 0.55;
    let unshaded =
        mix(mix(dapple, 1.0, smoothstep(-3.0, -0.2, -place.shade)), 1.0 - 0.55 * cover, remoteness);
    base * (some(SUNLIGHT, facing * unshaded * place.sunlight)
        + some(SKYLIGHT, cover.mul_add(-0.4, 0.85))
        + BOUNCE)
}

#[inline(always)]
fn water<S: Simd>(sight: &Sight<S>, place: &Place<S>, broad: Vec3<S>, grain: Vec3<S>) -> Vec3<S> {
    let ripples = grain * broad.x.mul_add(0.5, 0.22).max(0.03) + broad * 0.03;
    let way =
        Vec3::new(sight.way.x + ripples.x, (sight.way.y + ripples.y * 0.6).abs(), sight.way.z + ripples.z)
            .normalize();
    let slant = 1.0 - way.y;
    let mirror = (slant * slant * slant * slant * slant).mul_add(0.8, 0.035);
    let body = mix(
        vec3(0.012, 0.045, 0.085),
        vec3(0.1, 0.22, 0.17),
        1.0 / place.ground.min(0.0).mul_add(-0.25, 1.0),
    );
    let glitter = pow(way.dot(TO_SUN), 160.0) * place.sunlight * 0.45;
    mix(body * place.sunlight.mul_add(0.4, 0.6), clear_sky(way), mirror) + some(SUNLIGHT, glitter)
}
