//! What is being drawn, and how.

use std::ops::Range;

use crate::frame::{Colour, Probe};
use crate::raycast::Level;
use crate::raycast::eye::Lens;

/// What walls, floors and sprites show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Surfaces {
    /// Their textures.
    #[default]
    Textured,
    /// Their textures, less filtered and fading to black: for text, which has few pixels to spare.
    Stark,
    /// One colour each, shaded by side and distance.
    Flat,
    /// One hue for walls that face north or south and another for east or west: for text.
    Hues,
    /// A hue for each way that a wall can face: for text.
    Compass,
    /// The edges of their cells.
    Wireframe,
    /// Their normal in view space.
    Normals,
}

/// How to draw a level.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// What surfaces show.
    pub surfaces: Surfaces,
    /// Stands in for the sky, except behind textured and flat surfaces.
    pub background: Colour,
    /// Off, sprites paint over walls.
    pub depth_test: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { surfaces: Surfaces::Textured, background: Colour::BLACK, depth_test: true }
    }
}

/// What every step needs to know about the picture.
pub(super) struct Stage<'a> {
    pub level: &'a Level,
    pub lens: Lens,
    pub look: Look,
    pub probe: Option<&'a Probe>,
}

pub(super) fn overlap(a: &Range<usize>, b: Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}
