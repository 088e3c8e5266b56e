//! STL, text and binary, through stl_io.

use std::io::{Cursor, Write};
use std::path::Path;

use foldhash::HashMap;
use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::error::Cause;
use super::limits::{self, Budget};
use super::progress::{self, Progress};
use super::report::Report;
use super::shape::{self, Shape};
use super::text;
use crate::{Material, Model};

const HEADER_BYTES: usize = 80;
const FIRST_FACET: usize = HEADER_BYTES + 4;
const FACET_BYTES: usize = 50;
const SECTION_BYTES: usize = 1 << 20;

/// Joins the corners that coincide, which STL lists afresh for each facet.
#[derive(Default)]
struct Welder {
    shape: Shape,
    vertices: HashMap<[u32; 3], u32>,
    /// What was taken off the coordinates before stl_io narrowed them.
    anchor: DVec3,
}

pub(super) fn read(
    bytes: Vec<u8>,
    path: &Path,
    report: &mut Report,
    progress: &Progress,
) -> Result<Model, Cause> {
    // Binary files may start with "solid" too, so their length is the first test.
    let is_whole_binary = declared_facets(&bytes)
        .is_some_and(|count| bytes[FIRST_FACET..].len() as u64 == count * FACET_BYTES as u64);
    let text = if is_whole_binary { None } else { Some(text::decode(bytes.as_slice(), bytes.len())?) };
    let shape = match text.filter(|text| !text::is_binary(text)) {
        Some(text) => {
            drop(bytes);
            read_text(text, path, report, progress)?
        }
        None => read_binary(bytes, path, report, progress)?,
    };
    shape::build_model(vec![(shape, Material::default())], progress)
}

fn declared_facets(bytes: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(HEADER_BYTES..)?.first_chunk()?).into())
}

fn read_binary(
    mut bytes: Vec<u8>,
    path: &Path,
    report: &mut Report,
    progress: &Progress,
) -> Result<Shape, Cause> {
    let declared = declared_facets(&bytes).ok_or("too short to be an STL file; export it again")? as usize;
    let (present, spare) =
        ((bytes.len() - FIRST_FACET) / FACET_BYTES, (bytes.len() - FIRST_FACET) % FACET_BYTES);
    if declared > limits::PRIMITIVES && spare > 0 {
        return Err("not an STL file, since its length and its header disagree; export it again".into());
    }
    // Programs that write as they go may never come back to fill in the count.
    let count = if declared == 0 { present } else { declared.min(present) };
    Budget::primitives().spend(count)?;
    if declared != present {
        let message = format_args!(
            "the header counts {declared} facets, but there is room for {present}; read {count}"
        );
        report.warn("facet count", path, None, message);
    }
    bytes[..HEADER_BYTES].fill(0xff); // Neither "solid" nor text, so that stl_io takes it for binary.
    bytes[HEADER_BYTES..FIRST_FACET].copy_from_slice(&(count as u32).to_le_bytes());
    let mut welder = Welder::default();
    for (number, facet) in stl_io::create_stl_reader(&mut Cursor::new(bytes))?.enumerate() {
        progress.step(number, count, progress::PARSING)?;
        if !welder.add(&facet?) {
            let message = format_args!("skipped facet {}, whose corners are not finite numbers", number + 1);
            report.warn("facet", path, None, message);
        }
    }
    Ok(welder.shape)
}

fn read_text(
    mut text: Vec<u8>,
    path: &Path,
    report: &mut Report,
    progress: &Progress,
) -> Result<Shape, Cause> {
    text.make_ascii_lowercase();
    let first_vertex = text::lines(&text).find_map(|line| match text::split_word(line) {
        (b"vertex", numbers) => vector(&mut text::words(numbers)),
        _ => None,
    });
    let anchor = first_vertex.filter(|vertex| vertex.abs().max_element() > 1e4).unwrap_or_default();
    let mut welder = Welder { anchor, ..Welder::default() };
    let budget = Budget::primitives();
    let sections: Vec<&[u8]> = sections(&text).collect();
    let mut first_line = 1;
    for batch in sections.chunks(4 * rayon::current_num_threads()) {
        progress.advance(progress::PARSING * batch.len() as f32 / sections.len() as f32)?;
        for section in batch.par_iter().map(|section| read_section(section, anchor)).collect::<Vec<_>>() {
            let section = section?;
            budget.spend(section.facets.len())?;
            section.facets.iter().for_each(|facet| _ = welder.add(facet));
            for line in section.bad_lines {
                report.warn(
                    "facet",
                    path,
                    Some(first_line + line),
                    "skipped a facet that lacks three sound vertices",
                );
            }
            first_line += section.lines;
        }
    }
    if welder.shape.indices.is_empty() {
        return Err("there is no sound STL facet in it; export it again with a mesh selected".into());
    }
    Ok(welder.shape)
}

