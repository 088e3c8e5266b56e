//! A material's factors and maps, and what they need of the vertices.

use glam::Affine2;

use crate::frame;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Vec2, Vec3, Vec4, apart, linear_from_srgb};
use crate::model::{Look, Mapping, Material, Physical, Slot, Workflow};
use crate::raster::{Pixel, Vertex};
use crate::stock::surface::Normals;
use crate::texture::Texture;

/// Position, normal and uv, and then the rarer tangent, second uv and colour, so that those can be left off.
pub(super) type Carried<S> = (Vec3<S>, Vec3<S>, Vec2<S>, (Vec4<S>, Vec2<S>, Vec4<S>));

/// A texture, and how one of the two carried uvs reaches it.
#[derive(Clone, Copy)]
pub(super) struct Fetch<'a> {
    texture: &'a Texture,
    is_colour: bool,
    is_second: bool,
    texture_from_uv: Affine2,
}

impl Fetch<'_> {
    #[inline(always)]
    pub fn read<S: Simd>(&self, uvs: &[[Vec2<S>; 3]; 2]) -> Vec4<S> {
        apart!(uvs[0][0].x.simd, {
            let [uv, ddx, ddy] = self.place(uvs);
            if self.is_colour {
                self.texture.sample_light(uv, ddx, ddy)
            } else {
                self.texture.sample(uv, ddx, ddy)
            }
        })
    }

    /// The uv, and its change across and down.
    #[inline(always)]
    pub fn place<S: Simd>(&self, uvs: &[[Vec2<S>; 3]; 2]) -> [Vec2<S>; 3] {
        let ([uv, ddx, ddy], moved) = (uvs[usize::from(self.is_second)], self.texture_from_uv);
        if moved == Affine2::IDENTITY {
            [uv, ddx, ddy]
        } else {
            [moved * uv, moved.matrix2 * ddx, moved.matrix2 * ddy]
        }
    }
}

pub(super) struct Surface<'a> {
    pub factors: Physical,
    pub colour: glam::Vec4,
    pub base: Option<Fetch<'a>>,
    /// Each is sampled once, however many slots read it.
    pub fetches: Vec<Fetch<'a>>,
    pub slots: [Option<u8>; Slot::COUNT],
    uv_sets: [usize; 2],
    pub normals: Normals,
    pub has_tangents: bool,
    pub has_colours: bool,
    pub mixes_linearly: bool,
}

impl<'a> Surface<'a> {
    pub fn new(look: &Look, material: &'a Material, is_flat: bool) -> Self {
        let maps = material.maps.iter().filter(|_| look.has_uvs);
        let texture = material.texture.as_deref().filter(|_| look.has_uvs);
        let mut sets = texture
            .map(|_| material.mapping)
            .into_iter()
            .chain(maps.clone().map(|map| map.mapping))
            .map(|mapping| mapping.uv_set);
        let first = sets.next().unwrap_or(0);
        let uv_sets = [first, sets.find(|&set| set != first).unwrap_or(first)];
        let fetch = |texture, is_colour, Mapping { uv_set, texture_from_uv }| Fetch {
            texture,
            is_colour,
            is_second: uv_set != first,
            texture_from_uv,
        };
        let (mut fetches, mut slots) = (Vec::<Fetch>::new(), [None; Slot::COUNT]);
        for map in maps.rev() {
            let new = fetch(&map.texture, map.slot.is_colour(), map.mapping);
            let is_same = |known: &Fetch| {
                std::ptr::eq(known.texture, new.texture)
                    && (known.is_colour, known.is_second, known.texture_from_uv)
                        == (new.is_colour, new.is_second, new.texture_from_uv)
            };
            slots[map.slot as usize].get_or_insert_with(|| {
                fetches.iter().position(is_same).unwrap_or_else(|| {
                    fetches.push(new);
                    fetches.len() - 1
                }) as u8
            });
        }
        let normals = Normals::of(look, is_flat);
        Self {
            factors: factors(material),
            colour: frame::linear(material.colour.truncate()).extend(material.colour.w),
            base: texture.map(|texture| fetch(texture, true, material.mapping)),
            fetches,
            slots,
            uv_sets,
            normals,
            has_tangents: look.has_tangents && normals == Normals::Smooth,
            has_colours: look.has_colours,
            mixes_linearly: material.mixes_linearly,
        }
    }

