//! The settings that every scene shares.

use crate::frame::DrawMode;
use crate::raster::{Cull, Fill, Samples};
use crate::scenes::{Setting, Shot, choice};

/// What is made of a scene's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewKind {
    Colour,
    Depth,
    /// Colour and depth side by side.
    Split,
    Overdraw,
    Wireframe,
    Normals,
    Ascii,
}
choice!(ViewKind {
    Colour: "colour",
    Depth: "depth",
    Split: "split",
    Overdraw: "overdraw",
    Wireframe: "wireframe",
    Normals: "normals",
    Ascii: "ascii",
});
choice!(Cull { Auto: "auto", None: "none", Back: "back", Front: "front" });
choice!(Samples { One: "1", Four: "4" });
choice!(Fill { Tiled: "tiled", Scanline: "scanline" });

#[derive(Clone, Debug, PartialEq)]
pub struct Controls {
    pub view: ViewKind,
    pub pixel_scale: u32,
    /// Whether to list the fragments of one pixel.
    pub inspect: bool,
    pub shot: Shot,
    /// How many primitives to draw, out of those that the scene last offered.
    triangles: u32,
    offered: u32,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            view: ViewKind::Colour,
            pixel_scale: 1,
            inspect: false,
            shot: Shot::default(),
            triangles: u32::MAX,
            offered: u32::MAX,
        }
    }
}

impl Controls {
    pub fn settings(&mut self) -> Vec<Setting<'_>> {
        let shot = &mut self.shot;
        vec![
            Setting::choice("view", &mut self.view, "What to show").key('v'),
            Setting::switch("depth-test", &mut shot.depth_test, "Keep the nearest fragment, not the last")
                .key('z'),
            Setting::switch("inspect", &mut self.inspect, "List the fragments of the pixel that you click")
                .key('i'),
            Setting::count("triangles", &mut self.triangles, 0..=self.offered, "Draw only the first so many"),
            Setting::whole("pixel-scale", &mut self.pixel_scale, 1..=32, "The side of a pixel"),
            Setting::choice("msaa", &mut shot.samples, "Samples a pixel"),
            Setting::choice("cull", &mut shot.cull, "Which side of triangles to skip"),
            Setting::choice("fill", &mut shot.fill, "How a triangle's pixels are found"),
            Setting::backdrop("background", &mut shot.background, "The colour behind everything"),
        ]
    }

    /// The defaults, for the same scene.
    pub fn defaults(&self) -> Self {
        Self { triangles: self.offered, offered: self.offered, ..Self::default() }
    }

    /// Goes to a moment, and `turn` of the way round the subject.
    pub fn go_to(&mut self, turn: f64, time: f64) {
        (self.shot.turn, self.shot.time) = ((360.0 * turn) as f32, time);
    }

    /// Draws every primitive again, as a new scene should.
    pub fn lift_limit(&mut self) {
        (self.triangles, self.offered) = (u32::MAX, u32::MAX);
    }

    /// What to ask the scene for.
    pub(super) fn shot(&self) -> Shot {
        let mode = match self.view {
            ViewKind::Wireframe => DrawMode::Wireframe,
            ViewKind::Normals => DrawMode::Normals,
            _ => DrawMode::Shaded,
        };
        let limit = if self.triangles < self.offered { self.triangles as usize } else { usize::MAX };
        Shot { mode, limit, ..self.shot }
    }

    /// Fits the limit's slider to what was just drawn. At its end it stays at its end.
    pub(super) fn note_offered(&mut self, primitives: usize) {
        let offered = primitives.try_into().unwrap_or(u32::MAX);
        self.triangles = if self.triangles < self.offered { self.triangles.min(offered) } else { offered };
        self.offered = offered;
    }
}
