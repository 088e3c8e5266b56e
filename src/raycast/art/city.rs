//! Streets and facades at night. A facade has eight storeys of eight windows.

use glam::{Vec2, Vec3};

use super::brushes::{Masonry, grain, random, rgb};

/// The side of the square that holds one window.
const BAY: i32 = 16;

pub fn road(x: i32, y: i32) -> Vec3 {
    rgb(0x23242e) * grain(x, y, 0.2)
}

pub fn lane(x: i32, y: i32) -> Vec3 {
    if (30..34).contains(&y) && (12..52).contains(&x) { rgb(0xd8b048) * grain(x, y, 0.2) } else { road(x, y) }
}

pub fn crossing(x: i32, y: i32) -> Vec3 {
    if (8..24).contains(&(y % 32)) && (6..58).contains(&x) {
        rgb(0x8c8e9c) * grain(x, y, 0.2)
    } else {
        road(x, y)
    }
}

pub fn pavement(x: i32, y: i32) -> Vec3 {
    let colours = [0x424254, 0x505062];
    Masonry { width: 16, height: 16, stagger: 0, colours, mortar: 0x2c2c3a, roughness: 0.1 }.paint(x, y)
}

/// Pavement in a pool of light.
pub fn lamplight(x: i32, y: i32) -> Vec3 {
    let glow = (1.0 - Vec2::new(x as f32 - 31.5, y as f32 - 31.5).length_squared() / 1024.0).max(0.0);
    pavement(x, y) * (1.0 + Vec3::new(1.9, 1.3, 0.2) * glow * glow)
}

struct Facade {
    wall: u32,
    /// The wall on each side of a window, and above and below it.
    margin: (i32, i32),
    lights: [u32; 2],
    share_lit: f32,
    /// How many neighbouring windows belong to one room.
    room: i32,
}

impl Facade {
    fn paint(&self, x: i32, y: i32) -> Vec3 {
        let ((across, down), (side, top)) = ((x % BAY, y % BAY), self.margin);
        let chance = |seed: u32| random(x / BAY / self.room, y / BAY, self.wall + seed);
        let is_lit = chance(0) < self.share_lit;
        let light = rgb(self.lights[0]).lerp(rgb(self.lights[1]), chance(1)) * (0.7 + 0.3 * chance(2));
        let outside = (side - across).max(across + side + 1 - BAY).max(top - down).max(down + top + 1 - BAY);
        if outside > 0 {
            let ledge = if down == BAY - 1 { 0.7 } else { 1.0 };
            let glow = if is_lit && outside == 1 { 0.16 } else { 0.0 };
            return rgb(self.wall) * ledge * (0.94 + 0.12 * random(x, y, 14)) + light * glow;
        }
        if !is_lit {
            return rgb(0x0c1020) * (1.7 - 0.07 * down as f32);
        }
        let blind = top + (random(x / BAY, y / BAY, 15).powi(2) * 6.0) as i32;
        light * if down < blind { 0.7 } else { 1.08 - 0.015 * down as f32 }
    }
}

pub fn flats(x: i32, y: i32) -> Vec3 {
    Facade { wall: 0x40262a, margin: (4, 4), lights: [0xffb04a, 0xffe4a0], share_lit: 0.5, room: 1 }
        .paint(x, y)
}

pub fn offices(x: i32, y: i32) -> Vec3 {
    Facade { wall: 0x162438, margin: (1, 4), lights: [0x58c8ff, 0xd0f4ff], share_lit: 0.5, room: 2 }
        .paint(x, y)
}

pub fn hotel(x: i32, y: i32) -> Vec3 {
    Facade { wall: 0x34364a, margin: (4, 2), lights: [0xffd878, 0xfff6dc], share_lit: 0.42, room: 1 }
        .paint(x, y)
}

pub fn neon(x: i32, y: i32) -> Vec3 {
    if y % (4 * BAY) == 0 {
        return rgb(0xff4fb4);
    }
    Facade { wall: 0x221838, margin: (2, 4), lights: [0xff70c8, 0x9c8cff], share_lit: 0.4, room: 1 }
        .paint(x, y)
}

/// Flats over shop windows, which fill the lowest storey and a half.
pub fn shops(x: i32, y: i32) -> Vec3 {
    let (across, down) = (x % (2 * BAY), y - 6 * BAY);
    let colour = rgb([0xff5a5a, 0x46e0b4, 0xffc044, 0x5aa4ff][(x / (2 * BAY)) as usize]);
    match (across, down) {
        (_, ..0) => flats(x, y),
        (4..28, 3..7) if random(x / 2, y / 2, 16) < 0.7 => colour,
        (2..30, 9..=12) => {
            if x / 2 % 2 == 0 {
                colour * 0.8
            } else {
                rgb(0xd8d0c8)
            }
        }
        (3..11 | 12..20, 14..27) | (23..29, 14..31) => {
            rgb(0xffe6b4).lerp(colour, 0.25) * (1.0 - 0.035 * (down - 14) as f32)
        }
        _ => rgb(0x2a2028) * (0.94 + 0.12 * random(x, y, 14)),
    }
}
