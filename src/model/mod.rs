//! Meshes with materials, arranged in a hierarchy, and the camera and shader that show them.

mod camera;
mod draw_list;
mod lighting;
mod lit;
mod material;
mod node;
mod outline;
pub mod shapes;

pub use crate::raster::Bounds;
pub use camera::{Camera, View};
pub use draw_list::DrawList;
pub use lighting::Style;
pub use material::Material;
pub use node::Node;
pub use outline::Outline;

use glam::{DVec3, Mat4, Vec3};

#[cfg(feature = "app")]
pub(crate) use lighting::diffuse;

pub use crate::frame::{DrawMode, Fog};
use crate::raster::Mesh;

/// A mesh and what it is made of.
#[derive(Clone, Debug)]
pub struct Part {
    /// The shape.
    pub mesh: Mesh,
    /// The look.
    pub material: Material,
}

/// Parts, and a hierarchy that places each of them any number of times.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// What there is to draw.
    pub parts: Vec<Part>,
    /// Where it is drawn.
    pub root: Node,
    /// Where the model's zero lies in its file's coordinates. Survey data is moved near zero when it
    /// is read, since `f32` would distort it.
    pub origin: DVec3,
}

impl Model {
    /// A model that draws each part once, where it is.
    pub fn new(parts: Vec<Part>) -> Self {
        Self {
            root: Node { parts: (0..parts.len()).collect(), ..Node::default() },
            parts,
            origin: DVec3::ZERO,
        }
    }

    /// Every placement of a part, with the matrix that takes it to the model's space.
    pub fn instances(&self) -> Vec<(&Part, Mat4)> {
        let mut instances = Vec::new();
        self.root.walk(Mat4::IDENTITY, &mut |part, matrix| instances.push((&self.parts[part], matrix)));
        instances
    }

    /// The box around everything that is drawn. This visits every vertex.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.positions(Mat4::IDENTITY))
    }

    /// The outline of everything that is drawn, once placed in the world. This visits every vertex.
    pub fn outline(&self, world_from_model: Mat4) -> Outline {
        Outline::around(|| self.positions(world_from_model))
    }

    fn positions(&self, world_from_model: Mat4) -> impl Iterator<Item = Vec3> {
        self.instances().into_iter().flat_map(move |(part, model_from_part)| {
            let world_from_part = world_from_model * model_from_part;
            part.mesh.positions().map(move |position| world_from_part.transform_point3(position))
        })
    }
}
