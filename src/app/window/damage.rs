//! Finding the parts of the panel that look different from the last time, so that only those are painted.

use std::sync::Arc;

use egui::epaint::{ClippedShape, TextShape};
use egui::{Rect, Shape, Vec2, pos2, vec2};

/// The screen is compared in cells of so many pixels.
const CELL: Vec2 = vec2(64.0, 16.0);

/// One of egui's shapes, and the pixels that it may touch.
pub struct Piece {
    bounds: Rect,
    pub shape: ClippedShape,
}

impl Piece {
    /// `scale` is the pixels for each of egui's points.
    pub fn new(shape: ClippedShape, scale: f32) -> Self {
        // Edges are moved to whole pixels, and then softened.
        let bounds = (shape.shape.visual_bounding_rect().intersect(shape.clip_rect) * scale).expand(2.0);
        Self { bounds, shape }
    }
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        // egui keeps the layout of words that have not changed, which saves comparing their letters.
        let key = |text: &TextShape| {
            let TextShape {
                galley,
                pos,
                underline,
                fallback_color,
                override_text_color,
                opacity_factor,
                angle,
            } = text;
            (
                Arc::as_ptr(galley),
                *pos,
                *underline,
                *fallback_color,
                *override_text_color,
                *opacity_factor,
                *angle,
            )
        };
        (self.bounds, self.shape.clip_rect) == (other.bounds, other.shape.clip_rect)
            && match (&self.shape.shape, &other.shape.shape) {
                (Shape::Text(own), Shape::Text(other)) => key(own) == key(other),
                (own, other) => own == other,
            }
    }
}

pub fn touching<'a>(
    pieces: impl IntoIterator<Item = &'a Piece>,
    area: Rect,
) -> impl Iterator<Item = &'a Piece> {
    pieces.into_iter().filter(move |piece| piece.bounds.intersects(area))
}

/// Areas that do not overlap, and that hold every pixel of a screen of this size whose pieces have changed.
pub fn between(before: &[Piece], after: &[Piece], size: Vec2) -> Vec<Rect> {
    let starts =
        |axis: usize| (0..(size[axis] / CELL[axis]).ceil() as u32).map(move |cell| cell as f32 * CELL[axis]);
    let mut areas: Vec<Rect> = Vec::new();
    for top in starts(1) {
        let row = Rect::from_min_size(pos2(0.0, top), vec2(size.x, CELL.y));
        let [before, after] = [before, after].map(|pieces| touching(pieces, row).collect::<Vec<_>>());
        if before == after {
            continue;
        }
        let has_changed =
            |&cell: &Rect| touching(before.iter().copied(), cell).ne(touching(after.iter().copied(), cell));
        let cells = starts(0).map(|left| Rect::from_min_size(pos2(left, top), CELL));
        let Some(changed) = cells.filter(has_changed).reduce(Rect::union) else { continue };
        match areas.last_mut() {
            Some(above) if above.bottom() == top => *above |= changed,
            _ => areas.push(changed),
        }
    }
    areas
}
