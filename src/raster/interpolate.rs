//! From a primitive's corners to a pixel's varyings.
//!
//! Seen from a pixel, each corner's weight is the area that the other two span. With corners as
//! `(x w, y w)` rather than `(x, y)`, those weights are correct in perspective as they stand.

use std::marker::PhantomData;

use super::cluster::MAX_VERTICES;
use super::id;
use super::mesh::Topology;
use super::shader::{Interpolation, MAX_VARYINGS, Varyings};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Mask, Row, Vec2, gather_rows};

/// A corner is its homogeneous position and then its varyings, in rows of four.
pub(super) const POSITION_FLOATS: usize = 3;
pub(super) const MAX_ROWS: usize = (POSITION_FLOATS + MAX_VARYINGS).div_ceil(4);

pub(super) const fn rows_for<S: Simd, V: Varyings<S>>() -> usize {
    const { assert!(V::FLOATS <= MAX_VARYINGS, "a shader has too many varyings") };
    (POSITION_FLOATS + V::FLOATS).div_ceil(4)
}

/// The shaded vertices of the clusters that a tile shows, one cluster to a slot.
#[derive(Default)]
pub(super) struct Corners {
    /// The tile's top left pixel. Small coordinates keep tiny triangles precise.
    pub origin: glam::Vec2,
    /// Rows for each vertex.
    pub stride: usize,
    rows: Vec<Row>,
}

impl Corners {
    pub fn slot_mut(&mut self, slot: usize) -> &mut [Row] {
        let len = MAX_VERTICES * self.stride;
        if self.rows.len() < (slot + 1) * len {
            self.rows.resize((slot + 1) * len, [0.0; 4]);
        }
        &mut self.rows[slot * len..][..len]
    }
}

/// A value that changes linearly on the screen.
#[derive(Clone, Copy)]
struct Plane<S: Simd> {
    at_anchor: Float<S>,
    slope: Vec2<S>,
}

impl<S: Simd> Plane<S> {
    #[inline(always)]
    fn at(&self, offset: Vec2<S>) -> Float<S> {
        self.slope.x.mul_add(offset.x, self.slope.y.mul_add(offset.y, self.at_anchor))
    }

    /// The area between two corners, each with its `w`, as seen from the anchor.
    #[inline(always)]
    fn between((a, a_w): (Vec2<S>, Float<S>), (b, b_w): (Vec2<S>, Float<S>)) -> Self {
        let slope = Vec2::new(a.y.mul_sub(b_w, b.y * a_w), b.x.mul_sub(a_w, a.x * b_w));
        Self { at_anchor: a.perp_dot(b), slope }
    }

    #[inline(always)]
    fn scaled(self, by: Float<S>) -> Self {
        Self { at_anchor: self.at_anchor * by, slope: self.slope * by }
    }
}

/// Sixteen primitives, one for each pixel of a block, ready to interpolate.
struct Primitives<S: Simd> {
    /// The pixels that the planes are measured from.
    anchor: Vec2<S>,
    /// The weights of the second and third corners, and the sum of all three.
    weights: [Plane<S>; 2],
    total: Plane<S>,
    /// Each float at the first corner, and its change toward the other two. `w` is among them.
    floats: [[Float<S>; 3]; 4 * MAX_ROWS],
    front: Mask<S>,
}

/// Makes [`Pixel`]s, and sets primitives up again only when they change from one block to the next.
pub(super) struct Interpolator<S: Simd, V> {
    topology: Topology,
    interpolation: Interpolation,
    mirrored: bool,
    ids: Bits<S>,
    primitives: Primitives<S>,
    varyings: PhantomData<V>,
}

