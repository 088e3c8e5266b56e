//! Loading files in the background, and again when they change.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::app::failure::{Failure, Result};
use crate::import::{Loaded, Progress};
use crate::scenes::catalogue::{Document, scene_for};

/// Programs save in several steps, so a file is read only once it has been quiet this long.
const SETTLING: Duration = Duration::from_millis(150);

/// A file being read on threads of its own, so that frames never queue behind it.
pub struct Loading {
    pub path: PathBuf,
    progress: Arc<Progress>,
    result: Receiver<Result<Loaded<Document>>>,
}

impl Loading {
    pub fn start(path: &Path, texture: Option<&Path>) -> Self {
        let ((sender, result), progress) = (channel(), Arc::<Progress>::default());
        let (file, texture, reported) = (path.to_owned(), texture.map(Path::to_owned), progress.clone());
        let threads = rayon::current_num_threads();
        std::thread::spawn(move || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
            let load = || Ok(Document::load(&file, texture.as_deref(), &reported)?);
            // Nobody is listening if another file was asked for meanwhile.
            sender.send(pool.build().map_err(Failure::fault).and_then(|pool| pool.install(load))).ok();
        });
        Self { path: path.into(), progress, result }
    }

    pub fn fraction(&self) -> f32 {
        self.progress.fraction()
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

/// Notices when any of some files is saved, replaced or removed.
pub struct Watch {
    _watcher: RecommendedWatcher,
    changes: Receiver<()>,
    changed_at: Option<Instant>,
}

impl Watch {
    pub fn new(files: &[PathBuf]) -> notify::Result<Self> {
        let files: Vec<PathBuf> =
            files.iter().filter_map(|file| file.canonicalize().or(std::path::absolute(file)).ok()).collect();
        // Editors replace a file rather than rewrite it, which only its folder sees.
        let folders: std::collections::BTreeSet<PathBuf> =
            files.iter().filter_map(|file| Some(file.parent()?.into())).collect();
        let (sender, changes) = channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| {
                !event.kind.is_access() && event.paths.iter().any(|path| files.contains(path))
            }) {
                sender.send(()).ok();
            }
        })?;
        folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
        Ok(Self { _watcher: watcher, changes, changed_at: None })
    }

    /// True once for each burst of changes, when it is over.
    pub fn has_changed(&mut self) -> bool {
        if self.changes.try_iter().count() > 0 {
            self.changed_at = Some(Instant::now());
        }
        self.changed_at.take_if(|time| time.elapsed() >= SETTLING).is_some()
    }
}

/// The file `steps` on from `current`: among those named if there are several, or else among its
/// folder's files of the same kind.
pub fn neighbour(named: &[PathBuf], current: &Path, steps: isize) -> Option<PathBuf> {
    let mut files = named.to_vec();
    if files.len() < 2 {
        let entries = current.with_file_name(".").read_dir().ok()?.flatten();
        files = entries.map(|entry| current.with_file_name(entry.file_name())).collect();
        files.retain(|file| scene_for(file) == scene_for(current));
        files.sort();
    }
    let place = files.iter().position(|file| file == current).unwrap_or(0);
    let next = files.get((place as isize + steps).checked_rem_euclid(files.len() as isize)? as usize)?;
    (next != current).then(|| next.clone())
}
