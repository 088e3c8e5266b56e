//! What a pixel is made of: its base colour and its normal.

use crate::lanes::prelude::*;
use crate::lanes::{Float, Mask, Vec2, Vec3, Vec4, inverse_sqrt, linear_from_srgb, srgb_from_linear};
use crate::mesh::Topology;
use crate::model::{Look, Mapping};
use crate::raster::{Pixel, Varyings, Vertex};
use crate::texture::{Alphas, Located, Texture};

/// Something that multiplies the base colour. Each combination compiles to a shader of its own, so
/// that a mesh interpolates only what it uses.
pub(super) trait Paint: Sync {
    type Varyings<S: Simd>: Varyings<S>;
    type Found<S: Simd>;

    fn vertex<S: Simd>(&self, vertex: &Vertex<S>) -> Self::Varyings<S>;

    /// Works out what to load. `varyings` holds the values, and their change across and down.
    fn find<S: Simd>(&self, varyings: [Self::Varyings<S>; 3]) -> Self::Found<S>;
    fn apply<S: Simd>(&self, base: Vec4<S>, varyings: Self::Varyings<S>, found: &Self::Found<S>) -> Vec4<S>;
    /// The same for the alpha alone.
    fn find_alpha<S: Simd>(&self, varyings: [Self::Varyings<S>; 3]) -> Option<Alphas<'_, S>>;

    /// What the vertices add to that.
    #[inline(always)]
    fn alpha<S: Simd>(&self, base: Float<S>, _: Self::Varyings<S>) -> Float<S> {
        base
    }
}

pub(super) struct Plain;

impl Paint for Plain {
    type Varyings<S: Simd> = ();
    type Found<S: Simd> = ();

    #[inline(always)]
    fn vertex<S: Simd>(&self, _: &Vertex<S>) {}

    #[inline(always)]
    fn find<S: Simd>(&self, _: [(); 3]) {}

    #[inline(always)]
    fn apply<S: Simd>(&self, base: Vec4<S>, _: (), _: &()) -> Vec4<S> {
        base
    }

    #[inline(always)]
    fn find_alpha<S: Simd>(&self, _: [(); 3]) -> Option<Alphas<'_, S>> {
        None
    }
}

/// A texture, and where it lies.
#[derive(Clone, Copy)]
pub(super) struct Mapped<'a>(pub &'a Texture, pub Mapping);

impl<'a> Paint for Mapped<'a> {
    type Varyings<S: Simd> = Vec2<S>;
    type Found<S: Simd> = Located<'a, S>;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: &Vertex<S>) -> Vec2<S> {
        self.1.texture_from_uv * vertex.uv_of(self.1.uv_set)
    }

    #[inline(always)]
    fn find<S: Simd>(&self, [uv, ddx, ddy]: [Vec2<S>; 3]) -> Located<'a, S> {
        self.0.locate(uv, ddx, ddy)
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, base: Vec4<S>, _: Vec2<S>, found: &Located<S>) -> Vec4<S> {
        base * self.0.read(found)
    }

    #[inline(always)]
    fn find_alpha<S: Simd>(&self, [uv, ddx, ddy]: [Vec2<S>; 3]) -> Option<Alphas<'_, S>> {
        Some(self.0.locate_alpha(uv, ddx, ddy))
    }
}

/// Vertex colours, and a texture as well if there is one.
pub(super) struct VertexColours<'a> {
    pub texture: Option<Mapped<'a>>,
    pub mixes_linearly: bool,
}

