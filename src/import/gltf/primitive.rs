//! The geometry of one glTF primitive.

use std::sync::Arc;

use glam::{DVec3, DVec4, Vec2, Vec3};
use serde_json::Value;

use super::accessor::Accessor;
use super::document::Document;
use super::json::{list, whole};
use super::material::{Look, displayed};
use crate::Topology;
use crate::import::error::Cause;
use crate::import::rigging::Flex;
use crate::import::shape::{Extras, Shape};
use crate::import::{limits, polygon};
use crate::mesh::{Deformation, Target};
use crate::model::rig::Bone;

const TRIANGLES: usize = 4;

/// The node that carries a mesh.
pub(super) struct Carrier {
    pub node: usize,
    /// Empty if there is no skin.
    pub bones: Arc<[Bone]>,
    /// Whether its morph weights are ever other than 0.
    pub morphs: bool,
    /// A node does not move a skinned mesh, but if it is mirrored the clockwise side is still the front.
    pub is_mirrored: bool,
}

impl Carrier {
    pub fn skins(&self, primitive: &Value) -> bool {
        !self.bones.is_empty() && whole(&primitive["attributes"]["JOINTS_0"]).is_some()
    }
}

struct Vertices<'a> {
    document: &'a Document<'a>,
    primitive: &'a Value,
    /// The items of each attribute that the primitive uses, ascending.
    used: Vec<u32>,
}

/// At least as many as the primitive's triangles, lines or points, without reading them.
pub(super) fn size(document: &Document, primitive: &Value) -> usize {
    let counted = [&primitive["indices"], &primitive["attributes"]["POSITION"]];
    let count = counted
        .into_iter()
        .find_map(|index| Accessor::new(document, index).ok())
        .map_or(0, |found| found.count);
    if whole(&primitive["mode"]).unwrap_or(TRIANGLES) == TRIANGLES { count / 3 } else { count }
}

/// The shape, and how many of its triangles, lines or points were unsound and left out.
pub(super) fn read(
    document: &Document,
    primitive: &Value,
    carrier: &Carrier,
    look: Look,
) -> Result<(Shape, usize), Cause> {
    let count = Accessor::optional(document, &primitive["attributes"]["POSITION"])?
        .ok_or("it has no positions")?
        .count;
    let order: Vec<u32> = match Accessor::optional(document, &primitive["indices"])? {
        Some(indices) => (0..indices.count).map(|item| indices.get(item, [0.0])[0] as u32).collect(),
        None => (0..count as u32).collect(),
    };
    let (topology, mut indices) = assemble(whole(&primitive["mode"]).unwrap_or(TRIANGLES), order)?;
    let listed = indices.len().div_ceil(topology.corners());
    retain(&mut indices, topology, |index| index < count);
    let vertices = Vertices { document, primitive, used: renumber(&mut indices, count) };

    let mut positions = vertices.attribute("POSITION", [0.0; 3], DVec3::from_array)?;
    let normals = vertices.attribute("NORMAL", [0.0; 3], vector)?;
    for position in positions.iter_mut().filter(|position| !limits::is_sound(**position)) {
        *position = DVec3::NAN;
    }
    retain(&mut indices, topology, |index| !positions[index].is_nan());

    let uv_set = |set: usize| {
        let is_used = set == 0 || look.uv_sets >> set & 1 == 1;
        if is_used {
            vertices
                .attribute(&format!("TEXCOORD_{set}"), [0.0; 2], |[u, v]| Vec2::new(u as f32, 1.0 - v as f32))
        } else {
            Ok(Vec::new())
        }
    };
    let (uvs, more_uvs) =
        (uv_set(0)?, (1..=(look.uv_sets | 1).ilog2() as usize).map(uv_set).collect::<Result<_, _>>()?);
    let mut tangents = Vec::new();
    if look.needs_tangents && !normals.is_empty() {
        tangents = vertices.attribute("TANGENT", [1.0; 4], |tangent| DVec4::from_array(tangent).as_vec4())?;
    }
    let extras = Extras {
        more_uvs,
        flex: vertices.flex(carrier, !tangents.is_empty())?,
        tangents,
        variants: Vec::new(),
    };
    let colours = vertices.attribute("COLOR_0", [1.0; 4], |colour| {
        let colour = displayed(DVec4::from_array(colour));
        if look.is_opaque { colour.with_w(1.0) } else { colour }
    })?;
    let skipped = listed - indices.len() / topology.corners();
    Ok((Shape { topology, positions, normals, uvs, colours, indices, extras, ..Shape::default() }, skipped))
}

