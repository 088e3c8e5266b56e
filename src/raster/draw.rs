//! What to draw, and how.

use std::ops::Range;
use std::time::Duration;

use glam::{DAffine3, Mat4};

use super::shader::{Program, Shader};
use crate::frame::{Blend, Colour, Compare, DepthScale};
use crate::mesh::Mesh;
use crate::model::{Material, Pose, View};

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

/// Moves a draw's depths toward the eye, as a decal needs, or with negative values away, as a shadow map does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthBias {
    /// By this share of each primitive's nearness. A few times `1e-5` is enough to win a tie.
    pub share: f32,
    /// And by as much as a triangle's depth changes over this many pixels.
    pub pixels: f32,
}

/// Draws the parts of a model that are finer than the pixels from samples of their surfaces.
///
/// A frame's time then goes by its pixels, and hardly by the size of the model. The [`Renderer`](super::Renderer)
/// makes samples when it first needs them. A mesh that a pose bends is drawn from fewer vertices instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    /// About how many pixels apart samples may be. Points need a [width](Self::point_size) to match.
    pub grain: f32,
    /// How many layers of loose things, such as leaves, are kept within one grain. Fewer are quicker, and let
    /// more show through.
    pub layers: u8,
    /// Whether the whole model is foliage. Its small things then need not keep their shapes, and whatever could only
    /// show through chinks may be left out.
    pub is_foliage: bool,
    /// After making samples for this long, over all threads, a pass makes do with others. Without it, the
    /// same draws always give the same picture.
    pub patience: Option<Duration>,
}

impl Sampling {
    /// How wide points must be to leave no gaps. Those of neighbouring cells can be two grains apart.
    pub fn point_size(&self) -> f32 {
        2.0 * self.grain
    }
}

impl Default for Sampling {
    /// Samples for triangles of about a pixel or less.
    fn default() -> Self {
        Self { grain: 2.0, layers: 3, is_foliage: false, patience: None }
    }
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
    /// Skips whole clusters that face away or are already hidden. The picture is the same without it.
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
    /// Drops the fragments that fail `depth_compare`.
    pub depth_test: bool,
    /// Which fragments pass the depth test.
    pub depth_compare: Compare,
    /// Applies before the test.
    pub depth_bias: DepthBias,
    /// Off, only depth is drawn, and the pixel stage runs only if alpha matters.
    pub colour_write: bool,
    /// Records the depth of the fragments that are kept.
    pub depth_write: bool,
    /// The only columns and rows that may change.
    pub scissor: Option<[Range<usize>; 2]>,
    /// The width of lines and points in pixels, up to 64.
    pub thickness: f32,
    /// The width of points, where it is not that of lines.
    pub point_size: Option<f32>,
    /// For a model. Without it, every primitive is drawn.
    pub sampling: Option<Sampling>,
}

impl State {
    /// Whether it has the usual depth test.
    pub(super) fn keeps_nearest(&self) -> bool {
        self.depth_test && self.depth_compare == Compare::Nearer
    }
}

impl Default for State {
    fn default() -> Self {
        Self {
            cull: Cull::Auto,
            mirrored: false,
            blend: Blend::Opaque,
            depth_test: true,
            depth_compare: Compare::Nearer,
            depth_bias: DepthBias::default(),
            colour_write: true,
            depth_write: true,
            scissor: None,
            thickness: 1.0,
            point_size: None,
            sampling: None,
        }
    }
}

/// A mesh or a model, the shader that colours it, and the switches that apply.
#[derive(Clone)]
pub struct Draw<'a> {
    pub(super) subject: Subject<'a>,
    /// Opaque, two-sided and depth-tested, unless changed. In a model, each material has its own `blend`.
    pub state: State,
}

#[derive(Clone)]
pub(super) enum Subject<'a> {
    Mesh(&'a Mesh, &'a dyn Program),
    Model(Box<Posed<'a>>),
}

#[derive(Clone)]
pub(super) struct Posed<'a> {
    pub pose: &'a Pose<'a>,
    pub view_from_model: DAffine3,
    pub clip_from_view: Mat4,
    pub is_view_mirrored: bool,
    /// One for each of the model's looks.
    pub programs: Vec<&'a dyn Program>,
    /// How each material blends, if it is drawn.
    pub blend_of: fn(&Material) -> Option<Blend>,
}

impl Posed<'_> {
    #[inline(always)]
    pub fn clip_from(&self, view_from_local: &DAffine3) -> Mat4 {
        self.clip_from_view * Mat4::from(view_from_local.as_affine3a())
    }
}

impl<'a> Draw<'a> {
    /// Draws `mesh` with `shader`.
    pub fn new(mesh: &'a Mesh, shader: &'a impl Shader) -> Self {
        Self { subject: Subject::Mesh(mesh, shader), state: State::default() }
    }

    /// Draws every instance in a model with `shader`. The renderer places the vertices, and passes over
    /// the shader's clip position. [`Vertex::in_view`](super::Vertex::in_view) has each instance's matrices.
    pub fn posed(
        pose: &'a Pose<'a>,
        world_from_model: DAffine3,
        view: &View,
        shader: &'a impl Shader,
    ) -> Self {
        Self::with_programs(
            pose,
            world_from_model,
            view,
            vec![shader as &dyn Program; pose.model().looks().len()],
        )
    }

    pub(crate) fn with_programs(
        pose: &'a Pose<'a>,
        world_from_model: DAffine3,
        view: &View,
        programs: Vec<&'a dyn Program>,
    ) -> Self {
        let view_from_world = view.precise_view_from_world();
        let posed = Posed {
            pose,
            view_from_model: view_from_world * world_from_model,
            clip_from_view: view.clip_from_view,
            is_view_mirrored: view_from_world.matrix3.determinant() < 0.0,
            programs,
            blend_of: |material| Some(material.blend),
        };
        Self { subject: Subject::Model(posed.into()), state: State::default() }
    }

    /// Puts one shader in the place of those that it has.
    pub fn shade_with(&mut self, shader: &'a impl Shader) {
        match &mut self.subject {
            Subject::Mesh(_, program) => *program = shader,
            Subject::Model(posed) => posed.programs.fill(shader),
        }
    }

    /// The same draw with other switches.
    pub fn with(self, state: State) -> Self {
        Self { state, ..self }
    }

    /// The same draw of a model, with another blend for each material. Those that get none are left out.
    pub fn blending(mut self, blend_of: fn(&Material) -> Option<Blend>) -> Self {
        if let Subject::Model(posed) = &mut self.subject {
            posed.blend_of = blend_of;
        }
        self
    }

    /// How many triangles, lines and points it stands for.
    pub fn primitive_count(&self) -> u64 {
        match &self.subject {
            Subject::Mesh(mesh, _) => mesh.primitive_count() as u64,
            Subject::Model(posed) => posed.pose.counts().primitives(),
        }
    }

    /// Whether distance changes no sizes.
    pub(super) fn is_parallel(&self) -> bool {
        match &self.subject {
            Subject::Mesh(_, program) => program.is_parallel(),
            Subject::Model(posed) => posed.clip_from_view.row(3).truncate() == glam::Vec3::ZERO,
        }
    }
}
