//! Opaque primitives leave only a depth and an id, so that each pixel is shaded once.

use super::scene::Scene;
use super::tile::Tile;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Int, LANES, Limited, Mask, Stored, vectorized};
use crate::raster::coverage::{Hits, Rasterizer, Sink, Work};
use crate::raster::screen::{BLOCKS, Block};

struct DepthTest<'a, S: Simd, const SAMPLES: usize> {
    depths: &'a mut [[Stored<f32>; SAMPLES]; BLOCKS],
    ids: &'a mut [[Stored<u32>; SAMPLES]; BLOCKS],
    won: Mask<S>,
}

impl<S: Simd, const SAMPLES: usize> Sink<S, SAMPLES> for DepthTest<'_, S, SAMPLES> {
    #[inline(always)]
    fn block(&mut self, block: Block, id: u32, nearness: [Float<S>; SAMPLES]) {
        let (depths, ids) = (&mut self.depths[usize::from(block)], &mut self.ids[usize::from(block)]);
        for (sample, nearness) in nearness.into_iter().enumerate() {
            let (simd, depth) = (nearness.simd, depths[sample].load(nearness.simd));
            let nearer = nearness.simd_gt(depth);
            // A masked store would stall the next load of this block.
            depths[sample].store(nearness.at_least(depth));
            ids[sample].store(nearer.select(Bits::splat(simd, id), ids[sample].load(simd)));
            self.won |= nearer;
        }
    }

    #[inline(always)]
    fn nearness_at(&mut self, samples: Int<S>) -> Float<S> {
        let depths: &[Stored<f32>] = self.depths.as_flattened();
        let at = |sample: i32| depths[sample as usize / LANES % depths.len()].0[sample as usize % LANES];
        let mut found = [0.0; LANES];
        for (found, sample) in found.iter_mut().zip(samples.to_array()) {
            *found = at(sample);
        }
        Float::load_array(samples.simd, found)
    }
}

/// Says whether any sample of the cluster is, so far, the nearest.
pub(super) fn draw<const SAMPLES: usize>(
    scene: &Scene,
    work: &Work,
    (rasterizer, hits): (&mut Rasterizer<SAMPLES>, &mut Hits),
    tile: &mut Tile<SAMPLES>,
) -> bool {
    vectorized!(simd => {
        if !scene.load(simd, work, rasterizer, tile) {
            return false;
        }
        let mut test = DepthTest { depths: tile.depths.blocks(), ids: tile.ids.blocks(), won: Mask::splat(simd, false) };
        rasterizer.cover(simd, work, false, Some(hits), &mut test);
        let mut has_won = test.won.any_true();
        let (mut depths, mut ids) = (tile.depths.samples(), tile.ids.samples());
        for (sample, id, nearness) in hits.drain() {
            let (depth, stored) = (depths.at(sample), ids.at(sample));
            let is_nearer = nearness > *depth;
            *stored = std::hint::select_unpredictable(is_nearer, id, *stored);
            *depth = f32::from_bits(std::hint::select_unpredictable(is_nearer, nearness.to_bits(), depth.to_bits()));
            has_won |= is_nearer;
        }
        has_won
    })
}
