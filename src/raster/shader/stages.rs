//! The two stages of the pipeline that you write.

use super::interpolate::Interpolation;
use super::pixel::Pixel;
use super::pixels::Pixels;
use super::varyings::Varyings;
use super::vertex::Vertex;
use crate::lanes::{Float, Simd, Vec4};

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
    /// What the vertex stage hands to the pixel stage: a float, a vector, or a tuple or array of them.
    type Varyings<S: Simd>: Varyings<S>;

    /// How the varyings change across a triangle.
    const INTERPOLATION: Interpolation = Interpolation::Perspective;

    /// Gives the clip position and the varyings. After division by `w`, `x` and `y` run from -1 to 1,
    /// rightward and upward, and the near plane is `z = 0`: glam's `directx` projections.
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Self::Varyings<S>);

    /// Gives red, green, blue and straight alpha, as displayed, each 0 to 1.
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Vec4<S>;

    /// Gives the alpha alone. A cut-out asks this of every fragment, and shades only those that stay
    /// visible. The compiler drops what only the colour needs, so few shaders need their own.
    #[inline(always)]
    fn alpha<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Float<S> {
        self.pixel(pixel).w
    }

    /// Gives [`pixel`](Self::pixel) for many groups. A long shader runs faster if it does so a [`Stretch`](super::Stretch) at a time.
    #[inline(always)]
    fn colours<S: Simd>(&self, pixels: Pixels<S, Self::Varyings<S>>) {
        pixels.answer(
            #[inline(always)]
            |pixel| self.pixel(pixel),
        );
    }

    /// The same for [`alpha`](Self::alpha).
    #[inline(always)]
    fn alphas<S: Simd>(&self, pixels: Pixels<S, Self::Varyings<S>>) {
        pixels.answer(
            #[inline(always)]
            |pixel| self.alpha(pixel),
        );
    }

    /// How many of the varyings' floats, from the first, the pixel stage reads. The rest are not
    /// interpolated, and hold anything.
    #[inline(always)]
    fn varyings_in_use(&self) -> usize {
        usize::MAX
    }

    /// Promises that the clip position is this matrix times the vertex's position. What is out of view,
    /// faces away or is hidden is then dropped by its box, before any vertex is looked at.
    fn matrix(&self) -> Option<glam::Mat4> {
        None
    }

    /// Promises that the pixel stage reads nothing but the varyings, their slopes and the side that
    /// shows. A face whose varyings are constant is then shaded once, rather than pixel by pixel.
    fn uses_only_varyings(&self) -> bool {
        false
    }
}
