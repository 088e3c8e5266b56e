//! A contact sheet: a small, labelled picture of each input.

use std::path::Path;

use glam::IVec2;

use crate::app::failure::{Failure, Result};
use crate::app::output::{self, Format, Press, Series};
use crate::app::theme::{GROUND, NOTICE, TEXT};
use crate::frame::{Colour, Frame, MAX_SIDE};
use crate::view::pen::{Area, Pen};
use crate::view::text::Font;

const GAP: i32 = 6;
const FAILURE: Colour = Colour::hex(0x3a1d20);

pub struct Sheet {
    series: Series,
    format: Format,
    frame: Frame,
    font: Font,
    tile: IVec2,
    letter: i32,
    columns: usize,
}

impl Sheet {
    pub fn new(name: &Path, count: usize, (width, height): (usize, usize), press: &Press) -> Result<Self> {
        let series = Series::new("--sheet", name)?;
        series.check(0, press)?;
        let format = if series.is_bare_stream() { Some(Format::Png) } else { Format::of(name).ok() };
        let format = format.filter(|format| matches!(format, Format::Png | Format::Jpeg));
        let format = format.ok_or_else(|| {
            Failure::usage(format!("--sheet writes PNG or JPEG; end {} in .png or .jpg", name.display()))
        })?;
        let (tile, letter) =
            (IVec2::new(width as i32, height as i32), (width as i32 / 32).clamp(Font::SMALL, 16));
        let (pitch, columns) = (pitch(tile, letter).as_i64vec2(), (count as f64).sqrt().ceil() as usize);
        let size = pitch * glam::i64vec2(columns as i64, count.div_ceil(columns) as i64) + i64::from(GAP);
        if size.max_element() > MAX_SIDE as i64 {
            let (x, y) = size.into();
            return Err(Failure::usage(format!(
                "the sheet would be {x}x{y}, and the limit is {MAX_SIDE} a side; lower --tile"
            )));
        }
        let mut frame = Frame::new(size.x as usize, size.y as usize);
        frame.clear(GROUND);
        Ok(Self { series, format, frame, font: Font::default(), tile, letter, columns })
    }

    pub fn is_standard_output(&self) -> bool {
        self.series.is_standard_output()
    }

    fn corner(&self, index: usize) -> IVec2 {
        IVec2::new((index % self.columns) as i32, (index / self.columns) as i32)
            * pitch(self.tile, self.letter)
            + GAP
    }

    /// A long name loses its middle, since the ends tell files apart.
    pub fn label(&mut self, index: usize, name: &str, has_failed: bool) {
        if has_failed {
            let tile = Area::sized(self.corner(index), self.tile);
            Pen::new(&mut self.frame).fill(tile, FAILURE, 1.0);
            self.centre(index, self.tile.y / 2 - self.letter, "failed", NOTICE);
        }
        let (letters, room) = (name.chars().collect::<Vec<_>>(), (self.tile.x / self.letter) as usize);
        let kept = room.saturating_sub(2) / 2;
        let text: String = if letters.len() > room {
            letters[..kept].iter().chain(&['.'; 2]).chain(&letters[letters.len() - kept..]).collect()
        } else {
            name.into()
        };
        self.centre(index, self.tile.y + self.letter / 3, &text, TEXT);
    }

    pub fn paste(&mut self, index: usize, picture: &Frame) {
        let corner = self.corner(index);
        Pen::new(&mut self.frame).paint(Area::sized(corner, self.tile), |centre| {
            let pixel = centre.as_ivec2() - corner;
            let Colour(colour) = picture.pixel(pixel.x, pixel.y).unwrap_or_default().0;
            (Colour(colour | Colour::BLACK.0), (colour >> 24) as f32 / 255.0)
        });
    }

    fn centre(&mut self, index: usize, top: i32, text: &str, colour: Colour) {
        let corner = self.corner(index)
            + IVec2::new((self.tile.x - text.chars().count() as i32 * self.letter) / 2, top);
        self.font.write(&mut self.frame, corner, self.letter, text, colour);
    }

    pub fn save(mut self, press: &mut Press) -> Result {
        self.series.write(0, false, press, output::picture(&self.frame, self.format))?;
        press.end_frame(0).and_then(|()| press.flush())
    }
}

/// From one tile to the next, with its label.
fn pitch(tile: IVec2, letter: i32) -> IVec2 {
    tile + IVec2::new(GAP, 3 * letter)
}
