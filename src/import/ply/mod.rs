//! PLY meshes and point clouds.

mod body;
mod header;
mod table;

use std::collections::BTreeMap;

use super::builder::{Builder, Item, Paint, Trust};
use super::error::Cause;
use super::resolver::Kind;
use super::shape::{Painter, Shape};
use super::textures::Recipe;
use super::{limits, polygon, text};
use crate::Topology;
use body::{Binary, Body, Text};
use header::{Encoding, Header};
use table::Table;

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let mut bytes = text::decode(bytes);
    let header = header::read(&bytes)?;
    let (mut vertices, others) = if header.encoding == Encoding::Text {
        bytes.drain(..header.bytes);
        let body = Text::new(&text::with_plain_spaces(bytes), &header);
        read_tables(&header, body, builder)?
    } else {
        read_tables(&header, Binary(&{ bytes }[header.bytes..], header.encoding), builder)?
    };
    let mut faces = Faces::default();
    for (name, table) in others {
        faces.add(name, &table, &vertices, builder)?;
    }
    let paints: Vec<usize> = (header.textures.iter())
        .map(|(name, line)| {
            let file = builder.report.find(Kind::Texture, name, builder.path, Some(*line));
            let texture =
                file.map(|file| Recipe { colour: Some(builder.pictures.file(file)), ..Recipe::default() });
            builder.paint(Paint { texture, ..Paint::default() })
        })
        .collect();
    let plain = builder.paint(Paint::default());

    vertices.indices = faces.shared;
    if vertices.indices.is_empty() && faces.painted.keys().all(|&(corners, _)| corners == 2) {
        // Where edges leave half of the vertices out, they are marks on a cloud rather than a wireframe.
        let mut is_loose: Vec<bool> = vertices.positions.iter().map(|position| !position.is_nan()).collect();
        let sound: Vec<u32> =
            (0..).zip(&is_loose).filter(|(_, is_sound)| **is_sound).map(|(index, _)| index).collect();
        faces
            .painted
            .values()
            .flat_map(|lines| &lines.shape.joints)
            .for_each(|&end| is_loose[end as usize] = false);
        if 2 * is_loose.iter().filter(|&&is_loose| is_loose).count() >= sound.len() {
            (vertices.topology, vertices.indices) = (Topology::Points, sound);
        }
    }
    let shapes = faces
        .painted
        .into_iter()
        .map(|((_, texture), painter)| (painter.shape, texture))
        .chain([(vertices, 0)]);
    let paint_of = |shape: &Shape, texture: u32| {
        *paints.get(texture as usize).or(paints.last()).filter(|_| !shape.uvs.is_empty()).unwrap_or(&plain)
    };
    let shapes = shapes
        .map(|(shape, texture)| (paint_of(&shape, texture), shape))
        .map(|(paint, shape)| (shape, paint));
    builder.object(shapes.collect(), Trust::Mend)
}

/// The vertices, and the elements that refer to them. They may come in any order.
fn read_tables<'a>(
    header: &'a Header,
    mut body: impl Body,
    builder: &mut Builder,
) -> Result<(Shape, Vec<(&'a str, Table)>), Cause> {
    let (mut vertices, mut others) = (Shape::default(), Vec::new());
    let rows: f32 = header.elements.iter().map(|element| element.count as f32).sum();
    for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
        let table = table::read(element, &mut body, builder, element.count as f32 / rows)?;
        match &*element.name {
            "vertex" => vertices.append(table.shape),
            name => others.push((name, table)),
        }
    }
    Ok((vertices, others))
}

#[derive(Default)]
struct Faces {
    /// The triangles that use the file's vertices as they are.
    shared: Vec<u32>,
    /// Lines, and faces with a colour or uvs of their own: by their primitives' corners, and by texture.
    painted: BTreeMap<(usize, u32), Painter>,
}

impl Faces {
    fn add(
        &mut self,
        element: &str,
        table: &Table,
        vertices: &Shape,
        builder: &mut Builder,
    ) -> Result<(), Cause> {
        let (mut start, mut corners) = (0, Vec::new());
        for (row, &(end, texture, line)) in table.rows.iter().enumerate() {
            let first = std::mem::replace(&mut start, end);
            for run in table.corners[first..end].split(|&index| index == -1 && element == "tristrips") {
                if let Some((kind, fault)) = fault_of(element, run, vertices) {
                    builder.warn(
                        kind,
                        (line > 0).then_some(line as usize),
                        format_args!("skipped {element} {}, {fault}", row + 1),
                    );
                    continue;
                }
                corners.clear();
                corners.extend(run.iter().map(|&index| index as u32));
                let is_line = element == "edge" || element == "face" && run.len() == 2;
                let colour =
                    table.shape.colours.get(row).copied().filter(|_| is_line || vertices.colours.is_empty());
                if element == "tristrips" {
                    self.shared.extend(polygon::strip(&corners));
                } else if !is_line && colour.is_none() && table.corner_uvs.is_empty() {
                    polygon::triangulate(&corners, &vertices.positions, &mut self.shared);
                } else {
                    let painter = self.painted.entry((if is_line { 2 } else { 3 }, texture)).or_default();
                    for (corner, vertex) in (first..).zip(&mut corners) {
                        *vertex =
                            painter.corner(vertices, *vertex, table.corner_uvs.get(corner).copied(), colour);
                    }
                    let shape = &mut painter.shape;
                    if is_line {
                        (shape.topology, shape.normals) = (Topology::Lines, Vec::new());
                        shape.indices.extend(corners.windows(2).flatten());
                    } else {
                        polygon::triangulate(&corners, &shape.positions, &mut shape.indices);
                    }
                }
            }
            builder.expect(self.shared.len() / 3)?;
        }
        Ok(())
    }
}

/// Why a run of corners cannot be drawn: the kind of fault, and the words for it.
fn fault_of(element: &str, corners: &[i32], vertices: &Shape) -> Option<(&'static str, String)> {
    let position = |&index: &i32| vertices.positions.get(index as usize);
    let fault = match corners.len() {
        _ if corners.iter().any(|index| position(index).is_none()) => "whose vertex index is out of range",
        _ if corners.iter().filter_map(position).any(|position| position.is_nan()) => {
            "which uses a skipped vertex"
        }
        0 | 1 if element != "tristrips" => "which has too few values",
        count if element == "face" && limits::FACE_CORNERS.check(count).is_err() => {
            return Some(("corners", format!("which has {}", limits::FACE_CORNERS)));
        }
        _ => return None,
    };
    Some((fault, fault.into()))
}
