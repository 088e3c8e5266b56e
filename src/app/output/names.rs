//! Putting a frame's number, and an input's name, into a file's name.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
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

/// `out/{name}.png` becomes `out/chair.png`. Gives nothing if the path has no place for a name.
pub fn with_name(path: &Path, name: &OsStr) -> Option<PathBuf> {
    const PLACE: &[u8] = b"{name}";
    let (bytes, mut filled, mut done) = (path.as_os_str().as_encoded_bytes(), Vec::new(), 0);
    for start in memchr::memmem::find_iter(bytes, PLACE) {
        filled.extend([&bytes[done..start], name.as_encoded_bytes()].concat());
        done = start + PLACE.len();
    }
    (done > 0).then(|| name_of([&filled, &bytes[done..]].concat()).into())
}

/// A name for each input that no other has, even where letter case counts for nothing. It is the file's
/// stem, and then whichever of its extension, its folder and a number tells it apart.
pub fn distinct(inputs: &[PathBuf]) -> Vec<OsString> {
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let stem = |input: &Path| input.file_stem().unwrap_or_default().to_owned();
    let mut namesakes = HashMap::<_, (HashSet<_>, HashSet<_>)>::new();
    for input in inputs {
        let (extensions, folders) = namesakes.entry(folded(&stem(input))).or_default();
        extensions.insert(input.extension().map(folded));
        folders.insert(input.parent());
    }
    let mut taken = HashSet::new();
    let name = |input: &PathBuf| {
        let (extensions, folders) = &namesakes[&folded(&stem(input))];
        let folder = input.parent().and_then(Path::file_name).filter(|_| folders.len() > 1);
        let words = [folder, input.file_stem(), input.extension().filter(|_| extensions.len() > 1)];
        let mut bytes =
            words.into_iter().flatten().collect::<Vec<_>>().join("-".as_ref()).into_encoded_bytes();
        // It must pass neither for a frame's number nor for a way out of the folder.
        let is_dots = bytes.iter().all(|&byte| byte == b'.');
        if is_dots || fill_in(Path::new(&name_of(bytes.clone())), 0).is_some() {
            bytes.iter_mut().filter(|byte| is_dots || **byte == b'%').for_each(|byte| *byte = b'_');
        }
        let numbered = (2..).map(|number| name_of([&bytes, format!("-{number}").as_bytes()].concat()));
        let mut names = [name_of(bytes.clone())].into_iter().chain(numbered);
        names.find(|name| taken.insert(folded(name))).expect("the numbers do not end")
    };
    inputs.iter().map(name).collect()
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
