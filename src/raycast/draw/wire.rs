//! The wireframe: lines along the edges of cells, in place of textures.

use super::group::{Group, Row};
use crate::frame::{WIRE, WIRE_GROUND};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Int, Vec2, mix_packed, saturate};
use crate::raycast::eye::Lens;

#[inline(always)]
pub(super) fn cell_edges<S: Simd>(simd: S, group: &Group, lens: &Lens, row: &Row) -> Bits<S> {
    let down = group.v_per_row.load(simd);
    let across = down * group.lean.load(simd) * row.below;
    let on_wall = pixels_to_whole(group.v(simd, row), across, down).min(group.edge.load(simd));

    let offset = group.rays(simd) * row.plane.distance;
    let (point, down) = (offset + row.origin, offset * (1.0 / row.below));
    let across = Vec2::splat(simd, lens.forward.perp() * row.plane.distance / lens.focal.x);
    let on_plane = pixels_to_whole(point.x, across.x, down.x).min(pixels_to_whole(point.y, across.y, down.y));
    line(group.is_wall(simd).select(on_wall, on_plane))
}

/// The colour this many pixels from the middle of a line.
#[inline(always)]
fn line<S: Simd>(distance: Float<S>) -> Bits<S> {
    let (simd, weight) = (distance.simd, (saturate(distance - 0.1) * 256.0).to_int::<Int<S>>());
    mix_packed(Bits::splat(simd, WIRE.0), Bits::splat(simd, WIRE_GROUND.0), weight.bitcast())
}

/// How many pixels away `value` is a whole number, given its change for a pixel `across` and `down`.
#[inline(always)]
fn pixels_to_whole<S: Simd>(value: Float<S>, across: Float<S>, down: Float<S>) -> Float<S> {
    (value - value.round_ties_even()).abs() / Vec2::new(across, down).length().max(1e-12)
}
