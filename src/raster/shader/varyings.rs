//! The values that a vertex stage hands to a pixel stage.

use crate::lanes::{Float, Simd, Vec2, Vec3, Vec4};

/// The most floats that a shader's varyings may hold.
pub const MAX_VARYINGS: usize = 61;

/// Values that can be interpolated: anything made of floats.
pub trait Varyings<S: Simd>: Copy {
    /// How many floats there are.
    const FLOATS: usize;

    /// Writes them to the start of `floats`.
    fn write(self, floats: &mut [Float<S>]);

    /// Reads them from the start of `floats`.
    fn read(floats: &[Float<S>]) -> Self;
}

impl<S: Simd> Varyings<S> for () {
    const FLOATS: usize = 0;

    #[inline(always)]
    fn write(self, _: &mut [Float<S>]) {}

    #[inline(always)]
    fn read(_: &[Float<S>]) {}
}

impl<S: Simd> Varyings<S> for Float<S> {
    const FLOATS: usize = 1;

    #[inline(always)]
    fn write(self, floats: &mut [Float<S>]) {
        floats[0] = self;
    }

    #[inline(always)]
    fn read(floats: &[Float<S>]) -> Self {
        floats[0]
    }
}

macro_rules! vector_varyings {
    ($vector:ident, $floats:literal, $($part:ident $index:literal),+) => {
        impl<S: Simd> Varyings<S> for $vector<S> {
            const FLOATS: usize = $floats;

            #[inline(always)]
            fn write(self, floats: &mut [Float<S>]) {
                $(floats[$index] = self.$part;)+
            }

            #[inline(always)]
            fn read(floats: &[Float<S>]) -> Self {
                Self { $($part: floats[$index]),+ }
            }
        }
    };
}
vector_varyings!(Vec2, 2, x 0, y 1);
vector_varyings!(Vec3, 3, x 0, y 1, z 2);
vector_varyings!(Vec4, 4, x 0, y 1, z 2, w 3);

/// A tuple is its first value, followed by a shorter tuple.
macro_rules! tuple_varyings {
    ($($rest:ident $Rest:ident),+) => {
        #[allow(unused_parens, reason = "the shortest rest is no tuple")]
        impl<S: Simd, A: Varyings<S>, $($Rest: Varyings<S>),+> Varyings<S> for (A, $($Rest),+) {
            const FLOATS: usize = A::FLOATS $(+ $Rest::FLOATS)+;

            #[inline(always)]
            fn write(self, floats: &mut [Float<S>]) {
                let (first, $($rest),+) = self;
                first.write(floats);
                ($($rest),+).write(&mut floats[A::FLOATS..]);
            }

            #[inline(always)]
            fn read(floats: &[Float<S>]) -> Self {
                let ($($rest),+) = <($($Rest),+)>::read(&floats[A::FLOATS..]);
                (A::read(floats), $($rest),+)
            }
        }
    };
}
tuple_varyings!(b B);
tuple_varyings!(b B, c C);
tuple_varyings!(b B, c C, d D);

impl<S: Simd, V: Varyings<S>, const N: usize> Varyings<S> for [V; N] {
    const FLOATS: usize = N * V::FLOATS;

    #[inline(always)]
    fn write(self, floats: &mut [Float<S>]) {
        for (index, value) in self.into_iter().enumerate() {
            value.write(&mut floats[index * V::FLOATS..]);
        }
    }

    #[inline(always)]
    fn read(floats: &[Float<S>]) -> Self {
        let mut values = [V::read(floats); N];
        for (index, value) in values.iter_mut().enumerate() {
            *value = V::read(&floats[index * V::FLOATS..]);
        }
        values
    }
}
