//! Turning spans into pixels, row by row and sixteen columns at a time.
//!
//! Each pixel is written once, in the order in which memory holds it. Only the tops of low walls, which
//! most levels lack, take a second go.

use super::column::Columns;
use super::group::{Group, Row};
use super::stage::{Stage, Surfaces};
use super::wire;
use crate::frame::Region;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, lanes_of, load_some, store_some};
use crate::lanes::{dim, look_up};

/// The colours and depths of a group in one row.
#[inline(always)]
pub(super) fn shade<S: Simd>(simd: S, stage: &Stage, group: &Group, row: &Row) -> (Bits<S>, Float<S>) {
    if group.is_all_sky() {
        return (Bits::splat(simd, row.sky), Float::splat(simd, 0.0));
    }
    let pixels = group.pixels(simd, row);
    let colours = match stage.look.surfaces {
        Surfaces::Wireframe => wire::cell_edges(simd, group, &stage.lens, row),
        _ => look_up(row.texels, pixels.texel),
    };
    (dim(colours, pixels.light) + pixels.haze, pixels.nearness)
}

#[inline(always)]
pub(super) fn fill<S: Simd>(
    simd: S,
    stage: &Stage,
    columns: &[Columns],
    groups: &mut Vec<Group>,
    band: &mut Region,
) {
    groups.resize_with(columns.len(), Group::default);
    for (group, columns) in groups.iter_mut().zip(columns) {
        group.start(columns, band.rows().start);
    }
    let has_roofs = columns.iter().any(|columns| columns.has_roofs);
    for y in band.rows() {
        let row = Row::new(stage, y, 0.0);
        let (colours, depths) = band.row(y);
        let pixels = colours.chunks_mut(LANES).zip(depths.chunks_mut(LANES));
        for ((group, columns), (colours, depths)) in groups.iter_mut().zip(columns).zip(pixels) {
            if y == group.next_change {
                group.advance(simd, y, &columns.spans);
            }
            let (colour, nearness) = shade(simd, stage, group, &row);
            store_some(colours, colour.to_array());
            store_some(depths, nearness.to_array());
        }
        if has_roofs && row.below > 0.0 {
            fill_roofs(simd, stage, groups, y, (colours, depths));
        }
    }
}

/// Draws the tops of low walls in a row as raised floors, one height at a time.
#[inline(always)]
fn fill_roofs<S: Simd>(
    simd: S,
    stage: &Stage,
    groups: &[Group],
    y: usize,
    (colours, depths): (&mut [u32], &mut [f32]),
) {
    let (mut height, mut row) = (0.0, Row::new(stage, y, 0.0));
    for (group, (colours, depths)) in
        groups.iter().zip(colours.chunks_mut(LANES).zip(depths.chunks_mut(LANES)))
    {
        let heights = group.roof.load(simd);
        let mut left = heights.simd_gt(0.0);
        while let Some(lane) = lanes_of(left).next() {
            if heights[lane] != height {
                (height, row) = (heights[lane], Row::new(stage, y, heights[lane]));
            }
            let (here, (colour, nearness)) = (heights.simd_eq(height), shade(simd, stage, group, &row));
            store_some(colours, here.select(colour, Bits::load_array(simd, load_some(colours))).to_array());
            store_some(depths, here.select(nearness, Float::load_array(simd, load_some(depths))).to_array());
            left &= !here;
        }
    }
}
