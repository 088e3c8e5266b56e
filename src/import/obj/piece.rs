//! Elements that are drawn alike, and the shape that several sections' worth of them make.

use glam::{DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::survey::{NORMAL, POSITION, UV};
use super::vertices::Vertices;
use super::weld::{ABSENT, Corner, Welder};
use crate::Topology;
use crate::import::shape::{LEAST_SHARE, Shape};
use crate::import::{normals, polygon};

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

/// A [`Piece`] that is still being added to.
#[derive(Default)]
pub(super) struct Draft {
    welder: Welder,
    indices: Vec<u32>,
    runs: Vec<(usize, u32)>,
}

/// One section's elements of one kind, as primitives.
pub(super) struct Piece {
    vertices: Vec<Corner>,
    pub indices: Vec<u32>,
    /// Where in `indices` each run of one smoothing group ends, and the group.
    runs: Vec<(usize, u32)>,
}

/// Room to cut up a face in.
#[derive(Default)]
pub(super) struct Scratch {
    vertices: Vec<u32>,
    outline: Vec<DVec3>,
    order: Vec<u32>,
}

impl Draft {
    #[inline]
    pub fn add(&mut self, kind: Kind, corners: &[Corner], group: u32, all: &Vertices, scratch: &mut Scratch) {
        let Self { welder, indices, runs } = self;
        if kind == Kind::Points || corners.len() == kind.topology().corners() {
            indices.extend(corners.iter().map(|&corner| welder.vertex(corner)));
        } else {
            scratch.vertices.clear();
            scratch.vertices.extend(corners.iter().map(|&corner| welder.vertex(corner)));
            match kind {
                Kind::Face => scratch.triangulate(corners, all, indices),
                _ => indices.extend(scratch.vertices.windows(2).flatten()),
            }
        }
        match runs.last_mut() {
            Some((end, last)) if *last == group => *end = indices.len(),
            _ => runs.push((indices.len(), group)),
        }
    }

    pub fn finish(self) -> Piece {
        // Exact copies leave the larger lists to the allocator, for the next section.
        let (vertices, indices) = (self.welder.into_vertices().to_vec(), self.indices.to_vec());
        Piece { vertices, indices, runs: self.runs }
    }
}

impl Scratch {
    fn triangulate(&mut self, corners: &[Corner], all: &Vertices, indices: &mut Vec<u32>) {
        let (start, last) = (indices.len(), corners.len() - 1);
        self.outline.clear();
        self.outline.extend(corners.iter().map(|corner| all.position(corner[POSITION])));
        self.order.clear();
        self.order.extend((0..last as u32).chain([if corners[0] == corners[last] {
            0
        } else {
            last as u32
        }]));
        polygon::triangulate(&self.order, &self.outline, indices);
        indices[start..].iter_mut().for_each(|index| *index = self.vertices[*index as usize]);
    }
}

/// Joins pieces of one kind, and fetches the values of their vertices.
pub(super) fn join(kind: Kind, pieces: Vec<Piece>, all: &Vertices) -> Shape {
    let mut welder = Welder::with_capacity(pieces.iter().map(|piece| piece.vertices.len()).sum());
    let mut indices = vec![0; pieces.iter().map(|piece| piece.indices.len()).sum()];
    let (mut rest, mut groups, mut renumberings) = (&mut indices[..], Vec::new(), Vec::new());
    let has_groups = pieces.iter().flat_map(|piece| &piece.runs).any(|run| run.1 != normals::BY_ANGLE);
    for piece in pieces {
        let before = groups.len();
        for &(end, group) in piece.runs.iter().filter(|_| has_groups && kind == Kind::Face) {
            groups.resize(before + end / 3, group);
        }
        let numbers: Vec<u32> = piece.vertices.iter().map(|&corner| welder.vertex(corner)).collect();
        let place = rest.split_off_mut(..piece.indices.len()).expect("there is room for every piece");
        renumberings.push((place, piece.indices, numbers));
    }
    renumberings.into_par_iter().for_each(|(place, old, numbers)| {
        place.iter_mut().zip(old).for_each(|(index, old)| *index = numbers[old as usize]);
    });

    let vertices = welder.into_vertices();
    let is_used = |attribute: usize| vertices.iter().any(|corner| corner[attribute] != ABSENT);
    let is_coloured = |corner: &Corner| !all.colours[corner[POSITION] as usize].is_nan();
    let has_colours = !all.colours.is_empty() && vertices.iter().any(is_coloured);
    let those =
        |has_any: bool| if has_any { &vertices[..] } else { &[] }.par_iter().with_min_len(LEAST_SHARE);
    let uv = |corner: &Corner| all.uvs.get(corner[UV] as usize).map_or(Vec2::ZERO, |&uv| uv.into());
    let normal = |corner: &Corner| all.normals.get(corner[NORMAL] as usize).map_or(Vec3::ZERO, |&n| n.into());
    Shape {
        topology: kind.topology(),
        positions: those(true).map(|corner| all.position(corner[POSITION])).collect(),
        uvs: those(is_used(UV)).map(uv).collect(),
        normals: those(!all.normals.is_empty() && is_used(NORMAL)).map(normal).collect(),
        colours: those(has_colours)
            .map(|corner| all.colours[corner[POSITION] as usize].extend(1.0))
            .collect(),
        joints: vertices.iter().map(|corner| corner[POSITION]).collect(),
        indices,
        groups,
        ..Shape::default()
    }
}
