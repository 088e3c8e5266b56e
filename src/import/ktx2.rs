//! KTX2 pictures in Basis Universal's formats, through `basisu`.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::RgbaImage;

use super::error::{Cause, ErrorKind};
use super::file::whole_at;
use super::limits;

const SIGNATURE: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

/// The width and height, if these are the bytes of a KTX2 file.
pub(super) fn size(bytes: &[u8]) -> Option<(u32, u32)> {
    let side = |at| whole_at(bytes, at, 4).map(|side| side as u32);
    side(20).zip(side(24)).filter(|_| bytes.starts_with(SIGNATURE))
}

/// The largest level of the first layer and face.
pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage, Cause> {
    let damaged = "the picture is damaged; save it again";
    let other = || {
        ErrorKind::Unsupported.because("this KTX2 picture is not ETC1S or UASTC; encode it as one of them")
    };
    // `basisu` trusts these: where the shared tables and the first level are, and how long that is unpacked.
    let long = |at| whole_at(bytes, at, 8);
    let lies_within =
        |at| long(at).zip(long(at + 8)).is_some_and(|(start, len)| start.saturating_add(len) <= bytes.len());
    if !(lies_within(64) && lies_within(80) && whole_at(bytes, 32, 4) <= Some(u16::MAX.into())) {
        return Err(damaged.into());
    }
    limits::SIDE_FILE_BYTES.check(long(96).ok_or(damaged)?)?;
    let is_basis = whole_at(bytes, 12, 4) == Some(0);
    let transcoder = Transcoder::new(bytes).map_err(|_| if is_basis { damaged.into() } else { other() })?;
    if !transcoder.supports(TargetFormat::Rgba32) {
        return Err(other());
    }
    let texels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(|_| damaged)?;
    let (width, height) = transcoder.base_dimensions();
    Ok(RgbaImage::from_raw(width, height, texels).ok_or(damaged)?)
}
