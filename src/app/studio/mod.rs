//! From a scene to a finished picture: scene, view, pixel scale, and then whatever lies on top.
//!
//! The window, the terminal, `render` and `bench` all draw through here.

mod controls;

pub use controls::{Controls, ViewKind};

use std::ops::Range;

use glam::Vec2;

use crate::frame::{Cells, Colour, Fragment, Frame, Lettering, MAX_SIDE, Probe};
use crate::scenes::{Canvas, Scene, Shot};
use crate::view::glyphs::Glyphs;
use crate::view::scale::{Placement, enlarge};
use crate::view::{Legend, ascii, depth, heat};

/// The width of a character of the ASCII view, in pixels.
const ASCII_WIDTH: usize = 7;
/// Below this width, characters are unreadable, and a scene made of them shows its pixels instead.
const LEAST_GLYPH_WIDTH: usize = 2;
const MARKER: Colour = Colour::hex(0xff2d95);

/// The fragments of the inspected pixel.
pub struct Inspection {
    pub pixel: glam::IVec2,
    pub fragments: Vec<Fragment>,
}

#[derive(Default)]
pub struct Studio {
    pub controls: Controls,
    /// The inspected point, as a share of the picture's size. By default, the middle.
    pub picked: Option<Vec2>,
    pub inspection: Option<Inspection>,
    pub legend: Option<Legend>,
    /// Whether pictures are of a terminal's half blocks, which are too coarse to letter.
    pub is_coarse: bool,
    scene: Canvas,
    enlarged: Canvas,
    is_enlarged: bool,
    glyphs: Option<Glyphs>,
    legend_glyphs: Glyphs,
}

impl Studio {
    /// The frame as the scene last drew it, for its depths.
    pub fn scene_frame(&self) -> &Frame {
        &self.scene.frame
    }

    /// How many triangles, lines and points the scene last offered.
    pub fn primitives(&self) -> usize {
        self.scene.primitives
    }

    /// What [`draw_pixels`](Self::draw_pixels) last made.
    pub fn picture(&self) -> &Frame {
        if self.is_enlarged { &self.enlarged.frame } else { &self.scene.frame }
    }

    /// Whether the scene is best shown as characters.
    pub fn wants_cells(&self, scene: &dyn Scene) -> bool {
        self.controls.view == ViewKind::Ascii
            || (self.controls.view == ViewKind::Colour && scene.grid().is_some())
    }

    /// Draws characters: the scene's own at their own size, or else so many columns and rows.
    pub fn draw_cells(&mut self, scene: &mut dyn Scene, (columns, rows): (usize, usize)) -> Cells {
        let view = self.controls.view;
        let size =
            (if view == ViewKind::Split { columns.div_ceil(2) } else { columns }, (2 * rows).min(MAX_SIDE));
        let is_own_look = matches!(view, ViewKind::Colour | ViewKind::Ascii);
        self.draw_scene(scene, size, 1, size, is_own_look);
        if is_own_look {
            return self.cells(scene);
        }
        let letters =
            |frame: &Frame| ascii::cells(frame, Lettering::Brightness, self.controls.shot.background);
        let left = letters(&self.scene.frame);
        if view != ViewKind::Split {
            return left;
        }
        self.legend = depth::paint(&mut self.scene.frame);
        let right = letters(&self.scene.frame);
        let cells = left.rows().zip(right.rows()).flat_map(|(left, right)| left.iter().chain(right)).copied();
        Cells { columns: 2 * left.columns, cells: cells.collect() }
    }

    /// Draws a picture of this size.
    pub fn draw_pixels(&mut self, scene: &mut dyn Scene, (width, height): (usize, usize)) {
        let view = self.controls.view;
        let pane = if view == ViewKind::Split { width.div_ceil(2) } else { width };
        let scale =
            self.controls.pixel_scale as usize * if view == ViewKind::Ascii { ASCII_WIDTH } else { 1 };
        let size = (pane.div_ceil(scale), height.div_ceil(scale));
        let size = if view == ViewKind::Ascii { (size.0, size.1.next_multiple_of(2)) } else { size };
        let place = self.draw_scene(scene, size, scale, (pane, height), view == ViewKind::Ascii);

        self.is_enlarged = scale > 1 || pane < width || scene.grid().is_some();
        if self.is_enlarged {
            self.enlarged.frame.resize(width, height);
            let is_lettered =
                matches!(view, ViewKind::Colour | ViewKind::Split | ViewKind::Ascii) && !self.is_coarse;
            if !(is_lettered && self.paint_cells(scene, scale, pane)) {
                self.enlarge(place, 0..pane);
            }
        }
        if view == ViewKind::Split {
            self.legend = depth::paint(&mut self.scene.frame);
            if self.is_enlarged {
                self.enlarge(place, pane..width);
            }
        }

        let shot = self.controls.shot();
        let picture = if self.is_enlarged { &mut self.enlarged } else { &mut self.scene };
        let primitives = picture.primitives;
        scene.overlay(picture, &shot);
        picture.primitives = primitives;
        if let Some(legend) = self.legend.as_ref().filter(|_| !self.is_coarse) {
            self.legend_glyphs.paint_legend(legend, &mut picture.frame, (width - pane + width) / 2);
        }
        if let Some(inspection) = &self.inspection {
            mark(&mut picture.frame, place, inspection.pixel);
        }
    }

