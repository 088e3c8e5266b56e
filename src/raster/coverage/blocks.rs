//! Finding the samples inside a triangle, a block of 4x4 pixels at a time.
//!
//! Edge functions and nearness are linear. So their values in any block are those at its corner, plus
//! a pattern that is the same for all the triangle's blocks.

use super::setup::Batch;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Int, LANES, Stored, lane_numbers, set_bits, sign_bits};
use crate::raster::screen::{
    BLOCK, BLOCKS_ACROSS, Block, LANE_X, LANE_Y, SUBPIXELS, block_at, sample_offset,
};

/// Takes what coverage finds.
pub(crate) trait Sink<S: Simd, const SAMPLES: usize> {
    /// `nearness` is positive for the samples of `block` that the primitive covers, and only those.
    fn block(&mut self, block: Block, id: u32, nearness: [Float<S>; SAMPLES]);

    /// Called at least once for every tile's worth of blocks. Work that waits until here keeps calls out of
    /// the inner loops, whose values can then stay in registers.
    #[inline(always)]
    fn pause(&mut self, _simd: S) {}
}

/// A narrow triangle's box is at most this many blocks wide.
const NARROW: usize = 4;

/// Three edge functions and the nearness, in sixteen places.
#[derive(Clone, Copy, Default)]
struct Values {
    edges: [Stored<i32>; 3],
    nearness: Stored<f32>,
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
    fn pattern<S: Simd, const SAMPLES: usize>(simd: S, batch: &Batch<SAMPLES>, lane: usize) -> Self {
        Self::change(batch, lane, LANE_X.load(simd), LANE_Y.load(simd))
    }
}

/// Room to work in.
#[derive(Default)]
pub(super) struct Coverage {
    patterns: [Values; LANES],
    /// For each block in a row of a narrow box, every triangle's values at its corner, and where it is in the tile.
    corners: [(Values, Stored<i32>); NARROW],
}

impl Coverage {
    /// Covers a batch's triangles in no particular order.
    ///
    /// Looping over each narrow triangle's few blocks would mispredict every loop. So all of them find
    /// their blocks together, and one long loop then tests those.
    #[inline(always)]
    pub fn cover_batch<S: Simd, const SAMPLES: usize>(
        &mut self,
        simd: S,
        batch: &Batch<SAMPLES>,
        sink: &mut impl Sink<S, SAMPLES>,
    ) {
        let (left, top) = (batch.left.load(simd), batch.top.load(simd));
        let (first_column, first_row) = (left >> BLOCK.ilog2(), top >> BLOCK.ilog2());
        let last_x = (batch.right.load(simd) >> BLOCK.ilog2()) - first_column;
        let last_y = (batch.bottom.load(simd) >> BLOCK.ilog2()) - first_row;
        let narrow = last_x.simd_lt(NARROW as i32).to_bitmask() & batch.live;
        for lane in set_bits(batch.live & !narrow) {
            cover(simd, batch, lane % LANES, sink);
        }
        for lane in set_bits(narrow) {
            self.patterns[lane % LANES] = Values::pattern(simd, batch, lane % LANES);
        }

        let (to_corner_x, to_corner_y) = (-(left & (BLOCK as i32 - 1)), -(top & (BLOCK as i32 - 1)));
        let mut best = [left; 3];
        for (best, edge) in best.iter_mut().zip(&batch.edges) {
            *best = block_extremes(edge.step_x.load(simd), edge.step_y.load(simd), edge.starts(simd)).1;
        }
        let corners = &mut self.corners;
        for y in 0..BLOCKS_ACROSS {
            let in_row = last_y.simd_ge(y as i32).to_bitmask() & narrow;
            if in_row == 0 {
                break;
            }
            let mut touched = 0;
            for (x, (corner, block)) in corners.iter_mut().enumerate() {
                let in_box = last_x.simd_ge(x as i32).to_bitmask() & in_row;
                if in_box == 0 {
                    break;
                }
                let (across, down) = (to_corner_x + (x * BLOCK) as i32, to_corner_y + (y * BLOCK) as i32);
                let mut outside = Int::splat(simd, 0);
                for ((value, edge), best) in corner.edges.iter_mut().zip(&batch.edges).zip(best) {
                    let change = across * edge.step_x.load(simd) + down * edge.step_y.load(simd);
                    value.store(change + edge.start[0].load(simd));
                    outside |= change + best;
                }
                let [start, slope_x, slope_y] = &batch.depth;
                corner.nearness.store(
                    float(across) * slope_x.load(simd)
                        + (float(down) * slope_y.load(simd) + start.load(simd)),
                );
                block.store((first_row + y as i32) * BLOCKS_ACROSS as i32 + first_column + x as i32);
                touched |= (!sign_bits(outside) & in_box) << (x * LANES);
            }
            for bit in set_bits(touched) {
                let ((corner, block), lane) = (&corners[bit / LANES % NARROW], bit % LANES);
                let edges = [corner.edges[0].0[lane], corner.edges[1].0[lane], corner.edges[2].0[lane]];
                let nearness =
                    samples(simd, batch, lane, &self.patterns[lane], Some(edges), corner.nearness.0[lane]);
                sink.block(block.0[lane] as Block, batch.ids.0[lane], nearness);
            }
            sink.pause(simd);
        }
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
    let pattern = Values::pattern(simd, batch, lane);
    // A row has as many blocks as there are lanes.
    let across = Values::change(batch, lane, lane_numbers(simd) * BLOCK as i32 - left, zero);
    let (mut worst, mut best) = ([zero; 3], [zero; 3]);
    for (index, edge) in batch.edges.iter().enumerate() {
        let (least, most) = edge.starts(simd);
        let (step_x, step_y) = (zero + edge.step_x.0[lane], zero + edge.step_y.0[lane]);
        let (low, high) = block_extremes(step_x, step_y, (zero + least[lane], zero + most[lane]));
        (worst[index], best[index]) =
            (across.edges[index].load(simd) + low, across.edges[index].load(simd) + high);
    }

    let down = Values::change(batch, lane, zero, lane_numbers(simd) * BLOCK as i32 - top);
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
        let place = |bit: usize| (bit % BLOCKS_ACROSS, (first_row + bit / BLOCKS_ACROSS) % BLOCKS_ACROSS);
        let nearness = |column: usize, row: usize| {
            across.nearness.0[column] + (down.nearness.0[row] + batch.depth[0].0[lane])
        };
        for (column, row) in set_bits(inside).map(place) {
            sink.block(
                block_at(column, row),
                batch.ids.0[lane],
                samples(simd, batch, lane, &pattern, None, nearness(column, row)),
            );
        }
        for (column, row) in set_bits(touched & !inside).map(place) {
            let edge = |index: usize| {
                across.edges[index].0[column] + down.edges[index].0[row] + batch.edges[index].start[0].0[lane]
            };
            let samples = samples(
                simd,
                batch,
                lane,
                &pattern,
                Some([edge(0), edge(1), edge(2)]),
                nearness(column, row),
            );
            sink.block(block_at(column, row), batch.ids.0[lane], samples);
        }
    }
    sink.pause(simd);
}

