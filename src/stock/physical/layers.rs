//! The light that leaves a surface. From the bottom, its layers are a body, polish, fibres and varnish.
//!
//! Each is passed over unless the material has it. Light that bounces between facets is restored as in
//! Fdez-Agüera, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting" (2019).

use std::f32::consts::FRAC_1_PI;

use super::lights::{Lamp, Lights};
use super::lobes::{Albedos, Angles, grazing};
use super::spot::Spot;
use super::surface::Carried;
use super::tone;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Limited, Vec3, apart, mix, pow, saturate, smoothstep};
use crate::model::{Physical, Slot, Workflow};
use crate::raster::Pixel;

/// Any smoother, and a lamp's highlight would fall between pixels.
const SMOOTHEST: f32 = 0.05;
/// What varnish reflects face on.
const VARNISH: f32 = 0.04;

/// Everything that lighting one group of pixels reads.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a, S: Simd> {
    pub pixel: &'a Pixel<'a, S, Carried<S>>,
    pub spot: &'a Spot<'a, S>,
    pub factors: &'a Physical,
    pub lights: &'a Lights,
    pub albedos: &'a Albedos,
    pub viewer: Vec3<S>,
    /// How much of the key light, and of the light from all around, reaches it.
    pub sunlit: Float<S>,
    pub openness: Float<S>,
}

/// A smooth or rough interface.
#[derive(Clone, Copy)]
struct Polish<S: Simd> {
    normal: Vec3<S>,
    roughness: Float<S>,
    facing: Float<S>,
    face_on: Vec3<S>,
    at_graze: Float<S>,
}

