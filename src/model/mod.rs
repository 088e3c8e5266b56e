//! Meshes with materials, arranged in a graph, and the camera and shader that show them.

mod camera;
mod draw_list;
mod extent;
mod graph;
mod lighting;
mod lit;
mod material;
mod measure;
mod node;
mod outline;
mod pose;
pub mod shapes;

pub use camera::{Camera, View};
pub use draw_list::DrawList;
pub use extent::Extent;
pub use graph::{Model, Part};
pub use lighting::Style;
#[cfg(feature = "app")]
pub(crate) use lighting::diffuse;
pub use material::Material;
pub use node::{Child, Counts, Placement};
pub use outline::Outline;
pub use pose::{Change, Pose};

pub use crate::frame::{DrawMode, Fog};
pub use crate::raster::Bounds;
