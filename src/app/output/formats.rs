//! Encoding one frame.

use std::io::{self, Write};
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageError};

use crate::app::failure::{Failure, Result};
use crate::frame::Frame;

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

/// Writes a JPEG if asked, and otherwise a PNG, with alpha only if some pixel needs it.
pub fn write_picture(frame: &Frame, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let is_opaque = frame.colours().iter().fold(u32::MAX, |all, colour| all & colour) >> 24 == 255;
    let (bytes, layout) = if is_opaque || format == Format::Jpeg {
        let pixels = frame.colours().iter().map(|colour| colour.to_be_bytes()).map(|[_, r, g, b]| [r, g, b]);
        (pixels.collect::<Vec<_>>().into_flattened(), ExtendedColorType::Rgb8)
    } else {
        (frame.to_rgba8(), ExtendedColorType::Rgba8)
    };
    let (width, height) = (frame.width() as u32, frame.height() as u32);
    let written = if format == Format::Jpeg {
        JpegEncoder::new_with_quality(out, 92).write_image(&bytes, width, height, layout)
    } else {
        PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Adaptive)
            .write_image(&bytes, width, height, layout)
    };
    written.map_err(|error| match error {
        ImageError::IoError(error) => error,
        other => io::Error::other(other),
    })
}

/// Writes distances as a grey Portable Float Map: little-endian, bottom row first.
pub fn write_depth(frame: &Frame, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "Pf\n{} {}\n-1.0\n", frame.width(), frame.height())?;
    frame.depths().chunks(frame.width()).rev().try_for_each(|row| {
        let distances = row.iter().map(|&nearness| frame.depth_scale.distance(nearness).to_le_bytes());
        out.write_all(distances.collect::<Vec<_>>().as_flattened())
    })
}
