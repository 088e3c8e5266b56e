//! Writing a file so that it is either whole or as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use tempfile::TempPath;

use crate::app::failure::{Failure, Result};

/// Set by Ctrl-C, SIGTERM and a lost connection, from the moment that it is first looked at.
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    let hang_up = Some(&signal_hook::consts::SIGHUP);
    #[cfg(not(unix))]
    let hang_up = None;
    for &signal in signal_hook::consts::TERM_SIGNALS.iter().chain(hang_up) {
        // A second signal ends the program at once. Without handlers, the first does.
        signal_hook::flag::register_conditional_default(signal, flag.clone()).ok();
        signal_hook::flag::register(signal, flag.clone()).ok();
    }
    flag
});

/// Fails once the user has asked to stop, so that unwinding can clean up.
pub fn check_interrupt() -> Result {
    if INTERRUPTED.load(Relaxed) { Err(Failure::Quiet(130)) } else { Ok(()) }
}

/// A file in the making. It takes its place on [`finish`](Self::finish), and vanishes if dropped.
pub struct Destination {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write + Send>>,
    /// The temporary file, and the name that it will take.
    rename: Option<(TempPath, PathBuf)>,
}

impl Destination {
    /// Checks, before any work is done, that `path` could be written and is none of `inputs`.
    pub fn check(path: &Path, inputs: &[PathBuf]) -> Result {
        let refuse = |cause: String| Err(Failure::fault(format!("cannot write {}: {cause}", path.display())));
        let resolved = path.canonicalize().ok();
        if !folder_of(path).is_dir() {
            refuse(format!("there is no folder {}; create it first", folder_of(path).display()))
        } else if path.is_dir() {
            refuse("it is a folder; name a file".into())
        } else if resolved.is_some() && inputs.iter().any(|input| input.canonicalize().ok() == resolved) {
            refuse("it is one of the files being drawn; choose another name".into())
        } else if path.metadata().is_ok_and(|found| found.permissions().readonly()) {
            refuse("it is read-only; choose another name".into())
        } else {
            Ok(())
        }
    }

    /// Starts a file. `-` is standard output.
    pub fn create(path: &Path) -> Result<Self> {
        check_interrupt()?;
        Self::open(path).map_err(|error| Failure::writing(path, &error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let existing = path.metadata().ok();
        let (writer, rename): (Box<dyn Write + Send>, _) = if path == "-" {
            (Box::new(io::stdout()), None)
        } else if existing.as_ref().is_some_and(|found| !found.is_file()) {
            (Box::new(File::create(path)?), None)
        } else {
            // A link keeps pointing at the file that it names.
            let target = path.canonicalize().unwrap_or(path.into());
            let temporary = tempfile::Builder::new()
                .prefix(".zview-")
                .make_in(folder_of(&target), |path| File::create_new(path))?;
            let (file, temporary) = temporary.into_parts();
            existing.map_or(Ok(()), |found| fs::set_permissions(&temporary, found.permissions()))?;
            (Box::new(file), Some((temporary, target)))
        };
        Ok(Self { path: path.into(), writer: BufWriter::with_capacity(1 << 16, writer), rename })
    }

    /// Runs `write` on the file, naming the file in any error.
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
        write(&mut self.writer)
            .and_then(|()| self.writer.flush())
            .map_err(|error| Failure::writing(&self.path, &error))
    }

    pub fn finish(self) -> Result {
        check_interrupt()?;
        drop(self.writer);
        let Some((temporary, target)) = self.rename else { return Ok(()) };
        temporary.persist(target).map_err(|failed| Failure::writing(&self.path, &failed.error))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
