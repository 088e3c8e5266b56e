//! The geometry of one glTF primitive.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec3};
use serde_json::Value;

use super::accessor::Accessor;
use super::document::Document;
use super::json::{list, whole};
use super::material::{Look, displayed};
use crate::Topology;
use crate::import::error::Cause;
use crate::import::shape::Shape;
use crate::import::{limits, polygon};

const TRIANGLES: usize = 4;

/// What moves a mesh's vertices before its node does.
pub(super) struct Deformation<'a> {
    /// One for each morph target.
    pub weights: &'a [Value],
    /// Empty if there is no skin.
    pub joints: Vec<DMat4>,
    /// A node does not move a skinned mesh, but if it is mirrored the clockwise side is still the front.
    pub is_mirrored: bool,
}

impl Deformation<'_> {
    pub fn skins(&self, primitive: &Value) -> bool {
        !self.joints.is_empty() && whole(&primitive["attributes"]["JOINTS_0"]).is_some()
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
    deformation: &Deformation,
    look: &Look,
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
    let mut normals = vertices.attribute("NORMAL", [0.0; 3], DVec3::from_array)?;
    vertices.morph(deformation.weights, &mut positions, &mut normals)?;
    if deformation.skins(primitive) {
        vertices.skin(&deformation.joints, &mut positions, &mut normals)?;
        if deformation.is_mirrored && topology == Topology::Triangles {
            indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
    }
    for position in positions.iter_mut().filter(|position| !limits::is_sound(**position)) {
        *position = DVec3::NAN;
    }
    retain(&mut indices, topology, |index| !positions[index].is_nan());

    let uvs = vertices.attribute(&format!("TEXCOORD_{}", look.uv_set), [0.0; 2], |uv| {
        look.texture_from_uv.transform_point2(DVec2::from_array(uv).as_vec2())
    })?;
    let colours = vertices.attribute("COLOR_0", [1.0; 4], |colour| {
        let colour = displayed(DVec4::from_array(colour));
        if look.is_opaque { colour.with_w(1.0) } else { colour }
    })?;
    let normals: Vec<Vec3> = normals.iter().map(|normal| normal.as_vec3()).collect();
    let skipped = listed - indices.len() / topology.corners();
    Ok((Shape { topology, positions, normals, uvs, colours, indices, ..Shape::default() }, skipped))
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

    fn morph(&self, weights: &[Value], positions: &mut [DVec3], normals: &mut [DVec3]) -> Result<(), Cause> {
        let weights = weights.iter().map(|weight| weight.as_f64().unwrap_or(0.0));
        for (target, weight) in
            list(&self.primitive["targets"]).iter().zip(weights).filter(|pair| pair.1 != 0.0)
        {
            for (values, name) in [(&mut *positions, "POSITION"), (&mut *normals, "NORMAL")] {
                let moves = self.gather(target, name, [0.0; 3], DVec3::from_array)?;
                values.iter_mut().zip(moves).for_each(|(value, by)| *value += by * weight);
            }
        }
        Ok(())
    }

    fn skin(&self, joints: &[DMat4], positions: &mut [DVec3], normals: &mut [DVec3]) -> Result<(), Cause> {
        let mut blends = vec![DMat4::ZERO; positions.len()];
        for set in (0..).take_while(|set| !self.primitive["attributes"][format!("JOINTS_{set}")].is_null()) {
            let numbers =
                self.attribute(&format!("JOINTS_{set}"), [0.0; 4], |numbers| numbers.map(|n| n as usize))?;
            let weights = self.attribute(&format!("WEIGHTS_{set}"), [0.0; 4], |weights| weights)?;
            for ((blend, numbers), weights) in blends.iter_mut().zip(numbers).zip(weights) {
                for (number, weight) in numbers.into_iter().zip(weights) {
                    *blend += joints.get(number).map_or(DMat4::ZERO, |&joint| joint * weight);
                }
            }
        }
        // The last entry of a blend is the sum of its weights.
        for (vertex, blend) in blends.into_iter().enumerate().filter(|(_, blend)| blend.w_axis.w > 0.0) {
            positions[vertex] = (blend * positions[vertex].extend(1.0)).truncate() / blend.w_axis.w;
            if let Some(normal) = normals.get_mut(vertex) {
                *normal = (DMat3::from_mat4(blend).inverse().transpose() * *normal).normalize_or_zero();
            }
        }
        Ok(())
    }
}
