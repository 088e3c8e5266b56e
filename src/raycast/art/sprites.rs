//! Things that stand on the floor or hang from the ceiling.

use glam::{Vec2, Vec3};

use super::brushes::{blotches, grain, random, rgb};

/// The brightness of an upright cylinder of this `radius` around the middle, where it covers column `x`.
fn cylinder(x: i32, radius: f32) -> Option<f32> {
    let across = (x as f32 - 31.5) / radius;
    (across.abs() < 1.0).then(|| 0.4 + 0.7 * (1.0 - across * across).sqrt() - 0.22 * across)
}

fn turned(x: i32, radius: f32, colour: u32) -> Option<Vec3> {
    cylinder(x, radius).map(|light| rgb(colour) * light)
}

pub fn barrel(x: i32, y: i32) -> Option<Vec3> {
    let radius = 23.0 - ((y - 34) as f32 / 13.0).powi(2);
    let stave = (((x as f32 - 31.5) / radius).clamp(-1.0, 1.0).asin() * 3.2 + 8.5).fract();
    match y {
        ..5 => None,
        5..7 => turned(x, radius, 0x5a3a1c),
        11..15 | 26..29 | 41..44 | 55..59 => turned(x, radius + 0.8, 0x70767e),
        _ => Some(turned(x, radius, if stave < 0.14 { 0x52321a } else { 0xa06c34 })? * grain(x, y / 4, 0.2)),
    }
}

pub fn plant(x: i32, y: i32) -> Option<Vec3> {
    match y {
        46..49 => return turned(x, 10.0, 0xd07a48),
        49.. => return turned(x, 9.0 - (y - 49) as f32 * 0.22, 0xb45e34),
        _ => {}
    }
    let offset = Vec2::new(x as f32 - 31.5, 47.0 - y as f32);
    [0, 1, -1, 2, -2, 3, -3, 4, -4].into_iter().find_map(|frond: i32| {
        // Each frond leans further over toward its tip.
        let along = offset.length() / (45.0 - 3.6 * frond.abs() as f32);
        let aside = (offset.x.atan2(offset.y) - frond as f32 * (0.13 + 0.17 * along)) * offset.length();
        let green = rgb(0x2a6a2c).lerp(rgb(0x7cc450), along) * (1.0 - 0.06 * frond.abs() as f32);
        (aside.abs() < 11.0 * along * (1.0 - along)).then(|| green * if aside < 0.0 { 1.0 } else { 0.72 })
    })
}

pub fn lamp(x: i32, y: i32) -> Option<Vec3> {
    let bulb = Vec2::new(x as f32 - 31.5, y as f32 - 48.0).length();
    match y {
        ..3 => turned(x, 7.0, 0xb08c3c),
        3..28 => turned(x, if y % 4 == 0 { 1.0 } else { 2.0 }, 0x8c7030),
        28..47 => turned(x, 6.0 * ((y - 27) as f32).sqrt(), 0x2a9658),
        47..50 => turned(x, 27.0, 0xf0c452),
        _ => (bulb < 11.0).then(|| rgb(0xffffff).lerp(rgb(0xffe08c), bulb / 11.0)),
    }
}

pub fn brazier(x: i32, y: i32) -> Option<Vec3> {
    match y {
        ..24 => {
            let aside = (x as f32 - 31.5 + 1.5 * (y as f32 * 0.4).sin()).abs();
            let heat = y as f32 / 22.0 - (aside / 8.5).powi(2) - 0.45 * blotches(2 * x % 64, y, 4, 17);
            (heat > 0.0).then(|| rgb(0xf04a14).lerp(rgb(0xfff49c), (1.5 * heat).min(1.0)))
        }
        24..26 => turned(x, 12.0, 0xf0c452),
        26..33 => turned(x, 4.2 * ((33 - y) as f32).sqrt(), 0xa87c2c),
        42..45 => turned(x, 3.5, 0xc89c3c),
        33..58 => turned(x, 2.0, 0x8c6828),
        _ => turned(x, 1.5 * (y - 56) as f32, 0xa87c2c),
    }
}

pub fn tree(x: i32, y: i32) -> Option<Vec3> {
    let clumps =
        [(31.0, 29.0, 12.0), (19.0, 30.0, 11.0), (44.0, 31.0, 11.0), (24.0, 17.0, 11.0), (39.0, 15.0, 13.0)];
    let leaves = clumps.into_iter().find_map(|(column, row, radius)| {
        let offset = Vec2::new(x as f32 - column, y as f32 - row) / radius;
        let light = 0.5 - 0.22 * offset.x - 0.3 * offset.y + 0.4 * (random(x, y, 18) - 0.5);
        (offset.length() < 0.75 + 0.4 * blotches(x, y, 2, 19))
            .then(|| rgb(0x143420).lerp(rgb(0x549440), light))
    });
    leaves.or_else(|| turned(x, 2.2 + (y - 57).max(0) as f32 * 0.4, 0x5c4028).filter(|_| y > 30))
}

pub fn streetlight(x: i32, y: i32) -> Option<Vec3> {
    match y {
        ..3 => turned(x, 1.0 + 1.5 * y as f32, 0x4a4e60),
        3..9 => cylinder(x, 3.6 - 0.3 * (y - 3) as f32).map(|light| rgb(0xffc060).lerp(rgb(0xfffbe0), light)),
        9..11 | 56.. => turned(x, 2.0, 0x4a4e60),
        _ => turned(x, 1.0, 0x4a4e60),
    }
}
