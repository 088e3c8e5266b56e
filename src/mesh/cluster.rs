//! Cutting geometry into clusters: a few dozen neighbouring primitives and their vertices.

use std::array::from_fn;
use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::geometry::{Geometry, Topology};
use super::split::{self, Item};
use crate::lanes::LANES;

pub(crate) const MAX_VERTICES: usize = 64;
pub(crate) const MAX_GROUPS: usize = MAX_VERTICES / LANES;
/// About as many triangles as 64 vertices make on a smooth surface.
pub(crate) const MAX_PRIMITIVES: usize = 5 * LANES;

/// For sixteen primitives, each corner's vertex within its cluster. Lines repeat their first corner.
pub(super) type Corners = [[u8; LANES]; 3];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cluster {
    pub first_group: u32,
    pub first_batch: u32,
    pub first_primitive: u32,
    pub groups: u8,
    pub primitives: u8,
}

impl Cluster {
    /// One of its vertices, counted through the whole mesh.
    pub fn vertex(&self, vertex: u8) -> usize {
        self.first_group as usize * LANES + usize::from(vertex)
    }

    pub fn groups(&self) -> Range<usize> {
        self.first_group as usize..self.first_group as usize + usize::from(self.groups)
    }
}

#[derive(PartialEq)]
pub(super) enum Order {
    Spatial,
    Given,
}

/// Geometry's clusters, without their vertices' values.
#[derive(Default)]
pub(super) struct Cut {
    pub clusters: Vec<Cluster>,
    /// Points have none: each vertex is one.
    pub batches: Vec<Corners>,
    /// Which of the geometry's vertices each lane of each group holds.
    pub groups: Vec<[u32; LANES]>,
}

/// A cluster in the making.
struct Draft {
    /// With room for a primitive that turns out not to fit.
    vertices: [u32; 2 * MAX_VERTICES],
    vertex_count: usize,
    corners: [Corners; MAX_PRIMITIVES / LANES],
    primitives: usize,
}

pub(super) fn cut(geometry: &Geometry, order: Order) -> Cut {
    let (mut cut, count) = (Cut::default(), geometry.primitive_count() as u32);
    if order == Order::Spatial {
        // The middle of the box, unlike the centroid, is the same for both halves of a long quad.
        let item = |index: u32| {
            let corners = geometry.corners(index);
            let position = |corner: usize| geometry.positions[corners[corner] as usize];
            let (a, b, c) = (position(0), position(1), position(2));
            Item::new(a.min(b).min(c) + a.max(b).max(c), index)
        };
        cut.add_split(
            geometry,
            &mut (0..count).into_par_iter().with_min_len(4096).map(item).collect::<Vec<_>>(),
        );
    } else {
        let mut next = 0;
        while next < count {
            let draft = Draft::from_front(geometry, next..count);
            next += draft.primitives as u32;
            cut.add(geometry.topology, draft);
        }
    }
    cut.clusters.shrink_to_fit();
    cut.batches.shrink_to_fit();
    cut
}

/// Sixteen neighbouring patches to a cluster, each in one lane of three groups.
pub(super) fn cut_patches(geometry: &Geometry) -> Cut {
    let item = |(index, [_, b, c]): (u32, &[Vec3; 3])| Item::new(b + c, index);
    let mut items: Vec<Item> = (0..).zip(geometry.positions.as_chunks().0).map(item).collect();
    split::sort(&mut items);
    let corners = from_fn(|corner| from_fn(|lane| (corner * LANES + lane) as u8));
    let mut cut = Cut { batches: vec![corners], ..Cut::default() };
    for (number, items) in (0..).zip(items.chunks(LANES)) {
        let first = |lane: usize| 3 * items.get(lane).unwrap_or(&items[0]).index;
        cut.groups.extend([0, 1, 2].map(|corner| from_fn(|lane| first(lane) + corner)));
        cut.clusters.push(Cluster {
            first_group: 3 * number,
            first_batch: 0,
            first_primitive: LANES as u32 * number,
            groups: 3,
            primitives: items.len() as u8,
        });
    }
    cut
}

fn most_primitives(topology: Topology) -> usize {
    if topology == Topology::Points { MAX_VERTICES } else { MAX_PRIMITIVES }
}

pub(super) fn primitive_count(clusters: &[Cluster]) -> usize {
    clusters.last().map_or(0, |last| last.first_primitive as usize + usize::from(last.primitives))
}

