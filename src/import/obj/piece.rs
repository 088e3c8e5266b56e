//! Elements that are drawn alike, and the shape that they make.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::vertices::{NORMAL, POSITION, UV, Vertices};
use super::weld::{ABSENT, Corner, Welder};
use crate::Topology;
use crate::import::normals::BY_ANGLE;
use crate::import::polygon;
use crate::import::shape::{LEAST_SHARE, Shape, extend_optional};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Points,
    Line,
    Face,
}

impl Kind {
    pub fn topology(self) -> Topology {
        match self {
            Self::Face => Topology::Triangles,
            Self::Line => Topology::Lines,
            Self::Points => Topology::Points,
        }
    }
}

/// Elements of one kind, as primitives.
#[derive(Default)]
pub(super) struct Piece {
    pub welder: Welder,
    pub indices: Vec<u32>,
    /// Each triangle's smoothing group, unless all are [`BY_ANGLE`].
    groups: Vec<u32>,
    /// The vertices of the element that is being added.
    outline: Vec<u32>,
}

impl Piece {
    #[inline]
    pub fn add(&mut self, kind: Kind, corners: &[Corner], group: u32, all: &Vertices) {
        let Self { welder, indices, groups, outline } = self;
        let (before, is_primitive) = (indices.len(), corners.len() == kind.topology().corners());
        let list = if is_primitive || kind == Kind::Points { &mut *indices } else { &mut *outline };
        list.extend(corners.iter().map(|&corner| welder.vertex(corner)));
        if !outline.is_empty() {
            let position = |vertex: u32| all.positions[welder.vertices[vertex as usize][POSITION] as usize];
            match kind {
                Kind::Face => polygon::triangulate_with(outline, position, indices),
                _ => indices.extend(outline.windows(2).flatten()),
            }
            outline.clear();
        }
        if kind == Kind::Face && (group != BY_ANGLE || !groups.is_empty()) {
            groups.resize(before / 3, BY_ANGLE);
            groups.resize(indices.len() / 3, group);
        }
    }

    /// Adds a later section's elements of the same kind.
    pub fn append(&mut self, other: Self) {
        if self.indices.is_empty() {
            return *self = other;
        }
        let triangles = [self.indices.len() / 3, other.indices.len() / 3];
        extend_optional(&mut self.groups, &other.groups, triangles, BY_ANGLE);
        let numbers: Vec<u32> =
            other.welder.vertices.iter().map(|&corner| self.welder.vertex(corner)).collect();
        self.indices.extend(other.indices.iter().map(|&index| numbers[index as usize]));
    }

    /// Fetches the values of the vertices.
    pub fn into_shape(self, kind: Kind, all: &Vertices) -> Shape {
        let vertices = { self.welder }.vertices;
        let is_used = |attribute: usize| vertices.iter().any(|corner| corner[attribute] != ABSENT);
        let colour = |corner: &Corner| all.colours[corner[POSITION] as usize].extend(1.0);
        let uv = |corner: &Corner| all.uvs.get(corner[UV] as usize).copied().unwrap_or(Vec2::ZERO);
        let normal =
            |corner: &Corner| all.normals.get(corner[NORMAL] as usize).copied().unwrap_or(Vec3::ZERO);
        let has_colours = !all.colours.is_empty() && vertices.iter().any(|corner| !colour(corner).is_nan());
        let those =
            |has_any: bool| if has_any { &vertices[..] } else { &[] }.par_iter().with_min_len(LEAST_SHARE);
        Shape {
            topology: kind.topology(),
            positions: those(true).map(|corner| all.positions[corner[POSITION] as usize]).collect(),
            uvs: those(!all.uvs.is_empty() && is_used(UV)).map(uv).collect(),
            normals: those(!all.normals.is_empty() && is_used(NORMAL)).map(normal).collect(),
            colours: those(has_colours).map(colour).collect(),
            sources: vertices.iter().map(|corner| corner[POSITION]).collect(),
            indices: self.indices,
            groups: self.groups,
            ..Shape::default()
        }
    }
}
