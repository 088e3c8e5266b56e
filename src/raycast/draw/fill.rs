//! Turning spans into pixels, row by row and sixteen columns at a time.
//!
//! Each pixel is written once, in the order in which memory holds it. Only the tops of low walls, which
//! most levels lack, take a second go.

use super::column::Columns;
use super::group::{Group, Pixels, Row};
use super::stage::{Stage, Surfaces};
use super::wire;
use crate::frame::Region;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Entries, Float, Int, LANES, dim, lanes_of, load_some, store_some};

/// So many groups take each step together. One alone would mostly wait for its texels' addresses, and then for them.
const BATCH: usize = 8;

/// A group's pixels in one row, on their way to being colours.
struct Pending<'a, S: Simd> {
    texels: Entries<'a, S>,
    /// What stands in for the texels, unless they need fetching.
    plain: Bits<S>,
    needs_fetching: bool,
    light: Bits<S>,
    haze: Bits<S>,
}

impl<'a, S: Simd> Pending<'a, S> {
    #[inline(always)]
    fn new(simd: S, atlas: &'a [u32]) -> Self {
        let (texels, zero) = (Entries::new(atlas, Int::splat(simd, 0)), Bits::splat(simd, 0));
        Self { texels, plain: zero, needs_fetching: false, light: zero, haze: zero }
    }

    /// Gives the depths.
    #[inline(always)]
    fn start(&mut self, simd: S, stage: &Stage, group: &Group, row: &Row<'a>) -> Float<S> {
        let (pixels, is_wire) = (group.pixels(simd, row), stage.look.surfaces == Surfaces::Wireframe);
        if is_wire {
            self.plain = wire::cell_edges(simd, group, &stage.lens, row);
        }
        (self.texels, self.light, self.haze) =
            (Entries::new(row.texels, pixels.texel), pixels.light, pixels.haze);
        self.needs_fetching = !is_wire && !group.is_all_sky();
        pixels.nearness
    }

    #[inline(always)]
    fn colours(&self) -> Bits<S> {
        dim(if self.needs_fetching { self.texels.load() } else { self.plain }, self.light) + self.haze
    }
}

/// The colours and depths of a group in one row.
#[inline(always)]
pub(super) fn shade<S: Simd>(simd: S, stage: &Stage, group: &Group, row: &Row) -> (Bits<S>, Float<S>) {
    let mut pending = Pending::new(simd, row.texels);
    let nearness = pending.start(simd, stage, group, row);
    (pending.colours(), nearness)
}

/// What a batch of groups shows.
#[derive(Clone, Copy, Default)]
struct Steady {
    /// The first row in which that may change.
    until: usize,
    is_wall: bool,
    is_plane: bool,
}

/// The usual case: a whole batch in which every pixel is found alike.
#[inline(always)]
fn fill_alike<'a, S: Simd>(
    batch: &mut [Pending<'a, S>; BATCH],
    (groups, atlas): (&[Group], &'a [u32]),
    (colours, depths): (&mut [u32], &mut [f32]),
    pixels: impl Fn(&Group) -> Pixels<S>,
) {
    let groups = &groups[..BATCH];
    let (colours, depths) = (&mut colours.as_chunks_mut().0[..BATCH], &mut depths.as_chunks_mut().0[..BATCH]);
    for index in 0..BATCH {
        let Pixels { texel, nearness, .. } = pixels(&groups[index]);
        batch[index].texels = Entries::new(atlas, texel);
        nearness.store_array(&mut depths[index]);
    }
    for index in 0..BATCH {
        let Pixels { light, haze, .. } = pixels(&groups[index]);
        (dim(batch[index].texels.load(), light) + haze).store_array(&mut colours[index]);
    }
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
    let mut batch = std::array::from_fn::<_, BATCH, _>(
        #[inline(always)]
        |_| Pending::new(simd, stage.level.atlas.texels()),
    );
    let mut steadies = vec![Steady::default(); groups.len().div_ceil(BATCH)];
    for y in band.rows() {
        let row = Row::new(stage, y, 0.0);
        let (colours, depths) = band.row(y);
        let pixels = colours.chunks_mut(BATCH * LANES).zip(depths.chunks_mut(BATCH * LANES));
        let batches = groups.chunks_mut(BATCH).zip(columns.chunks(BATCH)).zip(&mut steadies);
        for (((groups, columns), steady), (colours, depths)) in batches.zip(pixels) {
            if y < steady.until && steady.is_wall {
                fill_alike(
                    &mut batch,
                    (groups, row.texels),
                    (colours, depths),
                    #[inline(always)]
                    |group| group.walls(simd, &row),
                );
                continue;
            }
            if y < steady.until && steady.is_plane {
                fill_alike(
                    &mut batch,
                    (groups, row.texels),
                    (colours, depths),
                    #[inline(always)]
                    |group| group.planes(simd, &row),
                );
                continue;
            }
            let batch = &mut batch[..groups.len()];
            for (index, (group, pending)) in groups.iter_mut().zip(&mut *batch).enumerate() {
                if y == group.next_change {
                    group.advance(simd, y, &columns[index].spans);
                }
                store_some(&mut depths[index * LANES..], pending.start(simd, stage, group, &row).to_array());
            }
            for (index, pending) in batch.iter().enumerate() {
                store_some(&mut colours[index * LANES..], pending.colours().to_array());
            }
            if y >= steady.until
                && colours.len() == BATCH * LANES
                && stage.look.surfaces != Surfaces::Wireframe
            {
                *steady = Steady {
                    until: groups.iter().fold(usize::MAX, |first, group| first.min(group.next_change)),
                    is_wall: groups.iter().all(Group::is_all_wall),
                    is_plane: groups.iter().all(Group::is_all_plane),
                };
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
