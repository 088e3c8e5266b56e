//! A level while it is being read, and the pictures and models that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::{Line, Prop};
use crate::import::error::Cause;
use crate::import::limits::Budget;
use crate::import::report::Report;
use crate::import::{Error, Progress, file, picture, read_model};
use crate::raycast::atlas::Slot;
use crate::raycast::{Plan, art};
use crate::{Colour, Texture, Wrap};

const MAX_PICTURES: usize = 128;

pub(super) struct Assembly<'a> {
    pub plan: Plan,
    pub progress: &'a Progress,
    path: &'a Path,
    report: &'a mut Report,
    texels: Budget,
    pictures: HashMap<String, Slot>,
    models: HashMap<PathBuf, Prop>,
}

impl<'a> Assembly<'a> {
    pub fn new(path: &'a Path, report: &'a mut Report, progress: &'a Progress) -> Self {
        let (plan, texels, (pictures, models)) = (Plan::new(), Budget::texels(), Default::default());
        Self { plan, progress, path, report, texels, pictures, models }
    }

    /// Later warnings of the same `kind` are only counted.
    pub fn warn(&mut self, kind: &'static str, line: Option<usize>, message: impl std::fmt::Display) {
        self.report.warn(kind, self.path, line, message);
    }

    /// One of our own pictures.
    pub fn stock(&mut self, name: &str) -> Slot {
        self.remember(name, |_| art::stock(name)).expect("the name is a stock picture's")
    }

    pub fn colour(&mut self, colour: Colour) -> Slot {
        self.plan.texture(plain(colour))
    }

    /// The stock picture, colour or file that `name` on `line` stands for. A file that cannot be read
    /// gives a warning and the stock picture `fallback`.
    pub fn picture(&mut self, line: &Line, name: &str, fallback: &str) -> Result<Slot, Cause> {
        if self.pictures.len() >= MAX_PICTURES && !self.pictures.contains_key(name) {
            return Err(line.fault(name, format_args!("a level has at most {MAX_PICTURES} pictures")));
        }
        if let Some(slot) = self.remember(name, |_| art::stock(name).or_else(|| name.parse().ok().map(plain)))
        {
            return Ok(slot);
        }
        if !name.contains(['.', '/', '\\']) {
            let names = art::names().collect::<Vec<_>>().join(", ");
            let message =
                format_args!("no picture is called \"{name}\"; use a file, RRGGBB, or one of {names}");
            return Err(line.fault(name, message));
        }
        self.progress.check()?;
        Ok(self.remember(name, |this| this.read_picture(line, name)).unwrap_or_else(|| self.stock(fallback)))
    }

    fn remember(&mut self, name: &str, make: impl FnOnce(&mut Self) -> Option<Texture>) -> Option<Slot> {
        if !self.pictures.contains_key(name) {
            let texture = make(self)?;
            self.pictures.insert(name.into(), self.plan.texture(texture));
        }
        Some(self.pictures[name])
    }

    fn read_picture(&mut self, line: &Line, name: &str) -> Option<Texture> {
        let path = self.find("texture", line, name)?;
        let picture = picture::read(&path, &self.texels);
        let picture = picture.map_err(|cause| self.report.warn_unread("picture", &Error::new(&path, cause)));
        Some(picture::to_texture(&picture.ok()?, [Wrap::Repeat; 2]))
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

fn plain(colour: Colour) -> Texture {
    Texture::from_fn(1, 1, [Wrap::Repeat; 2], |_, _| colour)
}
