//! The fragments of one see-through cluster, gathered so that they can be shaded together.
//!
//! Most clusters never overlap themselves. So neighbouring triangles share a block's entry, and far fewer
//! entries are shaded and sorted than there were triangles in blocks.

use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Limited, Mask, Stored};
use crate::raster::screen::{BLOCKS, Block};

/// A tile's worth of entries may arrive before the sheet is next asked whether it is full.
const CAPACITY: usize = 2 * BLOCKS;
const NO_ENTRY: u16 = u16::MAX;

/// An entry is a depth and an id for each sample of one block. The depth is 0 where there is no fragment.
pub(super) struct Sheet<const SAMPLES: usize> {
    pub blocks: [Block; CAPACITY],
    pub depths: [[Stored<f32>; SAMPLES]; CAPACITY],
    pub ids: [[Stored<u32>; SAMPLES]; CAPACITY],
    /// Each block's latest entry.
    latest: [u16; BLOCKS],
}

impl<const SAMPLES: usize> Default for Box<Sheet<SAMPLES>> {
    fn default() -> Self {
        Box::new(Sheet {
            blocks: [0; _],
            depths: [[Stored::splat(0.0); _]; _],
            ids: [[Stored::splat(0); _]; _],
            latest: [NO_ENTRY; _],
        })
    }
}

impl<const SAMPLES: usize> Sheet<SAMPLES> {
    /// The caller holds the number of entries, so that it can stay in a register.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, len: &mut usize, block: Block, id: u32, nearness: [Float<S>; SAMPLES]) {
        let (simd, latest) = (nearness[0].simd, self.latest[usize::from(block)]);
        debug_assert!(*len < CAPACITY);
        let mut entry = usize::from(latest).min(*len) % CAPACITY;
        let mut overlaps = Mask::splat(simd, false);
        for (nearness, depths) in nearness.iter().zip(&self.depths[entry]) {
            overlaps |= nearness.min(depths.load(simd)).simd_gt(0.0);
        }
        *len += usize::from(latest == NO_ENTRY);
        if overlaps.any_true() {
            // Without a true branch here, each block would wait for the one before it.
            entry = std::hint::black_box(*len) % CAPACITY;
            *len += 1;
        }
        for ((nearness, depths), ids) in
            nearness.iter().zip(&mut self.depths[entry]).zip(&mut self.ids[entry])
        {
            ids.store(nearness.simd_gt(0.0).select(Bits::splat(simd, id), ids.load(simd)));
            depths.store(nearness.at_least(depths.load(simd)));
        }
        (self.latest[usize::from(block)], self.blocks[entry]) = (entry as u16, block);
    }

    /// Makes the next fragments start new entries. The old ones' depths must have been set back to 0.
    #[inline(always)]
    pub fn forget_blocks(&mut self) {
        self.latest = [NO_ENTRY; _];
    }
}
