//! The steps that every kind of draw takes within a tile, and the memory that they work in.

use super::assemble::Assembler;
use super::bin::{Bin, Entry};
use super::cover::{Sink, cover};
use super::draw::{Draw, Fill, Pass};
use super::interpolate::Corners;
use super::program::Jobs;
use super::scanline;
use super::setup::{Batch, Placement};
use super::viewport::Viewport;
use crate::frame::Probe;
use crate::lanes::{LANES, Simd};

/// A pass, as one tile sees it.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub pass: &'a Pass,
    pub draws: &'a [Draw<'a>],
    pub bins: &'a [Bin],
    pub viewport: &'a Viewport,
    pub probe: Option<&'a Probe>,
    /// The tile's top left pixel.
    pub origin: glam::Vec2,
}

impl Context<'_> {
    /// Whether what is hidden of this draw may go unshaded.
    pub fn tests_early(&self, draw: u32) -> bool {
        self.draws[draw as usize].state.depth_test && self.probe.is_none()
    }

    /// Finds the samples inside each triangle that has its bit in `lanes`.
    #[inline(always)]
    pub fn cover<S: Simd, const SAMPLES: usize>(
        &self,
        simd: S,
        batch: &Batch<SAMPLES>,
        mut lanes: u32,
        sink: &mut impl Sink<S, SAMPLES>,
    ) {
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % LANES;
            lanes &= lanes - 1;
            match self.pass.fill {
                Fill::Tiled => cover(simd, batch, lane, sink),
                Fill::Scanline => scanline::fill(simd, batch, lane, sink),
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Stages<const SAMPLES: usize> {
    assembler: Assembler,
    batch: Batch<SAMPLES>,
    pub corners: Corners,
    pub jobs: Jobs,
}

impl<const SAMPLES: usize> Stages<SAMPLES> {
    /// Projects an entry's vertices, and says how many batches it has.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, context: &Context, entry: &Entry) -> usize {
        self.assembler.load(simd, context.viewport, &context.draws[entry.draw as usize], entry)
    }

    /// Sets up one batch of the loaded entry.
    #[inline(always)]
    pub fn set_up<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        entry: &Entry,
        cluster_id: u32,
        number: usize,
    ) -> &Batch<SAMPLES> {
        let draw = &context.draws[entry.draw as usize];
        let triangles = self.assembler.triangles(simd, context.viewport, context.bins, draw, entry, number);
        let place =
            Placement { draw, origin: context.origin, area: entry.area, nearest: entry.nearest, cluster_id };
        self.batch.set_up(&triangles, &place);
        &self.batch
    }

    /// Runs the whole vertex stage for an entry that shows, and keeps the result in `slot`.
    pub fn keep_corners(&mut self, context: &Context, entry: &Entry, slot: usize) {
        let Draw { mesh, program, .. } = context.draws[entry.draw as usize];
        program.corners(
            mesh,
            &mesh.clusters[entry.cluster as usize],
            context.viewport,
            &mut self.corners,
            slot,
        );
    }

    /// Runs the pixel stage on the queued jobs.
    pub fn shade(&mut self, context: &Context, draw: u32) {
        let Draw { mesh, program, state } = &context.draws[draw as usize];
        program.shade(mesh, state.mirrored, &self.corners, &mut self.jobs);
    }
}
