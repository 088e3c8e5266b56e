//! The patches that stand in for fine geometry, with one in each lane.
//!
//! Each is the parallelogram on three corners. They overlap and share no edges, so they need neither a fill
//! rule nor integers: a sample is inside if its steps along the two sides are both from 0 to 1.

use super::Work;
use super::blocks::Sink;
use super::hits::Hits;
use super::setup::Placement;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Int, Mask, Stored, Vec2, Vec4, lane_numbers, lanes_of, select};
use crate::mesh::Role;
use crate::raster::screen::{
    Area, BLOCK, Extent, LANE_X, LANE_Y, SUBPIXELS, ScreenPoint, block_at, id, sample_index, sample_offset,
};
use crate::raster::shader::{ClipPositions, Placed};

/// Up to this many pixels across, a patch's samples are listed. Larger ones go by blocks.
const LISTED_UP_TO: f32 = 4.0;
/// So do all, unless a cluster has this many to list.
const LISTED_FROM: u32 = 6;
/// In foliage, a flake that is hidden at these places along its diagonal is not drawn.
const SPOTS: [f32; 2] = [0.25, 0.75];
/// Below about this sine, a line of sight is too nearly level to slide a flake's corners along.
const GRAZING: f32 = 0.06;

/// A cluster of patches.
#[derive(Default)]
pub(super) struct Patches {
    positions: ClipPositions,
    /// The first corner, and the sides from it: `x` and `y` in pixels of the frame, and nearness.
    corner: [Stored<f32>; 3],
    sides: [[Stored<f32>; 3]; 2],
    present: u64,
    /// Whether they are flakes of a draw that is all foliage.
    is_foliage: bool,
}

/// One patch for each lane, or the same in all.
#[derive(Clone, Copy)]
struct Planes<S: Simd> {
    corner: Vec2<S>,
    /// How the steps along the two sides change for a pixel across, and for one down.
    across: Vec2<S>,
    down: Vec2<S>,
    nearness: Float<S>,
    /// How nearness changes along each side.
    rise: Vec2<S>,
}

impl<S: Simd> Planes<S> {
    #[inline(always)]
    fn steps(&self, point: Vec2<S>) -> Vec2<S> {
        self.across * (point.x - self.corner.x) + self.down * (point.y - self.corner.y)
    }

    /// Whether these steps lead inside, and the nearness there.
    #[inline(always)]
    fn at(&self, steps: Vec2<S>) -> (Mask<S>, Float<S>) {
        // As bits, what is negative or not a number is greater than 1.
        let is_inside =
            steps.x.bitcast::<Bits<S>>().max(steps.y.bitcast::<Bits<S>>()).simd_lt(1f32.to_bits());
        (is_inside, self.rise.x * steps.x + self.rise.y * steps.y + self.nearness)
    }

    #[inline(always)]
    fn of_lane(&self, lane: usize) -> Self {
        Self {
            corner: spread(self.corner, lane),
            across: spread(self.across, lane),
            down: spread(self.down, lane),
            nearness: Float::splat(self.nearness.simd, self.nearness[lane]),
            rise: spread(self.rise, lane),
        }
    }
}

#[inline(always)]
fn spread<S: Simd>(vector: Vec2<S>, lane: usize) -> Vec2<S> {
    Vec2::splat(vector.x.simd, glam::Vec2::new(vector.x[lane], vector.y[lane]))
}

/// How far a sample is from its pixel's centre.
#[inline(always)]
fn offset<const SAMPLES: usize>(sample: usize) -> glam::Vec2 {
    glam::IVec2::from(sample_offset::<SAMPLES>(sample)).as_vec2() / SUBPIXELS
}

