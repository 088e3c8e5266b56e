//! Finding the files that a file names.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use foldhash::HashMap;

use super::text;

/// Of a longer path, only so many last steps are tried.
const MAX_STEPS: usize = 32;

/// What a named file is wanted as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Texture,
    Library,
    Model,
    Level,
    /// Any bytes at all will pass for one, so it could show what a private file holds.
    Buffer,
}

/// A name, and the file that gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Wish {
    pub kind: Kind,
    pub name: String,
    pub named_in: PathBuf,
}

pub(super) enum Miss {
    Absent,
    OutOfReach,
}

#[derive(Clone, Debug)]
struct Listing {
    modified: Option<SystemTime>,
    /// By their [`loosely`] spelled names.
    entries: HashMap<String, OsString>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Resolver {
    /// The folder of the file that was asked for, after links. Without one, nothing is found.
    home: Option<PathBuf>,
    confine: bool,
    /// How many folders above the naming file its paths may start.
    pub climbs: usize,
    listings: HashMap<PathBuf, Listing>,
}

impl Resolver {
    pub fn beside(path: &Path, confine: bool) -> Self {
        Self { home: path.with_file_name(".").canonicalize().ok(), confine, ..Self::default() }
    }

    /// The name may be quoted, use backslashes, have the wrong letter case, or be a path on its author's
    /// machine: ever shorter tails of it are tried, beside the naming file and then in a `textures` folder.
    pub fn find(&mut self, wish: &Wish) -> Result<PathBuf, Miss> {
        let folder = wish.named_in.parent().filter(|_| self.home.is_some()).ok_or(Miss::Absent)?;
        let mut miss = Miss::Absent;
        // A name may hold ` #`, or that may start a comment.
        for name in [&*wish.name].into_iter().chain(wish.name.split_once(" #").map(|(name, _)| name)) {
            let name = name.trim().trim_matches(['"', '\'']).replace('\\', "/");
            let steps: Vec<&str> = name.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
            let Some(&last) = steps.last() else { continue };
            let tail = |first: usize| steps[first..].to_vec();
            // On Windows, looking at `//host/share` would contact that host.
            let routes = (!name.starts_with("//")).then(|| vec![&*name]).into_iter();
            let routes = routes
                .chain((0..=self.climbs).map(|up| [vec![".."; up], tail(0)].concat()))
                .chain((steps.len().saturating_sub(MAX_STEPS).max(1)..steps.len()).map(tail))
                .chain([vec!["textures", last], vec!["..", "textures", last]]);
            for route in routes {
                match route.iter().try_fold(folder.to_owned(), |folder, step| self.enter(folder, step)) {
                    Some(found) if found.is_dir() => {}
                    Some(found) if self.reaches(&found, wish.kind) => return Ok(found),
                    Some(_) => miss = Miss::OutOfReach,
                    None => {}
                }
            }
        }
        Err(miss)
    }

    /// Forgets the folders that have changed since they were listed, and says whether any had.
    pub fn refresh(&mut self) -> bool {
        let before = self.listings.len();
        self.listings.retain(|folder, listing| listing.modified == modified(folder));
        self.listings.len() < before
    }

    fn reaches(&self, path: &Path, kind: Kind) -> bool {
        !(self.confine || kind == Kind::Buffer)
            || path.canonicalize().is_ok_and(|real| {
                self.home.as_ref().is_some_and(|home| real.starts_with(home))
                    || !self.confine && real.extension().is_some_and(|end| end.eq_ignore_ascii_case("bin"))
            })
    }

    fn enter(&mut self, folder: PathBuf, step: &str) -> Option<PathBuf> {
        Some(folder.join(step)).filter(|exact| exact.exists()).or_else(|| {
            let listing = self.listings.entry(folder.join(".")).or_insert_with_key(|folder| {
                let (modified, entries) = (modified(folder), fs::read_dir(folder).into_iter().flatten());
                let mut names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
                names.sort_unstable_by(|a, b| b.cmp(a));
                let spelled = |name: OsString| (loosely(&text::to_string(name.as_encoded_bytes())), name);
                Listing { modified, entries: names.into_iter().map(spelled).collect() }
            });
            Some(folder.join(listing.entries.get(&loosely(step))?)).filter(|found| found.exists())
        })
    }
}

fn modified(folder: &Path) -> Option<SystemTime> {
    folder.metadata().and_then(|found| found.modified()).ok()
}

fn loosely(name: &str) -> String {
    name.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}
