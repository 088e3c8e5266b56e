//! Filing what a pass draws under the rows of tiles that it touches.
//!
//! The walk goes on until things are small. A cluster that is still large, or whose shader promises
//! no matrix, is measured by its vertices instead, and clipped if it must be.

use rayon::prelude::*;

use super::clip::Polygon;
use super::detail::Scope;
use super::instance::{Instance, Shown};
use super::walk::{Contents, Entry, Walk};
use crate::frame::MAX_SIDE;
use crate::lanes::prelude::*;
use crate::lanes::{LANES, Mask, Stored, Vec4, vectorized};
use crate::mesh::Topology;
use crate::raster::plan::Plan;
use crate::raster::screen::{Area, Extent, TILE};
use crate::raster::shader::ClipPositions;

/// Samples cannot stand in for what is large, and a small file can pile up any number of large things. A sampled
/// draw shows only the nearest so many.
const MOST_LARGE_INSTANCES: usize = 250_000;

/// Up to sixteen primitives that clipping made.
#[derive(Default)]
pub(crate) struct Pieces {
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
struct TileRow {
    entries: Vec<Entry>,
    /// A bit for each tile that any of them touches.
    occupied: [u64; MAX_SIDE / TILE / 64],
}

/// What one thread filed.
#[derive(Default)]
struct Bin {
    rows: Vec<TileRow>,
    pieces: Vec<Pieces>,
}

/// All that a pass draws, by where it is. Reading the bins in order gives the same entries in the same
/// order, however many threads filled them.
#[derive(Default)]
pub(crate) struct Bins {
    walk: Walk,
    /// The clusters that are to be measured by their vertices, each after its instance.
    unmeasured: Vec<(u32, u32)>,
    bins: Vec<Bin>,
    used: usize,
}

impl Bins {
    pub fn fill(&mut self, plan: &Plan) {
        self.bins.resize_with(1 + 3 * rayon::current_num_threads(), Bin::default);
        self.bins[0].empty(plan);
        self.walk.instances.clear();
        self.walk.stack.clear();
        self.unmeasured.clear();
        vectorized!(simd => {
            for step in 0..plan.steps.len() as u32 {
                self.walk_step(simd, plan, step);
            }
        });
        // A few bins for each thread even out the load, but each must be worth waking a thread for.
        let (clusters, instances) = (&self.unmeasured, &self.walk.instances);
        let count = clusters.len().div_ceil(128).min(self.bins.len() - 1);
        self.used = 1 + count;
        self.bins[1..self.used].par_iter_mut().enumerate().with_max_len(1).for_each(|(index, bin)| {
            bin.empty(plan);
            for &(instance, cluster) in
                &clusters[clusters.len() * index / count..clusters.len() * (index + 1) / count]
            {
                let shown =
                    instances[instance as usize].cluster(plan, cluster).expect("only meshes have clusters");
                bin.file_by_vertices(plan, shown, (instance, cluster), 1 + index as u16);
            }
        });
    }

    #[inline(always)]
    fn walk_step<S: Simd>(&mut self, simd: S, plan: &Plan, step: u32) {
        let (Self { walk, unmeasured, bins, .. }, root) = (self, Instance::root(plan, step));
        let (Some(area), instance) = (frame_area(plan, &root), walk.instances.len() as u32) else { return };
        walk.instances.push(root);
        if let (Ok(mesh), None) = (root.contents(plan), root.clip_from_local) {
            return unmeasured.extend((0..mesh.clusters.len() as u32).map(|cluster| (instance, cluster)));
        }
        let all = Entry { area, nearest: f32::MAX, instance, contents: Contents::Item(0), is_small: false };
        walk.push_boxes(simd, plan, &all, None);
        let is_sampled = plan.steps[step as usize].draw.state.sampling.is_some();
        let most_instances = if is_sampled { instance as usize + MOST_LARGE_INSTANCES } else { usize::MAX };
        while let Some(entry) = walk.stack.pop() {
            // What the near plane cuts never counts as small, however far off a section puts it. So it is sampled here.
            let scope = if entry.nearest == all.nearest { Scope::Small } else { Scope::Nothing };
            if walk.instances.len() > most_instances {
                walk.stack.clear();
            } else if entry.is_small {
                bins[0].file(entry);
            } else if let Some(cluster) = walk.open(simd, plan, &entry, scope) {
                unmeasured.push((entry.instance, cluster));
            }
        }
    }

    /// Whether nothing touches a tile.
    pub fn is_empty(&self, column: usize, row: usize) -> bool {
        self.bins[..self.used].iter().all(|bin| bin.rows[row].occupied[column / 64] >> (column % 64) & 1 == 0)
    }

    /// The entries that touch a row of tiles.
    pub fn row(&self, row: usize) -> impl Iterator<Item = &Entry> {
        self.bins[..self.used].iter().flat_map(move |bin| &bin.rows[row].entries)
    }

    pub fn instance(&self, entry: &Entry) -> &Instance {
        &self.walk.instances[entry.instance as usize]
    }

