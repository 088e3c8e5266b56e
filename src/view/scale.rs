//! Enlarging a frame into part of another.

use std::ops::Range;

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::pen::Area;
use crate::frame::{Colour, Frame};

/// Rows for one thread at a time.
const BAND: usize = 32;

/// Where a small frame lies in a larger picture.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// Its top left corner.
    pub origin: Vec2,
    /// The side of one of its pixels.
    pub scale: f32,
}

impl Placement {
    /// Which of the frame's pixels is at this point of the picture. It may be outside the frame.
    pub fn source(&self, point: Vec2) -> IVec2 {
        ((point - self.origin) / self.scale).floor().as_ivec2()
    }

    /// Where a pixel of the frame is in the picture.
    pub fn square(&self, pixel: IVec2) -> Area {
        let [start, end] = [pixel, pixel + 1].map(|corner| self.target(corner.as_vec2()).as_ivec2());
        Area { start, end }
    }

    /// Where a point of the frame is in the picture.
    pub fn target(&self, point: Vec2) -> Vec2 {
        self.origin + point * self.scale
    }
}

/// Fills `columns` of `picture` with square pixels of `frame`, and `background` around them.
pub fn enlarge(
    frame: &Frame,
    place: Placement,
    picture: &mut Frame,
    columns: Range<usize>,
    background: Colour,
) {
    let source = |x: usize, y: usize| place.source(Vec2::new(x as f32, y as f32) + 0.5);
    let sources: Vec<usize> = (0..columns.len()).map(|x| source(x, 0).x as usize).collect();
    let width = picture.width();
    picture.colours_mut().par_chunks_mut(BAND * width).enumerate().for_each(|(index, band)| {
        let mut last_row = None;
        for (y, start) in (index * BAND..).zip((columns.start..band.len()).step_by(width)) {
            let row = source(0, y).y;
            if last_row.replace(row) == Some(row) {
                band.copy_within(start - width..start - width + columns.len(), start);
                continue;
            }
            let from = frame.colours().chunks(frame.width()).nth(row as usize).unwrap_or(&[]);
            for (pixel, &x) in band[start..].iter_mut().zip(&sources) {
                *pixel = *from.get(x).unwrap_or(&background.0);
            }
        }
    });
}
