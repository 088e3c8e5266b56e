//! Radiance pictures, as the light around a model.

use std::io::Cursor;

use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageError};

use super::error::{Cause, ErrorKind};
use super::{file, picture};
use crate::stock::Environment;

pub(super) fn read(bytes: &[u8]) -> Result<Environment, Cause> {
    file::refuse_stand_ins(bytes)?;
    if !bytes.starts_with(b"#?") {
        return Err(ErrorKind::Unsupported.because("not a Radiance picture; convert it to .hdr"));
    }
    let damaged = |_: ImageError| "the picture is damaged; save it again";
    // Some programs start the file with `#?RGBE`, which the strict reader refuses.
    let decoder = HdrDecoder::new_nonstrict(Cursor::new(bytes)).map_err(damaged)?;
    // A run takes two bytes for one channel of 127 texels.
    if picture::count(decoder.dimensions())? > 16 * bytes.len() {
        return Err("the picture is cut short; save or download it again".into());
    }
    let picture = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgb32f();
    Ok(Environment::from_panorama(picture.width() as usize, bytemuck::cast_slice(&picture)))
}
