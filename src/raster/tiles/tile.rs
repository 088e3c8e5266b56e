//! One thread's private piece of the frame, small enough to stay in its cache.

use bytemuck::Pod;
use fearless_simd::u32x4;

use crate::frame::{Colour, Region};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, Mask, Stored, Stream, average4, set_bits};
use crate::raster::screen::{Area, BLOCK, BLOCKS, BLOCKS_ACROSS, Block, block_at, id};

/// One value for every sample of a tile.
pub(super) struct Plane<T, const SAMPLES: usize>(Box<[[Stored<T>; SAMPLES]; BLOCKS]>);

/// A plane's values one by one.
pub(super) struct Samples<'a, T, const SAMPLES: usize>(&'a mut [[Stored<T>; SAMPLES]; BLOCKS]);

impl<T, const SAMPLES: usize> Samples<'_, T, SAMPLES> {
    #[inline(always)]
    pub fn at(&mut self, index: usize) -> &mut T {
        &mut self.0.as_flattened_mut()[index / LANES % (BLOCKS * SAMPLES)].0[index % LANES]
    }
}

impl<T: Pod, const SAMPLES: usize> Default for Plane<T, SAMPLES> {
    fn default() -> Self {
        Self::new(T::zeroed())
    }
}

impl<T: Pod, const SAMPLES: usize> Plane<T, SAMPLES> {
    pub fn new(value: T) -> Self {
        Self(Box::new([[Stored::splat(value); SAMPLES]; BLOCKS]))
    }

    #[inline(always)]
    pub fn block(&mut self, block: Block) -> &mut [Stored<T>; SAMPLES] {
        &mut self.0[usize::from(block)]
    }

    #[inline(always)]
    pub fn get(&self, block: Block) -> &[Stored<T>; SAMPLES] {
        &self.0[usize::from(block)]
    }

    #[inline(always)]
    pub fn all(&self) -> &[[Stored<T>; SAMPLES]; BLOCKS] {
        &self.0
    }

    #[inline(always)]
    pub fn blocks(&mut self) -> &mut [[Stored<T>; SAMPLES]; BLOCKS] {
        &mut self.0
    }