    /// Has the scene draw its frame, and recolours that for the view. Says where it lies in `pane`.
    fn draw_scene(
        &mut self,
        scene: &mut dyn Scene,
        size: (usize, usize),
        scale: usize,
        pane: (usize, usize),
        for_ascii: bool,
    ) -> Placement {
        let pane = Vec2::new(pane.0 as f32, pane.1 as f32);
        let (size, place) = match scene.grid() {
            Some(side) => {
                let origin = (pane - pane.min_element()) / 2.0;
                ((side, side), Placement { origin, scale: pane.min_element() / side as f32 })
            }
            None => (size, Placement { origin: Vec2::ZERO, scale: scale as f32 }),
        };
        let (view, inspect) = (self.controls.view, self.controls.inspect);
        // In the split view, either half picks the same pixel.
        let panes = Vec2::new(if view == ViewKind::Split { 2.0 } else { 1.0 }, 1.0);
        let pixel =
            place.source(self.picked.map_or(Vec2::splat(0.5), |point| (point * panes).fract()) * pane);

        self.scene.frame.resize(size.0, size.1);
        self.scene.frame.probe = (inspect || view == ViewKind::Overdraw)
            .then(|| Probe::new(size.0, size.1, inspect.then_some((pixel.x as usize, pixel.y as usize))));
        self.scene.primitives = 0;
        scene.draw(&mut self.scene, &Shot { for_ascii, ..self.controls.shot() });
        self.controls.note_offered(self.scene.primitives);

        let (probe, frame) = (self.scene.frame.probe.take(), &mut self.scene.frame);
        self.inspection = probe
            .as_ref()
            .filter(|_| inspect)
            .map(|probe| Inspection { pixel, fragments: probe.fragments() });
        self.legend = match (view, probe) {
            (ViewKind::Depth, _) => depth::paint(frame),
            (ViewKind::Overdraw, Some(probe)) => Some(heat::paint(frame, &probe)),
            _ => None,
        };
        place
    }

    fn cells(&self, scene: &dyn Scene) -> Cells {
        scene.cells(&self.scene.frame).unwrap_or_else(|| {
            ascii::cells(&self.scene.frame, scene.lettering(), self.controls.shot.background)
        })
    }

    /// Paints the frame as characters in the left `pane` columns, if it is to be shown so.
    fn paint_cells(&mut self, scene: &dyn Scene, ascii_width: usize, pane: usize) -> bool {
        let (paper, height) = (self.controls.shot.paper(), self.enlarged.frame.height());
        if scene.grid().is_some_and(|side| pane.min(height) < 2 * side) {
            return false;
        }
        if let Some(cells) = scene.cells(&self.scene.frame) {
            let (columns, rows) = (cells.columns.max(1), cells.rows().len().max(1));
            let width = (pane / columns).min(height / rows / 2).min(128);
            if width >= LEAST_GLYPH_WIDTH {
                self.enlarged.frame.colours_mut().fill(paper.0);
                let corner = ((pane - width * columns) / 2, (height - 2 * width * rows) / 2);
                self.glyphs.get_or_insert_with(Glyphs::glowing).paint(
                    &cells,
                    width,
                    &mut self.enlarged.frame,
                    corner,
                    paper,
                );
            }
            return width >= LEAST_GLYPH_WIDTH;
        }
        if self.controls.view == ViewKind::Ascii {
            let cells = self.cells(scene);
            self.glyphs.get_or_insert_with(Glyphs::glowing).paint(
                &cells,
                ascii_width,
                &mut self.enlarged.frame,
                (0, 0),
                paper,
            );
        }
        self.controls.view == ViewKind::Ascii
    }

    fn enlarge(&mut self, place: Placement, columns: Range<usize>) {
        let background = if self.legend.is_some() { Colour::BLACK } else { self.controls.shot.background };
        enlarge(&self.scene.frame, place, &mut self.enlarged.frame, columns, background);
    }
}

/// Draws cross hairs that leave the pixel itself in view.
fn mark(picture: &mut Frame, place: Placement, pixel: glam::IVec2) {
    let centre = (place.origin + (pixel.as_vec2() + 0.5) * place.scale).as_ivec2();
    let (gap, length) = (place.scale as i32 / 2 + 2, (picture.height() as i32 / 60).max(2));
    for direction in [glam::IVec2::X, glam::IVec2::NEG_X, glam::IVec2::Y, glam::IVec2::NEG_Y] {
        for point in (gap..gap + length).map(|step| centre + direction * step) {
            let nearness = picture.pixel(point.x, point.y).map_or(0.0, |(_, nearness)| nearness);
            picture.offer_pixel(point.x, point.y, MARKER, nearness, false);
        }
    }
}
