//! The stock shader. It uses nothing that yours cannot.

use glam::{Mat3, Mat4};

use super::lighting::Highlight;
use super::{Material, Style, View};
use crate::frame::{DrawMode, Fog, WIRE, WIRE_GROUND, normal_colour};
use crate::lanes::prelude::*;
use crate::lanes::{Mask, Vec2, Vec3, Vec4, inverse_sqrt, linear_from_srgb, mix, saturate, srgb_from_linear};
use crate::raster::{Mesh, Pixel, Shader, Topology, Varyings, Vertex};
use crate::texture::Texture;

/// Something that multiplies the base colour. Each combination compiles to a shader of its own, so
/// that a mesh interpolates only what it uses.
pub(super) trait Paint: Sync {
    type Varyings<S: Simd>: Varyings<S>;

    fn vertex<S: Simd>(&self, vertex: &Vertex<S>) -> Self::Varyings<S>;

    /// `varyings` holds the values, and their change across and down.
    fn apply<S: Simd>(&self, base: Vec4<S>, varyings: [Self::Varyings<S>; 3]) -> Vec4<S>;
}

pub(super) struct Plain;

impl Paint for Plain {
    type Varyings<S: Simd> = ();

    #[inline(always)]
    fn vertex<S: Simd>(&self, _: &Vertex<S>) {}

    #[inline(always)]
    fn apply<S: Simd>(&self, base: Vec4<S>, _: [(); 3]) -> Vec4<S> {
        base
    }
}

impl Paint for &Texture {
    type Varyings<S: Simd> = Vec2<S>;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: &Vertex<S>) -> Vec2<S> {
        vertex.uv
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, base: Vec4<S>, [uv, ddx, ddy]: [Vec2<S>; 3]) -> Vec4<S> {
        base * self.sample(uv, ddx, ddy)
    }
}

/// Vertex colours, and a texture as well if there is one.
pub(super) struct VertexColours<'a> {
    pub texture: Option<&'a Texture>,
    pub mixes_linearly: bool,
}

impl Paint for VertexColours<'_> {
    type Varyings<S: Simd> = (Vec4<S>, Vec2<S>);

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: &Vertex<S>) -> Self::Varyings<S> {
        let colour = vertex.colour;
        (
            if self.mixes_linearly { linear_from_srgb(colour.xyz()).extend(colour.w) } else { colour },
            vertex.uv,
        )
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, base: Vec4<S>, [(colour, uv), ddx, ddy]: [Self::Varyings<S>; 3]) -> Vec4<S> {
        let colour =
            if self.mixes_linearly { srgb_from_linear(colour.xyz()).extend(colour.w) } else { colour };
        match self.texture {
            Some(texture) => texture.apply(base * colour, [uv, ddx.1, ddy.1]),
            None => base * colour,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Normals {
    /// The mesh's own.
    Smooth,
    /// From the triangle's plane.
    Flat,
    /// A line or point that has none faces the viewer.
    Absent,
}

pub(super) struct Lit<P> {
    clip_from_mesh: Mat4,
    /// Takes normals to view space or, for flat shading, positions.
    view_from_mesh: Mat3,
    normals: Normals,
    paint: P,
    colour: glam::Vec4,
    is_lit: bool,
    highlight: Highlight,
    mode: DrawMode,
    edges: bool,
    fog: Option<Fog>,
}

impl<P> Lit<P> {
    pub fn new(
        (mesh, material): (&Mesh, &Material),
        paint: P,
        world_from_mesh: Mat4,
        view: &View,
        style: &Style,
    ) -> Self {
        let has_faces = mesh.topology() == Topology::Triangles;
        let normals = match (has_faces, mesh.has_normals()) {
            (true, smooth) if style.flat || !smooth => Normals::Flat,
            (_, true) => Normals::Smooth,
            _ => Normals::Absent,
        };
        let view_from_mesh = view.view_from_world * world_from_mesh;
        // Only directions matter, and a tiny scale would underflow.
        let linear = Mat3::from_mat4(view_from_mesh);
        let linear =
            linear / linear.to_cols_array().into_iter().map(f32::abs).fold(f32::MIN_POSITIVE, f32::max);
        let [x, y, z] = [linear.x_axis, linear.y_axis, linear.z_axis];
        let for_normals = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * linear.determinant().signum();
        let is_lit = !material.unlit && normals != Normals::Absent;
        let is_wire = style.mode == DrawMode::Wireframe && !has_faces;
        Self {
            clip_from_mesh: view.clip_from_view * view_from_mesh,
            view_from_mesh: if normals == Normals::Flat { linear } else { for_normals },
            normals,
            paint,
            colour: if is_wire { WIRE.rgba() } else { material.colour },
            is_lit: is_lit && !is_wire,
            highlight: Highlight::new(material.specular, material.shininess),
            mode: if is_wire { DrawMode::Shaded } else { style.mode },
            edges: style.edges && has_faces,
            fog: style.fog,
        }
    }
}

impl<P: Paint> Shader for Lit<P> {
    type Varyings<S: Simd> = (Vec3<S>, P::Varyings<S>);

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Self::Varyings<S>) {
        let direction = if self.normals == Normals::Flat { vertex.position } else { vertex.normal };
        (
            self.clip_from_mesh * vertex.position.extend(1.0),
            (self.view_from_mesh * direction, self.paint.vertex(&vertex)),
        )
    }

    fn uses_only_varyings(&self) -> bool {
        !self.edges && self.mode != DrawMode::Wireframe && self.fog.is_none()
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Vec4<S> {
        let (simd, (direction, paint)) = (pixel.position.x.simd, pixel.varyings);
        let (direction, is_front) = match self.normals {
            Normals::Smooth => (direction, pixel.is_front()),
            Normals::Flat => {
                (pixel.ddy().0.normalize().cross(pixel.ddx().0.normalize()), Mask::splat(simd, true))
            }
            Normals::Absent => (Vec3::splat(simd, glam::Vec3::Z), Mask::splat(simd, true)),
        };
        let scale = inverse_sqrt(direction.dot(direction).max(f32::MIN_POSITIVE));
        let normal = direction * is_front.select(scale, -scale);
        // The light comes first, so that its slow roots run while the texture is being fetched.
        let light = self.highlight.on(normal);
        let base = self.paint.apply(Vec4::splat(simd, self.colour), [paint, pixel.ddx().1, pixel.ddy().1]);
        let mut colour = match self.mode {
            DrawMode::Shaded if self.is_lit => self.highlight.light(base.xyz(), light),
            DrawMode::Shaded => base.xyz(),
            DrawMode::Normals => return normal_colour(normal).extend(base.w),
            DrawMode::Wireframe => Vec3::splat(simd, WIRE_GROUND.rgb()),
        };
        if self.edges || self.mode == DrawMode::Wireframe {
            // An edge is darker than a light surface, and lighter than a dark one.
            let edge = colour * 0.4 + saturate(0.3 - base.x.max(base.y).max(base.z)) * 1.5;
            let line = if self.mode == DrawMode::Wireframe { Vec3::splat(simd, WIRE.rgb()) } else { edge };
            colour = mix(line, colour, saturate(pixel.edge_distance() - 0.1));
        }
        if let Some(fog) = self.fog {
            colour = mix(fog.colour, colour, fog.clarity(pixel.w()));
        }
        colour.extend(base.w)
    }
}
