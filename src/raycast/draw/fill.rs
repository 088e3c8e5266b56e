//! Turning spans into pixels, row by row and sixteen columns at a time.
//!
//! Each pixel is written once, in the order in which memory holds it.

use super::column::Columns;
use super::group::{Group, Row};
use super::stage::{Stage, Surfaces};
use super::wire;
use crate::frame::Region;
use crate::lanes::lookup::{dim, look_up};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, store_some};

/// The colours and depths of a group in one row.
#[inline(always)]
fn shade<S: Simd>(simd: S, stage: &Stage, group: &Group, row: &Row) -> (Bits<S>, Float<S>) {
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
    let (texels, origin) = (stage.level.atlas.texels(), stage.lens.origin.fract_gl());
    for y in band.rows() {
        let below = y as f32 + 0.5 - stage.lens.horizon;
        let row =
            Row { below, plane: stage.plane_row(below), origin, sky: stage.sky_colour(below).0, texels };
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
    }
}
