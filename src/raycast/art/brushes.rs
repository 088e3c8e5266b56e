//! Noise, bevels and masonry, which the pictures share.

use glam::{FloatExt, Vec3};

use crate::frame::Colour;

/// The side of most pictures, in texels.
pub(super) const SIDE: i32 = 64;

pub(super) fn rgb(hex: u32) -> Vec3 {
    Colour::hex(hex).rgb()
}

/// A number from 0 to 1 that depends only on its arguments.
#[inline]
pub(in crate::raycast) fn random(x: i32, y: i32, seed: u32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77) ^ seed << 20;
    for multiplier in [0x7feb_352d_u32, 0x846c_a68b] {
        bits = (bits ^ bits >> 15).wrapping_add(0x632b_e5ab).wrapping_mul(multiplier);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth blotches from 0 to 1, `size` texels across, that tile. The size is a power of two.
#[inline]
pub(super) fn blotches(x: i32, y: i32, size: i32, seed: u32) -> f32 {
    let corner =
        |x: i32, y: i32| random((x & (SIDE - 1)) >> size.ilog2(), (y & (SIDE - 1)) >> size.ilog2(), seed);
    let (across, down) = ((x & (size - 1)) as f32 / size as f32, (y & (size - 1)) as f32 / size as f32);
    let row = |y| FloatExt::lerp(corner(x, y), corner(x + size, y), across);
    FloatExt::lerp(row(y), row(y + size), down)
}

/// A brightness near 1 that roughens a surface by `amount`.
pub(super) fn grain(x: i32, y: i32, amount: f32) -> f32 {
    1.0 + amount * (0.6 * random(x, y, 2) + 0.7 * blotches(x, y, 4, 3) + 0.7 * blotches(x, y, 16, 4) - 1.0)
}

/// The brightness that makes a `width` by `height` rectangle look raised, lit from the top left.
pub(super) fn bevel(x: i32, y: i32, width: i32, height: i32) -> f32 {
    match (x.min(y), (width - 1 - x).min(height - 1 - y)) {
        (_, 0) => 0.66,
        (0, _) => 1.24,
        (_, 1) => 0.9,
        (1, _) => 1.07,
        _ => 1.0,
    }
}

/// Rows of blocks, each row shifted by `stagger`, with a joint of mortar around each block.
pub(super) struct Masonry {
    pub width: i32,
    pub height: i32,
    pub stagger: i32,
    /// Each block is somewhere between these two.
    pub colours: [u32; 2],
    pub mortar: u32,
    pub roughness: f32,
}

impl Masonry {
    #[inline]
    pub fn paint(&self, x: i32, y: i32) -> Vec3 {
        let Self { width, height, .. } = *self;
        let shifted = (x + y / height * self.stagger) % SIDE;
        let (across, down) = (shifted % width, y % height);
        if across == width - 1 || down == height - 1 {
            return rgb(self.mortar) * grain(x, y, 0.3);
        }
        let [dark, light] = self.colours;
        let colour = rgb(dark).lerp(rgb(light), random(shifted / width, y / height, light));
        colour * bevel(across, down, width - 1, height - 1) * grain(x, y, self.roughness)
    }
}
