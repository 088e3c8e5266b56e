//! Whether a branch is fine enough on the screen to be sampled, and how closely.

use glam::{FloatExt, Mat4, Vec3, Vec3Swizzles, Vec4};

use crate::mesh::{Bent, Branch, Bulk};
use crate::model::sampling::{Level, Random};
use crate::raster::draw::Sampling;
use crate::raster::screen::{SUBPIXELS, Viewport};

/// Fewer primitives are as quick to draw as their samples.
const LEAST_PRIMITIVES: f32 = 32.0;
/// Samples must each stand for this many primitives, which are then about a pixel or less.
const LEAST_SAVING: f32 = 2.0;
/// What needs more samples is taken in parts, which are culled more closely and shared more widely.
const MOST_SAMPLES: f32 = 800.0;
/// Depth changes the size of cells, so a branch must lie within this share of its distance.
const MOST_DEPTH: f32 = 0.3;
/// Each branch's grain is between these shares of that asked for, which are a level apart.
const GRAIN_SHARES: [f32; 2] = [0.83, 1.18];
/// No more layers than this add to the samples that something needs.
const LAYERS_THAT_SHOW: f32 = 8.0;
/// Parts of what has this many layers lie on one another, and would need no fewer.
const MOST_LAYERS: f32 = 64.0;
/// A flat box seen from its edge gets at most so many times the samples that its picture has room for.
const MOST_CROWDING: f32 = 3.0;

/// Foliage with fewer layers than this leaves room between its flakes, which then pass for leaves even if they are larger,
const AIRY_BELOW: f32 = 1.15;
/// by up to this many times.
const MOST_AIRY: f32 = 2.2;

/// A coarsened mesh's cells have sides of this share of the square of the grain. Its vertices may move a whole cell.
const COARSE_CELL: f32 = 0.5;

/// What samples may stand in for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Nothing,
    /// Only what needs few. A solid block that is large on the screen could need millions.
    Small,
    All,
}

/// The grain for one branch of one instance. It varies by a level, so that neighbours change level at different
/// distances, and no line forms where they do.
pub(super) fn grain(sampling: &Sampling, instance: u64, branch: Branch, bulk: &Bulk) -> f32 {
    let chance = Random(instance ^ (branch.first() as u64).rotate_right(24)).next();
    let airiness =
        if sampling.is_foliage { AIRY_BELOW * bulk.size().powi(2) / bulk.amount.area } else { 1.0 };
    sampling.grain * GRAIN_SHARES[0].lerp(GRAIN_SHARES[1], chance) * airiness.clamp(1.0, MOST_AIRY).sqrt()
}

/// The level at which samples are at most `grain` pixels apart, if they are worth drawing.
#[inline(always)]
pub(super) fn level(
    bulk: &Bulk,
    matrix: &Mat4,
    viewport: &Viewport,
    grain: f32,
    scope: Scope,
) -> Option<Level> {
    let (clip, w_row) = (*matrix * bulk.centre.extend(1.0), matrix.row(3).truncate());
    if bulk.amount.count < LEAST_PRIMITIVES || bulk.half.dot(w_row.abs()) > MOST_DEPTH * clip.w {
        return None;
    }
    let [across, down] = pixels_per_step(matrix, clip, viewport);
    let size = bulk.size();
    let (sight, shape) = (across.normalize_or_zero().cross(down.normalize_or_zero()), bulk.half / size);
    let faces: Vec3 = shape.yzx() * shape.zxy();
    let crowding = faces.max_element() / faces.dot(sight.abs());
    let cell = grain * grain / (across.length() * down.length())
        * if crowding > MOST_CROWDING { (crowding / MOST_CROWDING).min(1024.0) } else { 1.0 };

    let layers = bulk.amount.area / (size * size);
    let samples = layers.min(LAYERS_THAT_SHOW) * size * size / cell;
    let is_pile = scope == Scope::All && layers > MOST_LAYERS;
    let is_worth_it = bulk.amount.count > LEAST_SAVING * samples && (samples <= MOST_SAMPLES || is_pile);
    is_worth_it.then(|| Level::within(cell))
}

/// How coarse a mesh that bends may be, going by its nearest part.
#[inline(never)]
pub(super) fn coarseness(bent: &Bent, matrix: &Mat4, viewport: &Viewport, grain: f32) -> u8 {
    let clip = *matrix * bent.bounds.centre().extend(1.0);
    let nearest = clip.w - bent.bounds.size().dot(matrix.row(3).truncate().abs()) / 2.0;
    let [across, down] = pixels_per_step(matrix, clip, viewport);
    let side = grain * (nearest.max(0.0) / clip.w) / across.length().max(down.length());
    bent.coarseness(COARSE_CELL * side * side)
}

/// How many pixels across and down a step along each axis goes, from the point that is at `clip`.
#[inline(always)]
fn pixels_per_step(matrix: &Mat4, clip: Vec4, viewport: &Viewport) -> [Vec3; 2] {
    [0, 1].map(|axis| {
        (matrix.row(axis) - matrix.row(3) * (clip[axis] / clip.w)).truncate()
            * (viewport.scale[axis] / SUBPIXELS / clip.w)
    })
}
