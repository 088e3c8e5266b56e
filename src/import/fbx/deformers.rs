//! Skins and blend shapes.

use std::sync::Arc;

use glam::Vec3;
use ufbx::{BlendChannel, BlendShape, Mesh, Node, SkinDeformer};

use super::convert::{number, transform, vector};
use crate::import::error::Cause;
use crate::import::limits;
use crate::import::rigging::Flex;
use crate::import::shape::Shape;
use crate::mesh::{Deformation, Target};
use crate::model::rig::Bone;

/// A vertex keeps its strongest bones.
const MAX_INFLUENCES: usize = 8;

/// How much of the limits a file has used.
#[derive(Default)]
pub(super) struct Spent {
    meshes_and_bones: usize,
    morphed_vertices: usize,
}

pub(super) fn skin(mesh: &Mesh) -> Option<&SkinDeformer> {
    mesh.skin_deformers.iter().map(|skin| &**skin).find(|skin| !skin.clusters.is_empty())
}

/// Each channel passes through one or more shapes, and each of those is a morph target.
pub(super) fn channels(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

/// Gives the shapes of a node's mesh what moves their vertices.
pub(super) fn attach(
    shapes: &mut [(Shape, usize)],
    node: &Node,
    mesh: &Mesh,
    morphs: bool,
    spent: &mut Spent,
) -> Result<(), Cause> {
    let (joint, skin) = (number(&node.element), skin(mesh));
    let bones: Arc<[Bone]> = skin.map(|skin| bones(skin, node)).unwrap_or_default();
    limits::MESHES.spend(&mut spent.meshes_and_bones, shapes.len() + bones.len())?;
    if skin.is_none() && !morphs {
        return Ok(());
    }
    let mut deformations: Vec<_> = shapes
        .iter()
        .map(|(shape, _)| Deformation {
            influences: skin.map(|skin| influences(skin, &shape.sources)).unwrap_or_default(),
            targets: Vec::new(),
        })
        .collect();
    let vertices = mesh.num_vertices.max(shapes.iter().map(|(shape, _)| shape.sources.len()).sum());
    for key in channels(mesh).filter(|_| morphs).flat_map(|channel| &channel.keyframes) {
        limits::MORPHED_VERTICES.spend(&mut spent.morphed_vertices, vertices)?;
        let [positions, normals] = [&key.shape.position_offsets, &key.shape.normal_offsets]
            .map(|offsets| spread(&key.shape, offsets, mesh));
        for ((shape, _), deformation) in shapes.iter().zip(&mut deformations) {
            let (positions, normals) = (pick(&positions, &shape.sources), pick(&normals, &shape.sources));
            deformation.targets.push(Target { positions, normals, tangents: Vec::new() });
        }
    }
    let first_bone = skin.and_then(|skin| skin.clusters.first());
    let is_mirrored =
        first_bone.is_some_and(|bone| transform(&bone.geometry_to_world).matrix3.determinant() < 0.0);
    for ((shape, _), deformation) in shapes.iter_mut().zip(deformations) {
        shape.extras.flex = Some(Flex { deformation, bones: bones.clone(), joint, is_mirrored }.into());
    }
    Ok(())
}

/// The last is the node itself, which holds the vertices that no other does.
fn bones(skin: &SkinDeformer, node: &Node) -> Arc<[Bone]> {
    let given = skin
        .clusters
        .iter()
        .map(|cluster| (cluster.bone_node.as_deref().unwrap_or(node), &cluster.geometry_to_bone));
    let bone = |(node, matrix): (&Node, _)| Bone {
        joint: number(&node.element),
        joint_from_mesh: transform(matrix),
    };
    given.chain([(node, &node.geometry_to_node)]).map(bone).collect()
}

/// ufbx sorts each vertex's weights from the strongest down.
fn influences(skin: &SkinDeformer, vertices: &[u32]) -> Vec<Vec<(u32, f32)>> {
    let influence = |vertex: u32, rank: u32| {
        let held = skin.vertices.get(vertex as usize).filter(|held| rank < held.num_weights);
        let given = held.and_then(|held| skin.weights.get((held.weight_begin + rank) as usize));
        let sound =
            given.map(|given| (given.cluster_index, given.weight as f32)).filter(|given| given.1.is_normal());
        sound.unwrap_or((skin.clusters.len() as u32, f32::from(rank == 0)))
    };
    let ranks = 0..skin.max_weights_per_vertex.clamp(1, MAX_INFLUENCES) as u32;
    ranks.map(|rank| vertices.iter().map(|&vertex| influence(vertex, rank)).collect()).collect()
}

/// An offset for each of the mesh's vertices, or none at all.
fn spread(shape: &BlendShape, offsets: &[ufbx::Vec3], mesh: &Mesh) -> Vec<Vec3> {
    let mut all = vec![Vec3::ZERO; if offsets.is_empty() { 0 } else { mesh.num_vertices }];
    for (index, (&vertex, &offset)) in shape.offset_vertices.iter().zip(offsets).enumerate() {
        let offset = vector(offset) * shape.offset_weights.get(index).unwrap_or(&1.0);
        if let Some(slot) = all.get_mut(vertex as usize).filter(|_| limits::is_sound(offset)) {
            *slot = offset.as_vec3();
        }
    }
    all
}

/// The offsets of these vertices, or none if all are zero.
fn pick(offsets: &[Vec3], vertices: &[u32]) -> Vec<Vec3> {
    let picked = vertices.iter().filter_map(|&vertex| offsets.get(vertex as usize).copied());
    if picked.clone().all(|offset| offset == Vec3::ZERO) { Vec::new() } else { picked.collect() }
}
