//! Making triangles, lines or points of a PLY file's tables.

use std::collections::BTreeMap;

use super::table::Table;
use crate::Topology;
use crate::import::builder::Builder;
use crate::import::error::Cause;
use crate::import::shape::{Painter, Shape};
use crate::import::{limits, polygon};

#[derive(Default)]
pub(super) struct Faces {
    /// The triangles that use the file's vertices as they are.
    shared: Vec<u32>,
    /// Faces with a colour or uvs of their own, by their texture's number.
    painted: BTreeMap<u32, Painter>,
    lines: Painter,
}

impl Faces {
    pub fn add(
        &mut self,
        element: &str,
        table: &Table,
        vertices: &Shape,
        builder: &mut Builder,
    ) -> Result<(), Cause> {
        let (is_strip, mut start, mut corners) = (element == "tristrips", 0, Vec::new());
        for (number, row) in table.rows.iter().enumerate() {
            let colour = table.shape.colours.get(number).copied();
            for run in table.corners[start..row.end].split(|&index| is_strip && index == -1) {
                if let Some((kind, fault)) = fault_of(element, run, vertices) {
                    let line = row.line.map(|line| line.get() as usize);
                    builder.warn(kind, line, format_args!("skipped {element} {}, {fault}", number + 1));
                    continue;
                }
                corners.clear();
                corners.extend(run.iter().map(|&index| index as u32));
                let mut repaint = |painter: &mut Painter, colour| {
                    for (corner, vertex) in (start..).zip(&mut corners) {
                        *vertex =
                            painter.corner(vertices, *vertex, table.corner_uvs.get(corner).copied(), colour);
                    }
                };
                let face_colour = colour.filter(|_| vertices.colours.is_empty());
                if is_strip {
                    self.shared.extend(polygon::strip(&corners));
                } else if element == "edge" || run.len() == 2 {
                    repaint(&mut self.lines, colour);
                    self.lines.shape.indices.extend(corners.windows(2).flatten());
                } else if face_colour.is_some() || !table.corner_uvs.is_empty() {
                    let painter = self.painted.entry(row.texture).or_default();
                    repaint(painter, face_colour);
                    polygon::triangulate(&corners, &painter.shape.positions, &mut painter.shape.indices);
                } else {
                    polygon::triangulate(&corners, &vertices.positions, &mut self.shared);
                }
            }
            start = row.end;
            builder.check_room(self.shared.len() / 3)?;
        }
        Ok(())
    }

    /// Each shape with its texture's number.
    pub fn into_shapes(self, mut vertices: Shape) -> impl Iterator<Item = (Shape, u32)> {
        let lines = Shape { topology: Topology::Lines, normals: Vec::new(), ..self.lines.shape };
        vertices.indices = self.shared;
        if vertices.indices.is_empty() && self.painted.is_empty() {
            let points = vertices.sound_vertices();
            let mut joined = lines.sources.clone();
            joined.sort_unstable();
            joined.dedup();
            // Where edges leave half of the vertices out, they are marks on a cloud rather than a wireframe.
            if 2 * joined.len() <= points.len() {
                (vertices.topology, vertices.indices) = (Topology::Points, points);
            }
        }
        let painted = self.painted.into_iter().map(|(texture, painter)| (painter.shape, texture));
        [(lines, 0)].into_iter().chain(painted).chain([(vertices, 0)])
    }
}

/// Why a run of corners cannot be drawn: the kind of fault, and the words for it.
fn fault_of(element: &str, corners: &[i32], vertices: &Shape) -> Option<(&'static str, String)> {
    let position = |&index: &i32| vertices.positions.get(index as usize);
    let fault = if corners.iter().any(|index| position(index).is_none()) {
        "whose vertex index is out of range"
    } else if corners.iter().filter_map(position).any(|position| position.is_nan()) {
        "which uses a skipped vertex"
    } else if element != "tristrips" && corners.len() < 2 {
        "which has too few values"
    } else if element == "face" && limits::FACE_CORNERS.check(corners.len()).is_err() {
        return Some(("corners", format!("which has {}", limits::FACE_CORNERS)));
    } else {
        return None;
    };
    Some((fault, fault.into()))
}
