//! Where a glTF scene puts its nodes.

use glam::{DMat4, DQuat, DVec4, Mat4, Vec3, Vec4};
use gltf::json::{self, Index};

use super::accessor::Accessor;
use super::document::Document;
use crate::import::error::Cause;
use crate::import::limits::{self, Budget};

pub(super) struct Scene<'a> {
    /// Each node that has a mesh, with the matrix that takes it to the scene.
    pub placements: Vec<(Index<json::Node>, &'a json::Node, DMat4)>,
    /// That matrix for every node, since joints may stand outside the scene.
    world_from_node: Vec<DMat4>,
}

impl<'a> Scene<'a> {
    /// The scene that the file asks for, else its first with any nodes, else all its nodes.
    pub fn new(document: &'a Document) -> Result<Self, Cause> {
        let root = &document.root;
        let mut is_top = vec![true; root.nodes.len()];
        for &child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
            document.get(child)?;
            is_top[child.value()] = false;
        }
        let tops: Vec<_> =
            (0..).zip(is_top).filter(|&(_, is_top)| is_top).map(|(node, _)| Index::new(node)).collect();
        let mut world_from_node = vec![DMat4::IDENTITY; root.nodes.len()];
        if !root.skins.is_empty() {
            walk(document, &tops, |index, _, matrix| world_from_node[index.value()] = matrix)?;
        }
        let mut scenes = root.scene.and_then(|scene| root.get(scene)).into_iter().chain(&root.scenes);
        let shown = scenes.find(|scene| !scene.nodes.is_empty()).map_or(&tops, |scene| &scene.nodes);
        let mut placements = Vec::new();
        walk(document, shown, |index, node, matrix| {
            placements.extend(node.mesh.map(|_| (index, node, matrix)))
        })?;
        Ok(Self { placements, world_from_node })
    }

    /// For each joint of a skin, the matrix from the mesh to the scene in the rest pose.
    pub fn joints(&self, document: &Document, skin: Index<json::Skin>) -> Result<Vec<DMat4>, Cause> {
        let skin = document.get(skin)?;
        let binds = skin.inverse_bind_matrices.map(|binds| Accessor::new(document, binds)).transpose()?;
        let matrices = skin.joints.iter().enumerate().map(|(number, &joint)| {
            document.get(joint)?;
            let identity = DMat4::IDENTITY.to_cols_array();
            let bind = binds
                .as_ref()
                .filter(|binds| number < binds.count)
                .map_or(identity, |binds| binds.get(number, identity));
            Ok(self.world_from_node[joint.value()] * DMat4::from_cols_array(&bind))
        });
        matrices.collect()
    }
}

/// Keeps its own stack, so that depth costs nothing.
fn walk<'a>(
    document: &'a Document,
    tops: &[Index<json::Node>],
    mut visit: impl FnMut(Index<json::Node>, &'a json::Node, DMat4),
) -> Result<(), Cause> {
    let budget = Budget::new(limits::INSTANCES, "nodes");
    let mut stack = vec![(tops.iter(), DMat4::IDENTITY)];
    let mut path: Vec<usize> = Vec::new();
    let mut is_on_path = vec![false; document.root.nodes.len()];
    while let Some((siblings, world_from_parent)) = stack.last_mut() {
        let Some(&index) = siblings.next() else {
            stack.pop();
            path.pop().into_iter().for_each(|parent| is_on_path[parent] = false);
            continue;
        };
        let node = document.get(index)?;
        if std::mem::replace(&mut is_on_path[index.value()], true) {
            return Err(format!(
                "node {index} is its own ancestor; export the file again without that cycle"
            )
            .into());
        }
        budget.spend(1)?;
        let world_from_node = *world_from_parent * parent_from(node);
        visit(index, node, world_from_node);
        path.push(index.value());
        stack.push((node.children.as_deref().unwrap_or_default().iter(), world_from_node));
    }
    Ok(())
}

fn parent_from(node: &json::Node) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix).as_dmat4();
    }
    let rotation = node.rotation.and_then(|rotation| Vec4::from_array(rotation.0).as_dvec4().try_normalize());
    DMat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from_array).as_dvec3(),
        DQuat::from_vec4(rotation.unwrap_or(DVec4::W)),
        node.translation.map_or(Vec3::ZERO, Vec3::from_array).as_dvec3(),
    )
}
