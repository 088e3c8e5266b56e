//! How the triangles of one surface meet.

use foldhash::HashMap;
use glam::Vec3;
use rayon::prelude::*;

use super::shells::Shell;
use crate::mesh::{Mesh, Topology};

/// What is wrong with an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// It has one face.
    Open,
    /// It has three or more.
    NonManifold,
    /// Its two faces run the same way along it.
    Flipped,
}

/// Triangles whose equal positions are one vertex.
pub(super) struct Joined {
    positions: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// Where each mesh's triangles end.
    ends: Vec<usize>,
}

impl Joined {
    /// `turned` are triangles that the meshes hold with their last two corners swapped. Triangles with
    /// two equal corners are left out, since they have no sides.
    pub fn new<'a>(meshes: &[&Mesh], turned: impl Iterator<Item = &'a [Vec3; 3]>) -> Self {
        let has_faces = |mesh: &Mesh| mesh.topology() == Topology::Triangles;
        let (mut positions, mut firsts) = (Vec::new(), Vec::new());
        for mesh in meshes {
            firsts.push(positions.len());
            positions.extend(mesh.positions().take_while(|_| has_faces(mesh)));
        }
        // Sorted by position and then by number, so that the first of each run can stand for it.
        let mut keys: Vec<u128> =
            (0..).zip(&positions).map(|(vertex, &position)| key(position) | vertex).collect();
        keys.par_sort_unstable();
        let mut vertices = vec![0; keys.len()];
        for run in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            run.iter().for_each(|&key| vertices[key as u32 as usize] = run[0] as u32);
        }

        let (mut triangles, mut ends) = (Vec::new(), Vec::new());
        for (mesh, first) in meshes.iter().zip(firsts) {
            for cluster in mesh.clusters.iter().take_while(|_| has_faces(mesh)) {
                let corners = |index| {
                    mesh.corners(cluster, index).map(|corner| vertices[first + cluster.vertex(corner)])
                };
                triangles.extend(
                    (0..cluster.primitives).map(corners).filter(|[a, b, c]| a != b && b != c && c != a),
                );
            }
            ends.push(triangles.len());
        }
        let mut to_turn_back = HashMap::<_, u32>::default();
        turned.for_each(|&[a, b, c]| *to_turn_back.entry([a, c, b].map(key)).or_default() += 1);
        let is_any_turned = !to_turn_back.is_empty();
        for triangle in triangles.iter_mut().take_while(|_| is_any_turned) {
            if let Some(left @ 1..) =
                to_turn_back.get_mut(&triangle.map(|vertex| key(positions[vertex as usize])))
            {
                *left -= 1;
                triangle.swap(1, 2);
            }
        }
        Self { positions, triangles, ends }
    }

    /// Finds the shells, and reports each flawed edge with its ends and which of the meshes has it.
    pub fn examine(&self, mut report: impl FnMut(Flaw, [Vec3; 2], usize)) -> Vec<Shell> {
        let sides = || {
            let of_face = |(face, &[a, b, c]): (u32, &[u32; 3])| [(face, a, b), (face, b, c), (face, c, a)];
            (0..).zip(&self.triangles).flat_map(of_face)
        };
        // A counting sort by the lower end. Each side keeps its other end, and its face and direction.
        let mut starts = vec![0u32; self.positions.len() + 1];
        sides().for_each(|(_, from, to)| starts[from.min(to) as usize] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut sorted = vec![(0, 0); 3 * self.triangles.len()];
        sides().for_each(|(face, from, to)| {
            let start = &mut starts[from.min(to) as usize];
            *start -= 1;
            sorted[*start as usize] = (from.max(to), face << 1 | u32::from(from < to));
        });

        let mut parents = Parents((0..self.triangles.len() as u32).collect());
        for (lower, span) in starts.windows(2).enumerate() {
            let around = &mut sorted[span[0] as usize..span[1] as usize];
            around.sort_unstable_by_key(|side| side.0);
            for edge in around.chunk_by(|a, b| a.0 == b.0) {
                let (upper, face) = (edge[0].0 as usize, edge[0].1 >> 1);
                edge[1..].iter().for_each(|side| parents.join(face, side.1 >> 1));
                let flaw = match edge {
                    [_] => Flaw::Open,
                    [a, b] if a.1 & 1 == b.1 & 1 => Flaw::Flipped,
                    [_, _] => continue,
                    _ => Flaw::NonManifold,
                };
                report(flaw, [self.positions[lower], self.positions[upper]], self.mesh_of(face as usize));
            }
        }
        self.measure(parents)
    }

    fn mesh_of(&self, face: usize) -> usize {
        self.ends.partition_point(|&end| end <= face)
    }

    /// A face's parent comes before it, so one pass turns each parent into the number of its shell.
    fn measure(&self, Parents(mut numbers): Parents) -> Vec<Shell> {
        let mut shells = Vec::new();
        for (face, triangle) in self.triangles.iter().enumerate() {
            let (parent, corners) =
                (numbers[face] as usize, triangle.map(|vertex| self.positions[vertex as usize]));
            numbers[face] = if parent == face { shells.len() as u32 } else { numbers[parent] };
            shells.extend((parent == face).then(|| Shell::new(self.mesh_of(face), corners[0])));
            shells[numbers[face] as usize].add(corners);
        }
        shells
    }
}

/// A position's bits, above room for a vertex's number. Adding zero makes -0 into 0.
fn key(position: Vec3) -> u128 {
    (position + Vec3::ZERO)
        .to_array()
        .into_iter()
        .fold(0, |key, part| (key | u128::from(part.to_bits())) << 32)
}

/// Union-find: each face's parent, which for one face of each shell is itself.
struct Parents(Vec<u32>);

impl Parents {
    fn root(&mut self, mut face: u32) -> u32 {
        while self.0[face as usize] != face {
            self.0[face as usize] = self.0[self.0[face as usize] as usize];
            face = self.0[face as usize];
        }
        face
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
