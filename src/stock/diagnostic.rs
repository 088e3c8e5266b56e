//! Surfaces that show something about a model in place of its materials.

use std::sync::LazyLock;

use glam::Mat4;

use super::shader::Stock;
use super::style::Style;
use super::surface::{Mapped, Paint, Plain, Surface, VertexColours};
use crate::frame::{Blend, Colour, DrawMode, normal_colour};
use crate::lanes::prelude::*;
use crate::lanes::{Vec3, Vec4, select};
use crate::model::{Look, Mapping, Material};
use crate::raster::{Pixel, Program, Shader, Vertex};
use crate::texture::{Texture, Wrap};

/// How often a fine colour goes round while a normal's colour goes from 0 to 1. Each round spans
/// four of that colour's steps, so rounding cannot confuse one with the next.
const ROUNDS: f32 = 64.0;

/// What to draw in place of materials. Nothing is blended: the nearest surface with any alpha shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagnostic {
    /// The normal in view space, as red, green and blue.
    Normals,
    /// What rounding takes from those colours. [`Diagnostic::normal`] puts the two together.
    FineNormals,
    /// The material's number, as the colour `0xRRGGBB`.
    Materials,
    /// A lit pattern that shows the texture coordinates.
    Checker,
    /// Lit, in one colour.
    Clay(Colour),
}

impl Diagnostic {
    /// The unit normal that a pixel's `Normals` and `FineNormals` stand for, to about four decimals.
    /// What knows no fine normals draws the same colour twice, and gives two decimals.
    pub fn normal(rough: Colour, fine: Colour) -> glam::Vec3 {
        // A half is the usual value, and lies between two steps.
        let centred = |value: f32| if (value - 0.5).abs() < 0.003 { 0.5 } else { value };
        let rounds = (rough.rgb() * ROUNDS - fine.rgb() + 1.5).as_ivec3().as_vec3() - 1.0;
        let colour = if rough == fine { rough.rgb().map(centred) } else { (rounds + fine.rgb()) / ROUNDS };
        (colour * 2.0 - 1.0).normalize_or_zero()
    }

    /// The colour of a surface that no shader draws, if it stands for data.
    pub fn colour(self, normal: glam::Vec3, material: usize) -> Option<Colour> {
        match self {
            Self::Normals => Some(Colour::from_rgb(normal_colour(normal))),
            Self::FineNormals => Some(Colour::from_rgb((normal_colour(normal) * ROUNDS).fract())),
            Self::Materials => Some(Colour::hex(material as u32)),
            Self::Checker | Self::Clay(_) => None,
        }
    }

    pub(crate) fn of(style: &Style) -> Option<Self> {
        style.diagnostic.or((style.mode == DrawMode::Normals).then_some(Self::Normals))
    }

    pub(super) fn shader<'a>(
        self,
        look: &Look,
        material: &'a Material,
        style: &Style,
        clip_from_view: Mat4,
    ) -> Box<dyn Program + 'a> {
        let matt = |colour: Colour| Material { colour: colour.rgba(), ..Material::default() };
        match self {
            Self::Checker if look.has_uvs => Box::new(Stock::new(
                Mapped(&CHECKER, Mapping::default()),
                look,
                &matt(Colour::WHITE),
                style,
                clip_from_view,
            )),
            Self::Checker => {
                Box::new(Stock::new(Plain, look, &matt(Colour::hex(0x707070)), style, clip_from_view))
            }
            Self::Clay(colour) => Box::new(Stock::new(Plain, look, &matt(colour), style, clip_from_view)),
            Self::Normals | Self::FineNormals | Self::Materials => {
                let texture = material
                    .texture
                    .as_deref()
                    .filter(|_| look.has_uvs)
                    .map(|texture| Mapped(texture, material.mapping));
                let paint = VertexColours { texture, mixes_linearly: false };
                Box::new(Data {
                    clip_from_view,
                    surface: Surface::new(paint, material.colour, look, style.flat),
                    diagnostic: self,
                    number: Colour::hex(look.material as u32).rgb(),
                    blend: material.blend,
                })
            }
        }
    }
}

/// Eight squares a side, redder with `u` and greener with `v`. Each has an F, which shows turns and mirrors.
static CHECKER: LazyLock<Texture> = LazyLock::new(|| {
    Texture::from_fn(1024, 1024, [Wrap::Repeat; 2], |x, y| {
        let (column, row) = (x / 128, y / 128);
        let is_letter = matches!((x / 16 % 8, y / 16 % 8), (3, 2..=6) | (4..=5, 2) | (4, 4));
        let hue = glam::vec3(column as f32 / 7.0, 1.0 - row as f32 / 7.0, 0.6);
        Colour::from_rgb(if ((column + row) % 2 == 0) != is_letter { hue * 0.5 + 0.5 } else { hue * 0.55 })
    })
});

struct Data<'a> {
    clip_from_view: Mat4,
    surface: Surface<VertexColours<'a>>,
    diagnostic: Diagnostic,
    number: glam::Vec3,
    blend: Blend,
}

impl<'a> Shader for Data<'a> {
    type Varyings<S: Simd> = (Vec3<S>, <VertexColours<'a> as Paint>::Varyings<S>);

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Self::Varyings<S>) {
        let in_view = vertex.in_view.positions * vertex.position.extend(1.0);
        (self.clip_from_view * in_view, self.surface.vertex(&vertex))
    }

    fn uses_only_varyings(&self) -> bool {
        true
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Vec4<S> {
        let normal = normal_colour(self.surface.normal(pixel));
        let colour = match self.diagnostic {
            Diagnostic::Normals => normal,
            Diagnostic::FineNormals => normal * ROUNDS - (normal * ROUNDS).floor(),
            _ => pixel.splat(self.number),
        };
        let alpha = if self.blend == Blend::Opaque {
            pixel.splat(1.0)
        } else {
            self.surface.alpha(pixel, self.surface.texel(pixel).w)
        };
        colour.extend(if self.blend.is_see_through() {
            select(alpha.simd_ge(0.5 / 255.0), pixel.splat(1.0), 0.0)
        } else {
            alpha
        })
    }
}
