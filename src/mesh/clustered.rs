//! Meshes, stored as the pipeline reads them.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

use super::bounds::Bounds;
use super::cluster::{self, Cluster, Corners, Cut, Order};
use super::geometry::{Geometry, GeometryError, Topology};
use super::tree::{Amount, Tree, Volume};
use crate::lanes::{LANES, Simd, Stored, prefetch};

/// Whether a mesh stands in for something finer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Role {
    #[default]
    Itself,
    Samples,
    /// Samples of loose things, nearly all. No one will miss a few where little of them shows.
    Flakes,
    /// Copies of the triangles that were too large to sample.
    Survivors,
}

impl Role {
    #[inline(always)]
    pub fn is_sampled(self) -> bool {
        matches!(self, Self::Samples | Self::Flakes)
    }
}

/// Geometry that is ready to draw: cut into small clusters, which are culled and sorted whole.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    topology: Topology,
    bounds: Bounds,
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
        let Cut { clusters, batches, groups } = match geometry.topology {
            Topology::Triangles if role.is_sampled() => cluster::cut_patches(geometry),
            _ => cluster::cut(geometry, Order::Spatial),
        };
        let mut mesh = Self { topology: geometry.topology, role, clusters, batches, ..Self::default() };
        mesh.tree = Tree::new(&mesh.fill(&groups, geometry));
        mesh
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
        let Cut { clusters, batches, groups } = cluster::cut(geometry, order);
        let mut mesh = Self { topology: geometry.topology, clusters, batches, ..Self::default() };
        mesh.tree = Tree::new(&mesh.fill(&groups, geometry));
        Ok((mesh, groups))
    }

    /// Takes the vertices' values, and gives each cluster's volume.
    pub(super) fn fill(&mut self, groups: &[[u32; LANES]], geometry: &Geometry) -> Vec<Volume> {
        self.positions = regroup(groups, &geometry.positions, |v| columns(v.map(|v| v.to_array())));
        self.normals = regroup(groups, &geometry.normals, |v| columns(v.map(|v| v.to_array())));
        let uv_set = |uvs: &Vec<Vec2>| regroup(groups, uvs, |v| columns(v.map(|v| v.to_array())));
        (self.uvs, self.more_uvs) = (uv_set(&geometry.uvs), geometry.more_uvs.iter().map(uv_set).collect());
        self.tangents = regroup(groups, &geometry.tangents, |v| columns(v.map(|v| v.to_array())));
        self.colours = regroup(groups, &geometry.colours, |v| {
            Stored(v.map(|[r, g, b, a]| u32::from_be_bytes([a, r, g, b])))
        });
        let intensity = |vertex: u32| geometry.intensities.get(vertex as usize).copied().unwrap_or(0);
        let measured = if geometry.intensities.is_empty() { &[] } else { groups };
        self.intensities = measured.iter().map(|group| group.map(intensity)).collect();
        self.attributes = geometry.attributes.iter().map(|values| regroup(groups, values, Stored)).collect();
        self.measure(Self::volume)
    }

    /// Fits the boxes to vertices that have moved. Cones would cost more than they save in one frame.
    pub(super) fn refit(&mut self) {
        let volumes = self.measure(|mesh, cluster| Volume::new(mesh.box_around(cluster), Amount::default()));
        self.tree = self.tree.refitted(&volumes);
    }

    fn measure(&mut self, volume: fn(&Self, &Cluster) -> Volume) -> Vec<Volume> {
        let volumes: Vec<_> =
            self.clusters.par_iter().with_min_len(64).map(|cluster| volume(self, cluster)).collect();
        self.bounds = volumes.iter().fold(Bounds::EMPTY, |bounds, volume| bounds.union(volume.bounds));
        volumes
    }

    /// Starts loading a cluster's vertices.
    #[inline(always)]
    pub(crate) fn prefetch<S: Simd>(&self, simd: S, cluster: &Cluster) {
        for group in cluster.groups() {
            for part in self.positions[group].iter().chain(self.normals.get(group).into_iter().flatten()) {
                prefetch(simd, part.0.as_ptr().cast());
            }
            if let Some(colours) = self.colours.get(group) {
                prefetch(simd, colours.0.as_ptr());
            }
        }
    }

    /// Passes over coordinates that are not finite.
    fn box_around(&self, cluster: &Cluster) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for axis in 0..3 {
            let (mut least, mut most) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
            for group in &self.positions[cluster.groups()] {
                for ((least, most), value) in least.iter_mut().zip(&mut most).zip(group[axis].0) {
                    *least = if value < *least && value >= f32::MIN { value } else { *least };
                    *most = if value > *most && value <= f32::MAX { value } else { *most };
                }
            }
            bounds.min[axis] = least.into_iter().fold(f32::INFINITY, f32::min);
            bounds.max[axis] = most.into_iter().fold(f32::NEG_INFINITY, f32::max);
        }
        if bounds.min.cmple(bounds.max).all() { bounds } else { Bounds::EMPTY }
    }

    fn volume(&self, cluster: &Cluster) -> Volume {
        let mut bounds = self.box_around(cluster);
        if self.is_of_patches() {
            bounds = bounds.union(Bounds::around(self.primitives_of(cluster).map(|[a, b, c]| b + c - a)));
        }
        let (count, size) = (f32::from(cluster.primitives), bounds.size().max(Vec3::ZERO));
        if self.topology != Topology::Triangles {
            return Volume::new(bounds, Amount { count, area: (size * size.yzx()).max_element() });
        }
        let mut area = 0.0;
        let normal = |[a, b, c]: [Vec3; 3]| {
            let across = DVec3::from(b - a).cross((c - a).into());
            across.try_normalize().inspect(|normal| area += normal.dot(across) / 2.0)
        };
        let mut normals = Vec::with_capacity(cluster.primitives.into());
        normals.extend(self.primitives_of(cluster).filter_map(normal));
        let axis = normals.iter().sum::<DVec3>().normalize_or(DVec3::Z);
        let least_cosine = normals.iter().map(|normal| normal.dot(axis)).fold(1.0, f64::min);
        let amount = Amount { count, area: area as f32 };
        Volume { bounds, axis: axis.as_vec3(), angle: least_cosine.max(-1.0).acos() as f32, amount }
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

    /// Every vertex's position, some more than once.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        (0..self.positions.len() * LANES).map(|vertex| self.position(vertex))
    }

    /// The corners of every primitive. Lines and points repeat their first corner.
    pub fn primitives(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.clusters.iter().flat_map(|cluster| self.primitives_of(cluster))
    }

    pub(crate) fn primitives_of(&self, cluster: &Cluster) -> impl Iterator<Item = [Vec3; 3]> {
        let position = |vertex: u8| self.position(cluster.vertex(vertex));
        (0..cluster.primitives).map(move |primitive| self.corners(cluster, primitive).map(position))
    }

    /// The vertices, within its cluster, of one of a cluster's primitives.
    #[inline]
    pub(crate) fn corners(&self, cluster: &Cluster, primitive: u8) -> [u8; 3] {
        let batch = self.batches.get(cluster.first_batch as usize + usize::from(primitive) / LANES);
        batch.map_or([primitive; 3], |batch| {
            batch.each_ref().map(|corner| corner[usize::from(primitive) % LANES])
        })
    }

    #[inline]
    pub(crate) fn position(&self, vertex: usize) -> Vec3 {
        row(&self.positions, vertex).into()
    }

    #[inline]
    pub(crate) fn normal(&self, vertex: usize) -> Vec3 {
        row(&self.normals, vertex).into()
    }

    /// From a set counted from 0. A set that the mesh lacks gives the first.
    pub(crate) fn uv(&self, set: usize, vertex: usize) -> Vec2 {
        let more = self.more_uvs.get(set.wrapping_sub(1)).filter(|uvs| !uvs.is_empty());
        row(more.unwrap_or(&self.uvs), vertex).into()
    }

    pub(crate) fn tangent(&self, vertex: usize) -> Vec4 {
        row(&self.tangents, vertex).into()
    }

    pub(crate) fn intensity(&self, vertex: usize) -> u8 {
        self.intensities.get(vertex / LANES).map_or(0, |group| group[vertex % LANES])
    }

    /// Red, green, blue and alpha, from 0 to 255.
    #[inline]
    pub(crate) fn colour(&self, vertex: usize) -> Vec4 {
        let packed = self.colours.get(vertex / LANES).map_or(u32::MAX, |group| group.0[vertex % LANES]);
        packed.rotate_left(8).to_be_bytes().map(f32::from).into()
    }

    pub(crate) fn attribute(&self, number: usize, vertex: usize) -> f32 {
        self.attributes.get(number).map_or(0.0, |values| values[vertex / LANES].0[vertex % LANES])
    }
}

/// One vertex's floats, or zeros if the list is empty.
#[inline]
fn row<const N: usize>(groups: &[[Stored<f32>; N]], vertex: usize) -> [f32; N] {
    groups.get(vertex / LANES).map_or([0.0; N], |group| group.each_ref().map(|axis| axis.0[vertex % LANES]))
}

pub(super) fn regroup<T: Copy + Sync, G: Send>(
    groups: &[[u32; LANES]],
    values: &[T],
    store: impl Fn([T; LANES]) -> G + Sync,
) -> Vec<G> {
    let groups = if values.is_empty() { &[] } else { groups };
    groups
        .par_iter()
        .with_min_len(1024)
        .map(|group| store(group.map(|vertex| values[vertex as usize])))
        .collect()
}

pub(super) fn columns<const N: usize>(rows: [[f32; N]; LANES]) -> [Stored<f32>; N] {
    std::array::from_fn(|axis| Stored(rows.map(|row| row[axis])))
}
