//! Turning sixteen triangles into edge functions and depth planes, within one tile.
//!
//! An edge function is `a x + b y + c`: zero on the edge, and positive on the triangle's side. Corners
//! are whole subpixels, so it is an exact integer, and neighbours never disagree about a sample.

use super::Work;
use super::assemble::Triangles;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Int, Mask, Stored, Vec3, sign_bits};
use crate::mesh::Topology;
use crate::raster::draw::{Cull, DepthBias};
use crate::raster::screen::{
    Area, BLOCK, SUBPIXEL_BITS, SUBPIXELS, ScreenPoint, TILE, sample_offset, sample_reach,
};

/// Larger than any change in an edge function across a tile, and safe to add one to.
const FAR: f32 = (1 << 30) as f32;

/// A triangle narrower or thinner than so many pixels fills few blocks.
const SLIM: i32 = 16;

/// In a box of no more pixels a side than this, looking for a miss costs more than it saves.
const MAY_MISS: i32 = 12;

/// An edge function for each lane, over pixels counted from the top left of the triangle's box.
#[derive(Clone, Copy)]
pub(super) struct Edge<const SAMPLES: usize> {
    pub step_x: Stored<i32>,
    pub step_y: Stored<i32>,
    /// Its value at the first pixel's first sample, and then how much more it is at each other sample.
    /// A sample is inside where the value is 0 or more.
    pub start: [Stored<i32>; SAMPLES],
    /// How much less and more it can be, anywhere in a block, than at the block's first sample.
    pub least: Stored<i32>,
    pub most: Stored<i32>,
}

/// Sixteen triangles, ready for coverage.
#[derive(Clone, Copy)]
pub(super) struct Batch<const SAMPLES: usize> {
    /// A bit for each lane that may cover a sample.
    pub live: u64,
    /// And for each that is too slim to fill many blocks.
    pub slim: u64,
    pub ids: Stored<u32>,
    /// Each triangle's box, in pixels of the tile, with its last column and row included.
    pub left: Stored<i32>,
    pub top: Stored<i32>,
    pub right: Stored<i32>,
    pub bottom: Stored<i32>,
    pub edges: [Edge<SAMPLES>; 3],
    /// Twice the area, in square subpixels.
    area: Stored<f32>,
    /// Nearness at the centre of the box's first pixel, and its change for each pixel across and down.
    pub depth: [Stored<f32>; 3],
    /// How much nearer each sample is than its pixel's centre.
    pub offsets: [Stored<f32>; SAMPLES],
    /// The corners' least and greatest nearness, which rounding must not pass.
    pub farthest: Stored<f32>,
    pub nearest: Stored<f32>,
}

impl<const SAMPLES: usize> Default for Batch<SAMPLES> {
    fn default() -> Self {
        let (int, float) = (Stored::splat(0), Stored::splat(0.0));
        Self {
            live: 0,
            slim: 0,
            ids: Stored::splat(0),
            left: int,
            top: int,
            right: int,
            bottom: int,
            edges: [Edge { step_x: int, step_y: int, start: [int; SAMPLES], least: int, most: int }; 3],
            area: float,
            depth: [float; 3],
            offsets: [float; SAMPLES],
            farthest: float,
            nearest: float,
        }
    }
}

/// What the triangles of one cluster share within one tile.
pub(super) struct Placement {
    /// The tile's top left pixel.
    pub origin: glam::Vec2,
    /// The pixels of the tile that the cluster may touch.
    pub area: Area,
    pub cluster_id: u32,
    pub bias: DepthBias,
    /// The sign of the areas that are culled, or 0.
    pub culled: f32,
}

impl Placement {
    #[inline(always)]
    pub fn new(Work { shown, area, id, .. }: &Work) -> Self {
        let state = &shown.brush.state;
        // With `y` running down, a counter-clockwise triangle has a negative area.
        let culled = match (state.cull, shown.side().mirrored) {
            _ if shown.brush.topology != Topology::Triangles => 0.0,
            (Cull::Auto | Cull::None, _) => 0.0,
            (Cull::Back, false) | (Cull::Front, true) => 1.0,
            (Cull::Back, true) | (Cull::Front, false) => -1.0,
        };
        let origin =
            glam::Vec2::from_array([area.left, area.top].map(|side| (side & !(TILE as u16 - 1)).into()));
        Self { origin, area: area.in_tile(), cluster_id: *id, bias: state.depth_bias, culled }
    }
}

