//! Opaque meshes: find what is visible first, then shade each pixel once.
//!
//! Coverage writes only a depth and an id. Clusters come nearest first, so most hidden ones are
//! skipped whole.

use super::bin::Entry;
use super::cover::Sink;
use super::id;
use super::program::Jobs;
use super::stages::{Context, Stages};
use super::tile::{BLOCK, BLOCKS_ACROSS, Block, Tile};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, Mask, Stored, first_lane, set_bits, vectorized};

const WORDS: usize = BLOCKS_ACROSS * BLOCKS_ACROSS / 64;

/// A draw whose samples are waiting to be shaded.
pub(super) struct Waiting {
    draw: u32,
    /// A bit for each block that it may have written.
    blocks: [u64; WORDS],
}

struct DepthTest<'a, S: Simd, const SAMPLES: usize> {
    tile: &'a mut Tile<SAMPLES>,
    won: Mask<S>,
}

impl<S: Simd, const SAMPLES: usize> Sink<S, SAMPLES> for DepthTest<'_, S, SAMPLES> {
    #[inline(always)]
    fn block(&mut self, block: Block, id: u32, nearness: [Float<S>; SAMPLES]) {
        let (depths, ids) = (self.tile.depths.block(block), self.tile.ids.block(block));
        for (sample, nearness) in nearness.into_iter().enumerate() {
            let (simd, depth) = (nearness.simd, depths[sample].load(nearness.simd));
            let nearer = nearness.simd_gt(depth);
            depths[sample].store(nearness.max(depth));
            ids[sample].store(nearer.select(Bits::splat(simd, id), ids[sample].load(simd)));
            self.won |= nearer;
        }
    }
}

pub(super) fn draw<const SAMPLES: usize>(
    context: &Context,
    entries: &mut [Entry],
    tile: &mut Tile<SAMPLES>,
    stages: &mut Stages<SAMPLES>,
    waiting: &mut Vec<Waiting>,
) {
    entries.sort_unstable_by_key(|entry| (!entry.nearest.to_bits(), entry.draw, entry.cluster, entry.pieces));
    let mut slot = 0;
    for entry in entries.iter() {
        let draw = waiting.iter().position(|waiting| waiting.draw == entry.draw).unwrap_or(waiting.len());
        if !write_depth(context, entry, id::of_cluster(slot, draw), tile, stages) {
            continue;
        }
        stages.keep_corners(context, entry, slot);
        slot += 1;
        if draw == waiting.len() {
            waiting.push(Waiting { draw: entry.draw, blocks: [0; WORDS] });
        }
        let (columns, rows) = entry.area.squares(BLOCK);
        for first in rows.map(|row| row * BLOCKS_ACROSS) {
            waiting[draw].blocks[first / 64] |= ((1 << columns.end) - (1 << columns.start)) << (first % 64);
        }
        if slot == id::MAX_SLOTS_WITH_DRAW || waiting.len() == id::MAX_DRAWS {
            shade(context, tile, stages, waiting);
            slot = 0;
        }
    }
    shade(context, tile, stages, waiting);
}

/// Says whether any sample of the cluster is, so far, the nearest.
fn write_depth<const SAMPLES: usize>(
    context: &Context,
    entry: &Entry,
    cluster_id: u32,
    tile: &mut Tile<SAMPLES>,
    stages: &mut Stages<SAMPLES>,
) -> bool {
    vectorized!(simd => {
        if context.pass.skip_hidden && tile.hides(simd, entry.area, entry.nearest) {
            return false;
        }
        let mut test = DepthTest { tile, won: Mask::splat(simd, false) };
        for number in 0..stages.load(simd, context, entry) {
            if stages.set_up(simd, context, entry, cluster_id, number).live != 0 {
                stages.cover_batch(simd, context, &mut test);
            }
        }
        test.won.any_true()
    })
}

fn shade<const SAMPLES: usize>(
    context: &Context,
    tile: &mut Tile<SAMPLES>,
    stages: &mut Stages<SAMPLES>,
    waiting: &mut Vec<Waiting>,
) {
    for (number, Waiting { draw, blocks }) in waiting.drain(..).enumerate() {
        vectorized!(simd => queue_jobs(simd, tile, blocks, number, &mut stages.jobs));
        stages.shade(context, draw);
        vectorized!(simd => paint(simd, tile, number, &stages.jobs));
    }
}

