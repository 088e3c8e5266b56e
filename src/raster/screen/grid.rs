//! Tiles, blocks and samples.
//!
//! A tile is 16x16 blocks, and a block is 4x4 pixels: one value for each lane.

use std::ops::Range;

use crate::lanes::prelude::*;
use crate::lanes::{Int, LANES, Stored};

pub(crate) const TILE: usize = 64;
pub(crate) const BLOCK: usize = 4;
pub(crate) const BLOCKS_ACROSS: usize = TILE / BLOCK;
pub(crate) const BLOCKS: usize = BLOCKS_ACROSS * BLOCKS_ACROSS;

/// A block's place in its tile, in reading order.
pub(crate) type Block = u8;

/// Each lane's pixel within its block.
pub(crate) const LANE_X: Stored<i32> = Stored([0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3]);
pub(crate) const LANE_Y: Stored<i32> = Stored([0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]);

/// Each sample's offset from its pixel's centre, in subpixels.
pub(crate) const fn sample_offset<const SAMPLES: usize>(sample: usize) -> (i32, i32) {
    if SAMPLES == 1 { (0, 0) } else { [(-32, -96), (96, -32), (-96, 32), (32, 96)][sample] }
}

/// How far any sample is from its pixel's centre on either axis, in subpixels.
pub(crate) const fn sample_reach(samples: usize) -> i32 {
    if samples == 1 { 0 } else { 96 }
}

#[inline(always)]
pub(crate) fn block_at(column: usize, row: usize) -> Block {
    (row * BLOCKS_ACROSS + column) as Block
}

/// A block's top left pixel within its tile.
#[inline(always)]
pub(crate) fn block_corner(block: Block) -> (usize, usize) {
    (usize::from(block) % BLOCKS_ACROSS * BLOCK, usize::from(block) / BLOCKS_ACROSS * BLOCK)
}

/// Where each of these pixels of a tile keeps one of its samples, when blocks follow one another.
#[inline(always)]
pub(crate) fn sample_index<S: Simd, const SAMPLES: usize>(x: Int<S>, y: Int<S>, sample: usize) -> Int<S> {
    let (within, per_column) = (BLOCK as i32 - 1, (SAMPLES * LANES / BLOCK).ilog2());
    let block = ((y & !within) << BLOCKS_ACROSS.ilog2() | x & !within) << per_column;
    block | (y & within) << BLOCK.ilog2() | x & within | (sample * LANES) as i32
}

/// A rectangle of pixels, with its last column and row included.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Area {
    pub left: u16,
    pub top: u16,
    pub right: u16,
    pub bottom: u16,
}

impl Area {
    /// These columns and rows, unless there are none.
    pub fn of(columns: Range<usize>, rows: Range<usize>) -> Option<Self> {
        (!columns.is_empty() && !rows.is_empty()).then(|| Self {
            left: columns.start as u16,
            top: rows.start as u16,
            right: columns.end as u16 - 1,
            bottom: rows.end as u16 - 1,
        })
    }

    /// The part that is also in `other`, which it must touch.
    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The same pixels, counted from the corner of the one tile that they lie in.
    #[inline(always)]
    pub fn in_tile(self) -> Self {
        let [left, top, right, bottom] =
            [self.left, self.top, self.right, self.bottom].map(|side| side % TILE as u16);
        Self { left, top, right, bottom }
    }

    /// The columns and rows of squares of `side` pixels that it touches.
    #[inline(always)]
    pub fn squares(self, side: usize) -> (Range<usize>, Range<usize>) {
        let span = |first: u16, last: u16| usize::from(first) / side..usize::from(last) / side + 1;
        (span(self.left, self.right), span(self.top, self.bottom))
    }
}
