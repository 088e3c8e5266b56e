//! The geometry of one glTF primitive.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::accessor::Accessor;
use super::document::{Document, valid};
use super::material::{Look, displayed};
use crate::import::error::Cause;
use crate::import::limits;
use crate::import::polygon;
use crate::import::shape::Shape;
use crate::{Blend, Topology};

/// What moves a mesh's vertices before its node does.
pub(super) struct Pose<'a> {
    pub morph_weights: &'a [f32],
    /// Empty if there is no skin.
    pub joints: Vec<DMat4>,
}

struct Vertices<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    /// The items of each attribute that the primitive uses, ascending.
    used: Vec<u32>,
}

/// At least as many as the primitive's triangles, lines or points, without reading them.
pub(super) fn size(document: &Document, primitive: &Primitive) -> usize {
    let counted =
        primitive.indices.or(primitive.attributes.get(&Checked::Valid(Semantic::Positions)).copied());
    let count =
        counted.and_then(|index| Accessor::new(document, index).ok()).map_or(0, |accessor| accessor.count);
    if valid(primitive.mode) == Some(Mode::Triangles) { count / 3 } else { count }
}

/// The shape, and how many of its triangles, lines or points were unsound and left out.
pub(super) fn read(
    document: &Document,
    primitive: &Primitive,
    pose: &Pose,
    look: &Look,
) -> Result<(Shape, usize), Cause> {
    let positions =
        primitive.attributes.get(&Checked::Valid(Semantic::Positions)).ok_or("it has no positions")?;
    let count = Accessor::new(document, *positions)?.count;
    let order: Vec<u32> = match primitive.indices {
        Some(indices) => {
            let indices = Accessor::new(document, indices)?;
            (0..indices.count).map(|item| indices.get(item, [0.0])[0] as u32).collect()
        }
        None => (0..count as u32).collect(),
    };
    let (topology, mut indices) = assemble(valid(primitive.mode).ok_or("its mode is unknown")?, order);
    let listed = indices.len().div_ceil(topology.corners());
    retain(&mut indices, topology, |index| index < count);
    let vertices = Vertices { document, primitive, used: renumber(&mut indices, count) };

    let mut positions = vertices.attribute(Semantic::Positions, [0.0; 3], DVec3::from_array)?;
    let mut normals = vertices.attribute(Semantic::Normals, [0.0; 3], DVec3::from_array)?;
    vertices.morph(pose.morph_weights, &mut positions, &mut normals)?;
    vertices.skin(&pose.joints, &mut positions, &mut normals)?;
    positions
        .iter_mut()
        .filter(|position| !limits::is_sound(**position))
        .for_each(|position| *position = DVec3::NAN);
    retain(&mut indices, topology, |index| !positions[index].is_nan());

    let uvs = vertices.attribute(Semantic::TexCoords(look.uv_set), [0.0; 2], |uv| {
        look.texture_from_uv.transform_point2(DVec2::from_array(uv).as_vec2())
    })?;
    let colours = vertices.attribute(Semantic::Colors(0), [1.0; 4], |colour| {
        let colour = displayed(DVec4::from_array(colour).as_vec4());
        if look.material.blend == Blend::Opaque { colour.with_w(1.0) } else { colour }
    })?;
    let normals: Vec<Vec3> = normals.iter().map(|normal| normal.as_vec3()).collect();
    let skipped = listed - indices.len() / topology.corners();
    Ok((Shape { topology, positions, normals, uvs, colours, indices, ..Shape::default() }, skipped))
}

fn assemble(mode: Mode, mut order: Vec<u32>) -> (Topology, Vec<u32>) {
    if mode == Mode::LineLoop {
        order.extend(order.first().copied());
    }
    match mode {
        Mode::Points => (Topology::Points, order),
        Mode::Lines => (Topology::Lines, order),
        Mode::LineLoop | Mode::LineStrip => (Topology::Lines, order.windows(2).flatten().copied().collect()),
        Mode::Triangles => (Topology::Triangles, order),
        Mode::TriangleStrip => (Topology::Triangles, polygon::strip(&order).collect()),
        Mode::TriangleFan => (Topology::Triangles, polygon::fan(&order).collect()),
    }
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
        semantic: Semantic,
        absent: [f64; N],
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Cause> {
        self.gather(self.primitive.attributes.get(&Checked::Valid(semantic)).copied(), absent, convert)
    }

    fn gather<T, const N: usize>(
        &self,
        index: Option<Index<json::Accessor>>,
        absent: [f64; N],
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Cause> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let accessor = Accessor::new(self.document, index)?;
        if self.used.last().is_some_and(|&last| last as usize >= accessor.count) {
            return Err(format!("accessor {index} has fewer items than there are positions").into());
        }
        Ok(self.used.iter().map(|&item| convert(accessor.get(item as usize, absent))).collect())
    }

    fn morph(&self, weights: &[f32], positions: &mut [DVec3], normals: &mut [DVec3]) -> Result<(), Cause> {
        let targets =
            self.primitive.targets.iter().flatten().zip(weights).filter(|(_, weight)| **weight != 0.0);
        for (target, &weight) in targets {
            for (values, moves) in [(&mut *positions, target.positions), (&mut *normals, target.normals)] {
                let moves = self.gather(moves, [0.0; 3], DVec3::from_array)?;
                values.iter_mut().zip(moves).for_each(|(value, by)| *value += by * f64::from(weight));
            }
        }
        Ok(())
    }

    fn skin(&self, joints: &[DMat4], positions: &mut [DVec3], normals: &mut [DVec3]) -> Result<(), Cause> {
        let mut blends = vec![DMat4::ZERO; if joints.is_empty() { 0 } else { positions.len() }];
        for set in (0..)
            .take_while(|&set| self.primitive.attributes.contains_key(&Checked::Valid(Semantic::Joints(set))))
        {
            let numbers =
                self.attribute(Semantic::Joints(set), [0.0; 4], |numbers| numbers.map(|n| n as usize))?;
            let weights = self.attribute(Semantic::Weights(set), [0.0; 4], |weights| weights)?;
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
                let DMat3 { x_axis: x, y_axis: y, z_axis: z } = DMat3::from_mat4(blend);
                *normal =
                    (DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * *normal).normalize_or_zero();
            }
        }
        Ok(())
    }
}
