//! Where each frame of one output goes: to a file of its own, or after the others.

use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::target::Target;
use super::{Encoder, Press, names};
use crate::app::failure::{Failure, Result};

enum Layout {
    /// A file for each frame, with its number where the name says.
    Template,
    /// A file for each of so many frames, with its number after the name.
    Numbered(u32),
    /// One file or stream for all.
    Joined,
}

pub struct Series {
    /// The option that asked for it.
    pub option: &'static str,
    name: PathBuf,
    layout: Layout,
    /// Where frame 0 of a template would go, or else where the name itself leads.
    target: Target,
    open: Option<Destination>,
    /// A folder that is to be made when there is something to put in it.
    unmade: Option<PathBuf>,
}

impl Series {
    /// Checks, before any work is done, that the name leads somewhere.
    pub fn new(option: &'static str, name: &Path) -> Result<Self> {
        let first = names::fill_in(name, 0);
        Ok(Self::leading_to(Target::of(first.as_deref().unwrap_or(name))?, option, name))
    }

    /// As [`new`](Self::new), but its folder need not be there yet.
    pub fn making_folder(option: &'static str, name: &Path) -> Result<Self> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let Some(folder) = name.parent().filter(is_missing) else { return Self::new(option, name) };
        let target = Target::File(names::fill_in(name, 0).unwrap_or(name.into()));
        Ok(Self { unmade: Some(folder.into()), ..Self::leading_to(target, option, name) })
    }

    fn leading_to(target: Target, option: &'static str, name: &Path) -> Self {
        let layout = if names::fill_in(name, 0).is_some() { Layout::Template } else { Layout::Joined };
        Self { option, name: name.into(), layout, target, open: None, unmade: None }
    }

    /// Gives each of so many frames a file, unless they go to a stream or are numbered already.
    pub fn number(&mut self, frames: u32) {
        if self.is_joined() && !self.target.is_stream() {
            self.layout = Layout::Numbered(frames);
        }
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn is_joined(&self) -> bool {
        matches!(self.layout, Layout::Joined)
    }

    /// Whether this is a stream whose name says nothing of a format, as `-` and `/dev/fd/3` do not.
    pub fn is_bare_stream(&self) -> bool {
        self.target.is_stream() && self.name.extension().is_none()
    }

    pub fn is_stream(&self) -> bool {
        self.target.is_stream()
    }

    pub fn is_standard_output(&self) -> bool {
        self.target == Target::StandardOutput
    }

    /// Whether the one would replace the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        !self.target.is_stream() && self.target == other.target
    }

    /// Whether later frames would be read by nobody.
    pub fn is_abandoned(&self) -> bool {
        self.open.as_ref().is_some_and(Destination::is_abandoned)
    }

    /// Checks that frame `index` may be written.
    pub fn check(&self, index: u32, press: &Press) -> Result {
        if self.unmade.is_some() { Ok(()) } else { press.check(&self.name_of(index)).map(drop) }
    }

    pub fn make_folder(&mut self) -> Result {
        let Some(folder) = self.unmade.take() else { return Ok(()) };
        std::fs::create_dir_all(&folder).map_err(|error| Failure::writing(&folder, &error))
    }

    /// Where to write frame `index`. Unless it `is_text`, that must not be a terminal.
    pub fn destination(&mut self, index: u32, is_text: bool, press: &mut Press) -> Result<&mut Destination> {
        self.make_folder()?;
        let destination = self.open.take().map_or_else(|| press.begin(&self.name_of(index)), Ok)?;
        if destination.is_terminal() && !is_text {
            let option = self.option;
            return Err(Failure::usage(format!(
                "{option} writes bytes that a terminal cannot show; redirect it or name a file"
            )));
        }
        Ok(self.open.insert(destination))
    }

    /// Has the press write frame `index`, whenever it gets to it.
    pub fn write(&mut self, index: u32, is_text: bool, press: &mut Press, encoder: Encoder) -> Result {
        let stream = Some(self.destination(index, is_text, press)?)
            .filter(|open| open.is_stream())
            .map(|open| open.share());
        press.queue(stream.or_else(|| self.open.take()).expect("it was just opened"), encoder);
        Ok(())
    }

    /// Hands the frame's file to the press, unless more is to be added to it.
    pub fn end_frame(&mut self, is_last: bool, press: &mut Press) {
        let is_whole = is_last || !self.is_joined();
        if let Some(file) = self.open.take_if(|_| is_whole).filter(|destination| !destination.is_stream()) {
            press.queue(file, Box::new(|_| Ok(())));
        }
    }

    pub fn name_of(&self, index: u32) -> PathBuf {
        match self.layout {
            Layout::Numbered(frames) => names::append(&self.name, index, frames),
            _ => names::fill_in(&self.name, index).unwrap_or_else(|| self.name.clone()),
        }
    }
}