    #[inline(always)]
    pub fn samples(&mut self) -> Samples<'_, T, SAMPLES> {
        Samples(&mut self.0)
    }

    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0[..]);
    }

    #[inline(always)]
    pub fn fill(&mut self, value: T) {
        // A known value would become a call of `memset`, whose string instruction is slower at this size.
        self.0.fill([Stored::splat(std::hint::black_box(value)); SAMPLES]);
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
    fn store_row<S: Simd>(&self, simd: S, y: usize, row: &mut [T], stream: Option<&Stream>) {
        let (whole, rest) = bytemuck::cast_slice_mut::<T, u32>(row).as_chunks_mut::<LANES>();
        let (fours, block_row) = (self.0[y / BLOCK * BLOCKS_ACROSS..].as_chunks::<4>().0, y % BLOCK);
        for (blocks, pixels) in fours.iter().zip(whole.iter_mut()) {
            let values = Self::row_of(simd, blocks, block_row);
            match stream {
                // SAFETY: a tile is finished once, and nothing reads its pixels until the pass is over.
                Some(stream) => unsafe { stream.store(values, pixels) },
                None => values.store_array(pixels),
            }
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
    /// The upper level of the depth pyramid: no sample of a block is farther than its value here.
    floors: [Stored<f32>; BLOCKS_ACROSS],
}

impl<const SAMPLES: usize> Default for Tile<SAMPLES> {
    fn default() -> Self {
        const { assert!(BLOCK * BLOCK == LANES && BLOCKS == Block::MAX as usize + 1) };
        Self {
            depths: Plane::new(0.0),
            ids: Plane::new(id::NONE),
            colours: Plane::new(0),
            floors: Default::default(),
        }
    }
}

impl<const SAMPLES: usize> Tile<SAMPLES> {
    /// Starts from a background, or from what the frame holds.
    #[inline(always)]
    pub fn begin(&mut self, clear: Option<Colour>, region: &mut Region) {
        self.forget_floors();
        if let Some(background) = clear {
            self.depths.fill(0.0);
            return self.colours.fill(background.0);
        }
        // Whole blocks are looked at, and what lies past the frame's edge must not be the last tile's.
        if !(region.rows().len().is_multiple_of(BLOCK) && region.columns().len().is_multiple_of(BLOCK)) {
            self.depths.fill(0.0);
        }
        for (tile_y, y) in region.rows().enumerate() {
            let (colours, depths) = region.row(y);
            self.colours.load_row(tile_y, colours);
            self.depths.load_row(tile_y, depths);
        }
    }

    #[inline(always)]
    pub fn forget_floors(&mut self) {
        self.floors = Default::default();
    }

    /// Whether every sample of `area` is already at least this near. What it finds out raises the floors,
    /// which then answer for all that comes after, since that is farther.
    #[inline(always)]
    pub fn hides<S: Simd>(&mut self, simd: S, area: Area, nearness: f32) -> bool {
        let (columns, rows) = area.squares(BLOCK);
        // Most that shows at all shows in its middle.
        let middle = block_at((columns.start + columns.end) / 2, (rows.start + rows.end) / 2);
        if self.depths.get(middle)[0].load(simd).simd_lt(nearness).any_true() {
            return false;
        }
        for row in rows {
            let (floors, mut farthest) =
                (&mut self.floors[row % BLOCKS_ACROSS], Float::splat(simd, f32::INFINITY));
            let unsure = floors.load(simd).simd_lt(nearness).to_bitmask()
                & ((1 << columns.end) - (1 << columns.start));
            for column in set_bits(unsure) {
                for depths in self.depths.get(block_at(column, row)) {
                    farthest = farthest.min(depths.load(simd));
                }
            }
            if farthest.simd_lt(nearness).any_true() {
                return false;
            }
            floors.store(
                Mask::from_bitmask(simd, unsure).select(Float::splat(simd, nearness), floors.load(simd)),
            );
        }
        true
    }

    /// Whether, for either nearness, the blocks of `area` have more than so many pixels that are not yet as near.
    #[inline(always)]
    pub fn has_gaps<S: Simd>(&self, simd: S, area: Area, limits: [(f32, f32); 2]) -> bool {
        let ((columns, rows), mut open) = (area.squares(BLOCK), [0; 2]);
        for row in rows {
            for depths in &self.depths.0[usize::from(block_at(columns.start, row))..][..columns.len()] {
                for (open, (nearness, _)) in open.iter_mut().zip(limits) {
                    *open += depths[0].load(simd).simd_lt(nearness).to_bitmask().count_ones();
                }
            }
            if (open[0] as f32 > limits[0].1) | (open[1] as f32 > limits[1].1) {
                return true;
            }
        }
        false
    }

    /// Lets two samples of a pixel share one patch's colour, where theirs are of one brush and nearly level.
    /// Patches are random, so this takes little from the picture, and a third from its shading.
    #[inline(always)]
    pub fn pair_patches<S: Simd>(&mut self, simd: S) {
        for (ids, depths) in self.ids.0.iter_mut().zip(self.depths.0.iter()) {
            for (first, second) in (0..SAMPLES / 2).map(|first| (first, SAMPLES - 1 - first)) {
                let (own, other, nearness) =
                    (ids[second].load(simd), ids[first].load(simd), depths[first].load(simd));
                let are_alike = id::are_patches(own)
                    & id::are_patches(other)
                    & ((own ^ other) >> id::BRUSH_SHIFT).simd_eq(0)
                    & (depths[second].load(simd) - nearness).abs().simd_lt(nearness * 0.03);
                ids[second].store(are_alike.select(other, own));
            }
        }
    }

    /// Writes each pixel's average colour and nearest depth to the frame.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, region: &mut Region, stream: Option<&Stream>) {
        for (colours, depths) in self.colours.0.iter_mut().zip(self.depths.0.iter_mut()) {
            if let ([a, b, c, d], [e, f, g, h]) = (&mut colours[..], &mut depths[..]) {
                a.store(average4([a.load(simd), b.load(simd), c.load(simd), d.load(simd)]));
                e.store(e.load(simd).max(f.load(simd)).max(g.load(simd).max(h.load(simd))));
            }
        }
        for (tile_y, y) in region.rows().enumerate() {
            let (colours, depths) = region.row(y);
            self.colours.store_row(simd, tile_y, colours, stream);
            self.depths.store_row(simd, tile_y, depths, stream);
        }
    }
}
