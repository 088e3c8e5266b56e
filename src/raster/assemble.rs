//! From a cluster's vertices to triangles on the screen, sixteen at a time.

use fearless_simd::u8x16;

use super::bin::{Bin, Entry};
use super::cluster::MAX_VERTICES;
use super::draw::Draw;
use super::id;
use super::mesh::Topology;
use super::program::ClipPositions;
use super::viewport::{SUBPIXELS, ScreenPoint, Viewport};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, Mask, Row, Vec2, gather_rows, lane_numbers, store_rows};

/// Sixteen triangles on the screen.
pub(super) struct Triangles<S: Simd> {
    pub corners: [ScreenPoint<S>; 3],
    /// The lanes that hold one.
    pub present: Mask<S>,
    /// The primitive that each shows, within its cluster.
    pub ids: Bits<S>,
}

/// Holds one cluster's projected vertices while its triangles are put together.
pub(super) struct Assembler {
    positions: ClipPositions,
    /// `x`, `y`, nearness, and whether the vertex needs no clipping.
    points: [Row; MAX_VERTICES],
}

impl Default for Assembler {
    fn default() -> Self {
        Self { positions: ClipPositions::default(), points: [[0.0; 4]; MAX_VERTICES] }
    }
}

impl Assembler {
    /// Projects an entry's vertices, and says how many times to ask for its [`triangles`](Self::triangles).
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, viewport: &Viewport, draw: &Draw, entry: &Entry) -> usize {
        let halves = if draw.mesh.topology == Topology::Triangles { 1 } else { 2 };
        if entry.pieces.is_some() {
            return halves;
        }
        let cluster = &draw.mesh.clusters[entry.cluster as usize];
        draw.program.positions(draw.mesh, cluster, &mut self.positions);
        for (group, rows) in self.points.chunks_mut(LANES).enumerate().take(cluster.groups().len()) {
            let clip = self.positions.group(simd, group);
            let point = viewport.project(clip);
            store_rows(
                [point.x, point.y, point.nearness, viewport.holds(clip).to_vector().bitcast()],
                rows,
                1,
            );
        }
        usize::from(entry.primitives).div_ceil(LANES) * halves
    }

    /// One batch of the loaded entry. A line or a point is a rectangle, and so takes two.
    #[inline(always)]
    pub fn triangles<S: Simd>(
        &self,
        simd: S,
        viewport: &Viewport,
        bins: &[Bin],
        draw: &Draw,
        entry: &Entry,
        number: usize,
    ) -> Triangles<S> {
        let topology = draw.mesh.topology;
        let batch = if topology == Topology::Triangles { number } else { number / 2 };
        let mut triangles = if let Some((bin, index)) = entry.pieces {
            let pieces = &bins[usize::from(bin)].pieces[index as usize];
            let (a, b, c) = (pieces.corner(simd, 0), pieces.corner(simd, 1), pieces.corner(simd, 2));
            Triangles {
                corners: [viewport.project(a), viewport.project(b), viewport.project(c)],
                present: lane_numbers(simd).simd_lt(pieces.len as i32),
                ids: id::of_primitive(widened(simd, &pieces.vertices)),
            }
        } else {
            let first_batch = draw.mesh.clusters[entry.cluster as usize].first_batch as usize;
            let vertices = widened(simd, &draw.mesh.batches[first_batch + batch]);
            let mut present =
                lane_numbers(simd).simd_lt(i32::from(entry.primitives) - (batch * LANES) as i32);
            let corners = [
                self.point(vertices[0], &mut present),
                self.point(vertices[1], &mut present),
                self.point(vertices[2], &mut present),
            ];
            Triangles { corners, present, ids: id::of_primitive(vertices) }
        };
        if topology != Topology::Triangles {
            let [from, to, _] = triangles.corners;
            let [a, b, c, d] = rectangle(from, to, draw.state.half_thickness() * SUBPIXELS);
            triangles.corners = if number.is_multiple_of(2) { [a, b, c] } else { [a, c, d] };
        }
        triangles
    }

    #[inline(always)]
    fn point<S: Simd>(&self, vertex: Bits<S>, present: &mut Mask<S>) -> ScreenPoint<S> {
        let [x, y, nearness, held] = gather_rows(&self.points, vertex);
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

/// The corners of a thick line. One with no length is a point, and becomes a square.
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
