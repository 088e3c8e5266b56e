//! For each block of a tile, a stack of shaded layers, sorted for every sample by itself.
//!
//! A sample's fragments lie from the bottom up and from far to near, with its empty places above them. So a
//! stack is only as high as its deepest sample.

use super::tile::Plane;
use crate::frame::Blend;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, Mask, Stored};
use crate::raster::screen::{BLOCKS, Block};

/// How many layers a late fragment may sink through. Deeper stacks go by their clusters' order.
const DEEPEST: usize = 256;
/// The depth of an empty place, which is also clear.
const EMPTY: f32 = f32::INFINITY;

/// One sample of each pixel of a block.
#[derive(Clone, Copy, Default)]
struct Layer {
    depths: Stored<f32>,
    colours: Stored<u32>,
}

#[derive(Clone, Copy)]
struct Link<const SAMPLES: usize> {
    block: Block,
    below: u32,
    /// A bit for each lane that adds, and then for each that multiplies. The rest mix by their alpha.
    blends: [u32; SAMPLES],
}

/// All the stacks share one list, in the order in which they grew. Its first layer is the ground beneath them all.
pub(super) struct Stacks<const SAMPLES: usize> {
    len: usize,
    layers: Vec<[Layer; SAMPLES]>,
    links: Vec<Link<SAMPLES>>,
    tops: [u32; BLOCKS],
}

impl<const SAMPLES: usize> Default for Stacks<SAMPLES> {
    fn default() -> Self {
        Self { len: 1, layers: Vec::new(), links: Vec::new(), tops: [0; _] }
    }
}

/// Stacks with room to grow, in a form that a loop can keep in registers.
pub(super) struct Room<'a, const SAMPLES: usize> {
    len: &'a mut usize,
    layers: &'a mut [[Layer; SAMPLES]],
    links: &'a mut [Link<SAMPLES>],
    tops: &'a mut [u32; BLOCKS],
    blends: u32,
}

impl<const SAMPLES: usize> Stacks<SAMPLES> {
    /// How many layers all the blocks have.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Room for up to `count` more blocks of fragments that blend so.
    #[inline(always)]
    pub fn room_for(&mut self, count: usize, blend: Blend) -> Room<'_, SAMPLES> {
        let end = self.len + count;
        if self.links.len() < end {
            self.layers.resize(end, [Layer::default(); SAMPLES]);
            self.links.resize(end, Link { block: 0, below: 0, blends: [0; SAMPLES] });
        }
        let blends = match blend {
            Blend::Add => 0xffff,
            Blend::Multiply => 0xffff << LANES,
            _ => 0,
        };
        Room {
            len: &mut self.len,
            layers: &mut self.layers[..end],
            links: &mut self.links[..end],
            tops: &mut self.tops,
            blends,
        }
    }

    /// Lays each stack over its block, from the farthest layer, and empties it.
    #[inline(always)]
    pub fn mix<S: Simd>(&mut self, simd: S, tile: &mut Plane<u32, SAMPLES>) {
        let (len, tile) = (std::mem::replace(&mut self.len, 1), tile.blocks());
        for (layers, link) in self.layers.iter().zip(&self.links).take(len).skip(1) {
            for ((layer, blends), pixels) in
                layers.iter().zip(link.blends).zip(&mut tile[usize::from(link.block)])
            {
                let (behind, colours) = (pixels.load(simd), layer.colours.load(simd));
                let mut mixed = Blend::Alpha.merge(behind, colours);
                if blends != 0 {
                    mixed = lanes(simd, blends).select(Blend::Add.merge(behind, colours), mixed);
                    mixed =
                        lanes(simd, blends >> LANES).select(Blend::Multiply.merge(behind, colours), mixed);
                }
                pixels.store(mixed);
            }
        }
        self.tops = [0; _];
    }
}

impl<const SAMPLES: usize> Room<'_, SAMPLES> {
    /// Puts each sample that `shows` in its place in a block's stack.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, block: Block, samples: &[(Mask<S>, Float<S>, Bits<S>); SAMPLES]) {
        let (simd, mut top) = (samples[0].1.simd, self.tops[usize::from(block)] as usize);
        let (mut below, mut is_taken) = (self.links[top].below as usize, Mask::splat(simd, false));
        for ((shows, ..), layer) in samples.iter().zip(&self.layers[top]) {
            is_taken |= *shows & layer.depths.load(simd).simd_lt(EMPTY);
        }
        if is_taken.any_true() {
            (below, top) = (top, *self.len);
            self.layers[top] = [Layer { depths: Stored::splat(EMPTY), colours: Stored::splat(0) }; SAMPLES];
            self.links[top] = Link { block, below: below as u32, blends: [0; SAMPLES] };
            (self.tops[usize::from(block)], *self.len) = (top as u32, top + 1);
        }

        let mut is_out_of_order = Mask::splat(simd, false);
        for (sample, &(shows, nearness, colours)) in samples.iter().enumerate() {
            is_out_of_order |= shows & nearness.simd_lt(self.layers[below][sample].depths.load(simd));
            let layer = &mut self.layers[top][sample];
            layer.depths.store(shows.select(nearness, layer.depths.load(simd)));
            layer.colours.store(shows.select(colours, layer.colours.load(simd)));
            if self.blends != 0 {
                self.links[top].blends[sample] |= self.blends & for_both_blends(shows.to_bitmask() as u32);
            }
        }
        if is_out_of_order.any_true() {
            self.sink(simd, top);
        }
    }

    /// One round of an insertion sort: each sample goes down until the one below it is no nearer.
    #[inline(always)]
    fn sink<S: Simd>(&mut self, simd: S, mut upper: usize) {
        for _ in 0..DEEPEST {
            let (lower, mut moved) = (self.links[upper].below as usize, 0);
            for sample in 0..SAMPLES {
                let (above, below) = (&self.layers[upper][sample], &self.layers[lower][sample]);
                let (near, far) = (above.depths.load(simd), below.depths.load(simd));
                let (front, back, swaps) =
                    (above.colours.load(simd), below.colours.load(simd), near.simd_lt(far));
                self.layers[upper][sample].depths.store(swaps.select(far, near));
                self.layers[lower][sample].depths.store(swaps.select(near, far));
                self.layers[upper][sample].colours.store(swaps.select(back, front));
                self.layers[lower][sample].colours.store(swaps.select(front, back));

                let swaps = swaps.to_bitmask() as u32;
                let traded = (self.links[upper].blends[sample] ^ self.links[lower].blends[sample])
                    & for_both_blends(swaps);
                self.links[upper].blends[sample] ^= traded;
                self.links[lower].blends[sample] ^= traded;
                moved |= swaps;
            }
            if moved == 0 {
                return;
            }
            upper = lower;
        }
    }
}

#[inline(always)]
fn for_both_blends(lanes: u32) -> u32 {
    lanes | lanes << LANES
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, bits: u32) -> Mask<S> {
    Mask::from_bitmask(simd, (bits & 0xffff).into())
}
