//! Encoding a run's files on all cores, and seeing that none replaces an input or another output.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::destination::{Destination, Draft};
use super::target::Target;
use crate::app::failure::{Failure, Result};

/// Writes one file, from data of its own.
pub type Encoder = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send>;

/// The frames that wait hold no more files open than this, and no more pixels in all.
const MOST_FILES: usize = 128;
pub(super) const MOST_PIXELS: usize = 64 << 20;

#[derive(Default)]
pub struct Press {
    /// The real names of the files that were read, and of those that were begun.
    inputs: HashSet<PathBuf>,
    claimed: HashSet<PathBuf>,
    waiting: Vec<(Destination, Encoder)>,
    /// How many of those belong to frames that are whole.
    ready: usize,
    /// Whether an old file may yet turn out to be an input, and the drafts that wait to know.
    is_guarding: bool,
    held: Vec<Draft>,
    /// The files that were written, as the user named them.
    pub written: Vec<PathBuf>,
}

impl Press {
    pub fn note_inputs<'a>(&mut self, files: impl IntoIterator<Item = &'a PathBuf>) {
        self.inputs.extend(files.into_iter().filter_map(|file| file.canonicalize().ok()));
    }

    /// From now on, old files are replaced only by [`finish`](Self::finish), since any may be the texture
    /// of one of these models that has yet to be read.
    pub fn guard(&mut self, models: &[PathBuf]) {
        self.note_inputs(models);
        self.is_guarding = true;
    }

    pub fn is_guarding(&self) -> bool {
        self.is_guarding
    }

    /// Checks that `name` may be written.
    pub(super) fn check(&self, name: &Path) -> Result<Target> {
        let target = Target::of(name)?;
        let cause = match &target {
            _ if name.canonicalize().is_ok_and(|real| self.inputs.contains(&real)) => {
                "it is one of the files being drawn"
            }
            Target::File(real) if self.claimed.contains(real) => "another output has that name",
            Target::File(real) if real.metadata().is_ok_and(|old| old.permissions().readonly()) => {
                "it is read-only"
            }
            _ => return Ok(target),
        };
        Err(refusal(name, cause))
    }

    pub(super) fn begin(&mut self, name: &Path) -> Result<Destination> {
        let target = self.check(name)?;
        if let Target::File(real) = &target {
            self.claimed.insert(real.clone());
        }
        Destination::create(name, target)
    }

    pub(super) fn queue(&mut self, destination: Destination, encoder: Encoder) {
        self.waiting.push((destination, encoder));
    }

    /// Ends a frame of so many pixels, and writes those that wait once there are enough to share out.
    pub fn end_frame(&mut self, pixels: usize) -> Result {
        self.ready = self.waiting.len();
        let enough = (4 * rayon::current_num_threads()).min(MOST_FILES).min(MOST_PIXELS / pixels.max(1));
        if self.ready >= enough { self.flush() } else { Ok(()) }
    }

    /// Writes the whole frames, and drops any other. No file is put in place until all are written.
    pub fn flush(&mut self) -> Result {
        self.waiting.truncate(std::mem::take(&mut self.ready));
        // A stream's frames must keep their order, so they wait in memory for their turn.
        let encode = |(mut destination, encoder): (Destination, Encoder)| {
            let mut bytes = Vec::new();
            if destination.is_stream() {
                encoder(&mut bytes).map_err(Failure::fault)?;
            } else {
                destination.write(encoder)?;
            }
            Ok((destination, bytes))
        };
        let encoded: Vec<_> =
            self.waiting.par_drain(..).with_max_len(1).map(encode).collect::<Result<_>>()?;
        let end = |(mut destination, bytes): (Destination, Vec<u8>)| {
            destination.write(|out| out.write_all(&bytes)).map(|()| destination.close())
        };
        let drafts: Vec<_> = encoded.into_iter().map(end).collect::<Result<_>>()?;
        for draft in drafts.into_iter().flatten() {
            self.written.push(draft.name.clone());
            if self.is_guarding && draft.replaces.exists() {
                self.held.push(draft);
            } else {
                draft.put_in_place()?;
            }
        }
        Ok(())
    }

    /// Puts the drafts that were held in place, now that every input is known, and gives those that failed.
    pub fn finish(self) -> Vec<Failure> {
        let place = |draft: Draft| match self.inputs.contains(&draft.replaces) {
            true => Err(refusal(&draft.name, "it is one of the files being drawn")),
            false => draft.put_in_place(),
        };
        self.held.into_iter().map(place).filter_map(Result::err).collect()
    }
}

fn refusal(name: &Path, cause: &str) -> Failure {
    Failure::fault(format!("cannot write {}: {cause}; choose another name", name.display()))
}
