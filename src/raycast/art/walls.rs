//! Walls and doors.

use glam::Vec3;

use super::brushes::{Masonry, SIDE, bevel, blotches, grain, random, rgb};

const GOLD: u32 = 0xf0c452;

/// Darkens a wall where it meets the floor and the ceiling.
fn corner_shadow(y: i32) -> f32 {
    (0.68 + 0.045 * y.min(SIDE - 1 - y) as f32).min(1.0)
}

fn courses(x: i32, y: i32, (width, height): (i32, i32), colours: [u32; 2], mortar: u32) -> Vec3 {
    let stagger = width / 2 - width / 32 * 3;
    Masonry { width, height, stagger, colours, mortar, roughness: 0.2 }.paint(x, y) * corner_shadow(y)
}

pub fn stone(x: i32, y: i32) -> Vec3 {
    courses(x, y, (32, 16), [0x868890, 0xbab4a6], 0x38363a)
}

pub fn brick(x: i32, y: i32) -> Vec3 {
    courses(x, y, (16, 8), [0x8e3626, 0xc8683e], 0x4c3c36)
}

pub fn blue(x: i32, y: i32) -> Vec3 {
    courses(x, y, (32, 16), [0x27459a, 0x4478cc], 0x10183a)
}

pub fn sandstone(x: i32, y: i32) -> Vec3 {
    if matches!(y, 0..6 | 56..) {
        let (down, height) = if y < 6 { (y, 6) } else { (y - 56, 8) };
        return rgb(0xb08e5e) * bevel(2, down, 8, height) * grain(x, y, 0.15);
    }
    let colours = [0xc8a468, 0xe6cc98];
    Masonry { width: 32, height: 10, stagger: 16, colours, mortar: 0x7a603c, roughness: 0.12 }.paint(x, y - 6)
}

pub fn moss(x: i32, y: i32) -> Vec3 {
    let growth = blotches(x, y, 16, 7) * 0.6 + blotches(x, y, 4, 8) * 0.4 + y as f32 / 200.0;
    let green = rgb(0x4c7a30) * grain(x, y, 0.5) * corner_shadow(y);
    stone(x, y).lerp(green, ((growth - 0.62) * 7.0).clamp(0.0, 0.85))
}

pub fn wood(x: i32, y: i32) -> Vec3 {
    let rail = [(0, 5), (40, 4), (58, 6)].into_iter().find(|(top, height)| (*top..top + height).contains(&y));
    match rail {
        Some((top, height)) => rgb(0x62391c) * bevel(2, y - top, 8, height) * grain(x / 4, y, 0.2),
        None => {
            let plank = rgb(0x8a5628).lerp(rgb(0xb47a3c), random(x / 8, y / 42, 5));
            plank * bevel(x % 8, 2, 8, 8) * (0.86 + 0.22 * random(x, (y + 5 * x) / 12, 6)) * corner_shadow(y)
        }
    }
}

pub fn metal(x: i32, y: i32) -> Vec3 {
    let (across, down) = (x % 32, y % 32);
    let rivet = match (across % 24, down % 24) {
        (3, 3) => 1.6,
        (3..=4, 3..=4) => 0.6,
        _ => 1.0,
    };
    rgb(0x7c8c98) * bevel(across, down, 32, 32) * rivet * grain(x / 8, y, 0.12) * corner_shadow(y)
}

/// A cloth with a golden pyramid, hung on stone.
pub fn banner(x: i32, y: i32) -> Vec3 {
    let from_middle = (2 * x + 1 - SIDE).abs() / 2;
    let hem = 57 - from_middle / 2;
    if (5..8).contains(&y) && from_middle < 19 {
        return rgb(GOLD) * [1.0, 0.8, 0.5][y as usize - 5];
    }
    if from_middle > 14 || !(8..hem).contains(&y) {
        let in_shadow = from_middle < 17 && (8..hem + 3).contains(&y);
        return stone(x, y) * if in_shadow { 0.6 } else { 1.0 };
    }
    let is_trim = from_middle == 12 && y < hem - 2 || y == hem - 3 && from_middle < 12;
    let colour = match x {
        _ if is_trim => rgb(GOLD),
        _ if y >= 38 || 2 * from_middle > y - 20 => rgb(0xa81e2c),
        ..32 => rgb(GOLD),
        _ => rgb(GOLD) * 0.72,
    };
    colour * (0.9 + 0.1 * (x as f32 * 0.7).sin())
}

/// A plaque that reads ZVIEW, on stone.
pub fn sign(x: i32, y: i32) -> Vec3 {
    const LETTERS: [&[u8; 23]; 5] = [
        b"#### #   # # #### #   #",
        b"   # #   # # #    #   #",
        b" ##  #   # # ###  # # #",
        b"#     # #  # #    ## ##",
        b"####   #   # #### #   #",
    ];
    let (across, down) = (x - 4, y - 18);
    if !(0..56).contains(&across) || !(0..22).contains(&down) {
        return stone(x, y);
    }
    let dot = |row: &&[u8; 23]| row.get((across - 5).div_euclid(2) as usize) == Some(&b'#');
    let is_letter = LETTERS.get((down - 6).div_euclid(2) as usize).is_some_and(dot);
    match bevel(across, down, 56, 22) {
        _ if is_letter => rgb(GOLD) * (1.2 - 0.025 * down as f32),
        1.0 => rgb(0x16243e) * grain(x, y, 0.2),
        rim => rgb(GOLD) * rim * 0.75,
    }
}

pub fn door(x: i32, y: i32) -> Vec3 {
    let steel = rgb(0x2f9c9c) * grain(x, y / 8, 0.1);
    match (x, y) {
        (6..10, 27..39) => rgb(GOLD) * bevel(x - 6, y - 27, 4, 12),
        (_, 54..61) if (3..61).contains(&x) => rgb(if (x + y) / 5 % 2 == 0 { GOLD } else { 0x22242a }),
        (14..56, 7..25) => steel * 0.85 / bevel(x - 14, y - 7, 42, 18),
        (14..56, 31..49) => steel * 0.85 / bevel(x - 14, y - 31, 42, 18),
        _ => steel * bevel(x, y, SIDE, SIDE),
    }
}

/// Iron bars in a stone frame.
pub fn bars(x: i32, y: i32) -> Option<Vec3> {
    let iron = rgb(0x565c68) * grain(x, y / 4, 0.25);
    match (x, y) {
        (_, ..6 | 58..) | (..3 | 61.., _) => Some(stone(x, y)),
        (_, 16..19 | 45..48) => Some(iron * [1.4, 1.0, 0.6][((y - 16) % 29) as usize]),
        _ => [1.5, 1.0, 0.55].get(((x + 2) % 11) as usize).map(|&light| iron * light),
    }
}
