//! A model: meshes, their materials, and the nodes that place them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::{DAffine3, DVec3};

use super::material::Material;
use super::node::{Child, Counts, Node, Placement, Summary};
use super::object::Object;
use super::physical::Variant;
use super::rig::Rig;
use crate::mesh::{Mesh, Topology};

/// A mesh and what it is made of.
#[derive(Clone, Debug)]
pub struct Part {
    /// The shape.
    pub mesh: Mesh,
    /// The look.
    pub material: Material,
}

/// A material, as meshes of one kind show it. All meshes with the same look are shaded together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    pub material: usize,
    pub topology: Topology,
    pub has_normals: bool,
    pub has_uvs: bool,
    pub has_colours: bool,
    pub has_tangents: bool,
}

/// Meshes, materials, and a graph of nodes that places each mesh any number of times.
///
/// A node can hold only what was added before it, so there are no cycles. The last node is the root.
///
/// ```
/// use zview::glam::{DAffine3, DVec3};
/// use zview::{Material, Mesh, Model, shapes};
///
/// let mut model = Model::default();
/// let grey = model.add_material(Material::default());
/// let ball = model.add_mesh(Mesh::new(&shapes::sphere(4)), grey);
/// let step = |axis: DVec3, count: i32| DAffine3::from_translation(axis * 3.0 * f64::from(count));
/// let row = model.add_node((0..1000).map(|count| ball.at(step(DVec3::X, count))));
/// model.add_node((0..1000).map(|count| row.at(step(DVec3::Z, count))));
/// assert_eq!(model.counts().instances, 1_000_000);
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    /// Each with the number of its look.
    meshes: Vec<(Mesh, usize)>,
    materials: Vec<Material>,
    looks: Vec<Look>,
    look_numbers: HashMap<Look, usize>,
    pub(super) nodes: Vec<Node>,
    version: u64,
    /// Where the model's zero lies in its file's coordinates. Survey data is moved near zero when it
    /// is read, since `f32` would distort it.
    pub origin: DVec3,
    /// What its lengths are measured in, such as `mm`, if its file says.
    pub unit: Option<&'static str>,
    /// Its meshes, as its file groups and names them.
    pub objects: Vec<Object>,
    /// The other choices of materials that it offers.
    pub variants: Vec<Variant>,
    /// What moves it.
    pub rig: Rig,
}

impl Default for Model {
    /// A model with nothing in it.
    fn default() -> Self {
        let (meshes, materials, looks, look_numbers, nodes, origin, unit, objects, variants, rig) =
            Default::default();
        let mut model = Self {
            meshes,
            materials,
            looks,
            look_numbers,
            nodes,
            version: 0,
            origin,
            unit,
            objects,
            variants,
            rig,
        };
        model.add_node([]);
        model
    }
}

impl Model {
    /// A model that draws each part once, where it is.
    pub fn new(parts: Vec<Part>) -> Self {
        let mut model = Self::default();
        let add = |Part { mesh, material }| {
            let material = model.add_material(material);
            model.add_mesh(mesh, material).at(DAffine3::IDENTITY)
        };
        let placements: Vec<_> = parts.into_iter().map(add).collect();
        model.add_node(placements);
        model
    }

    /// Adds a material, and gives its number.
    pub fn add_material(&mut self, material: Material) -> usize {
        self.materials.push(material);
        self.materials.len() - 1
    }

    /// Adds a mesh, which is drawn wherever a node places it.
    ///
    /// # Panics
    /// If there is no material of that number.
    pub fn add_mesh(&mut self, mesh: Mesh, material: usize) -> Child {
        self.meshes.push((mesh, 0));
        self.set_material(self.meshes.len() - 1, material);
        Child::Mesh(self.meshes.len() as u32 - 1)
    }

    /// Adds a node, which is the root until another is added.
    ///
    /// # Panics
    /// If a child is not yet in this model.
    pub fn add_node(&mut self, placements: impl IntoIterator<Item = Placement>) -> Child {
        self.nodes.push(Node::new(placements.into_iter().collect(), |child| self.summary(child), None));
        self.renew_version();
        self.root()
    }

    /// Gives a mesh another material.
    ///
    /// # Panics
    /// If there is no mesh or no material of that number.
    pub fn set_material(&mut self, mesh: usize, material: usize) {
        assert!(material < self.materials.len(), "the model has no material {material}");
        self.renew_version();
        let (mesh, number) = &mut self.meshes[mesh];
        let look = Look {
            material,
            topology: mesh.topology(),
            has_normals: mesh.has_normals(),
            has_uvs: mesh.has_uvs(),
            has_colours: mesh.has_colours(),
            has_tangents: mesh.has_tangents(),
        };
        *number = *self.look_numbers.entry(look).or_insert_with(|| {
            self.looks.push(look);
            self.looks.len() - 1
        });
    }

    /// The number of a mesh's material.
    pub fn material_of(&self, mesh: usize) -> usize {
        self.looks[self.meshes[mesh].1].material
    }

    /// The node that holds all that is drawn.
    pub fn root(&self) -> Child {
        Child::Node(self.nodes.len() as u32 - 1)
    }

    /// Each mesh with its material, in the order in which they were added.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = (&Mesh, &Material)> + Clone {
        self.meshes.iter().map(|(mesh, look)| (mesh, &self.materials[self.looks[*look].material]))
    }

    /// The materials, in the order in which they were added.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The materials, to change.
    pub fn materials_mut(&mut self) -> &mut [Material] {
        &mut self.materials
    }

    /// How much there is to draw.
    pub fn counts(&self) -> Counts {
        self.summary(self.root()).counts
    }

    /// A mesh, and its place among the [`looks`](Self::looks).
    pub(crate) fn mesh(&self, number: u32) -> (&Mesh, usize) {
        let (mesh, look) = &self.meshes[number as usize];
        (mesh, *look)
    }

    /// Models with the same version have the same meshes, looks and nodes, and so the same samples.
    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    fn renew_version(&mut self) {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        self.version = NEXT.fetch_add(1, Relaxed);
    }

    pub(crate) fn looks(&self) -> &[Look] {
        &self.looks
    }

    pub(crate) fn summary(&self, child: Child) -> Summary {
        match child {
            Child::Mesh(number) => Summary::of(self.mesh(number).0),
            Child::Node(number) => self.nodes[number as usize].summary,
        }
    }
}