impl Cut {
    /// Halves the items until each part fits in a cluster.
    fn add_split(&mut self, geometry: &Geometry, items: &mut [Item]) {
        let (len, most) = (items.len(), most_primitives(geometry.topology));
        if len <= most {
            let numbers = &mut [0; MAX_PRIMITIVES][..len];
            numbers.iter_mut().zip(&*items).for_each(|(number, item)| *number = item.index);
            numbers.sort_unstable();
            let draft = Draft::from_front(geometry, numbers.iter().copied());
            if draft.primitives == len {
                return self.add(geometry.topology, draft);
            }
        }
        // Cutting at a multiple keeps clusters, and then batches, full.
        let (first, second) = split::halve(items, if len > most { most } else { LANES });
        if len < split::SHARED_FROM {
            self.add_split(geometry, first);
            self.add_split(geometry, second);
        } else {
            let mut later = Self::default();
            rayon::join(|| self.add_split(geometry, first), || later.add_split(geometry, second));
            self.append(&later.clusters, &later.batches, &later.groups);
        }
    }

    fn add(&mut self, topology: Topology, mut draft: Draft) {
        let (groups, primitives) = (draft.vertex_count.div_ceil(LANES), draft.primitives);
        let cluster = Cluster {
            first_group: 0,
            first_batch: 0,
            first_primitive: 0,
            groups: groups as u8,
            primitives: primitives as u8,
        };
        // Spare lanes repeat a vertex, so that they never widen the cluster's bounds.
        let first = draft.vertices[0];
        draft.vertices[draft.vertex_count..].fill(first);
        let batches = if topology == Topology::Points { 0 } else { primitives.div_ceil(LANES) };
        if primitives > 0 {
            self.append(&[cluster], &draft.corners[..batches], &draft.vertices.as_chunks().0[..groups]);
        }
    }

    fn append(&mut self, clusters: &[Cluster], batches: &[Corners], groups: &[[u32; LANES]]) {
        let primitives = primitive_count(&self.clusters);
        self.clusters.extend(clusters.iter().map(|&cluster| Cluster {
            first_group: cluster.first_group + self.groups.len() as u32,
            first_batch: cluster.first_batch + self.batches.len() as u32,
            first_primitive: cluster.first_primitive + primitives as u32,
            ..cluster
        }));
        self.batches.extend(batches);
        self.groups.extend(groups);
    }
}

impl Draft {
    /// Takes primitives from the front for as long as they fit.
    fn from_front(geometry: &Geometry, primitives: impl Iterator<Item = u32>) -> Self {
        const UNUSED: u8 = 2 * MAX_VERTICES as u8 - 1;
        let mut draft = Self {
            vertices: [0; 2 * MAX_VERTICES],
            vertex_count: 0,
            corners: Default::default(),
            primitives: 0,
        };
        // An open-addressed table from a vertex to its place in the cluster.
        let mut places = [UNUSED; 1024];
        // Fetched in a loop of their own, these miss the cache all at once.
        let (mut fetched, mut len) = ([[0; 3]; MAX_PRIMITIVES], 0);
        for (corners, primitive) in fetched[..most_primitives(geometry.topology)].iter_mut().zip(primitives) {
            (*corners, len) = (geometry.corners(primitive), len + 1);
        }
        for &corners in &fetched[..len] {
            let mut count = draft.vertex_count;
            if geometry.topology == Topology::Points {
                (draft.vertices[count], count) = (corners[0], count + 1);
            } else {
                for (corner, vertex) in corners.into_iter().enumerate() {
                    // An unused slot ends the search as a match does, so that whether a vertex is new takes no branch.
                    (draft.vertices[usize::from(UNUSED)], draft.vertices[count]) = (vertex, vertex);
                    let mut slot = (vertex.wrapping_mul(0x9e37_79b1) >> 22) as usize;
                    while draft.vertices[usize::from(places[slot])] != vertex {
                        slot = (slot + 1) % places.len();
                    }
                    let place = places[slot].min(count as u8);
                    (places[slot], count) = (place, count.max(usize::from(place) + 1));
                    draft.corners[draft.primitives / LANES][corner][draft.primitives % LANES] = place;
                }
            }
            if count > MAX_VERTICES {
                // Spare lanes must name vertices that the cluster has.
                draft.corners[draft.primitives / LANES]
                    .iter_mut()
                    .for_each(|lanes| lanes[draft.primitives % LANES] = 0);
                break;
            }
            (draft.vertex_count, draft.primitives) = (count, draft.primitives + 1);
        }
        draft
    }
}
