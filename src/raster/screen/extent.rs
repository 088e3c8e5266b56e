//! The pixels that some projected vertices reach.

use super::grid::Area;
use super::viewport::{SUBPIXELS, ScreenPoint};
use crate::lanes::prelude::*;
use crate::lanes::{Float, Limited, Mask};

/// The least and greatest of the points seen so far, in each lane.
pub(crate) struct Extent<S: Simd> {
    low: [Float<S>; 2],
    high: [Float<S>; 3],
}

impl<S: Simd> Extent<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { low: [Float::splat(simd, f32::MAX); 2], high: [Float::splat(simd, f32::MIN); 3] }
    }

    #[inline(always)]
    pub fn include(&mut self, point: ScreenPoint<S>, lanes: Mask<S>) {
        for (low, value) in self.low.iter_mut().zip([point.x, point.y]) {
            *low = lanes.select(value.at_most(*low), *low);
        }
        for (high, value) in self.high.iter_mut().zip([point.x, point.y, point.nearness]) {
            *high = lanes.select(value.at_least(*high), *high);
        }
    }

    /// The pixels of `window` within `reach` of the points' box, if there are any, and the greatest nearness.
    #[inline(always)]
    pub fn within(&self, window: Area, reach: f32) -> Option<(Area, f32)> {
        let ([left, top], [right, bottom, nearest]) = (self.low, self.high);
        let low = (glam::Vec2::new(left.reduce_min(), top.reduce_min()) / SUBPIXELS - reach).ceil();
        let high = (glam::Vec2::new(right.reduce_max(), bottom.reduce_max()) / SUBPIXELS + reach).floor();
        let low = low.max(glam::Vec2::new(window.left.into(), window.top.into()));
        let high = high.min(glam::Vec2::new(window.right.into(), window.bottom.into()));
        let area =
            Area { left: low.x as u16, top: low.y as u16, right: high.x as u16, bottom: high.y as u16 };
        let nearest = nearest.reduce_max();
        (low.cmple(high).all() && nearest > 0.0).then_some((area, nearest))
    }
}
