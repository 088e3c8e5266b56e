//! One pass's depth buffer as the next one's texture.

use crate::frame::Frame;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Int, Mask, Vec2, Vec4};

/// Reads a frame's depth buffer from a shader, as a shadow map does. Nothing is copied.
#[derive(Clone, Copy, Debug)]
pub struct DepthTexture<'a>(pub &'a Frame);

impl DepthTexture<'_> {
    /// Whether nothing in the frame hides a point, given its clip position in the pass that drew it.
    #[inline(always)]
    pub fn sees<S: Simd>(&self, clip: Vec4<S>) -> Mask<S> {
        let inverse_w = 1.0 / clip.w;
        let there = self.nearness(clip.xy() * inverse_w * 0.5 + 0.5);
        self.0.depth_scale.nearness(clip.z, inverse_w).simd_ge(there) | there.simd_eq(0.0)
    }

    /// The nearness of the pixel at `uv`, unfiltered, or 0 outside the frame. `(0, 0)` is the
    /// bottom left, so a clip position's `xy / w * 0.5 + 0.5` finds the pixel that it landed on.
    #[inline(always)]
    pub fn nearness<S: Simd>(&self, uv: Vec2<S>) -> Float<S> {
        let (size, depths) = (self.0.size(), self.0.depths());
        let (x, y) = (uv.x * size.x, (1.0 - uv.y) * size.y);
        let inside = x.simd_ge(0.0) & x.simd_lt(size.x) & y.simd_ge(0.0) & y.simd_lt(size.y);
        let index =
            (y.to_int::<Int<S>>() * self.0.width() as i32 + x.to_int::<Int<S>>()) | (!inside).to_vector();
        Float::from_fn(
            uv.x.simd,
            #[inline(always)]
            |lane| *depths.get(index[lane] as usize).unwrap_or(&0.0),
        )
    }
}
