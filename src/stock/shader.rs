//! The simple shader: a surface, then its light. It uses nothing that yours cannot.

use glam::Mat4;

use super::light::{Highlight, Light};
use super::style::Style;
use super::surface::{Carried, Paint, Surface};
use crate::frame::{DrawMode, Fog, WIRE, WIRE_GROUND};
use crate::lanes::prelude::*;
use crate::lanes::{Vec3, Vec4, mix, saturate};
use crate::mesh::Topology;
use crate::model::{Look, Material};
use crate::raster::{Held, Pixel, Pixels, Shader, Varyings, Vertex};

pub(super) struct Stock<P> {
    clip_from_view: Mat4,
    surface: Surface<P>,
    is_lit: bool,
    highlight: Highlight,
    mode: DrawMode,
    finish: Finish,
}

impl<P: Paint> Stock<P> {
    pub fn new(paint: P, look: &Look, material: &Material, style: &Style, clip_from_view: Mat4) -> Self {
        let has_faces = look.topology == Topology::Triangles;
        let is_wire = style.mode == DrawMode::Wireframe && !has_faces;
        Self {
            clip_from_view,
            surface: Surface::new(
                paint,
                if is_wire { WIRE.rgba() } else { material.colour },
                look,
                style.flat,
            ),
            is_lit: !material.unlit && (has_faces || look.has_normals) && !is_wire,
            highlight: Highlight::new(material.specular, material.shininess),
            mode: if is_wire { DrawMode::Shaded } else { style.mode },
            finish: Finish::new(look, style),
        }
    }
}

impl<P: Paint> Shader for Stock<P> {
    type Varyings<S: Simd> = Carried<S, P>;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Self::Varyings<S>) {
        (
            self.clip_from_view * (vertex.in_view.positions * vertex.position.extend(1.0)),
            self.surface.vertex(&vertex),
        )
    }

    fn uses_only_varyings(&self) -> bool {
        !self.finish.edges && self.finish.fog.is_none()
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Vec4<S> {
        self.colour(pixel, self.surface.texel(pixel), self.highlight.on(self.surface.normal(pixel)))
    }

    #[inline(always)]
    fn colours<S: Simd>(&self, mut pixels: Pixels<S, Self::Varyings<S>>) {
        let (mut lookups, mut located, mut mixtures) = (Held::default(), Held::default(), Held::default());
        let (mut normals, mut lights, texture) = (Held::default(), Held::default(), self.surface.texture());
        let mut light = self.highlight.on(Vec3::splat(pixels.simd, glam::Vec3::Z));
        while let Some(mut stretch) = pixels.next_stretch() {
            if let Some(texture) = texture {
                for group in stretch.groups() {
                    lookups.set(group, Surface::<P>::look_up(texture, &stretch.pixel(group)));
                }
                for group in stretch.groups() {
                    located.set(group, texture.locate(&lookups[group]));
                }
                for group in stretch.groups() {
                    mixtures.set(group, located[group].mixture());
                }
            }
            // A flat face's normal, which is the first three floats, is lit once.
            for group in stretch.groups() {
                if stretch.repeated(group) < 3 {
                    normals.set(group, self.surface.normal(&stretch.pixel(group)));
                }
            }
            for group in stretch.groups() {
                if stretch.repeated(group) < 3 {
                    light = self.highlight.on(normals[group]);
                }
                lights.set(group, light);
            }
            for group in stretch.groups() {
                let pixel = stretch.pixel(group);
                let texel = match texture {
                    Some(texture) => texture.straight(mixtures[group]),
                    None => pixel.splat(glam::Vec4::ONE),
                };
                stretch.answer(group, self.colour(&pixel, texel, lights[group]));
            }
        }
    }

    #[inline(always)]
    fn alphas<S: Simd>(&self, pixels: Pixels<S, Self::Varyings<S>>) {
        self.surface.alphas(pixels);
    }
}

impl<P: Paint> Stock<P> {
    #[inline(always)]
    fn colour<S: Simd>(&self, pixel: &Pixel<S, Carried<S, P>>, texel: Vec4<S>, light: Light<S>) -> Vec4<S> {
        let base = self.surface.base(pixel, texel);
        let colour = match self.mode {
            DrawMode::Shaded if self.is_lit => self.highlight.light(base.xyz(), light),
            DrawMode::Shaded | DrawMode::Normals => base.xyz(),
            DrawMode::Wireframe => pixel.splat(WIRE_GROUND.rgb()),
        };
        self.finish.apply(pixel, colour, base.xyz()).extend(base.w)
    }
}

/// What goes over a surface once it is lit: its edges, and haze.
pub(super) struct Finish {
    edges: bool,
    is_wireframe: bool,
    fog: Option<Fog>,
}

impl Finish {
    pub fn new(look: &Look, style: &Style) -> Self {
        let has_faces = look.topology == Topology::Triangles;
        let is_wireframe = style.mode == DrawMode::Wireframe && has_faces;
        Self { edges: style.edges && has_faces || is_wireframe, is_wireframe, fog: style.fog }
    }

    #[inline(always)]
    pub fn apply<S: Simd, V: Varyings<S>>(
        &self,
        pixel: &Pixel<S, V>,
        mut colour: Vec3<S>,
        base: Vec3<S>,
    ) -> Vec3<S> {
        if self.edges {
            // An edge is darker than a light surface, and lighter than a dark one.
            let edge = colour * 0.4 + saturate(0.3 - base.greatest()) * 1.5;
            let line = if self.is_wireframe { pixel.splat(WIRE.rgb()) } else { edge };
            colour = mix(line, colour, saturate(pixel.edge_distance() - 0.1));
        }
        if let Some(fog) = self.fog {
            colour = mix(fog.colour, colour, fog.clarity(pixel.w()));
        }
        colour
    }
}
