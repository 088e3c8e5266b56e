//! Finding the samples inside a triangle, a block of 4x4 pixels at a time.

use super::setup::Batch;
use super::tile::{BLOCK, Block, LANE_X, LANE_Y, block_at, sample_offset};
use super::viewport::SUBPIXELS;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Int, lane_numbers};

/// Takes what coverage finds.
pub(super) trait Sink<S: Simd, const SAMPLES: usize> {
    /// `nearness` is positive for the samples of `block` that the primitive covers, and only those.
    fn block(&mut self, block: Block, id: u32, nearness: [Float<S>; SAMPLES]);
}

/// A triangle whose box is more blocks than this has each row's span found first.
const FEW_BLOCKS: usize = 6;

#[inline(always)]
pub(super) fn cover<S: Simd, const SAMPLES: usize>(
    simd: S,
    batch: &Batch<SAMPLES>,
    lane: usize,
    sink: &mut impl Sink<S, SAMPLES>,
) {
    let (left, top) = (batch.left.0[lane], batch.top.0[lane]);
    let block_of = |pixel: i32| pixel as usize / BLOCK;
    let (first_column, last_column) = (block_of(left), block_of(batch.right.0[lane]));
    let (first_row, last_row) = (block_of(top), block_of(batch.bottom.0[lane]));
    let is_large = (last_column - first_column + 1) * (last_row - first_row + 1) > FEW_BLOCKS;
    let (start, slope_x, slope_y) = (batch.depth[0].0[lane], batch.depth[1].0[lane], batch.depth[2].0[lane]);

    for row in first_row..last_row + 1 {
        let y = LANE_Y.load(simd) + ((row * BLOCK) as i32 - top);
        let mut columns = (2 << last_column) - (1 << first_column);
        if is_large {
            columns &= touched_columns(simd, batch, lane, (row * BLOCK) as i32 - top);
        }
        let [first, second, third] = &batch.edges;
        let down = [y * first.step_y.0[lane], y * second.step_y.0[lane], y * third.step_y.0[lane]];
        let row_depth = y.to_float::<Float<S>>() * slope_y + start;
        while columns != 0 {
            let column = columns.trailing_zeros() as usize;
            columns &= columns - 1;
            let x = LANE_X.load(simd) + ((column * BLOCK) as i32 - left);
            let edges = [
                down[0] + x * first.step_x.0[lane],
                down[1] + x * second.step_x.0[lane],
                down[2] + x * third.step_x.0[lane],
            ];
            let mut nearness = [x.to_float::<Float<S>>() * slope_x + row_depth; SAMPLES];
            for (sample, nearness) in nearness.iter_mut().enumerate() {
                if SAMPLES > 1 {
                    let (offset_x, offset_y) = sample_offset::<SAMPLES>(sample);
                    *nearness +=
                        slope_x * (offset_x as f32 / SUBPIXELS) + slope_y * (offset_y as f32 / SUBPIXELS);
                }
                // Outside any edge, that edge's sign bit makes the nearness negative.
                let outside = (edges[0] + first.start[sample].0[lane])
                    | (edges[1] + second.start[sample].0[lane])
                    | (edges[2] + third.start[sample].0[lane]);
                *nearness = (nearness.min(batch.nearest).bitcast::<Int<S>>() | outside & i32::MIN).bitcast();
            }
            sink.block(block_at(column, row), batch.ids.0[lane], nearness);
        }
    }
}

/// A bit for each block of the row that starts `y` below the box's top, unless an edge rules it out.
#[inline(always)]
fn touched_columns<S: Simd, const SAMPLES: usize>(
    simd: S,
    batch: &Batch<SAMPLES>,
    lane: usize,
    y: i32,
) -> u32 {
    let x = lane_numbers(simd) * BLOCK as i32 - batch.left.0[lane];
    let mut outside = Int::splat(simd, 0);
    for edge in &batch.edges {
        let (step_x, step_y) = (edge.step_x.0[lane], edge.step_y.0[lane]);
        let mut start = i32::MIN;
        for sample in &edge.start {
            start = start.max(sample.0[lane]);
        }
        // The function is greatest at one corner of the block.
        let best_corner = (BLOCK as i32 - 1) * (step_x.max(0) + step_y.max(0));
        outside |= x * step_x + (start + y * step_y + best_corner);
    }
    outside.simd_ge(0).to_bitmask() as u32
}
