//! Where a glTF file puts its nodes.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};
use serde_json::Value;

use super::accessor::Accessor;
use super::document::Document;
use super::json::{list, numbers, whole};
use crate::import::error::Cause;
use crate::import::limits;

/// The numbers in one of a node's, scene's or skin's lists of nodes.
pub(super) fn indices(nodes: &Value) -> Vec<usize> {
    list(nodes).iter().filter_map(whole).collect()
}

pub(super) fn parent_from(node: &Value) -> DAffine3 {
    if node["matrix"].is_array() {
        return affine(numbers(&node["matrix"], DMat4::IDENTITY.to_cols_array()));
    }
    let rotation = numbers(&node["rotation"], DVec4::W.into());
    compose(numbers(&node["translation"], [0.0; 3]), rotation, numbers(&node["scale"], [1.0; 3]))
}

fn affine(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}

fn compose(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> DAffine3 {
    let rotation = DQuat::from_vec4(DVec4::from(rotation).normalize_or(DVec4::W));
    DAffine3::from_scale_rotation_translation(DVec3::from(scale), rotation, DVec3::from(translation))
}

/// Where `EXT_mesh_gpu_instancing` puts each copy of a node's mesh, if it does.
pub(super) fn copies<'a>(
    document: &'a Document,
    node: &Value,
) -> Result<Option<impl ExactSizeIterator<Item = DAffine3> + use<'a>>, Cause> {
    let attribute = |name: &str| {
        Accessor::optional(document, &node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"][name])
    };
    let (translations, rotations, scales) =
        (attribute("TRANSLATION")?, attribute("ROTATION")?, attribute("SCALE")?);
    let count =
        [&translations, &rotations, &scales].into_iter().flatten().map(|accessor| accessor.count).min();
    fn at<const N: usize>(accessor: &Option<Accessor>, copy: usize, absent: [f64; N]) -> [f64; N] {
        accessor.as_ref().map_or(absent, |accessor| accessor.get(copy, absent))
    }
    let place = move |copy| {
        compose(
            at(&translations, copy, [0.0; 3]),
            at(&rotations, copy, DVec4::W.into()),
            at(&scales, copy, [1.0; 3]),
        )
    };
    Ok(count.map(|count| (0..count).map(place)))
}

/// Every node's place in the scene, and which have no parent. Joints may stand outside the scene that is shown.
#[derive(Default)]
pub(super) struct Skeleton {
    pub tops: Vec<usize>,
    world_from_node: Vec<DAffine3>,
}

impl Skeleton {
    pub fn new(document: &Document) -> Result<Self, Cause> {
        let nodes = (0..document.nodes.len()).map(|index| document.node(index));
        let (mut world_from_node, mut children): (Vec<_>, Vec<_>) = nodes
            .map(|node| node.map(|node| (parent_from(&node), indices(&node["children"]))))
            .collect::<Result<_, _>>()?;
        let mut is_unplaced = vec![false; children.len()];
        for &child in children.iter().flatten().filter(|&&child| child < children.len()) {
            is_unplaced[child] = true;
        }
        let tops: Vec<_> = (0..children.len()).filter(|&node| !is_unplaced[node]).collect();
        let mut stack = tops.clone();
        while let Some(parent) = stack.pop() {
            for child in std::mem::take(&mut children[parent]) {
                if is_unplaced.get_mut(child).is_some_and(std::mem::take) {
                    world_from_node[child] = world_from_node[parent] * world_from_node[child];
                    stack.push(child);
                }
            }
        }
        Ok(Self { tops, world_from_node })
    }

    pub fn is_mirrored(&self, node: usize) -> bool {
        self.world_from_node.get(node).is_some_and(|transform| transform.matrix3.determinant() < 0.0)
    }

    /// For each joint of a skin, the matrix from the mesh to the scene in the rest pose.
    pub fn joints(&self, document: &Document, skin: &Value, spent: &mut usize) -> Result<Vec<DMat4>, Cause> {
        let skin = document.get("skins", skin)?;
        let (binds, identity) =
            (Accessor::optional(document, &skin["inverseBindMatrices"])?, DMat4::IDENTITY.to_cols_array());
        limits::MESHES.spend(spent, list(&skin["joints"]).len())?;
        let matrices = indices(&skin["joints"]).into_iter().enumerate().map(|(number, joint)| {
            let world_from_joint =
                self.world_from_node.get(joint).ok_or_else(|| format!("node {joint} does not exist"))?;
            let bind = binds
                .as_ref()
                .filter(|binds| number < binds.count)
                .map_or(identity, |binds| binds.get(number, identity));
            Ok((*world_from_joint * affine(bind)).into())
        });
        matrices.collect()
    }
}
