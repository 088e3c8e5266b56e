//! One thread's private piece of the frame, small enough to stay in its cache.
//!
//! A tile is 16x16 blocks, and a block is 4x4 pixels: one value for each lane.

use std::ops::Range;

use bytemuck::Pod;
use fearless_simd::u32x4;

use super::id;
use crate::frame::{Colour, Region};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, Stored, Vec2, average4};

pub(super) const TILE: usize = 64;
pub(super) const BLOCK: usize = 4;
pub(super) const BLOCKS_ACROSS: usize = TILE / BLOCK;
const BLOCKS: usize = BLOCKS_ACROSS * BLOCKS_ACROSS;

/// A block's place in its tile, in reading order.
pub(super) type Block = u8;

/// Each lane's pixel within its block.
pub(super) const LANE_X: Stored<i32> = Stored([0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3]);
pub(super) const LANE_Y: Stored<i32> = Stored([0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]);

/// Each sample's offset from its pixel's centre, in subpixels.
pub(super) const fn sample_offset<const SAMPLES: usize>(sample: usize) -> (i32, i32) {
    if SAMPLES == 1 { (0, 0) } else { [(-32, -96), (96, -32), (-96, 32), (32, 96)][sample] }
}

/// How far any sample is from its pixel's centre on either axis, in subpixels.
pub(super) const fn sample_reach(samples: usize) -> i32 {
    if samples == 1 { 0 } else { 96 }
}

#[inline(always)]
pub(super) fn block_at(column: usize, row: usize) -> Block {
    (row * BLOCKS_ACROSS + column) as Block
}

/// A block's top left pixel within its tile.
#[inline(always)]
pub(super) fn block_corner(block: Block) -> (usize, usize) {
    (usize::from(block) % BLOCKS_ACROSS * BLOCK, usize::from(block) / BLOCKS_ACROSS * BLOCK)
}

/// Each lane's pixel within the tile.
#[inline(always)]
pub(super) fn block_pixels<S: Simd>(simd: S, block: Block) -> Vec2<S> {
    let (x, y) = block_corner(block);
    Vec2::new((LANE_X.load(simd) + x as i32).to_float(), (LANE_Y.load(simd) + y as i32).to_float())
}

/// A rectangle of pixels, with its last column and row included.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Area {
    pub left: u16,
    pub top: u16,
    pub right: u16,
    pub bottom: u16,
}

impl Area {
    /// The part inside the tile that starts at `(left, top)`, counted from there.
    #[inline(always)]
    pub fn within_tile(self, left: usize, top: usize) -> Self {
        let inside = |value: u16, start: usize| usize::from(value).saturating_sub(start).min(TILE - 1) as u16;
        Self {
            left: inside(self.left, left),
            top: inside(self.top, top),
            right: inside(self.right, left),
            bottom: inside(self.bottom, top),
        }
    }

    /// The columns and rows of squares of `side` pixels that it touches.
    #[inline(always)]
    pub fn squares(self, side: usize) -> (Range<usize>, Range<usize>) {
        let span = |first: u16, last: u16| usize::from(first) / side..usize::from(last) / side + 1;
        (span(self.left, self.right), span(self.top, self.bottom))
    }
}

/// One value for every sample of a tile.
pub(super) struct Plane<T, const SAMPLES: usize>(Box<[[Stored<T>; SAMPLES]; BLOCKS]>);

impl<T: Pod, const SAMPLES: usize> Plane<T, SAMPLES> {
    pub fn new(value: T) -> Self {
        Self(Box::new([[Stored::splat(value); SAMPLES]; BLOCKS]))
    }

