//! Image files, and textures made from them.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

use super::error::Cause;
use super::file;
use super::limits::{self, Budget};
use super::xpm::Xpm;
use crate::{Texture, Wrap};

pub(super) fn read(path: &Path, texels: &Budget) -> Result<RgbaImage, Cause> {
    decode(&file::read(path, limits::SIDE_FILE_BYTES)?, ImageFormat::from_path(path).ok(), texels)
}

/// `named` is the format to assume where there is no signature, as in TGA.
pub(super) fn decode(bytes: &[u8], named: Option<ImageFormat>, texels: &Budget) -> Result<RgbaImage, Cause> {
    file::refuse_stand_ins(bytes)?;
    if let Some(xpm) = Xpm::open(bytes).transpose()? {
        admit(xpm.size, texels)?;
        return xpm.decode();
    }
    let format = (image::guess_format(bytes).ok().or(named))
        .ok_or("not a picture that zview reads; convert it to PNG, JPEG, TGA, BMP, GIF or XPM")?;
    if !format.reading_enabled() {
        return Err(format!("{format:?} pictures are not supported; convert it to PNG or JPEG").into());
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(2 * limits::SIDE_FILE_BYTES);
    reader.limits(allowed);
    let damaged =
        |error: ImageError| format!("the picture is damaged ({}); save it again", error.to_string().trim());
    let decoder = reader.into_decoder().map_err(damaged)?;
    admit(decoder.dimensions(), texels)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();
    // Old programs leave these formats' fourth byte at zero when they mean no alpha at all.
    if matches!(format, ImageFormat::Tga | ImageFormat::Bmp) && picture.pixels().all(|texel| texel[3] == 0) {
        picture.pixels_mut().for_each(|texel| texel[3] = 255);
    }
    Ok(picture)
}

fn admit((width, height): (u32, u32), texels: &Budget) -> Result<(), Cause> {
    let most = Texture::MAX_SIDE;
    if ![width, height].iter().all(|&side| (1..=most).contains(&(side as usize))) {
        return Err(format!("the picture is {width}x{height}; resize it to 1 to {most} pixels a side").into());
    }
    texels.spend(width as usize * height as usize)
}

pub(super) fn to_texture(picture: &RgbaImage, wrap: [Wrap; 2]) -> Texture {
    Texture::from_rgba8(picture.width() as usize, picture.height() as usize, wrap, picture)
}
