//! Writing a file so that it is either whole or as it was, or a stream for as long as it is read.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use super::target::Target;
use crate::app::failure::{Failure, Result, has_lost_reader};
use crate::app::signals::{Cleanup, cleanups};

/// An output in the making. A file vanishes unless its [`Draft`] is put in place.
pub struct Destination {
    name: PathBuf,
    outlet: Outlet,
    draft: Option<Draft>,
    is_terminal: bool,
}

/// A temporary file beside the one that it is to replace.
pub struct Draft {
    pub name: PathBuf,
    path: PathBuf,
    pub replaces: PathBuf,
    _removal: Cleanup,
}

impl Destination {
    /// Starts an output, whose name leads to `target`.
    pub fn create(name: &Path, target: Target) -> Result<Self> {
        Self::open(name, target).map_err(|error| Failure::writing(name, &error))
    }

    fn open(name: &Path, target: Target) -> io::Result<Self> {
        let ((writer, is_terminal), draft) = match target {
            Target::File(path) => {
                let (file, draft) = Draft::start(name, path)?;
                ((Box::new(file) as _, false), Some(draft))
            }
            stream => (stream.open()?, None),
        };
        Ok(Self { name: name.into(), outlet: Outlet(Arc::new(Mutex::new(Some(writer)))), draft, is_terminal })
    }

    /// Another way into the same stream.
    pub fn share(&self) -> Self {
        Self { name: self.name.clone(), outlet: self.outlet.clone(), draft: None, ..*self }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Whether it is a pipe that nobody reads any more.
    pub fn is_abandoned(&self) -> bool {
        self.outlet.writer().is_none()
    }

    /// Runs `write` on the file, naming the file in any error.
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
        let mut writer = BufWriter::with_capacity(1 << 16, &mut self.outlet);
        write(&mut writer).and_then(|()| writer.flush()).map_err(|error| Failure::writing(&self.name, &error))
    }

    pub fn is_stream(&self) -> bool {
        self.draft.is_none()
    }

    /// Ends the writing. A stream is then done with.
    pub fn close(self) -> Option<Draft> {
        self.draft
    }
}

impl Draft {
    pub fn put_in_place(self) -> Result {
        fs::rename(&self.path, &self.replaces).map_err(|error| Failure::writing(&self.name, &error))
    }

    fn start(name: &Path, replaces: PathBuf) -> io::Result<(File, Self)> {
        let mut cleanups = cleanups();
        let (file, path) = tempfile::Builder::new()
            .prefix(".zview-")
            .make_in(replaces.with_file_name(""), |path| File::create_new(path))?
            .keep()?;
        let doomed = path.clone();
        let removal = cleanups.add(move || _ = fs::remove_file(&doomed));
        drop(cleanups);
        replaces.metadata().map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        Ok((file, Self { name: name.into(), path, replaces, _removal: removal }))
    }
}

/// Discards what is written after the reader has gone, so that no encoder has to tell that from a fault.
#[derive(Clone)]
struct Outlet(Arc<Mutex<Option<Box<dyn Write + Send>>>>);

impl Outlet {
    fn writer(&self) -> MutexGuard<'_, Option<Box<dyn Write + Send>>> {
        self.0.lock().expect("no holder panics")
    }

    fn attempt(&self, act: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut writer = self.writer();
        match writer.as_mut().map_or(Ok(()), |writer| act(writer)) {
            Err(error) if has_lost_reader(&error) => *writer = None,
            result => return result,
        }
        Ok(())
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|writer| writer.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|writer| writer.flush())
    }
}
