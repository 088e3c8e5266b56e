//! Meshes, stored as the pipeline reads them.

use glam::{Vec2, Vec3};

use super::bounds::Bounds;
use super::cluster::{self, Cluster};
use crate::lanes::prelude::*;
use crate::lanes::{self, LANES, Stored, lane_numbers, unpack};

/// What a mesh's indices describe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// Three indices each. Counter-clockwise is the front.
    #[default]
    Triangles,
    /// Two indices each.
    Lines,
    /// One index each.
    Points,
}

impl Topology {
    /// How many indices one primitive takes.
    pub const fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// Plain indexed geometry, to fill in and turn into a [`Mesh`].
///
/// `normals`, `uvs` and `colours` are each either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    /// What `indices` describe.
    pub topology: Topology,
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// Which way the surface faces at each vertex.
    pub normals: Vec<Vec3>,
    /// Texture coordinates.
    pub uvs: Vec<Vec2>,
    /// Red, green, blue and straight alpha, as displayed.
    pub colours: Vec<[u8; 4]>,
    /// The vertices of each primitive in turn. If there are none, the vertices are taken in order.
    pub indices: Vec<u32>,
}

/// Sixteen vertices, as a vertex stage receives them.
#[derive(Clone, Copy, Debug)]
pub struct Vertex<S: Simd> {
    /// The position, in the mesh's own space.
    pub position: lanes::Vec3<S>,
    /// The normal, or zero if the mesh has none.
    pub normal: lanes::Vec3<S>,
    /// The texture coordinate, or zero.
    pub uv: lanes::Vec2<S>,
    /// The colour with straight alpha, or white.
    pub colour: lanes::Vec4<S>,
}

impl<S: Simd> Vertex<S> {
    /// Vertices spread far along every axis, to find out what a vertex stage does with them.
    #[inline(always)]
    pub(super) fn scattered(simd: S) -> Self {
        let lane: lanes::Float<S> = lane_numbers(simd).to_float();
        let position = lanes::Vec3::new(lane, lane * lane, lane * lane * lane);
        let colour = lanes::Vec4::splat(simd, glam::Vec4::ONE);
        Self {
            position,
            normal: lanes::Vec3::splat(simd, Vec3::Z),
            uv: lanes::Vec2::splat(simd, Vec2::ZERO),
            colour,
        }
    }
}

/// Geometry that is ready to draw: cut into small clusters, which are culled and sorted whole.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub(super) topology: Topology,
    pub(super) bounds: Bounds,
    pub(super) clusters: Vec<Cluster>,
    /// For each batch of sixteen primitives, each corner's vertex within its cluster.
    pub(super) batches: Vec<[[u8; LANES]; 3]>,
    // One entry for each group of sixteen vertices.
    pub(super) positions: Vec<[Stored<f32>; 3]>,
    pub(super) normals: Vec<[Stored<f32>; 3]>,
    pub(super) uvs: Vec<[Stored<f32>; 2]>,
    pub(super) colours: Vec<Stored<u32>>,
}

impl Mesh {
    /// Prepares geometry, putting neighbouring primitives together.
    ///
    /// # Panics
    /// If an index is past the end of `positions`, or of another attribute that is not empty.
    pub fn new(geometry: &Geometry) -> Self {
        cluster::build(geometry, cluster::Order::Spatial)
    }

    /// Prepares geometry whose primitives must be drawn in the order given, such as a user interface.
    ///
    /// # Panics
    /// As [`new`](Self::new).
    pub fn in_order(geometry: &Geometry) -> Self {
        cluster::build(geometry, cluster::Order::Given)
    }

    /// What the mesh is made of.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// How many triangles, lines or points there are.
    pub fn primitive_count(&self) -> usize {
        self.clusters.last().map_or(0, |last| last.first_primitive as usize + usize::from(last.primitives))
    }

    /// Whether the vertices have normals.
    pub fn has_normals(&self) -> bool {
        !self.normals.is_empty()
    }

    /// Whether the vertices have texture coordinates.
    pub fn has_uvs(&self) -> bool {
        !self.uvs.is_empty()
    }

    /// Whether the vertices have colours.
    pub fn has_colours(&self) -> bool {
        !self.colours.is_empty()
    }

    /// The box around the vertices.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Every vertex's position, some more than once.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        (0..self.positions.len() * LANES).map(|vertex| self.position(vertex))
    }

    /// The corners of every primitive. Lines and points repeat their first corner.
    pub fn primitives(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.clusters.iter().flat_map(move |cluster| {
            (0..usize::from(cluster.primitives)).map(move |primitive| {
                let batch = &self.batches[cluster.first_batch as usize + primitive / LANES];
                let first_vertex = cluster.first_group as usize * LANES;
                batch.map(|corner| self.position(first_vertex + usize::from(corner[primitive % LANES])))
            })
        })
    }

    #[inline]
    fn position(&self, vertex: usize) -> Vec3 {
        Vec3::from_array(self.positions[vertex / LANES].each_ref().map(|axis| axis.0[vertex % LANES]))
    }

    /// Loads a group of vertices. The compiler drops whatever the shader does not use.
    #[inline(always)]
    pub(super) fn vertices<S: Simd>(&self, simd: S, group: usize) -> Vertex<S> {
        const ZERO: Stored<f32> = Stored::splat(0.0);
        let [x, y, z] = &self.positions[group];
        let [normal_x, normal_y, normal_z] = self.normals.get(group).unwrap_or(&[ZERO; 3]);
        let [u, v] = self.uvs.get(group).unwrap_or(&[ZERO; 2]);
        Vertex {
            position: lanes::Vec3::new(x.load(simd), y.load(simd), z.load(simd)),
            normal: lanes::Vec3::new(normal_x.load(simd), normal_y.load(simd), normal_z.load(simd)),
            uv: lanes::Vec2::new(u.load(simd), v.load(simd)),
            colour: unpack(self.colours.get(group).unwrap_or(&Stored([u32::MAX; LANES])).load(simd)),
        }
    }
}
