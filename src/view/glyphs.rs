//! Painting characters as pixels.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use rayon::prelude::*;

use super::tone::mix;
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
    /// How much ink each pixel has, 0 to 256: by character, then row, then column.
    ink: Vec<u32>,
}

impl Glyphs {
    pub fn new(cell_width: usize) -> Self {
        let area = 2 * cell_width * cell_width;
        let mut ink = vec![0; (BLOCK + 1) * area + LANES];
        let printing = ink.par_chunks_exact_mut(area).take(BLOCK).enumerate().skip(b'!'.into());
        printing.for_each(|(code, ink)| draw_glyph(char::from(code as u8), cell_width, ink));
        ink[BLOCK * area..].fill(256);
        Self { cell_width, ink }
    }

    /// Makes them anew, unless they have this width already.
    pub fn resized(&mut self, cell_width: usize) -> &Self {
        if cell_width != self.cell_width {
            *self = Self::new(cell_width);
        }
        self
    }

    pub(super) fn cell_width(&self) -> usize {
        self.cell_width
    }

    /// The rows of a character, and then at least a group of lanes more.
    pub(super) fn ink(&self, glyph: char) -> &[u32] {
        &self.ink[(glyph as usize).min(BLOCK) * 2 * self.cell_width * self.cell_width..]
    }

    /// Paints `cells`, each twice as tall as it is wide, from `(left, top)` on, as far as they fit.
    pub fn paint(&self, cells: &Cells, picture: &mut Frame, (left, top): (usize, usize), paper: Paper) {
        let cell_width = self.cell_width;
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
            let glyphs: Vec<_> = cells.iter().map(|cell| self.ink(cell.glyph)).collect();
            vectorized!(simd => {
                for (y, row) in band.chunks_mut(stride).enumerate() {
                    // Whole lanes are copied, and the next cell overwrites the excess.
                    for (cell, glyph) in glyphs.iter().enumerate() {
                        for x in (0..cell_width).step_by(LANES) {
                            ink[cell * cell_width + x..][..LANES].copy_from_slice(&glyph[y * cell_width + x..][..LANES]);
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
}

/// Scales one of the font's characters to a cell of this width.
fn draw_glyph(glyph: char, width: usize, ink: &mut [u32]) {
    let raster =
        get_raster(glyph, FontWeight::Bold, RasterHeight::Size32).expect("the font has all of ASCII");
    // Enough samples that shrinking misses none of the font's pixels.
    let samples = 20usize.div_ceil(width);
    let scale = FONT_ROWS.len() as f32 / (2 * width * samples) as f32;
    let sample = |x: usize, y: usize| {
        let point =
            (glam::vec2(x as f32, y as f32) + 0.5) * scale + glam::vec2(-0.5, FONT_ROWS.start as f32 - 0.5);
        let (corner, t) = (point.floor().as_ivec2(), point - point.floor());
        let at =
            |dx, dy| f32::from(raster.pixel((corner.x + dx) as usize, (corner.y + dy) as usize).unwrap_or(0));
        let across = |dy| at(0, dy) + (at(1, dy) - at(0, dy)) * t.x;
        across(0) + (across(1) - across(0)) * t.y
    };
    for (place, ink) in ink.iter_mut().enumerate() {
        let (x, y) = (place % width * samples, place / width * samples);
        let sum: f32 = (0..samples * samples).map(|i| sample(x + i % samples, y + i / samples)).sum();
        // Thin strokes look faint on a dark ground unless they are strengthened.
        *ink = ((sum / (255 * samples * samples) as f32).powf(0.75) * 256.0).round() as u32;
    }
}