/// Lists what the waiting draw `number` has to shade among `blocks`.
#[inline(always)]
fn queue_jobs<S: Simd, const SAMPLES: usize>(
    simd: S,
    tile: &mut Tile<SAMPLES>,
    blocks: [u64; WORDS],
    number: usize,
    jobs: &mut Jobs,
) {
    let (tag, mut on_edges) = (id::of_cluster(0, number), [0u64; WORDS]);
    jobs.clear();
    // Blocks inside one primitive go first, so that edges do not interrupt their runs.
    for (word, bits) in blocks.into_iter().enumerate() {
        for bit in set_bits(bits) {
            let block = (64 * word + bit) as Block;
            let (first, mut is_alike) = (tile.ids.block(block)[0].0[0], Mask::splat(simd, true));
            for ids in tile.ids.block(block) {
                is_alike &= ids.load(simd).simd_eq(first);
            }
            on_edges[word] |= u64::from(!is_alike.all_true()) << bit;
            if is_alike.all_true() & (first >> id::DRAW_SHIFT == number as u32) {
                jobs.push(block, [first ^ tag; LANES]);
            }
        }
    }
    for (word, bits) in on_edges.into_iter().enumerate() {
        for bit in set_bits(bits) {
            let block = (64 * word + bit) as Block;
            let mut samples = Unshaded::new(simd, tile.ids.block(block), number as u32);
            while let Some(ids) = samples.next_round() {
                jobs.push(block, (ids ^ tag).to_array());
            }
        }
    }
}

/// Gives each shaded colour to the samples that show its primitive.
#[inline(always)]
fn paint<S: Simd, const SAMPLES: usize>(simd: S, tile: &mut Tile<SAMPLES>, number: usize, jobs: &Jobs) {
    for ((&block, ids), colour) in jobs.blocks.iter().zip(&jobs.ids).zip(&jobs.colours) {
        let (shaded, colour) = (ids.load(simd) | id::of_cluster(0, number), colour.load(simd) | 0xff00_0000);
        for (ids, colours) in tile.ids.block(block).iter_mut().zip(tile.colours.block(block)) {
            let shows = ids.load(simd).simd_eq(shaded);
            colours.store(shows.select(colour, colours.load(simd)));
            ids.store(shows.select(Bits::splat(simd, id::SHADED), ids.load(simd)));
        }
    }
}

/// The samples of one block that one draw has still to shade.
struct Unshaded<S: Simd, const SAMPLES: usize> {
    ids: [Bits<S>; SAMPLES],
    pending: [Mask<S>; SAMPLES],
}

impl<S: Simd, const SAMPLES: usize> Unshaded<S, SAMPLES> {
    #[inline(always)]
    fn new(simd: S, stored: &[Stored<u32>; SAMPLES], draw: u32) -> Self {
        let mut samples =
            Self { ids: [Bits::splat(simd, 0); SAMPLES], pending: [Mask::splat(simd, false); SAMPLES] };
        for (sample, stored) in stored.iter().enumerate() {
            samples.ids[sample] = stored.load(simd);
            samples.pending[sample] = (samples.ids[sample] >> id::DRAW_SHIFT).simd_eq(draw);
        }
        samples
    }

    /// One primitive for each pixel. A pixel whose samples show several takes a round for each.
    #[inline(always)]
    fn next_round(&mut self) -> Option<Bits<S>> {
        let (mut chosen, mut any) = (self.ids[0], self.pending[0]);
        for sample in 1..SAMPLES {
            chosen = any.select(chosen, self.ids[sample]);
            any |= self.pending[sample];
        }
        // Idle lanes copy a busy one, so that the shader sees only sound input.
        let stand_in = chosen[first_lane(any)?];
        chosen = any.select(chosen, Bits::splat(chosen.simd, stand_in));
        for (pending, ids) in self.pending.iter_mut().zip(self.ids) {
            *pending &= ids.simd_ne(chosen);
        }
        Some(chosen)
    }
}
