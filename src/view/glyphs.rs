//! Painting characters as pixels.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use rayon::prelude::*;

use super::Legend;
use super::pen::mix;
use super::text::PAPER;
use crate::frame::{Cell, Cells, Colour, Frame};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, LANES, mix_packed, store_some, vectorized};

/// The font's rows that a cell shows: twice its width, without the space between lines.
const FONT_ROWS: std::ops::Range<usize> = 3..31;
/// ASCII's delete code holds the full block.
const BLOCK: usize = 127;

/// What characters are painted on, and how they light it up.
#[derive(Clone, Copy)]
pub struct Paper {
    colour: Colour,
    /// How much of its colour a character's whole cell takes, which gives sparse ones a shape.
    glow: f32,
    /// How far toward white its strokes go, to stand out from that.
    glare: f32,
}

impl Paper {
    /// For words.
    pub fn plain(colour: Colour) -> Self {
        Self { colour, glow: 0.0, glare: 0.0 }
    }

    /// For a picture of many small characters.
    pub fn glowing(colour: Colour) -> Self {
        Self { colour, glow: 0.14, glare: 0.0 }
    }

    /// For a solid shape made of a few large ones.
    pub fn shining(colour: Colour) -> Self {
        Self { colour, glow: 0.82, glare: 0.75 }
    }

    /// The colours of a character's cell and of its strokes.
    pub fn colours(self, cell: Cell) -> [Colour; 2] {
        let glow = if cell.glyph == ' ' { 0.0 } else { self.glow };
        [mix(self.colour, cell.colour, glow), mix(cell.colour, Colour::WHITE, self.glare)]
    }
}

/// The ASCII characters at one size.
#[derive(Default)]
pub struct Glyphs {
    cell_width: usize,
    /// How much ink each pixel has, 0 to 256: by row, then character, then column.
    ink: Vec<u32>,
}

impl Glyphs {
    pub(super) fn cell_width(&self) -> usize {
        self.cell_width
    }

    /// How much of a pixel of its cell a character covers, from 0 to 1.
    pub(super) fn ink(&self, glyph: char, x: usize, y: usize) -> f32 {
        self.ink[(y * (BLOCK + 1) + code(glyph)) * self.cell_width + x] as f32 / 256.0
    }

    /// Paints `cells`, each `cell_width` wide and twice that tall, from `(left, top)` on, as far as they fit.
    pub fn paint(
        &mut self,
        cells: &Cells,
        cell_width: usize,
        picture: &mut Frame,
        (left, top): (usize, usize),
        paper: Paper,
    ) {
        if cell_width != self.cell_width {
            *self = Self::new(cell_width);
        }
        let (stride, height) = (picture.width(), picture.height());
        let width = (cells.columns * cell_width).min(stride.saturating_sub(left));
        if width == 0 {
            return;
        }
        let bands = picture.colours_mut()[top.min(height) * stride..].par_chunks_mut(2 * cell_width * stride);
        bands.zip(cells.cells.par_chunks(cells.columns)).for_each(|(band, cells)| {
            let len = cells.len() * cell_width + LANES;
            let (mut grounds, mut colours, mut ink) = (vec![0; len], vec![0; len], vec![0; len]);
            for (start, &cell) in (0..).step_by(cell_width).zip(cells) {
                let [ground, colour] = paper.colours(cell);
                grounds[start..][..cell_width].fill(ground.0);
                colours[start..][..cell_width].fill(colour.0);
            }
            let starts: Vec<usize> = cells.iter().map(|cell| code(cell.glyph) * cell_width).collect();
            vectorized!(simd => {
                for (y, row) in band.chunks_mut(stride).enumerate() {
                    let font_row = &self.ink[y * (BLOCK + 1) * cell_width..];
                    // Whole lanes are copied, and the next cell overwrites the excess.
                    for (cell, start) in starts.iter().enumerate() {
                        for x in (0..cell_width).step_by(LANES) {
                            ink[cell * cell_width + x..][..LANES].copy_from_slice(&font_row[start + x..][..LANES]);
                        }
                    }
                    for (group, pixels) in row[left..left + width].chunks_mut(LANES).enumerate() {
                        let ground = Bits::load_array_ref(simd, &grounds.as_chunks().0[group]);
                        let colour = Bits::load_array_ref(simd, &colours.as_chunks().0[group]);
                        let ink = Bits::load_array_ref(simd, &ink.as_chunks().0[group]);
                        store_some(pixels, *mix_packed(ground, colour, ink));
                    }
                }
            });
        });
    }

    /// Paints a legend at the bottom of `picture`, centred on column `middle`, if there is room.
    pub fn paint_legend(&mut self, legend: &Legend, picture: &mut Frame, middle: usize) {
        let cells = Cells { columns: legend.cells().count(), cells: legend.cells().collect() };
        let cell_width = (picture.height() / 80).max(7);
        let width = cells.columns * cell_width;
        if width / 2 <= middle.min(picture.width() - middle) && picture.height() >= 20 * cell_width {
            let corner = (middle - width / 2, picture.height() - 3 * cell_width);
            self.paint(&cells, cell_width, picture, corner, Paper::plain(PAPER));
        }
    }

    pub(super) fn new(cell_width: usize) -> Self {
        let mut ink = vec![0; 2 * cell_width * (BLOCK + 1) * cell_width + LANES];
        // Enough samples that shrinking misses none of the font's pixels.
        let samples = 20usize.div_ceil(cell_width);
        for code in usize::from(b'!')..=BLOCK {
            let raster = get_raster(char::from(code as u8), FontWeight::Bold, RasterHeight::Size32);
            let scale = FONT_ROWS.len() as f32 / (2 * cell_width * samples) as f32;
            let sample = |x: usize, y: usize| {
                let Some(raster) = raster.as_ref().filter(|_| code != BLOCK) else { return 255.0 };
                let point = (glam::vec2(x as f32, y as f32) + 0.5) * scale
                    + glam::vec2(-0.5, FONT_ROWS.start as f32 - 0.5);
                let (corner, t) = (point.floor().as_ivec2(), point - point.floor());
                let at = |dx, dy| {
                    f32::from(raster.pixel((corner.x + dx) as usize, (corner.y + dy) as usize).unwrap_or(0))
                };
                let across = |dy| at(0, dy) + (at(1, dy) - at(0, dy)) * t.x;
                across(0) + (across(1) - across(0)) * t.y
            };
            for (y, x) in (0..2 * cell_width).flat_map(|y| (0..cell_width).map(move |x| (y, x))) {
                let sum: f32 = (0..samples * samples)
                    .map(|i| sample(x * samples + i % samples, y * samples + i / samples))
                    .sum();
                // Thin strokes look faint on a dark ground unless they are strengthened.
                let coverage = (sum / (255 * samples * samples) as f32).powf(0.75);
                ink[(y * (BLOCK + 1) + code) * cell_width + x] = (coverage * 256.0).round() as u32;
            }
        }
        Self { cell_width, ink }
    }
}

fn code(glyph: char) -> usize {
    (glyph as usize).min(BLOCK)
}

impl Legend {
    /// The legend as one row of characters.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let words = |end: usize| {
            let letters = [' '].into_iter().chain(self.ends[end].chars()).chain([' ']);
            letters.map(|glyph| Cell { glyph, colour: Colour::hex(0xdde2ea) })
        };
        words(0).chain(self.colours.iter().map(|&colour| Cell { glyph: '█', colour })).chain(words(1))
    }
}
