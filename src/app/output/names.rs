//! Putting a frame's number into a file's name.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// `%02d.png` becomes `07.png`. Gives nothing if the file's name has no place for a number.
pub fn fill_in(path: &Path, index: u32) -> Option<PathBuf> {
    let name = path.file_name()?.as_encoded_bytes();
    let mut pieces = name.split(|&byte| byte == b'%');
    let mut filled = pieces.next()?.to_vec();
    for piece in pieces {
        filled.extend(match placeholder(piece) {
            Some((width, rest)) => [format!("{index:0width$}").as_bytes(), rest].concat(),
            None => [b"%", piece].concat(),
        });
    }
    (filled != name).then(|| path.with_file_name(name_of(filled)))
}

/// `spin.png` becomes `spin-0007.png`, with digits enough for the last of `frames`.
pub fn append(path: &Path, index: u32, frames: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{index:0digits$}", digits = (frames - 1).to_string().len().max(4)));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// The width of a leading `d` or `04d`, and what follows it, unless that is a letter.
fn placeholder(text: &[u8]) -> Option<(usize, &[u8])> {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let rest = rest.strip_prefix(b"d")?;
    let width = match digits {
        [] => 0,
        [b'0', ..] => str::from_utf8(digits).ok()?.parse::<u8>().ok()?,
        _ => return None,
    };
    (!String::from_utf8_lossy(rest).starts_with(char::is_alphabetic)).then_some((width.into(), rest))
}

fn name_of(bytes: Vec<u8>) -> OsString {
    cfg_select! {
        unix => std::os::unix::ffi::OsStringExt::from_vec(bytes),
        _ => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}
