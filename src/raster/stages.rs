//! The steps that every kind of draw takes within a tile, and the memory that they work in.

use super::assemble::Assembler;
use super::bin::{Bin, Entry};
use super::cover::{Coverage, Sink, cover};
use super::draw::{Draw, Fill, Pass};
use super::interpolate::{Corners, Interpolator};
use super::program::Jobs;
use super::scanline;
use super::setup::{Batch, Placement};
use super::tile::Tile;
use super::viewport::Viewport;
use crate::frame::Probe;
use crate::lanes::{LANES, Simd, set_bits};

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

    /// Whether the tile already hides all of an entry, and it may be skipped for that.
    #[inline(always)]
    pub fn skips<S: Simd, const SAMPLES: usize>(
        &self,
        simd: S,
        entry: &Entry,
        tile: &mut Tile<SAMPLES>,
    ) -> bool {
        self.pass.skip_hidden && self.tests_early(entry.draw) && tile.hides(simd, entry.area, entry.nearest)
    }

    /// Finds the samples inside one triangle.
    #[inline(always)]
    pub fn cover<S: Simd, const SAMPLES: usize>(
        &self,
        simd: S,
        batch: &Batch<SAMPLES>,
        lane: usize,
        sink: &mut impl Sink<S, SAMPLES>,
    ) {
        match self.pass.fill {
            Fill::Tiled => cover(simd, batch, lane, sink),
            Fill::Scanline => scanline::fill(simd, batch, lane, sink),
        }
    }
}

#[derive(Default)]
pub(super) struct Stages<const SAMPLES: usize> {
    assembler: Assembler,
    batch: Batch<SAMPLES>,
    coverage: Coverage,
    interpolator: Interpolator,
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
        let place = Placement { draw, origin: context.origin, area: entry.area, cluster_id };
        self.batch.set_up(&triangles, &place);
        &self.batch
    }

    /// Finds the samples inside all the triangles that were just set up, in any order.
    #[inline(always)]
    pub fn cover_batch<S: Simd>(&mut self, simd: S, context: &Context, sink: &mut impl Sink<S, SAMPLES>) {
        match context.pass.fill {
            Fill::Tiled => self.coverage.cover_batch(simd, &self.batch, sink),
            Fill::Scanline => {
                for lane in set_bits(self.batch.live) {
                    scanline::fill(simd, &self.batch, lane % LANES, sink);
                }
            }
        }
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
        program.shade(mesh.topology, state.mirrored, &self.corners, &mut self.interpolator, &mut self.jobs);
    }
}
