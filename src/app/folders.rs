//! The files that a folder stands for.

use std::path::{Path, PathBuf};

use super::failure::{Failure, Result};
use crate::import::Format;
use crate::scenes::Scene;
use crate::scenes::catalogue::{SCENES, scene_for};

/// Far more than a library of models holds, and few enough to look through in seconds.
const MOST_ENTRIES: usize = 1_000_000;

/// The words, with each folder's files in its place. A scene's name is never a folder's.
pub fn expand(words: &[PathBuf], own_scene: Option<&dyn Scene>) -> Result<Vec<PathBuf>> {
    let scenes = || SCENES.iter().map(|(name, _)| *name).chain(own_scene.map(Scene::name));
    let mut expanded = Vec::new();
    for word in words {
        let is_folder = word.is_dir() && !scenes().any(|name| word.as_os_str().eq_ignore_ascii_case(name));
        expanded.extend(if is_folder { contents(word)? } else { vec![word.clone()] });
    }
    Ok(expanded)
}

/// How sure it is that a file is meant to be shown, from the surest. Any table could be a cloud of points,
/// and any text a level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Model,
    Table,
    Level,
}

impl Kind {
    pub fn of(file: &Path) -> Self {
        match Format::of(file) {
            Some(_) if file.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv")) => Self::Table,
            Some(_) => Self::Model,
            None => Self::Level,
        }
    }
}

/// The files of the surest [`Kind`] in a folder and below it, in order.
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
    Ok(shown.map(|entry| (entry.path(), entry.path().is_dir())).collect())
}
