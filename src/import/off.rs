//! Geomview's Object File Format, as text.

use glam::{DVec3, DVec4, Vec4};

use super::builder::{Builder, Item, Paint, Trust};
use super::error::{Cause, ErrorKind};
use super::rows::Rows;
use super::shape::{self, Painter, Shape};
use super::{limits, polygon, progress, text};
use crate::Topology;

const NOT_OFF: &str =
    "not an OFF file, since it does not start with its counts of vertices and faces; export it again";

/// What follows each position, as the letters before `OFF` say.
#[derive(Default)]
struct Header {
    has_normals: bool,
    has_uvs: bool,
    /// A fourth coordinate, which divides the others.
    has_weights: bool,
    vertices: usize,
    faces: usize,
}

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let text = text::with_plain_spaces(text::decode(bytes));
    let (mut body, mut first_line) = (&text[..], 1);
    let header = Header::read(std::iter::from_fn(|| {
        let (line, rest) = (!body.is_empty()).then(|| text::split_line(body))?;
        (body, first_line) = (rest, first_line + 1);
        line.split(|&byte| byte == b'#').next()
    }))?;
    let mut rows = Rows::new(body, first_line);
    limits::VERTICES.check(header.vertices)?;
    builder.check_room(header.faces)?;
    let mut vertices = read_vertices(&header, &mut rows, builder)?;
    let shapes = if header.faces == 0 {
        (vertices.topology, vertices.indices) = (Topology::Points, vertices.sound_vertices());
        vec![vertices]
    } else {
        read_faces(header.faces, vertices, rows, builder)?
    };
    let paint = builder.paint(Paint::default());
    builder.object(shapes.into_iter().map(|shape| (shape, paint)).collect(), Trust::Mend)
}

impl Header {
    fn read<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Result<Self, Cause> {
        let mut lines = lines.map(text::trim).filter(|line| !line.is_empty());
        let first = lines.next().ok_or(NOT_OFF)?;
        // The keyword may be absent, or run into the first count.
        let keyword_end = memchr::memmem::find(&first.to_ascii_uppercase(), b"OFF").map_or(0, |at| at + 3);
        let (keyword, rest) = first.split_at(keyword_end);
        let has = |letter: u8| keyword.contains(&letter);
        let mut words: Vec<_> = text::words(rest).take(4).collect();
        if words.first().is_some_and(|word| word.eq_ignore_ascii_case(b"binary")) {
            return Err(ErrorKind::Unsupported.because("binary OFF is not supported; export it as text"));
        }
        let dimensions = usize::from(has(b'n'));
        while words.len() < dimensions + 2 {
            words.extend(text::words(lines.next().ok_or(NOT_OFF)?).take(4));
        }
        let count =
            |at: usize| text::number(words[at]).filter(|count| *count >= 0.0).map(|count| count as usize);
        if dimensions == 1 && count(0) != Some(3) {
            return Err(ErrorKind::Unsupported.because("its vertices are not in three dimensions"));
        }
        let (vertices, faces) = count(dimensions).zip(count(dimensions + 1)).ok_or(NOT_OFF)?;
        Ok(Self { has_normals: has(b'N'), has_uvs: has(b'T'), has_weights: has(b'4'), vertices, faces })
    }
}

/// A single number is an index into a colour map, which files do not bring along.
fn colour(numbers: &[f64]) -> Option<Vec4> {
    match *numbers {
        [r, g, b] => Some(DVec4::new(r, g, b, -1.0).as_vec4()),
        [r, g, b, a] => Some(DVec4::new(r, g, b, a).as_vec4()),
        _ => None,
    }
}

