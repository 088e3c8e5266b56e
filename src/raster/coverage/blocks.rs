//! Finding the samples inside a triangle, a block of 4x4 pixels at a time.
//!
//! Edge functions and nearness are linear. So their values in any block are those at its corner, plus
//! a pattern that is the same for all the triangle's blocks. `spans` and `small` add the nearness up in the
//! same order, so that a triangle has the same depths whichever way it goes.

use super::setup::{Batch, float};
use crate::lanes::prelude::*;
use crate::lanes::{Float, Int, Limited, Stored, lane_numbers, set_bits, sign_bits};
use crate::raster::screen::{BLOCK, BLOCKS_ACROSS, Block, LANE_X, LANE_Y, block_at};

/// Takes what coverage finds.
pub(crate) trait Sink<S: Simd, const SAMPLES: usize> {
    /// `nearness` is positive for the samples of `block` that the primitive covers, and only those.
    fn block(&mut self, block: Block, id: u32, nearness: [Float<S>; SAMPLES]);

    /// Called at least once for every tile's worth of blocks. Work that waits until here keeps calls out of
    /// the inner loops, whose values can then stay in registers.
    #[inline(always)]
    fn pause(&mut self, _simd: S) {}

    /// What these samples of the tile hold so far, or less.
    #[inline(always)]
    fn nearness_at(&mut self, samples: Int<S>) -> Float<S> {
        Float::splat(samples.simd, 0.0)
    }
}

/// Three edge functions and the nearness, in sixteen places.
#[derive(Clone, Copy, Default)]
pub(super) struct Values {
    pub edges: [Stored<i32>; 3],
    pub nearness: Stored<f32>,
}

impl Values {
    /// How much one triangle's values change over `x` pixels across and `y` down.
    #[inline(always)]
    fn change<S: Simd, const SAMPLES: usize>(
        batch: &Batch<SAMPLES>,
        lane: usize,
        x: Int<S>,
        y: Int<S>,
    ) -> Self {
        let mut change = Self::default();
        for (value, edge) in change.edges.iter_mut().zip(&batch.edges) {
            value.store(x * edge.step_x.0[lane] + y * edge.step_y.0[lane]);
        }
        change.nearness.store(float(x) * batch.depth[1].0[lane] + float(y) * batch.depth[2].0[lane]);
        change
    }

    /// How one triangle's values differ within any block from those at its corner.
    #[inline(always)]
    pub fn pattern<S: Simd, const SAMPLES: usize>(simd: S, batch: &Batch<SAMPLES>, lane: usize) -> Self {
        Self::change(batch, lane, LANE_X.load(simd), LANE_Y.load(simd))
    }
}

/// All that one triangle's blocks have in common.
pub(super) struct Triangle<S: Simd, const SAMPLES: usize> {
    pub id: u32,
    /// For each sample, the pattern of each edge function, and how much nearer it is than its pixel's centre.
    edges: [[Int<S>; 3]; SAMPLES],
    offsets: [f32; SAMPLES],
    nearness: Float<S>,
    limits: (f32, f32),
}

impl<S: Simd, const SAMPLES: usize> Triangle<S, SAMPLES> {
    #[inline(always)]
    pub fn new(simd: S, batch: &Batch<SAMPLES>, lane: usize, pattern: &Values) -> Self {
        let (mut edges, mut offsets) = ([[Int::splat(simd, 0); 3]; SAMPLES], [0.0; SAMPLES]);
        for (sample, (values, offset)) in edges.iter_mut().zip(&mut offsets).enumerate() {
            for ((value, edge), pattern) in values.iter_mut().zip(&batch.edges).zip(&pattern.edges) {
                *value = if sample == 0 {
                    pattern.load(simd)
                } else {
                    pattern.load(simd) + edge.start[sample].0[lane]
                };
            }
            *offset = batch.offsets[sample].0[lane];
        }
        let limits = (batch.farthest.0[lane], batch.nearest.0[lane]);
        Self { id: batch.ids.0[lane], edges, offsets, nearness: pattern.nearness.load(simd), limits }
    }

