//! The settings that every scene shares.

use glam::Vec2;

use crate::frame::DrawMode;
use crate::raster::{Cull, Samples};
use crate::scenes::{Fill, Heeded, Setting, Shot, choice};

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

/// What the last picture was like, which says which settings are of use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Drawn {
    pub heeded: Heeded,
    /// Whether the scene chose the size of its own pixels.
    pub has_grid: bool,
    /// Whether each pixel has room for a number.
    pub has_large_pixels: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Controls {
    pub view: ViewKind,
    pub pixel_scale: u32,
    /// Whether to list the fragments of one pixel.
    pub inspect: bool,
    /// Whether to plot the depths of one row.
    pub graph: bool,
    /// That pixel and row, as a share of the scene's picture.
    pub(super) picked: Vec2,
    pub numbers: bool,
    pub(super) drawn: Drawn,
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
            graph: false,
            picked: Vec2::splat(0.5),
            numbers: false,
            drawn: Drawn::default(),
            shot: Shot::default(),
            triangles: u32::MAX,
            offered: u32::MAX,
        }
    }
}

impl Controls {
    /// The defaults of the window and the terminal.
    pub fn for_a_person() -> Self {
        Self { numbers: true, ..Self::default() }
    }

    pub fn settings(&mut self) -> Vec<Setting<'_>> {
        let Drawn { heeded, has_grid, has_large_pixels } = self.drawn;
        let (is_probed, has_primitives) = (self.is_probed(), self.offered > 0);
        let (shot, Vec2 { x, y }) = (&mut self.shot, &mut self.picked);
        let leading = [
            Setting::choice("view", &mut self.view, "What to show").key('v'),
            Setting::switch("depth-test", &mut shot.depth_test, "Keep the nearest fragment, not the last")
                .key('z'),
            Setting::switch("inspect", &mut self.inspect, "List the fragments of the pixel that you click")
                .key('i'),
        ];
        let minor = [
            Setting::switch("graph", &mut self.graph, "Plot z and 1/z along the row that you click"),
            Setting::number("pick-x", x, 0.0..=1.0, "How far across that click is").shown_if(false),
            Setting::number("pick-y", y, 0.0..=1.0, "How far down it is").shown_if(false),
            Setting::count("triangles", &mut self.triangles, 0..=self.offered, "Draw only the first so many")
                .shown_if(has_primitives),
            Setting::whole("pixel-scale", &mut self.pixel_scale, 1..=64, "The side of a pixel")
                .shown_if(!has_grid),
            Setting::switch("numbers", &mut self.numbers, "Write each large pixel's distance on it")
                .shown_if(has_large_pixels),
            Setting::choice("msaa", &mut shot.samples, "Samples a pixel")
                .shown_if(heeded.samples && !is_probed),
            Setting::choice("cull", &mut shot.cull, "Which side of triangles to skip").shown_if(heeded.cull),
            Setting::choice("fill", &mut shot.fill, "How a triangle's pixels are found")
                .shown_if(heeded.fill),
            Setting::backdrop("background", &mut shot.background, "The colour behind everything"),
        ];
        leading.into_iter().chain(minor.map(Setting::minor)).collect()
    }

    /// `defaults`, for the same scene and moment.
    pub fn reset_to(&self, defaults: Self) -> Self {
        let shot = Shot { time: self.shot.time, ..defaults.shot };
        Self { triangles: self.offered, offered: self.offered, drawn: self.drawn, shot, ..defaults }
    }

    /// From a share of the whole picture's size to one of the scene's. In the split view, either half serves.
    pub(super) fn within_pane(&self, point: Vec2) -> Vec2 {
        (point * Vec2::new(if self.view == ViewKind::Split { 2.0 } else { 1.0 }, 1.0)).fract_gl()
    }

    /// Takes a click, as a share of the whole picture's size. Says whether anything wanted it.
    pub fn pick(&mut self, point: Vec2) -> bool {
        if self.inspect || self.graph {
            self.picked = self.within_pane(point);
        }
        self.inspect || self.graph
    }

    pub fn shows_numbers(&self) -> bool {
        self.numbers && self.drawn.has_large_pixels
    }

    /// Whether every fragment is reported, which takes one sample a pixel.
    pub(super) fn is_probed(&self) -> bool {
        self.inspect || self.view == ViewKind::Overdraw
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
