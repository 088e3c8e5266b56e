//! Reads levels: our own text format and `.cub`. `docs/levels.md` describes both.
//!
//! Each format says what its characters mean. The grid itself is read in one way for both.

mod assembly;
mod cub;
mod grid;
mod legend;
mod txt;

use std::path::Path;
use std::sync::Arc;

use glam::Vec2;

use self::assembly::Assembly;
use super::error::Cause;
use super::report::Report;
use super::{Progress, file, text};
use crate::Model;
use crate::raycast::Level;

/// A level, and the models that stand in it.
#[derive(Clone, Debug)]
pub struct LevelFile {
    /// The walls, floors and sprites.
    pub level: Level,
    /// The models.
    pub stands: Vec<Stand>,
}

impl From<Level> for LevelFile {
    fn from(level: Level) -> Self {
        Self { level, stands: Vec::new() }
    }
}

/// A model that a level can show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Prop {
    /// The demo's cube.
    Cube,
    /// The demo's orbiting pair.
    Pyramids,
    /// From a file, with the box around it.
    File(Arc<Model>, crate::Bounds),
}

/// A model's place in a level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stand {
    /// What stands here.
    pub prop: Prop,
    /// The middle of its cell.
    pub position: Vec2,
    /// The length of its longest side.
    pub size: f32,
    /// The height of its lowest point.
    pub lift: f32,
    /// Degrees counter-clockwise from above.
    pub turn: f32,
    /// Degrees a second.
    pub spin: f32,
}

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

/// A line of a file.
struct Line {
    number: usize,
    text: String,
}

impl Line {
    /// Every line, without the white space at its end.
    fn all(bytes: &[u8]) -> impl Iterator<Item = Self> {
        text::lines(bytes).zip(1..).map(|(line, number)| {
            let mut text = text::to_string(line);
            text.truncate(text.trim_end_matches(|c: char| c.is_whitespace() || c.is_control()).len());
            Self { number, text }
        })
    }

    /// An error that points at `part`, which is a slice of this line.
    fn fault(&self, part: &str, message: impl std::fmt::Display) -> Cause {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let column = self.text.get(..offset).map_or(0, |before| before.chars().count()) + 1;
        format!("line {}, column {column}: {message}", self.number).into()
    }
}
