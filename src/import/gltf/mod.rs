//! glTF 2 and GLB, through the gltf crate.

mod accessor;
mod document;
mod material;
mod primitive;
mod scene;

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::path::Path;

use foldhash::HashMap;
use glam::{DMat4, DVec3};
use gltf::json::{self, Index};
use rayon::prelude::*;

use super::error::Cause;
use super::limits::{self, Budget};
use super::normals::{self, Surface};
use super::progress::{self, Progress};
use super::report::Report;
use super::shape::{self, Extent};
use crate::{Mesh, Model, Node, Part};
use document::Document;
use material::Look;
use primitive::Pose;
use scene::Scene;

/// A primitive to read. Nodes that share a mesh and do not deform it share these.
struct Job<'a> {
    mesh: Index<json::Mesh>,
    primitive: &'a json::mesh::Primitive,
    pose: usize,
    look: usize,
}

/// What a scene needs read, and where each job's result goes.
#[derive(Default)]
struct Plan<'a> {
    jobs: Vec<Job<'a>>,
    poses: Vec<Pose<'a>>,
    looks: Vec<Look>,
    instances: Vec<(usize, DMat4)>,
}

struct Built {
    mesh: Mesh,
    extent: Extent,
    skipped: usize,
}

pub(super) fn read(
    bytes: &[u8],
    path: &Path,
    report: &mut Report,
    progress: &Progress,
) -> Result<Model, Cause> {
    let document = Document::new(bytes, path, report)?;
    let mut plan = Plan::new(&document, report)?;
    material::add_textures(&mut plan.looks, &document, report, progress);
    let results: Vec<_> = plan.jobs.par_iter().map(|job| plan.build(job, &document, progress)).collect();
    progress.check()?;

    let (mut parts, mut places, mut first_fault) = (Vec::new(), Vec::new(), None);
    for (job, result) in plan.jobs.iter().zip(results) {
        let mut note = |count, kind, fault: String| {
            let fault = format!("mesh {}: {fault}", job.mesh);
            report.warn_times(count, kind, path, None, &fault);
            first_fault = first_fault.take().or((count > 0).then_some(fault));
        };
        let built =
            result.map_err(|cause| note(1, "primitive", format!("skipped a primitive, since {cause}"))).ok();
        places.push(built.and_then(|Built { mesh, extent, skipped }| {
            note(
                skipped,
                "vertex",
                "skipped a face whose vertex is absent, out of range or not finite".to_owned(),
            );
            (mesh.primitive_count() > 0).then(|| {
                parts.push(Part { mesh, material: plan.looks[job.look].material.clone() });
                (parts.len() - 1, extent)
            })
        }));
    }
    let instances = plan
        .instances
        .iter()
        .filter_map(|&(job, matrix)| places[job].map(|(part, extent)| (part, extent, matrix)));
    let (root, origin) = place(instances.collect(), path, report);
    match first_fault {
        _ if !root.children.is_empty() => Ok(Model { parts, root, origin }),
        Some(fault) => Err(format!("no geometry is sound ({fault}); export it again").into()),
        None => Err(shape::NO_GEOMETRY.into()),
    }
}

/// One node for each instance. Matrices are joined in `f64`, where far-off offsets cancel cleanly.
fn place(mut instances: Vec<(usize, Extent, DMat4)>, path: &Path, report: &mut Report) -> (Node, DVec3) {
    let listed = instances.len();
    instances.retain(|(_, extent, matrix)| {
        matrix.as_mat4().is_finite() && extent.corners(matrix).all(limits::is_sound)
    });
    report.warn_times(
        listed - instances.len(),
        "node",
        path,
        None,
        "skipped a node whose transform is out of range",
    );
    let origin =
        Extent::around(instances.iter().flat_map(|(_, extent, matrix)| extent.corners(matrix))).origin();
    let children = instances.iter().map(|(part, extent, matrix)| {
        let matrix = DMat4::from_translation(-origin) * *matrix * DMat4::from_translation(extent.origin());
        Node { parent_from_node: matrix.as_mat4(), parts: vec![*part], children: Vec::new() }
    });
    (Node { children: children.collect(), ..Node::default() }, origin)
}

impl<'a> Plan<'a> {
    fn new(document: &'a Document, report: &mut Report) -> Result<Self, Cause> {
        let scene = Scene::new(document)?;
        let mut plan = Self::default();
        let (mut known_jobs, mut known_looks) = (HashMap::default(), HashMap::default());
        let (stored, instances) = (Budget::primitives(), Budget::new(limits::INSTANCES, "instances"));
        let drawn = Budget::new(limits::DRAWN_PRIMITIVES, "triangles, lines and points over all instances");
        let posed = Budget::new(limits::INSTANCES, "joints");
        for &(index, node, world_from_node) in &scene.placements {
            let Some(mesh_index) = node.mesh else { continue };
            let mesh = document.get(mesh_index)?;
            instances.spend(mesh.primitives.len())?;
            let key = (mesh_index, (node.skin.is_some() || node.weights.is_some()).then_some(index));
            if let Entry::Vacant(slot) = known_jobs.entry(key) {
                let size: usize =
                    mesh.primitives.iter().map(|primitive| primitive::size(document, primitive)).sum();
                stored.spend(size)?;
                slot.insert((plan.jobs.len()..plan.jobs.len() + mesh.primitives.len(), size));
                for primitive in &mesh.primitives {
                    let look = *known_looks.entry(primitive.material).or_insert_with(|| {
                        plan.looks.push(Look::new(document, primitive.material, report));
                        plan.looks.len() - 1
                    });
                    plan.jobs.push(Job { mesh: mesh_index, primitive, pose: plan.poses.len(), look });
                }
                let joints =
                    node.skin.map(|skin| scene.joints(document, skin)).transpose()?.unwrap_or_default();
                posed.spend(joints.len())?;
                plan.poses.push(Pose {
                    morph_weights: node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default(),
                    joints,
                });
            }
            let (jobs, size): &(Range<usize>, usize) = &known_jobs[&key];
            drawn.spend(*size)?;
            // Only its joints place a skinned mesh.
            let matrix = if node.skin.is_some() { DMat4::IDENTITY } else { world_from_node };
            plan.instances.extend(jobs.clone().map(|job| (job, matrix)));
        }
        Ok(plan)
    }

    fn build(&self, job: &Job, document: &Document, progress: &Progress) -> Result<Built, Cause> {
        progress.advance(progress::PARSING / self.jobs.len() as f32)?;
        let (shape, skipped) =
            primitive::read(document, job.primitive, &self.poses[job.pose], &self.looks[job.look])?;
        let extent = Extent::around(shape.positions.iter().copied());
        let mut surface = [shape.narrow(extent.origin())];
        // Without normals, glTF asks for flat shading.
        if !surface[0].geometry.normals.is_empty() {
            normals::complete(&mut surface, progress)?;
        }
        let [Surface { geometry, .. }] = &surface;
        let mesh = if geometry.indices.is_empty() { Mesh::default() } else { Mesh::new(geometry) };
        Ok(Built { mesh, extent, skipped })
    }
}