impl<'a> Paint for VertexColours<'a> {
    type Varyings<S: Simd> = (Vec4<S>, Vec2<S>);
    type Found<S: Simd> = Option<Located<'a, S>>;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: &Vertex<S>) -> Self::Varyings<S> {
        let colour = vertex.colour;
        (
            if self.mixes_linearly { linear_from_srgb(colour.xyz()).extend(colour.w) } else { colour },
            match self.texture {
                Some(texture) => texture.vertex(vertex),
                None => vertex.uv,
            },
        )
    }

    #[inline(always)]
    fn find<S: Simd>(&self, [here, ddx, ddy]: [Self::Varyings<S>; 3]) -> Self::Found<S> {
        Some(self.texture?.find([here.1, ddx.1, ddy.1]))
    }

    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        base: Vec4<S>,
        (colour, uv): Self::Varyings<S>,
        found: &Self::Found<S>,
    ) -> Vec4<S> {
        let colour =
            if self.mixes_linearly { srgb_from_linear(colour.xyz()).extend(colour.w) } else { colour };
        match (self.texture, found) {
            (Some(texture), Some(found)) => texture.apply(base * colour, uv, found),
            _ => base * colour,
        }
    }

    #[inline(always)]
    fn find_alpha<S: Simd>(&self, [here, ddx, ddy]: [Self::Varyings<S>; 3]) -> Option<Alphas<'_, S>> {
        self.texture.as_ref()?.find_alpha([here.1, ddx.1, ddy.1])
    }

    #[inline(always)]
    fn alpha<S: Simd>(&self, base: Float<S>, (colour, _): Self::Varyings<S>) -> Float<S> {
        base * colour.w
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Normals {
    /// The mesh's own.
    Smooth,
    /// From the triangle's plane.
    Flat,
    /// A line or point that has none faces the viewer.
    Absent,
}

impl Normals {
    pub fn of(look: &Look, is_flat: bool) -> Self {
        match (look.topology, look.has_normals) {
            (Topology::Triangles, is_smooth) if is_flat || !is_smooth => Self::Flat,
            (_, true) => Self::Smooth,
            _ => Self::Absent,
        }
    }

    /// In view space, of unit length, and on the side that shows. `across` and `down` are how the position changes.
    #[inline(always)]
    pub fn unit<S: Simd, V: Varyings<S>>(
        self,
        pixel: &Pixel<S, V>,
        smooth: Vec3<S>,
        [across, down]: [Vec3<S>; 2],
    ) -> Vec3<S> {
        let always = Mask::splat(pixel.position.x.simd, true);
        let (direction, is_front) = match self {
            Self::Smooth => (smooth, pixel.is_front()),
            Self::Flat => (down.normalize().cross(across.normalize()), always),
            Self::Absent => (pixel.splat(glam::Vec3::Z), always),
        };
        let scale = inverse_sqrt(direction.dot(direction).max(f32::MIN_POSITIVE));
        direction * is_front.select(scale, -scale)
    }
}

pub(super) struct Surface<P> {
    paint: P,
    colour: glam::Vec4,
    normals: Normals,
}

/// A normal or, for flat shading, a position, and what the paint needs.
pub(super) type Carried<S, P> = (Vec3<S>, <P as Paint>::Varyings<S>);

impl<P: Paint> Surface<P> {
    pub fn new(paint: P, colour: glam::Vec4, look: &Look, is_flat: bool) -> Self {
        Self { paint, colour, normals: Normals::of(look, is_flat) }
    }

    #[inline(always)]
    pub fn vertex<S: Simd>(&self, vertex: &Vertex<S>) -> Carried<S, P> {
        let direction = match self.normals {
            Normals::Flat => vertex.in_view.offsets * vertex.position,
            _ => vertex.in_view.normals * vertex.normal,
        };
        (direction, self.paint.vertex(vertex))
    }

    #[inline(always)]
    pub fn normal<S: Simd>(&self, pixel: &Pixel<S, Carried<S, P>>) -> Vec3<S> {
        self.normals.unit(pixel, pixel.varyings.0, [pixel.ddx().0, pixel.ddy().0])
    }

    #[inline(always)]
    pub fn find<S: Simd>(&self, pixel: &Pixel<S, Carried<S, P>>) -> P::Found<S> {
        self.paint.find([pixel.varyings.1, pixel.ddx().1, pixel.ddy().1])
    }

    #[inline(always)]
    pub fn base<S: Simd>(&self, pixel: &Pixel<S, Carried<S, P>>, found: &P::Found<S>) -> Vec4<S> {
        self.paint.apply(pixel.splat(self.colour), pixel.varyings.1, found)
    }

    #[inline(always)]
    pub fn find_alpha<S: Simd>(&self, pixel: &Pixel<S, Carried<S, P>>) -> Option<Alphas<'_, S>> {
        self.paint.find_alpha([pixel.varyings.1, pixel.ddx().1, pixel.ddy().1])
    }

    #[inline(always)]
    pub fn alpha<S: Simd>(&self, pixel: &Pixel<S, Carried<S, P>>, found: &Option<Alphas<'_, S>>) -> Float<S> {
        let alpha = self.paint.alpha(pixel.splat(self.colour.w), pixel.varyings.1);
        match found {
            Some(found) => alpha * found.read(),
            None => alpha,
        }
    }
}
