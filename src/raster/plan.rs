//! What a pass works out about its draws before any is walked.

use super::draw::{Cull, Draw, Pass, State, Subject};
use super::screen::Viewport;
use super::shader::Program;
use crate::frame::{Blend, Probe};
use crate::mesh::Topology;
use crate::model::sampling::Store;

/// How primitives go through a tile.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Route {
    /// Leave a depth and an id, and be shaded if still visible at the end.
    Solid,
    /// The same, wherever their alpha is high enough.
    CutOut,
    /// Be shaded and merged fragment by fragment, in the order given.
    InOrder,
    /// Be sorted into layers for each sample, and mixed from far to near.
    Layered,
    /// Not at all.
    Nowhere,
}

/// A shader and its switches. All that one brush covers in a tile is shaded together.
pub(super) struct Brush<'a> {
    pub program: &'a dyn Program,
    pub state: State,
    pub topology: Topology,
    pub route: Route,
}

impl Brush<'_> {
    /// Half the width of its lines or points, in pixels.
    pub fn half_width(&self) -> f32 {
        let width = match self.topology {
            Topology::Triangles => 0.0,
            Topology::Lines => self.state.thickness,
            Topology::Points => self.state.point_size.unwrap_or(self.state.thickness),
        };
        if width > 0.0 { width.min(64.0) / 2.0 } else { 0.0 }
    }
}

/// A draw's place in its pass.
pub(super) struct Step<'a> {
    pub draw: &'a Draw<'a>,
    /// A mesh has one brush, and a model one for each of its looks.
    pub first_brush: u32,
    /// How many primitives come before it.
    pub first_primitive: u64,
    /// Neighbouring draws whose order does not matter have the same run, and are walked together.
    pub run: u32,
    /// How many pixels beyond its vertices it may cover.
    pub swell: f32,
    /// Whether what lies behind the depth buffer may be skipped.
    pub skips_hidden: bool,
}

pub(super) struct Plan<'a> {
    pub pass: &'a Pass,
    pub viewport: Viewport,
    pub probe: Option<&'a Probe>,
    pub store: &'a Store,
    pub steps: Vec<Step<'a>>,
    pub brushes: Vec<Brush<'a>>,
}

/// Neighbouring draws of one kind share a run, in which what is see-through comes last.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    AnyOrder,
    DepthOnly,
    ColourOnly,
    InOrder,
    /// It would come last anyway, so it joins a run of any kind.
    SeeThroughMesh,
}

impl Kind {
    fn of(Draw { subject, state }: &Draw) -> Self {
        match subject {
            _ if !state.keeps_nearest() => Self::InOrder,
            _ if !state.colour_write => Self::DepthOnly,
            Subject::Mesh(..) if state.blend.is_see_through() => Self::SeeThroughMesh,
            _ if !state.depth_write => Self::ColourOnly,
            _ => Self::AnyOrder,
        }
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        pass: &'a Pass,
        draws: &'a [Draw<'a>],
        viewport: Viewport,
        probe: Option<&'a Probe>,
        store: &'a Store,
    ) -> Self {
        let mut plan = Self {
            pass,
            viewport,
            probe,
            store,
            steps: Vec::with_capacity(draws.len()),
            brushes: Vec::new(),
        };
        let (mut first_primitive, mut run, mut before) = (0u64, 0, None);
        for draw in draws {
            let first_brush = plan.brushes.len();
            plan.add_brushes(draw);
            let (brushes, state, kind) = (&plan.brushes[first_brush..], &draw.state, Kind::of(draw));
            run += u32::from(before.replace(kind) != Some(kind) && kind != Kind::SeeThroughMesh);
            plan.steps.push(Step {
                draw,
                first_brush: first_brush as u32,
                first_primitive,
                run,
                swell: brushes.iter().map(|brush| 1.5 * brush.half_width()).fold(0.0, f32::max),
                skips_hidden: pass.skip_hidden
                    && probe.is_none()
                    && state.keeps_nearest()
                    && state.depth_bias == Default::default(),
            });
            first_primitive = first_primitive.saturating_add(draw.primitive_count());
        }
        plan
    }

    fn add_brushes(&mut self, draw: &'a Draw<'a>) {
        let is_watched = self.probe.is_some();
        let brush =
            |program, state, topology| Brush { program, route: route(&state, is_watched), state, topology };
        match &draw.subject {
            Subject::Mesh(mesh, program) => {
                self.brushes.push(brush(*program, draw.state.clone(), mesh.topology()))
            }
            Subject::Model(posed) => {
                let model = posed.pose.model();
                if draw.state.sampling.is_none() {
                    posed.pose.bend();
                }
                self.brushes.extend(model.looks().iter().zip(&posed.programs).map(|(look, &program)| {
                    let (material, cull) = (&model.materials()[look.material], draw.state.cull);
                    let cull = if cull == Cull::Auto && material.single_sided { Cull::Back } else { cull };
                    let blend = (posed.blend_of)(material);
                    let brush = brush(
                        program,
                        State { blend: blend.unwrap_or_default(), cull, ..draw.state.clone() },
                        look.topology,
                    );
                    if blend.is_some() { brush } else { Brush { route: Route::Nowhere, ..brush } }
                }));
            }
        }
    }
}

fn route(state: &State, is_watched: bool) -> Route {
    match state.blend {
        _ if !state.keeps_nearest() => Route::InOrder,
        blend if blend.is_see_through() && state.colour_write => Route::Layered,
        _ if is_watched || !state.depth_write || state.scissor.is_some() => Route::InOrder,
        Blend::Opaque => Route::Solid,
        Blend::CutOut(_) => Route::CutOut,
        Blend::Alpha | Blend::Add | Blend::Multiply => Route::InOrder,
    }
}
