//! The files that `render` and `bench` were asked for, checked before anything is loaded.

use std::path::Path;

use crate::app::failure::{Failure, Result};
use crate::app::output::{Format, Series};

pub struct Outputs {
    pub picture: Option<Series>,
    pub depth: Option<Series>,
    /// The picture's.
    pub format: Format,
}

impl Outputs {
    pub fn new(picture: Option<&Path>, depth: Option<&Path>, format: Option<Format>) -> Result<Self> {
        let (picture, depth) = (picture.map(Series::new).transpose()?, depth.map(Series::new).transpose()?);
        let format = match (format, &picture) {
            (Some(format), _) => format,
            (None, Some(picture)) if !picture.is_bare_stream() => Format::of(picture.name())?,
            (None, _) => Format::Png,
        };
        if let Some(depth) = &depth {
            let name = depth.name().display();
            if !depth.is_bare_stream()
                && !depth.name().extension().is_some_and(|end| end.eq_ignore_ascii_case("pfm"))
            {
                return Err(Failure::usage(format!("--depth writes only PFM; end {name} in .pfm")));
            }
            if picture.as_ref().is_some_and(|picture| picture.collides_with(depth)) {
                return Err(Failure::usage(format!("-o and --depth both name {name}; give each a file")));
            }
        }
        Ok(Self { picture, depth, format })
    }

    /// Gives each of so many frames files of its own, except where a GIF holds them all.
    pub fn number(&mut self, frames: u32) {
        let picture = self.picture.as_mut().filter(|_| self.format != Format::Gif);
        picture.into_iter().chain(&mut self.depth).for_each(|series| series.number(frames));
    }

    pub fn all(&self) -> impl Iterator<Item = &Series> {
        self.picture.iter().chain(&self.depth)
    }

    pub fn end_frame(&mut self, is_last: bool) -> Result {
        self.picture.iter_mut().chain(&mut self.depth).try_for_each(|series| series.end_frame(is_last))
    }
}
