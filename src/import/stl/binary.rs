//! Binary STL, and the colours that some programs keep in it.

use glam::{DVec3, Vec3, Vec4};

use super::facets::Facets;
use crate::import::builder::Builder;
use crate::import::error::Cause;
use crate::import::shape::{Painter, Shape};
use crate::import::{limits, progress, sections, text};

const HEADER_BYTES: usize = 80;
const FACET_BYTES: usize = 50;

/// A binary file's header may start with "solid" or pass for a byte-order mark, and a solid's name may hold NULs.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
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

pub(super) fn read(bytes: &[u8], builder: &mut Builder) -> Result<Facets, Cause> {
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
    let (runs, mut all): (Vec<_>, _) =
        (facets[..count].chunks(sections::BYTES / FACET_BYTES).collect(), Facets::of_binary());
    let read = |run: &&[_]| read_run(run, facets.as_flattened());
    sections::read(&runs, (builder.progress, progress::PARSING), read, |facets| {
        all.append(facets);
        Ok(())
    })?;
    let first = all.first_unsound.unwrap_or(0) / FACET_BYTES + 1;
    let message = format_args!("skipped facet {first}, where a corner {}", limits::UNSOUND);
    builder.warn_times(all.unsound, "facet", None, message);
    all.shape = paint(all.shape, header, &all.attributes);
    Ok(all)
}

fn read_run(run: &[[u8; FACET_BYTES]], all: &[u8]) -> Facets {
    let mut facets = Facets::of_binary();
    for facet in run {
        let float = |at: usize| f64::from(f32::from_le_bytes(facet.as_chunks().0[at]));
        let [normal, corners @ ..] =
            [0, 3, 6, 9].map(|at| DVec3::new(float(at), float(at + 1), float(at + 2)));
        if corners.iter().all(|&corner| limits::is_sound(corner)) {
            facets.add(normal, corners);
            facets.attributes.push(u16::from_le_bytes([facet[48], facet[49]]));
        } else {
            facets.skip(text::offset_of(facet, all));
        }
    }
    facets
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
