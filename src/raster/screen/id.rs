//! The number that coverage leaves in a sample, from which shading finds the primitive's corners.
//!
//! From the lowest bit: the *primitive*, as its three vertices within its cluster; the slot in which
//! the tile keeps that *cluster* of that *instance*; and which of the tile's waiting brushes shades it.

use std::ops::{BitAnd, BitOr, Shl, Shr};

use crate::lanes::prelude::*;
use crate::lanes::{Bits, LANES, Mask, PAGE};
use crate::mesh::MAX_VERTICES;

const VERTEX_BITS: u32 = MAX_VERTICES.ilog2();
const SLOT_SHIFT: u32 = 3 * VERTEX_BITS;
pub(crate) const MAX_SLOTS: usize = 512;
pub(crate) const BRUSH_SHIFT: u32 = SLOT_SHIFT + MAX_SLOTS.ilog2();
const WITHOUT_BRUSH: u32 = (1 << BRUSH_SHIFT) - 1;

/// A sample with nothing to shade.
pub(crate) const NONE: u32 = u32::MAX;
/// How many brushes ids can tell apart. The last number is part of [`NONE`].
pub(crate) const MAX_BRUSHES: usize = (NONE >> BRUSH_SHIFT) as usize;

/// The part that a cluster's primitives share.
pub(crate) fn of_cluster(slot: usize, brush: usize) -> u32 {
    const { assert!(PAGE == MAX_VERTICES, "a slot is a page of the corners' table") };
    (slot as u32) << SLOT_SHIFT | (brush as u32) << BRUSH_SHIFT
}

/// The part that is a primitive's own.
#[inline(always)]
pub(crate) fn of_primitive<S: Simd>([a, b, c]: [Bits<S>; 3]) -> Bits<S> {
    a | b << VERTEX_BITS | c << (2 * VERTEX_BITS)
}

/// The lanes that name a patch, whose corners are one lane of three groups.
#[inline(always)]
pub(crate) fn are_patches<S: Simd>(ids: Bits<S>) -> Mask<S> {
    let lane = ids & (LANES as u32 - 1);
    (ids & ((1 << SLOT_SHIFT) - 1)).simd_eq(of_patch(lane))
}

/// The part that is the own of the patch in each of these lanes of its cluster.
#[inline(always)]
pub(crate) fn of_patch<S: Simd>(lane: Bits<S>) -> Bits<S> {
    of_primitive([lane, lane + LANES as u32, lane + 2 * LANES as u32])
}

pub(crate) fn slot(id: u32) -> usize {
    (id >> SLOT_SHIFT) as usize % MAX_SLOTS
}

/// Each corner's vertex, counted through all slots, for one id or for lanes of them.
#[inline(always)]
pub(crate) fn vertices<T>(id: T) -> [T; 3]
where
    T: Copy + Shl<u32, Output = T> + Shr<u32, Output = T> + BitAnd<u32, Output = T> + BitOr<Output = T>,
{
    let (first, index) = ((id & WITHOUT_BRUSH) >> SLOT_SHIFT << VERTEX_BITS, MAX_VERTICES as u32 - 1);
    [first | id & index, first | id >> VERTEX_BITS & index, first | id >> (2 * VERTEX_BITS) & index]
}
