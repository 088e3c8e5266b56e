//! What a pixel is made of: its base colour and its normal.

use crate::lanes::prelude::*;
use crate::lanes::{Float, Mask, Vec2, Vec3, Vec4, inverse_sqrt, linear_from_srgb, srgb_from_linear};
use crate::mesh::Topology;
use crate::model::{Look, Mapping};
use crate::raster::{Held, Pixel, Pixels, Varyings, Vertex};
use crate::texture::{Lookup, Texture};

/// Something that multiplies the base colour. Each combination compiles to a shader of its own, so
/// that a mesh interpolates only what it uses.
pub(super) trait Paint: Sync {
    type Varyings<S: Simd>: Varyings<S>;

    fn vertex<S: Simd>(&self, vertex: &Vertex<S>) -> Self::Varyings<S>;

    #[inline(always)]
    fn texture(&self) -> Option<&Texture> {
        None
    }

    /// Where in the texture the varyings point, or how far their changes move that.
    fn uv<S: Simd>(simd: S, varyings: Self::Varyings<S>) -> Vec2<S>;

    /// Multiplies in what the vertices add.
    #[inline(always)]
    fn tint<S: Simd>(&self, base: Vec4<S>, _: Self::Varyings<S>) -> Vec4<S> {
        base
    }
}

pub(super) struct Plain;

impl Paint for Plain {
    type Varyings<S: Simd> = ();

    #[inline(always)]
    fn vertex<S: Simd>(&self, _: &Vertex<S>) {}

    #[inline(always)]
    fn uv<S: Simd>(simd: S, (): ()) -> Vec2<S> {
        Vec2::splat(simd, glam::Vec2::ZERO)
    }
}

/// A texture, and where it lies.
#[derive(Clone, Copy)]
pub(super) struct Mapped<'a>(pub &'a Texture, pub Mapping);

impl Paint for Mapped<'_> {
    type Varyings<S: Simd> = Vec2<S>;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: &Vertex<S>) -> Vec2<S> {
        self.1.texture_from_uv * vertex.uv_of(self.1.uv_set)
    }

    #[inline(always)]
    fn texture(&self) -> Option<&Texture> {
        Some(self.0)
    }

    #[inline(always)]
    fn uv<S: Simd>(_: S, uv: Vec2<S>) -> Vec2<S> {
        uv
    }
}

/// Vertex colours, and a texture as well if there is one.
pub(super) struct VertexColours<'a> {
    pub texture: Option<Mapped<'a>>,
    pub mixes_linearly: bool,
}

impl Paint for VertexColours<'_> {
    type Varyings<S: Simd> = (Vec4<S>, Vec2<S>);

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
    fn texture(&self) -> Option<&Texture> {
        self.texture.map(|mapped| mapped.0)
    }

    #[inline(always)]
    fn uv<S: Simd>(_: S, (_, uv): Self::Varyings<S>) -> Vec2<S> {
        uv
    }

    #[inline(always)]
    fn tint<S: Simd>(&self, base: Vec4<S>, (colour, _): Self::Varyings<S>) -> Vec4<S> {
        base * if self.mixes_linearly { srgb_from_linear(colour.xyz()).extend(colour.w) } else { colour }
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
    pub fn texture(&self) -> Option<&Texture> {
        self.paint.texture()
    }

    #[inline(always)]
    pub fn look_up<S: Simd>(texture: &Texture, pixel: &Pixel<S, Carried<S, P>>) -> Lookup<S> {
        let simd = pixel.position.x.simd;
        texture.look_up(P::uv(simd, pixel.varyings.1), P::uv(simd, pixel.ddx().1), P::uv(simd, pixel.ddy().1))
    }

    /// What the texture gives, if there is one.
    #[inline(always)]
    pub fn texel<S: Simd>(&self, pixel: &Pixel<S, Carried<S, P>>) -> Vec4<S> {
        match self.texture() {
            Some(texture) => texture.straight(texture.locate(&Self::look_up(texture, pixel)).mixture()),
            None => pixel.splat(glam::Vec4::ONE),
        }
    }

    #[inline(always)]
    pub fn base<S: Simd>(&self, pixel: &Pixel<S, Carried<S, P>>, texel: Vec4<S>) -> Vec4<S> {
        let base = self.paint.tint(pixel.splat(self.colour), pixel.varyings.1);
        if self.texture().is_some() { base * texel } else { base }
    }

    #[inline(always)]
    pub fn alpha<S: Simd>(&self, pixel: &Pixel<S, Carried<S, P>>, texel: Float<S>) -> Float<S> {
        self.base(pixel, Vec3::all(texel).extend(texel)).w
    }

    /// Answers with the alphas alone.
    #[inline(always)]
    pub fn alphas<S: Simd>(&self, mut pixels: Pixels<S, Carried<S, P>>) {
        let (mut lookups, mut located) = (Held::default(), Held::default());
        while let Some(mut stretch) = pixels.next_stretch() {
            if let Some(texture) = self.texture() {
                for group in stretch.groups() {
                    lookups.set(group, Self::look_up(texture, &stretch.pixel(group)));
                }
                for group in stretch.groups() {
                    located.set(group, texture.locate_alpha(&lookups[group]));
                }
            }
            for group in stretch.groups() {
                let pixel = stretch.pixel(group);
                let texel = if self.texture().is_some() { located[group].read() } else { pixel.splat(1.0) };
                stretch.answer(group, self.alpha(&pixel, texel));
            }
        }
    }
}
