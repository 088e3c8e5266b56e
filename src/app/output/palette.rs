//! Reducing a picture to a few colours.

use color_quant::NeuQuant;

use crate::frame::Colour;

/// Each pixel's entry in a palette of so many colours, up to 256, and that palette's red, green and blue.
/// The last entry is for see-through pixels.
pub fn reduce(pixels: &[u32], colours: usize) -> (Vec<u8>, Vec<u8>) {
    let clear = (colours - 1) as u8;
    // A flat background gets an exact entry, so that it neither flickers nor crowds the palette.
    let (corner, is_clear) = (pixels[0], |pixel: u32| pixel >> 24 < 128);
    let others: Vec<u32> =
        pixels.iter().copied().filter(|&pixel| pixel != corner && !is_clear(pixel)).collect();
    let opaque = |pixel: u32| {
        let [r, g, b, _] = Colour(pixel).to_rgba8();
        [r, g, b, 255]
    };
    let sample = others.iter().step_by((others.len() / 12_000) | 1).chain([&corner]).cycle().take(12_000);
    let quantizer = NeuQuant::new(
        1,
        usize::from(clear) - 1,
        sample.map(|&pixel| opaque(pixel)).collect::<Vec<_>>().as_flattened(),
    );

    // Searching the palette is slow, so colours alike to six bits share an answer.
    let mut known = vec![clear; 1 << 18];
    let index_of = |&pixel: &u32| match pixel {
        _ if is_clear(pixel) => clear,
        _ if pixel == corner => clear - 1,
        _ => {
            let slot = &mut known[(pixel >> 6 & 0x3_f000 | pixel >> 4 & 0xfc0 | pixel >> 2 & 0x3f) as usize];
            if *slot == clear {
                *slot = quantizer.index_of(&opaque(pixel)) as u8;
            }
            *slot
        }
    };
    let indices: Vec<u8> = pixels.iter().map(index_of).collect();
    let palette = [&quantizer.color_map_rgb(), &opaque(corner)[..3], &[0; 3]].concat();
    (indices, palette)
}
