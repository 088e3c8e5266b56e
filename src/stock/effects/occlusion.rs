//! Ambient occlusion from a depth buffer: how much of the sky above each pixel its neighbours take.
//!
//! It is the estimator of McGuire and others, "The Alchemy Screen-Space Ambient Obscurance Algorithm" (2011).

use std::f32::consts::TAU;

use glam::Mat4;
use rayon::prelude::*;

use super::Setup;
use crate::frame::{DepthScale, Frame};
use crate::lanes::prelude::*;
use crate::lanes::{
    Bits, Float, Int, LANES, Stored, Vec2, Vec3, inverse_sqrt, lane_numbers, look_up, saturate, select,
    store_some, vectorized,
};
use crate::stock::earlier::Occlusion;

const TAPS: usize = 8;
/// How far to look, as a share of the model's size, and at most of the picture's height.
const REACH: f32 = 0.07;
const MOST_REACH: f32 = 0.12;
/// What lies within this sine of a surface's own plane is only its curve.
const LEAST_RISE: f32 = 0.15;
const STRENGTH: f32 = 2.4;
/// The distance of an empty pixel.
const FAR: f32 = 1e18;

/// For one row and tap, each lane's offset within the unit disc.
type Offsets = [Stored<f32>; 2];

/// `size` is that of the picture that will be shaded.
pub(super) fn find(seen: &Frame, setup: &Setup, size: glam::Vec2) -> Occlusion {
    let reach = REACH * setup.bounds.size().length();
    let depths = Depths { seen, lens: setup.view.clip_from_view, reach };
    let patterns: [[Offsets; TAPS]; 9] =
        std::array::from_fn(|phase| std::array::from_fn(|tap| offsets(phase, tap)));
    let mut pixels = vec![0; seen.depths().len()];
    pixels.par_chunks_mut(seen.width()).enumerate().for_each(|(y, row)| {
        vectorized!(simd => {
            for (group, pixels) in row.chunks_mut(LANES).enumerate() {
                let x = (lane_numbers(simd) + (group * LANES) as i32).to_float();
                let place = Vec2::new(x, Float::splat(simd, y as f32));
                store_some(pixels, depths.openness(place, &patterns[y % 3 * 3 + group * LANES % 3]).to_array());
            }
        });
    });
    Occlusion {
        pixels,
        width: seen.width(),
        scale: seen.size() / size,
        corner: glam::Vec2::ZERO,
        tolerance: reach / 2.0,
    }
}

/// Each pixel looks all round, near and far. The nine of a square fill in one another's gaps.
fn offsets(phase: usize, tap: usize) -> Offsets {
    let offset = |lane: usize| {
        let pixel = phase / 3 * 3 + (phase + lane) % 3;
        let (turn, ring) =
            ((9 * tap + pixel * 2 % 9) as f32, (9 * ((3 * tap + pixel) % TAPS) + pixel * 4 % 9) as f32);
        glam::Vec2::from_angle(turn * TAU / (9 * TAPS) as f32) * (ring + 4.0) / (9 * TAPS + 3) as f32
    };
    [0, 1].map(|axis| Stored(std::array::from_fn(|lane| offset(lane)[axis])))
}

struct Depths<'a> {
    seen: &'a Frame,
    lens: Mat4,
    reach: f32,
}

impl Depths<'_> {
    /// As [`Occlusion`] keeps it.
    #[inline(always)]
    fn openness<S: Simd>(&self, place: Vec2<S>, pattern: &[Offsets; TAPS]) -> Bits<S> {
        let (simd, here) = (place.x.simd, self.position(place));
        let distance: Bits<S> = (-here.z).bitcast();
        if here.z.simd_le(-FAR).all_true() {
            return distance | 255;
        }
        let normal =
            self.step(place, here, glam::Vec2::Y).cross(self.step(place, here, glam::Vec2::X)).normalize();
        let per_pixel = self.w(-here.z) * (2.0 / (self.lens.y_axis.y * self.seen.size().y));
        let radius = (self.reach / per_pixel).min(MOST_REACH * self.seen.size().y);
        let (mut covered, fading) = (Float::splat(simd, 0.0), 0.5 / (radius * per_pixel));
        for [x, y] in pattern {
            let offset = (self
                .position(Vec2::new(x.load(simd), y.load(simd)).mul_add(radius, place + 0.5).floor())
                - here)
                * fading;
            let square = offset.dot(offset).max(1e-12);
            covered +=
                saturate(offset.dot(normal) * inverse_sqrt(square) - LEAST_RISE) * saturate(1.0 - square);
        }
        let open = saturate(1.0 - covered * (STRENGTH / TAPS as f32));
        distance & !255 | (open * 255.0).to_int::<Int<S>>().bitcast::<Bits<S>>()
    }

    /// The way along the surface to the next pixel, or from the last if that is nearer in depth.
    #[inline(always)]
    fn step<S: Simd>(&self, place: Vec2<S>, here: Vec3<S>, along: glam::Vec2) -> Vec3<S> {
        let (ahead, back) = (self.position(place + along) - here, here - self.position(place - along));
        let is_ahead = (ahead.z.abs().simd_lt(back.z.abs()) & ahead.dot(ahead).simd_gt(0.0))
            | back.dot(back).simd_eq(0.0);
        select(is_ahead, ahead, back).normalize()
    }

    /// What a whole pixel shows, in view space.
    #[inline(always)]
    fn position<S: Simd>(&self, place: Vec2<S>) -> Vec3<S> {
        let (Self { seen, lens, .. }, place) = (self, place.max(0.0).min(self.seen.size() - 1.0));
        let index = place.y.to_int::<Int<S>>() * seen.width() as i32 + place.x.to_int::<Int<S>>();
        let nearness: Float<S> = look_up(bytemuck::cast_slice(seen.depths()), index).bitcast();
        let distance = match seen.depth_scale {
            DepthScale::Perspective => 1.0 / nearness,
            DepthScale::Parallel { far, .. } => far - nearness,
        };
        let distance = select(nearness.simd_gt(0.0), distance, FAR);
        let clip = ((place + 0.5) * (glam::Vec2::new(2.0, -2.0) / seen.size()) + glam::Vec2::new(-1.0, 1.0))
            * self.w(distance);
        let centre = Vec2::splat(distance.simd, lens.z_axis.truncate().truncate()) * -distance
            + lens.w_axis.truncate().truncate();
        ((clip - centre) / glam::Vec2::new(lens.x_axis.x, lens.y_axis.y)).extend(-distance)
    }

    #[inline(always)]
    fn w<S: Simd>(&self, distance: Float<S>) -> Float<S> {
        distance.mul_add(-self.lens.z_axis.w, self.lens.w_axis.w)
    }
}
