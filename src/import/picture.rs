//! Image files.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

use super::error::{Cause, ErrorKind};
use super::limits::{self, Limit};
use super::xpm::Xpm;
use super::{file, ktx2};
use crate::Texture;

const SIDE: Limit = Limit(Texture::MAX_SIDE as u64, "pixels a side");

type Decoder<'a> = Box<dyn FnOnce() -> Result<RgbaImage, Cause> + 'a>;

/// How many texels a picture has, from its header alone.
pub(super) fn texels(bytes: &[u8], name: &Path) -> Result<usize, Cause> {
    open(bytes, name).map(|(texels, _)| texels)
}

pub(super) fn decode(bytes: &[u8], name: &Path) -> Result<RgbaImage, Cause> {
    open(bytes, name)?.1()
}

/// Only TGA has no signature, and goes by its `name`.
fn open<'a>(bytes: &'a [u8], name: &Path) -> Result<(usize, Decoder<'a>), Cause> {
    file::refuse_stand_ins(bytes)?;
    if let Some(xpm) = Xpm::open(bytes).transpose()? {
        return Ok((count(xpm.size)?, Box::new(move || xpm.decode())));
    }
    if let Some(size) = ktx2::size(bytes) {
        return Ok((count(size)?, Box::new(move || ktx2::decode(bytes))));
    }
    let named = ImageFormat::from_path(name).ok().filter(|&format| format == ImageFormat::Tga);
    let format =
        image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).or(named).ok_or_else(|| {
            ErrorKind::Unsupported.because(
                "not a PNG, JPEG, WebP, TIFF, TGA, BMP, GIF, KTX2, HDR or XPM picture; convert it to one",
            )
        })?;
    // These have too weak a signature to be sure of, and a decoder's words could quote any file.
    let is_plain = matches!(format, ImageFormat::Tga | ImageFormat::Bmp);
    let damaged = move |error: ImageError| {
        let detail = if is_plain { String::new() } else { format!(" ({})", error.to_string().trim()) };
        format!("the picture is damaged{detail}; save it again")
    };
    let (mut reader, mut allowed) =
        (ImageReader::with_format(Cursor::new(bytes), format), image::Limits::default());
    allowed.max_alloc = Some(2 * limits::SIDE_FILE_BYTES.0);
    reader.limits(allowed);
    let decoder = reader.into_decoder().map_err(damaged)?;
    let texels = count(decoder.dimensions())?;
    let decode = move || {
        let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();
        // Old programs leave these formats' fourth byte at zero when they mean no alpha at all.
        if is_plain && picture.pixels().all(|texel| texel[3] == 0) {
            picture.pixels_mut().for_each(|texel| texel[3] = 255);
        }
        Ok(picture)
    };
    Ok((texels, Box::new(decode)))
}

pub(super) fn count((width, height): (u32, u32)) -> Result<usize, Cause> {
    SIDE.check(width.max(height))?;
    if width == 0 || height == 0 {
        return Err("the picture has no pixels".into());
    }
    Ok(width as usize * height as usize)
}