impl<S: Simd> Scene<'_, S> {
    #[inline(always)]
    pub fn light(&self) -> Vec3<S> {
        let (Self { pixel, spot, factors, lights, .. }, simd) = (*self, self.sunlit.simd);
        let (base, metallic) = (spot.base.xyz(), spot.number(Slot::Metallic, factors.metallic));
        let (strength, tint) = (
            spot.number(Slot::Specular, factors.specular),
            spot.colour(Slot::SpecularColour, factors.specular_colour),
        );
        let dielectric = match factors.workflow {
            Workflow::SpecularGlossiness => tint,
            _ => tint * ((factors.ior - 1.0) / (factors.ior + 1.0)).powi(2),
        };
        let dielectric = dielectric.min(1.0) * strength;
        let normal = spot.bent(pixel, Slot::Normal, factors.normal_scale);
        let polish = self.polish(
            normal,
            spot.roughness(),
            (mix(dielectric, base, metallic), mix(strength, 1.0, metallic)),
        );
        let (reflected, albedos) = self.reflected(polish);
        let (once, missed) = (polish.share(albedos), saturate(1.0 - albedos.x - albedos.y));
        let mean = polish.face_on * (20.0 / 21.0) + 1.0 / 21.0;
        let again = once * mean * missed / (1.0 - mean * missed);
        // Only what the dielectric does not reflect reaches its body.
        let body = base
            * ((1.0 - metallic)
                * saturate(1.0 - dielectric.greatest().mul_add(albedos.x, strength * albedos.y)));
        let (ambient, passing) =
            (self.ambient(polish.normal), spot.number(Slot::Transmission, factors.transmission));
        let mut light = reflected + (body * (1.0 - passing) + again) * ambient;
        if factors.transmission > 0.0 {
            light += body * apart!(simd, self.transmitted(polish)) * passing;
        }
        if !lights.lamps.is_empty() {
            light += self.lamps_on(polish, base * ((1.0 - metallic) * (1.0 - passing)));
        }
        if factors.sheen_colour != glam::Vec3::ZERO {
            light = apart!(simd, self.under_fibres(light, polish, ambient));
        }
        if factors.emission != glam::Vec3::ZERO {
            light += spot.colour(Slot::Emission, factors.emission);
        }
        if factors.clearcoat > 0.0 { apart!(simd, self.under_varnish(light)) } else { light }
    }

    /// A surface that curves within a pixel looks rougher, or else its reflections would sparkle.
    #[inline(always)]
    fn polish(
        &self,
        normal: Vec3<S>,
        roughness: Float<S>,
        (face_on, at_graze): (Vec3<S>, Float<S>),
    ) -> Polish<S> {
        let roughness = (roughness.at_least(SMOOTHEST) + self.spot.curvature).min(1.0);
        Polish { normal, roughness, facing: saturate(normal.dot(self.viewer)), face_on, at_graze }
    }

    /// The environment as polish shows it, and its [`Albedos`].
    #[inline(always)]
    fn reflected(&self, polish: Polish<S>) -> (Vec3<S>, Vec3<S>) {
        let (Polish { normal, roughness, facing, .. }, lights) = (polish, self.lights);
        let albedos = self.albedos.of(facing, roughness);
        // A rough lobe leans from the mirror's direction toward the normal.
        let (alpha, mirrored) =
            (roughness * roughness, normal.mul_add(2.0 * normal.dot(self.viewer), -self.viewer));
        let direction = mix(mirrored, normal, alpha * alpha);
        let mut light = lights.environment.reflected(lights.world_from_view * direction, roughness)
            * polish.share(albedos);
        if self.spot.has_map(Slot::Occlusion) || lights.earlier.occlusion.is_some() {
            // Lagarde and de Rousiers, "Moving Frostbite to PBR" (2014).
            let exponent = pow(self.pixel.splat(2.0), roughness.mul_add(-16.0, -1.0));
            light *= saturate(pow(facing + self.openness, exponent) - 1.0 + self.openness);
        }
        if lights.earlier.shadows.is_some() && lights.key_light != glam::Vec3::ZERO {
            light *= 1.0
                - 0.85 * (1.0 - self.sunlit) * smoothstep(0.7 - roughness, 0.9, direction.dot(lights.key));
        }
        (light, albedos)
    }

    /// The environment as a white, matt surface shows it.
    #[inline(always)]
    fn ambient(&self, normal: Vec3<S>) -> Vec3<S> {
        let lights = self.lights;
        let all = lights.environment.diffused(lights.world_from_view * normal);
        if lights.earlier.shadows.is_none() {
            return all * self.openness;
        }
        let blocked =
            self.pixel.splat(lights.key_light) * (normal.dot(lights.key).max(0.0) * (1.0 - self.sunlit));
        (all - blocked).max(all * 0.1) * self.openness
    }

    /// The lamps, as polish over a matt colour shows them.
    #[inline(always)]
    fn lamps_on(&self, polish: Polish<S>, matt: Vec3<S>) -> Vec3<S> {
        apart!(matt.x.simd, {
            let mut light = self.pixel.splat(glam::Vec3::ZERO);
            for lamp in &self.lights.lamps {
                let (angles, arriving, along) = self.meet(lamp, polish.normal);
                let fresnel = polish.fresnel(along);
                let diffused = matt * (angles.lit * FRAC_1_PI * (1.0 - fresnel.greatest()));
                light += (diffused + fresnel * angles.polish(polish.roughness)) * arriving;
            }
            light
        })
    }

    /// A lamp's angles, its light, and the cosine at which the facets that reflect it face the viewer.
    #[inline(always)]
    fn meet(&self, lamp: &Lamp, normal: Vec3<S>) -> (Angles<S>, Vec3<S>, Float<S>) {
        let (toward, arriving) = lamp.on(self.spot.position);
        let halfway = (toward + self.viewer).normalize();
        let arriving = if lamp.casts_shadows { arriving * self.sunlit } else { arriving };
        (Angles::new(normal, self.viewer, toward, halfway), arriving, halfway.dot(self.viewer))
    }

    /// What shows through, after bending on the way in and fading inside.
    #[inline(always)]
    fn transmitted(&self, Polish { normal, roughness, facing, .. }: Polish<S>) -> Vec3<S> {
        let (Self { pixel, spot, factors, lights, .. }, ratio) = (self, 1.0 / self.factors.ior);
        let inward = (1.0 - (1.0 - facing * facing) * (ratio * ratio)).sqrt();
        let ray = if factors.thickness > 0.0 {
            normal * (facing * ratio - inward) - self.viewer * ratio
        } else {
            -self.viewer
        };
        let distance = spot.number(Slot::Thickness, factors.thickness) * pixel.varyings.1.length();
        let blur = roughness * (2.0 * factors.ior - 2.0).min(1.0);
        let behind = lights.earlier.behind.as_ref();
        let mut light = match behind.and_then(|behind| behind.background) {
            Some(background) => pixel.splat(background),
            None => lights.environment.reflected(lights.world_from_view * ray, blur),
        };
        if let Some(behind) = behind {
            let seen =
                behind.at(lights.clip_from_view * ray.mul_add(distance, spot.position).extend(1.0), blur);
            light = mix(light, tone::light(seen.xyz()), seen.w);
        }
        if factors.attenuation_distance.is_normal() {
            light *=
                pow(pixel.splat(factors.attenuation_colour), distance * (1.0 / factors.attenuation_distance));
        }
        light
    }

    #[inline(always)]
    fn under_fibres(
        &self,
        below: Vec3<S>,
        Polish { normal, facing, .. }: Polish<S>,
        ambient: Vec3<S>,
    ) -> Vec3<S> {
        let colour = self.spot.colour(Slot::SheenColour, self.factors.sheen_colour);
        let roughness =
            self.spot.number(Slot::SheenRoughness, self.factors.sheen_roughness).at_least(0.07).min(1.0);
        let albedo = self.albedos.of(facing, roughness).z;
        let mut light = ambient * albedo;
        for lamp in &self.lights.lamps {
            let (angles, arriving, _) = self.meet(lamp, normal);
            light += arriving * angles.fibres(roughness);
        }
        below * saturate(1.0 - colour.greatest() * albedo) + colour * light
    }

    #[inline(always)]
    fn under_varnish(&self, below: Vec3<S>) -> Vec3<S> {
        let Self { pixel, spot, factors, .. } = *self;
        let varnish = self.polish(
            spot.bent(pixel, Slot::ClearcoatNormal, factors.clearcoat_normal_scale),
            spot.number(Slot::ClearcoatRoughness, factors.clearcoat_roughness),
            (pixel.splat(glam::Vec3::splat(VARNISH)), pixel.splat(1.0)),
        );
        let mut light = self.reflected(varnish).0;
        if !self.lights.lamps.is_empty() {
            light += self.lamps_on(varnish, pixel.splat(glam::Vec3::ZERO));
        }
        mix(
            below,
            below * (1.0 - varnish.fresnel(varnish.facing).x) + light,
            spot.number(Slot::Clearcoat, factors.clearcoat),
        )
    }
}

impl<S: Simd> Polish<S> {
    /// How much of the light from all around it reflects at the first facet.
    #[inline(always)]
    fn share(&self, albedos: Vec3<S>) -> Vec3<S> {
        self.face_on.mul_add(albedos.x, Vec3::all(self.at_graze * albedos.y))
    }

    #[inline(always)]
    fn fresnel(&self, cosine: Float<S>) -> Vec3<S> {
        mix(self.face_on, Vec3::all(self.at_graze), grazing(cosine))
    }
}
