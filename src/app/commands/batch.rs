//! Doing the same to each of several files.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::app::failure::{Failure, Result, print, tell};
use crate::app::progress::Bar;
use crate::import::printable;

pub struct Batch {
    pub files: Vec<PathBuf>,
    /// Whether several files or a folder were named, even if that holds only one.
    pub is_many: bool,
    pub prints_json: bool,
}

impl Batch {
    pub fn new(words: &[PathBuf], files: Vec<PathBuf>, prints_json: bool) -> Self {
        Self { is_many: files.len() > 1 || files != words, files, prints_json }
    }

    /// Reports each file that fails, and goes on. Usage counts as bad only if it suits none of them.
    pub fn run(&self, mut each: impl FnMut(usize, &Path) -> Result) -> Result {
        if !self.is_many {
            return each(0, &self.files[0]);
        }
        let (bar, mut failed, mut misused) = (Bar::new(self.files.len(), "files"), 0, 0);
        for (index, file) in self.files.iter().enumerate() {
            match each(index, file) {
                Ok(()) => {}
                Err(Failure::Quiet(code)) => return Err(Failure::Quiet(code.max(u8::from(failed > 0)))),
                Err(failure) => {
                    (failed, misused) =
                        (failed + 1, misused + usize::from(matches!(failure, Failure::Usage(_))));
                    let (name, cause) = (file.display().to_string(), failure.message());
                    let is_named = printable(cause).starts_with(&printable(&name));
                    tell("error", &if is_named { cause.into() } else { format!("{name}: {cause}") });
                    if self.prints_json {
                        // A reader that has gone is noticed at the next file.
                        print(format!("{}\n", json!({ "file": name, "error": cause }))).ok();
                    }
                }
            }
            bar.advance();
        }
        let summary = format!("{failed} of {} files failed", self.files.len());
        match failed {
            0 => Ok(()),
            _ if misused == self.files.len() => Err(Failure::usage(summary)),
            _ => Err(Failure::fault(summary)),
        }
    }
}
