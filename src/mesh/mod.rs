//! Geometry, and the same made ready to draw.
//!
//! A [`Mesh`] is cut into *clusters* of a few dozen neighbouring primitives. A tree of boxes over the
//! clusters lets the renderer drop whole stretches of it without looking at a vertex.

mod bent;
mod bounds;
mod changeable;
mod charts;
mod cluster;
mod clustered;
mod coarsen;
mod deform;
mod fill;
mod geometry;
mod measure;
mod read;
mod split;
mod tree;

pub(crate) use bent::Bent;
pub use bounds::Bounds;
pub use changeable::ChangeableMesh;
pub(crate) use cluster::{Cluster, MAX_GROUPS, MAX_PRIMITIVES, MAX_VERTICES};
pub use clustered::Mesh;
pub(crate) use clustered::Role;
pub use deform::{Deformation, Deformer, Target};
pub use geometry::{Geometry, GeometryError, Topology};
pub(crate) use tree::{Amount, Branch, Bulk, Tree, Volume};
