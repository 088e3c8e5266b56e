//! What a scene draws on, and what it is asked to draw.

use std::sync::Arc;

use crate::frame::{Colour, DepthScale, DrawMode, Frame};
use crate::raster::{Cull, Draw, Pass, Renderer, Samples, State, Tally};
use crate::stock::{Diagnostic, Environment, Style};
use crate::view::Legend;
use crate::view::marks::Mark;

/// How the pixels inside a triangle are found. Both ways find the same ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// By testing those of a box against the three edges.
    Tiled,
    /// By [`scanline`](crate::scanline), one row at a time. Only the cube and the pyramids offer it.
    Scanline,
}

/// Everything about one picture that is not the scene's own to decide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// The moment of the animation, in seconds.
    pub time: f64,
    /// Degrees by which to turn the eye about its target, or the player, counter-clockwise from above.
    pub turn: f32,
    /// What surfaces show.
    pub mode: DrawMode,
    /// Set when the colours are to be read as data, so that nothing may be added to them.
    pub diagnostic: Option<Diagnostic>,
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
            diagnostic: None,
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
        let Self { samples, limit, .. } = *self;
        Pass { clear: Some(self.background), depth: Some(depth), samples, limit, ..Pass::default() }
    }

    /// The stock shader's style for this shot.
    pub fn style(&self) -> Style {
        let state = State { cull: self.cull, depth_test: self.depth_test, ..State::default() };
        Style { mode: self.mode, diagnostic: self.diagnostic, state, ..Style::default() }
    }
}

/// Which parts of the [`Shot`] could have changed a picture, so that the panel can leave out the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Heeded {
    pub samples: bool,
    pub cull: bool,
    pub fill: bool,
}

/// A frame, and the renderer that draws meshes into it.
#[derive(Default)]
pub struct Canvas {
    /// The picture and its depth.
    pub frame: Frame,
    /// How many triangles, lines and points have been offered since this was last zeroed.
    pub primitives: usize,
    /// The light for physically based shading, in place of the studio.
    pub environment: Option<Arc<Environment>>,
    pub(crate) heeded: Heeded,
    /// A diagram to go over the picture.
    pub(crate) marks: Vec<Mark>,
    /// What the picture's colours mean.
    pub(crate) legend: Option<Legend>,
    renderer: Renderer,
}

impl Canvas {
    /// A canvas with an empty frame of this size.
    pub fn new(width: usize, height: usize) -> Self {
        Self { frame: Frame::new(width, height), ..Self::default() }
    }

    /// Forgets all that the last picture left, apart from the frame.
    pub(crate) fn start_picture(&mut self) {
        (self.primitives, self.heeded, self.legend) = Default::default();
        self.marks.clear();
    }

    /// What the last pass came to.
    pub fn tally(&self) -> Tally {
        self.renderer.tally()
    }

    /// Draws a pass into the frame.
    pub fn render(&mut self, pass: &Pass, draws: &[Draw]) {
        self.primitives += draws.iter().map(|draw| draw.primitive_count() as usize).sum::<usize>();
        (self.heeded.samples, self.heeded.cull) = (true, true);
        self.renderer.render(&mut self.frame, pass, draws);
    }
}
