//! Fewer vertices to bend, for a mesh that is small on the screen.
//!
//! After Rossignac and Borrel's vertex clustering (1993): one vertex in each cell of a grid takes the place of all
//! that are there, and primitives that then have no extent are dropped. Unlike samples, what is left stays closed
//! however it is bent.

use foldhash::{HashMap, HashSet};
use glam::{Mat4, Vec3};

use super::clustered::{Mesh, Role};
use super::deform::{Deformation, Deformer, Target};
use super::geometry::{Geometry, Topology};
use crate::lanes::LANES;

/// Neighbours stay apart if bones or morphs could part them by so many cells, as they do lips and fingers.
const PARTING: f32 = 4.0;
/// The share of its area that a mesh must keep.
const LEAST_AREA: f32 = 0.85;
/// Neighbours keep their own texture coordinates across a seam of this much.
const SEAM: f32 = 1.0 / 8.0;

impl Deformer {
    /// The same with about one vertex in each cell of this side. It will be bent by so many `bones`.
    /// There is none if that would make it much thinner.
    pub(super) fn coarsened(&self, side: f32, bones: u32) -> Option<Self> {
        let (bound, drifted) = (&self.bound, self.drifted(bones));
        let cell = |place: Vec3, side: f32| (place / side).floor().as_ivec3();
        // Each new vertex moves as one old vertex does, and looks like another.
        let (mut anchors, mut numbers, mut moves_as, mut looks_like) =
            (HashMap::default(), HashMap::default(), Vec::new(), Vec::new());
        let renumber = |vertex: usize| {
            let (position, normal) = (bound.position(vertex), bound.normal(vertex));
            let place = (cell(position, side), cell(drifted.position(vertex) - position, PARTING * side));
            let anchor = *anchors.entry(place).or_insert(vertex);
            let look = (cell(bound.uv(0, vertex).extend(0.0), SEAM), cell(normal + 0.5, 1.0));
            *numbers.entry((anchor, look)).or_insert_with(|| {
                moves_as.push(anchor);
                looks_like.push(vertex);
                moves_as.len() as u32 - 1
            })
        };
        let renumbered: Vec<u32> = (0..bound.positions.len() * LANES).map(renumber).collect();

        let (mut indices, mut seen, count) = (Vec::new(), HashSet::default(), bound.topology().corners());
        for cluster in &bound.clusters {
            for primitive in 0..cluster.primitives {
                let corners =
                    bound.corners(cluster, primitive).map(|vertex| renumbered[cluster.vertex(vertex)]);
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
        }
        // Without indices, every vertex would be drawn.
        let kept = if indices.is_empty() { 0 } else { moves_as.len() };
        let (moves_as, looks_like) = (&moves_as[..kept], &looks_like[..kept]);
        let geometry = Geometry {
            positions: each(moves_as, true, |vertex| bound.position(vertex)),
            indices,
            ..appearance(bound, looks_like)
        };
        let deformation = self.deformation(moves_as, looks_like);
        let mut coarse = Self::new(&geometry, &deformation).expect("each list has every vertex");
        coarse.bound.role = Role::Survivors;
        let [area, whole] = [&coarse.bound, bound].map(|mesh| mesh.tree.amount().area);
        (bound.topology() != Topology::Triangles || area >= LEAST_AREA * whole).then_some(coarse)
    }

    /// The mesh with every morph at work and each bone pulled its own way, which parts all that can be parted.
    fn drifted(&self, bones: u32) -> Mesh {
        let size = self.bound.bounds().size().max_element();
        // Steps by these irrational numbers spread evenly through a cube.
        let pull = |bone: u32| (Vec3::new(0.819_173, 0.671_044, 0.549_7) * bone as f32).fract() * size / 2.0;
        let bones: Vec<_> = (0..bones).map(|bone| Mat4::from_translation(pull(bone))).collect();
        self.apply(&bones, &vec![1.0; self.targets.len()])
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
