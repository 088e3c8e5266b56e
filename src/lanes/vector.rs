//! Vectors of lanes, which read like glam's and GLSL's.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::native::Limited;
use super::prelude::*;
use super::{Float, inverse_sqrt};

/// One operator, with lanes, plain numbers or a glam vector on its other side.
macro_rules! operator {
    ($vector:ident { $($part:ident),+ }, $trait:ident, $method:ident, $assign:ident, $assign_method:ident) => {
        impl<S: Simd, T> std::ops::$assign<T> for $vector<S> where Self: $trait<T, Output = Self> {
            #[inline(always)]
            fn $assign_method(&mut self, other: T) {
                *self = self.$method(other);
            }
        }

        operator!(@one $vector, $trait, $method, Self, |other| $($part: other.$part),+);
        operator!(@one $vector, $trait, $method, glam::$vector, |other| $($part: other.$part),+);
        operator!(@one $vector, $trait, $method, Float<S>, |other| $($part: other),+);
        operator!(@one $vector, $trait, $method, f32, |other| $($part: other),+);
        operator!(@left $vector, $trait, $method, glam::$vector, |left| $($part: left.$part),+);
        operator!(@left $vector, $trait, $method, Float<S>, |left| $($part: left),+);
        operator!(@left $vector, $trait, $method, f32, |left| $($part: left),+);
    };
    (@left $vector:ident, $trait:ident, $method:ident, $left:ty, |$this:ident| $($part:ident: $value:expr),+) => {
        impl<S: Simd> $trait<$vector<S>> for $left {
            type Output = $vector<S>;

            #[inline(always)]
            fn $method(self, right: $vector<S>) -> $vector<S> {
                let $this = self;
                $vector { $($part: $value.$method(right.$part)),+ }
            }
        }
    };
    (@one $vector:ident, $trait:ident, $method:ident, $right:ty, |$other:ident| $($part:ident: $value:expr),+) => {
        impl<S: Simd> $trait<$right> for $vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $right) -> Self {
                Self { $($part: self.$part.$method($value)),+ }
            }
        }
    };
}

macro_rules! part_by_part {
    (@one { $($part:ident),+ } $method:ident) => {
        #[doc = concat!("The `", stringify!($method), "` of each part.")]
        #[inline(always)]
        pub fn $method(self) -> Self {
            Self { $($part: self.$part.$method()),+ }
        }
    };
    ($parts:tt $($method:ident),+) => {
        $(part_by_part!(@one $parts $method);)+
    };
}

