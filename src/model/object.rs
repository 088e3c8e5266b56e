//! The things that a model's file names.

use std::ops::Range;

use glam::Vec3;

/// Meshes that belong together, such as a wheel's rim and tyre.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    /// What its file calls it, if anything.
    pub name: String,
    /// The numbers of its meshes, one for each material.
    pub meshes: Range<usize>,
    /// Whether it and the object before it are pieces of one surface, as an OBJ file's groups are.
    pub continues: bool,
    /// The corners, in the file's order, of the triangles that were turned over to agree with their normals.
    pub turned: Vec<[Vec3; 3]>,
}
