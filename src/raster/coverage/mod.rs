//! From a cluster to the samples that its primitives cover, within one tile.

mod assemble;
mod blocks;
mod hits;
mod patches;
mod points;
mod setup;
mod small;
mod spans;

pub(super) use blocks::Sink;
pub(super) use hits::Hits;

use self::assemble::Assembler;
use self::patches::Patches;
use self::points::Squares;
use self::setup::{Batch, Outline, Placement};
use self::spans::Spans;
use super::geometry::{Pieces, Shown};
use super::screen::{Area, Viewport};
use crate::lanes::{LANES, Simd, set_bits};
use crate::mesh::Topology;

/// A cluster within a tile.
#[derive(Clone, Copy)]
pub(super) struct Work<'a> {
    pub shown: Shown<'a>,
    /// What clipping made of it, if that is what is to be drawn.
    pub pieces: Option<&'a Pieces>,
    pub viewport: &'a Viewport,
    /// The pixels of the frame that it may touch.
    pub area: Area,
    /// The part of an id that all its primitives share.
    pub id: u32,
}

/// The steps of coverage, and the memory that they work in.
#[derive(Default)]
pub(super) struct Rasterizer<const SAMPLES: usize> {
    assembler: Assembler,
    batch: Batch<SAMPLES>,
    spans: Spans,
    patches: Patches,
}

impl<const SAMPLES: usize> Rasterizer<SAMPLES> {
    /// Projects a cluster's vertices. Gives the pixels and the nearness that they really reach, if any.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, work: &Work) -> Option<(Area, f32)> {
        if work.shown.placed.mesh.is_of_patches() {
            self.patches.load(simd, work)
        } else {
            self.assembler.load(simd, work)
        }
    }

    /// Covers the loaded cluster. Unless it must keep to their order, it takes primitives as is fastest,
    /// and if there are `hits` it lists the samples of tiny ones there, not in the sink.
    #[inline(always)]
    pub fn cover<S: Simd>(
        &mut self,
        simd: S,
        work: &Work,
        keeps_order: bool,
        mut hits: Option<&mut Hits>,
        sink: &mut impl Sink<S, SAMPLES>,
    ) {
        let (place, brush) = (Placement::new(work), work.shown.brush);
        if work.shown.placed.mesh.is_of_patches() {
            return self.patches.cover(simd, &place, hits, sink);
        }
        if brush.topology == Topology::Points {
            for batch in 0..work.shown.primitives.div_ceil(LANES) {
                let squares = Squares::new(self.assembler.points(simd, work, batch), &place, brush);
                match &mut hits {
                    Some(hits) if squares.are_tiny() => squares.list::<SAMPLES>(hits),
                    _ => squares.cover(sink),
                }
            }
            return;
        }
        let batches = self.assembler.choose(
            simd,
            work,
            #[inline(always)]
            |corners| Outline::new::<SAMPLES>(corners, &place).may_show,
        );
        for number in 0..batches {
            self.batch.set_up(&self.assembler.triangles(simd, work, number), &place);
            if self.batch.live != 0
                && let Some(hits) = &mut hits
            {
                small::take(simd, &mut self.batch, hits);
            }
            if self.batch.live == 0 {
                continue;
            }
            self.batch.measure_blocks(simd);
            let slim = if keeps_order { 0 } else { self.batch.live & self.batch.slim };
            for lane in set_bits(self.batch.live & !slim) {
                blocks::cover(simd, &self.batch, lane % LANES, sink);
            }
            if slim != 0 {
                self.spans.cover(simd, &self.batch, slim, sink);
            }
        }
    }
}
