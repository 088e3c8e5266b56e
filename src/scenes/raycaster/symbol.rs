//! The small shapes and pictures that stand for things, on the map and in the pocket.

use glam::{IVec2, Vec2};

use crate::frame::Colour;
use crate::raycast::atlas::{Atlas, Slot};
use crate::view::pen::{Area, Pen};

/// What they are drawn on.
pub(super) const GROUND: Colour = Colour::hex(0x10131b);

#[derive(Clone, Copy)]
pub(super) enum Symbol {
    /// With its radius, as a share of the side.
    Dot(Colour, f32),
    Ring(Colour),
    Stroke(Colour),
    Square(Colour),
    Icon(Slot),
}

impl Symbol {
    /// Draws it in a square of this `side`.
    pub fn draw(self, pen: &mut Pen, atlas: &Atlas, centre: Vec2, side: f32) {
        let half = Vec2::X * side / 2.0;
        match self {
            Self::Dot(colour, radius) => pen.disc(centre, (radius * side).max(0.7), colour),
            Self::Ring(colour) => {
                pen.disc(centre, 0.3 * side, colour);
                pen.disc(centre, 0.18 * side, GROUND);
            }
            Self::Stroke(colour) => pen.line(centre - half, centre + half, side / 7.0, colour, 1.0),
            Self::Square(colour) => {
                pen.fill(Area::sized((centre - half.x).as_ivec2(), IVec2::splat(side as i32)), colour, 1.0)
            }
            Self::Icon(picture) => {
                let size = atlas.outline(picture).proportions * side;
                pen.paint(Area::around(centre, side / 2.0), |pixel| {
                    let point = (pixel - centre) / size;
                    let texel = atlas.texel(picture, point + 0.5, 1.0 / side).0;
                    let alpha = if point.abs().max_element() < 0.5 { texel >> 24 } else { 0 };
                    (Colour::hex(texel & 0xff_ffff), alpha as f32 / 255.0)
                });
            }
        }
    }
}
