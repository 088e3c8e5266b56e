//! Gives every triangle normals that agree with its winding.

use std::f32::consts::{FRAC_PI_2, PI};

use foldhash::HashMap;
use glam::{DVec3, Vec3, Vec3A};
use rayon::prelude::*;

use super::error::Cause;
use super::progress::Progress;
use super::shape::LEAST_SHARE;
use crate::{Geometry, Topology};

/// The smoothing group of faces that are smooth with no other.
pub(super) const FLAT: u32 = 0;
/// The smoothing group of faces that are smooth wherever they meet at a shallow angle.
pub(super) const BY_ANGLE: u32 = u32::MAX;
/// The cosine of 40 degrees, which leaves a 45-degree chamfer sharp.
const CREASE: f32 = 0.766;
/// The cosine of a little under half of that. Two faces that are so near a third meet in no crease.
const HALF_CREASE: f32 = 0.94;
/// A smooth neighbour that turns further than this cosine is taken to be wound the other way.
const REVERSED: f32 = -0.5;
/// Around a busier vertex the faces are sampled, since the work grows with their square.
const MAX_NEIGHBOURS: usize = 64;

/// Geometry whose normals are absent, zero or of unit length.
pub(super) struct Surface {
    pub geometry: Geometry,
    /// Which of the file's vertices each vertex is. Smoothing crosses seams and materials through these.
    pub sources: Vec<u32>,
    /// Each triangle's smoothing group. If empty, all are [`BY_ANGLE`].
    pub groups: Vec<u32>,
    /// The vertex that each of those added at the end is a copy of.
    pub copies: Vec<u32>,
}

impl Surface {
    fn source(&self, vertex: u32) -> usize {
        *self.sources.get(vertex as usize).unwrap_or(&vertex) as usize
    }
}

#[derive(Clone, Copy)]
struct Face {
    normal: Vec3,
    group: u32,
    /// Area times angle at each corner, so that neither slivers nor how a quad was cut tilt the result.
    weights: [f32; 3],
}

/// The faces around each of the file's vertices.
struct Neighbours {
    faces: Vec<Face>,
    /// Where each vertex's run in `corners` starts.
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
        let position = |corner: usize| positions[triangle[corner] as usize];
        let (a, b, c) = (position(0), position(1), position(2));
        let front = (b - a).cross(c - a);
        triangle.iter().all(|&vertex| normals[vertex as usize].dot(front) < 0.0).then(|| {
            triangle.swap(1, 2);
            [a, b, c]
        })
    };
    indices.as_chunks_mut::<3>().0.par_iter_mut().with_min_len(LEAST_SHARE).filter_map(turn).collect()
}

