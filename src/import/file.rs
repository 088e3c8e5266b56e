//! Finding and reading files.

use std::fs::{self, File};
use std::io::{self, Read, Take};
use std::path::{Path, PathBuf};

use super::error::Cause;
use super::text;

/// Reads a regular file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Cause> {
    let mut file = open(path, limit)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(file.limit() as usize)?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// As [`read`], through [`text::decode`].
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<Vec<u8>, Cause> {
    let file = open(path, limit)?;
    let len = file.limit() as usize;
    Ok(text::decode(file, len)?)
}

fn open(path: &Path, limit: u64) -> Result<Take<File>, Cause> {
    // Look first: merely opening a pipe can wait for ever.
    let metadata = fs::metadata(path).map_err(explain)?;
    if !metadata.is_file() {
        return Err("this is a folder, pipe or device; name a regular file".into());
    }
    if metadata.len() > limit {
        return Err(format!(
            "the file is over {} MiB, which is the limit; simplify or split it",
            limit >> 20
        )
        .into());
    }
    Ok(File::open(path).map_err(explain)?.take(metadata.len()))
}

fn explain(error: io::Error) -> Cause {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file; check the name and the folder".into(),
        _ => format!("cannot be read: {error}").into(),
    }
}

/// Refuses what a failed download or checkout leaves in a file's place.
pub(crate) fn refuse_stand_ins(bytes: &[u8]) -> Result<(), Cause> {
    let content = bytes.trim_ascii_start();
    let starts =
        |with: &[u8]| content.get(..with.len()).is_some_and(|start| start.eq_ignore_ascii_case(with));
    if content.is_empty() {
        Err("the file is empty; export or download it again".into())
    } else if starts(b"version https://git-lfs") {
        Err("this is a Git LFS pointer, not the file itself; run `git lfs pull`".into())
    } else if starts(b"<!doctype html") || starts(b"<html") {
        Err("this is a web page, not the file itself; download the raw file".into())
    } else if starts(b"PK\x03\x04") || starts(b"\x1f\x8b\x08") {
        Err("this is a compressed archive; unpack it first".into())
    } else {
        Ok(())
    }
}

/// Finds the file that `named_in` calls `name`.
///
/// The name may be quoted, use backslashes, have the wrong letter case, or be a path on its author's
/// machine: ever shorter tails of it are tried, beside `named_in` and then in a `textures` folder.
pub(crate) fn resolve(named_in: &Path, name: &str) -> Option<PathBuf> {
    const MAX_FOLDERS: usize = 32;
    let folder = named_in.parent()?;
    let name = name.trim().trim_matches(['"', '\'']).replace('\\', "/");
    // On Windows, looking at `//host/share` would contact that host.
    if !name.starts_with("//") && folder.join(&name).exists() {
        return Some(folder.join(&name));
    }
    let steps: Vec<&str> = name.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    let file_name = *steps.last()?;
    (steps.len().saturating_sub(MAX_FOLDERS)..steps.len())
        .find_map(|first| follow(folder, &steps[first..]))
        .or_else(|| follow(folder, &["textures", file_name]))
        .or_else(|| follow(folder, &["..", "textures", file_name]))
}

fn follow(folder: &Path, steps: &[&str]) -> Option<PathBuf> {
    steps.iter().try_fold(folder.to_owned(), |folder, step| {
        let exact = folder.join(step);
        if exact.exists() {
            return Some(exact);
        }
        let wanted = step.to_lowercase();
        let names = fs::read_dir(folder.join(".")).ok()?.flatten().map(|entry| entry.file_name());
        let found =
            names.filter(|name| text::to_string(name.as_encoded_bytes()).to_lowercase() == wanted).min()?;
        Some(folder.join(found))
    })
}
