//! The classic way to fill a triangle: one row at a time, from its left edge to its right.
//!
//! Read this before `cover.rs`, which finds the same samples faster. Nearness is `1 / z`, which is
//! linear on the screen where `z` itself is not, so it can be interpolated along each span.

use std::ops::Range;

use glam::I64Vec2 as Point;

use super::cover::Sink;
use super::setup::Batch;
use super::tile::{BLOCK, block_at, sample_offset};
use super::viewport::{SUBPIXEL_BITS, SUBPIXELS};
use crate::lanes::prelude::*;
use crate::lanes::{Float, lane_numbers};

const PIXEL: i64 = 1 << SUBPIXEL_BITS;

/// Fills one triangle of a batch, a sample at a time.
#[inline(always)]
pub(super) fn fill<S: Simd, const SAMPLES: usize>(
    simd: S,
    batch: &Batch<SAMPLES>,
    lane: usize,
    sink: &mut impl Sink<S, SAMPLES>,
) {
    let mut corners = batch.corners.each_ref().map(|[x, y]| Point::new(x.0[lane].into(), y.0[lane].into()));
    corners.sort_by_key(|corner| corner.y);
    let [left, top, right, bottom] =
        [&batch.left, &batch.top, &batch.right, &batch.bottom].map(|side| i64::from(side.0[lane]));
    let [at_top_left, slope_x, slope_y] = batch.depth.each_ref().map(|part| part.0[lane]);

    for sample in 0..SAMPLES {
        let offset = glam::IVec2::from(sample_offset::<SAMPLES>(sample));
        for y in top..=bottom {
            let inside = span(corners, y, offset.into());
            let first = inside.start.max(left);
            let from_top_left = Point::new(first - left, y - top).as_vec2() + offset.as_vec2() / SUBPIXELS;
            let mut nearness = at_top_left + from_top_left.x * slope_x + from_top_left.y * slope_y;
            for x in first..inside.end.min(right + 1) {
                let within_corners = nearness.max(batch.farthest.0[lane]).min(batch.nearest.0[lane]);
                plot(simd, sink, (x as usize, y as usize, sample), batch.ids.0[lane], within_corners);
                nearness += slope_x;
            }
        }
    }
}

/// The columns of `row` whose sample, `offset` from the pixel's centre, is inside the triangle.
///
/// By the top-left rule, the top row and the left column are inside, and the bottom and right are not.
fn span([top, middle, bottom]: [Point; 3], row: i64, offset: Point) -> Range<i64> {
    let y = row * PIXEL + offset.y;
    if !(top.y..bottom.y).contains(&y) {
        return 0..0;
    }
    let long_side = crossing(top, bottom, y, offset.x);
    let short_side =
        if y < middle.y { crossing(top, middle, y, offset.x) } else { crossing(middle, bottom, y, offset.x) };
    long_side.min(short_side)..long_side.max(short_side)
}

/// The first column whose sample is on or to the right of the edge, at height `y`.
fn crossing(from: Point, to: Point, y: i64, offset_x: i64) -> i64 {
    let height = to.y - from.y;
    let x_times_height = (from.x - offset_x) * height + (to.x - from.x) * (y - from.y);
    // Rounding up in whole numbers leaves no error for two neighbours to disagree about.
    -(-x_times_height).div_euclid(height * PIXEL)
}

/// Hands on one sample, as a block in which nothing else is covered.
#[inline(always)]
fn plot<S: Simd, const SAMPLES: usize>(
    simd: S,
    sink: &mut impl Sink<S, SAMPLES>,
    (x, y, sample): (usize, usize, usize),
    id: u32,
    nearness: f32,
) {
    let (empty, is_pixel) =
        (Float::splat(simd, 0.0), lane_numbers(simd).simd_eq((y % BLOCK * BLOCK + x % BLOCK) as i32));
    let mut block = [empty; SAMPLES];
    block[sample] = is_pixel.select(empty + nearness, empty);
    sink.block(block_at(x / BLOCK, y / BLOCK), id, block);
}
