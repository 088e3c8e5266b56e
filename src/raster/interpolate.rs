//! From a primitive's corners to the weight of each at a pixel.
//!
//! Seen from a pixel, each corner's weight is the area that the other two span. With corners as
//! `(x w, y w)` rather than `(x, y)`, those weights are correct in perspective as they stand.

use super::cluster::MAX_VERTICES;
use super::id;
use super::mesh::Topology;
use super::shader::{Interpolation, MAX_VARYINGS};
use super::tile::{Block, block_pixels};
use crate::lanes::prelude::*;
use crate::lanes::{Float, LANES, Records, Row, Stored, Vec2, vectorized};

/// A corner is its homogeneous position and then its varyings, in rows of four.
pub(super) const POSITION_FLOATS: usize = 3;
pub(super) const MAX_ROWS: usize = rows_for(MAX_VARYINGS);

pub(super) const fn rows_for(varyings: usize) -> usize {
    (POSITION_FLOATS + varyings).div_ceil(4)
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
    /// Whether a primitive's corners all have the same varyings, of which there are so many.
    pub fn are_alike(&self, id: u32, varyings: usize) -> bool {
        let [a, b, c] = id::vertices(id).map(|vertex| {
            &self.rows[vertex as usize * self.stride..].as_flattened()[POSITION_FLOATS..][..varyings]
        });
        a == b && b == c
    }

    pub fn slot_mut(&mut self, slot: usize) -> &mut [Row] {
        let len = MAX_VERTICES * self.stride;
        if self.rows.len() < (slot + 1) * len {
            self.rows.resize((slot + 1) * len, [0.0; 4]);
        }
        &mut self.rows[slot * len..][..len]
    }
}

/// A value that changes linearly on the screen.
#[derive(Clone, Copy, Default)]
pub(super) struct Plane {
    at_anchor: Stored<f32>,
    slope: [Stored<f32>; 2],
}

impl Plane {
    #[inline(always)]
    pub fn slope<S: Simd>(&self, simd: S) -> Vec2<S> {
        Vec2::new(self.slope[0].load(simd), self.slope[1].load(simd))
    }

    #[inline(always)]
    fn at<S: Simd>(&self, offset: Vec2<S>) -> Float<S> {
        let (simd, slope) = (offset.x.simd, self.slope(offset.x.simd));
        slope.x.mul_add(offset.x, slope.y.mul_add(offset.y, self.at_anchor.load(simd)))
    }
}

/// Sixteen primitives, one for each pixel of a block, ready to interpolate.
#[derive(Clone, Default)]
pub(super) struct Primitives {
    /// The pixels that the planes are measured from.
    anchor: [Stored<f32>; 2],
    /// The weights of the second and third corners, and the sum of all three.
    pub planes: [Plane; 3],
    /// Each float at the first corner, and its change toward the other two.
    pub floats: [[Stored<f32>; 3]; 4 * MAX_ROWS],
}

/// Where a block's pixels lie on their primitives.
#[derive(Clone, Copy, Default)]
pub(super) struct Weights {
    pub second: Stored<f32>,
    pub third: Stored<f32>,
    /// One over the sum that they were divided by. It is negative on a counter-clockwise triangle.
    pub inverse_total: Stored<f32>,
}

/// What interpolation needs to know of a draw.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub topology: Topology,
    pub interpolation: Interpolation,
    pub varyings: usize,
}

/// How many blocks are weighed before they are shaded. Two short loops run much faster than one long
/// one, as the processor can overlap their rounds.
pub(super) const GROUP: usize = 8;

/// The weights of a group of blocks. Primitives are set up again only when they change.
#[derive(Default)]
pub(super) struct Interpolator {
    /// A ring, with room for the last group's final entry and a whole new group.
    primitives: [Primitives; GROUP + 1],
    latest: usize,
    ids: Stored<u32>,
    weighed: [(Weights, usize); GROUP],
}

impl Interpolator {
    /// Forgets the primitives, whose ids are about to mean something else.
    pub fn restart(&mut self) {
        self.ids = Stored::splat(id::SHADED);
    }

    #[inline(always)]
    pub fn block(&self, index: usize) -> (&Weights, &Primitives) {
        let (weights, primitives) = &self.weighed[index % GROUP];
        (weights, &self.primitives[*primitives])
    }

    /// Weighs up to [`GROUP`] blocks.
    pub fn weigh(&mut self, corners: &Corners, layout: Layout, blocks: &[Block], ids: &[Stored<u32>]) {
        vectorized!(simd => {
            self.set_up(simd, corners, layout, blocks, ids);
            self.find_weights(simd, blocks);
        });
    }

