//! The classic way to fill a triangle: one row at a time, from its left edge to its right.
//!
//! Read this before `cover.rs`, which finds the same samples faster. Nearness is `1 / z`, which is
//! linear on the screen where `z` itself is not, so it can be interpolated along each span.

use super::cover::Sink;
use super::setup::Batch;
use super::tile::{BLOCK, block_at, sample_offset};
use super::viewport::{SUBPIXEL_BITS, SUBPIXELS};
use crate::lanes::prelude::*;
use crate::lanes::{Float, LANES};

const PIXEL: i64 = 1 << SUBPIXEL_BITS;

#[derive(Clone, Copy)]
struct Point {
    x: i64,
    y: i64,
}

/// Calls `span(row, first, end)` with the columns whose sample, `offset` from the centre, is inside.
fn spans(
    mut corners: [Point; 3],
    rows: std::ops::RangeInclusive<i32>,
    offset: Point,
    mut span: impl FnMut(i32, i64, i64),
) {
    corners.sort_by_key(|corner| corner.y);
    let [top, middle, bottom] = corners;
    for row in rows {
        // The top-left rule: the top row and the left column are inside, the bottom and right are not.
        let y = i64::from(row) * PIXEL + offset.y;
        if (top.y..bottom.y).contains(&y) {
            let long_side = crossing(top, bottom, y, offset.x);
            let short_side = if y < middle.y {
                crossing(top, middle, y, offset.x)
            } else {
                crossing(middle, bottom, y, offset.x)
            };
            span(row, long_side.min(short_side), long_side.max(short_side));
        }
    }
}

/// The first column whose sample is on or to the right of the edge, at height `y`.
fn crossing(from: Point, to: Point, y: i64, offset_x: i64) -> i64 {
    let height = to.y - from.y;
    let x_times_height = (from.x - offset_x) * height + (to.x - from.x) * (y - from.y);
    // Rounding up in whole numbers leaves no error for two neighbours to disagree about.
    -(-x_times_height).div_euclid(height * PIXEL)
}

/// Fills one triangle of a batch, handing `sink` one sample at a time.
#[inline(never)]
pub(super) fn fill<S: Simd, const SAMPLES: usize>(
    simd: S,
    batch: &Batch<SAMPLES>,
    lane: usize,
    sink: &mut impl Sink<S, SAMPLES>,
) {
    let corners = batch.corners.map(|[x, y]| Point { x: x.0[lane].into(), y: y.0[lane].into() });
    let [left, top, right, bottom] =
        [batch.left, batch.top, batch.right, batch.bottom].map(|side| side.0[lane]);
    let [start, slope_x, slope_y] = batch.depth.map(|part| part.0[lane]);
    for sample in 0..SAMPLES {
        let (offset_x, offset_y) = sample_offset::<SAMPLES>(sample);
        let at_sample = slope_x * (offset_x as f32 / SUBPIXELS) + slope_y * (offset_y as f32 / SUBPIXELS);
        spans(corners, top..=bottom, Point { x: offset_x.into(), y: offset_y.into() }, |y, first, end| {
            let row_start = (y - top) as f32 * slope_y + start;
            for x in first.max(left.into())..end.min(i64::from(right) + 1) {
                let nearness = (x as i32 - left) as f32 * slope_x + row_start + at_sample;
                let (x, y) = (x as usize, y as usize);
                let mut block = [[0.0; LANES]; SAMPLES];
                block[sample][y % BLOCK * BLOCK + x % BLOCK] =
                    nearness.max(batch.farthest.0[lane]).min(batch.nearest.0[lane]);
                let block = block.map(|lanes| Float::load_array(simd, lanes));
                simd.vectorize(
                    #[inline(always)]
                    || sink.block(block_at(x / BLOCK, y / BLOCK), batch.ids.0[lane], block),
                );
            }
        });
    }
}