    /// The nearness of a block's samples, made negative outside the triangle. `edges` and `nearness` are
    /// the values at the block's corner.
    #[inline(always)]
    pub fn samples(&self, edges: Option<[i32; 3]>, nearness: f32) -> [Float<S>; SAMPLES] {
        let mut samples = [self.nearness + nearness; SAMPLES];
        for (sample, nearness) in samples.iter_mut().enumerate() {
            if SAMPLES > 1 {
                *nearness += self.offsets[sample];
            }
            *nearness = nearness.at_least(self.limits.0).min(self.limits.1);
            let (Some(corner), [a, b, c]) = (edges, self.edges[sample]) else { continue };
            let outside = (a + corner[0]) | (b + corner[1]) | (c + corner[2]);
            *nearness = (nearness.bitcast::<Int<S>>() | outside & i32::MIN).bitcast();
        }
        samples
    }
}

/// Covers one triangle of any size. The blocks wholly inside it need no edge tests.
#[inline(always)]
pub(super) fn cover<S: Simd, const SAMPLES: usize>(
    simd: S,
    batch: &Batch<SAMPLES>,
    lane: usize,
    sink: &mut impl Sink<S, SAMPLES>,
) {
    let (left, top, zero) = (batch.left.0[lane], batch.top.0[lane], Int::splat(simd, 0));
    let block_of = |pixel: i32| pixel as usize / BLOCK % BLOCKS_ACROSS;
    let in_box = (2 << block_of(batch.right.0[lane])) - (1 << block_of(left));
    let triangle = Triangle::new(simd, batch, lane, &Values::pattern(simd, batch, lane));

    // A row has as many blocks as there are lanes.
    let across = Values::change(batch, lane, lane_numbers(simd) * BLOCK as i32 - left, zero);
    let mut down = Values::change(batch, lane, zero, lane_numbers(simd) * BLOCK as i32 - top);
    down.nearness.store(down.nearness.load(simd) + batch.depth[0].0[lane]);
    let (mut worst, mut best) = ([zero; 3], [zero; 3]);
    for (index, edge) in batch.edges.iter().enumerate() {
        let (across, down) = (across.edges[index].load(simd), &mut down.edges[index]);
        down.store(down.load(simd) + edge.start[0].0[lane]);
        (worst[index], best[index]) = (across + edge.least.0[lane], across + edge.most.0[lane]);
    }

    let ([a, b, c], end) = (&down.edges, block_of(batch.bottom.0[lane]) + 1);
    // Four rows of blocks fit in one word, which makes for fewer and longer loops.
    for first_row in (block_of(top)..end).step_by(4) {
        let (mut inside, mut touched) = (0, 0);
        for row in first_row..end.min(first_row + 4) {
            let ([a, b, c], shift) = ([a.0[row], b.0[row], c.0[row]], (row - first_row) * BLOCKS_ACROSS);
            inside |=
                (sign_bits((worst[0] + a) | (worst[1] + b) | (worst[2] + c)) & in_box ^ in_box) << shift;
            touched |= (sign_bits((best[0] + a) | (best[1] + b) | (best[2] + c)) & in_box ^ in_box) << shift;
        }
        let place = |bit: usize| {
            let block = block_at(bit, first_row);
            (block, usize::from(block) % BLOCKS_ACROSS, usize::from(block) / BLOCKS_ACROSS)
        };
        let nearness = |column: usize, row: usize| across.nearness.0[column] + down.nearness.0[row];
        for (block, column, row) in set_bits(inside).map(place) {
            sink.block(block, triangle.id, triangle.samples(None, nearness(column, row)));
        }
        for (block, column, row) in set_bits(touched & !inside).map(place) {
            let edge = |index: usize| across.edges[index].0[column] + down.edges[index].0[row];
            let samples = triangle.samples(Some([edge(0), edge(1), edge(2)]), nearness(column, row));
            sink.block(block, triangle.id, samples);
        }
    }
    sink.pause(simd);
}
