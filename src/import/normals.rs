//! Gives every triangle normals that agree with its winding.

use foldhash::HashMap;
use glam::Vec3;
use rayon::prelude::*;

use super::error::Cause;
use super::progress::Progress;
use crate::{Geometry, Topology};

/// The smoothing group of faces that are smooth with no other.
pub(super) const FLAT: u32 = 0;
/// The smoothing group of faces that are smooth wherever they meet at a shallow angle.
pub(super) const BY_ANGLE: u32 = u32::MAX;
/// The cosine of 40 degrees, which leaves a 45-degree chamfer sharp.
const CREASE: f32 = 0.766;
/// A smooth neighbour that turns further than this cosine is taken to be wound the other way.
const REVERSED: f32 = -0.5;
/// Around a busier vertex the faces are sampled, since the work grows with their square.
const MAX_NEIGHBOURS: usize = 64;

/// Geometry whose normals are absent, zero or of unit length.
pub(super) struct Surface {
    pub geometry: Geometry,
    /// Which of the file's vertices each vertex is. Smoothing crosses seams and materials through these.
    pub joints: Vec<u32>,
    /// Each triangle's smoothing group. If empty, all are [`BY_ANGLE`].
    pub groups: Vec<u32>,
    /// The vertex that each of those added at the end is a copy of.
    pub copies: Vec<u32>,
}

impl Surface {
    fn joint(&self, vertex: u32) -> usize {
        *self.joints.get(vertex as usize).unwrap_or(&vertex) as usize
    }
}

#[derive(Clone, Copy)]
struct Face {
    normal: Vec3,
    group: u32,
    /// Area times angle at each corner, so that neither slivers nor how a quad was cut tilt the result.
    weights: [f32; 3],
}

/// The faces around each joint.
struct Neighbours {
    faces: Vec<Face>,
    /// Where each joint's run in `corners` starts.
    starts: Vec<u32>,
    /// Three times a face's number, plus which corner of it.
    corners: Vec<u32>,
}

/// Computes the normals that are absent or zero.
pub(super) fn complete(surfaces: &mut [Surface], progress: &Progress) -> Result<(), Cause> {
    let mut lacking = Vec::new();
    for surface in surfaces.iter_mut().filter(|surface| surface.geometry.topology == Topology::Triangles) {
        let geometry = &mut surface.geometry;
        geometry.normals.resize(geometry.positions.len(), Vec3::ZERO);
        if geometry.normals.contains(&Vec3::ZERO) {
            lacking.push(surface);
        }
    }
    let neighbours = Neighbours::new(&lacking);
    let mut first_face = 0;
    for surface in lacking {
        fill(surface, &neighbours, first_face, progress)?;
        first_face += surface.geometry.indices.len() / 3;
    }
    Ok(())
}

/// Reverses the triangles whose winding all three of their normals contradict, and gives them as they were.
pub(super) fn turn_to_normals(
    Geometry { topology, positions, normals, indices, .. }: &mut Geometry,
) -> Vec<[Vec3; 3]> {
    if *topology != Topology::Triangles || normals.is_empty() {
        return Vec::new();
    }
    let turn = |triangle: &mut [u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        let front = (b - a).cross(c - a);
        triangle.iter().all(|&vertex| normals[vertex as usize].dot(front) < 0.0).then(|| {
            triangle.swap(1, 2);
            [a, b, c]
        })
    };
    indices.as_chunks_mut::<3>().0.par_iter_mut().with_min_len(4096).filter_map(turn).collect()
}

