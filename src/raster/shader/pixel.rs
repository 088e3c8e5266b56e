//! What a pixel stage can ask about its pixels.

use super::interpolate::{POSITION_FLOATS, Primitives, Weights};
use super::varyings::{MAX_VARYINGS, Varyings};
use crate::lanes::prelude::*;
use crate::lanes::{Float, IntoLanes, Mask, Vec2};

/// Sixteen pixels, as a pixel stage receives them. Only what a shader asks for is computed.
pub struct Pixel<'a, S: Simd, V> {
    /// What the vertex stage returned, interpolated. Along an edge, some lanes lie outside the triangle,
    /// and their values run on past the corners'.
    pub varyings: V,
    /// The pixel's centre, from the frame's top left corner.
    pub position: Vec2<S>,
    primitives: &'a Primitives,
    weights: &'a Weights,
    mirrored: bool,
}

impl<'a, S: Simd, V: Varyings<S>> Pixel<'a, S, V> {
    #[inline(always)]
    pub(super) fn new(
        (weights, primitives): (&'a Weights, &'a Primitives),
        position: Vec2<S>,
        mirrored: bool,
    ) -> Self {
        let simd = position.x.simd;
        let varyings =
            combine(primitives, Vec2::new(weights.second.load(simd), weights.third.load(simd)), true);
        Self { varyings, position, primitives, weights, mirrored }
    }

    /// An `f32` or a glam vector, in every lane.
    #[inline(always)]
    pub fn splat<T: IntoLanes<S>>(&self, value: T) -> T::Lanes {
        value.into_lanes(self.simd())
    }

    /// The varyings at a nearby point that is surely within the triangle.
    #[inline(always)]
    pub fn varyings_inside(&self) -> V {
        let weights = self.weights().max(0.0);
        combine(self.primitives, weights / (weights.x + weights.y).max(1.0), true)
    }

    /// Whether the triangle shows its front. Lines and points always do.
    #[inline(always)]
    pub fn is_front(&self) -> Mask<S> {
        (self.inverse_total() * if self.mirrored { -1.0 } else { 1.0 }).simd_lt(0.0)
    }

    /// The clip position's `w`. In perspective, that is the distance along the view axis.
    #[inline(always)]
    pub fn w(&self) -> Float<S> {
        let ([first, toward_second, toward_third], simd) = (&self.primitives.floats[2], self.simd());
        first.load(simd) + self.weights().dot(Vec2::new(toward_second.load(simd), toward_third.load(simd)))
    }

    /// How much the varyings change from this pixel to the one on its right.
    #[inline(always)]
    pub fn ddx(&self) -> V {
        let [second, third] = self.weight_slopes();
        combine(self.primitives, Vec2::new(second.x, third.x), false)
    }

    /// How much the varyings change from this pixel to the one below.
    #[inline(always)]
    pub fn ddy(&self) -> V {
        let [second, third] = self.weight_slopes();
        combine(self.primitives, Vec2::new(second.y, third.y), false)
    }

    /// How many pixels away the triangle's nearest edge is.
    #[inline(always)]
    pub fn edge_distance(&self) -> Float<S> {
        let ([second, third, total], weights) = (self.slopes(), self.weights());
        let scale = self.inverse_total();
        let to_first = (1.0 - weights.x - weights.y) / ((total - second - third) * scale).length();
        (weights.x / (second * scale).length()).min(weights.y / (third * scale).length()).min(to_first).abs()
    }

    #[inline(always)]
    fn simd(&self) -> S {
        self.position.x.simd
    }

    #[inline(always)]
    fn weights(&self) -> Vec2<S> {
        Vec2::new(self.weights.second.load(self.simd()), self.weights.third.load(self.simd()))
    }

    #[inline(always)]
    fn inverse_total(&self) -> Float<S> {
        self.weights.inverse_total.load(self.simd())
    }

    #[inline(always)]
    fn slopes(&self) -> [Vec2<S>; 3] {
        let (primitives, simd) = (self.primitives, self.simd());
        [primitives.slope(simd, 0), primitives.slope(simd, 1), primitives.slope(simd, 2)]
    }

    /// The quotient rule, for each weight over the total.
    #[inline(always)]
    fn weight_slopes(&self) -> [Vec2<S>; 2] {
        let ([second, third, total], weights, scale) = (self.slopes(), -self.weights(), self.inverse_total());
        [total.mul_add(weights.x, second) * scale, total.mul_add(weights.y, third) * scale]
    }
}

/// The varyings' change along `weights`, which is their value if it starts `from_corner`.
#[inline(always)]
fn combine<S: Simd, V: Varyings<S>>(primitives: &Primitives, weights: Vec2<S>, from_corner: bool) -> V {
    let (mut values, simd) = ([weights.x; MAX_VARYINGS], weights.x.simd);
    for (index, value) in values.iter_mut().enumerate().take(V::FLOATS) {
        let [first, toward_second, toward_third] = &primitives.floats[POSITION_FLOATS + index];
        let toward_third = toward_third.load(simd);
        let partial = if from_corner {
            toward_third.mul_add(weights.y, first.load(simd))
        } else {
            toward_third * weights.y
        };
        *value = toward_second.load(simd).mul_add(weights.x, partial);
    }
    V::read(&values)
}
