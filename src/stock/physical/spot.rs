//! A surface's values at one group of pixels.

use super::surface::{Carried, Surface};
use crate::lanes::prelude::*;
use crate::lanes::{Float, Vec3, Vec4, apart_if_narrow, inverse_sqrt, linear_from_srgb, select};
use crate::model::{Physical, Slot, Workflow};
use crate::raster::Pixel;
use crate::stock::surface::Normals;

/// Room for what each of a surface's maps shows. It is large, so it is made once and then borrowed.
pub(super) type Texels<S> = [Vec3<S>; Slot::COUNT];

/// Sixteen points of a surface, in view space and linear colour.
pub(super) struct Spot<'a, S: Simd> {
    surface: &'a Surface<'a>,
    texels: &'a [Vec3<S>],
    pub position: Vec3<S>,
    /// Of unit length, on the side that shows, and before any map.
    pub normal: Vec3<S>,
    /// How much that turns over a pixel.
    pub curvature: Float<S>,
    pub base: Vec4<S>,
}

impl<'a, S: Simd> Spot<'a, S> {
    #[inline(always)]
    pub fn new(surface: &'a Surface<'a>, pixel: &Pixel<S, Carried<S>>, texels: &'a mut Texels<S>) -> Self {
        let (position, carried_normal, _, (_, _, colour)) = pixel.varyings;
        let mut spot = Self {
            surface,
            texels: &[],
            position,
            normal: surface.normals.unit(pixel, carried_normal, [pixel.ddx().0, pixel.ddy().0]),
            curvature: pixel.splat(0.0),
            base: pixel.splat(surface.colour),
        };
        if surface.normals == Normals::Smooth {
            let turn = pixel.ddx().1.abs().max(pixel.ddy().1.abs()).greatest();
            spot.curvature = turn * inverse_sqrt(carried_normal.dot(carried_normal).max(f32::MIN_POSITIVE));
        }
        if surface.has_colours {
            let colour = colour.max(0.0);
            spot.base *=
                if surface.mixes_linearly { colour } else { linear_from_srgb(colour.xyz()).extend(colour.w) };
        }
        if surface.base.is_some() || !surface.fetches.is_empty() {
            let uvs = surface.uvs(pixel);
            for (index, fetch) in surface.fetches.iter().chain(&surface.base).enumerate() {
                let texel = fetch.read(&uvs);
                match texels[..surface.fetches.len()].get_mut(index) {
                    Some(kept) => *kept = texel.xyz(),
                    None => spot.base *= texel,
                }
            }
        }
        Self { texels, ..spot }
    }
    #[inline(always)]
    fn texel(&self, slot: Slot) -> Option<&Vec3<S>> {
        self.texels.get(usize::from(self.surface.slots[slot as usize]?))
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
                apart_if_narrow!(texel.x.simd, self.tilted(pixel, fetch, *texel * 2.0 - 1.0, scale))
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
