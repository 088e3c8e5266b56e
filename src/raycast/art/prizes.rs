//! What the player is after: treasure, keys, the doors that they open, and the way out.

use glam::{Vec2, Vec3};

use super::brushes::{SIDE, bevel, grain, random, rgb};

pub const GOLD: u32 = 0xf6c43c;
pub const SILVER: u32 = 0xd4dce8;
pub const RED: u32 = 0xe8483c;
pub const BLUE: u32 = 0x48a0ff;

/// From a point in the picture to the middle of a texel.
fn offset(x: i32, y: i32, from: (f32, f32)) -> Vec2 {
    Vec2::new(x as f32, y as f32) + 0.5 - Vec2::from(from)
}

/// Lights a flat shape from the top left, and gives it a dark rim that shows against any wall.
fn embossed(x: i32, y: i32, colour: u32, covers: impl Fn(i32, i32) -> bool) -> Option<Vec3> {
    let light = match (covers(x, y), covers(x - 2, y - 2), covers(x + 2, y + 2)) {
        (true, false, _) => 1.2,
        (true, _, false) => 0.7,
        (true, ..) => 0.95,
        _ if [(1, 0), (-1, 0), (0, 1), (0, -1)].iter().any(|(dx, dy)| covers(x + dx, y + dy)) => 0.2,
        _ => return None,
    };
    Some(rgb(colour) * light)
}

pub fn key(x: i32, y: i32, colour: u32) -> Option<Vec3> {
    embossed(x, y, colour, |x, y| {
        (6.0..14.0).contains(&offset(x, y, (32.0, 16.0)).length())
            || matches!((x, y), (28..36, 28..62) | (25..39, 32..36) | (36..47, 44..50 | 54..60))
    })
}

/// Four stacks, the nearest first.
pub fn coins(x: i32, y: i32) -> Option<Vec3> {
    [(38.0, 50.0, 59.0), (15.0, 38.0, 56.0), (47.0, 27.0, 52.0), (28.0, 18.0, 50.0)].into_iter().find_map(
        |(middle, top, base)| {
            let at = offset(x, y, (middle, top));
            let across = at.x / 13.0;
            let bulge = 5.0 * (1.0 - across * across).max(0.0).sqrt();
            if across.abs() >= 1.0 || at.y < -bulge || at.y > base - top + bulge {
                return None;
            }
            let light = match at.y - bulge {
                ..0.0 if (0.55..0.75).contains(&(at / Vec2::new(13.0, 5.0)).length()) => 0.9,
                ..0.0 => 1.2,
                down if down % 4.5 > 3.3 => 0.45,
                _ => 0.6 + 0.07 * bulge - 0.2 * across,
            };
            Some(rgb(GOLD) * light)
        },
    )
}

pub fn gem(x: i32, y: i32) -> Option<Vec3> {
    let at = offset(x, y, (32.0, 28.0));
    let half_width = if at.y < 0.0 { 28.0 + 0.8 * at.y } else { 28.0 - 0.8 * at.y };
    let facet = (at.x / half_width * 2.0 + 2.0) as usize % 4;
    let gleam: f32 = if at.y < 0.0 { [0.75, 1.0, 0.65, 0.45] } else { [0.4, 0.55, 0.25, 0.0] }[facet];
    let colour = rgb(0x8c0c34).lerp(rgb(0xff3c64), (1.6 * gleam).min(1.0));
    (at.y > -16.0 && at.x.abs() < half_width).then(|| colour.lerp(Vec3::ONE, (1.4 * (gleam - 0.55)).max(0.0)))
}

/// A stone arch, full of whirling light.
pub fn portal(x: i32, y: i32) -> Option<Vec3> {
    let at = offset(x, y, (32.0, 25.0));
    let from_axis = at.with_y(at.y.min(0.0)).length();
    if from_axis >= 18.0 {
        let along = if at.y < 0.0 { at.x.atan2(-at.y).abs() * 21.0 + 4.0 } else { at.y + 37.0 };
        let light = if along % 9.0 < 1.0 { 0.5 } else { 1.15 - 0.06 * (from_axis - 18.0) };
        return (from_axis < 25.0).then(|| rgb(0xc8c4b4) * light * grain(x, y, 0.2));
    }
    let from_eye = offset(x, y, (32.0, 35.0)) * Vec2::new(1.0, 0.65);
    let whirl = (2.0 * from_eye.to_angle() + 0.55 * from_eye.length()).sin();
    let glow = (1.05 - from_eye.length() / 22.0 + 0.16 * whirl + 0.06 * random(x, y, 20)).clamp(0.0, 1.0);
    Some(rgb(0x086850).lerp(rgb(0x38f0a0), (1.7 * glow).min(1.0)).lerp(Vec3::ONE, glow.powi(4)))
}

/// Dark planks, with bands and a keyhole in the colour of its key.
pub fn door(x: i32, y: i32, colour: u32) -> Vec3 {
    let (metal, at) = (rgb(colour) * grain(x, y, 0.08), offset(x, y, (32.0, 32.0)));
    let is_keyhole = offset(x, y, (32.0, 28.5)).length() < 3.8
        || (0.0..8.0).contains(&at.y) && at.x.abs() < 1.2 + 0.25 * at.y;
    match (x, y) {
        _ if is_keyhole => rgb(0x0c0a0c),
        _ if at.length() < 13.0 => {
            metal * if at.length() < 11.0 { 0.95 } else { 0.85 - 0.02 * (at.x + at.y) }
        }
        (..3 | 61.., _) => metal * 0.8 * bevel(x, y, SIDE, SIDE),
        (_, 6..13 | 51..58) if x % 8 == 4 && (y - 6) % 45 == 3 => metal * 0.4,
        (_, 6..13 | 51..58) => metal * 0.85 * bevel(2, (y - 6) % 45, 8, 7),
        _ => rgb(0x4a2e1a) * bevel(x % 8, 2, 8, 8) * grain(x, y / 4, 0.25),
    }
}
