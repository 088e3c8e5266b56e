//! How microscopic facets reflect: GGX for polish, and the "Charlie" of Estevez and Kulla (2017) for fibres.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

use crate::lanes::prelude::*;
use crate::lanes::{Float, Limited, Vec2, Vec3, pow, saturate};
use crate::texture::Glow;

const SIDE: usize = 32;

/// What the lobes reflect in all, by the root of the viewing angle's cosine and by roughness.
pub(super) struct Albedos(Glow);

pub(super) static ALBEDOS: LazyLock<Albedos> = LazyLock::new(|| {
    let share = |index: usize| (index as f32 / (SIDE - 1) as f32).max(0.02);
    let rows = (0..SIDE).map(share).flat_map(|roughness| {
        let (polish, fibres) = (polish_facets(roughness), fibre_facets(roughness));
        (0..SIDE).map(move |column| albedos(share(column).powi(2), roughness, &polish, &fibres))
    });
    let mut table = Glow::new(SIDE, SIDE, 0.1);
    table.paste(0, &rows.collect::<Vec<_>>());
    Albedos(table)
});

impl Albedos {
    /// Polish reflects `x` times its colour face on plus `y` times that at a graze. Fibres reflect `z`.
    #[inline(always)]
    pub fn of<S: Simd>(&self, facing: Float<S>, roughness: Float<S>) -> Vec3<S> {
        self.0.sample(Vec2::new(facing.sqrt(), roughness) * (SIDE - 1) as f32)
    }
}

/// Facets on one side of the plane that the viewer lies in, which each stand for an equal share.
fn facets(cosine_at: impl Fn(f32) -> f32) -> Vec<glam::Vec3> {
    const COUNT: usize = 128;
    let facet = |index: usize| {
        let (cosine, around) =
            (cosine_at((index as f32 + 0.5) / COUNT as f32), (index as f32 * 0.618_034 + 0.25).fract() * PI);
        (glam::Vec2::from_angle(around) * (1.0 - cosine * cosine).max(0.0).sqrt()).extend(cosine)
    };
    (0..COUNT).map(facet).collect()
}

fn polish_facets(roughness: f32) -> Vec<glam::Vec3> {
    facets(|share| ((1.0 - share) / (1.0 - share + roughness.powi(4) * share)).sqrt())
}

fn fibre_facets(roughness: f32) -> Vec<glam::Vec3> {
    facets(|share| (FRAC_PI_2 - share.powf(1.0 / (roughness.powi(-2) + 2.0)).asin()).sin())
}

fn albedos(facing: f32, roughness: f32, polish: &[glam::Vec3], fibres: &[glam::Vec3]) -> glam::Vec3 {
    let (viewer, alpha_squared) =
        (glam::Vec3::new((1.0 - facing * facing).sqrt(), 0.0, facing), roughness.powi(4));
    // The cosines of the viewer to a facet and of the light to the surface, and the facet's weight.
    let bounce = |facet: &glam::Vec3| {
        let along = viewer.dot(*facet).max(0.0);
        let lit = (2.0 * along * facet.z - facing).max(0.0);
        (along, lit, 4.0 * lit * along / facet.z.max(1e-4) / polish.len() as f32)
    };
    let hidden = |cosine: f32| (cosine * cosine * (1.0 - alpha_squared) + alpha_squared).sqrt();
    let reflected = polish.iter().map(bounce).map(|(along, lit, weight)| {
        let grazing = (1.0 - along).powi(5);
        glam::Vec2::new(1.0 - grazing, grazing) * weight * 0.5 / (lit * hidden(facing) + facing * hidden(lit))
    });
    let sheen =
        fibres.iter().map(bounce).map(|(_, lit, weight)| weight / (4.0 * (lit + facing - lit * facing)));
    reflected.sum::<glam::Vec2>().extend(sheen.sum::<f32>().min(1.0))
}

/// The cosines between a surface's normal and the ways to the viewer, a lamp, and halfway between them.
#[derive(Clone, Copy)]
pub(super) struct Angles<S: Simd> {
    facing: Float<S>,
    pub lit: Float<S>,
    halfway: Float<S>,
}

impl<S: Simd> Angles<S> {
    #[inline(always)]
    pub fn new(normal: Vec3<S>, viewer: Vec3<S>, lamp: Vec3<S>, halfway: Vec3<S>) -> Self {
        Self {
            facing: normal.dot(viewer).at_least(1e-4),
            lit: saturate(normal.dot(lamp)),
            halfway: saturate(normal.dot(halfway)),
        }
    }

    /// The share of a lamp's light that polish sends to the viewer, before Fresnel's law.
    #[inline(always)]
    pub fn polish(self, roughness: Float<S>) -> Float<S> {
        let (Self { facing, lit, halfway }, alpha_squared) =
            (self, (roughness * roughness) * (roughness * roughness));
        let spread = (halfway * halfway).mul_add(alpha_squared - 1.0, 1.0).max(alpha_squared);
        let hidden = lit * (facing * facing).mul_add(1.0 - alpha_squared, alpha_squared).sqrt()
            + facing * (lit * lit).mul_add(1.0 - alpha_squared, alpha_squared).sqrt();
        lit * alpha_squared / (spread * spread * hidden * TAU)
    }

    /// The same for fibres.
    #[inline(always)]
    pub fn fibres(self, roughness: Float<S>) -> Float<S> {
        let (Self { facing, lit, halfway }, sharpness) = (self, 1.0 / (roughness * roughness));
        let density = (sharpness + 2.0) * pow(1.0 - halfway * halfway, sharpness * 0.5);
        lit * density / ((lit + facing - lit * facing) * (4.0 * TAU))
    }
}

/// Schlick's weight of the grazing reflection.
#[inline(always)]
pub(super) fn grazing<S: Simd>(cosine: Float<S>) -> Float<S> {
    let away = saturate(1.0 - cosine);
    (away * away) * (away * away) * away
}
