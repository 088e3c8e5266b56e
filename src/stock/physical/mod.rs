//! The full shader: glTF's physically based materials, and shadows and occlusion under either light.
//!
//! A `spot` fetches what a pixel of a `surface` is made of, `layers` lights that, and `tone` fits it to the screen.

mod layers;
mod lights;
mod lobes;
mod spot;
mod surface;
mod tone;

use std::sync::Arc;

pub(super) use lights::Lights;
pub(super) use tone::displayed;

use self::layers::Scene;
use self::lobes::{ALBEDOS, Albedos};
use self::spot::{Spot, Texels};
use self::surface::{Carried, Surface};
use super::light::Highlight;
use super::shader::Finish;
use super::style::{Channel, Shading, Style};
use crate::frame::normal_colour;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Vec3, Vec4, apart, select, srgb_from_linear};
use crate::model::{Look, Material, Slot};
use crate::raster::{Pixel, Pixels, Shader, Vertex};
use crate::texture::DepthTexture;

pub(super) struct Full<'a> {
    surface: Surface<'a>,
    lights: Arc<Lights>,
    albedos: &'static Albedos,
    shading: Shading,
    highlight: Highlight,
    unlit: bool,
    is_blended: bool,
    channel: Channel,
    finish: Finish,
}

impl<'a> Full<'a> {
    pub fn new(look: &Look, material: &'a Material, style: &Style, lights: Arc<Lights>) -> Self {
        Self {
            surface: Surface::new(look, material, style.flat),
            lights,
            albedos: &ALBEDOS,
            shading: style.shading,
            highlight: Highlight::new(material.specular, material.shininess),
            unlit: material.unlit,
            is_blended: material.blend.is_see_through(),
            channel: style.channel,
            finish: Finish::new(look, style),
        }
    }

    #[inline(always)]
    fn lit<S: Simd>(&self, pixel: &Pixel<S, Carried<S>>, spot: &Spot<S>) -> Vec3<S> {
        let (lights, mut sunlit, mut openness) = (&*self.lights, pixel.splat(1.0), pixel.splat(1.0));
        if let Some(shadows) = &lights.earlier.shadows {
            sunlit = apart!(sunlit.simd, shadows.light_at(spot.position, spot.normal));
        }
        if let Some(occlusion) = lights.earlier.occlusion.as_ref() {
            openness = apart!(sunlit.simd, occlusion.openness_at(pixel.position, -spot.position.z));
        }
        match self.shading {
            Shading::Simple => self.highlight.light(
                srgb_from_linear(spot.base.xyz()),
                self.highlight.shaded(spot.normal, sunlit, openness),
            ),
            Shading::Physical => {
                let (factors, albedos, viewer) =
                    (&self.surface.factors, self.albedos, lights.viewer(spot.position));
                let scene = Scene {
                    pixel,
                    spot,
                    factors,
                    lights,
                    albedos,
                    viewer,
                    sunlit,
                    openness: openness * spot.openness(),
                };
                displayed(if self.unlit { spot.base.xyz() } else { scene.light() })
            }
        }
    }
}

impl Shader for Full<'_> {
    type Varyings<S: Simd> = Carried<S>;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Carried<S>) {
        let carried = self.surface.vertex(&vertex);
        (self.lights.clip_from_view * carried.0.extend(1.0), carried)
    }

    fn varyings_in_use(&self) -> usize {
        self.surface.floats()
    }

    #[inline(always)]
    fn alpha<S: Simd>(&self, pixel: &Pixel<S, Carried<S>>) -> Float<S> {
        let alpha = self.surface.alpha(pixel);
        if self.lights.earlier.omits_glass {
            alpha * (1.0 - self.surface.mapped_transmission(pixel))
        } else {
            alpha
        }
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Carried<S>>) -> Vec4<S> {
        self.colour(pixel, &mut [pixel.varyings.0; _])
    }

    #[inline(always)]
    fn colours<S: Simd>(&self, pixels: Pixels<S, Carried<S>>) {
        let mut texels = [Vec3::splat(pixels.simd, glam::Vec3::ZERO); _];
        pixels.answer(
            #[inline(always)]
            |pixel| self.colour(pixel, &mut texels),
        );
    }
}

impl Full<'_> {
    #[inline(always)]
    fn colour<S: Simd>(&self, pixel: &Pixel<S, Carried<S>>, texels: &mut Texels<S>) -> Vec4<S> {
        let (spot, factors) = (&Spot::new(&self.surface, pixel, texels), &self.surface.factors);
        let colour = match self.channel {
            Channel::All => self.lit(pixel, spot),
            Channel::Base => srgb_from_linear(spot.base.xyz()),
            Channel::Metallic => Vec3::all(spot.number(Slot::Metallic, factors.metallic)),
            Channel::Roughness => Vec3::all(spot.roughness()),
            Channel::Normal => normal_colour(spot.bent(pixel, Slot::Normal, factors.normal_scale)),
            Channel::Occlusion => Vec3::all(spot.openness()),
            Channel::Emission => srgb_from_linear(spot.colour(Slot::Emission, factors.emission).min(1.0)),
        };
        let mut alpha = spot.base.w;
        if let Some(glass) = self.lights.earlier.glass.as_ref().filter(|_| self.is_blended) {
            alpha = select(
                DepthTexture(glass).sees(self.lights.clip_from_view * spot.position.extend(1.0)),
                0.0,
                alpha,
            );
        }
        self.finish.apply(pixel, colour, colour).extend(alpha)
    }
}
