//! Geometry as a file holds it.

use foldhash::HashMap;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::normals::{self, Surface};
use super::rigging::Flex;
use crate::{Geometry, Topology};

/// Fewer vertices are not worth waking a thread for, and a file may have a million small meshes.
pub(super) const LEAST_SHARE: usize = 4096;

/// Geometry in a file's own coordinates. Every list but `positions` and `indices` may be empty.
#[derive(Default)]
pub(super) struct Shape {
    pub topology: Topology,
    pub positions: Vec<DVec3>,
    /// Of any length. Those that are zero or not finite are computed.
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// From 0 to 1, once [`scale_colours`] has seen them. NaN is white.
    pub colours: Vec<Vec4>,
    /// What a cloud may have in their place, at a quarter of the size.
    pub byte_colours: Vec<[u8; 4]>,
    /// How strongly each point of a scan returned, on any scale.
    pub intensities: Vec<f32>,
    pub indices: Vec<u32>,
    /// See [`Surface::sources`]. If empty, each vertex is its own.
    pub sources: Vec<u32>,
    /// See [`Surface::groups`].
    pub groups: Vec<u32>,
    /// What only whole shapes have: neither [`append`](Self::append) nor a [`Painter`] keeps it.
    pub extras: Extras,
}

#[derive(Default)]
pub(super) struct Extras {
    pub more_uvs: Vec<Vec<Vec2>>,
    pub tangents: Vec<Vec4>,
    /// Pairs of a variant's number and the paint that it gives the shape.
    pub variants: Vec<(usize, usize)>,
    /// If there is one, the shape's vertices are as they were bound, before any morphing.
    pub flex: Option<Box<Flex>>,
}

impl Shape {
    /// Adds a shape of the same topology. Either both or neither have `sources`.
    pub fn append(&mut self, other: Self) {
        if self.positions.is_empty() {
            return *self = other;
        }
        let vertices = [self.positions.len(), other.positions.len()];
        let triangles = [self.indices.len() / 3, other.indices.len() / 3];
        extend_optional(&mut self.normals, &other.normals, vertices, Vec3::ZERO);
        extend_optional(&mut self.uvs, &other.uvs, vertices, Vec2::ZERO);
        extend_optional(&mut self.colours, &other.colours, vertices, Vec4::NAN);
        extend_optional(&mut self.intensities, &other.intensities, vertices, 0.0);
        extend_optional(&mut self.groups, &other.groups, triangles, normals::BY_ANGLE);
        self.sources.extend(other.sources);
        self.positions.extend(other.positions);
        self.indices.extend(other.indices.iter().map(|index| index + vertices[0] as u32));
    }

    /// The vertices whose positions are not NaN.
    pub fn sound_vertices(&self) -> Vec<u32> {
        (0..)
            .zip(&self.positions)
            .filter(|(_, position)| !position.is_nan())
            .map(|(index, _)| index)
            .collect()
    }

    pub fn narrow(mut self, origin: DVec3) -> Surface {
        self.normals
            .par_iter_mut()
            .with_min_len(LEAST_SHARE)
            .for_each(|normal| *normal = normal.normalize_or_zero());
        // Lines and points have no faces to take normals from, so they use all that are given or none.
        if self.topology != Topology::Triangles && self.normals.contains(&Vec3::ZERO) {
            self.normals = Vec::new();
        }
        let to_bytes = |&colour: &Vec4| {
            let colour = if colour.is_nan() { Vec4::ONE } else { colour };
            colour.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
        };
        // The wide lists go one by one, since a cloud may fill the memory.
        let colours = if self.colours.is_empty() {
            self.byte_colours
        } else {
            self.colours.par_iter().with_min_len(LEAST_SHARE).map(to_bytes).collect()
        };
        let intensities = stretched(&self.intensities);
        drop((self.colours, self.intensities));
        let positions = self.positions.par_iter().with_min_len(LEAST_SHARE);
        let geometry = Geometry {
            topology: self.topology,
            positions: positions.map(|&position| (position - origin).as_vec3()).collect(),
            normals: self.normals,
            uvs: self.uvs,
            colours,
            intensities,
            more_uvs: self.extras.more_uvs,
            tangents: self.extras.tangents,
            indices: self.indices,
            ..Geometry::default()
        };
        Surface { geometry, sources: self.sources, groups: self.groups, copies: Vec::new() }
    }
}

