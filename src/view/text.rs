//! Words over a picture.

use std::collections::BTreeMap;

use glam::IVec2;

use super::glyphs::Glyphs;
use super::pen::{Area, Pen};
use crate::frame::{Colour, Frame};

pub const PAPER: Colour = Colour::hex(0x101218);

/// A line of words, and its colour.
pub type Line = (String, Colour);

/// The characters at each size that has been asked for.
#[derive(Default)]
pub struct Font {
    /// For a reader who wants larger words than the picture's size suggests.
    pub least_width: i32,
    sizes: BTreeMap<i32, Glyphs>,
}

impl Font {
    /// The width of the smallest characters that are easy to read.
    pub const SMALL: i32 = 7;

    /// The width of characters that suit a picture of this height. They are twice as tall.
    pub fn width_for(&self, height: usize) -> i32 {
        (height as i32 / 64).max(Self::SMALL).max(self.least_width)
    }

    pub fn glyphs(&mut self, width: i32) -> &Glyphs {
        self.sizes.entry(width).or_insert_with(|| Glyphs::new(width as usize))
    }

    pub fn write(&mut self, picture: &mut Frame, corner: IVec2, width: i32, text: &str, colour: Colour) {
        Pen::new(picture).letters(self.glyphs(width), text, corner, colour);
    }

    /// Writes lines on a dark card of [`card_size`].
    pub fn card(&mut self, picture: &mut Frame, corner: IVec2, width: i32, lines: &[Line]) {
        Pen::new(picture).fill(Area::sized(corner, card_size(width, lines)), PAPER, 0.85);
        self.lines(picture, corner, width, lines);
    }

    /// Darkens a band across the middle, and centres a large headline and its lines in it.
    pub fn announce(&mut self, picture: &mut Frame, width: i32, headline: Line, lines: &[Line]) {
        let size = picture.size().as_ivec2();
        let length = |text: &str| text.chars().count() as i32;
        let large = (size.x / (length(&headline.0) + 4)).clamp(width, 2 * width);
        let mut rows = Vec::new();
        for (lines, width) in [(&[headline][..], large), (lines, width)] {
            let wrapped = wrap(lines.iter().cloned(), ((size.x / width) as usize).saturating_sub(2));
            rows.extend(wrapped.into_iter().map(|line| (line, width)));
        }
        let height: i32 = rows.iter().map(|row| 3 * row.1).sum();
        let mut top = (size.y - height) / 2;
        let band = Area::sized(IVec2::new(0, top), IVec2::new(size.x, height));
        Pen::new(picture).fill(band.grown(2 * width), PAPER, 0.9);
        for ((text, colour), width) in rows {
            let corner = IVec2::new((size.x - length(&text) * width) / 2, top + width / 2);
            self.write(picture, corner, width, &text, colour);
            top += 3 * width;
        }
    }

    /// Writes the lines of a card, without the card.
    pub fn lines(&mut self, picture: &mut Frame, corner: IVec2, width: i32, lines: &[Line]) {
        for (row, (text, colour)) in (0..).zip(lines) {
            let place = corner + IVec2::new(width / 2, width / 3 + row * pitch(width));
            self.write(picture, place, width, text, *colour);
        }
    }
}

pub fn card_size(width: i32, lines: &[Line]) -> IVec2 {
    let longest = lines.iter().map(|(text, _)| text.chars().count()).max().unwrap_or(0);
    IVec2::new((longest as i32 + 1) * width, lines.len() as i32 * pitch(width) + width / 3)
}

/// From one line to the next.
fn pitch(width: i32) -> i32 {
    2 * width + width / 3
}

/// Breaks lines between words, so that they fit in so many columns.
pub fn wrap(lines: impl IntoIterator<Item = Line>, columns: usize) -> Vec<Line> {
    let mut wrapped: Vec<Line> = Vec::new();
    for (text, colour) in lines {
        for (index, word) in text.split(' ').enumerate() {
            match wrapped.last_mut() {
                Some((line, _)) if index > 0 && line.chars().count() + word.chars().count() < columns => {
                    line.extend([" ", word]);
                }
                _ => wrapped.push((word.into(), colour)),
            }
        }
    }
    wrapped
}
