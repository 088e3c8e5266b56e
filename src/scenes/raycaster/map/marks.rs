//! The map's symbols, and the legend that explains them.

use glam::{IVec2, Vec2};

use super::layout::Panel;
use crate::frame::Colour;
use crate::raycast::atlas::{Atlas, Slot};
use crate::view::glyphs::Glyphs;
use crate::view::pen::{Area, Pen};

pub(super) const GROUND: Colour = Colour::hex(0x10131b);
pub(super) const INK: Colour = Colour::hex(0xdde2ea);
/// Letters for each entry of the legend, with its mark.
const ENTRY_WIDTH: i32 = 16;

#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// With its radius, as a share of the side.
    Dot(Colour, f32),
    Ring(Colour),
    Stroke(Colour),
    Square(Colour),
    Icon(Slot),
}

impl Mark {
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
            Self::Icon(picture) => pen.icon(atlas, picture, centre, side),
        }
    }
}

/// The marks that a map has used, each with its meaning.
#[derive(Default)]
pub(super) struct Legend(Vec<(&'static str, Mark)>);

impl Legend {
    /// The first mark stands for all that mean the same.
    pub fn note(&mut self, meaning: &'static str, mark: Mark) {
        if self.0.iter().all(|entry| entry.0 != meaning) {
            self.0.push((meaning, mark));
        }
    }

    pub fn draw(&self, pen: &mut Pen, glyphs: &mut Glyphs, atlas: &Atlas, panel: Panel) {
        let Panel { legend, letter_width: letter, .. } = panel;
        let columns = (legend.size().x / (ENTRY_WIDTH * letter)).max(1);
        let pitch = IVec2::new(legend.size().x / columns, 3 * letter - letter / 4);
        // What was drawn last lies on top, and matters most.
        for (&(meaning, mark), index) in self.0.iter().rev().zip(0..) {
            let corner = legend.start
                + IVec2::new(index % columns, index / columns) * pitch
                + IVec2::Y * (3 * letter / 2);
            if legend.contains(corner + 2 * letter) {
                mark.draw(pen, atlas, (corner + letter).as_vec2(), 2.0 * letter as f32);
                pen.write(glyphs, meaning, corner + IVec2::X * 3 * letter, letter, [INK, GROUND]);
            }
        }
    }
}
