//! Meshes with materials, arranged in a hierarchy, and the camera and shader that show them.

mod bounds;
mod camera;
mod draw_list;
mod lighting;
mod lit;
mod material;
mod node;
pub mod shapes;

pub use bounds::Bounds;
pub use camera::{Camera, View};
pub use draw_list::DrawList;
pub use lighting::{DrawMode, Fog, Style};
pub use material::Material;
pub use node::Node;

use glam::{DVec3, Mat4};

pub(crate) use lighting::{WIRE, WIRE_GROUND, diffuse, normal_colour};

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
        let boxes = self.instances().into_iter().map(|(part, model_from_part)| {
            Bounds::around(part.mesh.positions().map(|position| model_from_part.transform_point3(position)))
        });
        boxes.fold(Bounds::EMPTY, Bounds::union)
    }
}
