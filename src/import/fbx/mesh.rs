//! From a mesh whose every corner has attributes of its own to shapes that share their vertices.

use glam::Vec2;
use ufbx::{Mesh, Node};

use super::convert::{colour, vector};
use super::material::{Look, Palette};
use crate::Topology;
use crate::import::builder::Builder;
use crate::import::shape::{self, Shape};
use crate::import::{limits, polygon};

const NONE: u32 = u32::MAX;
/// Only so many copies of a vertex are compared with a corner, since a cone's tip has thousands.
const MAX_COMPARED: usize = 16;

struct Gatherer<'a> {
    mesh: &'a Mesh,
    look: Look,
    /// Its `sources` are the mesh's vertices.
    shape: Shape,
    /// The latest copy of each of the mesh's vertices.
    latest: &'a mut [u32],
    /// For each of the shape's vertices, the corner that it was made for, and the copy before it.
    copies: Vec<(usize, u32)>,
}

/// A shape for each material and topology, with its paint.
pub(super) fn shapes(
    node: &Node,
    mesh: &Mesh,
    palette: &mut Palette,
    builder: &mut Builder,
) -> Vec<(Shape, usize)> {
    let (mut shapes, mut latest, mut corners) = (Vec::new(), vec![NONE; mesh.num_vertices], Vec::new());
    let is_sound =
        |&vertex: &u32| mesh.vertices.get(vertex as usize).is_some_and(|&at| limits::is_sound(vector(at)));
    for part in &mesh.material_parts {
        let kinds = [
            (Topology::Triangles, part.num_triangles),
            (Topology::Lines, part.num_line_faces),
            (Topology::Points, part.num_point_faces),
        ];
        for (topology, _) in kinds.into_iter().filter(|&(_, count)| count > 0) {
            let look =
                palette.look(node.materials.get(part.index as usize).map(|found| &**found), mesh, builder);
            let mut gatherer = Gatherer {
                mesh,
                look,
                shape: Shape { topology, ..Shape::default() },
                latest: &mut latest,
                copies: Vec::new(),
            };
            let faces = part.face_indices.iter().map(|&face| mesh.faces[face as usize]);
            for face in faces.filter(|face| face.num_indices.min(3) as usize == topology.corners()) {
                let span = face.index_begin as usize..(face.index_begin + face.num_indices) as usize;
                if limits::FACE_CORNERS.check(span.len()).is_err() {
                    builder.warn(
                        "corners",
                        None,
                        format_args!("skipped a face that has {}", limits::FACE_CORNERS),
                    );
                } else if !mesh.vertex_indices.as_ref()[span.clone()].iter().all(is_sound) {
                    builder.warn(
                        "face",
                        None,
                        format_args!("skipped a face where a corner {}", limits::UNSOUND),
                    );
                } else {
                    corners.clear();
                    corners.extend(span.map(|corner| gatherer.vertex(corner)));
                    let Shape { positions, indices, .. } = &mut gatherer.shape;
                    match topology {
                        Topology::Triangles => polygon::triangulate(&corners, positions, indices),
                        _ => indices.extend(&corners),
                    }
                }
            }
            shapes.push((gatherer.finish(), look.paint));
        }
    }
    shapes
}

impl Gatherer<'_> {
    fn vertex(&mut self, corner: usize) -> u32 {
        let source = self.mesh.vertex_indices[corner] as usize;
        let earlier = |&copy: &u32| self.copies.get(copy as usize).map(|made| made.1);
        let mut copies = std::iter::successors(Some(self.latest[source]), earlier).take(MAX_COMPARED);
        if let Some(found) =
            copies.find(|&copy| copy != NONE && self.are_alike(self.copies[copy as usize].0, corner))
        {
            return found;
        }
        self.shape.positions.push(vector(self.mesh.vertices[source]));
        self.shape.sources.push(source as u32);
        self.copies.push((corner, self.latest[source]));
        self.latest[source] = self.copies.len() as u32 - 1;
        self.latest[source]
    }

    fn are_alike(&self, a: usize, b: usize) -> bool {
        let Mesh { vertex_normal: normals, vertex_color: colours, .. } = self.mesh;
        (!normals.exists || vector(normals[a]) == vector(normals[b]))
            && (!self.has_colours() || colour(colours[a]) == colour(colours[b]))
            && self.uv_sets().all(|set| uv(set, a) == uv(set, b))
    }

    /// Under a texture, vertex colours are mostly masks for a game's shaders.
    fn has_colours(&self) -> bool {
        self.mesh.vertex_color.exists && !self.look.is_textured
    }

    fn uv_sets(&self) -> impl Iterator<Item = &ufbx::UvSet> {
        self.mesh.uv_sets.iter().take(self.look.uv_sets)
    }

    fn finish(mut self) -> Shape {
        let (mut shape, mesh) = (std::mem::take(&mut self.shape), self.mesh);
        let corners = || self.copies.iter().map(|made| made.0);
        if mesh.vertex_normal.exists {
            shape.normals = corners().map(|corner| vector(mesh.vertex_normal[corner]).as_vec3()).collect();
        }
        if self.has_colours() {
            shape.colours =
                corners().map(|corner| colour(mesh.vertex_color[corner]).as_vec4().with_w(1.0)).collect();
        }
        let mut sets = self.uv_sets().map(|set| corners().map(|corner| uv(set, corner)).collect());
        (shape.uvs, shape.extras.more_uvs) = (sets.next().unwrap_or_default(), sets.collect());
        shape.sources.iter().for_each(|&vertex| self.latest[vertex as usize] = NONE);
        shape
    }
}

fn uv(set: &ufbx::UvSet, corner: usize) -> Vec2 {
    set.vertex_uv.exists.then(|| set.vertex_uv[corner]).map_or(Vec2::ZERO, |uv| shape::uv([uv.x, uv.y]))
}
