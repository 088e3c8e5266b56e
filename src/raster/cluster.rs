//! Cutting geometry into clusters: a few dozen neighbouring primitives and their vertices.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::mesh::{Geometry, Mesh};
use crate::lanes::{LANES, Stored};

pub(super) const MAX_VERTICES: usize = 64;
pub(super) const MAX_GROUPS: usize = MAX_VERTICES / LANES;
/// About as many triangles as 64 vertices make on a smooth surface.
const MAX_PRIMITIVES: usize = 5 * LANES;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cluster {
    pub first_group: u32,
    pub first_batch: u32,
    pub first_primitive: u32,
    pub groups: u8,
    pub primitives: u8,
}

impl Cluster {
    pub fn groups(&self) -> Range<usize> {
        self.first_group as usize..self.first_group as usize + usize::from(self.groups)
    }
}

#[derive(PartialEq)]
pub(super) enum Order {
    Spatial,
    Given,
}

/// A primitive, and where it is.
#[derive(Clone, Copy)]
struct Item {
    centre: Vec3,
    index: u32,
}

/// A cluster in the making.
struct Draft {
    vertices: [u32; MAX_VERTICES],
    vertex_count: usize,
    corners: [[[u8; LANES]; 3]; MAX_PRIMITIVES / LANES],
    primitives: usize,
}

pub(super) fn build(geometry: &Geometry, order: Order) -> Mesh {
    if geometry.indices.is_empty() && !geometry.positions.is_empty() {
        return build(
            &Geometry { indices: (0..geometry.positions.len() as u32).collect(), ..geometry.clone() },
            order,
        );
    }
    let corners = geometry.topology.corners();
    let mut items: Vec<Item> = (geometry.indices.par_chunks_exact(corners).enumerate().with_min_len(4096))
        .map(|(index, primitive)| Item {
            centre: primitive.iter().map(|&vertex| geometry.positions[vertex as usize]).sum(),
            index: index as u32,
        })
        .collect();
    let mut drafts = Vec::new();
    if order == Order::Spatial {
        split(geometry, &mut items, &mut drafts);
    } else {
        draft_in_order(geometry, &items, &mut drafts);
    }
    drop(items);
    assemble(geometry, &drafts)
}

/// Halves the items across their longest side until each part fits in a cluster.
fn split(geometry: &Geometry, items: &mut [Item], drafts: &mut Vec<Draft>) {
    if items.len() <= MAX_PRIMITIVES {
        items.sort_unstable_by_key(|item| item.index);
        let draft = Draft::from_front(geometry, items);
        if draft.primitives == items.len() {
            return drafts.extend((draft.primitives > 0).then_some(draft));
        }
    }
    let sample = items.iter().step_by(items.len().div_ceil(256));
    let (low, high) =
        sample.fold((Vec3::MAX, Vec3::MIN), |(l, h), item| (l.min(item.centre), h.max(item.centre)));
    let axis = (high - low).max_position();
    // Cutting at a multiple keeps clusters, and then batches, full.
    let unit = if items.len() > MAX_PRIMITIVES { MAX_PRIMITIVES } else { LANES };
    let middle = items.len().div_ceil(unit) / 2 * unit;
    items.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
    let (first, second) = items.split_at_mut(middle);
    if middle < 20_000 {
        split(geometry, first, drafts);
        split(geometry, second, drafts);
    } else {
        let mut later = Vec::new();
        rayon::join(|| split(geometry, first, drafts), || split(geometry, second, &mut later));
        drafts.append(&mut later);
    }
}

fn draft_in_order(geometry: &Geometry, mut items: &[Item], drafts: &mut Vec<Draft>) {
    while !items.is_empty() {
        let draft = Draft::from_front(geometry, items);
        items = &items[draft.primitives..];
        drafts.push(draft);
    }
}

impl Draft {
    /// Takes items from the front for as long as they fit.
    fn from_front(geometry: &Geometry, items: &[Item]) -> Self {
        const UNUSED: u8 = u8::MAX;
        let count = geometry.topology.corners();
        let mut draft =
            Self { vertices: [0; MAX_VERTICES], vertex_count: 0, corners: Default::default(), primitives: 0 };
        // An open-addressed table from a vertex to its place in the cluster.
        let mut places = [UNUSED; 256];
        for item in items.iter().take(MAX_PRIMITIVES) {
            let primitive = &geometry.indices[item.index as usize * count..][..count];
            for corner in 0..3 {
                let vertex = *primitive.get(corner).unwrap_or(&primitive[0]);
                let mut slot = (vertex.wrapping_mul(0x9e37_79b1) >> 24) as usize;
                while places[slot] != UNUSED && draft.vertices[usize::from(places[slot])] != vertex {
                    slot = (slot + 1) % places.len();
                }
                if places[slot] == UNUSED {
                    if draft.vertex_count == MAX_VERTICES {
                        return draft;
                    }
                    (places[slot], draft.vertices[draft.vertex_count]) = (draft.vertex_count as u8, vertex);
                    draft.vertex_count += 1;
                }
                draft.corners[draft.primitives / LANES][corner][draft.primitives % LANES] = places[slot];
            }
            draft.primitives += 1;
        }
        draft
    }
}

fn assemble(geometry: &Geometry, drafts: &[Draft]) -> Mesh {
    let mut mesh = Mesh { topology: geometry.topology, ..Mesh::default() };
    let mut groups: Vec<[u32; LANES]> = Vec::new();
    for draft in drafts {
        let group_count = draft.vertex_count.div_ceil(LANES);
        mesh.clusters.push(Cluster {
            first_group: groups.len() as u32,
            first_batch: mesh.batches.len() as u32,
            first_primitive: mesh.primitive_count() as u32,
            groups: group_count as u8,
            primitives: draft.primitives as u8,
        });
        mesh.batches.extend(&draft.corners[..draft.primitives.div_ceil(LANES)]);
        // Spare lanes repeat a vertex, so that they never widen the cluster's bounds.
        let mut vertices = draft.vertices;
        vertices[draft.vertex_count..].fill(draft.vertices[0]);
        groups.extend(&vertices.as_chunks().0[..group_count]);
    }
    mesh.positions = regroup(&groups, &geometry.positions, |v| columns(v.map(|v| v.to_array())));
    mesh.normals = regroup(&groups, &geometry.normals, |v| columns(v.map(|v| v.to_array())));
    mesh.uvs = regroup(&groups, &geometry.uvs, |v| columns(v.map(|v| v.to_array())));
    mesh.colours = regroup(&groups, &geometry.colours, |v| {
        Stored(v.map(|[r, g, b, a]| u32::from_be_bytes([a, r, g, b])))
    });
    mesh.bounds = super::Bounds::around(mesh.positions());
    mesh
}

fn regroup<T: Copy + Sync, G: Send>(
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

fn columns<const N: usize>(rows: [[f32; N]; LANES]) -> [Stored<f32>; N] {
    std::array::from_fn(|axis| Stored(rows.map(|row| row[axis])))
}
