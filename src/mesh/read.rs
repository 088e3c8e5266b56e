//! Reading a mesh one vertex or primitive at a time.

use std::array::from_fn;

use glam::{Vec2, Vec3, Vec4};

use super::bounds::Bounds;
use super::cluster::Cluster;
use super::clustered::Mesh;
use crate::lanes::{LANES, Simd, Stored, prefetch};

impl Mesh {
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

    /// Every vertex's position, some more than once.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        (0..self.positions.len() * LANES).map(|vertex| self.position(vertex))
    }

    /// The [`positions`](Self::positions) of the clusters whose boxes are wanted when their turn comes.
    pub(crate) fn positions_in(&self, is_wanted: impl Fn(Bounds) -> bool) -> impl Iterator<Item = Vec3> {
        let wanted = self.tree.leaves().filter(move |&(_, bounds)| is_wanted(bounds));
        let groups = wanted.map(|(cluster, _)| self.clusters[cluster as usize].groups());
        groups.flat_map(|groups| groups.start * LANES..groups.end * LANES).map(|vertex| self.position(vertex))
    }

    /// The corners of every primitive. Lines and points repeat their first corner.
    pub fn primitives(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.clusters.iter().flat_map(|cluster| self.primitives_of(cluster))
    }

    /// The vertices of every primitive.
    pub(super) fn indices(&self) -> impl Iterator<Item = [usize; 3]> {
        self.clusters.iter().flat_map(move |cluster| {
            (0..cluster.primitives)
                .map(move |primitive| self.corners(cluster, primitive).map(|vertex| cluster.vertex(vertex)))
        })
    }

    #[inline]
    pub(crate) fn primitives_of(&self, cluster: &Cluster) -> impl Iterator<Item = [Vec3; 3]> {
        let position = |vertex: u8| self.position(cluster.vertex(vertex));
        (0..cluster.primitives).map(
            #[inline(always)]
            move |primitive| {
                let [a, b, c] = self.corners(cluster, primitive);
                [position(a), position(b), position(c)]
            },
        )
    }

    /// The vertices, within its cluster, of one of a cluster's primitives.
    #[inline(always)]
    pub(crate) fn corners(&self, cluster: &Cluster, primitive: u8) -> [u8; 3] {
        let batch = self.batches.get(cluster.first_batch as usize + usize::from(primitive) / LANES);
        batch.map_or([primitive; 3], |batch| from_fn(|corner| batch[corner][usize::from(primitive) % LANES]))
    }

    #[inline(always)]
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
#[inline(always)]
fn row<const N: usize>(groups: &[[Stored<f32>; N]], vertex: usize) -> [f32; N] {
    groups.get(vertex / LANES).map_or([0.0; N], |group| from_fn(|axis| group[axis].0[vertex % LANES]))
}
