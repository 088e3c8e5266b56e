//! A shader from a plain closure, for when lanes are a distraction.

use glam::Mat4;

use super::pixel::Pixel;
use super::stages::Shader;
use super::vertex::Vertex;
use crate::lanes::{LANES, Simd, Vec2, Vec3, Vec4};

/// One point of a mesh's surface, interpolated from its vertices, in the mesh's own space.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    /// Where it is.
    pub position: glam::Vec3,
    /// Which way it faces. Interpolation shortens it a little.
    pub normal: glam::Vec3,
    /// Its texture coordinate.
    pub uv: glam::Vec2,
    /// Its vertex colour.
    pub colour: glam::Vec4,
}

/// A shader that places vertices with a matrix, and colours one pixel at a time with a closure.
///
/// ```
/// use zview::glam::Mat4;
///
/// let stripes = zview::PerPixel::new(Mat4::IDENTITY, |surface| surface.colour * surface.uv.x.fract());
/// ```
pub struct PerPixel<F> {
    clip_from_mesh: Mat4,
    colour: F,
}

impl<F: Fn(Surface) -> glam::Vec4 + Sync> PerPixel<F> {
    /// `colour` gives red, green, blue and alpha, each 0 to 1.
    pub fn new(clip_from_mesh: Mat4, colour: F) -> Self {
        Self { clip_from_mesh, colour }
    }
}

impl<F: Fn(Surface) -> glam::Vec4 + Sync> Shader for PerPixel<F> {
    type Varyings<S: Simd> = (Vec3<S>, Vec3<S>, Vec2<S>, Vec4<S>);

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Self::Varyings<S>) {
        let clip = self.clip_from_mesh * vertex.position.extend(1.0);
        (clip, (vertex.position, vertex.normal, vertex.uv, vertex.colour))
    }

    fn matrix(&self) -> Option<Mat4> {
        Some(self.clip_from_mesh)
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Vec4<S> {
        let (position, normal, uv, mut colour) = pixel.varyings_inside();
        for lane in 0..LANES {
            let surface = Surface {
                position: glam::vec3(position.x[lane], position.y[lane], position.z[lane]),
                normal: glam::vec3(normal.x[lane], normal.y[lane], normal.z[lane]),
                uv: glam::vec2(uv.x[lane], uv.y[lane]),
                colour: glam::vec4(colour.x[lane], colour.y[lane], colour.z[lane], colour.w[lane]),
            };
            [colour.x[lane], colour.y[lane], colour.z[lane], colour.w[lane]] =
                (self.colour)(surface).to_array();
        }
        colour
    }
}
