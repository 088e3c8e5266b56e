//! The triangle pipeline. [`crate::reference`] does the same job in one short file.
//!
//! A pass first makes a `plan` of its draws. Each folder is then one stage:
//!
//! 1. `geometry` walks each draw's nodes and boxes from near to far. It drops what is out of view or
//!    faces away, and files the rest by where it lies on the `screen`.
//! 2. `tiles` of 64x64 pixels are drawn on all threads. Each carries the walk on, leaving out what is hidden.
//! 3. `coverage` finds the samples inside each cluster that is reached. They get a depth and an id.
//! 4. `shader` colours what is still visible at the end, packed by material.

mod coverage;
mod draw;
mod geometry;
mod plan;
mod screen;
mod shader;
mod tiles;

pub use draw::{Cull, DepthBias, Draw, Pass, Samples, State};
pub(crate) use shader::Program;
pub use shader::{
    InView, Interpolation, MAX_VARYINGS, PerPixel, Pixel, Pixels, Shade, Shader, Surface, Varyings, Vertex,
};

use rayon::prelude::*;

use self::geometry::Bins;
use self::plan::Plan;
use self::screen::{TILE, Viewport};
use self::tiles::Worker;
use crate::frame::{DepthScale, Target};

/// Draws meshes, on the threads of the current rayon pool. Keep one: it reuses its working memory.
#[derive(Default)]
pub struct Renderer {
    bins: Bins,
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

    fn render_to(&mut self, target: Target, pass: &Pass, draws: &[Draw]) {
        let ((width, height), probe) = (target.size(), target.probe());
        let samples = if pass.samples == Samples::Four && probe.is_none() { 4 } else { 1 };
        let viewport =
            Viewport::new(width, height, pass.depth.unwrap_or_else(|| depth_scale_for(draws)), samples);
        let plan = Plan::new(pass, draws, viewport, probe);
        self.bins.fill(&plan);
        match samples {
            1 => draw_tiles(&mut self.single_sampled, &plan, &self.bins, target),
            _ => draw_tiles(&mut self.multisampled, &plan, &self.bins, target),
        }
    }
}

fn depth_scale_for(draws: &[Draw]) -> DepthScale {
    let is_parallel = draws.first().is_some_and(Draw::is_parallel);
    if is_parallel { DepthScale::Parallel { near: 0.0, far: 1.0 } } else { DepthScale::Perspective }
}

fn draw_tiles<const SAMPLES: usize>(
    workers: &mut Vec<Worker<SAMPLES>>,
    plan: &Plan,
    bins: &Bins,
    target: Target,
) {
    let varyings = plan.brushes.iter().map(|brush| brush.program.varyings()).max().unwrap_or(0);
    let regions = target.into_regions(plan.viewport.depth, TILE, TILE);
    // Taken out meanwhile, so that a shader's panic leaves no half-drawn tile for the next pass.
    let mut busy = std::mem::take(workers);
    busy.resize_with(rayon::current_num_threads(), Worker::default);
    busy.par_iter_mut().with_max_len(1).for_each(|worker| worker.work(plan, bins, &regions, varyings));
    *workers = busy;
}
