//! What a pixel is made of, from a material's factors and maps.

use glam::Affine2;

use crate::frame;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Vec2, Vec3, Vec4, apart, inverse_sqrt, linear_from_srgb, select};
use crate::model::{Look, Mapping, Material, Physical, Slot, Workflow};
use crate::raster::{Pixel, Vertex};
use crate::stock::surface::Normals;
use crate::texture::Texture;

/// Position, normal and uv, and then the rarer tangent, second uv and colour, so that those can be left off.
pub(super) type Carried<S> = (Vec3<S>, Vec3<S>, Vec2<S>, (Vec4<S>, Vec2<S>, Vec4<S>));

/// A texture, and how one of the two carried uvs reaches it.
#[derive(Clone, Copy)]
struct Fetch<'a> {
    texture: &'a Texture,
    is_colour: bool,
    is_second: bool,
    texture_from_uv: Affine2,
}

impl Fetch<'_> {
    /// The uv, and its change across and down.
    #[inline(always)]
    fn place<S: Simd>(&self, uvs: &[[Vec2<S>; 3]; 2]) -> [Vec2<S>; 3] {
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
    colour: glam::Vec4,
    base: Option<Fetch<'a>>,
    /// Each is sampled once, however many slots read it.
    fetches: Vec<Fetch<'a>>,
    slots: [Option<u8>; Slot::COUNT],
    uv_sets: [usize; 2],
    normals: Normals,
    has_tangents: bool,
    has_colours: bool,
    mixes_linearly: bool,
}

/// Sixteen points of a surface, in view space and linear colour.
pub(super) struct Spot<'a, S: Simd> {
    surface: &'a Surface<'a>,
    texels: [Option<Vec3<S>>; Slot::COUNT],
    pub position: Vec3<S>,
    /// Of unit length, on the side that shows, and before any map.
    pub normal: Vec3<S>,
    /// How much that turns over a pixel.
    pub curvature: Float<S>,
    pub base: Vec4<S>,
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
    fn uvs<S: Simd>(&self, pixel: &Pixel<S, Carried<S>>) -> [[Vec2<S>; 3]; 2] {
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

    #[inline(always)]
    pub fn spot<S: Simd>(&self, pixel: &Pixel<S, Carried<S>>) -> Spot<'_, S> {
        let (position, carried_normal, _, (_, _, colour)) = pixel.varyings;
        let mut spot = Spot {
            surface: self,
            texels: [const { None }; Slot::COUNT],
            position,
            normal: self.normals.unit(pixel, carried_normal, [pixel.ddx().0, pixel.ddy().0]),
            curvature: pixel.splat(0.0),
            base: pixel.splat(self.colour),
        };
        if self.normals == Normals::Smooth {
            let turn = pixel.ddx().1.abs().max(pixel.ddy().1.abs()).greatest();
            spot.curvature = turn * inverse_sqrt(carried_normal.dot(carried_normal).max(f32::MIN_POSITIVE));
        }
        if self.has_colours {
            let colour = colour.max(0.0);
            spot.base *=
                if self.mixes_linearly { colour } else { linear_from_srgb(colour.xyz()).extend(colour.w) };
        }
        if self.base.is_some() || !self.fetches.is_empty() {
            let uvs = self.uvs(pixel);
            for (index, fetch) in self.fetches.iter().chain(&self.base).enumerate() {
                let [uv, ddx, ddy] = fetch.place(&uvs);
                let texel = if fetch.is_colour {
                    apart!(uv.x.simd, fetch.texture.sample_light(uv, ddx, ddy))
                } else {
                    apart!(uv.x.simd, fetch.texture.sample(uv, ddx, ddy))
                };
                match spot.texels[..self.fetches.len()].get_mut(index) {
                    Some(kept) => *kept = Some(texel.xyz()),
                    None => spot.base *= texel,
                }
            }
        }
        spot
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

impl<S: Simd> Spot<'_, S> {
    #[inline(always)]
    fn texel(&self, slot: Slot) -> Option<&Vec3<S>> {
        self.texels.get(usize::from(self.surface.slots[slot as usize]?))?.as_ref()
    }

    #[inline(always)]
    pub fn has_map(&self, slot: Slot) -> bool {
        self.surface.slots[slot as usize].is_some()
    }

    /// A factor, times its map's channel.
    #[inline(always)]
    pub fn number(&self, slot: Slot, factor: f32) -> Float<S> {
        match (self.texel(slot), slot) {
            (None, _) => Float::splat(self.base.x.simd, factor),
            (Some(texel), Slot::Metallic) => texel.z * factor,
            (Some(texel), Slot::Roughness | Slot::ClearcoatRoughness | Slot::Thickness) => texel.y * factor,
            (Some(texel), _) => texel.x * factor,
        }
    }

    /// A colour, times its map's.
    #[inline(always)]
    pub fn colour(&self, slot: Slot, factor: glam::Vec3) -> Vec3<S> {
        match self.texel(slot) {
            Some(texel) => *texel * factor,
            None => Vec3::splat(self.base.x.simd, factor),
        }
    }

    #[inline(always)]
    pub fn roughness(&self) -> Float<S> {
        let Physical { roughness, workflow, .. } = self.surface.factors;
        let given = self.number(Slot::Roughness, roughness);
        if workflow == Workflow::SpecularGlossiness { 1.0 - given } else { given }
    }

    /// How much of the light from all around reaches it, by its map.
    #[inline(always)]
    pub fn openness(&self) -> Float<S> {
        let strength = self.surface.factors.occlusion;
        self.number(Slot::Occlusion, strength) + (1.0 - strength)
    }

    /// The normal, tilted by one of the normal maps.
    #[inline(always)]
    pub fn bent(&self, pixel: &Pixel<S, Carried<S>>, slot: Slot, scale: f32) -> Vec3<S> {
        match (self.surface.slots[slot as usize], self.texel(slot)) {
            (Some(fetch), Some(texel)) => {
                apart!(texel.x.simd, self.tilted(pixel, fetch, *texel * 2.0 - 1.0, scale))
            }
            _ => self.normal,
        }
    }

    #[inline(always)]
    fn tilted(&self, pixel: &Pixel<S, Carried<S>>, fetch: u8, tilt: Vec3<S>, scale: f32) -> Vec3<S> {
        let normal = self.normal;
        // A back face has its whole frame reversed.
        let side = select(pixel.is_front(), scale, -scale);
        let along = if self.surface.has_tangents {
            let (tangent, handedness) = (pixel.varyings.3.0.xyz().normalize(), pixel.varyings.3.0.w);
            tangent * (tilt.x * side) + normal.cross(tangent) * (tilt.y * handedness * scale)
        } else {
            // The ways in which u and v grow, from how they and the position change on the screen.
            let [_, ddx, ddy] = self.surface.fetches[usize::from(fetch)].place(&self.surface.uvs(pixel));
            let (across, down) = (pixel.ddx().0, pixel.ddy().0);
            let size = inverse_sqrt((across.dot(across) + down.dot(down)).max(f32::MIN_POSITIVE));
            let (per_x, per_y) = (normal.cross(down) * size, across.cross(normal) * size);
            let (u, v) = (per_x * ddx.x + per_y * ddy.x, per_x * ddx.y + per_y * ddy.y);
            let side = select(per_x.dot(across).simd_lt(0.0), -side, side);
            (u * tilt.x + v * tilt.y) * (side * inverse_sqrt(u.dot(u).max(v.dot(v)).max(f32::MIN_POSITIVE)))
        };
        normal.mul_add(tilt.z, along).normalize()
    }
}
