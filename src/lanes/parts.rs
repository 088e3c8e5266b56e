//! What floats and vectors of lanes have in common, so that one function serves them all.

use std::ops::{Add, Mul, Sub};

use super::prelude::*;
use super::{Float, Mask, Vec2, Vec3, Vec4};

/// A [`Float`], or a vector of them.
pub trait Parts<S: Simd>:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Float<S>, Output = Self>
{
    /// Combines each part with the same part of `other`.
    fn zip(self, other: Self, combine: impl Fn(Float<S>, Float<S>) -> Float<S>) -> Self;
}

/// Lanes, or an `f32` or glam vector that stands for the same value in every lane.
pub trait IntoLanes<S: Simd> {
    /// What it becomes.
    type Lanes: Parts<S>;

    /// Copies a plain value into every lane. Lanes stay as they are.
    fn into_lanes(self, simd: S) -> Self::Lanes;
}

macro_rules! parts {
    ($lanes:ident, $plain:ty, |$a:ident, $b:ident, $combine:ident| $zipped:expr) => {
        impl<S: Simd> Parts<S> for $lanes<S> {
            #[inline(always)]
            fn zip(self, $b: Self, $combine: impl Fn(Float<S>, Float<S>) -> Float<S>) -> Self {
                let $a = self;
                $zipped
            }
        }

        impl<S: Simd> IntoLanes<S> for $lanes<S> {
            type Lanes = Self;

            #[inline(always)]
            fn into_lanes(self, _: S) -> Self {
                self
            }
        }

        impl<S: Simd> IntoLanes<S> for $plain {
            type Lanes = $lanes<S>;

            #[inline(always)]
            fn into_lanes(self, simd: S) -> $lanes<S> {
                $lanes::splat(simd, self)
            }
        }
    };
}
parts!(Float, f32, |a, b, f| f(a, b));
parts!(Vec2, glam::Vec2, |a, b, f| Vec2::new(f(a.x, b.x), f(a.y, b.y)));
parts!(Vec3, glam::Vec3, |a, b, f| Vec3::new(f(a.x, b.x), f(a.y, b.y), f(a.z, b.z)));
parts!(Vec4, glam::Vec4, |a, b, f| Vec4::new(f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), f(a.w, b.w)));

/// Applies an expression to each part of a float or a vector.
macro_rules! each_part {
    ($value:expr, |$part:ident| $result:expr) => {
        $value.zip(
            $value,
            #[inline(always)]
            |$part, _| $result,
        )
    };
}
pub(super) use each_part;

/// `a` where `t` is 0 and `b` where it is 1.
#[inline(always)]
pub fn mix<S: Simd, A: IntoLanes<S>>(a: A, b: impl IntoLanes<S, Lanes = A::Lanes>, t: Float<S>) -> A::Lanes {
    let (a, b) = (a.into_lanes(t.simd), b.into_lanes(t.simd));
    a + (b - a) * t
}

/// `yes` in the lanes where `mask` is true, and `no` in the others.
#[inline(always)]
pub fn select<S: Simd, A: IntoLanes<S>>(
    mask: Mask<S>,
    yes: A,
    no: impl IntoLanes<S, Lanes = A::Lanes>,
) -> A::Lanes {
    yes.into_lanes(mask.token()).zip(
        no.into_lanes(mask.token()),
        #[inline(always)]
        |yes, no| mask.select(yes, no),
    )
}
