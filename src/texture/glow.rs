//! Pictures of light, which may be hundreds of times brighter than white.

use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Int, Squares, Vec2, Vec3};

/// A channel is a float from 2 to 2^17 that keeps four bits of its exponent, and seven or six of the rest.
const LEAST: f32 = 2.0;
const GREATEST: f32 = 130_000.0;
/// How many steps of that range the usual brightness takes.
const STEPS: f32 = 256.0;

/// Rows of texels, each packed in 32 bits so that sampling takes no more loads than a texture does.
pub(crate) struct Glow {
    texels: Vec<u32>,
    stride: usize,
    step: f32,
}

impl Glow {
    /// A black picture that can hold up to 500 times the `usual` brightness.
    pub fn new(width: usize, height: usize, usual: f32) -> Self {
        // A square that starts in the last row runs past it.
        Self { texels: vec![0; width * (height + 1) + 1], stride: width, step: usual.max(1e-20) / STEPS }
    }

    /// Fills the left of the rows from `top` on with a square picture.
    pub fn paste(&mut self, top: usize, square: &[glam::Vec3]) {
        let side = square.len().isqrt();
        for (row, lights) in self.texels[top * self.stride..].chunks_mut(self.stride).zip(square.chunks(side))
        {
            for (texel, light) in row.iter_mut().zip(lights) {
                let [r, g, b] = (light / self.step + LEAST).to_array().map(|channel| {
                    if channel > LEAST { channel.min(GREATEST).to_bits() - LEAST.to_bits() } else { 0 }
                });
                *texel = (r + (1 << 15)) >> 16 << 21 | (g + (1 << 15)) >> 16 << 10 | (b + (1 << 16)) >> 17;
            }
        }
    }

    /// Blends the four texels around a place. Whole numbers are the texels' centres.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, place: Vec2<S>) -> Vec3<S> {
        let corner = place.floor();
        let (index, Vec2 { x: across, y: down }) =
            (corner.y.to_int::<Int<S>>() * self.stride as i32 + corner.x.to_int::<Int<S>>(), place - corner);
        let squares = Squares::new(&self.texels, self.stride, index.bitcast());
        let ([a, b], [c, d], both) = (squares.row(0), squares.row(1), across * down);
        let sum = unpack(a) * (1.0 - across - down + both);
        let sum =
            unpack(d).mul_add(both, unpack(c).mul_add(down - both, unpack(b).mul_add(across - both, sum)));
        (sum - LEAST) * self.step
    }
}

#[inline(always)]
fn unpack<S: Simd>(texel: Bits<S>) -> Vec3<S> {
    Vec3::new(
        channel(texel >> 5 & 0x07ff_0000),
        channel(texel << 6 & 0x07ff_0000),
        channel(texel << 17 & 0x07fe_0000),
    )
}

#[inline(always)]
fn channel<S: Simd>(bits: Bits<S>) -> Float<S> {
    (bits | LEAST.to_bits()).bitcast()
}
