//! Encoding one frame.

use std::io::{self, Write};
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageError};

use super::Encoder;
use crate::app::failure::{Failure, Result};
use crate::frame::{Colour, Frame};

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

/// Copies the frame, to write it later as [`write_picture`] would.
pub fn picture(frame: &Frame, format: Format) -> Encoder {
    let (colours, width) = (frame.colours().to_vec(), frame.width());
    Box::new(move |out| write_colours(&colours, width, format, out))
}

/// Writes a JPEG if asked, and otherwise a PNG, with alpha only if some pixel needs it.
pub fn write_picture(frame: &Frame, format: Format, out: &mut dyn Write) -> io::Result<()> {
    write_colours(frame.colours(), frame.width(), format, out)
}

fn write_colours(colours: &[u32], width: usize, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let is_opaque = colours.iter().fold(u32::MAX, |all, colour| all & colour) >> 24 == 255;
    let (bytes, layout) = if is_opaque || format == Format::Jpeg {
        let pixels = colours.iter().map(|colour| colour.to_be_bytes()).map(|[_, r, g, b]| [r, g, b]);
        (pixels.collect::<Vec<_>>().into_flattened(), ExtendedColorType::Rgb8)
    } else {
        let pixels = colours.iter().map(|&colour| Colour(colour).to_rgba8());
        (pixels.collect::<Vec<_>>().into_flattened(), ExtendedColorType::Rgba8)
    };
    write_bytes(&bytes, layout, (width, colours.len() / width), format, out)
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