    #[inline(always)]
    fn set_up<S: Simd>(
        &mut self,
        simd: S,
        corners: &Corners,
        layout: Layout,
        blocks: &[Block],
        ids: &[Stored<u32>],
    ) {
        for ((&block, ids), (_, primitives)) in blocks.iter().zip(ids).zip(&mut self.weighed) {
            if ids.load(simd).simd_ne(self.ids.load(simd)).any_true() {
                self.ids = *ids;
                self.latest = if self.latest == GROUP { 0 } else { self.latest + 1 };
                self.primitives[self.latest].set_up(corners, layout, ids, block_pixels(simd, block));
            }
            *primitives = self.latest;
        }
    }

    #[inline(always)]
    fn find_weights<S: Simd>(&mut self, simd: S, blocks: &[Block]) {
        for (&block, (weights, primitives)) in blocks.iter().zip(&mut self.weighed) {
            let Primitives { anchor: [x, y], planes: [second, third, total], .. } =
                &self.primitives[*primitives];
            let offset = block_pixels(simd, block) - Vec2::new(x.load(simd), y.load(simd));
            let inverse_total = 1.0 / total.at(offset);
            weights.second.store(second.at(offset) * inverse_total);
            weights.third.store(third.at(offset) * inverse_total);
            weights.inverse_total.store(inverse_total);
        }
    }
}

impl Primitives {
    #[inline(always)]
    fn set_up<S: Simd>(&mut self, corners: &Corners, layout: Layout, ids: &Stored<u32>, anchor: Vec2<S>) {
        let (simd, stride) = (anchor.x.simd, corners.stride as u32);
        let rows = self.floats.as_chunks_mut::<4>().0.iter_mut().take(rows_for(layout.varyings)).enumerate();
        if ids.load(simd).simd_eq(ids.0[0]).all_true() {
            let [a, b, c] = id::vertices(ids.0[0]);
            for (row, floats) in rows {
                let at = |vertex: u32| glam::Vec4::from_array(corners.rows[(vertex * stride) as usize + row]);
                let values = [at(a), at(b) - at(a), at(c) - at(a)];
                for (column, float) in floats.iter_mut().enumerate() {
                    for (stored, value) in float.iter_mut().zip(values) {
                        stored.store(Float::splat(simd, value[column]));
                    }
                }
            }
        } else {
            let (table, count, [a, b, c]) =
                (&corners.rows, rows_for(layout.varyings), id::vertices(ids.load(simd)));
            let (a, b, c) = (a * stride, b * stride, c * stride);
            let records =
                [Records::new(table, a, count), Records::new(table, b, count), Records::new(table, c, count)];
            for (row, floats) in rows {
                for (float, value) in floats.iter_mut().zip(records[0].row(row)) {
                    float[0].store(value);
                }
                for corner in [1, 2] {
                    for (float, value) in floats.iter_mut().zip(records[corner].row(row)) {
                        float[corner].store(value - float[0].load(simd));
                    }
                }
            }
        }
        if layout.interpolation == Interpolation::Flat {
            self.floats[POSITION_FLOATS..][..layout.varyings]
                .iter_mut()
                .for_each(|float| float[1..].fill(Stored([0.0; LANES])));
        }
        self.set_planes(layout, anchor);
    }

    /// Each corner's weight is a cross product of `(x, y, w)`, with `x` and `y` measured from the anchor.
    #[inline(always)]
    fn set_planes<S: Simd>(&mut self, layout: Layout, anchor: Vec2<S>) {
        let simd = anchor.x.simd;
        let mut corners = [anchor.extend(anchor.x); 3];
        for (index, corner) in corners.iter_mut().enumerate() {
            let [x, y, w] = [
                self.floats[0][index].load(simd),
                self.floats[1][index].load(simd),
                self.floats[2][index].load(simd),
            ];
            *corner = anchor.mul_add(-w, Vec2::new(x, y)).extend(w);
        }
        let [first, mut to_second, mut to_third] = corners;
        // Lines and points repeat their first corner. Moving the repeats aside makes a front face.
        if layout.topology == Topology::Points {
            to_second.x += first.z;
        }
        if layout.topology != Topology::Triangles {
            let along = to_second.xy() - first.xy() * (to_second.z / first.z);
            (to_third.x, to_third.y) = (along.y, -along.x);
        }
        let (mut second, mut third, mut total) =
            (to_third.cross(first), first.cross(to_second), to_second.cross(to_third));
        if layout.interpolation == Interpolation::Affine {
            total = total * first.z + second * to_second.z + third * to_third.z;
            (second, third) = (second * (first.z + to_second.z), third * (first.z + to_third.z));
        }
        for (plane, normal) in self.planes.iter_mut().zip([second, third, total]) {
            plane.slope[0].store(normal.x);
            plane.slope[1].store(normal.y);
            plane.at_anchor.store(normal.z);
        }
        self.anchor[0].store(anchor.x);
        self.anchor[1].store(anchor.y);
    }
}
