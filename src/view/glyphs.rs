//! Painting characters as pixels.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use rayon::prelude::*;

use super::Legend;
use super::text::PAPER;
use crate::frame::{Cell, Cells, Colour, Frame};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, LANES, mix_packed, store_some, vectorized};

/// The font's rows that a cell shows: twice its width, without the space between lines.
const FONT_ROWS: std::ops::Range<usize> = 3..31;
/// ASCII's delete code holds the full block.
const BLOCK: usize = 127;

/// The ASCII characters at one size.
#[derive(Default)]
pub struct Glyphs {
    /// How much of its colour a character's whole cell takes, which gives sparse ones a shape.
    glow: f32,
    cell_width: usize,
    /// How much ink each pixel has, 0 to 256: by row, then character, then column.
    ink: Vec<u32>,
}

impl Glyphs {
    /// Sets how much of its colour a character's whole cell takes: none for words, and some for a picture.
    pub fn glowing(&mut self, glow: f32) -> &mut Self {
        if glow != self.glow {
            *self = Self { glow, ..Self::default() };
        }
        self
    }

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
        paper: Colour,
    ) {
        if cell_width != self.cell_width {
            *self = Self::new(cell_width, self.glow);
        }
        let (stride, height) = (picture.width(), picture.height());
        let width = (cells.columns * cell_width).min(stride.saturating_sub(left));
        if width == 0 {
            return;
        }
        let bands = picture.colours_mut()[top.min(height) * stride..].par_chunks_mut(2 * cell_width * stride);
        bands.zip(cells.cells.par_chunks(cells.columns)).for_each(|(band, cells)| {
            let len = cells.len() * cell_width + LANES;
            let (mut colours, mut ink) = (vec![0; len], vec![0; len]);
            colours.chunks_mut(cell_width).zip(cells).for_each(|(pixels, cell)| pixels.fill(cell.colour.0));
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
                    let sources = colours.as_chunks().0.iter().zip(ink.as_chunks().0);
                    for (pixels, (colour, ink)) in row[left..left + width].chunks_mut(LANES).zip(sources) {
                        let (colour, ink) = (Bits::load_array_ref(simd, colour), Bits::load_array_ref(simd, ink));
                        store_some(pixels, *mix_packed(Bits::splat(simd, paper.0), colour, ink));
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
            self.paint(&cells, cell_width, picture, corner, PAPER);
        }
    }

    pub(super) fn new(cell_width: usize, glow: f32) -> Self {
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
                ink[(y * (BLOCK + 1) + code) * cell_width + x] =
                    ((glow + (1.0 - glow) * coverage) * 256.0).round() as u32;
            }
        }
        Self { glow, cell_width, ink }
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