/// Sixteen triangles' corners in subpixels of the tile, their boxes in its pixels, and twice their areas.
pub(super) struct Outline<S: Simd> {
    x: [Int<S>; 3],
    y: [Int<S>; 3],
    columns: (Int<S>, Int<S>),
    rows: (Int<S>, Int<S>),
    area: Float<S>,
    /// The lanes that are not culled, and have a sample in their box.
    pub may_show: Mask<S>,
}

impl<S: Simd> Outline<S> {
    #[inline(always)]
    pub fn new<const SAMPLES: usize>([a, b, c]: &[ScreenPoint<S>; 3], place: &Placement) -> Self {
        let origin = place.origin * SUBPIXELS;
        let x: [Int<S>; 3] =
            [(a.x - origin.x).to_int(), (b.x - origin.x).to_int(), (c.x - origin.x).to_int()];
        let y: [Int<S>; 3] =
            [(a.y - origin.y).to_int(), (b.y - origin.y).to_int(), (c.y - origin.y).to_int()];
        let columns = pixels_spanned::<S, SAMPLES>(x, place.area.left, place.area.right);
        let rows = pixels_spanned::<S, SAMPLES>(y, place.area.top, place.area.bottom);
        let area = cross([x[1] - x[0], y[1] - y[0]], [x[2] - x[0], y[2] - y[0]]);
        let is_drawn = area.simd_ne(0.0) & (area * place.culled).simd_le(0.0);
        Self {
            x,
            y,
            columns,
            rows,
            area,
            may_show: is_drawn & columns.0.simd_le(columns.1) & rows.0.simd_le(rows.1),
        }
    }
}

impl<const SAMPLES: usize> Batch<SAMPLES> {
    #[inline(always)]
    pub fn set_up<S: Simd>(&mut self, triangles: &Triangles<S>, place: &Placement) {
        let Outline { x, y, columns: (left, right), rows: (top, bottom), area, may_show } =
            Outline::new::<SAMPLES>(&triangles.corners, place);
        let [a, b, c] = triangles.corners;
        self.live = (triangles.present & may_show).to_bitmask();
        if self.live == 0 {
            return;
        }
        self.ids.store(triangles.ids | place.cluster_id);
        self.area.store(area.abs());
        self.left.store(left);
        self.top.store(top);
        self.right.store(right);
        self.bottom.store(bottom);

        // An edge function over the area is the weight of the opposite corner. Measuring up from the
        // farthest corner leaves nothing to cancel, however thin the triangle.
        let farthest = a.nearness.min(b.nearness).min(c.nearness);
        let (flip, per_area) = (area.simd_lt(0.0).to_vector(), SUBPIXELS / area.abs());
        let mut depth = Vec3::splat(area.simd, glam::Vec3::ZERO);
        for (from, to, opposite) in [(0, 1, c), (1, 2, a), (2, 0, b)] {
            let normal = [((y[from] - y[to]) ^ flip) - flip, ((x[to] - x[from]) ^ flip) - flip];
            let to_box = [(left << SUBPIXEL_BITS) - x[from], (top << SUBPIXEL_BITS) - y[from]];
            let at_box = self.edges[from].set_up(normal, to_box);
            depth += Vec3::new(at_box, float(normal[0]), float(normal[1])) * (opposite.nearness - farthest);
        }
        if (right - left).min(bottom - top).simd_gt(MAY_MISS).any_true() {
            self.drop_missed(right - left, bottom - top);
        }
        let (depth, nearest) = (depth * per_area, a.nearness.max(b.nearness).max(c.nearness));
        let bias = nearest * place.bias.share + depth.y.abs().max(depth.z.abs()) * place.bias.pixels;
        self.depth[0].store(depth.x + farthest + bias);
        self.depth[1].store(depth.y);
        self.depth[2].store(depth.z);
        for (sample, offset) in self.offsets.iter_mut().enumerate().filter(|_| SAMPLES > 1) {
            let (x, y) = sample_offset::<SAMPLES>(sample);
            offset.store(depth.y * (x as f32 / SUBPIXELS) + depth.z * (y as f32 / SUBPIXELS));
        }
        self.farthest.store(farthest + bias);
        self.nearest.store(nearest + bias);
    }

    /// Works out what only whole blocks need.
    #[inline(always)]
    pub fn measure_blocks<S: Simd>(&mut self, simd: S) {
        let (last, mut longest) = (BLOCK as i32 - 1, Int::splat(simd, 0));
        for edge in &mut self.edges {
            let ((least, most), step_x, step_y) =
                (edge.spread(simd), edge.step_x.load(simd), edge.step_y.load(simd));
            edge.least.store(least + (step_x.min(0) + step_y.min(0)) * last);
            edge.most.store(most + (step_x.max(0) + step_y.max(0)) * last);
            longest = longest.max(step_x.abs()).max(step_y.abs());
        }
        let is_narrow = (self.right.load(simd) - self.left.load(simd)).simd_lt(SLIM);
        let is_thin = self.area.load(simd).simd_lt(float(longest) * (SLIM as f32 * SUBPIXELS));
        self.slim = (is_narrow | is_thin).to_bitmask();
    }

