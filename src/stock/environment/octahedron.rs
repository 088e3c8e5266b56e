//! Every direction on one square: an octahedron, with the sky in the middle and the ground folded out to the corners.

use rayon::prelude::*;

use crate::lanes::prelude::*;
use crate::lanes::{Float, Vec2, Vec3, select};

/// The point of the octahedron that a texel stands for. The outermost lie on the very edge, so no border is needed.
pub(super) fn point(x: usize, y: usize, side: usize) -> glam::Vec3 {
    let flat = glam::Vec2::new(x as f32, y as f32) * (2.0 / (side - 1) as f32) - 1.0;
    let height = 1.0 - flat.abs().element_sum();
    let flat = flat + flat.signum() * height.min(0.0);
    glam::Vec3::new(flat.x, height, flat.y)
}

/// The light from each texel's direction.
pub(super) fn paint(side: usize, light: &(dyn Fn(glam::Vec3) -> glam::Vec3 + Sync)) -> Vec<glam::Vec3> {
    let texels = (0..side * side).into_par_iter().with_min_len(side);
    texels.map(|texel| light(point(texel % side, texel / side, side).normalize())).collect()
}

/// Where a direction of any length lands, from 0 to 1.
#[inline(always)]
pub(super) fn place<S: Simd>(direction: Vec3<S>) -> Vec2<S> {
    let size = direction.abs();
    let flat = Vec2::new(direction.x, direction.z) * (0.5 / (size.x + size.y + size.z));
    let folded = Vec2::new(fold(flat.x, flat.y), fold(flat.y, flat.x));
    select(direction.y.simd_lt(0.0), folded, flat) + 0.5
}

#[inline(always)]
fn fold<S: Simd>(own: Float<S>, other: Float<S>) -> Float<S> {
    (0.5 - other.abs()).copysign(own)
}
