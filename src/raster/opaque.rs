//! Opaque meshes: find what is visible first, then shade each pixel once.
//!
//! Coverage writes only a depth and an id. Clusters come nearest first, so most hidden ones are
//! skipped whole.

use super::bin::Entry;
use super::cover::Sink;
use super::deferred::Waiting;
use super::id;
use super::stages::{Context, Stages};
use super::tile::{Block, Tile};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Mask, vectorized};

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
    waiting: &mut Waiting,
) {
    entries.sort_unstable_by_key(|entry| (!entry.nearest.to_bits(), entry.draw, entry.cluster, entry.pieces));
    let mut slot = 0;
    for entry in entries.iter() {
        if write_depth(context, entry, id::of_cluster(slot, waiting.number_of(entry.draw)), tile, stages) {
            stages.keep_corners(context, entry, slot);
            waiting.add(entry);
            slot += 1;
        }
        if slot == id::MAX_SLOTS_WITH_DRAW || waiting.is_full() {
            waiting.shade(context, tile, stages);
            slot = 0;
        }
    }
    waiting.shade(context, tile, stages);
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
        if context.skips(simd, entry, tile) {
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