    #[inline(always)]
    pub fn block(&mut self, block: Block) -> &mut [Stored<T>; SAMPLES] {
        &mut self.0[usize::from(block)]
    }

    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0[..]);
    }

    #[inline(always)]
    fn fill(&mut self, value: T) {
        self.0.fill([Stored::splat(value); SAMPLES]);
    }

    /// Copies a row of pixels into all of their samples.
    #[inline(always)]
    fn load_row(&mut self, y: usize, row: &[T]) {
        let (whole, rest) = row.as_chunks::<BLOCK>();
        let (blocks, lane) = (&mut self.0[y / BLOCK * BLOCKS_ACROSS..], y % BLOCK * BLOCK);
        for sample in 0..SAMPLES {
            for (block, pixels) in blocks.iter_mut().zip(whole) {
                block[sample].0[lane..lane + BLOCK].copy_from_slice(pixels);
            }
            if !rest.is_empty() {
                blocks[whole.len()][sample].0[lane..lane + rest.len()].copy_from_slice(rest);
            }
        }
    }

    /// Copies out a row of first samples.
    #[inline(always)]
    fn store_row<S: Simd>(&self, simd: S, y: usize, row: &mut [T]) {
        let (whole, rest) = bytemuck::cast_slice_mut::<T, u32>(row).as_chunks_mut::<LANES>();
        let (fours, block_row) = (self.0[y / BLOCK * BLOCKS_ACROSS..].as_chunks::<4>().0, y % BLOCK);
        for (blocks, pixels) in fours.iter().zip(whole.iter_mut()) {
            Self::row_of(simd, blocks, block_row).store_array(pixels);
        }
        if !rest.is_empty() {
            rest.copy_from_slice(
                &Self::row_of(simd, &fours[whole.len()], block_row).as_slice()[..rest.len()],
            );
        }
    }

    /// One row of four neighbouring blocks.
    #[inline(always)]
    fn row_of<S: Simd>(simd: S, blocks: &[[Stored<T>; SAMPLES]; 4], row: usize) -> Bits<S> {
        let mut parts = [u32x4::splat(simd, 0); 4];
        for (part, block) in parts.iter_mut().zip(blocks) {
            *part = u32x4::from_slice(simd, bytemuck::cast_slice(&block[0].0[row * BLOCK..][..BLOCK]));
        }
        parts[0].combine(parts[1]).combine(parts[2].combine(parts[3]))
    }
}

pub(super) struct Tile<const SAMPLES: usize> {
    pub depths: Plane<f32, SAMPLES>,
    /// Which primitive each sample is waiting to be shaded by. Shading resets it.
    pub ids: Plane<u32, SAMPLES>,
    pub colours: Plane<u32, SAMPLES>,
    /// What `depths` becomes after a run of blended draws, which must not hide one another.
    pub blended_depths: Plane<f32, SAMPLES>,
}

impl<const SAMPLES: usize> Default for Tile<SAMPLES> {
    fn default() -> Self {
        const { assert!(BLOCK * BLOCK == LANES && BLOCKS == Block::MAX as usize + 1) };
        Self {
            depths: Plane::new(0.0),
            ids: Plane::new(id::SHADED),
            colours: Plane::new(0),
            blended_depths: Plane::new(0.0),
        }
    }
}

impl<const SAMPLES: usize> Tile<SAMPLES> {
    /// Starts from a background, or from what the frame holds.
    #[inline(always)]
    pub fn begin(&mut self, clear: Option<Colour>, region: &mut Region) {
        if let Some(background) = clear {
            self.depths.fill(0.0);
            return self.colours.fill(background.0);
        }
        for (tile_y, y) in region.rows().enumerate() {
            let (colours, depths) = region.row(y);
            self.colours.load_row(tile_y, colours);
            self.depths.load_row(tile_y, depths);
        }
    }

    /// Whether every sample of `area` is already at least this near.
    #[inline(always)]
    pub fn hides<S: Simd>(&mut self, simd: S, area: Area, nearness: f32) -> bool {
        let (columns, rows) = area.squares(BLOCK);
        for row in rows {
            let mut farthest = Float::splat(simd, f32::INFINITY);
            for column in columns.clone() {
                for depths in self.depths.block(block_at(column, row)) {
                    farthest = farthest.min(depths.load(simd));
                }
            }
            if farthest.simd_lt(nearness).any_true() {
                return false;
            }
        }
        true
    }

    /// Writes each pixel's average colour and nearest depth to the frame.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, region: &mut Region) {
        for (colours, depths) in self.colours.0.iter_mut().zip(self.depths.0.iter_mut()) {
            if let ([a, b, c, d], [e, f, g, h]) = (&mut colours[..], &mut depths[..]) {
                a.store(average4([a.load(simd), b.load(simd), c.load(simd), d.load(simd)]));
                e.store(e.load(simd).max(f.load(simd)).max(g.load(simd).max(h.load(simd))));
            }
        }
        for (tile_y, y) in region.rows().enumerate() {
            let (colours, depths) = region.row(y);
            self.colours.store_row(simd, tile_y, colours);
            self.depths.store_row(simd, tile_y, depths);
        }
    }
}
