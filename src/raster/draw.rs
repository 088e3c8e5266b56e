//! What to draw, and how.

use std::ops::Range;

use super::mesh::Mesh;
use super::program::Program;
use super::shader::Shader;
use crate::frame::{Colour, DepthScale};

/// What a fragment's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Blend {
    /// Nothing.
    #[default]
    Opaque,
    /// Below this alpha the fragment is dropped, and otherwise it is opaque.
    CutOut(f32),
    /// The fragment is mixed with what is behind it. With the depth test on, neighbouring draws of
    /// this kind are sorted together, from the farthest triangle to the nearest, and never hide one another.
    Alpha,
}

/// Which triangles to skip. The front is the side from which the corners run counter-clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    /// Skip the backs of a model's single-sided materials, and nothing else.
    #[default]
    Auto,
    /// Draw both sides.
    None,
    /// Skip those that face away.
    Back,
    /// Skip those that face the eye.
    Front,
}

/// How many places in each pixel are tested for coverage and depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Samples {
    /// The centre.
    #[default]
    One,
    /// Four, for smooth edges. Each triangle is still shaded once a pixel.
    Four,
}

/// How the pixels inside a triangle are found. Both ways find the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fill {
    /// Edge functions, 4x4 pixels at a time.
    #[default]
    Tiled,
    /// One span of a row at a time: slow, and the one to read first.
    Scanline,
}

/// What all the draws of one [`Renderer::render`](super::Renderer::render) have in common.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// The background to start from. `None` draws over, and behind, what the target holds.
    pub clear: Option<Colour>,
    /// What the depth buffer's numbers are to mean. By default the first draw's projection decides, and
    /// if that is parallel, distances run from 0 at its near plane to 1 at its far one.
    pub depth: Option<DepthScale>,
    /// Multisampling.
    pub samples: Samples,
    /// The coverage step.
    pub fill: Fill,
    /// Skips clusters that are already hidden. The picture is the same without it.
    pub skip_hidden: bool,
    /// Draws only this many primitives, counted through all the draws.
    pub limit: usize,
}

impl Default for Pass {
    fn default() -> Self {
        Self {
            clear: Some(Colour::BLACK),
            depth: None,
            samples: Samples::One,
            fill: Fill::Tiled,
            skip_hidden: true,
            limit: usize::MAX,
        }
    }
}

/// The switches of one draw.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// Which side of its triangles to skip.
    pub cull: Cull,
    /// Makes clockwise the front, for a mesh that its matrix mirrors.
    pub mirrored: bool,
    /// What alpha does.
    pub blend: Blend,
    /// Drops fragments that are not nearer than what is there.
    pub depth_test: bool,
    /// Records the depth of the fragments that are kept.
    pub depth_write: bool,
    /// The only columns and rows that may change.
    pub scissor: Option<[Range<usize>; 2]>,
    /// The width of lines and points in pixels, up to 64.
    pub thickness: f32,
}

impl Default for State {
    fn default() -> Self {
        Self {
            cull: Cull::Auto,
            mirrored: false,
            blend: Blend::Opaque,
            depth_test: true,
            depth_write: true,
            scissor: None,
            thickness: 1.0,
        }
    }
}

impl State {
    pub(super) fn half_thickness(&self) -> f32 {
        if self.thickness > 0.0 { self.thickness.min(64.0) / 2.0 } else { 0.0 }
    }
}

/// A mesh, the shader that colours it, and the switches that apply.
#[derive(Clone)]
pub struct Draw<'a> {
    pub(super) mesh: &'a Mesh,
    pub(super) program: &'a dyn Program,
    /// Opaque, two-sided and depth-tested, unless changed.
    pub state: State,
}

impl<'a> Draw<'a> {
    /// Draws `mesh` with `shader`.
    pub fn new(mesh: &'a Mesh, shader: &'a impl Shader) -> Self {
        Self { mesh, program: shader, state: State::default() }
    }

    /// The same draw with other switches.
    pub fn with(self, state: State) -> Self {
        Self { state, ..self }
    }

    /// The mesh that is drawn.
    pub fn mesh(&self) -> &'a Mesh {
        self.mesh
    }
}
