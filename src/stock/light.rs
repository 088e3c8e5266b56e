//! The stock light.

use std::num::NonZeroU16;

use crate::lanes::prelude::*;
use crate::lanes::{Float, Limited, Vec3, pow, rough_sqrt};

/// Over the viewer's left shoulder, in view space.
pub(super) const LIGHT: glam::Vec3 = glam::Vec3::new(-1.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0);
const KEY: f32 = 0.64;
/// Halfway between the light and the viewer: where a normal points at the middle of a highlight.
const HALFWAY: glam::Vec3 = glam::Vec3::new(-0.182_574_2, 0.365_148_4, 0.912_870_9);

/// How much light falls on a surface: a little from everywhere, the key light, and a headlamp.
#[inline(always)]
pub(crate) fn diffuse<S: Simd>(normal: Vec3<S>) -> Float<S> {
    normal.dot(LIGHT).at_least(0.0).mul_add(KEY, normal.z.abs().mul_add(0.30, 0.06))
}

/// A material's response to the light.
#[derive(Clone, Copy)]
pub(super) struct Highlight {
    specular_squared: glam::Vec3,
    shininess: f32,
    whole_shininess: Option<NonZeroU16>,
    /// Below this cosine the highlight cannot change a colour by a quarter of a step.
    threshold: f32,
}

impl Highlight {
    pub fn new(specular: glam::Vec3, shininess: f32) -> Self {
        let specular_squared = specular * specular;
        let threshold = (1e-6 / specular_squared.max_element()).powf(1.0 / shininess);
        Self {
            specular_squared,
            shininess,
            whole_shininess: NonZeroU16::new(shininess as u16)
                .filter(|whole| f32::from(whole.get()) == shininess),
            threshold: if shininess >= 1.0 { threshold } else { f32::INFINITY },
        }
    }

    /// The light on a surface with this normal.
    #[inline(always)]
    pub fn on<S: Simd>(&self, normal: Vec3<S>) -> Light<S> {
        let (diffuse, cosine) = (diffuse(normal), normal.dot(HALFWAY));
        if cosine.simd_gt(self.threshold).any_true() {
            Light { diffuse, highlight: Some(self.sharpen(cosine)) }
        } else {
            Light { diffuse: rough_sqrt(diffuse), highlight: None }
        }
    }

    /// The same, where only so much of the key light, and of the rest, gets through.
    #[inline(always)]
    pub fn shaded<S: Simd>(&self, normal: Vec3<S>, sunlit: Float<S>, openness: Float<S>) -> Light<S> {
        let diffuse = (diffuse(normal) - normal.dot(LIGHT).at_least(0.0) * KEY * (1.0 - sunlit)) * openness;
        let highlight = if self.threshold.is_finite() {
            self.sharpen(normal.dot(HALFWAY)) * sunlit
        } else {
            sunlit * 0.0
        };
        Light { diffuse, highlight: Some(highlight) }
    }

    /// `cosine` to the power of the shininess. Most files give a whole number, for which squaring is faster.
    #[inline(always)]
    fn sharpen<S: Simd>(&self, cosine: Float<S>) -> Float<S> {
        let Some(exponent) = self.whole_shininess else { return pow(cosine, self.shininess) };
        // The floor keeps the powers clear of subnormal numbers, which are slow.
        let base = cosine.max(self.threshold);
        let mut power = base;
        for bit in (0..exponent.ilog2()).rev() {
            power *= power;
            if exponent.get() >> bit & 1 == 1 {
                power *= base;
            }
        }
        power
    }

    /// Lights `base`. Squaring, and a root at the end, stand in for a display's gamma.
    #[inline(always)]
    pub fn light<S: Simd>(&self, base: Vec3<S>, light: Light<S>) -> Vec3<S> {
        let Some(highlight) = light.highlight else { return base * light.diffuse };
        let square = (base * base)
            .mul_add(light.diffuse, Vec3::splat(highlight.simd, self.specular_squared) * highlight);
        Vec3::new(rough_sqrt(square.x), rough_sqrt(square.y), rough_sqrt(square.z))
    }
}

/// Without a highlight, the root of `diffuse` has already been taken.
#[derive(Clone, Copy)]
pub(super) struct Light<S: Simd> {
    diffuse: Float<S>,
    highlight: Option<Float<S>>,
}
