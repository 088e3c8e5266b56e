//! Loading a file in the background.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, SystemTime};

use super::watch::{Stamp, Watch, stamp};
use crate::app::cli::Common;
use crate::app::failure::{Failure, Result};
use crate::import::{Loaded, Loader, Progress, Search};
use crate::scenes::catalogue::Document;

/// A file being read on threads of its own, so that frames never queue behind it.
pub struct Loading {
    pub path: PathBuf,
    /// The file as it was, and the time, just before it was read.
    stamp: Stamp,
    started: SystemTime,
    progress: Arc<Progress>,
    result: Receiver<Result<Loaded<Document>>>,
}

impl Loading {
    pub fn start(path: &Path, common: &Common) -> Self {
        let ((sender, result), progress) = (channel(), Arc::<Progress>::default());
        let (file, texture, reported) = (path.to_owned(), common.texture.clone(), progress.clone());
        let confine = common.confine;
        let (stamp, started) = (stamp(path), SystemTime::now());
        let threads = rayon::current_num_threads();
        std::thread::spawn(move || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
            let load =
                || Ok(Document::load(&file, texture.as_deref(), Loader { progress: &reported, confine })?);
            // Nobody is listening if another file was asked for meanwhile.
            sender.send(pool.build().map_err(Failure::fault).and_then(|pool| pool.install(load))).ok();
        });
        Self { path: path.into(), stamp, started, progress, result }
    }

    pub fn fraction(&self) -> f32 {
        self.progress.fraction()
    }

    /// Whether the file has been saved since this began.
    pub fn is_outdated(&self) -> bool {
        stamp(&self.path) != self.stamp
    }

    /// Watches the file as it was before it was read, the others that it named, and those that were missing.
    pub fn watch(&self, others: &[PathBuf], missing: Search) -> Watch {
        // One that changed during the load may have been read before that, so it counts as not yet seen.
        let during_load = self.started..=SystemTime::now();
        let seen =
            |file: &PathBuf| (file.clone(), stamp(file).filter(|(time, _)| !during_load.contains(time)));
        Watch::new(
            [(self.path.clone(), self.stamp)].into_iter().chain(others.iter().map(seen)).collect(),
            missing,
        )
    }

    /// The outcome, if it comes within `patience`.
    pub fn outcome(&self, patience: Duration) -> Option<Result<Loaded<Document>>> {
        match self.result.recv_timeout(patience) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(Failure::fault(format!("cannot read {}", self.path.display()))))
            }
        }
    }
}

impl Drop for Loading {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
