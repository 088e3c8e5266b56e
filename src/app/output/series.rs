//! Where each frame of one output goes: to a file of its own, or after the others.

use std::path::{Path, PathBuf};

use super::target::Target;
use super::{Destination, names};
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
    name: PathBuf,
    layout: Layout,
    /// Where frame 0 of a template would go, or else where the name itself leads.
    target: Target,
    open: Option<Destination>,
}

impl Series {
    /// Checks, before any work is done, that the name leads somewhere.
    pub fn new(name: &Path) -> Result<Self> {
        let first = names::fill_in(name, 0);
        let layout = if first.is_some() { Layout::Template } else { Layout::Joined };
        Ok(Self {
            name: name.into(),
            layout,
            target: target_of(first.as_deref().unwrap_or(name))?,
            open: None,
        })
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

    /// Checks that frame `index` may be written, and would replace none of `inputs`, which are real names.
    pub fn check(&self, index: u32, inputs: &[PathBuf]) -> Result {
        let name = self.name_of(index);
        let refuse = |cause| Err(Failure::fault(format!("cannot write {}: {cause}", name.display())));
        if name.canonicalize().is_ok_and(|real| inputs.contains(&real)) {
            refuse("it is one of the files being drawn; choose another name")
        } else if !target_of(&name)?.is_stream()
            && name.metadata().is_ok_and(|old| old.permissions().readonly())
        {
            refuse("it is read-only; choose another name")
        } else {
            Ok(())
        }
    }

    /// Where to write frame `index`.
    pub fn destination(&mut self, index: u32, inputs: &[PathBuf]) -> Result<&mut Destination> {
        let destination = match self.open.take() {
            Some(open) => open,
            None => self.check(index, inputs).and_then(|()| Destination::create(&self.name_of(index)))?,
        };
        Ok(self.open.insert(destination))
    }

    /// Puts the frame's file in place, unless more is to be added to it.
    pub fn end_frame(&mut self, is_last: bool) -> Result {
        let is_whole = is_last || !self.is_joined();
        self.open.take_if(|_| is_whole).map_or(Ok(()), Destination::finish)
    }

    fn name_of(&self, index: u32) -> PathBuf {
        match self.layout {
            Layout::Numbered(frames) => names::append(&self.name, index, frames),
            _ => names::fill_in(&self.name, index).unwrap_or_else(|| self.name.clone()),
        }
    }
}

fn target_of(name: &Path) -> Result<Target> {
    Target::of(name).map_err(|error| Failure::writing(name, &error))
}
