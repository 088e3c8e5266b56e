//! Mixing and weighing single colours.

use glam::Vec3;

use crate::frame::Colour;

/// `opacity` of one colour over another.
#[inline]
pub fn mix(under: Colour, over: Colour, opacity: f32) -> Colour {
    mix_256ths(under, over, (opacity.min(1.0) * 256.0) as u32)
}

#[inline]
pub fn mix_256ths(under: Colour, over: Colour, weight: u32) -> Colour {
    let pair = |shift: u32| {
        let [under, over] = [under, over].map(|channels| channels.0 >> shift & 0x00ff_00ff);
        ((under * (256 - weight) + over * weight) >> 8 & 0x00ff_00ff) << shift
    };
    Colour(pair(0) | pair(8))
}

/// How light a colour looks, from 0 to 1.
pub fn luma(colour: Vec3) -> f32 {
    colour.dot(Vec3::new(0.3, 0.59, 0.11))
}
