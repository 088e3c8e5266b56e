//! Covered samples one by one, for primitives that would leave most of a block's lanes idle.

use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Int, LANES, Mask};

/// Ten batches of triangles may each cover 4x4 pixels of four samples, and a store may run on.
const CAPACITY: usize = 10 * LANES * 16 * 4 + LANES;

pub(crate) struct Hits {
    len: usize,
    /// Each sample's index in the tile, the id, and the bits of the nearness.
    lists: Box<[[u32; CAPACITY]; 3]>,
}

impl Default for Hits {
    fn default() -> Self {
        Self { len: 0, lists: Box::new([[0; CAPACITY]; 3]) }
    }
}

impl Hits {
    #[inline(always)]
    pub(super) fn push<S: Simd>(
        &mut self,
        lanes: Mask<S>,
        samples: Int<S>,
        ids: Bits<S>,
        nearness: Float<S>,
    ) {
        let len = self.len;
        for (list, values) in self.lists.iter_mut().zip([samples.bitcast(), ids, nearness.bitcast()]) {
            values.compress(lanes).store_slice(&mut list[len..][..LANES]);
        }
        self.len = len + lanes.to_bitmask().count_ones() as usize;
    }

    /// Gives up each sample's index, id and nearness.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = (usize, u32, f32)> {
        let (len, [samples, ids, nearness]) = (std::mem::take(&mut self.len), &*self.lists);
        let all = samples[..len].iter().zip(&ids[..len]).zip(&nearness[..len]);
        all.map(|((&sample, &id), &nearness)| (sample as usize, id, f32::from_bits(nearness)))
    }
}
