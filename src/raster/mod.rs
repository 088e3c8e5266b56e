//! The triangle pipeline. [`crate::reference`] does the same job in one short file.
//!
//! A pass first makes a `plan` of its draws. Each folder is then one stage:
//!
//! 1. `geometry` walks each draw's nodes and boxes from near to far. It drops what is out of view or
//!    faces away, and files the rest by where it lies on the `screen`.
//! 2. `tiles` of 64x64 pixels are drawn on all threads. Each carries the walk on, leaving out what is hidden,
//!    and with [`Sampling`] taking samples in place of what is too fine to see.
//! 3. `coverage` finds the samples inside each cluster that is reached. They get a depth and an id.
//! 4. `shader` colours what is still visible at the end, packed by material. What is see-through is
//!    shaded after that, as it is covered.

mod coverage;
mod draw;
mod geometry;
mod plan;
mod screen;
mod shader;
mod tiles;

pub use draw::{Cull, DepthBias, Draw, Pass, Samples, Sampling, State};
pub(crate) use shader::Program;
pub use shader::{
    Held, InView, Interpolation, MAX_VARYINGS, PerPixel, Pixel, Pixels, Shade, Shader, Stretch, Surface,
    Varyings, Vertex,
};

use std::time::Duration;

use rayon::prelude::*;

use self::geometry::Bins;
use self::plan::Plan;
use self::screen::{TILE, Viewport};
use self::tiles::Worker;
use crate::frame::{DepthScale, Target};
use crate::model::sampling::Store;

/// What a pass came to. Something that reaches into several tiles is counted in each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// The triangles, lines and points that were not dropped by their boxes.
    pub primitives: u64,
    /// The [samples](Sampling) that were not.
    pub samples: u64,
    /// How long it took to make new samples, over all threads.
    pub making: Duration,
    /// Whether that took over [`Sampling::patience`], so that the next pass will look better.
    pub is_rough: bool,
    /// About how many bytes the renderer keeps samples in.
    pub kept_bytes: usize,
}

/// Draws meshes, on the threads of the current rayon pool. Keep one: it reuses its working memory.
#[derive(Default)]
pub struct Renderer {
    bins: Bins,
    store: Store,
    tally: Tally,
    single_sampled: Vec<Worker<1>>,
    multisampled: Vec<Worker<4>>,
}

impl Renderer {
    /// A renderer with nothing allocated yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws `draws` into a `&mut` [`Frame`](crate::Frame) or a [`Target`]. The picture does not
    /// depend on the number of threads.
    pub fn render<'a>(&mut self, target: impl Into<Target<'a>>, pass: &Pass, draws: &[Draw]) {
        self.render_to(target.into(), pass, draws);
    }

    /// What the last pass came to.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    fn render_to(&mut self, target: Target, pass: &Pass, draws: &[Draw]) {
        let ((width, height), probe) = (target.size(), target.probe());
        let samples = if pass.samples == Samples::Four && probe.is_none() { 4 } else { 1 };
        let viewport =
            Viewport::new(width, height, pass.depth.unwrap_or_else(|| depth_scale_for(draws)), samples);
        let is_sampled = draws.iter().any(|draw| draw.state.sampling.is_some());
        if is_sampled {
            self.store.begin_pass();
        }
        let (plan, store) = (Plan::new(pass, draws, viewport, probe, &self.store), &self.store);
        self.bins.fill(&plan);
        let [primitives, samples] = match samples {
            1 => draw_tiles(&mut self.single_sampled, &plan, &self.bins, target),
            _ => draw_tiles(&mut self.multisampled, &plan, &self.bins, target),
        };
        let (making, is_rough) =
            if is_sampled { (store.spent(), !store.is_complete()) } else { Default::default() };
        self.tally = Tally { primitives, samples, making, is_rough, kept_bytes: store.bytes() };
    }
}

fn depth_scale_for(draws: &[Draw]) -> DepthScale {
    let is_parallel = draws.first().is_some_and(Draw::is_parallel);
    if is_parallel { DepthScale::Parallel { near: 0.0, far: 1.0 } } else { DepthScale::Perspective }
}

/// Counts the primitives and the samples that it draws.
fn draw_tiles<const SAMPLES: usize>(
    workers: &mut Vec<Worker<SAMPLES>>,
    plan: &Plan,
    bins: &Bins,
    target: Target,
) -> [u64; 2] {
    let varyings = plan.brushes.iter().map(|brush| brush.program.varyings()).max().unwrap_or(0);
    let regions = target.into_regions(plan.viewport.depth, TILE, TILE);
    // Taken out meanwhile, so that a shader's panic leaves no half-drawn tile for the next pass.
    let mut busy = std::mem::take(workers);
    busy.resize_with(rayon::current_num_threads(), Worker::default);
    let counts =
        busy.par_iter_mut().with_max_len(1).map(|worker| worker.work(plan, bins, &regions, varyings));
    let total = counts.reduce(|| [0; 2], |[a, b], [c, d]| [a + c, b + d]);
    *workers = busy;
    total
}