    /// What clipping made, if that is what an entry stands for.
    #[inline(always)]
    pub fn pieces(&self, entry: &Entry) -> Option<&Pieces> {
        let Contents::Clipped { bin, pieces, .. } = entry.contents else { return None };
        Some(&self.bins[usize::from(bin)].pieces[pieces as usize])
    }
}

/// The pixels that an instance's draw may change, if there are any.
#[inline(always)]
fn frame_area(plan: &Plan, instance: &Instance) -> Option<Area> {
    let whole = [0..plan.viewport.width, 0..plan.viewport.height];
    let [columns, rows] = plan.steps[instance.step as usize].draw.state.scissor.as_ref().unwrap_or(&whole);
    Area::of(columns.start..columns.end.min(whole[0].end), rows.start..rows.end.min(whole[1].end))
}

impl Bin {
    fn empty(&mut self, plan: &Plan) {
        self.pieces.clear();
        self.rows.resize_with(plan.viewport.height.div_ceil(TILE), TileRow::default);
        for row in &mut self.rows {
            row.entries.clear();
            row.occupied.fill(0);
        }
    }

    #[inline(always)]
    fn file(&mut self, entry: Entry) {
        let (columns, rows) = entry.area.squares(TILE);
        for row in &mut self.rows[rows] {
            row.entries.push(entry);
            for column in columns.clone() {
                row.occupied[column / 64] |= 1 << (column % 64);
            }
        }
    }

    #[inline(always)]
    fn file_extent<S: Simd>(
        &mut self,
        plan: &Plan,
        shown: Shown,
        extent: &Extent<S>,
        instance: u32,
        contents: Contents,
    ) {
        let reach = 1.5 * shown.brush.half_width() + plan.viewport.sample_reach;
        if let Some(window) = frame_area(plan, shown.instance)
            && let Some((area, nearest)) = extent.within(window, reach)
        {
            self.file(Entry { area, nearest, instance, contents, is_small: false });
        }
    }

    /// `bin` is this one's number.
    fn file_by_vertices(&mut self, plan: &Plan, shown: Shown, (instance, cluster): (u32, u32), bin: u16) {
        let (mut positions, viewport, groups) =
            (ClipPositions::default(), &plan.viewport, shown.placed.cluster.groups().len());
        let (held, is_outside) = vectorized!(simd => {
            positions.fill(simd, shown.placed, shown.brush.program);
            let (mut extent, mut held) = (Extent::new(simd), 0);
            for group in 0..groups {
                let clip = positions.group(simd, group);
                extent.include(viewport.project(clip), viewport.holds(clip));
                held |= viewport.holds(clip).to_bitmask() << (group * LANES);
            }
            self.file_extent(plan, shown, &extent, instance, Contents::Item(cluster));
            let needs_no_clipping = held.count_ones() as usize == groups * LANES;
            (held, needs_no_clipping || is_beyond_one_side(simd, &positions, groups, viewport.margin(1.5 * shown.brush.half_width())))
        });
        if is_outside || shown.brush.topology == Topology::Points || shown.placed.mesh.is_of_patches() {
            return;
        }
        let first_piece = self.pieces.len();
        self.clip(plan, shown, &positions, held);
        for pieces in first_piece..self.pieces.len() {
            vectorized!(simd => {
                let mut extent = Extent::new(simd);
                for corner in 0..3 {
                    let clip = self.pieces[pieces].corner(simd, corner);
                    extent.include(viewport.project(clip), clip.w.simd_gt(0.0));
                }
                self.file_extent(plan, shown, &extent, instance, Contents::Clipped { cluster, bin, pieces: pieces as u32 });
            });
        }
    }

    /// Makes pieces of the primitives with a vertex whose bit is not in `held`.
    fn clip(&mut self, plan: &Plan, shown: Shown, positions: &ClipPositions, held: u64) {
        let (first_piece, count) = (self.pieces.len(), shown.brush.topology.corners());
        let primitives = (0..shown.primitives as u8)
            .map(|primitive| shown.placed.mesh.corners(shown.placed.cluster, primitive));
        for vertices in primitives.filter(|vertices| vertices.iter().any(|vertex| held >> vertex & 1 == 0)) {
            let corners = vertices.map(|vertex| positions.vertex(vertex));
            for piece in Polygon::clipped(&corners[..count], &plan.viewport).primitives(count) {
                if self.pieces[first_piece..].last().is_none_or(|pieces| pieces.len == LANES) {
                    self.pieces.push(Pieces::default());
                }
                if piece.iter().all(|corner| corner.w > f32::MIN_POSITIVE) {
                    self.pieces.last_mut().expect("there is one with room").push(piece, vertices);
                }
            }
        }
    }
}

/// Nothing shows if every vertex is beyond the same side of the view.
#[inline(always)]
fn is_beyond_one_side<S: Simd>(simd: S, positions: &ClipPositions, groups: usize, margin: f32) -> bool {
    let mut beyond = [Mask::splat(simd, true); 5];
    for group in 0..groups {
        let Vec4 { x, y, z, w } = positions.group(simd, group);
        let edge = w * margin;
        let sides = [z.simd_lt(0.0), x.simd_gt(edge), x.simd_lt(-edge), y.simd_gt(edge), y.simd_lt(-edge)];
        for (all, side) in beyond.iter_mut().zip(sides) {
            *all &= side;
        }
    }
    let mut is_outside = false;
    for side in beyond {
        is_outside |= side.all_true();
    }
    is_outside
}
