//! Floors and ceilings.

use glam::Vec3;

use super::brushes::{Masonry, bevel, blotches, grain, random, rgb};

pub fn flagstones(x: i32, y: i32) -> Vec3 {
    let colours = [0x5e5850, 0x7c7468];
    Masonry { width: 32, height: 32, stagger: 16, colours, mortar: 0x2e2a28, roughness: 0.2 }.paint(x, y)
}

pub fn marble(x: i32, y: i32) -> Vec3 {
    let colour = rgb(if (x / 32 + y / 32) % 2 == 0 { 0xb4ac9a } else { 0x3c4450 });
    let vein = (blotches(x, y, 16, 9) + 0.3 * blotches(x, y, 4, 10) - 0.65).abs();
    colour * (0.88 + 1.5 * vein).min(1.0) * bevel(x % 32, y % 32, 32, 32).sqrt() * grain(x, y, 0.05)
}

pub fn carpet(x: i32, y: i32) -> Vec3 {
    let from_centre = ((2 * (x % 32) - 31).abs() + (2 * (y % 32) - 31).abs()) / 2;
    let colour = match from_centre {
        0..3 | 15 | 16 => 0xb88838,
        7 | 8 => 0x5c1018,
        _ => 0x861a24,
    };
    rgb(colour) * grain(x, y, 0.14)
}

pub fn grass(x: i32, y: i32) -> Vec3 {
    rgb(0x35602a).lerp(rgb(0x5c8838), blotches(x, y, 8, 11)) * (0.8 + 0.4 * random(x, y, 12))
}

/// Planks between crossing beams.
pub fn beams(x: i32, y: i32) -> Vec3 {
    match (x, y) {
        (..8, _) => rgb(0x3e2816) * bevel(x, 2, 8, 8) * grain(x, y / 4, 0.25),
        (_, ..8) => rgb(0x3e2816) * bevel(2, y, 8, 8) * grain(x / 4, y, 0.25),
        _ => {
            let shadow = (0.6 + 0.08 * (x - 8).min(63 - x).min(y - 8).min(63 - y) as f32).min(1.0);
            let plank = rgb(0x5c4028).lerp(rgb(0x765434), random(0, y / 8, 13));
            plank * bevel(2, y % 8, 8, 8).sqrt() * grain(x / 4, y, 0.2) * shadow
        }
    }
}
