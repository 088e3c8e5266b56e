//! What an output's name leads to, once its links are followed.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::app::failure::{Failure, Result};

#[derive(Debug, PartialEq)]
pub enum Target {
    /// A file to make or replace, by its real name.
    File(PathBuf),
    StandardOutput,
    /// Another file that the program was given open, such as `/dev/fd/3`.
    #[cfg(unix)]
    Descriptor(std::os::fd::RawFd),
    /// A device, a named pipe, or a file that another program has open.
    Special(PathBuf),
}

impl Target {
    /// `-` is standard output.
    pub fn of(name: &Path) -> Result<Self> {
        Self::find(name).map_err(|error| Failure::writing(name, &error))
    }

    fn find(name: &Path) -> io::Result<Self> {
        if name == "-" {
            return Ok(Self::StandardOutput);
        }
        // This also refuses links that go round in a circle, or that the system forbids following.
        let found = match name.metadata() {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            found => found.ok(),
        };
        if found.as_ref().is_some_and(|found| found.is_dir()) {
            return Err(io::Error::other("it is a folder; name a file"));
        }
        let mut path = name.to_owned();
        loop {
            let (folder, file) = split(&path)?;
            #[cfg(unix)]
            if let Some(target) = Self::listed_in(&folder, file) {
                return found.map(|_| target).ok_or_else(not_open);
            }
            path = folder.join(file);
            match path.read_link() {
                Ok(link) => path = folder.join(link),
                Err(_) if found.is_none_or(|found| found.is_file()) => return Ok(Self::File(path)),
                Err(_) => return Ok(Self::Special(name.into())),
            }
        }
    }

    /// The open file that `file` stands for, if `folder` is a program's list of them.
    #[cfg(unix)]
    fn listed_in(folder: &Path, file: &OsStr) -> Option<Self> {
        let number = file.to_str()?.parse().ok()?;
        let is_listing = folder.starts_with("/proc") && folder.ends_with("fd");
        let is_ours = folder == "/dev/fd"
            || is_listing && Path::new("/proc/self").canonicalize().is_ok_and(|own| folder.starts_with(own));
        match number {
            1 if is_ours => Some(Self::StandardOutput),
            _ if is_ours => Some(Self::Descriptor(number)),
            _ => is_listing.then(|| Self::Special(folder.join(file))),
        }
    }

    /// Whether it is written as it stands, rather than replaced.
    pub fn is_stream(&self) -> bool {
        !matches!(self, Self::File(_))
    }

    /// Opens it to add to whatever it holds, and says whether it is a terminal.
    pub fn open(&self) -> io::Result<(Box<dyn Write + Send>, bool)> {
        let file = match self {
            Self::StandardOutput => return Ok((Box::new(io::stdout()), io::stdout().is_terminal())),
            #[cfg(unix)]
            Self::Descriptor(number) => inherited(*number)?,
            Self::File(path) | Self::Special(path) => File::options().append(true).open(path)?,
        };
        let is_terminal = file.is_terminal();
        Ok((Box::new(file), is_terminal))
    }
}

/// The real name of a file's folder, and the file's name within it.
fn split(path: &Path) -> io::Result<(PathBuf, &OsStr)> {
    let ends_path = |file: &&OsStr| path.as_os_str().as_encoded_bytes().ends_with(file.as_encoded_bytes());
    let file = path.file_name().filter(ends_path).ok_or(io::Error::other("that is not a file's name"))?;
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let missing = |_| io::Error::other(format!("there is no folder {}; create it first", folder.display()));
    Ok((folder.canonicalize().map_err(missing)?, file))
}

/// A duplicate shares its place in the file with whoever writes next, as opening it by name would not.
#[cfg(unix)]
fn inherited(number: std::os::fd::RawFd) -> io::Result<File> {
    // SAFETY: the system listed it as open, and only one that was inherited, which stays open, is used.
    let descriptor = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
    // Those that the program opened for itself have this flag, and inherited ones cannot.
    if rustix::io::fcntl_getfd(descriptor)?.contains(rustix::io::FdFlags::CLOEXEC) {
        return Err(not_open());
    }
    descriptor.try_clone_to_owned().map(File::from)
}

#[cfg(unix)]
fn not_open() -> io::Error {
    io::Error::other("that descriptor is not open")
}
