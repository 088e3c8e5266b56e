//! From clip space to the screen.

use super::grid::sample_reach;
use crate::frame::DepthScale;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Mask, Vec4};

/// Vertices snap to 1/256 of a pixel, so that edges can be exact integers.
pub(crate) const SUBPIXEL_BITS: u32 = 8;
pub(crate) const SUBPIXELS: f32 = (1 << SUBPIXEL_BITS) as f32;

/// How many pixels from the frame's centre a vertex may lie unclipped: well past the largest frame,
/// and near enough that edge functions fit in 32 bits across a tile.
const GUARD_BAND: f32 = 9216.0;

/// Sixteen points on the screen. `x` and `y` are whole subpixels from the centre of the top left
/// pixel, and `nearness` is what the depth buffer holds.
#[derive(Clone, Copy)]
pub(crate) struct ScreenPoint<S: Simd> {
    pub x: Float<S>,
    pub y: Float<S>,
    pub nearness: Float<S>,
}

#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    pub width: usize,
    pub height: usize,
    /// Half the size in subpixels. It is negative in `y`, which runs down the screen.
    pub scale: glam::Vec2,
    pub centre: glam::Vec2,
    /// The guard band's edges, as `x / w` and `y / w`.
    pub guard: glam::Vec2,
    pub depth: DepthScale,
    /// How many pixels from its centre a pixel's samples lie.
    pub sample_reach: f32,
}

impl Viewport {
    pub fn new(width: usize, height: usize, depth: DepthScale, samples: usize) -> Self {
        let half = glam::Vec2::new(width as f32, height as f32) / 2.0;
        let (scale, centre) = (half * glam::Vec2::new(SUBPIXELS, -SUBPIXELS), (half - 0.5) * SUBPIXELS);
        let sample_reach = sample_reach(samples) as f32 / SUBPIXELS;
        Self { width, height, scale, centre, guard: GUARD_BAND / half, depth, sample_reach }
    }

    /// Beyond this `x / w` or `y / w`, a vertex is over `reach` pixels outside the frame.
    pub fn margin(&self, reach: f32) -> f32 {
        1.0 + 2.0 * (reach + 1.0) / self.width.min(self.height) as f32
    }

    /// Whether a vertex can be projected as it is: past the near plane, and inside the guard band.
    #[inline(always)]
    pub fn holds<S: Simd>(&self, clip: Vec4<S>) -> Mask<S> {
        let in_band =
            clip.x.abs().simd_lt(clip.w * self.guard.x) & clip.y.abs().simd_lt(clip.w * self.guard.y);
        in_band & clip.z.simd_ge(0.0) & clip.w.simd_gt(f32::MIN_POSITIVE)
    }

    /// The perspective divide.
    #[inline(always)]
    pub fn project<S: Simd>(&self, clip: Vec4<S>) -> ScreenPoint<S> {
        let inverse_w = 1.0 / clip.w;
        ScreenPoint {
            x: (clip.x * inverse_w * self.scale.x).round_ties_even() + self.centre.x,
            y: (clip.y * inverse_w * self.scale.y).round_ties_even() + self.centre.y,
            nearness: self.depth.nearness(clip.z, inverse_w),
        }
    }

    /// `(x w, y w, w)`, where `x` and `y` are pixels from `origin`. Unlike a projected point, this
    /// still means something behind the eye, so shading never needs the clipped triangle.
    #[inline(always)]
    pub fn homogeneous<S: Simd>(&self, clip: Vec4<S>, origin: glam::Vec2) -> [Float<S>; 3] {
        let (snapped, held, origin) = (self.project(clip), self.holds(clip), origin * SUBPIXELS);
        let offset = self.centre - origin;
        let x = held.select((snapped.x - origin.x) * clip.w, clip.x * self.scale.x + clip.w * offset.x);
        let y = held.select((snapped.y - origin.y) * clip.w, clip.y * self.scale.y + clip.w * offset.y);
        [x * (1.0 / SUBPIXELS), y * (1.0 / SUBPIXELS), clip.w]
    }
}
