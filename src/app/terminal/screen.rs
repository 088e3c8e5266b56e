//! A grid of terminal cells, and the escape codes that turn one grid into the next.

use std::io::Write;

use rayon::prelude::*;

use super::palette::Palette;
use crate::frame::{Cell, Cells, Colour, Frame, MAX_SIDE};
use crate::view::glyphs::Paper;

const ROWS_WORTH_A_THREAD: usize = 6;

/// Characters of uncertain width would shift the rest of their row, so they are replaced.
pub fn text(words: &str, colour: Colour) -> Vec<Cell> {
    words
        .chars()
        .map(|letter| Cell { glyph: if letter < '\u{300}' { letter } else { '?' }, colour })
        .collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Glyph {
    letter: char,
    ink: u32,
    paper: u32,
}

impl Glyph {
    /// A space shows no ink, so it has none.
    fn new(cell: Cell, paper: Colour, palette: Palette) -> Self {
        let ink = if cell.glyph == ' ' { 0 } else { palette.reduce(cell.colour) };
        Self { letter: cell.glyph, ink, paper: palette.reduce(paper) }
    }
}

pub struct Screen {
    palette: Palette,
    columns: usize,
    next: Vec<Glyph>,
    /// What the terminal shows, if that is known.
    shown: Vec<Glyph>,
}

impl Screen {
    pub fn new(palette: Palette, columns: usize, rows: usize) -> Self {
        let [columns, rows] = [columns, rows].map(|cells| cells.clamp(1, MAX_SIDE / 2));
        Self {
            palette,
            columns,
            next: vec![Glyph { letter: ' ', ink: 0, paper: 0 }; columns * rows],
            shown: Vec::new(),
        }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.columns, self.next.len() / self.columns)
    }

    pub fn palette(&self) -> Palette {
        self.palette
    }

    /// Writes cells along a row, as far as they fit.
    pub fn write(
        &mut self,
        (column, row): (usize, usize),
        cells: impl IntoIterator<Item = Cell>,
        paper: Colour,
    ) {
        let row = self.next.chunks_mut(self.columns).nth(row).unwrap_or_default();
        for (glyph, cell) in row.iter_mut().skip(column).zip(cells) {
            *glyph = Glyph::new(cell, paper, self.palette);
        }
    }

    /// Writes a picture of characters from the top, and from column `left` on.
    pub fn write_cells(&mut self, left: usize, cells: &Cells, paper: Paper) {
        let rows = self.next.par_chunks_mut(self.columns).zip(cells.cells.par_chunks(cells.columns));
        rows.with_min_len(ROWS_WORTH_A_THREAD).for_each(|(row, cells)| {
            for (glyph, &cell) in row[left..].iter_mut().zip(cells) {
                let [ground, colour] = paper.colours(cell);
                *glyph = Glyph::new(Cell { colour, ..cell }, ground, self.palette);
            }
        });
    }

    /// Shows two pixels in each cell, as the ink and paper of a half block, which makes them square.
    pub fn write_pixels(&mut self, left: usize, picture: &Frame) {
        let rows = self
            .next
            .par_chunks_mut(self.columns)
            .zip(picture.colours().par_chunks_exact(2 * picture.width()));
        rows.with_min_len(ROWS_WORTH_A_THREAD).for_each(|(row, pixels)| {
            let (upper, lower) = pixels.split_at(picture.width());
            for (glyph, (&upper, &lower)) in row[left..].iter_mut().zip(upper.iter().zip(lower)) {
                let block =
                    Glyph::new(Cell { glyph: '▀', colour: Colour(upper) }, Colour(lower), self.palette);
                *glyph =
                    if block.ink == block.paper { Glyph { letter: ' ', ink: 0, ..block } } else { block };
            }
        });
    }

    /// Makes the next [`flush`](Self::flush) write every cell, which wipes any picture off them.
    pub fn forget(&mut self) {
        self.shown.clear();
    }

    /// Gives the codes that redraw the cells that have changed.
    pub fn flush(&mut self) -> Vec<u8> {
        let rows = (0..self.size().1).into_par_iter().with_min_len(ROWS_WORTH_A_THREAD);
        let codes: Vec<_> = rows.map(|row| self.changes_in(row)).collect();
        self.shown.clone_from(&self.next);
        codes.concat()
    }

    fn changes_in(&self, row: usize) -> Vec<u8> {
        let (mut out, mut cursor, mut colours) = (Vec::new(), None, [None; 2]);
        for (column, glyph) in self.next[row * self.columns..][..self.columns].iter().enumerate() {
            if self.shown.get(row * self.columns + column) != Some(glyph) {
                if cursor.replace(column + 1) != Some(column) {
                    write!(out, "\x1b[{};{}H", row + 1, column + 1).expect("memory can be written");
                }
                self.glyph_codes(glyph, &mut colours, &mut out);
            }
        }
        out
    }

    /// Adds every row to `out` as a line of text, for wherever the cursor is.
    pub fn print(&self, out: &mut Vec<u8>) {
        for row in self.next.chunks(self.columns) {
            let mut colours = [None; 2];
            row.iter().for_each(|glyph| self.glyph_codes(glyph, &mut colours, out));
            out.extend(if self.palette == Palette::None { &b"\n"[..] } else { b"\x1b[m\n" });
        }
    }

    /// `ink` and `paper` are those that the terminal was last told.
    #[inline]
    fn glyph_codes(&self, glyph: &Glyph, [ink, paper]: &mut [Option<u32>; 2], out: &mut Vec<u8>) {
        if glyph.letter != ' ' && ink.replace(glyph.ink) != Some(glyph.ink) {
            self.palette.write_code(b"\x1b[38", glyph.ink, out);
        }
        if paper.replace(glyph.paper) != Some(glyph.paper) {
            self.palette.write_code(b"\x1b[48", glyph.paper, out);
        }
        out.extend(glyph.letter.encode_utf8(&mut [0; 4]).bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flushed(screen: &mut Screen) -> String {
        String::from_utf8(screen.flush()).unwrap()
    }

    fn after_one_change(palette: Palette) -> String {
        let mut screen = Screen::new(palette, 4, 3);
        flushed(&mut screen);
        assert_eq!(flushed(&mut screen), "");
        screen.write((2, 1), [Cell { glyph: '@', colour: Colour::hex(0xff0a00) }], Colour::hex(0x767676));
        flushed(&mut screen)
    }

    #[test]
    fn only_changed_cells_are_written_in_the_colours_that_the_terminal_has() {
        assert_eq!(after_one_change(Palette::True), "\x1b[2;3H\x1b[38;2;255;10;0m\x1b[48;2;118;118;118m@");
        assert_eq!(after_one_change(Palette::Indexed), "\x1b[2;3H\x1b[38;5;196m\x1b[48;5;243m@");
        assert_eq!(after_one_change(Palette::None), "\x1b[2;3H@");
    }
}
