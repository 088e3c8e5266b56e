//! Each large pixel's distance, written on it.

use glam::IVec2;

use super::pen::{Area, Pen};
use super::scale::Placement;
use super::text::{Font, PAPER};
use super::tone::luma;
use crate::frame::{Colour, Frame};

/// The side of the smallest pixel that has room for a number.
pub const LEAST_SCALE: f32 = 32.0;

pub fn paint(frame: &Frame, place: Placement, picture: &mut Frame, font: &mut Font) {
    let (width, mut pen) = ((place.scale / 5.0) as i32, Pen::new(picture));
    let glyphs = font.glyphs(width);
    pen.in_bands(pen.clip(), &|pen| {
        let [start, end] = [pen.clip().start, pen.clip().end].map(|corner| place.source(corner.as_vec2()));
        for pixel in (Area { start, end: end + 1 }).points() {
            let Some((under, nearness)) = frame.pixel(pixel.x, pixel.y).filter(|&(_, depth)| depth > 0.0)
            else {
                continue;
            };
            pen.rule(place.square(pixel), PAPER, 0.35);
            let text = brief(frame.depth_scale.distance(nearness));
            let corner = place.target(pixel.as_vec2() + 0.5).as_ivec2()
                - IVec2::new(text.len() as i32 * width / 2, width);
            pen.letters(glyphs, &text, corner, if luma(under.rgb()) > 0.5 { PAPER } else { Colour::WHITE });
        }
    });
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
