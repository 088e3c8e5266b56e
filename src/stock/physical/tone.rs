//! Khronos's PBR Neutral tone mapping, between light and the colours that a screen can show.

use crate::lanes::prelude::*;
use crate::lanes::{Float, Vec3, linear_from_srgb, mix, select, srgb_from_linear};

/// Brighter light than this is compressed.
const KNEE: f32 = 0.76;
const ROOM: f32 = 1.0 - KNEE;
/// How soon what is compressed turns white.
const BLEACHING: f32 = 0.15;
/// The reflection of a dielectric, which is taken off so that base colours come out as they are.
const SHEEN: f32 = 0.04;

#[inline(always)]
pub(in crate::stock) fn displayed<S: Simd>(light: Vec3<S>) -> Vec3<S> {
    let least = light.least().min(2.0 * SHEEN);
    let mut light = light - least * least.mul_add(-0.25 / SHEEN, 1.0);
    let peak = light.greatest();
    if peak.simd_gt(KNEE).any_true() {
        let shown = 1.0 - ROOM * ROOM / (peak + (ROOM - KNEE));
        let compressed = mix(Vec3::all(shown), light * (shown / peak), hue_kept(peak, shown));
        light = select(peak.simd_gt(KNEE), compressed, light);
    }
    srgb_from_linear(light)
}

/// The light that is [`displayed`] as a colour.
#[inline(always)]
pub(super) fn light<S: Simd>(colour: Vec3<S>) -> Vec3<S> {
    let colour = linear_from_srgb(colour).min(0.995);
    let shown = colour.greatest();
    let peak = ROOM * ROOM / (1.0 - shown) - (ROOM - KNEE);
    let expanded = mix(Vec3::all(shown), colour, 1.0 / hue_kept(peak, shown)) * (peak / shown);
    let light = select(shown.simd_gt(KNEE), expanded.max(0.0), colour);
    let least = light.least().min(SHEEN);
    light + ((least * (4.0 * SHEEN)).sqrt() - least)
}

#[inline(always)]
fn hue_kept<S: Simd>(peak: Float<S>, shown: Float<S>) -> Float<S> {
    1.0 / (peak - shown).mul_add(BLEACHING, 1.0)
}
