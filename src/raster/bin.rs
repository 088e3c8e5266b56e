//! Finding where on the screen each cluster lies, and filing it under those rows of tiles.
//!
//! The bounds come from running the vertex stage itself, so they hold for any shader.

use std::ops::Range;

use super::clip::Polygon;
use super::cluster::Cluster;
use super::draw::Draw;
use super::mesh::Topology;
use super::program::ClipPositions;
use super::tile::{Area, TILE, sample_reach};
use super::viewport::{SUBPIXELS, ScreenPoint, Viewport};
use crate::frame::MAX_SIDE;
use crate::lanes::prelude::*;
use crate::lanes::{Float, LANES, Mask, Stored, Vec4, vectorized};

/// A cluster on the screen.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub area: Area,
    /// No fragment of the cluster is nearer than this.
    pub nearest: f32,
    pub draw: u32,
    pub cluster: u32,
    /// How many of its primitives to draw.
    pub primitives: u8,
    /// If set, this entry stands for what was clipped from the cluster: a bin and its [`Pieces`].
    pub pieces: Option<(u16, u32)>,
}

/// Up to sixteen primitives that clipping made.
#[derive(Default)]
pub(super) struct Pieces {
    positions: [[Stored<f32>; 4]; 3],
    /// The vertices of the whole primitive that each was cut from.
    pub vertices: [[u8; LANES]; 3],
    pub len: usize,
}

impl Pieces {
    #[inline(always)]
    pub fn corner<S: Simd>(&self, simd: S, corner: usize) -> Vec4<S> {
        let [x, y, z, w] = &self.positions[corner];
        Vec4::new(x.load(simd), y.load(simd), z.load(simd), w.load(simd))
    }

    fn push(&mut self, corners: [glam::Vec4; 3], vertices: [u8; 3]) {
        for (corner, position) in corners.into_iter().enumerate() {
            // Spare lanes repeat the last piece, so that they never widen the bounds.
            for (part, value) in self.positions[corner].iter_mut().zip(position.to_array()) {
                part.0[self.len..].fill(value);
            }
            self.vertices[corner][self.len] = vertices[corner];
        }
        self.len += 1;
    }
}

/// The entries whose areas touch one row of tiles.
#[derive(Default)]
pub(super) struct TileRow {
    pub entries: Vec<Entry>,
    /// A bit for each tile that any of them touches.
    occupied: [u64; MAX_SIDE / TILE / 64],
}

impl TileRow {
    pub fn occupies(&self, column: usize) -> bool {
        self.occupied[column / 64] >> (column % 64) & 1 == 1
    }
}

/// What one thread made of a stretch of the pass's clusters.
#[derive(Default)]
pub(super) struct Bin {
    pub rows: Vec<TileRow>,
    pub pieces: Vec<Pieces>,
}

/// Where a draw's clusters and primitives stand among those of its pass.
pub(super) struct Share {
    pub clusters: Range<usize>,
    pub primitive_limit: usize,
}

/// What every bin of a pass is filled from.
pub(super) struct Binning<'a> {
    pub draws: &'a [Draw<'a>],
    pub shares: &'a [Share],
    pub viewport: &'a Viewport,
    pub samples: usize,
}

impl Bin {
    /// Files the pass's clusters in `stretch`. `index` is this bin's place among the others.
    pub fn fill(&mut self, index: usize, binning: &Binning, stretch: Range<usize>) {
        self.pieces.clear();
        self.rows.resize_with(binning.viewport.height.div_ceil(TILE), TileRow::default);
        for row in &mut self.rows {
            row.entries.clear();
            row.occupied.fill(0);
        }
        let mut positions = ClipPositions::default();
        let first_draw = binning.shares.partition_point(|share| share.clusters.end <= stretch.start);
        let shares = binning.shares.iter().enumerate().skip(first_draw);
        for (draw_index, share) in shares.take_while(|(_, share)| share.clusters.start < stretch.end) {
            let draw = &binning.draws[draw_index];
            for numbered in share.clusters.start.max(stretch.start)..share.clusters.end.min(stretch.end) {
                let cluster_index = numbered - share.clusters.start;
                let cluster = &draw.mesh.clusters[cluster_index];
                let allowed = share.primitive_limit.saturating_sub(cluster.first_primitive as usize);
                let entry = Entry {
                    area: Area::default(),
                    nearest: 0.0,
                    draw: draw_index as u32,
                    cluster: cluster_index as u32,
                    primitives: allowed.min(cluster.primitives.into()) as u8,
                    pieces: None,
                };
                draw.program.positions(draw.mesh, cluster, &mut positions);
                if entry.primitives > 0
                    && vectorized!(simd => self.file_whole(simd, binning, entry, &positions))
                {
                    self.file_clipped(index, binning, entry, cluster, &positions);
                }
            }
        }
    }

