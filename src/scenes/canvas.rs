//! What a scene draws on, and what it is asked to draw.

use crate::frame::{Colour, DepthScale, DrawMode, Frame};
use crate::raster::{Cull, Draw, Fill, Pass, Renderer, Samples, State};
use crate::stock::Style;

/// Everything about one picture that is not the scene's own to decide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// The moment of the animation, in seconds.
    pub time: f64,
    /// Degrees by which to turn the eye about its target, or the player, counter-clockwise from above.
    pub turn: f32,
    /// What surfaces show.
    pub mode: DrawMode,
    /// Whether the picture will become characters, two of its rows to each.
    pub for_ascii: bool,
    /// What shows where nothing is drawn.
    pub background: Colour,
    /// Multisampling, for meshes.
    pub samples: Samples,
    /// Which side of triangles to skip.
    pub cull: Cull,
    /// The coverage step.
    pub fill: Fill,
    /// Off, whatever is drawn last wins.
    pub depth_test: bool,
    /// How many triangles to draw.
    pub limit: usize,
}

impl Default for Shot {
    fn default() -> Self {
        Self {
            time: 0.0,
            turn: 0.0,
            mode: DrawMode::Shaded,
            for_ascii: false,
            background: Colour::hex(0x22262f),
            samples: Samples::Four,
            cull: Cull::Auto,
            fill: Fill::Tiled,
            depth_test: true,
            limit: usize::MAX,
        }
    }
}

impl Shot {
    /// What shows behind characters. Thin strokes need a darker default than solid shapes do.
    pub fn paper(&self) -> Colour {
        if self.background == Self::default().background { Colour::hex(0x0a0c10) } else { self.background }
    }

    /// A pass that clears the frame and obeys this shot.
    pub fn pass(&self, depth: DepthScale) -> Pass {
        let Self { samples, fill, limit, .. } = *self;
        Pass { clear: Some(self.background), depth: Some(depth), samples, fill, limit, ..Pass::default() }
    }

    /// The stock shader's style for this shot.
    pub fn style(&self) -> Style {
        let state = State { cull: self.cull, depth_test: self.depth_test, ..State::default() };
        Style { mode: self.mode, state, ..Style::default() }
    }
}

/// A frame, and the renderer that draws meshes into it.
#[derive(Default)]
pub struct Canvas {
    /// The picture and its depth.
    pub frame: Frame,
    /// How many triangles, lines and points have been offered since this was last zeroed.
    pub primitives: usize,
    renderer: Renderer,
}

impl Canvas {
    /// A canvas with an empty frame of this size.
    pub fn new(width: usize, height: usize) -> Self {
        Self { frame: Frame::new(width, height), ..Self::default() }
    }

    /// Draws a pass into the frame.
    pub fn render(&mut self, pass: &Pass, draws: &[Draw]) {
        self.primitives += draws.iter().map(|draw| draw.mesh().primitive_count()).sum::<usize>();
        self.renderer.render(&mut self.frame, pass, draws);
    }
}
