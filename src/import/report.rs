//! What a load has to tell besides its result.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::error::Error;
use super::file;
use super::text::printable;

/// Something read from a file, and what was noticed on the way.
#[derive(Clone, Debug)]
pub struct Loaded<T> {
    /// What was read.
    pub value: T,
    /// One line for each kind of fault, naming the first place where it occurs.
    pub warnings: Vec<String>,
    /// Every file that was read, starting with the one asked for, and where each missing one should be.
    pub files: Vec<PathBuf>,
    /// The material libraries and textures that were not found.
    pub missing: Vec<String>,
}

struct Warning {
    kind: &'static str,
    first: String,
    count: usize,
}

/// Collects warnings and file names while reading.
#[derive(Default)]
pub(crate) struct Report {
    warnings: Vec<Warning>,
    files: Vec<PathBuf>,
    missing: Vec<String>,
}

impl Report {
    /// Warns about `path`, at a line if it has lines. Later warnings of the same `kind` are only counted.
    pub fn warn(&mut self, kind: &'static str, path: &Path, line: Option<usize>, message: impl Display) {
        self.warn_times(1, kind, path, line, message);
    }

    /// As [`warn`](Self::warn), for the first of `count` faults, if there are any.
    pub fn warn_times(
        &mut self,
        count: usize,
        kind: &'static str,
        path: &Path,
        line: Option<usize>,
        message: impl Display,
    ) {
        self.add(count, kind, || {
            let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
            format!("{}{line}: {message}", path.display())
        });
    }

    /// Warns of a file that could not be read, and that the load can do without.
    pub fn warn_unread(&mut self, kind: &'static str, error: &Error) {
        self.add(1, kind, || error.to_string());
    }

    fn add(&mut self, count: usize, kind: &'static str, first: impl FnOnce() -> String) {
        if let Some(warning) = self.warnings.iter_mut().find(|warning| warning.kind == kind) {
            warning.count += count;
        } else if count > 0 {
            self.warnings.push(Warning { kind, first: first(), count });
        }
    }

    /// Records a file that was read.
    pub fn note_file(&mut self, path: &Path) {
        self.files.push(path.to_owned());
    }

    /// Records and warns that `path` names a file which is not there. `kind` is such as "texture".
    pub fn note_missing(&mut self, kind: &'static str, name: &str, path: &Path, line: Option<usize>) {
        self.warn(kind, path, line, format_args!("{kind} \"{name}\" was not found; put it beside this file"));
        self.missing.push(printable(name));
        self.files.push(path.with_file_name(name.rsplit(['/', '\\']).next().unwrap_or(name)));
    }

    /// Looks for a file that `path` names, and records it as read or as missing.
    pub fn find(
        &mut self,
        kind: &'static str,
        name: &str,
        path: &Path,
        line: Option<usize>,
    ) -> Option<PathBuf> {
        // A name may hold ` #`, or that may start a comment.
        let found = file::resolve(path, name).or_else(|| file::resolve(path, name.split_once(" #")?.0));
        match &found {
            Some(found) => self.note_file(found),
            None => self.note_missing(kind, name, path, line),
        }
        found
    }

    pub fn finish<T>(self, value: T) -> Loaded<T> {
        let warnings = self.warnings.into_iter().map(|Warning { first, count, .. }| match count {
            1 => printable(&first),
            _ => printable(&format!("{first} (and {} more like it)", count - 1)),
        });
        Loaded {
            value,
            warnings: warnings.collect(),
            files: distinct(self.files),
            missing: distinct(self.missing),
        }
    }
}

fn distinct<T: Clone + Eq + std::hash::Hash>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::default();
    items.retain(|item| seen.insert(item.clone()));
    items
}
