//! Each large pixel's distance, written on it.

use glam::{IVec2, Vec3};

use super::pen::{Area, Pen};
use super::scale::Placement;
use super::text::{Font, PAPER};
use crate::frame::{Colour, Frame};

/// The side of the smallest pixel that has room for a number.
pub const LEAST_SCALE: f32 = 32.0;

pub fn paint(frame: &Frame, place: Placement, picture: &mut Frame, font: &mut Font) {
    let width = (place.scale / 5.0) as i32;
    for pixel in Area::sized(IVec2::ZERO, frame.size().as_ivec2()).points() {
        let Some((under, nearness)) = frame.pixel(pixel.x, pixel.y).filter(|&(_, depth)| depth > 0.0) else {
            continue;
        };
        let middle = place.target(pixel.as_vec2() + 0.5).as_ivec2();
        Pen::new(picture).rule(place.square(pixel), PAPER, 0.35);
        let is_light = under.rgb().dot(Vec3::new(0.3, 0.59, 0.11)) > 0.5;
        let text = brief(frame.depth_scale.distance(nearness));
        let corner = middle - IVec2::new(text.len() as i32 * width / 2, width);
        font.write(picture, corner, width, &text, if is_light { PAPER } else { Colour::WHITE });
    }
}

/// In about four characters.
fn brief(distance: f32) -> String {
    match distance.abs() {
        0.1..9.995 => format!("{distance:.2}"),
        9.995..99.95 => format!("{distance:.1}"),
        99.95..9999.5 => format!("{distance:.0}"),
        _ => format!("{distance:.0e}"),
    }
}
