//! Where sixteen boxes lie on the screen, and which of them cannot show.

use glam::Mat4;

use crate::frame::DepthScale;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Int, Mask, Stored, Vec3, select};
use crate::mesh::{Branch, Tree};
use crate::raster::screen::{Area, SUBPIXELS, Viewport};

/// Up to this many pixels from its middle, a box is small.
const SMALL: f32 = 64.0;
/// Covers the rounding of a position on the screen, in pixels.
const SLACK: f32 = 0.02;
/// Covers that of a depth, as a share of it.
const DEPTH_SLACK: f32 = 1e-5;

pub(super) struct OnScreen {
    /// A bit for each box that may show.
    pub shown: u64,
    /// A bit for each that is small, and wholly past the near plane.
    pub small: u64,
    /// The first and last column, and the first and last row.
    sides: [[Stored<i32>; 2]; 2],
    pub nearest: Stored<f32>,
}

/// What the boxes are looked for in.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub area: Area,
    pub nearest: f32,
    /// How many pixels beyond a box its contents may reach.
    pub reach: f32,
}

impl OnScreen {
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        tree: &Tree,
        branch: Branch,
        matrix: &Mat4,
        viewport: &Viewport,
        window: Window,
    ) -> Self {
        let (centre, half) = tree.boxes(simd, branch);
        let (clip, [x_row, y_row, z_row, w_row]) = (*matrix * centre.extend(1.0), rows(matrix));
        let (z_spread, w_spread) = (half.dot(z_row.abs()), half.dot(w_row.abs()));
        let (least_z, least_w, most_w) = (clip.z - z_spread, clip.w - w_spread, clip.w + w_spread);
        let is_whole = least_z.simd_gt(most_w * DEPTH_SLACK) & least_w.simd_gt(0.0);
        let (inverse_w, inverse_least_w) = (1.0 / clip.w, 1.0 / least_w);

        let (Area { left, top, right, bottom }, mut is_small) = (window.area, is_whole);
        let (mut sides, mut hidden) = (<[[Stored<i32>; 2]; 2]>::default(), Mask::splat(simd, false));
        for (axis, along, row, first, last) in
            [(0, clip.x, x_row, left, right), (1, clip.y, y_row, top, bottom)]
        {
            // No point's `along / w` differs from the centre's by more than this over the least `w`.
            let middle = along * inverse_w;
            let spread = half.dot((Vec3::splat(simd, row) - Vec3::splat(simd, w_row) * middle).abs());
            let scale = viewport.scale[axis] / SUBPIXELS;
            let middle = middle.mul_add(scale, viewport.centre[axis] / SUBPIXELS);
            let reach = (spread * inverse_least_w).mul_add(scale.abs(), window.reach + SLACK);
            is_small &= reach.simd_lt(SMALL);
            // Only what is surely inside the window narrows it, which a NaN never is.
            let (first, last, low, high) =
                (f32::from(first), f32::from(last), (middle - reach).ceil(), (middle + reach).floor());
            let low = select(is_whole & low.simd_gt(first), low, first);
            let high = select(is_whole & high.simd_lt(last), high, last);
            hidden |= low.simd_gt(high);
            sides[axis][0].store(low.to_int::<Int<S>>());
            sides[axis][1].store(high.to_int::<Int<S>>());
        }
        let nearest = match viewport.depth {
            DepthScale::Perspective => inverse_least_w * (1.0 + DEPTH_SLACK),
            parallel => parallel.nearness(least_z - most_w * DEPTH_SLACK, 1.0 / most_w),
        };
        let nearest = select(is_whole & nearest.simd_lt(window.nearest), nearest, window.nearest);
        hidden |= nearest.simd_le(0.0);
        let small = is_small.to_bitmask();
        if !small & branch.lanes() != 0 {
            hidden |= (clip.z + z_spread).simd_lt(0.0)
                | is_beside_view(centre, half, matrix, viewport.margin(window.reach));
        }
        Self {
            shown: !hidden.to_bitmask() & branch.lanes(),
            small,
            sides,
            nearest: Stored(nearest.to_array()),
        }
    }

    #[inline(always)]
    pub fn area(&self, lane: usize) -> Area {
        let [[left, right], [top, bottom]] = &self.sides;
        Area {
            left: left.0[lane] as u16,
            top: top.0[lane] as u16,
            right: right.0[lane] as u16,
            bottom: bottom.0[lane] as u16,
        }
    }
}

#[inline(always)]
fn rows(matrix: &Mat4) -> [glam::Vec3; 4] {
    [matrix.row(0).truncate(), matrix.row(1).truncate(), matrix.row(2).truncate(), matrix.row(3).truncate()]
}

/// The boxes that lie wholly beyond one of the view's four sides.
#[inline(always)]
fn is_beside_view<S: Simd>(centre: Vec3<S>, half: Vec3<S>, matrix: &Mat4, margin: f32) -> Mask<S> {
    let (mut is_beside, edge) = (Mask::splat(centre.x.simd, false), matrix.row(3) * margin);
    for inward in [edge - matrix.row(0), edge + matrix.row(0), edge - matrix.row(1), edge + matrix.row(1)] {
        is_beside |= (centre.extend(1.0).dot(inward) + half.dot(inward.truncate().abs())).simd_lt(0.0);
    }
    is_beside
}

/// A bit for each box all of whose faces are culled, where a face is if its normal leans along `p w + xyz`.
#[inline(always)]
pub(super) fn face_away<S: Simd>(simd: S, tree: &Tree, branch: Branch, culled_toward: glam::Vec4) -> u64 {
    let Some((axis, sine)) = tree.cones(simd, branch) else { return 0 };
    let (centre, half) = tree.boxes(simd, branch);
    let toward = centre * culled_toward.w + culled_toward.truncate();
    let (distance, radius): (Float<S>, _) = (toward.length(), (half * culled_toward.w).length());
    // Below this, the squares in a length underflow.
    (toward.dot(axis).simd_gt(sine.mul_add(distance, radius)) & distance.simd_gt(1e-12)).to_bitmask()
}
