//! Triangles within 4x4 pixels, with one in each lane.
//!
//! Each gathers a bit for every pixel of its box that it covers. Then all give up their next pixel
//! together, until none has any left.

use super::hits::Hits;
use super::setup::Batch;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Int, Limited, Mask};
use crate::raster::screen::{BLOCK, sample_index};

const SIDE: i32 = 4;
/// Fewer than this are sooner done by blocks.
const LEAST_TRIANGLES: u32 = 3;

/// Lists the samples of a batch's small triangles, and takes those out of the batch.
#[inline(always)]
pub(super) fn take<S: Simd, const SAMPLES: usize>(simd: S, batch: &mut Batch<SAMPLES>, hits: &mut Hits) {
    let (left, top) = (batch.left.load(simd), batch.top.load(simd));
    let (last_x, last_y) = (batch.right.load(simd) - left, batch.bottom.load(simd) - top);
    let small = (last_x | last_y).simd_lt(SIDE).to_bitmask() & batch.live;
    if small.count_ones() < LEAST_TRIANGLES {
        return;
    }
    batch.live &= !small;
    // A row of a box times the first pixel of each of its rows is the whole of it.
    let one = Int::splat(simd, 1);
    let in_box = ((one << (last_x + 1)) - 1) * (((one << ((last_y + 1) * SIDE)) - 1) & 0x1111);
    let in_box = Mask::from_bitmask(simd, small).select(in_box, one - 1);
    for sample in 0..SAMPLES {
        let mut covered = !outside(simd, batch, sample) & in_box;
        while covered.simd_ne(0).any_true() {
            // A power of two's exponent is its bit's place.
            let lowest = covered & -covered;
            let place = (lowest.to_float::<Float<S>>().bitcast::<Int<S>>() >> 23) - 127;
            let (x, y) = (left + (place & (SIDE - 1)), top + (place >> SIDE.ilog2()));
            let index = sample_index::<S, SAMPLES>(x, y, sample);
            hits.push(covered.simd_ne(0), index, batch.ids.load(simd), nearness(batch, x, y, sample));
            covered ^= lowest;
        }
    }
}

/// A bit for each of the 4x4 pixels from a box's corner whose sample is outside the triangle.
#[inline(always)]
fn outside<S: Simd, const SAMPLES: usize>(simd: S, batch: &Batch<SAMPLES>, sample: usize) -> Int<S> {
    let mut bits = Int::splat(simd, 0);
    let mut row = [bits; 3];
    for (value, edge) in row.iter_mut().zip(&batch.edges) {
        *value = edge.start[0].load(simd) + if sample > 0 { edge.start[sample].load(simd) } else { bits };
    }
    for y in 0..SIDE {
        let mut values = row;
        for x in 0..SIDE {
            bits |= (values[0] | values[1] | values[2]) >> 31 & 1 << (y * SIDE + x);
            for (value, edge) in values.iter_mut().zip(&batch.edges) {
                *value += edge.step_x.load(simd);
            }
        }
        for (value, edge) in row.iter_mut().zip(&batch.edges) {
            *value += edge.step_y.load(simd);
        }
    }
    bits
}

/// Added up in the order that blocks use, so that a triangle has the same depths whichever way it goes.
#[inline(always)]
fn nearness<S: Simd, const SAMPLES: usize>(
    batch: &Batch<SAMPLES>,
    x: Int<S>,
    y: Int<S>,
    sample: usize,
) -> Float<S> {
    let (simd, within, [start, slope_x, slope_y]) = (x.simd, BLOCK as i32 - 1, &batch.depth);
    let (slope_x, slope_y) = (slope_x.load(simd), slope_y.load(simd));
    let (across, down) = ((x & !within) - batch.left.load(simd), (y & !within) - batch.top.load(simd));
    let corner =
        slope_x * across.to_float::<Float<S>>() + (slope_y * down.to_float::<Float<S>>() + start.load(simd));
    let mut nearness = slope_x * (x & within).to_float::<Float<S>>()
        + slope_y * (y & within).to_float::<Float<S>>()
        + corner;
    if SAMPLES > 1 {
        nearness += batch.offsets[sample].load(simd);
    }
    nearness.at_least(batch.farthest.load(simd)).min(batch.nearest.load(simd))
}
