//! A level while it is being read, and the pictures and models that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use image::RgbaImage;

use super::contents::{Link, Next, Prop};
use super::line::Line;
use crate::import::error::Cause;
use crate::import::report::Report;
use crate::import::resolver::Kind;
use crate::import::textures::Recipe;
use crate::import::{Progress, file, format, limits, picture};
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
    pub next: Vec<Next>,
    pub progress: &'a Progress,
    path: &'a Path,
    report: &'a mut Report,
    texels: usize,
    stock: HashMap<String, Slot>,
    /// Those that the file names. Only they count toward the limit.
    pictures: HashMap<(String, Backdrop), Slot>,
    files: HashMap<(PathBuf, Backdrop), Option<Slot>>,
    models: HashMap<PathBuf, Option<Prop>>,
}

impl<'a> Assembly<'a> {
    pub fn new(path: &'a Path, report: &'a mut Report, progress: &'a Progress) -> Self {
        let (plan, (next, texels, stock, pictures, files, models)) = (Plan::new(), Default::default());
        Self { plan, next, progress, path, report, texels, stock, pictures, files, models }
    }

    /// Later warnings of the same `kind` are only counted.
    pub fn warn(&mut self, kind: &'static str, line: Option<usize>, message: impl std::fmt::Display) {
        self.report.warn(kind, self.path, line, message);
    }

    /// One of our own pictures.
    pub fn stock(&mut self, name: &str) -> Slot {
        let paint = || self.plan.stock(name);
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
        } else if let Some(slot) = self.picture_file(line, name, backdrop) {
            slot
        } else {
            return Ok(None);
        };
        self.pictures.insert(key, slot);
        Ok(Some(slot))
    }

    fn picture_file(&mut self, line: &Line, name: &str, backdrop: Backdrop) -> Option<Slot> {
        let path = self.report.find(Kind::Texture, name, self.path, Some(line.number))?;
        let mut read = || -> Result<Slot, Cause> {
            let bytes = file::read(&path, limits::SIDE_FILE_BYTES)?;
            limits::TEXELS.spend(&mut self.texels, picture::texels(&bytes, &path)?)?;
            let mut picture = picture::decode(&bytes, &path)?;
            if backdrop == Backdrop::Cleared {
                clear_backdrop(&mut picture);
            }
            Ok(self.plan.texture(Recipe::default().texture(&picture, 1)))
        };
        let slot = self.files.entry((path.canonicalize().ok()?, backdrop));
        *slot.or_insert_with(|| read().map_err(|cause| self.report.warn("picture", &path, None, cause)).ok())
    }

    /// The stock model or file that `name` stands for. A file that cannot be read gives a warning.
    pub fn prop(&mut self, line: &Line, name: &str) -> Option<Prop> {
        let path = match name.to_ascii_lowercase().as_str() {
            "cube" => return Some(Prop::Cube),
            "pyramids" => return Some(Prop::Pyramids),
            _ => self.report.find(Kind::Model, name, self.path, Some(line.number))?,
        };
        let prop = self.models.entry(path).or_insert_with_key(|path| {
            let model =
                format::read(path, || file::read(path, limits::FILE_BYTES), self.report, self.progress);
            let model = model.map_err(|cause| self.report.warn("mesh", path, None, cause)).ok()?;
            let bounds = model.bounds();
            Some(Prop::File(Arc::new(model), bounds))
        });
        prop.clone()
    }

    /// Adds the level that an exit names, and gives its place. One that cannot be found gives a warning.
    pub fn next_level(&mut self, line: &Line, name: &str) -> u16 {
        let next = if name.eq_ignore_ascii_case("maze") {
            Next::Maze
        } else {
            self.report.find(Kind::Level, name, self.path, Some(line.number));
            Next::File(Link {
                name: name.into(),
                named_in: self.path.into(),
                resolver: self.report.resolver.clone(),
            })
        };
        self.next.push(next);
        self.next.len() as u16 - 1
    }
}

pub(super) fn is_stock(name: &str) -> bool {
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