impl<S: Simd, V: Varyings<S>> Interpolator<S, V> {
    #[inline(always)]
    pub fn new(simd: S, topology: Topology, interpolation: Interpolation, mirrored: bool) -> Self {
        let zero = Float::splat(simd, 0.0);
        let plane = Plane { at_anchor: zero, slope: Vec2::new(zero, zero) };
        let primitives = Primitives {
            anchor: plane.slope,
            weights: [plane; 2],
            total: plane,
            floats: [[zero; 3]; 4 * MAX_ROWS],
            front: Mask::splat(simd, true),
        };
        let ids = Bits::splat(simd, id::SHADED);
        Self { topology, interpolation, mirrored, ids, primitives, varyings: PhantomData }
    }

    /// The pixels at `position` within the tile, on the primitives that `ids` name.
    #[inline(always)]
    pub fn at(&mut self, corners: &Corners, ids: Bits<S>, position: Vec2<S>) -> Pixel<'_, S, V> {
        if ids.simd_ne(self.ids).any_true() {
            self.ids = ids;
            self.set_up(corners, position);
        }
        let primitives = &self.primitives;
        let offset = position - primitives.anchor;
        let inverse_total = 1.0 / primitives.total.at(offset);
        let weights =
            Vec2::new(primitives.weights[0].at(offset), primitives.weights[1].at(offset)) * inverse_total;
        let varyings = primitives.combine(weights, true);
        Pixel { varyings, position: position + (corners.origin + 0.5), primitives, weights, inverse_total }
    }

    #[inline(always)]
    fn set_up(&mut self, corners: &Corners, anchor: Vec2<S>) {
        let (simd, floats) = (anchor.x.simd, &mut self.primitives.floats);
        let [a, b, c] = id::vertices(self.ids);
        let stride = corners.stride as u32;
        let vertices = [a * stride, b * stride, c * stride];
        let all_alike = self.ids.simd_eq(self.ids[0]).all_true();
        for row in 0..rows_for::<S, V>() {
            let table = &corners.rows[row..];
            let [a, b, c] = if all_alike {
                [
                    splat_row(simd, table, vertices[0]),
                    splat_row(simd, table, vertices[1]),
                    splat_row(simd, table, vertices[2]),
                ]
            } else {
                [
                    gather_rows(table, vertices[0]),
                    gather_rows(table, vertices[1]),
                    gather_rows(table, vertices[2]),
                ]
            };
            for column in 0..4 {
                let is_position = 4 * row + column < POSITION_FLOATS;
                floats[4 * row + column] = match self.interpolation {
                    _ if is_position => [a[column], b[column], c[column]],
                    Interpolation::Flat => [a[column], Float::splat(simd, 0.0), Float::splat(simd, 0.0)],
                    _ => [a[column], b[column] - a[column], c[column] - a[column]],
                };
            }
        }
        let [x, y, w] = [floats[0], floats[1], floats[2]];
        floats[2] = [w[0], w[1] - w[0], w[2] - w[0]];

        // Dividing by the size of one corner keeps the products in range at any scale of model.
        let unit = 1.0 / (w[0].abs() + w[1].abs());
        let w = [w[0] * unit, w[1] * unit, w[2] * unit];
        let a = Vec2::new(x[0], y[0]) * unit - anchor * w[0];
        let mut b = Vec2::new(x[1], y[1]) * unit - anchor * w[1];
        let mut c = Vec2::new(x[2], y[2]) * unit - anchor * w[2];
        // Lines and points repeat their first corner. Moving the repeats aside makes a triangle.
        if self.topology == Topology::Points {
            b.x += w[0];
        }
        if self.topology != Topology::Triangles {
            let along = b * w[0] - a * w[1];
            c = c + Vec2::new(along.y, -along.x);
        }
        let (a, b, c) = ((a, w[0]), (b, w[1]), (c, w[2]));
        let mut planes = [Plane::between(b, c), Plane::between(c, a), Plane::between(a, b)];
        if self.topology == Topology::Triangles {
            let volume = planes[0].at_anchor * w[0] + planes[1].at_anchor * w[1] + planes[2].at_anchor * w[2];
            self.primitives.front = if self.mirrored { volume.simd_gt(0.0) } else { volume.simd_lt(0.0) };
        }
        if self.interpolation == Interpolation::Affine {
            planes = [planes[0].scaled(w[0]), planes[1].scaled(w[1]), planes[2].scaled(w[2])];
        }
        self.primitives.anchor = anchor;
        self.primitives.weights = [planes[1], planes[2]];
        self.primitives.total = Plane {
            at_anchor: planes[0].at_anchor + planes[1].at_anchor + planes[2].at_anchor,
            slope: planes[0].slope + planes[1].slope + planes[2].slope,
        };
    }
}

