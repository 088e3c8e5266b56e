//! Fewer vertices to bend, for a mesh that is small on the screen.
//!
//! After Rossignac and Borrel's vertex clustering (1993): one vertex in each cell of a grid takes the place of all
//! that are there, and primitives that then have no extent are dropped. The borders of `charts` stay as they are,
//! so no crack opens, even toward another mesh.

use foldhash::{HashMap, HashSet};
use glam::{Quat, Vec3};

use super::charts::Charts;
use super::clustered::{Mesh, Role};
use super::deform::{Deformation, Deformer, Target};
use super::geometry::{Geometry, Topology};
use crate::lanes::LANES;

/// Neighbours stay apart if bones or morphs could part them by so many cells, as they do lips and fingers.
const PARTING: f32 = 4.0;
/// The share of its area that a mesh must keep.
const LEAST_AREA: f32 = 0.85;
/// Steps by these irrational numbers spread evenly through a cube.
const STRIDE: Vec3 = Vec3::new(0.819_173, 0.671_044, 0.549_7);

impl Deformer {
    /// The same with about one vertex in each cell of this side. There is none if that would make it much
    /// thinner, or leave over so many primitives.
    pub(super) fn coarsened(&self, side: f32, most_primitives: f32) -> Option<Self> {
        let (bound, drifts) = (&self.bound, self.drifts());
        let (charts, cell) = (Charts::new(bound, &drifts), |place: Vec3| place.round().as_ivec3());
        // Each new vertex moves as one old vertex does, and looks like another, so that creases stay sharp.
        let (mut anchors, mut numbers, mut moves_as, mut looks_like) =
            (HashMap::default(), HashMap::default(), Vec::new(), Vec::new());
        let renumber = |vertex: usize| {
            let place = [bound.position(vertex) / side, drifts[vertex] / (PARTING * side)].map(cell);
            let anchor = match charts.of(vertex) {
                Ok(chart) => *anchors.entry((chart, place)).or_insert(vertex),
                Err(on_border) => on_border,
            };
            *numbers.entry((anchor, cell(bound.normal(vertex)))).or_insert_with(|| {
                moves_as.push(anchor);
                looks_like.push(vertex);
                moves_as.len() as u32 - 1
            })
        };
        let renumbered: Vec<u32> = (0..drifts.len()).map(renumber).collect();

        let (mut indices, mut seen, count) = (Vec::new(), HashSet::default(), bound.topology().corners());
        for corners in bound.indices().map(|corners| corners.map(|vertex| renumbered[vertex])) {
            let anchors @ [a, b, c] = corners.map(|corner| moves_as[corner as usize]);
            let has_extent = match bound.topology() {
                Topology::Triangles => a != b && b != c && c != a,
                Topology::Lines => a != b,
                Topology::Points => true,
            };
            if has_extent && seen.insert(anchors) {
                indices.extend(&corners[..count]);
            }
        }
        if seen.is_empty() || seen.len() as f32 > most_primitives {
            return None;
        }
        let positions = each(&moves_as, true, |vertex| bound.position(vertex));
        let geometry = Geometry { positions, indices, ..appearance(bound, &looks_like) };
        let deformation = self.deformation(&moves_as, &looks_like);
        let mut coarse = Self::new(&geometry, &deformation).expect("each list has every vertex");
        coarse.bound.role = Role::Survivors;
        let [area, whole] = [&coarse.bound, bound].map(|mesh| mesh.tree.amount().area);
        (bound.topology() != Topology::Triangles || area >= LEAST_AREA * whole).then_some(coarse)
    }

    /// How far each vertex goes when every bone is pulled, and every morph turned, in a way of its own.
    /// Only vertices that always move alike then go alike.
    fn drifts(&self) -> Vec<Vec3> {
        let (size, way) =
            (self.bound.bounds().size().max_element(), |number: u32| (STRIDE * number as f32).fract());
        let mut drifts = vec![[Vec3::ZERO; LANES]; self.bound.positions.len()];
        for (group, (bones, weights)) in self.influences.iter().flat_map(|list| list.iter().enumerate()) {
            for ((drift, bone), weight) in drifts[group].iter_mut().zip(bones.0).zip(weights.0) {
                *drift += way(bone) * (weight * size / 2.0);
            }
        }
        for (number, target) in (1..).zip(&self.targets) {
            let turn = Quat::from_scaled_axis(way(number) * 4.0 - 2.0);
            for (group, [change, ..]) in target {
                for (lane, drift) in drifts[*group].iter_mut().enumerate() {
                    *drift += turn * Vec3::from(change.each_ref().map(|axis| axis.0[lane]));
                }
            }
        }
        drifts.into_flattened()
    }

    fn deformation(&self, moves_as: &[usize], looks_like: &[usize]) -> Deformation {
        let influences = self.influences.iter().map(|list| {
            each(moves_as, true, |vertex| {
                let (bones, weights) = &list[vertex / LANES];
                (bones.0[vertex % LANES], weights.0[vertex % LANES])
            })
        });
        let targets = self.targets.iter().map(|moved| {
            let changes = |vertices: &[usize], kind: usize| {
                each(vertices, true, |vertex| {
                    let found = moved.binary_search_by_key(&(vertex / LANES), |(group, _)| *group);
                    found.map_or(Vec3::ZERO, |at| moved[at].1[kind].map(|axis| axis.0[vertex % LANES]).into())
                })
            };
            Target {
                positions: changes(moves_as, 0),
                normals: changes(looks_like, 1),
                tangents: changes(looks_like, 2),
            }
        });
        Deformation { influences: influences.collect(), targets: targets.collect() }
    }
}

/// All that some of a mesh's vertices have, but their positions.
fn appearance(mesh: &Mesh, vertices: &[usize]) -> Geometry {
    let uvs = |set, present: bool| each(vertices, present, |vertex| mesh.uv(set, vertex));
    let attribute = |number| each(vertices, true, |vertex| mesh.attribute(number, vertex));
    Geometry {
        topology: mesh.topology(),
        normals: each(vertices, mesh.has_normals(), |vertex| mesh.normal(vertex)),
        uvs: uvs(0, !mesh.uvs.is_empty()),
        more_uvs: (1..).zip(&mesh.more_uvs).map(|(set, list)| uvs(set, !list.is_empty())).collect(),
        tangents: each(vertices, mesh.has_tangents(), |vertex| mesh.tangent(vertex)),
        colours: each(vertices, mesh.has_colours(), |vertex| {
            mesh.colour(vertex).to_array().map(|channel| channel as u8)
        }),
        intensities: each(vertices, mesh.has_intensities(), |vertex| mesh.intensity(vertex)),
        attributes: (0..mesh.attributes.len()).map(attribute).collect(),
        ..Geometry::default()
    }
}

fn each<T>(vertices: &[usize], is_present: bool, value: impl Fn(usize) -> T) -> Vec<T> {
    if is_present { vertices.iter().copied().map(value).collect() } else { Vec::new() }
}
