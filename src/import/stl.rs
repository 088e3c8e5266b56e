//! STL, text and binary.

use std::ops::Range;

use foldhash::HashMap;
use glam::{DVec3, Vec3, Vec4};
use rayon::prelude::*;

use super::builder::{Builder, Item, Paint, Trust};
use super::error::Cause;
use super::shape::{Painter, Shape};
use super::{limits, progress, text};

const HEADER_BYTES: usize = 80;
const FACET_BYTES: usize = 50;
const SECTION_BYTES: usize = 1 << 20;
/// Beyond this, text may tell corners apart that `f32` would join.
const FAR: f64 = 1e4;

/// A stated normal, and three corners.
type Facet = [DVec3; 4];

/// What a text holds. The numbers say where in it something starts.
enum Entry {
    Solid(usize),
    Facet(Facet),
    Unsound(usize),
}

/// Joins the corners that coincide, which STL lists afresh for each facet.
#[derive(Default)]
struct Welder {
    shape: Shape,
    vertices: HashMap<[u32; 3], u32>,
    /// Corners are compared in `f32`, from here.
    anchor: DVec3,
    /// The facets that were reversed, as the file has them.
    turned: Vec<[DVec3; 3]>,
    /// Each solid's name, and where its indices start.
    solids: Vec<(String, usize)>,
}

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let Welder { shape, turned, solids, .. } = if is_binary(&bytes) {
        read_binary(&bytes, builder)?
    } else {
        read_text(text::with_plain_spaces(text::decode(bytes)), builder)?
    };
    let paint = builder.paint(Paint::default());
    let parts = split_solids(shape, solids).into_iter().map(|(name, shape)| (name, vec![(shape, paint)]));
    let item = builder.object_in_pieces(parts.collect(), Trust::Mend)?;
    builder.note_turned(item, &turned);
    Ok(item)
}

fn split_solids(shape: Shape, mut solids: Vec<(String, usize)>) -> Vec<(String, Shape)> {
    if solids.len() < 2 || limits::NAMED_PARTS.check(solids.len()).is_err() {
        return vec![(solids.pop().filter(|_| solids.is_empty()).unwrap_or_default().0, shape)];
    }
    solids[0].1 = 0;
    let ends: Vec<usize> = solids[1..].iter().map(|solid| solid.1).chain([shape.indices.len()]).collect();
    let copy = |((name, start), end)| {
        let mut painter = Painter::default();
        let indices = shape.indices[start..end]
            .iter()
            .map(|&vertex| painter.corner(&shape, vertex, None, None))
            .collect();
        (name, Shape { indices, ..painter.shape })
    };
    solids.into_par_iter().zip(ends).map(copy).collect()
}

/// A binary file's header may start with "solid" or pass for a byte-order mark, and a solid's name may hold NULs.
fn is_binary(bytes: &[u8]) -> bool {
    let is_whole =
        split(bytes).is_some_and(|(_, count, facets)| facets.len() as u64 == count * FACET_BYTES as u64);
    let start = text::decode(bytes[..bytes.len().min(2048)].to_vec()).to_ascii_lowercase();
    is_whole || (text::is_binary(&start) && memchr::memmem::find(&start, b"outer loop").is_none())
}

/// A binary file's header, the count that it declares, and its facets.
fn split(bytes: &[u8]) -> Option<(&[u8], u64, &[u8])> {
    let (header, rest) = bytes.split_at_checked(HEADER_BYTES)?;
    rest.split_first_chunk().map(|(&count, facets)| (header, u32::from_le_bytes(count).into(), facets))
}

