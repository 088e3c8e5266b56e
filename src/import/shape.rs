//! From geometry as OBJ, STL and PLY files hold it, to a model.

use glam::{DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::error::Cause;
use super::normals::{self, Surface};
use super::progress::Progress;
use crate::{Geometry, Material, Mesh, Model, Part, Topology};

/// Geometry in a file's own coordinates. Every list but `positions` and `indices` may be empty.
#[derive(Default)]
pub(super) struct Shape {
    pub topology: Topology,
    pub positions: Vec<DVec3>,
    /// Of any length. Those that are zero or not finite are computed.
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// From 0 to 1.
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
        join(&mut self.colours, &other.colours, vertices, Vec4::ONE);
        join(&mut self.groups, &other.groups, triangles, normals::BY_ANGLE);
        self.joints.extend(other.joints);
        self.positions.extend(other.positions);
        self.indices.extend(other.indices.iter().map(|index| index + vertices[0] as u32));
    }

    fn narrow(mut self, origin: DVec3) -> Surface {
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
            colours: self.colours.iter().map(|&colour| to_bytes(colour)).collect(),
            indices: self.indices,
        };
        Surface { geometry, joints: self.joints, groups: self.groups }
    }
}

pub(super) fn to_bytes(colour: Vec4) -> [u8; 4] {
    (colour * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

/// The point to measure from, for a model with these bounds: zero, unless `f32` would blur the model.
pub(super) fn origin_for(low: DVec3, high: DVec3) -> DVec3 {
    let centre = low.midpoint(high);
    if centre.abs().max_element() > 100.0 * (high - low).max_element() { centre } else { DVec3::ZERO }
}

pub(super) fn build_model(mut shapes: Vec<(Shape, Material)>, progress: &Progress) -> Result<Model, Cause> {
    shapes.retain(|(shape, _)| !shape.indices.is_empty());
    if shapes.is_empty() {
        return Err("there is no geometry in it; export it again with a mesh selected".into());
    }
    let positions =
        shapes.iter().flat_map(|(shape, _)| &shape.positions).filter(|position| position.is_finite());
    let (low, high) = positions.fold((DVec3::MAX, DVec3::MIN), |(low, high), &p| (low.min(p), high.max(p)));
    let origin = origin_for(low, high);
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
