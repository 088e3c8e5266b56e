//! Reads levels: our own text format and `.cub`. `docs/levels.md` describes both.
//!
//! Each format says what its characters mean. The grid itself is read in one way for both.

mod assembly;
mod contents;
mod cub;
mod grid;
mod legend;
mod line;
mod txt;

use std::path::Path;

use self::assembly::Assembly;
pub use self::contents::{LevelFile, Prop, Stand};
use super::error::Cause;
use super::report::Report;
use super::{Progress, file, text};

pub(super) fn read(
    path: &Path,
    bytes: Vec<u8>,
    report: &mut Report,
    progress: &Progress,
) -> Result<LevelFile, Cause> {
    let text = text::decode(bytes);
    file::refuse_stand_ins(&text)?;
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cub")) {
        return txt::read(&text, Assembly::new(path, report, progress));
    }
    // Such games are run from their project's root, so that is where the paths start.
    report.resolver.climbs = 3;
    cub::read(&text, Assembly::new(path, report, progress))
}
