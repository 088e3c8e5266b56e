//! From a cluster's vertices to triangles on the screen, sixteen at a time.

use fearless_simd::u8x16;

use super::Work;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, Mask, Table, Vec2, lane_numbers};
use crate::mesh::{MAX_PRIMITIVES, Topology};
use crate::raster::screen::{Area, Extent, SUBPIXELS, ScreenPoint, id};
use crate::raster::shader::ClipPositions;

/// Sixteen points on the screen.
pub(super) struct Points<S: Simd> {
    pub centres: ScreenPoint<S>,
    pub present: Mask<S>,
    pub ids: Bits<S>,
}

/// Sixteen triangles on the screen.
pub(super) struct Triangles<S: Simd> {
    pub corners: [ScreenPoint<S>; 3],
    /// The lanes that hold one.
    pub present: Mask<S>,
    /// The primitive that each shows, within its cluster.
    pub ids: Bits<S>,
}

/// Holds one cluster's projected vertices while its primitives are put together.
pub(super) struct Assembler {
    positions: ClipPositions,
    /// `x`, `y`, nearness, and whether the vertex needs no clipping.
    points: Table,
    /// The ids of the primitives that may show, with room for a store to run on.
    chosen: [u32; MAX_PRIMITIVES + LANES],
    len: usize,
}

impl Default for Assembler {
    fn default() -> Self {
        let mut points = Table::default();
        points.reshape(1, 4);
        Self { positions: ClipPositions::default(), points, chosen: [0; _], len: 0 }
    }
}

impl Assembler {
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, work: &Work) -> Option<(Area, f32)> {
        let Work { shown, viewport, .. } = work;
        if work.pieces.is_some() {
            return Some((work.area, f32::MAX));
        }
        self.positions.fill(simd, shown.placed, shown.brush.program);
        let mut extent = Extent::new(simd);
        for group in 0..shown.placed.cluster.groups().len() {
            let clip = self.positions.group(simd, group);
            let (point, held) = (viewport.project(clip), viewport.holds(clip));
            extent.include(point, held);
            self.points.store(
                group * LANES,
                0,
                [point.x, point.y, point.nearness, held.to_vector().bitcast()],
            );
        }
        extent.within(work.area, 1.5 * shown.brush.half_width() + viewport.sample_reach)
    }

    #[inline(always)]
    pub fn points<S: Simd>(&self, simd: S, work: &Work, batch: usize) -> Points<S> {
        let vertices: Bits<S> = (lane_numbers(simd) + (batch * LANES) as i32).bitcast();
        let mut present = vertices.simd_lt(work.shown.primitives as u32);
        Points { centres: self.point(vertices, &mut present), present, ids: id::of_primitive([vertices; 3]) }
    }

    /// Lists the primitives that need no clipping and, if triangles, pass `may_show`, so that the
    /// batches that follow are full. Says how many batches there are: a line takes two, as a rectangle.
    #[inline(always)]
    pub fn choose<S: Simd>(
        &mut self,
        simd: S,
        work: &Work,
        may_show: impl Fn(&[ScreenPoint<S>; 3]) -> Mask<S>,
    ) -> usize {
        let (shown, are_lines) = (&work.shown, work.shown.brush.topology == Topology::Lines);
        let batches = &shown.placed.mesh.batches[shown.placed.cluster.first_batch as usize..];
        let mut len = 0;
        if let Some(pieces) = work.pieces {
            id::of_primitive(widened(simd, &pieces.vertices)).store_slice(&mut self.chosen[..LANES]);
            len = pieces.len;
        } else {
            for (batch, first) in batches.iter().zip((0..shown.primitives).step_by(LANES)) {
                let (vertices, mut lanes) =
                    (widened(simd, batch), lane_numbers(simd).simd_lt((shown.primitives - first) as i32));
                let corners = self.corners(vertices, &mut lanes);
                if !are_lines {
                    lanes &= may_show(&corners);
                }
                id::of_primitive(vertices).compress(lanes).store_slice(&mut self.chosen[len..][..LANES]);
                len += lanes.to_bitmask().count_ones() as usize;
            }
        }
        self.len = len;
        len.div_ceil(LANES) << u8::from(are_lines)
    }

    /// One batch of the chosen primitives.
    #[inline(always)]
    pub fn triangles<S: Simd>(&self, simd: S, work: &Work, number: usize) -> Triangles<S> {
        let (Work { shown, viewport, .. }, are_lines) = (work, work.shown.brush.topology == Topology::Lines);
        let first = (number >> u8::from(are_lines)) * LANES;
        let mut present = lane_numbers(simd).simd_lt((self.len - first) as i32);
        let ids =
            present.select(Bits::from_slice(simd, &self.chosen[first..][..LANES]), Bits::splat(simd, 0));
        let corners = match work.pieces {
            Some(pieces) => {
                let (a, b, c) = (pieces.corner(simd, 0), pieces.corner(simd, 1), pieces.corner(simd, 2));
                [viewport.project(a), viewport.project(b), viewport.project(c)]
            }
            None => self.corners(id::vertices(ids), &mut present),
        };
        let mut triangles = Triangles { corners, present, ids };
        if are_lines {
            let [from, to, _] = triangles.corners;
            let [a, b, c, d] = rectangle(from, to, shown.brush.half_width() * SUBPIXELS);
            triangles.corners = if number.is_multiple_of(2) { [a, b, c] } else { [a, c, d] };
        }
        triangles
    }

    #[inline(always)]
    fn corners<S: Simd>(&self, [a, b, c]: [Bits<S>; 3], present: &mut Mask<S>) -> [ScreenPoint<S>; 3] {
        [self.point(a, present), self.point(b, present), self.point(c, present)]
    }

    #[inline(always)]
    fn point<S: Simd>(&self, vertex: Bits<S>, present: &mut Mask<S>) -> ScreenPoint<S> {
        let [x, y, nearness, held] = self.points.reader().first_rows(vertex);
        *present &= Mask::from_vector(held.bitcast());
        ScreenPoint { x, y, nearness }
    }
}

#[inline(always)]
fn widened<S: Simd>(simd: S, corners: &[[u8; LANES]; 3]) -> [Bits<S>; 3] {
    let mut wide = [Bits::splat(simd, 0); 3];
    for (wide, narrow) in wide.iter_mut().zip(corners) {
        let (low, high) = u8x16::load_array_ref(simd, narrow).widen();
        let (low, high) = low.combine(high).widen();
        *wide = low.combine(high);
    }
    wide
}

/// The corners of a thick line. One with no length becomes a square.
#[inline(always)]
fn rectangle<S: Simd>(from: ScreenPoint<S>, to: ScreenPoint<S>, half_width: f32) -> [ScreenPoint<S>; 4] {
    let span = Vec2::new(to.x - from.x, to.y - from.y);
    let length = (span.x * span.x + span.y * span.y).sqrt();
    let (is_point, zero) = (length.simd_eq(0.0), Float::splat(span.x.simd, 0.0));
    let cap = is_point.select(zero + half_width.round(), zero);
    let side = Vec2::new(-span.y, span.x) * is_point.select(zero, half_width / length);
    let (side_x, side_y) = (side.x.round_ties_even(), side.y.round_ties_even() + cap);
    [
        ScreenPoint { x: from.x - cap - side_x, y: from.y - side_y, ..from },
        ScreenPoint { x: to.x + cap - side_x, y: to.y - side_y, ..to },
        ScreenPoint { x: to.x + cap + side_x, y: to.y + side_y, ..to },
        ScreenPoint { x: from.x - cap + side_x, y: from.y + side_y, ..from },
    ]
}