/// Sets the normals that are zero, copying a vertex where its faces need different ones.
fn fill(
    surface: &mut Surface,
    neighbours: &Neighbours,
    first_face: usize,
    progress: &Progress,
) -> Result<(), Cause> {
    const BLOCK: usize = 3 << 16;
    let given: Vec<bool> = surface.geometry.normals.iter().map(|&normal| normal != Vec3::ZERO).collect();
    let mut copies = HashMap::default();
    let mut wanted = Vec::new();
    for start in (0..surface.geometry.indices.len()).step_by(BLOCK) {
        progress.check()?;
        let block = start..(start + BLOCK).min(surface.geometry.indices.len());
        (block.clone().into_par_iter().with_min_len(4096))
            .map(|corner| {
                neighbours.normal(first_face + corner / 3, surface.joint(surface.geometry.indices[corner]))
            })
            .collect_into_vec(&mut wanted);
        copies.clear();
        for (corner, &normal) in block.zip(&wanted) {
            let geometry = &mut surface.geometry;
            let vertex = geometry.indices[corner] as usize;
            if geometry.normals[vertex] == Vec3::ZERO {
                geometry.normals[vertex] = normal;
            } else if geometry.normals[vertex] != normal && !given[vertex] {
                let copy =
                    *copies.entry((vertex, normal.to_array().map(f32::to_bits))).or_insert_with(|| {
                        surface.copies.push(vertex as u32);
                        geometry.copy_vertex(vertex)
                    });
                (geometry.indices[corner], geometry.normals[copy as usize]) = (copy, normal);
            }
        }
    }
    Ok(())
}

impl Face {
    fn new(corners: [Vec3; 3], group: u32) -> Self {
        let [a, b, c] = corners.map(Vec3::as_dvec3);
        let cross = (b - a).cross(c - a);
        let area = cross.length();
        let dots = [(b - a).dot(c - a), (c - b).dot(a - b), (a - c).dot(b - c)];
        let weights = dots.map(|dot| area as f32 * (area as f32).atan2(dot as f32));
        Self { normal: cross.normalize_or_zero().as_vec3(), group, weights }
    }
}

impl Neighbours {
    fn new(surfaces: &[&mut Surface]) -> Self {
        let mut faces = Vec::new();
        for Surface { geometry, groups, .. } in surfaces.iter().map(|surface| &**surface) {
            let triangles = geometry.indices.as_chunks::<3>().0.par_iter().enumerate().with_min_len(4096);
            faces.par_extend(triangles.map(|(face, triangle)| {
                let corners = triangle.map(|vertex| geometry.positions[vertex as usize]);
                Face::new(corners, groups.get(face).copied().unwrap_or(BY_ANGLE))
            }));
        }
        // A counting sort of the corners by joint.
        let joints =
            || surfaces.iter().flat_map(|s| s.geometry.indices.iter().map(|&vertex| s.joint(vertex)));
        let mut starts = vec![0; joints().max().unwrap_or(0) + 2];
        joints().for_each(|joint| starts[joint] += 1);
        for joint in 1..starts.len() {
            starts[joint] += starts[joint - 1];
        }
        let mut corners = vec![0; 3 * faces.len()];
        joints().enumerate().for_each(|(corner, joint)| {
            starts[joint] -= 1;
            corners[starts[joint] as usize] = corner as u32;
        });
        Self { faces, starts, corners }
    }

    fn normal(&self, face: usize, joint: usize) -> Vec3 {
        let own = self.faces[face];
        let around = &self.corners[self.starts[joint] as usize..self.starts[joint + 1] as usize];
        let mut sum = Vec3::ZERO;
        if own.group != FLAT {
            for &corner in around.iter().step_by(around.len().div_ceil(MAX_NEIGHBOURS)) {
                let other = &self.faces[corner as usize / 3];
                if other.group == own.group
                    && (own.group != BY_ANGLE || other.normal.dot(own.normal) > CREASE)
                {
                    let side = if other.normal.dot(own.normal) < REVERSED { -1.0 } else { 1.0 };
                    sum += other.normal * (side * other.weights[corner as usize % 3]);
                }
            }
        }
        // Faces wound opposite ways can outweigh this one, and a face with no area has no direction.
        let smooth = sum.as_dvec3().normalize_or_zero().as_vec3();
        if smooth.dot(own.normal) > 0.0 { smooth } else { own.normal.normalize_or(Vec3::Z) }
    }
}
