//! Skinning and morphing, sixteen vertices at a time.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::Mat4;
use rayon::prelude::*;

use super::bounds::Bounds;
use super::cluster::Order;
use super::clustered::Mesh;
use super::fill::{columns, regroup};
use super::geometry::{Geometry, GeometryError};
use crate::lanes::prelude::*;
use crate::lanes::{LANES, Limited, Records, Row, Stored, Vec3, Vec4, select, vectorized};

/// So many groups of vertices are worth a thread.
const SHARE: usize = 128;
/// How often a mesh's primitives can be halved.
pub(super) const COARSENINGS: usize = 15;

/// What moves each vertex of some geometry. Every list is empty, or has a value for each vertex.
#[derive(Clone, Debug, Default)]
pub struct Deformation {
    /// Lists of one bone's number and weight for each vertex: as many as any vertex has bones.
    pub influences: Vec<Vec<(u32, f32)>>,
    /// The shapes that it morphs toward.
    pub targets: Vec<Target>,
}

/// How far a morph weight of 1 moves each vertex.
#[derive(Clone, Debug, Default)]
pub struct Target {
    /// Added to the positions.
    pub positions: Vec<glam::Vec3>,
    /// Added to the normals.
    pub normals: Vec<glam::Vec3>,
    /// Added to the tangents.
    pub tangents: Vec<glam::Vec3>,
}

type Vectors = [Stored<f32>; 3];

/// A mesh as it was bound, which makes bent and morphed copies of itself.
#[derive(Clone, Debug)]
pub struct Deformer {
    pub(super) bound: Mesh,
    pub(super) influences: Vec<Vec<(Stored<u32>, Stored<f32>)>>,
    /// For each target, the groups that it moves, ascending, with the change in position, normal and tangent.
    pub(super) targets: Vec<Vec<(usize, [Vectors; 3])>>,
    /// The box around the vertices that each bone holds, and around those that none does.
    pub(super) bone_bounds: BTreeMap<Option<u32>, Bounds>,
    /// The box around each target's changes of position.
    pub(super) target_bounds: Vec<Bounds>,
    /// Made when they are first needed.
    pub(super) coarser: [OnceLock<Box<Option<Self>>>; COARSENINGS],
}

impl Deformer {
    /// Prepares geometry, as [`Mesh::try_new`] does. What `deformation` lacks is zero.
    pub fn new(geometry: &Geometry, deformation: &Deformation) -> Result<Self, GeometryError> {
        let (bound, sources) = Mesh::with_sources(geometry, Order::Spatial)?;
        let lists: Vec<_> =
            deformation.influences.iter().filter(|list| list.len() >= geometry.positions.len()).collect();
        let influences = lists.iter().map(|list| {
            regroup(&sources, list, |pairs| {
                (Stored(pairs.map(|pair| pair.0)), Stored(pairs.map(|pair| pair.1)))
            })
        });
        let targets = deformation.targets.par_iter().map(|target| {
            let changes = sources.iter().map(|group| {
                [&target.positions, &target.normals, &target.tangents].map(|list| {
                    let sound = |vertex: u32| list.get(vertex as usize).filter(|change| change.is_finite());
                    columns(group, |vertex| sound(vertex).map_or([0.0; 3], glam::Vec3::to_array))
                })
            });
            let moves =
                |changes: &[Vectors; 3]| changes.as_flattened().iter().any(|axis| axis.0 != [0.0; LANES]);
            changes.enumerate().filter(|(_, changes)| moves(changes)).collect()
        });
        let mut bone_bounds = BTreeMap::<_, Bounds>::new();
        for (vertex, &position) in geometry.positions.iter().enumerate().filter(|(_, at)| at.is_finite()) {
            let mut holders = lists.iter().map(|list| list[vertex]).filter(|&(_, weight)| weight > 0.0);
            let first = holders.next().map(|(bone, _)| bone);
            for bone in holders.map(|(bone, _)| Some(bone)).chain([first]) {
                let held = bone_bounds.entry(bone).or_default();
                *held = held.union(Bounds::around([position]));
            }
        }
        let target_bounds = deformation.targets.iter().map(|target| {
            let changes = target.positions.iter().copied().filter(|change| change.is_finite());
            Bounds::around(changes.chain([glam::Vec3::ZERO]))
        });
        Ok(Self {
            influences: influences.collect(),
            targets: targets.collect(),
            bone_bounds,
            target_bounds: target_bounds.collect(),
            coarser: Default::default(),
            bound,
        })
    }

