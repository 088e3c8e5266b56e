//! The two stages of the pipeline that you write.

use super::mesh::Vertex;
use super::pixel::Pixel;
use crate::lanes::{Float, Simd, Vec2, Vec3, Vec4};

/// Places vertices and colours pixels, sixteen at a time.
///
/// Mark both methods `#[inline(always)]`; see [`lanes`](crate::lanes). Either may be called more
/// than once for the same input, and must give the same answer.
///
/// ```
/// use zview::prelude::*;
///
/// struct Rainbow(glam::Mat4);
///
/// impl Shader for Rainbow {
///     type Varyings<S: Simd> = Vec3<S>;
///
///     #[inline(always)]
///     fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Vec3<S>) {
///         (self.0 * vertex.position.extend(1.0), vertex.normal)
///     }
///
///     #[inline(always)]
///     fn pixel<S: Simd>(&self, pixel: &Pixel<S, Vec3<S>>) -> Vec4<S> {
///         (pixel.varyings.normalize() * 0.5 + 0.5).extend(1.0)
///     }
/// }
/// ```
pub trait Shader: Sync {
    /// What the vertex stage hands to the pixel stage: a float, a vector, or a tuple of them.
    type Varyings<S: Simd>: Varyings<S>;

    /// How the varyings change across a triangle.
    const INTERPOLATION: Interpolation = Interpolation::Perspective;

    /// Gives the clip position and the varyings. After division by `w`, `x` and `y` run from -1 to 1,
    /// rightward and upward, and the near plane is `z = 0`: glam's `directx` projections.
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Self::Varyings<S>);

    /// Gives red, green, blue and straight alpha, as displayed, each 0 to 1.
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Vec4<S>;

    /// Promises that the pixel stage reads nothing but the varyings, their slopes and the side that
    /// shows. A face whose varyings are constant is then shaded once, rather than pixel by pixel.
    fn uses_only_varyings(&self) -> bool {
        false
    }
}

/// How varyings change across a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// Evenly along the surface, which is right.
    Perspective,
    /// Evenly on the screen, which warps textures as the consoles of the 1990s did.
    Affine,
    /// Not at all: the first corner's values fill the triangle.
    Flat,
}

/// The most floats that a shader's varyings may hold.
pub const MAX_VARYINGS: usize = 17;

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