macro_rules! vector {
    ($(#[$doc:meta])* $vector:ident { x, $($rest:ident),+ }) => {
        vector!(@all $(#[$doc])* $vector { x, $($rest),+ } { $($rest),+ });
    };
    (@all $(#[$doc:meta])* $vector:ident { $($part:ident),+ } { $($rest:ident),+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $vector<S: Simd> {
            $(#[doc = concat!("Each lane's ", stringify!($part), ".")] pub $part: Float<S>),+
        }

        impl<S: Simd> $vector<S> {
            /// A vector from its parts.
            #[inline(always)]
            pub fn new($($part: Float<S>),+) -> Self {
                Self { $($part),+ }
            }

            /// The same vector in every lane.
            #[inline(always)]
            pub fn splat(simd: S, vector: glam::$vector) -> Self {
                Self { $($part: Float::splat(simd, vector.$part)),+ }
            }

            /// The dot product, with a vector of lanes or one of glam's.
            #[inline(always)]
            pub fn dot(self, other: impl SimdInto<Self, S>) -> Float<S> {
                let other = other.simd_into(self.x.simd);
                let sum = self.x * other.x;
                $(let sum = self.$rest.mul_add(other.$rest, sum);)+
                sum
            }

            /// `self * scale + offset`, in one step where the processor can.
            #[inline(always)]
            pub fn mul_add(self, scale: Float<S>, offset: Self) -> Self {
                Self { $($part: self.$part.mul_add(scale, offset.$part)),+ }
            }

            /// The length.
            #[inline(always)]
            pub fn length(self) -> Float<S> {
                self.dot(self).sqrt()
            }

            /// The same direction with a length of 1. Zero stays zero.
            #[inline(always)]
            pub fn normalize(self) -> Self {
                self * inverse_sqrt(self.dot(self).at_least(f32::MIN_POSITIVE))
            }

            /// The lesser of each part. A NaN gives way to `other`.
            #[inline(always)]
            pub fn min(self, other: impl SimdInto<Self, S>) -> Self {
                let other = other.simd_into(self.x.simd);
                Self { $($part: self.$part.at_most(other.$part)),+ }
            }

            /// The greater of each part. A NaN gives way to `other`.
            #[inline(always)]
            pub fn max(self, other: impl SimdInto<Self, S>) -> Self {
                let other = other.simd_into(self.x.simd);
                Self { $($part: self.$part.at_least(other.$part)),+ }
            }

            part_by_part!({ $($part),+ } abs, floor, ceil, sqrt);
        }

        impl<S: Simd> SimdFrom<glam::$vector, S> for $vector<S> {
            #[inline(always)]
            fn simd_from(simd: S, vector: glam::$vector) -> Self {
                Self::splat(simd, vector)
            }
        }

        impl<S: Simd> SimdFrom<f32, S> for $vector<S> {
            #[inline(always)]
            fn simd_from(simd: S, value: f32) -> Self {
                Self::splat(simd, glam::$vector::splat(value))
            }
        }

        impl<S: Simd> Neg for $vector<S> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($part: -self.$part),+ }
            }
        }

        operator!($vector { $($part),+ }, Add, add, AddAssign, add_assign);
        operator!($vector { $($part),+ }, Sub, sub, SubAssign, sub_assign);
        operator!($vector { $($part),+ }, Mul, mul, MulAssign, mul_assign);
        operator!($vector { $($part),+ }, Div, div, DivAssign, div_assign);
    };
}

vector!(
    /// Sixteen 2D vectors.
    Vec2 { x, y }
);
vector!(
    /// Sixteen 3D vectors, or colours without alpha.
    Vec3 { x, y, z }
);
vector!(
    /// Sixteen 4D vectors, or colours with alpha.
    Vec4 { x, y, z, w }
);

impl<S: Simd> Vec2<S> {
    /// Adds a third part.
    #[inline(always)]
    pub fn extend(self, z: impl SimdInto<Float<S>, S>) -> Vec3<S> {
        Vec3::new(self.x, self.y, z.simd_into(self.x.simd))
    }
}

impl<S: Simd> Vec3<S> {
    /// The same value in all three parts.
    #[inline(always)]
    pub fn all(value: Float<S>) -> Self {
        Self::new(value, value, value)
    }

    /// The least of the three parts.
    #[inline(always)]
    pub fn least(self) -> Float<S> {
        self.x.min(self.y).min(self.z)
    }

    /// The greatest of them.
    #[inline(always)]
    pub fn greatest(self) -> Float<S> {
        self.x.max(self.y).max(self.z)
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: impl SimdInto<Self, S>) -> Self {
        let other = other.simd_into(self.x.simd);
        Self::new(
            self.y.mul_sub(other.z, self.z * other.y),
            self.z.mul_sub(other.x, self.x * other.z),
            self.x.mul_sub(other.y, self.y * other.x),
        )
    }

    /// Adds a fourth part: 1 for a position, or a colour's alpha.
    #[inline(always)]
    pub fn extend(self, w: impl SimdInto<Float<S>, S>) -> Vec4<S> {
        Vec4::new(self.x, self.y, self.z, w.simd_into(self.x.simd))
    }

    /// The first two parts.
    #[inline(always)]
    pub fn xy(self) -> Vec2<S> {
        Vec2::new(self.x, self.y)
    }
}

impl<S: Simd> Vec4<S> {
    /// The first two parts.
    #[inline(always)]
    pub fn xy(self) -> Vec2<S> {
        Vec2::new(self.x, self.y)
    }

    /// The first three parts.
    #[inline(always)]
    pub fn xyz(self) -> Vec3<S> {
        Vec3::new(self.x, self.y, self.z)
    }
}

// Matrix products are never fused, so that every instruction set puts a vertex in the same place.

impl<S: Simd> Mul<Vec2<S>> for glam::Mat2 {
    type Output = Vec2<S>;

    #[inline(always)]
    fn mul(self, v: Vec2<S>) -> Vec2<S> {
        Vec2::splat(v.x.simd, self.x_axis) * v.x + Vec2::splat(v.x.simd, self.y_axis) * v.y
    }
}

impl<S: Simd> Mul<Vec2<S>> for glam::Affine2 {
    type Output = Vec2<S>;

    #[inline(always)]
    fn mul(self, point: Vec2<S>) -> Vec2<S> {
        self.matrix2 * point + self.translation
    }
}

impl<S: Simd> Mul<Vec3<S>> for glam::Mat3 {
    type Output = Vec3<S>;

    #[inline(always)]
    fn mul(self, v: Vec3<S>) -> Vec3<S> {
        let simd = v.x.simd;
        Vec3::splat(simd, self.x_axis) * v.x
            + Vec3::splat(simd, self.y_axis) * v.y
            + Vec3::splat(simd, self.z_axis) * v.z
    }
}

impl<S: Simd> Mul<Vec4<S>> for glam::Mat4 {
    type Output = Vec4<S>;

    #[inline(always)]
    fn mul(self, v: Vec4<S>) -> Vec4<S> {
        let simd = v.x.simd;
        (Vec4::splat(simd, self.x_axis) * v.x + Vec4::splat(simd, self.y_axis) * v.y)
            + (Vec4::splat(simd, self.z_axis) * v.z + Vec4::splat(simd, self.w_axis) * v.w)
    }
}
