//! Reads levels: our own text format and `.cub`. `docs/levels.md` describes both.
//!
//! Each format says what its characters mean. The grid itself is read in one way for both.

mod assembly;
mod contents;
mod cub;
mod entry;
mod grid;
mod legend;
mod line;
mod txt;

use std::path::Path;

use self::assembly::Assembly;
pub use self::contents::{LevelFile, Link, Next, Prop, Stand};
use super::error::{Cause, Error};
use super::report::{Loaded, Report};
use super::resolver::Kind;
use super::{Progress, file, limits, text};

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

impl Link {
    /// Reads the level. If the first was confined to its folder, so is this and all that it names.
    pub fn load(&self, progress: &Progress) -> Result<Loaded<LevelFile>, Error> {
        let mut report = Report::new(&self.named_in, self.resolver.clone());
        let path = report
            .look_for(Kind::Level, &self.name, &self.named_in)
            .map_err(|cause| Error::new(&self.named_in, cause))?;
        let level = file::read(&path, limits::LEVEL_BYTES)
            .and_then(|bytes| read(&path, bytes, &mut report, progress));
        Ok(report.finish(level.map_err(|cause| Error::new(&path, cause))?))
    }
}
