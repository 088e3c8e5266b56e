//! Where a glTF file puts its nodes.

use std::sync::Arc;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};
use serde_json::Value;

use super::accessor::Accessor;
use super::document::Document;
use super::json::{float, list, numbers, whole};
use crate::import::error::Cause;
use crate::import::limits;
use crate::model::rig::{Bone, Joint};

/// The numbers in one of a node's, scene's or skin's lists of nodes.
pub(super) fn indices(nodes: &Value) -> Vec<usize> {
    list(nodes).iter().filter_map(whole).collect()
}

/// The node at rest, apart from its parent and its mesh.
pub(super) fn joint(node: &Value) -> Joint {
    if node["matrix"].is_array() {
        return Joint::from_transform(affine(numbers(&node["matrix"], DMat4::IDENTITY.to_cols_array())));
    }
    let rotation = numbers(&node["rotation"], DVec4::W.into());
    compose(numbers(&node["translation"], [0.0; 3]), rotation, numbers(&node["scale"], [1.0; 3]))
}

fn affine(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}

fn compose(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> Joint {
    let rotation = DQuat::from_vec4(DVec4::from(rotation).normalize_or(DVec4::W));
    Joint::new(DVec3::from(scale), rotation, DVec3::from(translation))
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
        .parent_from_joint()
    };
    Ok(count.map(|count| (0..count).map(place)))
}

/// Every node as a joint. Those of a skin may stand outside the scene that is shown.
pub(super) fn joints(document: &Document) -> Result<Vec<Joint>, Cause> {
    let (mut joints, mut parents) = (Vec::new(), vec![None; document.nodes.len()]);
    for index in 0..document.nodes.len() {
        let node = document.node(index)?;
        for child in indices(&node["children"]) {
            parents.get_mut(child).map(|parent| parent.get_or_insert(index));
        }
        let (mut joint, mesh) = (joint(&node), document.get("meshes", &node["mesh"]).unwrap_or(&Value::Null));
        let weights = if node["weights"].is_array() { &node["weights"] } else { &mesh["weights"] };
        joint.weights = (0..list(&mesh["primitives"][0]["targets"]).len())
            .map(|target| float(&weights[target], 0.0))
            .collect();
        joints.push(joint);
    }
    joints.iter_mut().zip(parents).for_each(|(joint, parent)| joint.parent = parent);
    Ok(joints)
}

pub(super) fn bones(document: &Document, skin: &Value, spent: &mut usize) -> Result<Arc<[Bone]>, Cause> {
    let skin = document.get("skins", skin)?;
    let (binds, identity) =
        (Accessor::optional(document, &skin["inverseBindMatrices"])?, DMat4::IDENTITY.to_cols_array());
    limits::MESHES.spend(spent, list(&skin["joints"]).len())?;
    let bones = indices(&skin["joints"]).into_iter().enumerate().map(|(number, joint)| {
        document.nodes.get(joint).ok_or_else(|| format!("node {joint} does not exist"))?;
        let bind = binds
            .as_ref()
            .filter(|binds| number < binds.count)
            .map_or(identity, |binds| binds.get(number, identity));
        Ok(Bone { joint, joint_from_mesh: affine(bind) })
    });
    bones.collect()
}
