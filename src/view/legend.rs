//! What a view's colours mean.

use super::glyphs::Paper;
use super::text::{Font, PAPER};
use crate::frame::{Cell, Cells, Colour, Frame};

#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    /// The words before and after the colours.
    pub ends: [String; 2],
    /// The colours in order.
    pub colours: Vec<Colour>,
}

impl Legend {
    /// The colour of its words.
    pub const INK: Colour = Colour::hex(0xdde2ea);

    /// As one row of characters.
    pub fn cells(&self) -> Vec<Cell> {
        let words = |end: usize| {
            let letters = [' '].into_iter().chain(self.ends[end].chars()).chain([' ']);
            letters.map(|glyph| Cell { glyph, colour: Self::INK })
        };
        words(0)
            .chain(self.colours.iter().map(|&colour| Cell { glyph: '█', colour }))
            .chain(words(1))
            .collect()
    }

    /// Paints it at the bottom of `picture`, centred on column `middle`, if there is room.
    pub fn paint(&self, picture: &mut Frame, middle: usize, font: &mut Font) {
        let (cells, letter) = (self.cells(), (picture.height() / 80).max(Font::SMALL as usize));
        let half = cells.len() * letter / 2;
        if half <= middle.min(picture.width() - middle) && picture.height() >= 20 * letter {
            let (cells, corner) =
                (Cells { columns: cells.len(), cells }, (middle - half, picture.height() - 3 * letter));
            font.glyphs(letter as i32).paint(&cells, picture, corner, Paper::plain(PAPER));
        }
    }
}
