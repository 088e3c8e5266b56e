//! The things that a model's file names.

use std::ops::Range;

/// Meshes that belong together, such as a wheel's rim and tyre.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    /// What its file calls it, if anything.
    pub name: String,
    /// The numbers of its meshes, one for each material.
    pub meshes: Range<usize>,
}
