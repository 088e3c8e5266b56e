//! Pixels that wait for one shader, packed so that no lane is idle.

use crate::lanes::prelude::*;
use crate::lanes::{Bits, LANES, Mask, Stored, Vec2};
use crate::raster::screen::{BLOCKS, Block, LANE_X, LANE_Y, block_corner};

/// Every sample of a tile may show another primitive, and a store may run on past the last.
const CAPACITY: usize = 4 * BLOCKS + 1;
const ALL: u64 = (1 << LANES) - 1;

/// One value for each of the pixels that are shaded together.
pub(super) type Group = [u32; LANES];

#[repr(align(64))]
struct List([u32; CAPACITY * LANES]);

impl Default for Box<List> {
    fn default() -> Self {
        Box::new(List([0; CAPACITY * LANES]))
    }
}

struct Sources([(u8, u16); CAPACITY]);

impl Default for Sources {
    fn default() -> Self {
        Self([(0, 0); _])
    }
}

#[derive(Default)]
pub(crate) struct Jobs {
    len: usize,
    /// The primitive that each pixel shows.
    ids: Box<List>,
    /// Each pixel's column in the tile, and its row in the upper half.
    places: Box<List>,
    /// The answers: packed colours with straight alpha.
    colours: Box<List>,
    /// Where the pixels came from: the caller's number for a block, and a bit for each of its lanes that was taken.
    sources: Box<Sources>,
    blocks: usize,
}

/// The shaded pixels of one block. The other lanes hold anything.
pub(crate) struct Answer<S: Simd> {
    pub source: u8,
    pub lanes: Mask<S>,
    pub ids: Bits<S>,
    pub colours: Bits<S>,
}

impl Jobs {
    /// How many pixels wait.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        (self.len, self.blocks) = (0, 0);
    }

    /// Adds all of a block. Its answer will bear `source`.
    #[inline(always)]
    pub fn push_whole<S: Simd>(&mut self, source: u8, block: Block, ids: Bits<S>) {
        self.append(source, ALL, ids, places(ids.simd, block));
    }

    /// Adds some lanes of a block.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, source: u8, block: Block, lanes: Mask<S>, ids: Bits<S>) {
        self.append(source, lanes.to_bitmask(), ids.compress(lanes), places(ids.simd, block).compress(lanes));
    }

    #[inline(always)]
    fn append<S: Simd>(&mut self, source: u8, lanes: u64, ids: Bits<S>, places: Bits<S>) {
        ids.store_slice(&mut self.ids.0[self.len..][..LANES]);
        places.store_slice(&mut self.places.0[self.len..][..LANES]);
        self.len += lanes.count_ones() as usize;
        self.sources.0[self.blocks] = (source, lanes as u16);
        self.blocks += 1;
    }

    /// The colours of the sixteen pixels from `first` on.
    #[inline(always)]
    pub fn colours<S: Simd>(&self, simd: S, first: usize) -> Bits<S> {
        Bits::from_slice(simd, &self.colours.0[first..][..LANES])
    }

    /// Hands back the colours, block by block in the order in which they were pushed.
    #[inline(always)]
    pub fn for_each_answer<S: Simd>(&self, simd: S, mut take: impl FnMut(Answer<S>)) {
        let mut first = 0;
        for &(source, bits) in &self.sources.0[..self.blocks] {
            let (lanes, mut colours) = (Mask::from_bitmask(simd, bits.into()), self.colours(simd, first));
            let mut ids = Bits::from_slice(simd, &self.ids.0[first..][..LANES]);
            if self.len != self.blocks * LANES {
                (ids, colours) = (ids.expand(lanes), colours.expand(lanes));
            }
            take(Answer { source, lanes, ids, colours });
            first += bits.count_ones() as usize;
        }
    }

    /// The ids, places and room for colours, in sixteens. Idle lanes copy a busy one, so that a shader
    /// sees only sound input.
    pub(super) fn groups(&mut self) -> (&[Group], &[Group], &mut [Group]) {
        let (len, end) = (self.len, self.len.next_multiple_of(LANES));
        if len < end {
            for list in [&mut self.ids.0, &mut self.places.0] {
                let last = list[len - 1];
                list[len..len + LANES].fill(last);
            }
        }
        (
            self.ids.0[..end].as_chunks().0,
            self.places.0[..end].as_chunks().0,
            self.colours.0[..end].as_chunks_mut().0,
        )
    }
}

#[inline(always)]
fn places<S: Simd>(simd: S, block: Block) -> Bits<S> {
    let (x, y) = block_corner(block);
    ((LANE_X.load(simd) | LANE_Y.load(simd) << 16) + (x | y << 16) as i32).bitcast()
}

/// The pixels within the tile that `places` stand for.
#[inline(always)]
pub(super) fn pixels<S: Simd>(simd: S, places: &[u32; LANES]) -> Vec2<S> {
    let places = Stored(places.map(|place| place as i32)).load(simd);
    Vec2::new((places & 0xffff).to_float(), (places >> 16).to_float())
}