/// Sets the normals that are zero, copying a vertex where its faces need different ones.
fn fill(
    surface: &mut Surface,
    neighbours: &Neighbours,
    first_face: usize,
    progress: &Progress,
) -> Result<(), Cause> {
    const BLOCK: usize = 3 << 16;
    // Most vertices lie on no crease, and take one normal for all of their faces.
    let mut normals = std::mem::take(&mut surface.geometry.normals);
    let settle = |(vertex, normal): (usize, &mut Vec3)| {
        if *normal == Vec3::ZERO {
            *normal = neighbours.shared_normal(surface.source(vertex as u32)).unwrap_or_default();
        }
        *normal != Vec3::ZERO
    };
    let settled: Vec<bool> =
        normals.par_iter_mut().enumerate().with_min_len(LEAST_SHARE).map(settle).collect();
    surface.geometry.normals = normals;
    if !settled.contains(&false) {
        return Ok(());
    }
    let mut copies = HashMap::default();
    let mut wanted = Vec::new();
    for start in (0..surface.geometry.indices.len()).step_by(BLOCK) {
        progress.check()?;
        let block = start..(start + BLOCK).min(surface.geometry.indices.len());
        (block.clone().into_par_iter().with_min_len(LEAST_SHARE))
            .map(|corner| {
                let vertex = surface.geometry.indices[corner];
                (!settled[vertex as usize])
                    .then(|| neighbours.normal(first_face + corner / 3, surface.source(vertex)))
            })
            .collect_into_vec(&mut wanted);
        copies.clear();
        for (corner, &normal) in block.zip(&wanted) {
            let Some(normal) = normal else { continue };
            let geometry = &mut surface.geometry;
            let vertex = geometry.indices[corner] as usize;
            if geometry.normals[vertex] == Vec3::ZERO {
                geometry.normals[vertex] = normal;
            } else if geometry.normals[vertex] != normal {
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
    #[inline]
    fn new([a, b, c]: [Vec3; 3], group: u32) -> Self {
        let (a, b, c) = (a.as_dvec3(), b.as_dvec3(), c.as_dvec3());
        let cross = (b - a).cross(c - a);
        let area = cross.length() as f32;
        let dots = DVec3::new((b - a).dot(c - a), (c - b).dot(a - b), (a - c).dot(b - c));
        let weights = (area * angles(Vec3A::splat(area), dots.as_vec3a())).to_array();
        Self { normal: cross.normalize_or_zero().as_vec3(), group, weights }
    }
}

/// `atan2` for a `y` that is not negative, to within 2e-5: formula 4.4.47 of Abramowitz and Stegun.
#[inline]
fn angles(y: Vec3A, x: Vec3A) -> Vec3A {
    let slope = y.min(x.abs()) / y.max(x.abs()).max(Vec3A::splat(f32::MIN_POSITIVE));
    let terms = [0.020_835_1, -0.085_133, 0.180_141, -0.330_299_5, 0.999_866];
    let angle = slope * terms.into_iter().fold(Vec3A::ZERO, |sum, term| sum * (slope * slope) + term);
    let angle = Vec3A::select(y.cmpgt(x.abs()), FRAC_PI_2 - angle, angle);
    Vec3A::select(x.cmplt(Vec3A::ZERO), PI - angle, angle)
}

fn faces(surfaces: &[&mut Surface]) -> Vec<Face> {
    let mut faces =
        Vec::with_capacity(surfaces.iter().map(|surface| surface.geometry.indices.len() / 3).sum());
    for Surface { geometry, groups, .. } in surfaces.iter().map(|surface| &**surface) {
        let position = |vertex: u32| geometry.positions[vertex as usize];
        let triangles = geometry.indices.as_chunks::<3>().0.par_iter().enumerate().with_min_len(LEAST_SHARE);
        faces.par_extend(triangles.map(|(face, &[a, b, c])| {
            Face::new([position(a), position(b), position(c)], groups.get(face).copied().unwrap_or(BY_ANGLE))
        }));
    }
    faces
}

/// A counting sort, which gives [`Neighbours::starts`] and [`Neighbours::corners`].
fn corners_by_source(surfaces: &[&mut Surface]) -> (Vec<u32>, Vec<u32>) {
    let last = |s: &&mut Surface| {
        s.sources.iter().fold(s.geometry.positions.len() as u32, |last, &source| last.max(source))
    };
    let sources = || surfaces.iter().flat_map(|s| s.geometry.indices.iter().map(|&vertex| s.source(vertex)));
    let mut starts = vec![0; surfaces.iter().map(last).max().unwrap_or(0) as usize + 2];
    sources().for_each(|source| starts[source] += 1);
    let mut total = 0;
    for start in &mut starts {
        total += *start;
        *start = total;
    }
    let mut corners = vec![0; total as usize];
    sources().enumerate().for_each(|(corner, source)| {
        starts[source] -= 1;
        corners[starts[source] as usize] = corner as u32;
    });
    (starts, corners)
}

impl Neighbours {
    fn new(surfaces: &[&mut Surface]) -> Self {
        let ((starts, corners), faces) = rayon::join(|| corners_by_source(surfaces), || faces(surfaces));
        Self { faces, starts, corners }
    }

    #[inline]
    fn around(&self, source: usize) -> &[u32] {
        &self.corners[self.starts[source] as usize..self.starts[source + 1] as usize]
    }

    /// The normal of all the faces at one of the file's vertices, if they are plainly smooth with one another.
    fn shared_normal(&self, source: usize) -> Option<Vec3> {
        let around = Some(self.around(source)).filter(|around| around.len() <= MAX_NEIGHBOURS)?;
        let own = &self.faces[*around.first()? as usize / 3];
        let sum = around.iter().try_fold(Vec3::ZERO, |sum, &corner| {
            let other = &self.faces[corner as usize / 3];
            let is_near = other.group == own.group && other.normal.dot(own.normal) > HALF_CREASE;
            is_near.then(|| sum + other.normal * other.weights[corner as usize % 3])
        })?;
        (own.group != FLAT).then(|| sum.as_dvec3().normalize_or_zero().as_vec3())
    }

    fn normal(&self, face: usize, source: usize) -> Vec3 {
        let own = self.faces[face];
        let around = self.around(source);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_are_as_close_as_they_claim() {
        for angle in (0..=1000).map(|step| step as f32 * (PI / 1000.0)) {
            let found = angles(Vec3A::splat(7.0 * angle.sin().abs()), Vec3A::splat(7.0 * angle.cos()));
            assert!(found.abs_diff_eq(Vec3A::splat(angle), 2e-5), "{angle}: {found}");
        }
        assert_eq!(angles(Vec3A::ZERO, Vec3A::ZERO), Vec3A::ZERO);
    }
}
