//! The sky, painted behind what has been drawn.

use glam::vec3;
use rayon::prelude::*;

use super::{Daylight, SUNLIGHT, TO_SUN, displayed, haze, some};
use crate::frame::Frame;
use crate::lanes::{Bits, LANES, lane_numbers, load_some, pack, store_some, unpack, vectorized};
use crate::prelude::*;

const ZENITH: glam::Vec3 = vec3(0.05, 0.2, 0.54);
/// The clouds' pattern repeats after so many times their height.
const CLOUD_PERIOD: f32 = 14.0;

#[inline(always)]
pub(super) fn clear_sky<S: Simd>(way: Vec3<S>) -> Vec3<S> {
    let lowness = 1.0 / way.y.max(0.0).mul_add(3.2, 1.0);
    let glow = 0.004 / (1.012 - way.dot(TO_SUN));
    mix(ZENITH, haze(way), lowness * lowness) + some(SUNLIGHT, glow * saturate(way.y * 6.0))
}

impl Daylight<'_> {
    /// Fills in what is still transparent.
    pub fn paint_sky(&self, frame: &mut Frame) {
        let width = frame.width().max(1);
        frame.colours_mut().par_chunks_mut(width).enumerate().with_max_len(16).for_each(|(y, row)| {
            vectorized!(simd => {
                for (x, colours) in (0..).step_by(LANES).zip(row.chunks_mut(LANES)) {
                    let drawn = Bits::load_array(simd, load_some(colours));
                    if drawn.simd_lt(0xff00_0000).any_true() {
                        let pixel = Vec2::new((lane_numbers(simd) + x).to_float(), Float::splat(simd, y as f32));
                        let drawn = unpack(drawn);
                        store_some(colours, *pack(drawn + self.sky(pixel + 0.5) * (1.0 - drawn.w)));
                    }
                }
            });
        });
    }

    #[inline(always)]
    fn sky<S: Simd>(&self, pixel: Vec2<S>) -> Vec4<S> {
        let way = (self.ray_from_pixel * pixel.extend(1.0)).normalize();
        let reach = 1.0 / (way.y.max(0.0) + 0.09);
        let pattern =
            self.maps.mottle(Vec2::new(way.x, way.z) * reach, CLOUD_PERIOD, reach * reach * self.pixel_size);
        let cloud = smoothstep(0.02, 0.34, pattern.x + 0.3 * pattern.y) * smoothstep(0.0, 0.14, way.y);
        let lit =
            mix(vec3(0.98, 0.92, 0.84), haze(way) * 0.8, smoothstep(0.1, 0.5, pattern.x + 0.4 * pattern.z));
        let sun = smoothstep(0.99985, 0.99995, way.dot(TO_SUN));
        displayed(mix(clear_sky(way), lit, cloud * 0.85) + some(SUNLIGHT, sun)).min(1.0)
    }
}