impl Patches {
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, work: &Work) -> Option<(Area, f32)> {
        let (Work { shown, viewport, .. }, mut extent) = (work, Extent::new(simd));
        self.positions.fill(simd, shown.placed, shown.brush.program);
        let mut corners =
            [self.positions.group(simd, 0), self.positions.group(simd, 1), self.positions.group(simd, 2)];
        if let (Role::Layer(axis), Some(matrix)) = (shown.placed.mesh.role, shown.placed.clip_from_mesh) {
            lay_level(&mut corners, shown.placed, matrix, usize::from(axis) % 3);
        }
        let [a, b, c] = corners;
        self.is_foliage = shown.brush.state.sampling.is_some_and(|sampling| sampling.is_foliage)
            && shown.placed.mesh.role.is_loose();
        let present = lane_numbers(simd).simd_lt(shown.primitives as i32)
            & viewport.holds(a)
            & viewport.holds(b)
            & viewport.holds(c);
        let [a, b, c] = [viewport.project(a), viewport.project(b), viewport.project(c)];
        let opposite = ScreenPoint {
            x: b.x + c.x - a.x,
            y: b.y + c.y - a.y,
            nearness: b.nearness + c.nearness - a.nearness,
        };
        extent.include(a, present);
        extent.include(b, present);
        extent.include(c, present);
        extent.include(opposite, present);
        store(&mut self.corner, a.x, a.y, a.nearness);
        store(&mut self.sides[0], b.x - a.x, b.y - a.y, b.nearness - a.nearness);
        store(&mut self.sides[1], c.x - a.x, c.y - a.y, c.nearness - a.nearness);
        self.present = present.to_bitmask();
        extent.within(work.area, viewport.sample_reach)
    }

    #[inline(always)]
    pub fn cover<S: Simd, const SAMPLES: usize>(
        &self,
        simd: S,
        place: &Placement,
        hits: Option<&mut Hits>,
        sink: &mut impl Sink<S, SAMPLES>,
    ) {
        let (corner, u, v) =
            (flat(simd, &self.corner) - place.origin, flat(simd, &self.sides[0]), flat(simd, &self.sides[1]));
        let area = u.x * v.y - u.y * v.x;
        let (per_area, rise) =
            (1.0 / area, Vec2::new(self.sides[0][2].load(simd), self.sides[1][2].load(simd)));
        let (across, down) = (Vec2::new(v.y, -u.y) * per_area, Vec2::new(-v.x, u.x) * per_area);
        let mut nearness = self.corner[2].load(simd);
        if place.bias != Default::default() {
            nearness += nearness * place.bias.share
                + rise.dot(across).abs().max(rise.dot(down).abs()) * place.bias.pixels;
        }
        let planes = Planes { corner, across, down, nearness, rise };

        let Area { left, top, right, bottom } = place.area;
        let [first, last] =
            [[left, top], [right, bottom]].map(|pixel| glam::Vec2::from(pixel.map(f32::from)));
        let (low, high) = (corner + u.min(0.0) + v.min(0.0), corner + u.max(0.0) + v.max(0.0));
        let reach = offset::<SAMPLES>(0).abs().max_element();
        let (from, to) = ((low - reach).ceil().max(first), (high + reach).floor().min(last));
        let mut live = Mask::from_bitmask(simd, self.present)
            & area.simd_ne(0.0)
            & (area * place.culled).simd_le(0.0)
            & from.x.simd_le(to.x)
            & from.y.simd_le(to.y);
        let ids = id::of_patch(lane_numbers(simd).bitcast()) | place.cluster_id;

        if self.is_foliage {
            let mut shows = Mask::splat(simd, false);
            for along in SPOTS {
                let spot = (corner + (u + v) * along + 0.5).floor().max(first).min(last);
                let held = sink.nearness_at(sample_index::<S, SAMPLES>(spot.x.to_int(), spot.y.to_int(), 0));
                shows |= held.simd_lt(nearness + (rise.x + rise.y) * along);
            }
            live &= shows;
        }
        if let Some(hits) = hits {
            let size = (high - low).min(to - from + 1.0);
            let small = live & size.x.max(size.y).simd_le(LISTED_UP_TO);
            let small = small & Mask::splat(simd, small.to_bitmask().count_ones() >= LISTED_FROM);
            live &= !small;
            let size = select(small, size, glam::Vec2::ZERO).ceil();
            let (columns, rows) = (size.x.reduce_max() as i32, size.y.reduce_max() as i32);
            for sample in 0..SAMPLES {
                let start = (low - offset::<SAMPLES>(sample)).ceil().max(first);
                let (x, y): (Int<S>, Int<S>) = (start.x.to_int(), start.y.to_int());
                let mut row_start = planes.steps(start + offset::<SAMPLES>(sample));
                for row in 0..rows {
                    let (mut steps, in_area) = (row_start, small & (y + row).simd_le(i32::from(bottom)));
                    for column in 0..columns {
                        let (is_inside, nearness) = planes.at(steps);
                        let lanes = is_inside & in_area & (x + column).simd_le(i32::from(right));
                        hits.push(
                            lanes,
                            sample_index::<S, SAMPLES>(x + column, y + row, sample),
                            ids,
                            nearness,
                        );
                        steps += across;
                    }
                    row_start += down;
                }
            }
        }
        for lane in lanes_of(live) {
            let pixels = [from.x[lane], from.y[lane], to.x[lane], to.y[lane]].map(|side| side as usize);
            cover_blocks(planes.of_lane(lane), pixels, ids[lane], sink);
        }
    }
}

