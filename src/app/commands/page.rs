//! A lesson's picture with its words below it.

use glam::IVec2;

use crate::app::theme::GROUND;
use crate::frame::Frame;
use crate::view::text::{self, Font, Line};

pub struct Page {
    pub frame: Frame,
    /// What the words leave for the picture.
    pub picture_height: usize,
}

impl Page {
    /// `None` if the words would take more than half of it.
    pub fn new(caption: impl IntoIterator<Item = Line>, (width, height): (usize, usize)) -> Option<Self> {
        let mut font = Font::default();
        let letter = font.width_for(height.min(width * 9 / 16));
        let lines = text::wrap(caption, (width / letter as usize).saturating_sub(3));
        let caption_height = (text::card_size(letter, &lines).y + 2 * letter) as usize;
        let picture_height = height.checked_sub(caption_height).filter(|&left| left >= caption_height)?;
        let mut frame = Frame::new(width, height);
        frame.clear(GROUND);
        font.lines(&mut frame, IVec2::new(letter, picture_height as i32 + letter), letter, &lines);
        Some(Self { frame, picture_height })
    }

    pub fn paste(&mut self, picture: &Frame) {
        self.frame.colours_mut()[..picture.colours().len()].copy_from_slice(picture.colours());
    }
}