    /// Files the primitives that need no clipping, and says whether there may be others.
    #[inline(always)]
    fn file_whole<S: Simd>(
        &mut self,
        simd: S,
        binning: &Binning,
        entry: Entry,
        positions: &ClipPositions,
    ) -> bool {
        let groups = binning.draws[entry.draw as usize].mesh.clusters[entry.cluster as usize].groups().len();
        let (mut extent, mut all_held) = (Extent::new(simd), Mask::splat(simd, true));
        for group in 0..groups {
            let clip = positions.group(simd, group);
            let held = binning.viewport.holds(clip);
            extent.include(binning.viewport.project(clip), held);
            all_held &= held;
        }
        self.file(binning, entry, extent.reduced());
        if all_held.all_true() {
            return false;
        }
        // Nothing shows if every vertex is beyond the same side of the view. The margin is for thick lines.
        let margin = 1.0 + 66.0 / binning.viewport.width.min(binning.viewport.height) as f32;
        let mut beyond = [Mask::splat(simd, true); 5];
        for group in 0..groups {
            let Vec4 { x, y, z, w } = positions.group(simd, group);
            let edge = w * margin;
            let sides =
                [z.simd_lt(0.0), x.simd_gt(edge), x.simd_lt(-edge), y.simd_gt(edge), y.simd_lt(-edge)];
            for (all, side) in beyond.iter_mut().zip(sides) {
                *all &= side;
            }
        }
        let mut is_outside = false;
        for side in beyond {
            is_outside |= side.all_true();
        }
        !is_outside
    }

    fn file_clipped(
        &mut self,
        bin: usize,
        binning: &Binning,
        entry: Entry,
        cluster: &Cluster,
        positions: &ClipPositions,
    ) {
        let (mesh, first_piece) = (binning.draws[entry.draw as usize].mesh, self.pieces.len());
        let held = vectorized!(simd => {
            let mut held = 0;
            for group in 0..cluster.groups().len() {
                held |= binning.viewport.holds(positions.group(simd, group)).to_bitmask() << (group * LANES);
            }
            held
        });
        for primitive in 0..usize::from(entry.primitives) {
            let vertices =
                mesh.batches[cluster.first_batch as usize + primitive / LANES].map(|c| c[primitive % LANES]);
            if mesh.topology == Topology::Points || vertices.iter().all(|vertex| held >> vertex & 1 == 1) {
                continue;
            }
            let (corners, count) = (vertices.map(|vertex| positions.vertex(vertex)), mesh.topology.corners());
            for piece in Polygon::clipped(&corners[..count], binning.viewport).primitives(count) {
                if self.pieces[first_piece..].last().is_none_or(|pieces| pieces.len == LANES) {
                    self.pieces.push(Pieces::default());
                }
                if piece.iter().all(|corner| corner.w > f32::MIN_POSITIVE) {
                    self.pieces.last_mut().expect("there is one with room").push(piece, vertices);
                }
            }
        }
        for index in first_piece..self.pieces.len() {
            let extent = vectorized!(simd => {
                let mut extent = Extent::new(simd);
                for corner in 0..3 {
                    let clip = self.pieces[index].corner(simd, corner);
                    extent.include(binning.viewport.project(clip), clip.w.simd_gt(0.0));
                }
                extent.reduced()
            });
            self.file(binning, Entry { pieces: Some((bin as u16, index as u32)), ..entry }, extent);
        }
    }

    #[inline(always)]
    fn file(&mut self, binning: &Binning, entry: Entry, (low, high): (glam::Vec2, glam::Vec3)) {
        let draw = &binning.draws[entry.draw as usize];
        let swell = if draw.mesh.topology == Topology::Triangles {
            0.0
        } else {
            1.5 * draw.state.half_thickness() + 0.01
        };
        let reach = swell + sample_reach(binning.samples) as f32 / SUBPIXELS;
        let (mut first, mut end) = ([0; 2], [binning.viewport.width, binning.viewport.height]);
        for axis in 0..2 {
            let scissor = draw.state.scissor.as_ref().map_or(0..usize::MAX, |ranges| ranges[axis].clone());
            first[axis] = ((low[axis] / SUBPIXELS - reach).ceil() as usize).max(scissor.start);
            end[axis] = ((high[axis] / SUBPIXELS + reach + 1.0) as usize).min(scissor.end).min(end[axis]);
        }
        if first[0] >= end[0] || first[1] >= end[1] || high.z <= 0.0 {
            return;
        }
        let area = Area {
            left: first[0] as u16,
            top: first[1] as u16,
            right: end[0] as u16 - 1,
            bottom: end[1] as u16 - 1,
        };
        let (columns, rows) = area.squares(TILE);
        for row in &mut self.rows[rows] {
            row.entries.push(Entry { area, nearest: high.z, ..entry });
            for column in columns.clone() {
                row.occupied[column / 64] |= 1 << (column % 64);
            }
        }
    }
}

/// The least and greatest of the points seen so far, in each lane.
struct Extent<S: Simd> {
    low: [Float<S>; 2],
    high: [Float<S>; 3],
}

impl<S: Simd> Extent<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { low: [Float::splat(simd, f32::MAX); 2], high: [Float::splat(simd, f32::MIN); 3] }
    }

    #[inline(always)]
    fn include(&mut self, point: ScreenPoint<S>, lanes: Mask<S>) {
        for (low, value) in self.low.iter_mut().zip([point.x, point.y]) {
            *low = (lanes & value.simd_lt(*low)).select(value, *low);
        }
        for (high, value) in self.high.iter_mut().zip([point.x, point.y, point.nearness]) {
            *high = (lanes & value.simd_gt(*high)).select(value, *high);
        }
    }

    /// The least `x` and `y`, and the greatest `x`, `y` and nearness.
    #[inline(always)]
    fn reduced(&self) -> (glam::Vec2, glam::Vec3) {
        let ([left, top], [right, bottom, nearest]) = (self.low, self.high);
        (
            glam::Vec2::new(left.reduce_min(), top.reduce_min()),
            glam::Vec3::new(right.reduce_max(), bottom.reduce_max(), nearest.reduce_max()),
        )
    }
}
