//! Pictures made of characters.

use super::Colour;

/// One character and its colour. It is twice as tall as it is wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The character.
    pub glyph: char,
    /// Its colour.
    pub colour: Colour,
}

impl Cell {
    /// A space.
    pub const EMPTY: Self = Self { glyph: ' ', colour: Colour::TRANSPARENT };
}

/// A grid of characters, row by row from the top left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    /// The length of a row.
    pub columns: usize,
    /// The characters.
    pub cells: Vec<Cell>,
}

impl Cells {
    /// The rows, from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.cells.chunks(self.columns.max(1))
    }

    /// The characters alone, with a line end after each row.
    pub fn text(&self) -> String {
        self.rows().flat_map(|row| row.iter().map(|cell| cell.glyph).chain(['\n'])).collect()
    }
}

/// What picks a pixel's character when a picture is turned into text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lettering {
    /// The brighter, the denser.
    Brightness,
    /// The nearer, the denser, thinning out to the sparsest at this distance.
    Distance(f32),
}