fn read_binary(bytes: &[u8], builder: &mut Builder) -> Result<Welder, Cause> {
    let (header, declared, facets) = split(bytes).ok_or("too short to be an STL file; export it again")?;
    let (facets, spare) = facets.as_chunks::<FACET_BYTES>();
    if limits::PRIMITIVES.check(declared).is_err() && !spare.is_empty() {
        return Err("not an STL file, since its length and its header disagree; export it again".into());
    }
    // Programs that write as they go may never come back to fill in the count.
    let (present, count) =
        (facets.len(), if declared == 0 { facets.len() } else { facets.len().min(declared as usize) });
    builder.check_room(count)?;
    if declared != present as u64 {
        let message = format_args!(
            "the header counts {declared} facets, but there is room for {present}; read {count}"
        );
        builder.warn("facet count", None, message);
    }
    let (mut welder, mut attributes) = (Welder::default(), Vec::with_capacity(count));
    for (number, facet) in facets[..count].iter().enumerate() {
        builder.progress.step(number, count, progress::PARSING)?;
        let float = |at: usize| f64::from(f32::from_le_bytes(facet.as_chunks().0[at]));
        let vectors: Facet =
            std::array::from_fn(|at| DVec3::new(float(3 * at), float(3 * at + 1), float(3 * at + 2)));
        if vectors[1..].iter().all(|&corner| limits::is_sound(corner)) {
            welder.add(vectors);
            attributes.push(u16::from_le_bytes([facet[48], facet[49]]));
        } else {
            let message = format_args!("skipped facet {}, where a corner {}", number + 1, limits::UNSOUND);
            builder.warn("facet", None, message);
        }
    }
    Ok(Welder { shape: paint(welder.shape, header, &attributes), ..welder })
}

/// Materialise Magics puts `COLOR=` and a default in the header, has red lowest, and sets the top bit to
/// take the default. VisCAM and SolidView have blue lowest, and set it to give a colour.
fn paint(shape: Shape, header: &[u8], attributes: &[u16]) -> Shape {
    const TOP: u16 = 1 << 15;
    let default = memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk::<3>());
    let default = default.map(|rgb| Vec3::from_array(rgb.map(f32::from)) / 255.0);
    let is_blank = attributes.iter().all(|&bits| bits == 0);
    if default.is_none() && attributes.iter().all(|bits| bits & TOP == 0) {
        return shape;
    }
    let mut painter = Painter::default();
    for (corners, &bits) in shape.indices.chunks(3).zip(attributes) {
        let channels =
            |shifts: [u16; 3]| Vec3::from_array(shifts.map(|shift| f32::from(bits >> shift & 31) / 31.0));
        let colour: Vec4 = match (default, bits & TOP) {
            (Some(_), 0) if !is_blank => channels([0, 5, 10]),
            (None, TOP) => channels([10, 5, 0]),
            _ => default.unwrap_or(Vec3::ONE),
        }
        .extend(1.0);
        for &vertex in corners {
            let corner = painter.corner(&shape, vertex, None, Some(colour));
            painter.shape.indices.push(corner);
        }
    }
    painter.shape
}

fn read_text(mut text: Vec<u8>, builder: &mut Builder) -> Result<Welder, Cause> {
    let mut names = solid_names(&text);
    text.make_ascii_lowercase();
    let (mut sections, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let least = text.len().min(start + SECTION_BYTES);
        let end = memchr::memmem::find(&text[least..], b"endfacet").map_or(text.len(), |at| least + at + 8);
        sections.push(start..end);
        start = end;
    }
    let (mut welder, mut faults) = (Welder::default(), Vec::new());
    for batch in sections.chunks(4 * rayon::current_num_threads()) {
        builder.progress.advance(progress::PARSING * batch.len() as f32 / sections.len() as f32)?;
        let facets: Vec<_> =
            batch.par_iter().flat_map_iter(|span| read_section(&text, span.clone())).collect();
        for facet in facets {
            match facet {
                Entry::Solid(offset) => welder
                    .solids
                    .push((names.remove(&offset).unwrap_or_default(), welder.shape.indices.len())),
                Entry::Facet(facet) => {
                    if welder.vertices.is_empty() && facet[1].abs().max_element() > FAR {
                        welder.anchor = facet[1];
                    }
                    welder.add(facet);
                }
                Entry::Unsound(offset) => faults.push(offset),
            }
        }
        builder.check_room(welder.shape.indices.len() / 3)?;
    }
    let line = faults.first().map(|&offset| text::lines(&text[..=offset]).count());
    let message = format_args!("skipped a facet where a corner is absent or {}", limits::UNSOUND);
    builder.report.warn_times(faults.len(), "facet", builder.path, line, message);
    Ok(welder)
}

