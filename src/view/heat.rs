//! Overdraw: how many fragments landed on each pixel.

use rayon::prelude::*;

use super::{CHUNK, Legend};
use crate::frame::{Colour, Frame, Probe};

/// For one fragment and upward.
const HEAT: [u32; 8] = [0x27348b, 0x1f7fc4, 0x20b58f, 0x8fd13c, 0xf7dd2f, 0xf7921e, 0xe5352b, 0xffffff];

/// Recolours the frame by the probe's counts. Each colour stands for one count if there are enough
/// colours for that, and for an equal range otherwise.
pub fn paint(frame: &mut Frame, probe: &Probe) -> Legend {
    let chunks = frame.colours().par_chunks(CHUNK).enumerate();
    let most = chunks
        .filter_map(|(index, chunk)| probe.counts_from(index * CHUNK).take(chunk.len()).max())
        .max()
        .unwrap_or(0);
    let counts_a_colour = most.div_ceil(HEAT.len() as u32).max(1);
    let colour_of = |count: u32| {
        count.checked_sub(1).map_or(Colour::BLACK, |n| Colour::hex(HEAT[(n / counts_a_colour) as usize]))
    };
    let palette: Vec<Colour> = (0..=most).map(colour_of).collect();
    frame.colours_mut().par_chunks_mut(CHUNK).enumerate().for_each(|(index, pixels)| {
        for (pixel, count) in pixels.iter_mut().zip(probe.counts_from(index * CHUNK)) {
            *pixel = palette[count as usize].0;
        }
    });
    let colours = HEAT
        .iter()
        .take(most.div_ceil(counts_a_colour).max(1) as usize)
        .flat_map(|&heat| [Colour::hex(heat); 2]);
    Legend { ends: ["fragments: 1".into(), most.max(1).to_string()], colours: colours.collect() }
}