    /// How many of the [`Carried`] floats it reads.
    pub fn floats(&self) -> usize {
        let has_maps = self.base.is_some() || !self.fetches.is_empty();
        let needs = [
            (self.has_colours, 18),
            (self.uv_sets[0] != self.uv_sets[1], 14),
            (self.has_tangents, 12),
            (has_maps, 8),
        ];
        needs.into_iter().find(|need| need.0).map_or(6, |need| need.1)
    }

    /// In a volume, the normal is as long as the mesh's unit.
    #[inline(always)]
    pub fn vertex<S: Simd>(&self, vertex: &Vertex<S>) -> Carried<S> {
        let (in_view, tangent, colour) = (vertex.in_view, vertex.tangent(), vertex.colour);
        let unit = if self.factors.thickness > 0.0 { in_view.positions.x_axis.length() } else { 1.0 };
        let normal = if self.normals == Normals::Smooth {
            vertex.normal
        } else {
            Vec3::splat(colour.x.simd, glam::Vec3::Z)
        };
        let handedness = tangent.w * in_view.offsets.determinant().signum();
        let tangent = (in_view.offsets * tangent.xyz()).normalize().extend(handedness);
        let colour = if self.has_colours && self.mixes_linearly {
            linear_from_srgb(colour.xyz()).extend(colour.w)
        } else {
            colour
        };
        (
            (in_view.positions * vertex.position.extend(1.0)).xyz(),
            (in_view.normals * normal).normalize() * unit,
            vertex.uv_of(self.uv_sets[0]),
            (tangent, vertex.uv_of(self.uv_sets[1]), colour),
        )
    }

    #[inline(always)]
    pub fn uvs<S: Simd>(&self, pixel: &Pixel<S, Carried<S>>) -> [[Vec2<S>; 3]; 2] {
        let first = [pixel.varyings.2, pixel.ddx().2, pixel.ddy().2];
        if self.uv_sets[0] == self.uv_sets[1] {
            [first; 2]
        } else {
            [first, [pixel.varyings.3.1, pixel.ddx().3.1, pixel.ddy().3.1]]
        }
    }

    #[inline(always)]
    pub fn alpha<S: Simd>(&self, pixel: &Pixel<S, Carried<S>>) -> Float<S> {
        let alpha =
            if self.has_colours { pixel.varyings.3.2.w * self.colour.w } else { pixel.splat(self.colour.w) };
        let Some(base) = &self.base else { return alpha };
        let [uv, ddx, ddy] = base.place(&self.uvs(pixel));
        alpha * base.texture.sample_alpha(uv, ddx, ddy)
    }

    /// How much light passes through, if a map says so, and otherwise 0.
    #[inline(always)]
    pub fn mapped_transmission<S: Simd>(&self, pixel: &Pixel<S, Carried<S>>) -> Float<S> {
        let Some(fetch) = self.slots[Slot::Transmission as usize] else { return pixel.splat(0.0) };
        self.fetches[usize::from(fetch)].read(&self.uvs(pixel)).x * self.factors.transmission
    }
}

/// A material that has only a highlight gets the roughness whose lobe is as wide.
fn factors(material: &Material) -> Physical {
    if material.physical.workflow != Workflow::Highlight {
        return material.physical;
    }
    let is_glossy = material.shininess >= 1.0 && material.specular != glam::Vec3::ZERO;
    Physical {
        roughness: if is_glossy { (2.0 / (material.shininess + 2.0)).powf(0.25) } else { 0.7 },
        ..material.physical
    }
}
