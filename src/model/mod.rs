//! Meshes with materials, arranged in a graph, and the camera that sees them.

mod camera;
mod extent;
mod graph;
mod material;
mod measure;
mod node;
mod object;
mod outline;
mod physical;
mod pose;
pub mod rig;
pub(crate) mod sampling;
pub mod shapes;

pub use camera::{Camera, View};
pub use extent::Extent;
pub(crate) use graph::Look;
pub use graph::{Model, Part};
pub use material::Material;
pub use node::{Child, Counts, Placement};
pub use object::Object;
pub use outline::Outline;
pub use physical::{Map, Mapping, Physical, Slot, Variant, Workflow};
pub use pose::{Change, Pose};
