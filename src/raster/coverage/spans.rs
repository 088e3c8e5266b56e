//! Slim triangles, sixteen side by side.
//!
//! Looping over one such triangle's few blocks would mispredict every loop, and most of a long one's box is
//! empty. So all of them step together along the span that each has in a row of blocks, and one long loop
//! then tests the blocks that they found.

use super::blocks::{Sink, Triangle, Values};
use super::setup::Batch;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Int, LANES, Stored, set_bits};
use crate::raster::screen::{BLOCK, BLOCKS_ACROSS, Block};

/// As many steps as have a bit for each lane in one word.
const STEPS: usize = u64::BITS as usize / LANES;
const SIDE: i32 = BLOCK as i32;

/// Room to work in.
#[derive(Default)]
pub(super) struct Spans {
    patterns: [Values; LANES],
    /// For each step, every triangle's values at its block's corner, and where that is in the tile.
    corners: [(Values, Stored<i32>); STEPS],
}

/// Where each triangle is in a row of blocks, which are counted from its box's first.
struct Row<S: Simd> {
    column: Int<S>,
    last: Int<S>,
    edges: [Int<S>; 3],
    /// The nearness at the box's first column of pixels.
    nearness: Float<S>,
}

impl Spans {
    /// Covers these lanes of a batch, in no particular order.
    #[inline(always)]
    pub fn cover<S: Simd, const SAMPLES: usize>(
        &mut self,
        simd: S,
        batch: &Batch<SAMPLES>,
        lanes: u64,
        sink: &mut impl Sink<S, SAMPLES>,
    ) {
        for lane in set_bits(lanes) {
            self.patterns[lane % LANES] = Values::pattern(simd, batch, lane % LANES);
        }
        let (left, top) = (batch.left.load(simd), batch.top.load(simd));
        let last_y = (batch.bottom.load(simd) >> BLOCK.ilog2()) - (top >> BLOCK.ilog2());
        let first_block = (top >> BLOCK.ilog2() << BLOCKS_ACROSS.ilog2()) + (left >> BLOCK.ilog2());
        let sides = Sides::new(simd, batch);
        let (mut y, mut in_row, mut row) = (0, lanes, sides.row(batch, 0));
        // Working a row ahead lets the processor learn early where this one ends.
        let mut below = sides.row(batch, 1);
        while in_row != 0 {
            let (mut step, mut touched) = (0, 0);
            while step < STEPS && in_row != 0 {
                let (corner, block) = &mut self.corners[step];
                for ((stored, value), edge) in corner.edges.iter_mut().zip(&mut row.edges).zip(&batch.edges) {
                    stored.store(*value);
                    *value += edge.step_x.load(simd) << BLOCK.ilog2();
                }
                let across: Float<S> = ((row.column << BLOCK.ilog2()) - (left & (SIDE - 1))).to_float();
                corner.nearness.store(across * batch.depth[1].load(simd) + row.nearness);
                block.store(first_block + row.column + y * BLOCKS_ACROSS as i32);
                touched |= (row.column.simd_le(row.last).to_bitmask() & in_row) << (step * LANES);
                step += 1;

                if row.column.simd_lt(row.last).to_bitmask() & in_row == 0 {
                    y += 1;
                    (in_row, row) = (last_y.simd_ge(y).to_bitmask() & lanes, below);
                    below = sides.row(batch, y + 1);
                } else {
                    row.column += 1;
                }
            }
            for bit in set_bits(touched) {
                let ((corner, block), lane) = (&self.corners[bit / LANES % STEPS], bit % LANES);
                let triangle = Triangle::new(simd, batch, lane, &self.patterns[lane]);
                let edges = [corner.edges[0].0[lane], corner.edges[1].0[lane], corner.edges[2].0[lane]];
                sink.block(
                    block.0[lane] as Block,
                    triangle.id,
                    triangle.samples(Some(edges), corner.nearness.0[lane]),
                );
            }
            sink.pause(simd);
        }
    }
}

/// What stays the same from row to row.
struct Sides<S: Simd> {
    /// Each edge function at the corner of the box's first block, and the inverse of its fall over one block.
    edges: [(Int<S>, Float<S>); 3],
    last_column: Float<S>,
}

impl<S: Simd> Sides<S> {
    #[inline(always)]
    fn new<const SAMPLES: usize>(simd: S, batch: &Batch<SAMPLES>) -> Self {
        let (left, top) = (batch.left.load(simd), batch.top.load(simd));
        let last_column = ((batch.right.load(simd) >> BLOCK.ilog2()) - (left >> BLOCK.ilog2())).to_float();
        let mut edges = [(left, last_column); 3];
        for (side, edge) in edges.iter_mut().zip(&batch.edges) {
            let (step_x, step_y) = (edge.step_x.load(simd), edge.step_y.load(simd));
            let start = edge.start[0].load(simd) - (left & (SIDE - 1)) * step_x - (top & (SIDE - 1)) * step_y;
            *side = (start, (-1.0 / SIDE as f32) / step_x.to_float::<Float<S>>());
        }
        Self { edges, last_column }
    }

    /// At the start of each span of row `y`.
    #[inline(always)]
    fn row<const SAMPLES: usize>(&self, batch: &Batch<SAMPLES>, y: i32) -> Row<S> {
        let simd = self.last_column.simd;
        let (mut first, mut last, mut edges) =
            (Float::splat(simd, 0.0), self.last_column, [self.edges[0].0; 3]);
        for ((value, edge), &(start, per_fall)) in edges.iter_mut().zip(&batch.edges).zip(&self.edges) {
            *value = start + edge.step_y.load(simd) * (y * SIDE);
            // After so many blocks, the edge function's greatest value in a block passes 0. A level edge bounds nothing.
            let (crossing, step_x) =
                ((*value + edge.most.load(simd)).to_float::<Float<S>>() * per_fall, edge.step_x.load(simd));
            first = step_x.simd_gt(0).select(first.max(crossing), first);
            last = step_x.simd_lt(0).select(last.min(crossing), last);
        }
        // Rounding must never shorten a span.
        let column: Int<S> = (first.min(BLOCKS_ACROSS as f32) + 0.999).to_int();
        for (value, edge) in edges.iter_mut().zip(&batch.edges) {
            *value += (column << BLOCK.ilog2()) * edge.step_x.load(simd);
        }
        let down: Float<S> = (y * SIDE - (batch.top.load(simd) & (SIDE - 1))).to_float();
        let nearness = down * batch.depth[2].load(simd) + batch.depth[0].load(simd);
        Row { column, last: (last.max(-1.0) + 1.001).to_int::<Int<S>>() - 1, edges, nearness }
    }
}
