//! PLY meshes and point clouds.

mod body;
mod faces;
mod header;
mod layout;
mod table;

use super::builder::{Builder, Item, Paint, Trust};
use super::error::Cause;
use super::shape::Shape;
use super::text;
use super::textures::Recipe;
use body::{Binary, Body, Text};
use faces::Faces;
use header::{Encoding, Header};
use table::Table;

/// The vertices, and the elements that refer to them, by name. A file may have them in any order.
type Tables<'a> = (Shape, Vec<(&'a str, Table)>);

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let mut bytes = text::decode(bytes);
    let header = header::read(&bytes)?;
    let (vertices, others) = if header.encoding == Encoding::Text {
        bytes = text::with_plain_spaces(bytes);
        read_tables(&header, Text::new(&bytes[header.bytes..], &header), builder)?
    } else {
        read_tables(&header, Binary(&bytes[header.bytes..], header.encoding), builder)?
    };
    drop(bytes);
    let mut faces = Faces::default();
    for (name, table) in others {
        faces.add(name, &table, &vertices, builder)?;
    }
    let textured = textured_paints(&header, builder);
    let plain = builder.paint(Paint::default());
    let painted = faces.into_shapes(vertices).map(|(shape, texture)| {
        let paint = textured.get(texture as usize).or(textured.last()).filter(|_| !shape.uvs.is_empty());
        (shape, *paint.unwrap_or(&plain))
    });
    builder.object(painted.collect(), Trust::Mend)
}

fn read_tables<'a>(
    header: &'a Header,
    mut body: impl Body,
    builder: &mut Builder,
) -> Result<Tables<'a>, Cause> {
    let (mut vertices, mut others) = (Shape::default(), Vec::new());
    let rows: f32 = header.elements.iter().map(|element| element.count as f32).sum();
    for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
        let is_bare = header.encoding != Encoding::Text
            && header.elements.iter().filter(|other| other.count > 0).count() == 1;
        let table = table::read(element, &mut body, builder, element.count as f32 / rows, is_bare)?;
        match &*element.name {
            "vertex" => vertices.append(table.shape),
            name => others.push((name, table)),
        }
    }
    Ok((vertices, others))
}

fn textured_paints(header: &Header, builder: &mut Builder) -> Vec<usize> {
    let paints = header.textures.iter().map(|(name, line)| {
        let picture = builder.find_picture(name, builder.path, Some(*line));
        let texture = picture.map(|picture| Recipe { colour: Some(picture), ..Recipe::default() });
        builder.paint(Paint { texture, ..Paint::default() })
    });
    paints.collect()
}