    /// The mesh, morphed by a weight for each target and then bent by a matrix for each bone. A vertex
    /// that no bone holds stays where it is.
    pub fn apply(&self, bones: &[Mat4], weights: &[f32]) -> Mesh {
        // The spare bone stands for those that do not exist, and has no weight.
        let rows: Vec<Row> = bones.iter().chain([&Mat4::ZERO]).flat_map(Mat4::to_cols_array_2d).collect();
        let mut mesh = self.bound.clone();
        let (mut normals, mut tangents) = (mesh.normals.chunks_mut(SHARE), mesh.tangents.chunks_mut(SHARE));
        let shares =
            (0..).step_by(SHARE).zip(mesh.positions.chunks_mut(SHARE)).map(|(first, positions)| Share {
                first,
                positions,
                normals: normals.next().unwrap_or_default(),
                tangents: tangents.next().unwrap_or_default(),
            });
        shares.collect::<Vec<_>>().par_iter_mut().for_each(|share| {
            for (target, &weight) in self.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
                vectorized!(simd => share.morph(simd, target, weight));
            }
            if !bones.is_empty() {
                vectorized!(simd => share.bend(simd, &self.influences, &rows));
            }
        });
        mesh.refit();
        mesh
    }
}

/// One thread's groups of vertices.
struct Share<'a> {
    first: usize,
    positions: &'a mut [Vectors],
    normals: &'a mut [Vectors],
    tangents: &'a mut [[Stored<f32>; 4]],
}

impl Share<'_> {
    #[inline(always)]
    fn morph<S: Simd>(&mut self, simd: S, target: &[(usize, [Vectors; 3])], weight: f32) {
        for (group, [position, normal, tangent]) in
            &target[target.partition_point(|moved| moved.0 < self.first)..]
        {
            let group = group - self.first;
            let Some(stored) = self.positions.get_mut(group) else { break };
            store(load(simd, stored) + load(simd, position) * weight, stored);
            if let Some(stored) = self.normals.get_mut(group) {
                store(load(simd, stored) + load(simd, normal) * weight, stored);
            }
            if let Some(stored) = self.tangents.get_mut(group) {
                store(load(simd, stored) + load(simd, tangent) * weight, stored);
            }
        }
    }

    #[inline(always)]
    fn bend<S: Simd>(&mut self, simd: S, influences: &[Vec<(Stored<u32>, Stored<f32>)>], rows: &[Row]) {
        for (group, position) in self.positions.iter_mut().enumerate() {
            let mut blend = [Vec4::splat(simd, glam::Vec4::ZERO); 4];
            for list in influences {
                let (bones, weights) = &list[self.first + group];
                if weights.load(simd).simd_gt(0.0).any_true() {
                    let matrices = Records::new(rows, bones.load(simd).min(rows.len() as u32) << 2, 4);
                    for (column, sum) in blend.iter_mut().enumerate() {
                        let [x, y, z, w] = matrices.row(column);
                        *sum += Vec4::new(x, y, z, w) * weights.load(simd).at_least(0.0);
                    }
                }
            }
            // The last entry of a blend is the sum of its weights.
            let (is_held, scale) = (blend[3].w.simd_gt(0.0), 1.0 / blend[3].w);
            let x = select(is_held, blend[0].xyz() * scale, glam::Vec3::X);
            let y = select(is_held, blend[1].xyz() * scale, glam::Vec3::Y);
            let z = select(is_held, blend[2].xyz() * scale, glam::Vec3::Z);
            let offset = select(is_held, blend[3].xyz() * scale, glam::Vec3::ZERO);
            store(times([x, y, z], load(simd, position)) + offset, position);
            if let Some(normal) = self.normals.get_mut(group) {
                let turned = times([y.cross(z), z.cross(x), x.cross(y)], load(simd, normal));
                store(select(x.dot(y.cross(z)).simd_lt(0.0), -turned, turned).normalize(), normal);
            }
            if let Some(tangent) = self.tangents.get_mut(group) {
                store(times([x, y, z], load(simd, tangent)).normalize(), tangent);
            }
        }
    }
}

#[inline(always)]
fn times<S: Simd>([x, y, z]: [Vec3<S>; 3], vector: Vec3<S>) -> Vec3<S> {
    x * vector.x + y * vector.y + z * vector.z
}

#[inline(always)]
fn load<S: Simd>(simd: S, stored: &[Stored<f32>]) -> Vec3<S> {
    Vec3::new(stored[0].load(simd), stored[1].load(simd), stored[2].load(simd))
}

#[inline(always)]
fn store<S: Simd>(vector: Vec3<S>, stored: &mut [Stored<f32>]) {
    stored[0].store(vector.x);
    stored[1].store(vector.y);
    stored[2].store(vector.z);
}
