//! The legend that explains the map's symbols.

use glam::IVec2;

use super::layout::Panel;
use crate::frame::Colour;
use crate::raycast::atlas::Atlas;
use crate::scenes::raycaster::symbol::{GROUND, Symbol};
use crate::view::glyphs::Glyphs;
use crate::view::pen::Pen;

pub(super) const INK: Colour = crate::view::Legend::INK;
/// Letters for each entry of the legend, with its symbol.
const ENTRY_WIDTH: i32 = 16;

/// The symbols that a map has used, each with its meaning.
#[derive(Default)]
pub(super) struct Legend(Vec<(&'static str, Symbol)>);

impl Legend {
    /// The first symbol stands for all that mean the same.
    pub fn note(&mut self, meaning: &'static str, symbol: Symbol) {
        if self.0.iter().all(|entry| entry.0 != meaning) {
            self.0.push((meaning, symbol));
        }
    }

    pub fn draw(&self, pen: &mut Pen, glyphs: &mut Glyphs, atlas: &Atlas, panel: Panel) {
        let Panel { legend, letter_width: letter, .. } = panel;
        let columns = (legend.size().x / (ENTRY_WIDTH * letter)).max(1);
        let pitch = IVec2::new(legend.size().x / columns, 3 * letter - letter / 4);
        // What was drawn last lies on top, and matters most.
        for (&(meaning, symbol), index) in self.0.iter().rev().zip(0..) {
            let corner = legend.start
                + IVec2::new(index % columns, index / columns) * pitch
                + IVec2::Y * (3 * letter / 2);
            if legend.contains(corner + 2 * letter) {
                symbol.draw(pen, atlas, (corner + letter).as_vec2(), 2.0 * letter as f32);
                pen.write(glyphs, meaning, corner + IVec2::X * 3 * letter, letter, [INK, GROUND]);
            }
        }
    }
}
