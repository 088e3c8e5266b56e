//! Meshes, stored as the pipeline reads them.

use super::bounds::Bounds;
use super::cluster::{self, Cluster, Corners, Cut, Order};
use super::geometry::{Geometry, GeometryError, Topology};
use super::tree::Tree;
use crate::lanes::{LANES, Stored};

/// Whether a mesh stands in for something finer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    #[default]
    Itself,
    Samples,
    /// Samples of loose things, nearly all. No one will miss a few where little of them shows.
    Flakes,
    /// Flakes that stick out of a box that is thin on this axis. Each has the depths of the level plane through its middle.
    Layer(u8),
    /// The triangles that were too large to sample, or that are left of a coarsened mesh.
    Survivors,
}

impl Role {
    #[inline(always)]
    pub fn is_sampled(self) -> bool {
        self == Self::Samples || self.is_loose()
    }

    #[inline(always)]
    pub fn is_loose(self) -> bool {
        matches!(self, Self::Flakes | Self::Layer(_))
    }
}

/// Geometry that is ready to draw: cut into small clusters, which are culled and sorted whole.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    topology: Topology,
    pub(super) bounds: Bounds,
    pub(crate) role: Role,
    pub(crate) clusters: Vec<Cluster>,
    pub(crate) batches: Vec<Corners>,
    pub(crate) tree: Tree,
    // One entry for each group of sixteen vertices.
    pub(crate) positions: Vec<[Stored<f32>; 3]>,
    pub(crate) normals: Vec<[Stored<f32>; 3]>,
    pub(crate) uvs: Vec<[Stored<f32>; 2]>,
    pub(crate) colours: Vec<Stored<u32>>,
    pub(crate) intensities: Vec<[u8; LANES]>,
    pub(crate) more_uvs: Vec<Vec<[Stored<f32>; 2]>>,
    pub(crate) tangents: Vec<[Stored<f32>; 4]>,
    pub(crate) attributes: Vec<Vec<Stored<f32>>>,
}

impl Mesh {
    /// Prepares geometry, putting neighbouring primitives together.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn new(geometry: &Geometry) -> Self {
        Self::try_new(geometry).expect("the geometry is sound")
    }

    /// As [`new`](Self::new), unless an index is past the end of `positions` or of another list that is not empty.
    pub fn try_new(geometry: &Geometry) -> Result<Self, GeometryError> {
        Ok(Self::with_sources(geometry, Order::Spatial)?.0)
    }

    /// Prepares geometry whose primitives must be drawn in the order given, such as a user interface.
    ///
    /// # Panics
    /// As [`new`](Self::new).
    #[track_caller]
    pub fn in_order(geometry: &Geometry) -> Self {
        Self::with_sources(geometry, Order::Given).expect("the geometry is sound").0
    }

    /// A mesh that stands in for something finer. Among samples, each triangle is half of a *patch*:
    /// the parallelogram whose diagonal joins its second and third corners.
    pub(crate) fn standing_in(geometry: &Geometry, role: Role) -> Self {
        let cut = match geometry.topology {
            Topology::Triangles if role.is_sampled() => cluster::cut_patches(geometry),
            _ => cluster::cut(geometry, Order::Spatial),
        };
        Self::from_cut(cut, geometry, role).0
    }

    #[inline(always)]
    pub(crate) fn is_of_patches(&self) -> bool {
        self.role.is_sampled() && self.topology == Topology::Triangles
    }

    /// The mesh, and which of the geometry's vertices each of its own is.
    pub(super) fn with_sources(
        geometry: &Geometry,
        order: Order,
    ) -> Result<(Self, Vec<[u32; LANES]>), GeometryError> {
        geometry.check_lists(geometry.check_indices()?)?;
        Ok(Self::from_cut(cluster::cut(geometry, order), geometry, Role::Itself))
    }

    fn from_cut(cut: Cut, geometry: &Geometry, role: Role) -> (Self, Vec<[u32; LANES]>) {
        let Cut { clusters, batches, groups } = cut;
        let mut mesh = Self { topology: geometry.topology, role, clusters, batches, ..Self::default() };
        mesh.fill(&groups, geometry);
        mesh.tree = Tree::new(&mesh.volumes());
        (mesh, groups)
    }

    /// What the mesh is made of.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// How many triangles, lines or points there are.
    pub fn primitive_count(&self) -> usize {
        cluster::primitive_count(&self.clusters)
    }

    /// Whether the vertices have normals.
    pub fn has_normals(&self) -> bool {
        !self.normals.is_empty()
    }

    /// Whether the vertices have texture coordinates.
    pub fn has_uvs(&self) -> bool {
        !self.uvs.is_empty() || self.more_uvs.iter().any(|uvs| !uvs.is_empty())
    }

    /// Whether the vertices have tangents.
    pub fn has_tangents(&self) -> bool {
        !self.tangents.is_empty()
    }

    /// Whether the vertices have colours.
    pub fn has_colours(&self) -> bool {
        !self.colours.is_empty()
    }

    /// Whether the vertices have intensities.
    pub fn has_intensities(&self) -> bool {
        !self.intensities.is_empty()
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        let lists = [
            size_of_val(&*self.clusters),
            size_of_val(&*self.batches),
            size_of_val(&*self.positions),
            size_of_val(&*self.normals),
            size_of_val(&*self.uvs),
            size_of_val(&*self.colours),
            size_of_val(&*self.tangents),
            size_of_val(&*self.uvs) * self.more_uvs.len(),
        ];
        let attributes = self.attributes.iter().map(|values| size_of_val(&**values));
        size_of::<Self>() + self.tree.bytes() + attributes.chain(lists).sum::<usize>()
    }

    /// The box around the vertices.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }
}
