//! Why a file could not be read.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::text::printable;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, or one that it cannot do without, is not there.
    NotFound,
    /// It is there, but is no regular file, or the system refuses to read it.
    Unreadable,
    /// It names a file that it may not read.
    Forbidden,
    /// It is of a format, version or extension that zview does not read.
    Unsupported,
    /// It is not what its name says, or has nothing sound in it.
    Damaged,
    /// It is past one of the limits, or there is no memory for it.
    TooLarge,
    /// [`Progress::cancel`](super::Progress::cancel) was called.
    Cancelled,
}

impl ErrorKind {
    pub(super) fn because(self, message: impl Display) -> Cause {
        Cause { kind: self, message: message.to_string() }
    }
}

/// What went wrong and the way out, before the file's name is put in front. Mere text is damage.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Cause {
    pub kind: ErrorKind,
    message: String,
}

impl<T: AsRef<str>> From<T> for Cause {
    fn from(message: T) -> Self {
        ErrorKind::Damaged.because(message.as_ref())
    }
}

/// A file could not be read. It displays as one line that names the file, the cause and the way out.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", printable(&format!("{}: {cause}", path.display())))]
pub struct Error {
    path: PathBuf,
    cause: Cause,
}

impl Error {
    pub(crate) fn new(path: &Path, cause: Cause) -> Self {
        Self { path: path.into(), cause }
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.cause.kind
    }

    /// The file that was asked for.
    pub fn path(&self) -> &Path {
        &self.path
    }
}
