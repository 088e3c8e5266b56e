//! Loading files in the background, and again when they change.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant, SystemTime};

use crate::app::cli::Common;
use crate::app::failure::{Failure, Result};
use crate::app::folders::{self, Kind};
use crate::import::{Loaded, Loader, Progress, Search};
use crate::scenes::catalogue::{Document, scene_for};

/// Programs save in several steps, so a file is read only once two looks in a row agree.
const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

/// A file being read on threads of its own, so that frames never queue behind it.
pub struct Loading {
    pub path: PathBuf,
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

/// When a file last changed, and how long it is, if it is there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(file: &Path) -> Stamp {
    file.metadata().ok().and_then(|found| Some((time_of_change(&found)?, found.len())))
}

/// Unlike the time of modification, Unix's time of change moves on when an older file is put in place.
fn time_of_change(found: &Metadata) -> Option<SystemTime> {
    cfg_select! {
        unix => {
            use std::os::unix::fs::MetadataExt;
            let since = Duration::new(found.ctime().try_into().ok()?, found.ctime_nsec().try_into().ok()?);
            SystemTime::UNIX_EPOCH.checked_add(since).max(found.modified().ok())
        }
        _ => found.modified().ok(),
    }
}

/// Notices when any of some files is saved, replaced, removed or created.
///
/// It looks rather than listens, since shared folders of virtual machines and network drives send no
/// notices, and neither does a folder that was removed and made again.
pub struct Watch {
    files: Vec<(PathBuf, Stamp)>,
    missing: Search,
    looked_at: Instant,
    is_changing: bool,
}

impl Watch {
    /// Watches the file that `loading` read, as it was before that, and the others that it named.
    pub fn new(loading: &Loading, others: &[PathBuf], missing: Search) -> Self {
        // One that changed during the load may have been read before that, so it counts as not yet seen.
        let during_load = loading.started..=SystemTime::now();
        let others = others
            .iter()
            .map(|file| (file.clone(), stamp(file).filter(|(time, _)| !during_load.contains(time))));
        let files = [(loading.path.clone(), loading.stamp)].into_iter().chain(others).collect();
        Self { files, missing, looked_at: Instant::now(), is_changing: false }
    }

    /// True once for each burst of changes, when it is over.
    pub fn has_changed(&mut self) -> bool {
        if self.looked_at.elapsed() < BETWEEN_LOOKS {
            return false;
        }
        self.looked_at = Instant::now();
        let changes =
            self.files.iter_mut().map(|(file, known)| std::mem::replace(known, stamp(file)) != *known);
        let is_changing = changes.filter(|&has_changed| has_changed).count() > 0 || self.missing.finds_more();
        std::mem::replace(&mut self.is_changing, is_changing) && !is_changing
    }
}

/// The file `steps` on from `current`: among those named if there are several, or else among its
/// folder's files of the same kind.
pub fn neighbour(named: &[PathBuf], current: &Path, steps: isize) -> Option<PathBuf> {
    let mut files = named.to_vec();
    if files.len() < 2 {
        let entries = folders::entries(&current.with_file_name(".")).ok()?.into_iter();
        let names = entries.filter(|(_, is_folder)| !is_folder);
        files = names.filter_map(|(file, _)| Some(current.with_file_name(file.file_name()?))).collect();
        files.retain(|file| scene_for(file) == scene_for(current) && Kind::of(file) <= Kind::of(current));
        // It keeps its place even if it is hidden or gone.
        files.push(current.into());
        files.sort();
        files.dedup();
    }
    let place = files.iter().position(|file| file == current).unwrap_or(0);
    let next = files.get((place as isize + steps).checked_rem_euclid(files.len() as isize)? as usize)?;
    (next != current).then(|| next.clone())
}
