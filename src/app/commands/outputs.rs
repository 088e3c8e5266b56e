//! The files that `render` and `bench` were asked for, checked before anything is loaded.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::app::cli::Maps;
use crate::app::failure::{Failure, Result};
use crate::app::output::{Format, Series, names};
use crate::frame::Colour;

/// The outputs as the command line names them.
pub struct Request<'a> {
    pub picture: &'a Option<PathBuf>,
    pub format: Option<Format>,
    pub maps: &'a Maps,
    pub cameras: &'a Option<PathBuf>,
}

impl Request<'_> {
    /// Each option, the extension that it needs, and its name if it was given.
    fn each(&self) -> [(&'static str, Option<&'static str>, Option<&Path>); 5] {
        [
            ("-o", None, self.picture.as_deref()),
            ("--depth", Some("pfm"), self.maps.depth.as_deref()),
            ("--normals", Some("pfm"), self.maps.normals.as_deref()),
            ("--ids", Some("png"), self.maps.ids.as_deref()),
            ("--save-cameras", Some("json"), self.cameras.as_deref()),
        ]
    }

    pub fn is_empty(&self) -> bool {
        self.each().iter().all(|(.., path)| path.is_none())
    }

    /// Refuses a file that several inputs would all write.
    pub fn check_shared(&self) -> Result {
        for (option, _, path) in self.each() {
            if let Some(path) = path.filter(|path| names::with_name(path, "".as_ref()).is_none())
                && !Series::new(option, path)?.is_stream()
            {
                let example = Path::new("{name}").with_extension(path.extension().unwrap_or_default());
                return Err(Failure::usage(format!(
                    "every input would write {}; put {{name}} in it, as in {option} {}",
                    path.display(),
                    example.display()
                )));
            }
        }
        Ok(())
    }

    /// The outputs for the input that is called `name`. Those named after it make their own folders.
    pub fn outputs(&self, name: &OsStr) -> Result<Outputs> {
        let series = |(option, extension, path): (&'static str, Option<&str>, Option<&Path>)| {
            let Some(path) = path else { return Ok(None) };
            let series = match names::with_name(path, name) {
                Some(named) => Series::making_folder(option, &named)?,
                None => Series::new(option, path)?,
            };
            let ends_in =
                |wanted: &&str| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(wanted));
            match extension.filter(|wanted| !series.is_bare_stream() && !ends_in(wanted)) {
                Some(wanted) => Err(Failure::usage(format!(
                    "{option} writes only {}; end {} in .{wanted}",
                    wanted.to_uppercase(),
                    path.display()
                ))),
                None => Ok(Some(series)),
            }
        };
        let [picture, depth, normals, ids, cameras] = self.each().map(series);
        let picture = picture?;
        let format = match (self.format, &picture) {
            (Some(format), Some(_)) => format,
            (None, Some(picture)) if !picture.is_bare_stream() => Format::of(picture.name())?,
            _ => Format::Png,
        };
        let outputs =
            Outputs { picture, depth: depth?, normals: normals?, ids: ids?, cameras: cameras?, format };
        for (place, one) in outputs.all().enumerate() {
            if let Some(other) = outputs.all().skip(place + 1).find(|other| one.collides_with(other)) {
                let (first, second, name) = (one.option, other.option, other.name().display());
                return Err(Failure::usage(format!(
                    "{first} and {second} both name {name}; give each a file"
                )));
            }
        }
        Ok(outputs)
    }
}

pub struct Outputs {
    pub picture: Option<Series>,
    pub depth: Option<Series>,
    pub normals: Option<Series>,
    pub ids: Option<Series>,
    pub cameras: Option<Series>,
    /// The picture's.
    pub format: Format,
}

impl Outputs {
    pub fn check_background(&self, background: Colour) -> Result {
        if self.format == Format::Jpeg && background == Colour::TRANSPARENT {
            return Err(Failure::usage(
                "a JPEG cannot be transparent; write a .png, or give --background a colour",
            ));
        }
        Ok(())
    }

    /// Gives each of so many frames files of its own, except where a GIF or a list of cameras holds them all.
    pub fn number(&mut self, frames: u32) {
        let picture = self.picture.as_mut().filter(|_| self.format != Format::Gif);
        let maps = [&mut self.depth, &mut self.normals, &mut self.ids].into_iter().flatten();
        picture.into_iter().chain(maps).for_each(|series| series.number(frames));
    }

    pub fn all(&self) -> impl Iterator<Item = &Series> {
        [&self.picture, &self.depth, &self.normals, &self.ids, &self.cameras].into_iter().flatten()
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Series> {
        [&mut self.picture, &mut self.depth, &mut self.normals, &mut self.ids, &mut self.cameras]
            .into_iter()
            .flatten()
    }
}
