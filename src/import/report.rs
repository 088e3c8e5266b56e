//! What a load has to tell besides its result.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::error::{Cause, ErrorKind};
use super::resolver::{Kind, Miss, Resolver, Wish};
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
    /// The files that it names and that were not found, whether or not they would be drawn.
    pub missing: Vec<String>,
    /// The materials that it uses and that nothing defines.
    pub undefined: Vec<String>,
    /// Looks for the missing files again.
    pub search: Search,
    /// Its tree of nodes, if its format has one. Each is followed by all that are below it.
    pub nodes: Vec<FileNode>,
}

/// A node as its file has it. A [`Model`](crate::Model) keeps only those that it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileNode {
    /// What the file calls it, if anything.
    pub name: String,
    /// How many nodes are above it.
    pub depth: usize,
}

impl<T> Loaded<T> {
    /// The same report, with something else made of the value.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Loaded<U> {
        let Self { value, warnings, files, missing, undefined, search, nodes } = self;
        Loaded { value: change(value), warnings, files, missing, undefined, search, nodes }
    }
}

/// The files that a load missed, and everywhere that it looked for them.
#[derive(Clone, Debug, Default)]
pub struct Search {
    resolver: Resolver,
    wishes: Vec<Wish>,
}

impl Search {
    /// Whether any has turned up since the last call. This is cheap while no folder changes.
    pub fn finds_more(&mut self) -> bool {
        let before = self.wishes.len();
        if self.resolver.refresh() {
            self.wishes.retain(|wish| self.resolver.find(wish).is_err());
        }
        self.wishes.len() < before
    }
}

/// One kind of fault: the first of them, and how many there are.
struct Warning {
    kind: &'static str,
    path: PathBuf,
    line: Option<usize>,
    message: String,
    count: usize,
}

/// Collects warnings and file names while reading.
pub(crate) struct Report {
    pub(super) resolver: Resolver,
    pub(super) undefined: Vec<String>,
    pub(super) nodes: Vec<FileNode>,
    warnings: Vec<Warning>,
    files: Vec<PathBuf>,
    missing: Vec<Wish>,
}

impl Report {
    pub(super) fn new(path: &Path, resolver: Resolver) -> Self {
        let (undefined, nodes, warnings, missing) = Default::default();
        Self { resolver, files: vec![path.into()], undefined, nodes, warnings, missing }
    }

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
        if let Some(warning) = self.warnings.iter_mut().find(|warning| warning.kind == kind) {
            warning.count += count;
        } else if count > 0 {
            self.warnings.push(Warning {
                kind,
                path: path.into(),
                line,
                message: message.to_string(),
                count,
            });
        }
    }

    /// Looks for a file that `named_in` names, and records it as read or as missing.
    pub(super) fn look_for(&mut self, kind: Kind, name: &str, named_in: &Path) -> Result<PathBuf, Cause> {
        let wish = Wish { kind, name: name.into(), named_in: named_in.into() };
        let found = self.resolver.find(&wish).map_err(|miss| {
            let (kind, fault) = match miss {
                Miss::Absent => (ErrorKind::NotFound, "was not found"),
                Miss::OutOfReach => (ErrorKind::Forbidden, "lies outside this file's folder"),
            };
            let cause =
                kind.because(format_args!("{} \"{name}\" {fault}; put it beside this file", noun(wish.kind)));
            self.missing.push(wish);
            cause
        });
        // Looking at `//host/share` could contact that host.
        let should_be = || named_in.with_file_name(name.replace('\\', "/").replace("//", "/"));
        self.files.push(found.clone().unwrap_or_else(|_| should_be()));
        found
    }

    /// As [`look_for`](Self::look_for), with a warning if it is missing.
    pub(super) fn find(
        &mut self,
        kind: Kind,
        name: &str,
        named_in: &Path,
        line: Option<usize>,
    ) -> Option<PathBuf> {
        self.look_for(kind, name, named_in).map_err(|cause| self.warn(noun(kind), named_in, line, cause)).ok()
    }

    /// Whether a file of this name can be found. Nothing is recorded.
    pub(super) fn has(&mut self, kind: Kind, name: &str, named_in: &Path) -> bool {
        self.resolver.find(&Wish { kind, name: name.into(), named_in: named_in.into() }).is_ok()
    }

    /// The first warning that something was skipped, without the file's name.
    pub(super) fn first_loss(&self, path: &Path) -> Option<String> {
        let is_loss = |warning: &&Warning| warning.path == path && warning.message.starts_with("skipped");
        let Warning { line, message, .. } = self.warnings.iter().find(is_loss)?;
        Some(line.map_or_else(|| message.clone(), |line| format!("line {line}: {message}")))
    }

    pub fn finish<T>(self, value: T) -> Loaded<T> {
        let warnings = self.warnings.into_iter().map(|Warning { path, line, message, count, .. }| {
            let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
            let more = if count > 1 { format!(" (and {} more like it)", count - 1) } else { String::new() };
            printable(&format!("{}{line}: {message}{more}", path.display()))
        });
        Loaded {
            value,
            warnings: warnings.collect(),
            files: distinct(self.files),
            missing: distinct(self.missing.iter().map(|wish| printable(&wish.name)).collect()),
            undefined: distinct(self.undefined),
            nodes: self.nodes,
            search: Search { resolver: self.resolver, wishes: distinct(self.missing) },
        }
    }
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Texture => "texture",
        Kind::Library => "material library",
        Kind::Model => "model",
        Kind::Level => "level",
        Kind::Buffer => "buffer",
    }
}

pub(super) fn distinct<T: Clone + Eq + std::hash::Hash>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::default();
    items.retain(|item| seen.insert(item.clone()));
    items
}
