//! The number that coverage leaves in a sample, from which shading finds the primitive's corners.
//!
//! From the lowest bit: three vertex indices, the slot that holds their cluster, and, for opaque
//! meshes, which of the tile's waiting draws the cluster belongs to.

use std::ops::{BitAnd, BitOr, Shl, Shr};

use super::cluster::MAX_VERTICES;
use crate::lanes::{Bits, Simd};

const VERTEX_BITS: u32 = MAX_VERTICES.ilog2();
const SLOT_SHIFT: u32 = 3 * VERTEX_BITS;
pub(super) const DRAW_SHIFT: u32 = SLOT_SHIFT + 9;

/// A sample whose colour is up to date.
pub(super) const SHADED: u32 = u32::MAX;
/// How many draws ids can tell apart. The last number is part of [`SHADED`].
pub(super) const MAX_DRAWS: usize = (SHADED >> DRAW_SHIFT) as usize;
/// How many slots ids can tell apart if they also name a draw.
pub(super) const MAX_SLOTS_WITH_DRAW: usize = 1 << (DRAW_SHIFT - SLOT_SHIFT);
/// How many they can if they do not.
pub(super) const MAX_SLOTS: usize = (SHADED >> SLOT_SHIFT) as usize;

/// The part that a cluster's primitives share.
pub(super) fn of_cluster(slot: usize, draw: usize) -> u32 {
    (slot as u32) << SLOT_SHIFT | (draw as u32) << DRAW_SHIFT
}

/// The part that is a primitive's own.
#[inline(always)]
pub(super) fn of_primitive<S: Simd>([a, b, c]: [Bits<S>; 3]) -> Bits<S> {
    a | b << VERTEX_BITS | c << (2 * VERTEX_BITS)
}

/// Each corner's vertex, counted through all slots, for one id or for lanes of them.
#[inline(always)]
pub(super) fn vertices<T>(id: T) -> [T; 3]
where
    T: Copy + Shl<u32, Output = T> + Shr<u32, Output = T> + BitAnd<u32, Output = T> + BitOr<Output = T>,
{
    let (first, index) = (id >> SLOT_SHIFT << VERTEX_BITS, MAX_VERTICES as u32 - 1);
    [first | id & index, first | id >> VERTEX_BITS & index, first | id >> (2 * VERTEX_BITS) & index]
}
