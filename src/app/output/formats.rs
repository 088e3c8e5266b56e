//! Encoding one frame.

use std::io::{self, Write};
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageError};
use rayon::prelude::*;

use super::Encoder;
use crate::app::failure::{Failure, Result};
use crate::frame::{Colour, Frame};
use crate::view::CHUNK;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Png,
    #[value(name = "jpg", alias = "jpeg")]
    Jpeg,
    Gif,
    #[value(name = "txt")]
    Text,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        clap::ValueEnum::from_str(&extension, true).map_err(|_| {
            Failure::usage(format!(
                "cannot tell the format of {}; end it in .png, .jpg, .gif or .txt",
                path.display()
            ))
        })
    }
}

/// Takes the frame's colours, to write later: as a JPEG if asked, and otherwise as a PNG, with alpha only if
/// some pixel needs it.
pub fn picture(frame: &Frame, format: Format) -> Encoder {
    let (colours, size) = (frame.colours(), (frame.width(), frame.height()));
    let is_opaque = |colours: &[u32]| colours.iter().fold(u32::MAX, |all, colour| all & colour) >> 24 == 255;
    let (bytes, layout) = if format == Format::Jpeg || colours.par_chunks(CHUNK).all(is_opaque) {
        (convert(colours, |colour| [16, 8, 0].map(|shift| (colour >> shift) as u8)), ExtendedColorType::Rgb8)
    } else {
        (convert(colours, |colour| Colour(colour).to_rgba8()), ExtendedColorType::Rgba8)
    };
    Box::new(move |out| write_bytes(&bytes, layout, size, format, out))
}

/// The bytes of each pixel, made on all threads.
pub(super) fn convert<const N: usize>(colours: &[u32], bytes_of: impl Fn(u32) -> [u8; N] + Sync) -> Vec<u8> {
    let mut bytes = vec![0; N * colours.len()];
    bytes.par_chunks_mut(N * CHUNK).zip(colours.par_chunks(CHUNK)).for_each(|(bytes, colours)| {
        bytes
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(colours)
            .for_each(|(bytes, &colour)| *bytes = bytes_of(colour));
    });
    bytes
}

pub fn text(text: String) -> Encoder {
    Box::new(move |out| out.write_all(text.as_bytes()))
}

pub fn png(frame: &Frame) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture(frame, Format::Png)(&mut bytes).expect("memory can be written");
    bytes
}

pub(super) fn write_bytes(
    bytes: &[u8],
    layout: ExtendedColorType,
    (width, height): (usize, usize),
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (width, height) = (width as u32, height as u32);
    let written = if format == Format::Jpeg {
        JpegEncoder::new_with_quality(out, 92).write_image(bytes, width, height, layout)
    } else {
        PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Adaptive)
            .write_image(bytes, width, height, layout)
    };
    written.map_err(|error| match error {
        ImageError::IoError(error) => error,
        other => io::Error::other(other),
    })
}
