//! A pass, as one tile sees it.

use super::tile::Tile;
use crate::frame::{Colour, Fragment, Primitive, Probe, Source};
use crate::lanes::prelude::*;
use crate::lanes::{Float, LANES, Mask, lanes_of};
use crate::mesh::{MAX_VERTICES, Role, Topology};
use crate::raster::coverage::{Rasterizer, Work};
use crate::raster::geometry::{Bins, Entry, Instance, Shown};
use crate::raster::plan::Plan;
use crate::raster::screen::{Area, BLOCK, Block, LANE_X, LANE_Y, block_corner, id};
use crate::raster::shader::Corners;

/// Foliage is slow to close its last chinks, and more foliage behind them would look much the same as what does show.
/// So it is skipped where only this share of its pixels is open,
const CHINKS: f32 = 0.15;
/// unless so many of them could make one hole.
const LARGEST_GAP: f32 = 96.0;
/// A chink that shows the sky, or what is this many times as far off, counts for so many.
const FAR_BEHIND: f32 = 4.0;
const GLARE: f32 = 16.0;

#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub plan: &'a Plan<'a>,
    pub bins: &'a Bins,
    /// The tile's pixels.
    pub area: Area,
}

/// A cluster that the walk has reached.
#[derive(Clone, Copy)]
pub(super) struct Reached {
    pub entry: Entry,
    pub cluster: u32,
    pub instance: Instance,
}

/// One sample of a block's fragments, as a probe hears of it.
pub(super) struct Tested<S: Simd> {
    pub block: Block,
    pub ids: [u32; LANES],
    pub colours: [u32; LANES],
    pub nearness: Float<S>,
    pub stored: Float<S>,
    pub won: Mask<S>,
}

impl<'a> Scene<'a> {
    #[inline(always)]
    pub fn shown(&self, instance: &'a Instance, cluster: u32) -> Shown<'a> {
        instance.cluster(self.plan, cluster).expect("only meshes have clusters")
    }

    #[inline(always)]
    pub fn work(&self, entry: &Entry, shown: Shown<'a>, id: u32) -> Work<'a> {
        Work { shown, pieces: self.bins.pieces(entry), viewport: &self.plan.viewport, area: entry.area, id }
    }

    /// Whether the tile already hides all of an area, and what is in it may be skipped for that.
    #[inline(always)]
    pub fn skips<S: Simd, const SAMPLES: usize>(
        &self,
        simd: S,
        instance: &Instance,
        (area, nearest): (Area, f32),
        tile: &mut Tile<SAMPLES>,
    ) -> bool {
        self.plan.steps[instance.step as usize].skips_hidden && tile.hides(simd, area.in_tile(), nearest)
    }

    /// The same for an entry of the walk. What is loose is also skipped where it could only show through chinks.
    #[inline(always)]
    pub fn skips_entry<S: Simd, const SAMPLES: usize>(
        &self,
        simd: S,
        instance: &Instance,
        &Entry { area, nearest, .. }: &Entry,
        tile: &mut Tile<SAMPLES>,
    ) -> bool {
        if !(instance.is_loose && self.plan.steps[instance.step as usize].skips_hidden) {
            return self.skips(simd, instance, (area, nearest), tile);
        }
        let (columns, rows) = area.squares(BLOCK);
        let most = (CHINKS * (columns.len() * rows.len() * LANES) as f32).min(LARGEST_GAP);
        !tile.has_gaps(simd, area.in_tile(), [(nearest, most), (nearest / FAR_BEHIND, most / GLARE)])
    }

    /// Projects a cluster's vertices, and says whether they may still show.
    #[inline(always)]
    pub fn load<S: Simd, const SAMPLES: usize>(
        &self,
        simd: S,
        work: &Work,
        rasterizer: &mut Rasterizer<SAMPLES>,
        tile: &mut Tile<SAMPLES>,
    ) -> bool {
        let Some(reach) = rasterizer.load(simd, work) else { return false };
        work.shown.instance.is_loose || !self.skips(simd, work.shown.instance, reach, tile)
    }

    /// The lanes of a block that a draw's scissor lets through.
    #[inline(always)]
    pub fn within_scissor<S: Simd>(&self, simd: S, shown: &Shown, block: Block) -> Mask<S> {
        let Some([columns, rows]) = &shown.brush.state.scissor else { return Mask::splat(simd, true) };
        let (left, top) = self.corner_of(block);
        let (x, y) = (LANE_X.load(simd) + left as i32, LANE_Y.load(simd) + top as i32);
        let [left, right, top, bottom] =
            [columns.start, columns.end, rows.start, rows.end].map(|side| side.min(1 << 30) as i32);
        x.simd_ge(left) & x.simd_lt(right) & y.simd_ge(top) & y.simd_lt(bottom)
    }

    #[inline(always)]
    fn corner_of(&self, block: Block) -> (usize, usize) {
        let (x, y) = block_corner(block);
        (usize::from(self.area.left) + x, usize::from(self.area.top) + y)
    }

    /// Tells a probe of each fragment.
    pub fn report<S: Simd>(&self, probe: &Probe, corners: &Corners, tested: &Tested<S>, shown: &Shown) {
        let (left, top) = self.corner_of(tested.block);
        for lane in lanes_of(tested.nearness.simd_gt(0.0)) {
            let (x, y, id) = (left + lane % BLOCK, top + lane / BLOCK, tested.ids[lane]);
            let fragment = Fragment {
                source: match shown.brush.topology {
                    Topology::Triangles => Source::Triangle,
                    Topology::Lines => Source::Line,
                    Topology::Points => Source::Point,
                },
                colour: Colour::hex(tested.colours[lane]),
                nearness: tested.nearness[lane],
                stored: tested.stored[lane],
                primitive: probe.lists(x, y).then(|| primitive(*shown, corners, id)).flatten(),
                won: tested.won.test(lane),
            };
            probe.report(x, y, fragment);
        }
    }
}

fn primitive(Shown { placed, instance, .. }: Shown, corners: &Corners, id: u32) -> Option<Primitive> {
    if placed.mesh.role != Role::Itself {
        return None;
    }
    let vertices = id::vertices(id).map(|vertex| (vertex as usize % MAX_VERTICES) as u8);
    let index = (0..placed.cluster.primitives)
        .find(|&index| placed.mesh.corners(placed.cluster, index) == vertices)?;
    let number = placed.cluster.first_primitive as usize + usize::from(index);
    Some(Primitive {
        draw: instance.step as usize,
        instance: instance.number,
        number,
        corners: corners.positions(id),
    })
}