/// Unsound positions become NaN.
fn read_vertices(header: &Header, rows: &mut Rows, builder: &mut Builder) -> Result<Shape, Cause> {
    let mut shape = Shape::default();
    for index in 0..header.vertices {
        let Some(line) = rows.advance() else { break };
        builder.progress.step(index, header.vertices, progress::PARSING / 2.0)?;
        let mut rest = rows.numbers();
        let mut take = |count: usize| rest.split_off(..count);
        let position = take(3).map_or(DVec3::NAN, DVec3::from_slice);
        let position = position / take(header.has_weights.into()).and_then(<[_]>::first).unwrap_or(&1.0);
        if !limits::is_sound(position) {
            builder.warn("vertex", Some(line), format_args!("skipped a vertex that {}", limits::UNSOUND));
        }
        shape.positions.push(if limits::is_sound(position) { position } else { DVec3::NAN });
        if header.has_normals {
            shape.normals.push(take(3).map_or(DVec3::ZERO, DVec3::from_slice).as_vec3());
        }
        if header.has_uvs {
            let uv = rest.split_off(rest.len().saturating_sub(2)..).and_then(<[_]>::as_array);
            shape.uvs.push(uv.copied().map(shape::uv).unwrap_or_default());
        }
        shape::extend_optional(&mut shape.colours, colour(rest).as_slice(), [index, 1], Vec4::NAN);
    }
    shape::scale_colours(&mut [&mut shape.colours], [false; 2]);
    note_shortfall(shape.positions.len(), header.vertices, "vertices", builder);
    Ok(shape)
}

fn read_faces(
    count: usize,
    mut vertices: Shape,
    mut rows: Rows,
    builder: &mut Builder,
) -> Result<Vec<Shape>, Cause> {
    // Points, lines, and faces with a colour of their own.
    let mut painters: [Painter; 3] = Default::default();
    let (mut corners, mut present, mut used) = (Vec::new(), 0, 0);
    while present < count
        && let Some(line) = rows.advance()
    {
        builder.progress.step(present, count, progress::PARSING / 2.0)?;
        present += 1;
        let numbers = rows.numbers();
        let Some((listed, rest)) =
            numbers[1..].split_at_checked(numbers[0] as usize).filter(|split| !split.0.is_empty())
        else {
            builder.warn("short face", Some(line), "skipped a face that has too few values");
            continue;
        };
        let is_sound = |&index: &f64| {
            index >= 0.0 && vertices.positions.get(index as usize).is_some_and(|at| !at.is_nan())
        };
        if !listed.iter().all(is_sound) {
            builder.warn("face", Some(line), "skipped a face whose vertex is absent or was skipped");
            continue;
        } else if limits::FACE_CORNERS.check(listed.len()).is_err() {
            builder.warn(
                "corners",
                Some(line),
                format_args!("skipped a face that has {}", limits::FACE_CORNERS),
            );
            continue;
        }
        used += listed.len().saturating_sub(2).max(1);
        builder.check_room(used)?;
        corners.clear();
        corners.extend(listed.iter().map(|&index| index as u32));
        let colour = colour(rest).filter(|_| vertices.colours.is_empty());
        if corners.len() > 2 && colour.is_none() {
            polygon::triangulate(&corners, &vertices.positions, &mut vertices.indices);
            continue;
        }
        let painter = &mut painters[corners.len().min(3) - 1];
        corners.iter_mut().for_each(|vertex| *vertex = painter.corner(&vertices, *vertex, None, colour));
        match corners.len() {
            1 | 2 => painter.shape.indices.extend(&corners),
            _ => polygon::triangulate(&corners, &painter.shape.positions, &mut painter.shape.indices),
        }
    }
    note_shortfall(present, count, "faces", builder);
    let mut shapes = painters.map(|painter| painter.shape);
    (shapes[0].topology, shapes[1].topology) = (Topology::Points, Topology::Lines);
    shape::scale_colours(&mut shapes.each_mut().map(|shape| &mut shape.colours), [false; 2]);
    Ok([vertices].into_iter().chain(shapes).collect())
}

fn note_shortfall(present: usize, declared: usize, what: &str, builder: &mut Builder) {
    if present < declared {
        let message =
            format_args!("skipped {} of its {declared} {what}, since it is cut short", declared - present);
        builder.warn("cut short", None, message);
    }
}
