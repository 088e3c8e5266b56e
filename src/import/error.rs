//! Why a file could not be read.

use std::fmt::Display;
use std::path::Path;

use super::text::printable;

/// What went wrong and the way out, before the file's name is put in front.
pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// A file could not be read. It displays as one line that names the file, the cause and the way out.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        Self(printable(&format!("{}: {cause}", path.display())))
    }
}