#[inline(always)]
fn splat_row<S: Simd>(simd: S, table: &[Row], index: Bits<S>) -> [Float<S>; 4] {
    let [x, y, z, w] = table[index[0] as usize];
    [Float::splat(simd, x), Float::splat(simd, y), Float::splat(simd, z), Float::splat(simd, w)]
}

impl<S: Simd> Primitives<S> {
    /// The varyings' change along `weights`, which is their value if it starts `from_corner`.
    #[inline(always)]
    fn combine<V: Varyings<S>>(&self, weights: Vec2<S>, from_corner: bool) -> V {
        let mut values = [weights.x; MAX_VARYINGS];
        for (index, value) in values.iter_mut().enumerate().take(V::FLOATS) {
            let [first, toward_second, toward_third] = self.floats[POSITION_FLOATS + index];
            let partial =
                if from_corner { toward_third.mul_add(weights.y, first) } else { toward_third * weights.y };
            *value = toward_second.mul_add(weights.x, partial);
        }
        V::read(&values)
    }
}

/// Sixteen pixels, as a pixel stage receives them. Only what a shader asks for is computed.
pub struct Pixel<'a, S: Simd, V> {
    /// What the vertex stage returned, interpolated.
    pub varyings: V,
    /// The pixel's centre, from the frame's top left corner.
    pub position: Vec2<S>,
    primitives: &'a Primitives<S>,
    weights: Vec2<S>,
    inverse_total: Float<S>,
}

impl<S: Simd, V: Varyings<S>> Pixel<'_, S, V> {
    /// Whether the triangle shows its front. Lines and points always do.
    #[inline(always)]
    pub fn is_front(&self) -> Mask<S> {
        self.primitives.front
    }

    /// The clip position's `w`. In perspective, that is the distance along the view axis.
    #[inline(always)]
    pub fn w(&self) -> Float<S> {
        let [first, toward_second, toward_third] = self.primitives.floats[2];
        first + self.weights.dot(Vec2::new(toward_second, toward_third))
    }

    /// How much the varyings change from this pixel to the one on its right.
    #[inline(always)]
    pub fn ddx(&self) -> V {
        let [second, third] = self.weight_slopes();
        self.primitives.combine(Vec2::new(second.x, third.x), false)
    }

    /// How much the varyings change from this pixel to the one below.
    #[inline(always)]
    pub fn ddy(&self) -> V {
        let [second, third] = self.weight_slopes();
        self.primitives.combine(Vec2::new(second.y, third.y), false)
    }

    /// How many pixels away the triangle's nearest edge is.
    #[inline(always)]
    pub fn edge_distance(&self) -> Float<S> {
        let (Primitives { weights: [second, third], total, .. }, weights) = (self.primitives, self.weights);
        let first_slope = total.slope - second.slope - third.slope;
        let nearest = (weights.x / second.slope.length()).min(weights.y / third.slope.length());
        (nearest.min((1.0 - weights.x - weights.y) / first_slope.length()) / self.inverse_total).abs()
    }

    /// The quotient rule, for each weight over the total.
    #[inline(always)]
    fn weight_slopes(&self) -> [Vec2<S>; 2] {
        let Primitives { weights: [second, third], total, .. } = self.primitives;
        [
            (second.slope - total.slope * self.weights.x) * self.inverse_total,
            (third.slope - total.slope * self.weights.y) * self.inverse_total,
        ]
    }
}
