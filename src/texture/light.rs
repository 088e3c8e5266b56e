//! Sampling a colour that is to be lit.

use super::sample::{Lookup, fraction};
use super::{Opacity, Texture};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Vec2, Vec3, Vec4, linear_from_srgb, rough_sqrt, unpack};

impl Texture {
    /// As [`sample`](Self::sample), for a colour that is to be lit: texels are mixed as light, and the result is linear.
    #[inline(always)]
    pub fn sample_light<S: Simd>(&self, uv: Vec2<S>, ddx: Vec2<S>, ddy: Vec2<S>) -> Vec4<S> {
        let Lookup { uv, level, sharp } = self.look_up(uv, ddx, ddy);
        let (mut sum, blend) = (Vec4::splat(uv.x.simd, glam::Vec4::ZERO), fraction(level & 255));
        for step in 0..1 + i32::from(blend.simd_gt(0.0).any_true()) {
            let spot = self.in_level(uv, (level >> 8) + step, sharp);
            let (across, up) = (fraction(spot.across.bitcast()), fraction(spot.up.bitcast()));
            let (squares, share) =
                (self.footprint(spot).squares, if step == 0 { 1.0 - blend } else { blend });
            squares.prefetch_below();
            let ([a, b], [c, d], low, high) =
                (squares.row(0), squares.row(1), share - share * up, share * up);
            sum = self.add_light(self.add_light(sum, a, low - low * across), b, low * across);
            sum = self.add_light(self.add_light(sum, c, high - high * across), d, high * across);
        }
        let squares = sum.xyz() * (1.0 / sum.w.max(1e-6));
        linear_from_srgb(Vec3::new(rough_sqrt(squares.x), rough_sqrt(squares.y), rough_sqrt(squares.z)))
            .extend(sum.w)
    }

    /// A colour's square is close enough to its light for weighing it against its neighbours.
    #[inline(always)]
    fn add_light<S: Simd>(&self, sum: Vec4<S>, texel: Bits<S>, share: Float<S>) -> Vec4<S> {
        let colour = unpack(texel);
        let share = if self.opacity == Opacity::Opaque { share } else { share / colour.w.max(1e-3) };
        (colour * colour).mul_add(share, sum)
    }
}