/// Gives a face's corners colours or uvs of their own, copying a vertex only where those differ.
#[derive(Default)]
pub(super) struct Painter {
    pub shape: Shape,
    known: HashMap<(u32, [u32; 2], [u32; 4]), u32>,
}

impl Painter {
    /// The index of a vertex that is like one of `original`'s, but for what is given.
    pub fn corner(&mut self, original: &Shape, vertex: u32, uv: Option<Vec2>, colour: Option<Vec4>) -> u32 {
        let uv_bits = uv.unwrap_or_default().to_array().map(f32::to_bits);
        let key = (vertex, uv_bits, colour.unwrap_or_default().to_array().map(f32::to_bits));
        *self.known.entry(key).or_insert_with(|| {
            let (before, index, shape) = (self.shape.positions.len(), vertex as usize, &mut self.shape);
            shape.sources.push(vertex);
            shape.positions.push(original.positions[index]);
            let (uv, colour) =
                (uv.or(original.uvs.get(index).copied()), colour.or(original.colours.get(index).copied()));
            shape.normals.extend(original.normals.get(index));
            extend_optional(&mut shape.uvs, uv.as_slice(), [before, 1], Vec2::ZERO);
            extend_optional(&mut shape.colours, colour.as_slice(), [before, 1], Vec4::NAN);
            before as u32
        })
    }
}

/// Texture coordinates, which are zero unless both are finite.
pub(super) fn uv(given: [f64; 2]) -> Vec2 {
    Some(DVec2::from(given).as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default()
}

/// Scanners each have a scale of their own, and a few glints far above the rest. All but the darkest and the
/// brightest hundredth are spread over a byte.
fn stretched(intensities: &[f32]) -> Vec<u8> {
    let some = intensities.iter().step_by(intensities.len() / 10_000 + 1);
    let mut sorted: Vec<f32> = some.copied().filter(|intensity| intensity.is_finite()).collect();
    sorted.sort_unstable_by(f32::total_cmp);
    match sorted[sorted.len() / 100..sorted.len() - sorted.len() / 100] {
        [low, .., high] if low < high => intensities
            .iter()
            .map(|intensity| ((intensity - low) / (high - low) * 255.0 + 0.5) as u8)
            .collect(),
        _ => Vec::new(),
    }
}

/// Adds to a list that is either empty or has a value for each of those `before`.
pub(super) fn extend_optional<T: Copy>(
    list: &mut Vec<T>,
    more: &[T],
    [before, added]: [usize; 2],
    absent: T,
) {
    if !(list.is_empty() && more.is_empty()) {
        list.resize(before, absent);
        list.extend(more);
        list.resize(before + added, absent);
    }
}

/// Colours run to 1, 255 or 65535, and only all of them together tell which. `is_whole` says whether the
/// colours, and whether their alphas, are declared as integers. Alpha that is 0 throughout was never filled in,
/// and a negative one is absent.
pub(super) fn scale_colours(lists: &mut [&mut Vec<Vec4>], is_whole: [bool; 2]) {
    let colours = lists.iter().flat_map(|list| list.iter()).filter(|colour| colour.is_finite());
    let greatest = colours.copied().fold(Vec4::ZERO, Vec4::max);
    let full = |greatest: f32, is_whole: bool| match greatest {
        ..2.0 if !is_whole => 1.0,
        ..=256.0 => 255.0,
        _ => 65535.0,
    };
    let full = Vec4::splat(full(greatest.truncate().max_element(), is_whole[0]))
        .with_w(full(greatest.w, is_whole[1]));
    for colour in lists.iter_mut().flat_map(|list| list.iter_mut()) {
        *colour = if colour.is_finite() { *colour / full } else { Vec4::ONE };
        colour.w = if greatest.w > 0.0 && colour.w >= 0.0 { colour.w } else { 1.0 };
    }
}