/// Slides each flake's corners along the line of sight, to the height of its middle on an axis. It then covers
/// the same pixels, but neither sinks into the ground nor rises through a roof.
#[inline(always)]
fn lay_level<S: Simd>(corners: &mut [Vec4<S>; 3], placed: Placed, matrix: &glam::Mat4, axis: usize) {
    let (simd, first) = (corners[0].x.simd, &corners[0]);
    let [across, down] = [(0, first.x[0]), (1, first.y[0])].map(|(row, along)| {
        (matrix.row(row) - matrix.row(3) * (along / first.w[0])).truncate().normalize_or_zero()
    });
    let sight = across.cross(down).normalize_or_zero();
    let step = *matrix * sight.extend(0.0) * (sight[axis] / (sight[axis].powi(2) + GRAZING.powi(2)));
    let groups = &placed.mesh.positions[placed.cluster.groups()];
    let middle = (groups[1][axis].load(simd) + groups[2][axis].load(simd)) * 0.5;
    for (corner, group) in corners.iter_mut().zip(groups) {
        *corner += Vec4::splat(simd, step) * (middle - group[axis].load(simd));
    }
}

#[inline(always)]
fn cover_blocks<S: Simd, const SAMPLES: usize>(
    planes: Planes<S>,
    [left, top, right, bottom]: [usize; 4],
    id: u32,
    sink: &mut impl Sink<S, SAMPLES>,
) {
    let simd = planes.nearness.simd;
    for row in top / BLOCK..bottom / BLOCK + 1 {
        let y = LANE_Y.load(simd) + (row * BLOCK) as i32;
        for column in left / BLOCK..right / BLOCK + 1 {
            let x = LANE_X.load(simd) + (column * BLOCK) as i32;
            // A patch may be much larger than the box of what it stands for, and is cut to that.
            let in_area = x.simd_ge(left as i32)
                & x.simd_le(right as i32)
                & y.simd_ge(top as i32)
                & y.simd_le(bottom as i32);
            let centre = planes.steps(Vec2::new(x.to_float(), y.to_float()));
            let mut samples = [planes.nearness; SAMPLES];
            for (sample, value) in samples.iter_mut().enumerate() {
                let offset = offset::<SAMPLES>(sample);
                let (is_inside, nearness) =
                    planes.at(centre + (planes.across * offset.x + planes.down * offset.y));
                *value = select(is_inside & in_area, nearness, -1.0);
            }
            sink.block(block_at(column, row), id, samples);
        }
    }
    sink.pause(simd);
}

#[inline(always)]
fn store<S: Simd>(stored: &mut [Stored<f32>; 3], x: Float<S>, y: Float<S>, nearness: Float<S>) {
    stored[0].store(x * (1.0 / SUBPIXELS));
    stored[1].store(y * (1.0 / SUBPIXELS));
    stored[2].store(nearness);
}

#[inline(always)]
fn flat<S: Simd>(simd: S, stored: &[Stored<f32>; 3]) -> Vec2<S> {
    Vec2::new(stored[0].load(simd), stored[1].load(simd))
}
