//! Reading one file, and a first look at its bytes.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rayon::prelude::*;

use super::error::{Cause, ErrorKind};
use super::limits::Limit;

/// How many bytes a thread reads at a time.
const STRETCH: usize = 8 << 20;

/// Reads a regular file.
pub(super) fn read(path: &Path, limit: Limit) -> Result<Vec<u8>, Cause> {
    // Look first: merely opening a pipe can wait for ever.
    let metadata = fs::metadata(path).map_err(explain)?;
    if !metadata.is_file() {
        return Err(ErrorKind::Unreadable.because("this is a folder, pipe or device; name a regular file"));
    }
    limit.check(metadata.len())?;
    let no_room = |()| ErrorKind::TooLarge.because("there is not enough memory to read it");
    let mut bytes = bytemuck::try_zeroed_vec(metadata.len() as usize).map_err(no_room)?;
    // Most of the time goes on finding the memory, which all cores can do at once.
    let read_stretch = |(number, stretch): (usize, &mut [u8])| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((number * STRETCH) as u64))?;
        file.read_exact(stretch)
    };
    bytes.par_chunks_mut(STRETCH).enumerate().try_for_each(read_stretch).map_err(explain)?;
    Ok(bytes)
}

fn explain(error: io::Error) -> Cause {
    match error.kind() {
        io::ErrorKind::NotFound => ErrorKind::NotFound.because("no such file; check the name and the folder"),
        _ => ErrorKind::Unreadable.because(format_args!("cannot be read: {error}")),
    }
}

/// The little-endian number of `len` bytes at `at`.
pub(super) fn whole_at(bytes: &[u8], at: usize, len: usize) -> Option<usize> {
    let digits = bytes.get(at..)?.get(..len)?.iter().rev();
    digits.fold(0u64, |number, &byte| number << 8 | u64::from(byte)).try_into().ok()
}

/// Refuses what a failed download or checkout leaves in a file's place.
pub(super) fn refuse_stand_ins(bytes: &[u8]) -> Result<(), Cause> {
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
