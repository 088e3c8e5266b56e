//! Building a texture's levels.
//!
//! All levels share one image, so that the texel above is always one stride away: level 0 fills the
//! first rows, and the others stand side by side after it. Each has a border of one texel that
//! holds what wrapping would find there, so that filtering never has to wrap.

use glam::Vec4;
use rayon::prelude::*;

use super::{Mixing, Opacity, Wrap};
use crate::pages::Pages;

/// Columns between the starts of two small levels, beyond the first one's width.
pub(super) const GAP: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub width: usize,
    pub height: usize,
    pub last_level: usize,
    pub stride: usize,
}

impl Layout {
    pub fn new(width: usize, height: usize) -> Self {
        let last_level = width.max(height).ilog2() as usize;
        Self { width, height, last_level, stride: width + GAP * (last_level + 1) }
    }

    fn size(&self, level: usize) -> (usize, usize) {
        ((self.width >> level).max(1), (self.height >> level).max(1))
    }

    /// Where the small levels start.
    pub fn second_level(&self) -> usize {
        (self.height + 2) * self.stride
    }

    /// The index of the corner of a level's border.
    fn start(&self, level: usize) -> usize {
        match level.checked_sub(1) {
            None => 0,
            Some(before) => self.second_level() + self.width - (self.width >> before) + GAP * before,
        }
    }

    /// Makes every level, given a way to fill each row of the first.
    pub fn build(
        &self,
        (wrap, mixing): ([Wrap; 2], Mixing),
        fill_row: &(dyn Fn(usize, &mut [u32]) + Sync),
    ) -> (Pages<u32>, Opacity) {
        let mut texels = Pages::new(self.second_level() + (self.size(1).1 + 2) * self.stride);
        let rows = texels.par_chunks_mut(self.stride).skip(1).take(self.height).enumerate().with_min_len(64);
        let (holes, partial) = rows
            .map(|(y, row)| {
                let row = &mut row[1..=self.width];
                fill_row(y, row);
                let count = |alphas: std::ops::Range<u32>| {
                    row.iter().filter(|&&t| alphas.contains(&(t >> 24))).count()
                };
                (count(0..255), count(16..240))
            })
            .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        self.draw_border(&mut texels, 0, wrap);
        for level in 1..=self.last_level {
            self.halve(&mut texels, level, mixing);
            self.draw_border(&mut texels, level, wrap);
        }
        // A cut-out's soft edges are a small share of its see-through texels.
        let opacity = match holes {
            0 => Opacity::Opaque,
            _ if partial * 4 <= holes && partial * 10 <= self.width * self.height => Opacity::CutOut,
            _ => Opacity::Translucent,
        };
        (texels, opacity)
    }

    /// Fills `level` with a box filter of the one before it.
    fn halve(&self, texels: &mut [u32], level: usize, mixing: Mixing) {
        let ((from_width, from_height), (width, height)) = (self.size(level - 1), self.size(level));
        let from = &texels[self.start(level - 1) + self.stride + 1..];
        let mut halved = vec![0; width * height];
        halved.par_chunks_mut(width).enumerate().with_min_len(64).for_each(|(y, row)| {
            if (from_width, from_height) == (2 * width, 2 * height) {
                let pairs = |y: usize| from[y * self.stride..][..from_width].as_chunks::<2>().0;
                for ((texel, [a, b]), [c, d]) in row.iter_mut().zip(pairs(2 * y)).zip(pairs(2 * y + 1)) {
                    let mean = |shift: u32| {
                        let sum: u32 = [a, b, c, d].iter().map(|&&t| t >> shift & 0x00ff_00ff).sum();
                        ((sum + 0x0002_0002) >> 2 & 0x00ff_00ff) << shift
                    };
                    *texel = match mixing {
                        Mixing::AsDisplayed => mean(0) | mean(8),
                        Mixing::AsLight => mixing.texel(
                            [a, b, c, d].map(|&texel| mixing.amounts(texel)).iter().sum::<Vec4>() / 4.0,
                        ),
                    };
                }
                return;
            }
            for (x, texel) in row.iter_mut().enumerate() {
                let mut sum = Vec4::ZERO;
                for (from_y, tall) in shares(y, height, from_height) {
                    for (from_x, wide) in shares(x, width, from_width) {
                        sum += mixing.amounts(from[from_y * self.stride + from_x]) * (wide * tall);
                    }
                }
                *texel = mixing.texel(sum);
            }
        });
        let rows = texels[self.start(level) + self.stride + 1..].chunks_mut(self.stride);
        rows.zip(halved.chunks(width)).for_each(|(to, row)| to[..width].copy_from_slice(row));
    }

    fn draw_border(&self, texels: &mut [u32], level: usize, wrap: [Wrap; 2]) {
        let (texels, (width, height)) = (&mut texels[self.start(level)..], self.size(level));
        let sources = |wrap, len| if wrap == Wrap::Repeat { (len, 1) } else { (1, len) };
        let ((left, right), (below, above)) = (sources(wrap[0], width), sources(wrap[1], height));
        for row in texels.chunks_mut(self.stride).skip(1).take(height) {
            (row[0], row[width + 1]) = (row[left], row[right]);
        }
        for (from, to) in [(below, 0), (above, height + 1)] {
            texels.copy_within(from * self.stride..from * self.stride + width + 2, to * self.stride);
        }
    }
}

impl Mixing {
    /// What adds up when texels are mixed. Light goes by a colour's square, and alpha is multiplied in once.
    #[inline]
    fn amounts(self, texel: u32) -> Vec4 {
        let channels = Vec4::from_array(texel.to_le_bytes().map(f32::from));
        if self == Self::AsLight { channels * channels / channels.w.max(1.0) } else { channels }
    }

    #[inline]
    fn texel(self, amounts: Vec4) -> u32 {
        let channels = if self == Self::AsLight { (amounts * amounts.w).map(f32::sqrt) } else { amounts };
        u32::from_le_bytes((channels + 0.5).to_array().map(|channel| channel as u8))
    }
}

/// The texels of a line of `from` that texel `index` of a line of `len` covers, with their weights.
fn shares(index: usize, len: usize, from: usize) -> impl Iterator<Item = (usize, f32)> {
    let (start, end) = (index * from, (index + 1) * from);
    (start / len..end.div_ceil(len))
        .map(move |texel| (texel, (end.min((texel + 1) * len) - start.max(texel * len)) as f32 / from as f32))
}