fn vector(numbers: [f64; 3]) -> Vec3 {
    DVec3::from_array(numbers).as_vec3()
}

fn assemble(mode: usize, order: Vec<u32>) -> Result<(Topology, Vec<u32>), Cause> {
    let joined = |ends: &[u32]| ends.windows(2).flatten().copied().collect();
    Ok(match mode {
        0 => (Topology::Points, order),
        1 => (Topology::Lines, order),
        2 => (Topology::Lines, joined(&[&order, &order[..order.len().min(1)]].concat())),
        3 => (Topology::Lines, joined(&order)),
        TRIANGLES => (Topology::Triangles, order),
        5 => (Topology::Triangles, polygon::strip(&order).collect()),
        6 => (Topology::Triangles, polygon::fan(&order).collect()),
        _ => return Err("its mode is unknown".into()),
    })
}

/// Keeps the whole primitives whose vertices are all sound.
fn retain(indices: &mut Vec<u32>, topology: Topology, is_sound: impl Fn(usize) -> bool) {
    let all_sound = |indices: &[u32]| indices.iter().all(|&index| is_sound(index as usize));
    if !(indices.len().is_multiple_of(topology.corners()) && all_sound(indices)) {
        *indices = indices
            .chunks_exact(topology.corners())
            .filter(|corners| all_sound(corners))
            .flatten()
            .copied()
            .collect();
    }
}

/// Lists the vertices to read, and makes the indices refer to that list. Many small primitives may
/// share one long array.
fn renumber(indices: &mut [u32], count: usize) -> Vec<u32> {
    if count <= indices.len() {
        return (0..count as u32).collect();
    }
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|other| other < index) as u32);
    used
}

impl Vertices<'_> {
    /// Empty if the primitive has no such attribute.
    fn attribute<T, const N: usize>(
        &self,
        name: &str,
        absent: [f64; N],
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Cause> {
        self.gather(&self.primitive["attributes"], name, absent, convert)
    }

    fn gather<T, const N: usize>(
        &self,
        attributes: &Value,
        name: &str,
        absent: [f64; N],
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Cause> {
        let index = &attributes[name];
        let Some(mut accessor) = Accessor::optional(self.document, index)? else { return Ok(Vec::new()) };
        // Whole colours can only be fractions, whatever the flag says.
        accessor.normalized |= name == "COLOR_0";
        if self.used.last().is_some_and(|&last| last as usize >= accessor.count) {
            return Err(format!("accessor {index} has fewer items than there are positions").into());
        }
        Ok(self.used.iter().map(|&item| convert(accessor.get(item as usize, absent))).collect())
    }

    fn flex(&self, carrier: &Carrier, has_tangents: bool) -> Result<Option<Box<Flex>>, Cause> {
        let (mut deformation, is_skinned) = (Deformation::default(), carrier.skins(self.primitive));
        let targets = list(&self.primitive["targets"]).iter().filter(|_| carrier.morphs);
        limits::MORPHED_VERTICES.check(targets.clone().count().saturating_mul(self.used.len()))?;
        for target in targets {
            let changes = |name| self.gather(target, name, [0.0; 3], vector);
            let tangents = if has_tangents { changes("TANGENT")? } else { Vec::new() };
            deformation.targets.push(Target {
                positions: changes("POSITION")?,
                normals: changes("NORMAL")?,
                tangents,
            });
        }
        for set in (0..)
            .take_while(|set| is_skinned && !self.primitive["attributes"][format!("JOINTS_{set}")].is_null())
        {
            let bones =
                self.attribute(&format!("JOINTS_{set}"), [0.0; 4], |bones| bones.map(|bone| bone as u32))?;
            let weights = self.attribute(&format!("WEIGHTS_{set}"), [0.0; 4], |weights| {
                weights.map(|weight| weight as f32)
            })?;
            let influence = |which: usize| {
                bones.iter().zip(&weights).map(|(bones, weights)| (bones[which], weights[which])).collect()
            };
            deformation.influences.extend((0..4).map(influence));
        }
        let bones = if is_skinned { carrier.bones.clone() } else { Arc::default() };
        let is_mirrored = is_skinned && carrier.is_mirrored;
        Ok((is_skinned || !deformation.targets.is_empty())
            .then(|| Flex { deformation, bones, joint: carrier.node, is_mirrored }.into()))
    }
}
