//! Where a scene's frame lies in a picture, and whether it shows as pixels or as characters.

use glam::Vec2;

use super::{Studio, ViewKind};
use crate::frame::MAX_SIDE;
use crate::scenes::Scene;
use crate::view::scale::Placement;

/// The width of a character of the ASCII view, in pixels.
const ASCII_WIDTH: usize = 7;
/// Below this width, characters are unreadable, and a scene made of them shows its pixels instead.
const LEAST_GLYPH_WIDTH: usize = 2;
const MOST_GLYPH_WIDTH: usize = 128;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    Pixels,
    /// A character of this width for every two pixels.
    Ascii(usize),
    /// The scene's own characters, at this width.
    OwnCells(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The size of the scene's part of the picture: all of it, or the left half of the split view.
    pub pane: (usize, usize),
    pub place: Placement,
    pub look: Look,
}

impl Studio {
    /// Sizes the scene's frame for a picture of this size.
    pub(super) fn lay_out_pixels(&mut self, scene: &dyn Scene, (width, height): (usize, usize)) -> Layout {
        let (view, pane) = (self.controls.view, (self.pane_width(width), height));
        self.is_for_ascii = view == ViewKind::Ascii;
        let scale = self.controls.pixel_scale as usize * if self.is_for_ascii { ASCII_WIDTH } else { 1 };
        let rows = height.div_ceil(scale).next_multiple_of(if self.is_for_ascii { 2 } else { 1 });
        self.size_frame(scene, (pane.0.div_ceil(scale), rows));

        let has_letters =
            matches!(view, ViewKind::Colour | ViewKind::Split | ViewKind::Ascii) && !self.is_coarse();
        let look = match has_letters.then(|| self.own_glyph_width(scene, pane)).flatten() {
            Some(width) => Look::OwnCells(width),
            None if has_letters && self.is_for_ascii && scene.grid().is_none() => Look::Ascii(scale),
            None => Look::Pixels,
        };
        Layout::new(scene, pane, scale, look)
    }

    /// Sizes the scene's frame for so many characters, each of two pixels.
    pub(super) fn lay_out_cells(&mut self, scene: &dyn Scene, (columns, rows): (usize, usize)) -> Layout {
        let pane = (self.pane_width(columns), (2 * rows).min(MAX_SIDE));
        self.is_for_ascii = matches!(self.controls.view, ViewKind::Colour | ViewKind::Ascii);
        self.size_frame(scene, pane);
        Layout::new(scene, pane, 1, Look::Pixels)
    }

    fn pane_width(&self, width: usize) -> usize {
        if self.controls.view == ViewKind::Split { width.div_ceil(2) } else { width }
    }

    fn size_frame(&mut self, scene: &dyn Scene, size: (usize, usize)) {
        let (width, height) = scene.grid().map_or(size, |side| (side, side));
        self.scene.frame.resize(width, height);
    }

    /// The width at which the scene's own characters fill the pane, if it has any and they can be read.
    fn own_glyph_width(&self, scene: &dyn Scene, (width, height): (usize, usize)) -> Option<usize> {
        // A margin keeps them off the picture's edge.
        let (cells, room) = (scene.cells(&self.scene.frame)?, (width - width / 16, height - height / 16));
        let fitting = (room.0 / cells.columns.max(1)).min(room.1 / cells.rows().len().max(1) / 2);
        let zoomed = (fitting as f32 * scene.zoom()).round() as usize;
        (zoomed >= LEAST_GLYPH_WIDTH).then_some(zoomed.min(MOST_GLYPH_WIDTH))
    }
}

impl Layout {
    /// A scene with a grid goes in the middle of the pane. Any other fills it, with pixels of side `scale`.
    fn new(scene: &dyn Scene, pane: (usize, usize), scale: usize, look: Look) -> Self {
        let mut place = Placement { origin: Vec2::ZERO, scale: scale as f32 };
        if let Some(side) = scene.grid().map(|side| side as f32) {
            let pane = Vec2::new(pane.0 as f32, pane.1 as f32);
            place.scale = match look {
                Look::OwnCells(width) => 2.0 * width as f32,
                _ => pane.min_element() / side * scene.zoom(),
            };
            place.origin = (pane - side * place.scale) / 2.0;
        }
        Self { pane, place, look }
    }
}
