//! Reducing a picture to a few colours.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use color_quant::NeuQuant;

use super::formats::convert;
use crate::frame::Colour;

/// How many pixels the palette is learnt from.
const SAMPLES: usize = 12_000;

/// Each pixel's entry in a palette of so many colours, up to 256, and that palette's red, green and blue.
/// The last entry is for see-through pixels.
pub fn reduce(pixels: &[u32], colours: usize) -> (Vec<u8>, Vec<u8>) {
    let clear = (colours - 1) as u8;
    // A flat background gets an exact entry, so that it neither flickers nor crowds the palette.
    let (corner, is_clear) = (pixels[0], |pixel: u32| pixel >> 24 < 128);
    let opaque = |pixel: u32| Colour(pixel | Colour::BLACK.0).to_rgba8();
    let others = || pixels.iter().copied().filter(|&pixel| pixel != corner && !is_clear(pixel));
    let sample: Vec<_> =
        others().step_by((others().count() / SAMPLES) | 1).chain([corner]).map(opaque).collect();
    let sample: Vec<_> = sample.into_iter().cycle().take(SAMPLES).collect();
    let quantizer = NeuQuant::new(1, usize::from(clear) - 1, sample.as_flattened());

    // Searching the palette is slow, so colours alike to six bits share an answer.
    let known: Vec<_> = (0..1 << 18).map(|_| AtomicU8::new(clear)).collect();
    let index_of = |pixel: u32| match pixel {
        _ if is_clear(pixel) => clear,
        _ if pixel == corner => clear - 1,
        _ => {
            let slot = &known[(pixel >> 6 & 0x3_f000 | pixel >> 4 & 0xfc0 | pixel >> 2 & 0x3f) as usize];
            if slot.load(Relaxed) == clear {
                slot.store(quantizer.index_of(&opaque(pixel & 0xfc_fcfc | 0x02_0202)) as u8, Relaxed);
            }
            slot.load(Relaxed)
        }
    };
    let indices = convert(pixels, |pixel| [index_of(pixel)]);
    let palette = [&quantizer.color_map_rgb(), &opaque(corner)[..3], &[0; 3]].concat();
    (indices, palette)
}
