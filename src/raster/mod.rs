//! The triangle pipeline.
//!
//! A [`Mesh`] is cut into clusters of a few dozen triangles when it is made. A pass then takes two
//! steps, each on all threads:
//!
//! 1. **Bin.** Run the vertex stage to find each cluster's box on the screen (`bin`), clipping the few
//!    triangles that pass behind the eye (`clip`).
//! 2. **Draw tiles** of 64x64 pixels, each in one thread's cache (`worker`). For every cluster that
//!    touches the tile and is not yet hidden: put its triangles together (`assemble`), turn them into
//!    edge functions (`setup`), and find the samples inside (`cover`, or the plainer `scanline`).
//!
//! Opaque triangles leave only a depth and an id (`opaque`), and what is left visible is shaded once
//! (`deferred`). Other draws are shaded and merged fragment by fragment (`ordered`). Either way the
//! pixel stage gets its varyings from `interpolate`.

mod assemble;
mod bin;
mod bounds;
mod clip;
mod closure;
mod cluster;
mod cover;
mod deferred;
mod draw;
mod id;
mod interpolate;
mod mesh;
mod opaque;
mod ordered;
mod pixel;
mod program;
mod scanline;
mod setup;
mod shader;
mod stages;
mod tile;
mod viewport;
mod worker;

pub use bounds::Bounds;
pub use closure::{PerPixel, Surface};
pub use draw::{Blend, Cull, Draw, Fill, Pass, Samples, State};
pub use mesh::{Geometry, Mesh, Topology, Vertex};
pub use pixel::Pixel;
pub use shader::{Interpolation, MAX_VARYINGS, Shader, Varyings};

use rayon::prelude::*;

use self::bin::{Bin, Binning, Share};
use self::stages::Context;
use self::tile::TILE;
use self::viewport::Viewport;
use self::worker::Worker;
use crate::frame::{DepthScale, Target};

/// Draws meshes, on the threads of the current rayon pool. Keep one: it reuses its working memory.
#[derive(Default)]
pub struct Renderer {
    shares: Vec<Share>,
    bins: Vec<Bin>,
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
        let viewport = &Viewport::new(width, height, pass.depth.unwrap_or_else(|| depth_scale_for(draws)));
        let samples = if pass.samples == Samples::Four && probe.is_none() { 4 } else { 1 };

        let clusters = self.share_out(draws, pass.limit);
        let binning = Binning { draws, shares: &self.shares, viewport, samples };
        let bins = fill_bins(&mut self.bins, &binning, clusters);

        let context = Context { pass, draws, bins, viewport, probe, origin: glam::Vec2::ZERO };
        match samples {
            1 => draw_tiles(&mut self.single_sampled, &context, target),
            _ => draw_tiles(&mut self.multisampled, &context, target),
        }
    }

    /// Numbers the clusters through all the draws, and says how many there are.
    fn share_out(&mut self, draws: &[Draw], mut primitive_limit: usize) -> usize {
        self.shares.clear();
        draws.iter().fold(0, |first, draw| {
            let end = first + draw.mesh.clusters.len();
            self.shares.push(Share { clusters: first..end, primitive_limit });
            primitive_limit = primitive_limit.saturating_sub(draw.mesh.primitive_count());
            end
        })
    }
}

fn depth_scale_for(draws: &[Draw]) -> DepthScale {
    let is_parallel = draws.first().is_some_and(|draw| draw.program.is_parallel());
    if is_parallel { DepthScale::Parallel { near: 0.0, far: 1.0 } } else { DepthScale::Perspective }
}

fn fill_bins<'a>(bins: &'a mut Vec<Bin>, binning: &Binning, clusters: usize) -> &'a [Bin] {
    // A few bins for each thread even out the load, but each must be worth waking a thread for.
    let count = clusters.div_ceil(128).clamp(1, 3 * rayon::current_num_threads());
    bins.resize_with(count.max(bins.len()), Bin::default);
    bins[..count].par_iter_mut().enumerate().with_max_len(1).for_each(|(index, bin)| {
        bin.fill(index, binning, clusters * index / count..clusters * (index + 1) / count);
    });
    &bins[..count]
}

fn draw_tiles<const SAMPLES: usize>(workers: &mut Vec<Worker<SAMPLES>>, context: &Context, target: Target) {
    let varyings = context.draws.iter().map(|draw| draw.program.varyings()).max().unwrap_or(0);
    let regions = target.into_regions(context.viewport.depth, TILE, TILE);
    // Taken out meanwhile, so that a shader's panic leaves no half-drawn tile for the next pass.
    let mut busy = std::mem::take(workers);
    busy.resize_with(rayon::current_num_threads(), Worker::default);
    busy.par_iter_mut().with_max_len(1).for_each(|worker| worker.work(context, &regions, varyings));
    *workers = busy;
}
