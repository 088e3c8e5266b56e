//! The functions that shaders expect.

use super::native::{Limited, rough_inverse_sqrt};
use super::parts::{Parts, each_part};
use super::prelude::*;
use super::{Float, Int, LANES, Mask};

/// Clamps to 0..=1. NaN gives 0.
#[inline(always)]
pub fn saturate<S: Simd, V: Parts<S>>(value: V) -> V {
    each_part!(value, |x| x.at_least(0.0).min(1.0))
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
#[inline(always)]
pub fn smoothstep<S: Simd>(
    low: impl SimdInto<Float<S>, S>,
    high: impl SimdInto<Float<S>, S>,
    x: Float<S>,
) -> Float<S> {
    let (low, high) = (low.simd_into(x.simd), high.simd_into(x.simd));
    let t = saturate((x - low) * (1.0 / (high - low)));
    t * t * (3.0 - 2.0 * t)
}

/// `1 / sqrt(x)` for a positive `x`, to six digits.
#[inline(always)]
pub fn inverse_sqrt<S: Simd>(x: Float<S>) -> Float<S> {
    // One step of Newton's method.
    let guess = rough_inverse_sqrt(x);
    (x * guess).mul_add(guess * -0.5, 1.5) * guess
}

/// `sqrt(x)` for an `x` of 0 or more, to three digits: enough for a colour, and much faster.
#[inline(always)]
pub(crate) fn rough_sqrt<S: Simd>(x: Float<S>) -> Float<S> {
    x * rough_inverse_sqrt(x + 1e-20)
}

/// The sine of an angle in radians, to five places.
#[inline(always)]
pub fn sin<S: Simd>(angle: Float<S>) -> Float<S> {
    let turns = angle * (1.0 / std::f32::consts::TAU);
    let turns = turns - turns.round_ties_even();
    // Folded into the quarter turn on either side of zero, where a short Taylor series is close.
    let x = turns.abs().min(0.5 - turns.abs()).copysign(turns) * std::f32::consts::TAU;
    let square = x * x;
    let series = square.mul_add(1.0 / 362_880.0, -1.0 / 5040.0).mul_add(square, 1.0 / 120.0);
    series.mul_add(square, -1.0 / 6.0).mul_add(square, 1.0) * x
}

/// The cosine of an angle in radians, to five places.
#[inline(always)]
pub fn cos<S: Simd>(angle: Float<S>) -> Float<S> {
    sin(angle + std::f32::consts::FRAC_PI_2)
}

/// `base` to the power of `exponent`, close enough for colours. A base of 0 or less gives nearly 0.
#[inline(always)]
pub fn pow<S: Simd, V: Parts<S>>(base: V, exponent: impl SimdInto<Float<S>, S> + Copy) -> V {
    // The floor keeps later products clear of subnormal numbers, which are slow.
    each_part!(base, |x| exp2(
        (log2(x.at_least(f32::MIN_POSITIVE)) * exponent.simd_into(x.simd)).at_least(-60.0).min(127.0)
    ))
}

/// From a colour as displayed, 0 to 1, to the light that it stands for, within a fifth of a step.
#[inline(always)]
pub fn linear_from_srgb<S: Simd, V: Parts<S>>(colour: V) -> V {
    each_part!(colour, |x| {
        let curve = x.mul_add(-0.109_637_53, 0.511_572_9).mul_add(x, 0.569_853_4).mul_add(x, 0.026_452_08);
        x.simd_lt(0.04045).select(x * (1.0 / 12.92), curve.mul_add(x, 0.001_144_26))
    })
}

/// From light to the colour that displays it, as closely. Brighter than 1 is white.
#[inline(always)]
pub fn srgb_from_linear<S: Simd, V: Parts<S>>(light: V) -> V {
    each_part!(light, |x| {
        let root = rough_inverse_sqrt(rough_inverse_sqrt(x.at_least(1e-3).min(1.0)));
        let curve =
            root.mul_add(-0.133_028_15, 0.943_872_7).mul_add(root, 0.261_83).mul_add(root, -0.072_995_31);
        x.simd_lt(0.003_130_8).select(x * 12.92, curve)
    })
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
    fn roots_and_waves_are_as_close_as_they_claim() {
        for x in (1..2000).map(|step| step as f32 / 100.0) {
            let [inverse, root, sine, cosine] = vectorized!(simd => {
                let x = Float::splat(simd, x);
                [inverse_sqrt(x)[0], rough_sqrt(x)[0], sin(-x)[0], cos(x)[0]]
            });
            assert!((inverse * x.sqrt() - 1.0).abs() < 1e-6 && (root / x.sqrt() - 1.0).abs() < 1e-3, "{x}");
            assert!((sine + x.sin()).abs() < 1e-5 && (cosine - x.cos()).abs() < 1e-5, "{x}");
        }
    }

    #[test]
    fn nan_gives_way_to_a_limit_on_every_processor() {
        let (limited, power) = vectorized!(simd => {
            let nan = Float::splat(simd, std::hint::black_box(f32::NAN));
            let vector = crate::lanes::Vec2::new(nan, nan);
            ([saturate(nan)[0], vector.max(2.0).x[0], vector.min(3.0).y[0]], pow(nan, 2.0)[0])
        });
        assert_eq!(limited, [0.0, 2.0, 3.0]);
        assert!(power < 1e-9);
    }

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
