//! Encoding frames that hold data. Each copies what it needs, so that the next frame can be drawn.

use image::ExtendedColorType;

use super::formats::write_bytes;
use super::{Encoder, Format};
use crate::frame::{Colour, Frame};
use crate::scenes::CUT_FLAG;
use crate::stock::Diagnostic;

/// Distances, as a grey Portable Float Map: little-endian, bottom row first.
pub fn depth(frame: &Frame) -> Encoder {
    let (depths, width, scale) = (frame.depths().to_vec(), frame.width(), frame.depth_scale);
    Box::new(move |out| {
        write!(out, "Pf\n{width} {}\n-1.0\n", depths.len() / width)?;
        depths.chunks(width).rev().try_for_each(|row| {
            let distances = row.iter().map(|&nearness| scale.distance(nearness).to_le_bytes());
            out.write_all(distances.collect::<Vec<_>>().as_flattened())
        })
    })
}

/// Unit normals, or 0, as a colour Portable Float Map. `rough` are the colours of [`Diagnostic::Normals`].
pub fn normals(rough: Vec<u32>, fine: &Frame) -> Encoder {
    let width = fine.width();
    let fine: Vec<_> = drawn(fine).map(Option::unwrap_or_default).collect();
    Box::new(move |out| {
        write!(out, "PF\n{width} {}\n-1.0\n", fine.len() / width)?;
        rough.chunks(width).zip(fine.chunks(width)).rev().try_for_each(|(rough, fine)| {
            let normal = |(&rough, &fine): (&u32, &u32)| match fine {
                0 => [[0; 4]; 3],
                _ => Diagnostic::normal(Colour(rough), Colour(fine)).to_array().map(f32::to_le_bytes),
            };
            out.write_all(
                rough.iter().zip(fine).map(normal).collect::<Vec<_>>().as_flattened().as_flattened(),
            )
        })
    })
}

/// Parts' numbers, or 0, as a 16-bit grey PNG. The frame is of [`Diagnostic::Materials`], whose parts are `owners`.
pub fn ids(frame: &Frame, owners: &[u32]) -> Encoder {
    let part = |colour: u32| owners.get(colour as usize % CUT_FLAG).map(|&part| part as u16);
    let ids: Vec<u16> = drawn(frame).map(|colour| colour.and_then(part).unwrap_or(0)).collect();
    let size = (frame.width(), frame.height());
    Box::new(move |out| {
        write_bytes(bytemuck::cast_slice(&ids), ExtendedColorType::L16, size, Format::Png, out)
    })
}

/// Each pixel's colour, if anything is there.
fn drawn(frame: &Frame) -> impl Iterator<Item = Option<u32>> {
    frame.colours().iter().zip(frame.depths()).map(|(&colour, &nearness)| (nearness > 0.0).then_some(colour))
}
