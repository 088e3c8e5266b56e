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
use crate::lanes::{Bits, Float, LANES, Stored, dim, lanes_of, load_some, store_some};

/// So many groups take each step together. One alone would mostly wait for its texels' addresses, and then for them.
const BATCH: usize = 8;

/// A group's pixels in one row, on their way to being colours.
#[derive(Clone, Copy, Default)]
struct Pending {
    /// Their places in the atlas if they need fetching, and otherwise their values.
    texels: Stored<u32>,
    light: Stored<u32>,
    haze: Stored<u32>,
    needs_fetching: bool,
}

impl Pending {
    /// Gives the depths.
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, stage: &Stage, group: &Group, row: &Row) -> Float<S> {
        let (pixels, is_wire) = (group.pixels(simd, row), stage.look.surfaces == Surfaces::Wireframe);
        self.texels.store(if is_wire {
            wire::cell_edges(simd, group, &stage.lens, row)
        } else {
            pixels.texel.bitcast::<Bits<S>>().min(row.texels.len() as u32 - 1)
        });
        self.light.store(pixels.light);
        self.haze.store(pixels.haze);
        self.needs_fetching = !is_wire && !group.is_all_sky();
        pixels.nearness
    }

    #[inline(always)]
    fn colours<S: Simd>(&self, simd: S, atlas: &[u32]) -> Bits<S> {
        let texels = if self.needs_fetching {
            let mut values = [0; LANES];
            for (value, &place) in values.iter_mut().zip(&std::hint::black_box(self).texels.0) {
                *value = atlas[place as usize];
            }
            Bits::load_array(simd, values)
        } else {
            self.texels.load(simd)
        };
        dim(texels, self.light.load(simd)) + self.haze.load(simd)
    }
}

/// The colours and depths of a group in one row.
#[inline(always)]
pub(super) fn shade<S: Simd>(simd: S, stage: &Stage, group: &Group, row: &Row) -> (Bits<S>, Float<S>) {
    let mut pending = Pending::default();
    let nearness = pending.start(simd, stage, group, row);
    (pending.colours(simd, row.texels), nearness)
}

/// One thread's groups, and the row that they have come to.
#[derive(Default)]
pub(super) struct Front {
    groups: Vec<Group>,
    row: Option<usize>,
}

#[inline(always)]
pub(super) fn fill<S: Simd>(
    simd: S,
    stage: &Stage,
    columns: &[Columns],
    Front { groups, row }: &mut Front,
    band: &mut Region,
) {
    if row.replace(band.rows().end) != Some(band.rows().start) {
        groups.resize_with(columns.len(), Group::default);
        groups.iter_mut().zip(columns).for_each(|(group, columns)| group.start(columns, band.rows().start));
    }
    let has_roofs = columns.iter().any(|columns| columns.has_roofs);
    let mut batch = [Pending::default(); BATCH];
    for y in band.rows() {
        let row = Row::new(stage, y, 0.0);
        let (colours, depths) = band.row(y);
        let pixels = colours.chunks_mut(BATCH * LANES).zip(depths.chunks_mut(BATCH * LANES));
        for ((groups, columns), (colours, depths)) in
            groups.chunks_mut(BATCH).zip(columns.chunks(BATCH)).zip(pixels)
        {
            let batch = &mut batch[..groups.len()];
            for (index, (group, pending)) in groups.iter_mut().zip(&mut *batch).enumerate() {
                if y == group.next_change {
                    group.advance(simd, y, &columns[index].spans);
                }
                store_some(&mut depths[index * LANES..], pending.start(simd, stage, group, &row).to_array());
            }
            for (index, pending) in batch.iter().enumerate() {
                store_some(&mut colours[index * LANES..], pending.colours(simd, row.texels).to_array());
            }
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