/// What follows each `solid` on its line, by where that word starts.
fn solid_names(text: &[u8]) -> HashMap<usize, String> {
    let starts = [b"solid", b"SOLID"]
        .into_iter()
        .flat_map(|word| memchr::memmem::find_iter(text, word).take(4 * limits::NAMED_PARTS.0 as usize));
    let name = |start: usize| {
        let line = text::to_string(text::split_line(&text[start + 5..text.len().min(start + 256)]).0);
        (
            start,
            line.split("facet normal")
                .next()
                .unwrap_or_default()
                .trim_matches(|c| c <= ' ' || c == '"')
                .to_owned(),
        )
    };
    starts.map(name).collect()
}

fn read_section(text: &[u8], span: Range<usize>) -> Vec<Entry> {
    let (mut facets, mut corners, mut normal, mut start) = (Vec::new(), Vec::new(), DVec3::ZERO, 0);
    let (mut words, mut name_end) = (text::words(&text[span]).peekable(), 0);
    loop {
        // The end finishes a facet that was cut short.
        let Some(word) = words.next().or((!corners.is_empty()).then_some(&b"endloop"[..])) else {
            return facets;
        };
        let offset = word.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
        // A solid's name may hold any word. It ends with its line, or where a facet begins.
        if offset < name_end && !(word == b"facet" && words.peek() == Some(&&b"normal"[..])) {
            continue;
        }
        name_end = 0;
        let mut vector = || {
            let mut next = || words.next_if(|word| !word.starts_with(b"vertex")).and_then(text::number);
            Some(DVec3::new(next()?, next()?, next()?)).filter(|&vector| limits::is_sound(vector))
        };
        match word {
            b"solid" | b"endsolid" => {
                facets.extend((word == b"solid").then_some(Entry::Solid(offset)));
                name_end = offset + text::split_line(&text[offset..text.len().min(offset + 1024)]).0.len()
            }
            b"normal" => normal = vector().unwrap_or_default(),
            b"vertex" => {
                start = if corners.is_empty() { offset } else { start };
                corners.push(vector());
            }
            b"facet" | b"endloop" | b"endfacet" if !corners.is_empty() => {
                match corners.drain(..).collect::<Option<Vec<_>>>().filter(|all| all.len() >= 3) {
                    Some(all) => facets.extend(
                        all[1..].windows(2).map(|edge| Entry::Facet([normal, all[0], edge[0], edge[1]])),
                    ),
                    None => facets.push(Entry::Unsound(start)),
                }
            }
            _ => {}
        }
    }
}

impl Welder {
    fn add(&mut self, [stated, a, b, c]: Facet) {
        // Stated normals are often junk, so only one that is squarely opposite turns a facet.
        let front = (b - a).cross(c - a);
        let is_turned = stated.dot(front) < -0.9 * (stated.length_squared() * front.length_squared()).sqrt();
        self.turned.extend(is_turned.then_some([a, b, c]));
        for corner in if is_turned { [a, c, b] } else { [a, b, c] } {
            // Adding zero makes -0 into 0.
            let key = ((corner - self.anchor).as_vec3() + Vec3::ZERO).to_array().map(f32::to_bits);
            let Shape { positions, indices, .. } = &mut self.shape;
            indices.push(*self.vertices.entry(key).or_insert_with(|| {
                positions.push(corner);
                positions.len() as u32 - 1
            }));
        }
    }
}