    /// A long, slanting triangle's box reaches many tiles that the triangle itself misses.
    #[inline(always)]
    fn drop_missed<S: Simd>(&mut self, width: Int<S>, height: Int<S>) {
        let (simd, mut outside) = (width.simd, Int::splat(width.simd, 0));
        for edge in &self.edges {
            outside |= edge.start[0].load(simd)
                + edge.spread(simd).1
                + edge.step_x.load(simd).max(0) * width
                + edge.step_y.load(simd).max(0) * height;
        }
        self.live &= !sign_bits(outside);
    }
}

impl<const SAMPLES: usize> Edge<SAMPLES> {
    /// How much less and more it is among a pixel's samples than at the first.
    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S) -> (Int<S>, Int<S>) {
        let (mut least, mut most) = (Int::splat(simd, 0), Int::splat(simd, 0));
        for more in &self.start[1..] {
            (least, most) = (least.min(more.load(simd)), most.max(more.load(simd)));
        }
        (least, most)
    }

    /// `normal` points inward, and `to_box` leads from a point of the edge to the box's first pixel.
    /// Gives the value at that pixel's centre.
    #[inline(always)]
    fn set_up<S: Simd>(&mut self, [a, b]: [Int<S>; 2], [x, y]: [Int<S>; 2]) -> Float<S> {
        // The top-left rule: a sample exactly on an edge belongs to the triangle below or to the right.
        let owns_ties = a.simd_gt(0) | (a.simd_eq(0) & b.simd_gt(0));
        // The function needs 46 bits. Whole pixels and the subpixels left over each fit in 32.
        let half = 1 << (SUBPIXEL_BITS - 1);
        let (whole_x, whole_y) = ((x + half) >> SUBPIXEL_BITS, (y + half) >> SUBPIXEL_BITS);
        let rest = a * (x - (whole_x << SUBPIXEL_BITS)) + b * (y - (whole_y << SUBPIXEL_BITS));
        let (exact, estimate) =
            (a * whole_x + b * whole_y, float(a) * float(whole_x) + float(b) * float(whole_y));
        let is_exact = estimate.abs().simd_lt(FAR);
        let at_centre = is_exact.select(float(exact), estimate) + float(rest) * (1.0 / SUBPIXELS);
        let whole = is_exact.select(exact, estimate.max(-FAR).min(FAR).to_int());
        let rest = rest + (!owns_ties).to_vector();
        let mut first = rest;
        for (sample, start) in self.start.iter_mut().enumerate() {
            let (offset_x, offset_y) = sample_offset::<SAMPLES>(sample);
            let value = (rest + a * offset_x + b * offset_y) >> SUBPIXEL_BITS;
            if sample == 0 {
                first = value;
            }
            start.store(if sample == 0 { whole + value } else { value - first });
        }
        self.step_x.store(a);
        self.step_y.store(b);
        at_centre
    }
}

/// The first and last pixel with a sample between the corners, kept within `first..=last`.
#[inline(always)]
fn pixels_spanned<S: Simd, const SAMPLES: usize>(
    [a, b, c]: [Int<S>; 3],
    first: u16,
    last: u16,
) -> (Int<S>, Int<S>) {
    let (low, high) = (a.min(b).min(c) - sample_reach(SAMPLES), a.max(b).max(c) + sample_reach(SAMPLES));
    let round_up = (1 << SUBPIXEL_BITS) - 1;
    (((low + round_up) >> SUBPIXEL_BITS).max(i32::from(first)), (high >> SUBPIXEL_BITS).min(i32::from(last)))
}

/// Twice the signed area, with the right sign however thin the triangle: where floats could be
/// wrong about it, it is small enough for wrapping integers to be exact.
#[inline(always)]
fn cross<S: Simd>([ax, ay]: [Int<S>; 2], [bx, by]: [Int<S>; 2]) -> Float<S> {
    let estimate = float(ax) * float(by) - float(ay) * float(bx);
    estimate.abs().simd_lt(FAR).select(float(ax * by - ay * bx), estimate)
}

#[inline(always)]
pub(super) fn float<S: Simd>(value: Int<S>) -> Float<S> {
    value.to_float()
}
