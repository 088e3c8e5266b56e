//! From geometry as OBJ, STL and PLY files hold it, to a model.

use glam::{BVec3, DMat4, DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::error::Cause;
use super::normals::{self, Surface};
use super::progress::Progress;
use crate::{Geometry, Material, Mesh, Model, Part, Topology};

pub(super) const NO_GEOMETRY: &str = "there is no geometry in it; export it again with a mesh selected";

/// Geometry in a file's own coordinates. Every list but `positions` and `indices` may be empty.
#[derive(Default)]
pub(super) struct Shape {
    pub topology: Topology,
    pub positions: Vec<DVec3>,
    /// Of any length. Those that are zero or not finite are computed.
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// From 0 to 1, once [`mend_colours`] has seen them.
    pub colours: Vec<Vec4>,
    pub indices: Vec<u32>,
    /// See [`Surface::joints`]. If empty, each vertex is a joint of its own.
    pub joints: Vec<u32>,
    /// See [`Surface::groups`].
    pub groups: Vec<u32>,
}

impl Shape {
    /// Adds a shape of the same topology. Either both or neither have `joints`.
    pub fn append(&mut self, other: Self) {
        fn join<T: Copy>(list: &mut Vec<T>, more: &[T], [before, added]: [usize; 2], absent: T) {
            if !(list.is_empty() && more.is_empty()) {
                list.resize(before, absent);
                list.extend(more);
                list.resize(before + added, absent);
            }
        }
        let vertices = [self.positions.len(), other.positions.len()];
        let triangles = [self.indices.len() / 3, other.indices.len() / 3];
        join(&mut self.normals, &other.normals, vertices, Vec3::ZERO);
        join(&mut self.uvs, &other.uvs, vertices, Vec2::ZERO);
        join(&mut self.colours, &other.colours, vertices, Vec4::NAN);
        join(&mut self.groups, &other.groups, triangles, normals::BY_ANGLE);
        self.joints.extend(other.joints);
        self.positions.extend(other.positions);
        self.indices.extend(other.indices.iter().map(|index| index + vertices[0] as u32));
    }

    pub fn narrow(mut self, origin: DVec3) -> Surface {
        self.normals.par_iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        // Lines and points have no faces to take normals from, so they use all that are given or none.
        if self.topology != Topology::Triangles && self.normals.contains(&Vec3::ZERO) {
            self.normals = Vec::new();
        }
        let geometry = Geometry {
            topology: self.topology,
            positions: self.positions.par_iter().map(|&position| (position - origin).as_vec3()).collect(),
            normals: self.normals,
            uvs: self.uvs,
            colours: self
                .colours
                .iter()
                .map(|&colour| (colour * 255.0 + 0.5).to_array().map(|c| c as u8))
                .collect(),
            indices: self.indices,
        };
        Surface { geometry, joints: self.joints, groups: self.groups }
    }
}

/// Colours run to 1 or to 255, and only the whole file tells which. NaN is white, and alpha that is 0
/// throughout was never filled in.
pub(super) fn mend_colours<T>(shapes: &mut [(Shape, T)]) {
    let colours = shapes.iter().flat_map(|(shape, _)| &shape.colours).filter(|colour| colour.is_finite());
    let greatest = colours.copied().fold(Vec4::ZERO, Vec4::max);
    let scale = |greatest: f32| if greatest >= 2.0 { 1.0 / 255.0 } else { 1.0 };
    let scale = Vec4::splat(scale(greatest.truncate().max_element())).with_w(scale(greatest.w));
    for colour in shapes.iter_mut().flat_map(|(shape, _)| &mut shape.colours) {
        *colour = if colour.is_finite() { *colour * scale } else { Vec4::ONE };
        colour.w = if greatest.w > 0.0 { colour.w } else { 1.0 };
    }
}

/// The box around some positions.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    low: DVec3,
    high: DVec3,
}

impl Extent {
    /// Passes over NaN.
    pub fn around(positions: impl Iterator<Item = DVec3>) -> Self {
        let sound = positions.filter(|position| !position.is_nan());
        let (low, high) = sound.fold((DVec3::MAX, DVec3::MIN), |(low, high), p| (low.min(p), high.max(p)));
        Self { low, high }
    }

    /// The point to measure from: zero, unless `f32` would blur what is in the box.
    pub fn origin(&self) -> DVec3 {
        let centre = self.low.midpoint(self.high);
        let is_far = centre.abs().max_element() > 100.0 * (self.high - self.low).max_element();
        if is_far { centre } else { DVec3::ZERO }
    }

    pub fn corners(self, matrix: &DMat4) -> impl Iterator<Item = DVec3> {
        let corner =
            move |n: u8| DVec3::select(BVec3::new(n & 1 > 0, n & 2 > 0, n & 4 > 0), self.high, self.low);
        (0..8).map(move |n| (*matrix * corner(n).extend(1.0)).truncate())
    }
}

pub(super) fn build_model(mut shapes: Vec<(Shape, Material)>, progress: &Progress) -> Result<Model, Cause> {
    shapes.retain(|(shape, _)| !shape.indices.is_empty());
    if shapes.is_empty() {
        return Err(NO_GEOMETRY.into());
    }
    let origin =
        Extent::around(shapes.iter().flat_map(|(shape, _)| shape.positions.iter().copied())).origin();
    let (mut surfaces, materials): (Vec<_>, Vec<_>) =
        shapes.into_iter().map(|(shape, material)| (shape.narrow(origin), material)).unzip();
    normals::complete(&mut surfaces, progress)?;
    progress.advance(0.1)?;
    let parts = (surfaces.into_par_iter().zip(materials))
        .map(|(surface, material)| Part { mesh: Mesh::new(&surface.geometry), material });
    let model = Model { origin, ..Model::new(parts.collect()) };
    progress.check()?;
    Ok(model)
}