/// The least and greatest value of an edge function in a block, given those in its first pixel.
#[inline(always)]
fn block_extremes<S: Simd>(
    step_x: Int<S>,
    step_y: Int<S>,
    (least, most): (Int<S>, Int<S>),
) -> (Int<S>, Int<S>) {
    let last = BLOCK as i32 - 1;
    (least + (step_x.min(0) + step_y.min(0)) * last, most + (step_x.max(0) + step_y.max(0)) * last)
}

/// The nearness of a block's samples, made negative outside the triangle. `edges` and `nearness` are
/// the values at the block's corner.
#[inline(always)]
fn samples<S: Simd, const SAMPLES: usize>(
    simd: S,
    batch: &Batch<SAMPLES>,
    lane: usize,
    pattern: &Values,
    edges: Option<[i32; 3]>,
    nearness: f32,
) -> [Float<S>; SAMPLES] {
    let mut samples = [pattern.nearness.load(simd) + nearness; SAMPLES];
    for (sample, nearness) in samples.iter_mut().enumerate() {
        if SAMPLES > 1 {
            let (x, y) = sample_offset::<SAMPLES>(sample);
            *nearness += batch.depth[1].0[lane] * (x as f32 / SUBPIXELS)
                + batch.depth[2].0[lane] * (y as f32 / SUBPIXELS);
        }
        *nearness = nearness.max(batch.farthest.0[lane]).min(batch.nearest.0[lane]);
        let Some(corner) = edges else { continue };
        let mut outside = Int::splat(simd, 0);
        for (index, edge) in batch.edges.iter().enumerate() {
            let first = pattern.edges[index].load(simd) + corner[index];
            outside |= if sample == 0 { first } else { first + edge.start[sample].0[lane] };
        }
        *nearness = (nearness.bitcast::<Int<S>>() | outside & i32::MIN).bitcast();
    }
    samples
}

#[inline(always)]
fn float<S: Simd>(value: Int<S>) -> Float<S> {
    value.to_float()
}
