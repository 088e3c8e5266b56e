//! From PLY rows to shapes.

use glam::{DVec2, DVec3, Vec2};
use ply_rs_bw::ply::ElementDef;

use super::row::{COLOUR, CORNER_UVS, CORNERS, ENDS, Layout, NORMAL, POSITION, Row, TEXTURE, UV};
use crate::Topology;
use crate::import::error::Cause;
use crate::import::limits::{self, Budget};
use crate::import::polygon;
use crate::import::shape::Shape;

/// Why a row was skipped.
type Fault = &'static str;

pub(super) struct Builder {
    /// The file's vertices, with the triangles that use them as they are. Unsound positions are NaN.
    shared: Shape,
    /// For each texture, the faces that have a colour or uvs of their own, and so vertices of their own.
    painted: Vec<Shape>,
    lines: Vec<u32>,
    corners: Vec<u32>,
    has_vertices: bool,
}

impl Builder {
    pub fn new(textures: usize) -> Self {
        let painted = (0..textures.max(1)).map(|_| Shape::default()).collect();
        Self {
            shared: Shape::default(),
            painted,
            lines: Vec::new(),
            corners: Vec::new(),
            has_vertices: false,
        }
    }

    /// Refuses an element that cannot be drawn.
    pub fn begin(&mut self, element: &ElementDef, layout: &Layout) -> Result<(), Cause> {
        match element.name.as_str() {
            "vertex" if !layout.has(POSITION, 2) => {
                return Err("its vertices have no x and y; export it again, uncompressed".into());
            }
            "vertex" => self.has_vertices = true,
            "face" | "tristrips" | "edge" if !self.has_vertices && element.count > 0 => {
                return Err("no vertices come before its faces; export it again".into());
            }
            _ => return Ok(()),
        }
        Budget::new(limits::PRIMITIVES, "vertices").spend(element.count)
    }

    pub fn check_limit(&self) -> Result<(), Cause> {
        let corners: usize = self.painted.iter().chain([&self.shared]).map(|shape| shape.indices.len()).sum();
        Budget::primitives().spend(corners / 3 + self.lines.len() / 2)
    }

    pub fn add(&mut self, element: &str, row: Option<&Row>, layout: &Layout) -> Result<(), Fault> {
        let readable = row.ok_or("which has too few values");
        match element {
            "vertex" => self.add_vertex(row, layout),
            "face" if layout.has(CORNERS, 1) => self.add_face(readable?, layout),
            "tristrips" => self.add_strips(readable?),
            "edge" if layout.has(ENDS, 2) => {
                self.resolve(&readable?.values[ENDS..ENDS + 2])?;
                self.lines.extend(&self.corners);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// An unsound vertex still takes its place, so that later ones keep their numbers.
    fn add_vertex(&mut self, row: Option<&Row>, layout: &Layout) -> Result<(), Fault> {
        let sound = row.filter(|row| limits::is_sound(row.vector(POSITION)));
        let blank = Row::default();
        let row = sound.unwrap_or(&blank);
        let Shape { positions, normals, uvs, colours, .. } = &mut self.shared;
        positions.push(sound.map_or(DVec3::NAN, |row| row.vector(POSITION)));
        normals.extend(layout.has(NORMAL, 3).then(|| row.vector(NORMAL).as_vec3()));
        uvs.extend(layout.has(UV, 2).then(|| uv(&row.values[UV..])));
        colours.extend(layout.has(COLOUR, 3).then(|| layout.colour(row)));
        sound.map(drop).ok_or("which is not three finite numbers")
    }

    /// Checks indices, and leaves them in `corners`.
    fn resolve(&mut self, indices: &[f64]) -> Result<(), Fault> {
        self.corners.clear();
        for &index in indices {
            let position = self.shared.positions.get(index as usize).filter(|_| index >= 0.0);
            if position.ok_or("whose vertex index is out of range")?.is_nan() {
                return Err("which uses a skipped vertex");
            }
            self.corners.push(index as u32);
        }
        Ok(())
    }

    fn add_face(&mut self, row: &Row, layout: &Layout) -> Result<(), Fault> {
        self.resolve(&row.corners)?;
        match self.corners.len() {
            0 | 1 => return Err("which has too few corners"),
            2 => self.lines.extend(&self.corners),
            count if count > limits::FACE_CORNERS => return Err("which has more corners than the limit"),
            _ if layout.has(CORNER_UVS, 1) || layout.has(COLOUR, 3) => self.add_painted_face(row, layout),
            _ => polygon::triangulate(&self.corners, &self.shared.positions, &mut self.shared.indices),
        }
        Ok(())
    }

    fn add_painted_face(&mut self, row: &Row, layout: &Layout) {
        let texture = (row.values[TEXTURE] as usize).min(self.painted.len() - 1);
        let (shape, shared) = (&mut self.painted[texture], &self.shared);
        for (corner, vertex) in self.corners.iter_mut().enumerate() {
            let joint = std::mem::replace(vertex, shape.positions.len() as u32) as usize;
            let own_uv = || row.corner_uvs.get(2 * corner..2 * corner + 2).map_or(Vec2::ZERO, uv);
            shape.joints.push(joint as u32);
            shape.positions.push(shared.positions[joint]);
            shape.normals.extend(shared.normals.get(joint));
            shape.uvs.extend(layout.has(CORNER_UVS, 1).then(own_uv).or(shared.uvs.get(joint).copied()));
            shape.colours.extend(
                shared.colours.get(joint).copied().or(layout.has(COLOUR, 3).then(|| layout.colour(row))),
            );
        }
        polygon::triangulate(&self.corners, &shape.positions, &mut shape.indices);
    }

    fn add_strips(&mut self, row: &Row) -> Result<(), Fault> {
        for strip in row.corners.split(|&index| index == -1.0) {
            self.resolve(strip)?;
            self.shared.indices.extend(polygon::strip(&self.corners));
        }
        Ok(())
    }

    /// Each shape, with its texture's number.
    pub fn finish(self) -> Vec<(Shape, usize)> {
        let Self { mut shared, painted, lines, .. } = self;
        let mut shapes: Vec<_> =
            painted.into_iter().zip(0..).filter(|(shape, _)| !shape.indices.is_empty()).collect();
        if !lines.is_empty() {
            let (positions, colours) = (shared.positions.clone(), shared.colours.clone());
            shapes.push((
                Shape { topology: Topology::Lines, positions, colours, indices: lines, ..Shape::default() },
                0,
            ));
        }
        if shapes.is_empty() && shared.indices.is_empty() {
            shared.topology = Topology::Points;
            shared.indices =
                (0..).zip(&shared.positions).filter(|(_, p)| !p.is_nan()).map(|(index, _)| index).collect();
        }
        shapes.push((shared, 0));

        shapes
    }
}

fn uv(values: &[f64]) -> Vec2 {
    Some(DVec2::from_slice(values).as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default()
}
