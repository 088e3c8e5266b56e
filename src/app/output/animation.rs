//! Encoding a GIF, a few frames at a time.

use std::io::{self, Write};

use rayon::prelude::*;

use super::palette;
use super::press::MOST_PIXELS;
use crate::frame::Frame;

/// The palette entry of see-through pixels.
const CLEAR: u8 = 255;

pub struct Gif {
    /// Collects the bytes of a few frames, which are then written out.
    encoder: gif::Encoder<Vec<u8>>,
    size: (u16, u16),
    /// Pictures not yet encoded, and how long each shows, in hundredths of a second.
    waiting: Vec<(Vec<u32>, u16)>,
}

impl Gif {
    pub fn new((width, height): (usize, usize)) -> Self {
        let size = (width as u16, height as u16);
        let mut encoder = gif::Encoder::new(Vec::new(), size.0, size.1, &[]).expect("memory can be written");
        encoder.set_repeat(gif::Repeat::Infinite).expect("memory can be written");
        Self { encoder, size, waiting: Vec::new() }
    }

    /// Adds frame `index` of an animation at `fps`.
    pub fn push(&mut self, frame: &Frame, index: u32, fps: f64, out: &mut dyn Write) -> io::Result<()> {
        // Rounding each frame's start, and not its length, keeps the whole at the right speed.
        let start = |index: u32| (100.0 * f64::from(index) / fps).round();
        self.waiting.push((frame.colours().into(), (start(index + 1) - start(index)) as u16));
        let enough = rayon::current_num_threads().min(MOST_PIXELS / frame.colours().len());
        if self.waiting.len() >= enough { self.encode_waiting(out) } else { Ok(()) }
    }

    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.encode_waiting(out)?;
        out.write_all(&self.encoder.into_inner().map_err(io::Error::other)?)
    }

    fn encode_waiting(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let size = self.size;
        let frames: Vec<_> =
            self.waiting.par_drain(..).map(|(pixels, delay)| encode(&pixels, size, delay)).collect();
        frames
            .iter()
            .try_for_each(|frame| self.encoder.write_lzw_pre_encoded_frame(frame))
            .map_err(io::Error::other)?;
        out.write_all(&std::mem::take(self.encoder.get_mut()))
    }
}

fn encode(pixels: &[u32], (width, height): (u16, u16), delay: u16) -> gif::Frame<'static> {
    let (indices, palette) = palette::reduce(pixels, usize::from(CLEAR) + 1);
    let transparent = indices.contains(&CLEAR).then_some(CLEAR);
    let mut frame = gif::Frame::from_palette_pixels(width, height, indices, palette, transparent);
    (frame.delay, frame.dispose) = (delay, gif::DisposalMethod::Background);
    frame.make_lzw_pre_encoded();
    frame
}
