//! Points, which need no set-up: each is a square at one depth.

use super::assemble::Points;
use super::blocks::Sink;
use super::hits::Hits;
use super::setup::Placement;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Int, Mask, lanes_of, select};
use crate::raster::plan::Brush;
use crate::raster::screen::{
    Area, BLOCK, LANE_X, LANE_Y, SUBPIXEL_BITS, SUBPIXELS, block_at, sample_index, sample_offset,
    sample_reach,
};

const PIXEL: i32 = 1 << SUBPIXEL_BITS;

/// Sixteen points, in subpixels of the tile. As with triangles, the top and left sides are inside.
pub(super) struct Squares<S: Simd> {
    left: Int<S>,
    top: Int<S>,
    side: i32,
    nearness: Float<S>,
    present: Mask<S>,
    ids: Bits<S>,
    area: Area,
}

impl<S: Simd> Squares<S> {
    #[inline(always)]
    pub fn new(Points { centres, present, ids }: Points<S>, place: &Placement, brush: &Brush) -> Self {
        let (half, origin) = ((brush.half_width() * SUBPIXELS + 0.5) as i32, place.origin * SUBPIXELS);
        Self {
            left: (centres.x - origin.x).to_int::<Int<S>>() - half,
            top: (centres.y - origin.y).to_int::<Int<S>>() - half,
            side: 2 * half,
            nearness: centres.nearness * (1.0 + place.bias.share),
            present,
            ids: ids | place.cluster_id,
            area: place.area,
        }
    }

    /// Whether each reaches at most 2x2 of any one sample.
    #[inline(always)]
    pub fn are_tiny(&self) -> bool {
        self.side <= 2 * PIXEL
    }

    #[inline(always)]
    pub fn list<const SAMPLES: usize>(&self, hits: &mut Hits) {
        let steps = (self.side + PIXEL - 1) / PIXEL;
        for sample in 0..SAMPLES {
            let (x, y) = sample_offset::<SAMPLES>(sample);
            let ([first_x, last_x], [first_y, last_y]) = self.spans([x, x], [y, y]);
            for down in 0..steps {
                for across in 0..steps {
                    let (x, y) = (first_x + across, first_y + down);
                    let lanes = self.present & x.simd_le(last_x) & y.simd_le(last_y);
                    hits.push(lanes, sample_index::<S, SAMPLES>(x, y, sample), self.ids, self.nearness);
                }
            }
        }
    }

    #[inline(always)]
    pub fn cover<const SAMPLES: usize>(&self, sink: &mut impl Sink<S, SAMPLES>) {
        let (simd, reach) = (self.left.simd, [sample_reach(SAMPLES), -sample_reach(SAMPLES)]);
        let ([first_x, last_x], [first_y, last_y]) = self.spans(reach, reach);
        for lane in lanes_of(self.present & first_x.simd_le(last_x) & first_y.simd_le(last_y)) {
            for row in first_y[lane] as usize / BLOCK..last_y[lane] as usize / BLOCK + 1 {
                for column in first_x[lane] as usize / BLOCK..last_x[lane] as usize / BLOCK + 1 {
                    let x =
                        ((LANE_X.load(simd) + (column * BLOCK) as i32) << SUBPIXEL_BITS) - self.left[lane];
                    let y = ((LANE_Y.load(simd) + (row * BLOCK) as i32) << SUBPIXEL_BITS) - self.top[lane];
                    let mut samples = [Float::splat(simd, self.nearness[lane]); SAMPLES];
                    for (sample, nearness) in samples.iter_mut().enumerate() {
                        // Without their signs, places before the square count as far beyond it.
                        let offset = sample_offset::<SAMPLES>(sample);
                        let farther =
                            (x + offset.0).bitcast::<Bits<S>>().max((y + offset.1).bitcast::<Bits<S>>());
                        *nearness = select(farther.simd_lt(self.side as u32), *nearness, -1.0);
                    }
                    sink.block(block_at(column, row), self.ids[lane], samples);
                }
            }
            sink.pause(simd);
        }
    }

    /// The first and last column, and row, of the area. Each end goes by a sample at its own offset.
    #[inline(always)]
    fn spans(&self, x: [i32; 2], y: [i32; 2]) -> ([Int<S>; 2], [Int<S>; 2]) {
        let Area { left, top, right, bottom } = self.area;
        (span(self.left, self.side, x, left, right), span(self.top, self.side, y, top, bottom))
    }
}

#[inline(always)]
fn span<S: Simd>(start: Int<S>, side: i32, offsets: [i32; 2], first: u16, last: u16) -> [Int<S>; 2] {
    let from = (start + (PIXEL - 1 - offsets[0])) >> SUBPIXEL_BITS;
    [from.max(i32::from(first)), ((start + (side - 1 - offsets[1])) >> SUBPIXEL_BITS).min(i32::from(last))]
}
