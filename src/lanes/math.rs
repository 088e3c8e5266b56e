//! The functions that shaders expect.

use std::ops::{Add, Mul, Sub};

use super::prelude::*;
use super::{Float, Int, LANES, Mask};

/// `a` where `t` is 0 and `b` where it is 1.
#[inline(always)]
pub fn mix<V, T>(a: V, b: V, t: T) -> V
where
    V: Copy + Add<Output = V> + Sub<Output = V> + Mul<T, Output = V>,
{
    a + (b - a) * t
}

/// Clamps to 0..=1.
#[inline(always)]
pub fn saturate<S: Simd>(x: Float<S>) -> Float<S> {
    x.max(0.0).min(1.0)
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
#[inline(always)]
pub fn smoothstep<S: Simd>(low: f32, high: f32, x: Float<S>) -> Float<S> {
    let t = saturate((x - low) * (1.0 / (high - low)));
    t * t * (3.0 - 2.0 * t)
}

/// `1 / sqrt(x)`.
#[inline(always)]
pub fn inverse_sqrt<S: Simd>(x: Float<S>) -> Float<S> {
    1.0 / x.sqrt()
}

/// `base` to the power of `exponent`, close enough for colours. A base of 0 or less gives nearly 0.
#[inline(always)]
pub fn pow<S: Simd>(base: Float<S>, exponent: f32) -> Float<S> {
    // The floor keeps later products clear of subnormal numbers, which are slow.
    exp2((log2(base.max(f32::MIN_POSITIVE)) * exponent).max(-60.0).min(127.0))
}

const MANTISSA_BITS: u32 = 23;

/// The base-2 logarithm of a positive number, to about four places.
#[inline(always)]
pub fn log2<S: Simd>(x: Float<S>) -> Float<S> {
    // Splitting at sqrt(1/2) keeps the error small near 1, where a high power would magnify it.
    let bits: Int<S> = x.bitcast();
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let t = (bits - (exponent << MANTISSA_BITS)).bitcast::<Float<S>>() - 1.0;
    let slope = t.mul_add(0.249_390_6, -0.389_425_6).mul_add(t, 0.485_823_4);
    let slope = slope.mul_add(t, -0.720_644_5).mul_add(t, 1.442_639_3);
    slope.mul_add(t, exponent.to_float::<Float<S>>())
}

#[inline(always)]
fn exp2<S: Simd>(x: Float<S>) -> Float<S> {
    let whole = x.round_ties_even();
    let t = x - whole;
    let fraction = t.mul_add(0.055_922_04, 0.242_237_32).mul_add(t, 0.693_121).mul_add(t, 1.0);
    (fraction.bitcast::<Int<S>>() + (whole.to_int::<Int<S>>() << MANTISSA_BITS)).bitcast()
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> Int<S> {
    Int::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// The lowest lane that is true.
#[inline(always)]
pub(crate) fn first_lane<S: Simd>(mask: Mask<S>) -> Option<usize> {
    lanes_of(mask).next()
}

/// The lanes that are true, lowest first.
#[inline(always)]
pub(crate) fn lanes_of<S: Simd>(mask: Mask<S>) -> impl Iterator<Item = usize> {
    set_bits(mask.to_bitmask()).map(|lane| lane % LANES)
}

/// A bit for each lane that is negative.
#[inline(always)]
pub(crate) fn sign_bits<S: Simd>(values: Int<S>) -> u64 {
    values.simd_lt(0).to_bitmask()
}

/// The places of the bits that are 1, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let place = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(place)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::vectorized;

    #[test]
    fn pow_is_within_a_quarter_of_a_colour_step() {
        for exponent in [0.5, 1.0, 2.2, 32.0, 1000.0] {
            for base in (0..=2000).map(|step| step as f32 / 2000.0) {
                let got = vectorized!(simd => pow(Float::splat(simd, base), exponent)[0]);
                assert!((got - base.powf(exponent)).abs() < 1e-3, "{base}^{exponent} gave {got}");
            }
        }
    }
}
