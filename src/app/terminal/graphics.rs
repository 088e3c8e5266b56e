//! Real pixels: asking the terminal what it can show, and the kitty and sixel codes that show them.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;

use super::event::Answer;
use super::palette::Palette;
use crate::app::output::{self, palette};
use crate::frame::{Colour, Frame, MAX_SIDE};

/// Asks for kitty graphics, a cell's size in pixels, and the most colours and pixels of a sixel picture.
const QUESTIONS: &str = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[16t\x1b[?1;1;0S\x1b[?2;1;0S";
/// Asks for the device attributes. Every terminal answers this, so the answer says that all before it was read.
pub const RECEIPT: &str = "\x1b[c";
/// The picture that the interactive program keeps replacing.
pub const KITTY_PICTURE: &str = "i=32,p=1,C=1";
pub const KITTY_REMOVAL: &str = "\x1b_Ga=d,d=I,i=32,q=2\x1b\\";
/// A VT340's cell, for a terminal that does not give its own.
const ASSUMED_CELL: (usize, usize) = (10, 20);

/// What to send to find out, unless the user or the terminal's name says not to.
pub fn questions() -> Option<String> {
    let is = |name, values: &[&str]| std::env::var(name).is_ok_and(|value| values.contains(&value.as_str()));
    let is_unwanted = is("ZVIEW_GRAPHICS", &["off"])
        || is("TERM", &["linux", "dumb"])
        || Palette::from_environment() == Palette::None;
    (!is_unwanted).then(|| [QUESTIONS, RECEIPT].concat())
}

/// What the terminal has said of itself.
#[derive(Default)]
pub struct Graphics {
    pub has_kitty: bool,
    has_sixel: bool,
    cell: Option<(usize, usize)>,
    sixel_size: Option<(usize, usize)>,
    sixel_colours: Option<usize>,
}

impl Graphics {
    pub fn note(&mut self, answer: Answer) {
        let size =
            |width: u16, height: u16| (width > 0 && height >= 6).then_some((width.into(), height.into()));
        match answer {
            Answer::Kitty => self.has_kitty = true,
            Answer::Attributes { has_sixel } => self.has_sixel = has_sixel,
            Answer::Cell(width, height) => self.cell = size(width.min(256), height.min(256)),
            Answer::SixelSize(width, height) => self.sixel_size = size(width, height),
            Answer::SixelColours(count) => self.sixel_colours = Some(count.into()),
        }
    }

    pub fn has_pixels(&self) -> bool {
        self.has_kitty || self.has_sixel && self.sixel_colours.is_none_or(|count| count >= 16)
    }

    pub fn cell(&self) -> (usize, usize) {
        let measured = || {
            let size = crossterm::terminal::window_size().ok()?;
            let cell =
                (size.width.checked_div(size.columns)?.into(), size.height.checked_div(size.rows)?.into());
            Some(cell).filter(|&(width, height)| width > 0 && height > 0)
        };
        self.cell.or_else(measured).unwrap_or(ASSUMED_CELL)
    }

    /// The largest picture that so many cells can show. Sixels come six rows at a time.
    pub fn room(&self, (columns, rows): (usize, usize)) -> (usize, usize) {
        let (cell, most) =
            (self.cell(), self.sixel_size.filter(|_| !self.has_kitty).unwrap_or((MAX_SIDE, MAX_SIDE)));
        let (width, height) =
            ((columns * cell.0).min(most.0).min(MAX_SIDE), (rows * cell.1).min(most.1).min(MAX_SIDE));
        (width, if self.has_kitty { height } else { (height / 6 * 6).max(1) })
    }

    /// The codes that show a picture at the cursor. `keys` are more of kitty's, each after a comma.
    pub fn codes(&self, picture: &Frame, keys: &str) -> String {
        if self.has_kitty {
            kitty(picture, keys)
        } else {
            sixel(picture, self.sixel_colours.unwrap_or(256).min(256))
        }
    }
}

fn kitty(picture: &Frame, keys: &str) -> String {
    let png = output::png(picture);
    // A chunk may have 4096 letters.
    let (chunks, mut codes) = (png.chunks(3072), String::new());
    let last = chunks.len() - 1;
    for (index, chunk) in chunks.enumerate() {
        let opening = if index == 0 { format!("a=T,f=100{keys},") } else { String::new() };
        codes += &format!(
            "\x1b_G{opening}q=2,m={};{}\x1b\\",
            u8::from(index < last),
            BASE64_STANDARD.encode(chunk)
        );
    }
    codes
}

fn sixel(picture: &Frame, colours: usize) -> String {
    let opaque: Vec<u32> = picture.colours().iter().map(|pixel| pixel | Colour::BLACK.0).collect();
    let ((indices, palette), width) = (palette::reduce(&opaque, colours), picture.width());
    let mut codes = format!("\x1bP0;1q\"1;1;{width};{}", picture.height());
    for (index, colour) in palette.as_chunks::<3>().0.iter().enumerate() {
        let [red, green, blue] = colour.map(|channel| (u32::from(channel) * 100 + 127) / 255);
        write!(codes, "#{index};2;{red};{green};{blue}").expect("memory can be written");
    }
    let bands: Vec<_> = indices.par_chunks(6 * width).map(|rows| sixel_band(rows, width)).collect();
    codes + &bands.join("-") + "\x1b\\"
}

/// Up to six rows, gone over once for each colour. A letter has a bit for each row of one column.
fn sixel_band(rows: &[u8], width: usize) -> String {
    // For each colour: its runs of one set of bits, the column where they end, and its bits in this column.
    let (mut runs, mut ends, mut bits) = (vec![Vec::<(u8, usize)>::new(); 256], [0; 256], [0; 256]);
    for column in 0..width {
        let colours = rows[column..].iter().step_by(width).map(|&colour| usize::from(colour));
        colours.clone().enumerate().for_each(|(row, colour)| bits[colour] |= 1 << row);
        for colour in colours {
            let own @ 1.. = std::mem::take(&mut bits[colour]) else { continue };
            let gap = column - std::mem::replace(&mut ends[colour], column + 1);
            match runs[colour].last_mut() {
                Some((last, length)) if gap == 0 && *last == own => *length += 1,
                _ => runs[colour].extend([(0, gap), (own, 1)]),
            }
        }
    }
    let mut codes = String::new();
    for (colour, runs) in runs.iter().enumerate().filter(|(_, runs)| !runs.is_empty()) {
        write!(codes, "#{colour}").expect("memory can be written");
        for &(bits, length) in runs {
            let letter = char::from(b'?' + bits);
            match length {
                ..4 => codes.extend(std::iter::repeat_n(letter, length)),
                _ => write!(codes, "!{length}{letter}").expect("memory can be written"),
            }
        }
        codes.push('$');
    }
    codes
}
