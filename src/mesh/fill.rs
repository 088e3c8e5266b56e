//! Storing vertices' values in groups of sixteen.

use rayon::prelude::*;

use super::clustered::Mesh;
use super::geometry::Geometry;
use crate::lanes::{LANES, Stored};

impl Mesh {
    /// Takes the vertices' values.
    pub(super) fn fill(&mut self, groups: &[[u32; LANES]], geometry: &Geometry) {
        self.positions = in_columns(groups, &geometry.positions);
        self.normals = in_columns(groups, &geometry.normals);
        self.uvs = in_columns(groups, &geometry.uvs);
        self.more_uvs = geometry.more_uvs.iter().map(|uvs| in_columns(groups, uvs)).collect();
        self.tangents = in_columns(groups, &geometry.tangents);
        self.colours = regroup(groups, &geometry.colours, |v| {
            Stored(v.map(|[r, g, b, a]| u32::from_be_bytes([a, r, g, b])))
        });
        let intensity = |vertex: u32| geometry.intensities.get(vertex as usize).copied().unwrap_or(0);
        let measured = if geometry.intensities.is_empty() { &[] } else { groups };
        self.intensities = measured.iter().map(|group| group.map(intensity)).collect();
        self.attributes = geometry.attributes.iter().map(|values| regroup(groups, values, Stored)).collect();
    }
}

fn in_columns<const N: usize, T: Copy + Sync + Into<[f32; N]>>(
    groups: &[[u32; LANES]],
    vectors: &[T],
) -> Vec<[Stored<f32>; N]> {
    for_groups(groups, vectors, |group| columns(group, |vertex| vectors[vertex as usize].into()))
}

pub(super) fn regroup<T: Copy + Sync, G: Send>(
    groups: &[[u32; LANES]],
    values: &[T],
    store: impl Fn([T; LANES]) -> G + Sync,
) -> Vec<G> {
    for_groups(groups, values, |group| store(group.map(|vertex| values[vertex as usize])))
}

/// Something for each group, unless there are no `values`.
fn for_groups<T, G: Send>(
    groups: &[[u32; LANES]],
    values: &[T],
    make: impl Fn(&[u32; LANES]) -> G + Sync + Send,
) -> Vec<G> {
    if values.is_empty() { Vec::new() } else { groups.par_iter().with_min_len(1024).map(make).collect() }
}

#[inline(always)]
pub(super) fn columns<const N: usize>(
    group: &[u32; LANES],
    row: impl Fn(u32) -> [f32; N],
) -> [Stored<f32>; N] {
    let mut columns = [Stored::splat(0.0); N];
    for (lane, &vertex) in group.iter().enumerate() {
        columns.iter_mut().zip(row(vertex)).for_each(|(column, value)| column.0[lane] = value);
    }
    columns
}
