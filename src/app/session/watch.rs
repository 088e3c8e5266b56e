//! Noticing that files have changed.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::import::Search;

/// Programs save in several steps, so a file is read only once two looks in a row agree.
const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

/// When a file last changed, and how long it is, if it is there.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(file: &Path) -> Stamp {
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
    pub fn new(files: Vec<(PathBuf, Stamp)>, missing: Search) -> Self {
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