/// Cuts the text after lines that end a facet.
fn sections(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let tail = text.get(SECTION_BYTES..).unwrap_or_default();
        let rest =
            memchr::memmem::find(tail, b"endfacet").map_or(0, |at| text::split_line(&tail[at..]).1.len());
        text.split_off(..text.len() - rest).filter(|section| !section.is_empty())
    })
}

#[derive(Default)]
struct Section {
    facets: Vec<stl_io::Triangle>,
    /// Counted from 0 at the section's start.
    bad_lines: Vec<usize>,
    lines: usize,
}

/// stl_io wants one solid, laid out just so, and stops at the first flaw.
fn read_section(text: &[u8], anchor: DVec3) -> Result<Section, Cause> {
    let mut section = Section::default();
    let mut tidy = b"solid tidy\n".to_vec();
    let (mut normal, mut first_line) = (DVec3::ZERO, 0);
    let mut corners: Vec<Option<DVec3>> = Vec::new();
    // The extra line finishes a facet that was cut short.
    for (number, line) in text::lines(text).chain([b"endfacet".as_slice()]).enumerate() {
        section.lines = number;
        let mut words = text::words(line);
        while let Some(word) = words.next() {
            match word {
                b"solid" | b"endsolid" => break,
                b"normal" => normal = vector(&mut words).unwrap_or_default(),
                b"vertex" => {
                    first_line = if corners.is_empty() { number } else { first_line };
                    corners.push(vector(&mut words).map(|corner| corner - anchor));
                }
                b"facet" | b"endloop" | b"endfacet" if !corners.is_empty() => {
                    if corners.len() < 3 || corners.contains(&None) {
                        section.bad_lines.push(first_line);
                    } else {
                        for edge in corners[1..].windows(2) {
                            write_facet(
                                &mut tidy,
                                normal,
                                [corners[0], edge[0], edge[1]].into_iter().flatten(),
                            )?;
                        }
                    }
                    corners.clear();
                }
                _ => {}
            }
        }
    }
    tidy.extend(b"endsolid\n");
    section.facets = stl_io::create_stl_reader(&mut Cursor::new(tidy))?.collect::<Result<_, _>>()?;
    Ok(section)
}

fn vector<'a>(words: &mut impl Iterator<Item = &'a [u8]>) -> Option<DVec3> {
    let mut next = || words.next().and_then(text::number);
    Some(DVec3::new(next()?, next()?, next()?)).filter(|&vector| limits::is_sound(vector))
}

fn write_facet(
    out: &mut Vec<u8>,
    normal: DVec3,
    corners: impl Iterator<Item = DVec3>,
) -> std::io::Result<()> {
    let [x, y, z] = normal.as_vec3().to_array();
    writeln!(out, "facet normal {x:e} {y:e} {z:e}\nouter loop")?;
    for [x, y, z] in corners.map(|corner| corner.as_vec3().to_array()) {
        writeln!(out, "vertex {x:e} {y:e} {z:e}")?;
    }
    writeln!(out, "endloop\nendfacet")
}

impl Welder {
    /// Says whether the facet was sound.
    fn add(&mut self, facet: &stl_io::Triangle) -> bool {
        // Adding zero makes -0 into 0.
        let [a, b, c] = facet.vertices.map(|vertex| Vec3::from_array(vertex.0) + Vec3::ZERO);
        if ![a, b, c].iter().all(|corner| limits::is_sound(corner.as_dvec3())) {
            return false;
        }
        // Stated normals are often junk, so only one that is squarely opposite turns a facet.
        let (stated, front) = (Vec3::from_array(facet.normal.0), (b - a).cross(c - a));
        let is_turned = stated.dot(front) < -0.9 * stated.length() * front.length();
        for corner in if is_turned { [a, c, b] } else { [a, b, c] } {
            let Shape { positions, indices, .. } = &mut self.shape;
            indices.push(*self.vertices.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                positions.push(corner.as_dvec3() + self.anchor);
                positions.len() as u32 - 1
            }));
        }
        true
    }
}
