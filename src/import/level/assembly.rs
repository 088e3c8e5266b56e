//! A level while it is being read, and the pictures and models that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use image::RgbaImage;

use super::{Line, Prop};
use crate::import::error::Cause;
use crate::import::limits::Budget;
use crate::import::report::Report;
use crate::import::{Error, Progress, file, picture, read_model};
use crate::raycast::atlas::Slot;
use crate::raycast::{Plan, art};
use crate::{Colour, Texture, Wrap};

const MAX_PICTURES: usize = 128;

/// What becomes of the plain colour around a picture that has no holes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Backdrop {
    Kept,
    Cleared,
}

pub(super) struct Assembly<'a> {
    pub plan: Plan,
    pub progress: &'a Progress,
    path: &'a Path,
    report: &'a mut Report,
    texels: Budget,
    stock: HashMap<String, Slot>,
    /// Those that the file names. Only they count toward the limit.
    pictures: HashMap<(String, Backdrop), Slot>,
    models: HashMap<PathBuf, Prop>,
}

impl<'a> Assembly<'a> {
    pub fn new(path: &'a Path, report: &'a mut Report, progress: &'a Progress) -> Self {
        let (plan, texels, (stock, pictures, models)) = (Plan::new(), Budget::texels(), Default::default());
        Self { plan, progress, path, report, texels, stock, pictures, models }
    }

    /// Later warnings of the same `kind` are only counted.
    pub fn warn(&mut self, kind: &'static str, line: Option<usize>, message: impl std::fmt::Display) {
        self.report.warn(kind, self.path, line, message);
    }

    /// One of our own pictures.
    pub fn stock(&mut self, name: &str) -> Slot {
        let paint = || self.plan.texture(art::stock(name).expect("the name is a stock picture's"));
        *self.stock.entry(name.into()).or_insert_with(paint)
    }

    pub fn colour(&mut self, colour: Colour) -> Slot {
        self.plan.texture(Texture::from_fn(1, 1, [Wrap::Repeat; 2], |_, _| colour))
    }

    /// The stock picture, colour or file that `name` on `line` stands for. A file that cannot be read
    /// gives a warning and the stock picture `fallback`.
    pub fn picture(&mut self, line: &Line, name: &str, fallback: &str) -> Result<Slot, Cause> {
        if !is_stock(name) && name.parse::<Colour>().is_err() && !name.contains(['.', '/', '\\']) {
            let names = art::names().collect::<Vec<_>>().join(", ");
            let message =
                format_args!("no picture is called \"{name}\"; use a file, RRGGBB, or one of {names}");
            return Err(line.fault(name, message));
        }
        Ok(self.picture_if_readable(line, name, Backdrop::Kept)?.unwrap_or_else(|| self.stock(fallback)))
    }

    /// As [`picture`](Self::picture), with nothing to fall back on, and any other name taken for a file's.
    pub fn picture_if_readable(
        &mut self,
        line: &Line,
        name: &str,
        backdrop: Backdrop,
    ) -> Result<Option<Slot>, Cause> {
        let key = (name.to_owned(), backdrop);
        if let Some(&slot) = self.pictures.get(&key) {
            return Ok(Some(slot));
        }
        if self.pictures.len() == MAX_PICTURES {
            return Err(line.fault(name, format_args!("a level has at most {MAX_PICTURES} pictures")));
        }
        self.progress.check()?;
        let slot = if is_stock(name) {
            self.stock(name)
        } else if let Ok(colour) = name.parse() {
            self.colour(colour)
        } else if let Some(mut picture) = self.read_picture(line, name) {
            if backdrop == Backdrop::Cleared {
                clear_backdrop(&mut picture);
            }
            self.plan.texture(picture::to_texture(&picture, [Wrap::Repeat; 2]))
        } else {
            return Ok(None);
        };
        self.pictures.insert(key, slot);
        Ok(Some(slot))
    }

    fn read_picture(&mut self, line: &Line, name: &str) -> Option<RgbaImage> {
        let path = self.find("texture", line, name)?;
        let picture = picture::read(&path, &self.texels);
        picture.map_err(|cause| self.report.warn_unread("picture", &Error::new(&path, cause))).ok()
    }

    /// The stock model or file that `name` stands for. A file that cannot be read gives a warning.
    pub fn prop(&mut self, line: &Line, name: &str) -> Option<Prop> {
        let path = match name.to_ascii_lowercase().as_str() {
            "cube" => return Some(Prop::Cube),
            "pyramids" => return Some(Prop::Pyramids),
            _ => self.find("model", line, name)?,
        };
        if !self.models.contains_key(&path) {
            let model = read_model(&path, self.report, self.progress);
            let model =
                model.map_err(|cause| self.report.warn_unread("mesh", &Error::new(&path, cause))).ok()?;
            let bounds = model.bounds();
            self.models.insert(path.clone(), Prop::File(Arc::new(model), bounds));
        }
        self.models.get(&path).cloned()
    }

    fn find(&mut self, kind: &'static str, line: &Line, name: &str) -> Option<PathBuf> {
        let path = file::resolve(self.path, name);
        match &path {
            Some(path) => self.report.note_file(path),
            None => self.report.note_missing(kind, name, self.path, Some(line.number)),
        }
        path
    }
}

fn is_stock(name: &str) -> bool {
    art::names().any(|stock| stock.eq_ignore_ascii_case(name))
}

/// Games without alpha skip one colour: black, magenta, cyan, or the purple of Wolfenstein's sprites.
fn clear_backdrop(picture: &mut RgbaImage) {
    const KEYS: [[u8; 4]; 4] = [[0, 0, 0, 255], [255, 0, 255, 255], [0, 255, 255, 255], [152, 0, 136, 255]];
    let (right, bottom) = (picture.width() - 1, picture.height() - 1);
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)].map(|corner| picture[corner].0);
    if let Some(key) = KEYS.iter().find(|&key| corners.iter().filter(|&corner| corner == key).count() >= 2)
        && picture.pixels().all(|texel| texel[3] == 255)
    {
        picture.pixels_mut().filter(|texel| texel.0 == *key).for_each(|texel| texel.0 = [0; 4]);
    }
}
