//! The files that a folder stands for.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use super::failure::{Failure, Result};
use super::options;
use crate::import::Format;
use crate::scenes::Scene;
use crate::scenes::catalogue::scene_for;

/// Far more than a library of models holds, and few enough to look through in seconds.
const MOST_ENTRIES: usize = 1_000_000;

/// The words, with each folder's files in its place. A scene's name is never a folder's.
pub fn expand(words: &[PathBuf], own_scene: Option<&dyn Scene>) -> Result<Vec<PathBuf>> {
    let (scenes, mut expanded) = (options::scene_names(own_scene), Vec::new());
    for word in words {
        let is_folder =
            word.is_dir() && !scenes.iter().any(|name| word.as_os_str().eq_ignore_ascii_case(name));
        expanded.extend(if is_folder { contents(word)? } else { vec![word.clone()] });
    }
    Ok(expanded)
}

/// How sure it is that a file is meant to be shown, from the surest. Any table could be a cloud of points,
/// and any text a level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Model,
    Table,
    Level,
}

impl Kind {
    fn of(file: &Path) -> Self {
        match Format::of(file) {
            Some(_) if file.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv")) => Self::Table,
            Some(_) => Self::Model,
            None => Self::Level,
        }
    }
}

/// The files of the surest kind in a folder and below it, in order.
pub fn contents(top: &Path) -> Result<Vec<PathBuf>> {
    let (mut folders, mut files, mut seen) = (vec![top.to_owned()], Vec::new(), 0);
    while let Some(folder) = folders.pop() {
        for (path, is_folder) in entries(&folder)? {
            seen += 1;
            // A link to a folder may lead in a circle.
            if is_folder && !path.is_symlink() {
                folders.push(path);
            } else if !is_folder && scene_for(&path).is_some() {
                files.push(path);
            }
        }
        if seen > MOST_ENTRIES {
            let cause = format!(
                "{} holds more than the limit of {MOST_ENTRIES} files; name a smaller folder",
                top.display()
            );
            return Err(Failure::fault(cause));
        }
    }
    let surest = files.iter().map(|file| Kind::of(file)).min();
    files.retain(|file| Some(Kind::of(file)) == surest);
    files.sort();
    if files.is_empty() {
        return Err(Failure::fault(format!(
            "the folder {} holds no model ({})",
            top.display(),
            Format::all_extensions()
        )));
    }
    Ok(files)
}

/// What is in a folder and is not hidden, and whether each is a folder.
pub fn entries(folder: &Path) -> Result<Vec<(PathBuf, bool)>> {
    let listing = folder
        .read_dir()
        .map_err(|error| Failure::fault(format!("cannot read {}: {error}", folder.display())))?;
    let shown = listing.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    // The listing says what is a plain file, which saves asking about each.
    let is_folder =
        |entry: &DirEntry| !entry.file_type().is_ok_and(|kind| kind.is_file()) && entry.path().is_dir();
    Ok(shown.map(|entry| (entry.path(), is_folder(&entry))).collect())
}

/// The file `steps` on from `current`: among those named if there are several, or else among its
/// folder's files of the same kind.
pub fn neighbour(named: &[PathBuf], current: &Path, steps: isize) -> Option<PathBuf> {
    let mut files = named.to_vec();
    if files.len() < 2 {
        let names =
            entries(&current.with_file_name(".")).ok()?.into_iter().filter(|(_, is_folder)| !is_folder);
        files = names.filter_map(|(file, _)| Some(current.with_file_name(file.file_name()?))).collect();
        files.retain(|file| scene_for(file) == scene_for(current) && Kind::of(file) <= Kind::of(current));
        // It keeps its place even if it is hidden or gone.
        files.push(current.into());
        // In one folder this is the order of paths, and much quicker to find.
        files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files.dedup();
    }
    let place = files.iter().position(|file| file == current).unwrap_or(0);
    let next = files.get((place as isize + steps).checked_rem_euclid(files.len() as isize)? as usize)?;
    (next != current).then(|| next.clone())
}
