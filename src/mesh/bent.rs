//! A mesh that is bent only when it is needed, and only as finely as it shows.

use std::sync::OnceLock;

use glam::{Mat4, Vec3};

use super::bounds::Bounds;
use super::clustered::Mesh;
use super::deform::{COARSENINGS, Deformer};

/// A coarse mesh keeps about so many primitives, or it would lose its shape.
const LEAST_PRIMITIVES: f32 = 64.0;
/// Cells with room for so many primitives save nothing.
const PRIMITIVES_TO_A_CELL: f32 = 3.0;
/// Each coarseness should keep half of the primitives, and must keep no more than this share.
const MOST_KEPT: f32 = 0.75;

/// A [`Deformer`] at one moment.
#[derive(Clone, Debug)]
pub(crate) struct Bent<'a> {
    deformer: &'a Deformer,
    pub bones: Vec<Mat4>,
    pub weights: Vec<f32>,
    /// A box that holds it, and is known without bending it.
    pub bounds: Bounds,
    /// The most that a bone enlarges an area.
    stretch: f32,
    /// The whole mesh, and then each coarseness.
    meshes: [OnceLock<Box<Mesh>>; 1 + COARSENINGS],
}

impl<'a> Bent<'a> {
    pub fn new(deformer: &'a Deformer, bones: Vec<Mat4>, weights: Vec<f32>) -> Self {
        let axes = bones.iter().flat_map(|bone| [bone.x_axis, bone.y_axis, bone.z_axis]);
        let stretch = axes.map(|axis| axis.length_squared()).reduce(f32::max).unwrap_or(1.0);
        let bounds = bounds(deformer, &bones, &weights);
        Self { deformer, bones, weights, bounds, stretch, meshes: Default::default() }
    }

    /// How often its primitives can be halved, if cells may have sides of this area.
    pub fn coarseness(&self, cell: f32) -> u8 {
        let most = self.deformer.bound.tree.amount().count / LEAST_PRIMITIVES;
        let saving = cell / (self.stretch * self.finest_cell());
        (saving.clamp(0.0, most).log2() as u8).min(COARSENINGS as u8)
    }

    /// The coarseness that serves for this one, if that is known yet. Not every mesh has them all.
    pub fn prepared(&self, coarseness: u8) -> Option<u8> {
        match self.deformer.coarser.get(..coarseness.into())?.last() {
            Some(slot) if slot.get()?.is_none() => self.prepared(coarseness - 1),
            _ => Some(coarseness),
        }
    }

    /// The same, once it is made.
    pub fn prepare(&self, coarseness: u8) -> u8 {
        (1..=coarseness).rfind(|&coarseness| self.coarse(coarseness).is_some()).unwrap_or(0)
    }

    pub fn mesh(&self, coarseness: u8) -> &Mesh {
        once(&self.meshes[usize::from(coarseness)], || {
            self.coarse(coarseness).unwrap_or(self.deformer).apply(&self.bones, &self.weights)
        })
    }

    fn coarse(&self, coarseness: u8) -> Option<&Deformer> {
        let made = once(self.deformer.coarser[..coarseness.into()].last()?, || {
            let side = (self.finest_cell() * f32::from(coarseness).exp2()).sqrt();
            let most = self.deformer.bound.tree.amount().count * MOST_KEPT.powi(coarseness.into());
            self.deformer.coarsened(side, most)
        });
        made.as_ref()
    }

    fn finest_cell(&self) -> f32 {
        let amount = self.deformer.bound.tree.amount();
        PRIMITIVES_TO_A_CELL * amount.area / amount.count
    }
}

/// A vertex lies between where its bones would each put it.
fn bounds(deformer: &Deformer, bones: &[Mat4], weights: &[f32]) -> Bounds {
    let (mut back, mut forth) = (Vec3::ZERO, Vec3::ZERO);
    for (changes, &weight) in deformer.target_bounds.iter().zip(weights) {
        let [a, b] = [changes.min * weight, changes.max * weight];
        (back, forth) = (back + a.min(b), forth + a.max(b));
    }
    let corners = deformer.bone_bounds.iter().flat_map(|(&bone, held)| {
        let matrix = bone.and_then(|bone| bones.get(bone as usize)).unwrap_or(&Mat4::IDENTITY);
        let morphed = Bounds { min: held.min + back, max: held.max + forth };
        morphed.corners().map(|corner| matrix.transform_point3(corner))
    });
    Bounds::around(corners.filter(|corner| corner.is_finite()))
}

/// Two threads may both make it. To wait could be fatal, as a thread that waits for rayon takes up other work.
fn once<T>(cell: &OnceLock<Box<T>>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made.into())
    })
}
