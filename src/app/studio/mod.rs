//! From a scene to a finished picture: scene, view, pixel scale, and then whatever lies on top.
//!
//! The window, the terminal, `render` and `bench` all draw through here.

mod annotations;
mod controls;
mod inspection;

pub use controls::{Controls, ViewKind};
pub use inspection::Inspection;

use std::ops::Range;
use std::path::Path;

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use self::controls::Drawn;
use crate::frame::{Cells, Colour, DrawMode, Frame, Lettering, MAX_SIDE, Probe};
use crate::import;
use crate::raster::Samples;
use crate::scenes::{Canvas, Scene, Shot, Spot};
use crate::stock::Diagnostic;
use crate::view::glyphs::{Glyphs, Paper};
use crate::view::scale::{Placement, enlarge};
use crate::view::text::Font;
use crate::view::{Legend, ascii, depth, heat, numbers};

/// The width of a character of the ASCII view, in pixels.
const ASCII_WIDTH: usize = 7;
/// Below this width, characters are unreadable, and a scene made of them shows its pixels instead.
const LEAST_GLYPH_WIDTH: usize = 2;

/// Where the pictures go.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Audience {
    #[default]
    File,
    Window,
    Terminal,
}

/// How a scene's frame is laid in a picture.
#[derive(Clone, Copy)]
struct Layout {
    place: Placement,
    /// The width of the scene's own characters, if it is shown as those.
    glyph_width: Option<usize>,
}

#[derive(Default)]
pub struct Studio {
    pub controls: Controls,
    pub audience: Audience,
    pub font: Font,
    pub inspection: Option<Inspection>,
    pub legend: Option<Legend>,
    scene: Canvas,
    enlarged: Canvas,
    data: Canvas,
    is_enlarged: bool,
    is_for_ascii: bool,
    glyphs: Glyphs,
    legend_glyphs: Glyphs,
}

impl Studio {
    /// Whether pictures are of a terminal's half blocks, which are too coarse to letter.
    pub fn is_coarse(&self) -> bool {
        self.audience == Audience::Terminal
    }

    /// Reads the picture that lights physically based shading.
    pub fn light_with(&mut self, panorama: Option<&Path>) -> Result<(), import::Error> {
        self.scene.environment = panorama.map(import::load_environment).transpose()?.map(Into::into);
        Ok(())
    }

    /// A new studio with the same light.
    pub fn lit_alike(&self) -> Self {
        let mut studio = Self::default();
        studio.scene.environment = self.scene.environment.clone();
        studio
    }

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
        let layout = self.lay_out(scene, size, 1, size, false);
        self.draw_scene(scene, layout, size, is_own_look);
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

    /// Draws the scene again as data, at the size that its frame has, with one sample a pixel.
    pub fn draw_data(&mut self, scene: &mut dyn Scene, diagnostic: Diagnostic) -> &Frame {
        let shot = Shot {
            diagnostic: Some(diagnostic),
            samples: Samples::One,
            for_ascii: self.is_for_ascii,
            ..self.controls.shot()
        };
        // Scenes that use no stock shader go by the mode.
        let mode = if diagnostic == Diagnostic::Materials { shot.mode } else { DrawMode::Normals };
        self.data.frame.resize(self.scene.frame.width(), self.scene.frame.height());
        self.data.start_picture();
        scene.draw(&mut self.data, &Shot { mode, ..shot });
        &self.data.frame
    }

    /// What is at a point of the last picture, given as a share of its size.
    pub fn spot(&self, point: Vec2) -> Spot {
        let (place, frame) = (self.controls.within_pane(point), &self.scene.frame);
        let pixel = (place * frame.size()).as_ivec2();
        let nearness = frame.pixel(pixel.x, pixel.y).map_or(0.0, |(_, nearness)| nearness);
        Spot { place, distance: frame.depth_scale.distance(nearness) }
    }

    /// Sizes the scene's frame as [`draw_pixels`](Self::draw_pixels) would, for when only data is wanted.
    pub fn skip_pixels(&mut self, scene: &dyn Scene, size: (usize, usize)) {
        self.lay_out_pixels(scene, size);
    }

    /// Also gives the width of the scene's part of the picture, the side of its pixels, and whether it may be lettered.
    fn lay_out_pixels(
        &mut self,
        scene: &dyn Scene,
        (width, height): (usize, usize),
    ) -> (Layout, usize, usize, bool) {
        let view = self.controls.view;
        let pane = if view == ViewKind::Split { width.div_ceil(2) } else { width };
        let scale =
            self.controls.pixel_scale as usize * if view == ViewKind::Ascii { ASCII_WIDTH } else { 1 };
        let size = (pane.div_ceil(scale), height.div_ceil(scale));
        let size = if view == ViewKind::Ascii { (size.0, size.1.next_multiple_of(2)) } else { size };
        let is_lettered =
            matches!(view, ViewKind::Colour | ViewKind::Split | ViewKind::Ascii) && !self.is_coarse();
        self.is_for_ascii = view == ViewKind::Ascii;
        (self.lay_out(scene, size, scale, (pane, height), is_lettered), pane, scale, is_lettered)
    }

    /// Draws a picture of this size.
    pub fn draw_pixels(&mut self, scene: &mut dyn Scene, (width, height): (usize, usize)) {
        let (layout, pane, scale, is_lettered) = self.lay_out_pixels(scene, (width, height));
        let (view, Layout { place, glyph_width }) = (self.controls.view, layout);
        let picked = self.draw_scene(scene, layout, (pane, height), view == ViewKind::Ascii);

        self.is_enlarged = scale > 1 || pane < width || scene.grid().is_some() || self.controls.graph;
        if self.is_enlarged {
            self.enlarged.frame.resize(width, height);
            match glyph_width {
                Some(glyph_width) => self.paint_own_cells(scene, glyph_width, pane),
                None if is_lettered && view == ViewKind::Ascii && scene.grid().is_none() => {
                    let (cells, paper) = (self.cells(scene), self.controls.shot.paper());
                    self.glyphs.paint(&cells, scale, &mut self.enlarged.frame, (0, 0), Paper::glowing(paper));
                }
                None => self.enlarge(place, 0..pane),
            }
        }
        self.paint_diagrams(place, picked);
        if view == ViewKind::Split {
            self.legend = depth::paint(&mut self.scene.frame);
            if self.is_enlarged {
                self.enlarge(place, pane..width);
            }
            if self.controls.shows_numbers() {
                let place = Placement { origin: place.origin + Vec2::X * pane as f32, ..place };
                numbers::paint(&self.scene.frame, place, &mut self.enlarged.frame, &mut self.font);
            }
        }

        let (shot, is_coarse) = (self.controls.shot(), self.is_coarse());
        let picture = if self.is_enlarged { &mut self.enlarged } else { &mut self.scene };
        let primitives = picture.primitives;
        scene.overlay(picture, &shot);
        picture.primitives = primitives;
        if !is_coarse {
            if let Some(legend) = &self.legend {
                self.legend_glyphs.paint_legend(legend, &mut picture.frame, (width - pane + width) / 2);
            }
            self.paint_readout(scene);
        }
    }

    /// Sizes the scene's frame, which is `size` unless the scene has a grid, and places it in `pane`.
    fn lay_out(
        &mut self,
        scene: &dyn Scene,
        size: (usize, usize),
        scale: usize,
        pane: (usize, usize),
        is_lettered: bool,
    ) -> Layout {
        let (width, height) = scene.grid().map_or(size, |side| (side, side));
        self.scene.frame.resize(width, height);
        // A margin keeps the characters off the picture's edge.
        let room = (pane.0 - pane.0 / 16, pane.1 - pane.1 / 16);
        let fitting = is_lettered
            .then(|| scene.cells(&self.scene.frame))
            .flatten()
            .map(|cells| (room.0 / cells.columns.max(1)).min(room.1 / cells.rows().len().max(1) / 2));
        let glyph_width = fitting.map(|width| ((width as f32 * scene.zoom()).round() as usize).min(128));
        let glyph_width = glyph_width.filter(|&width| width >= LEAST_GLYPH_WIDTH);
        let mut place = Placement { origin: Vec2::ZERO, scale: scale as f32 };
        if let Some(side) = scene.grid().map(|side| side as f32) {
            let pane = Vec2::new(pane.0 as f32, pane.1 as f32);
            place.scale =
                glyph_width.map_or(pane.min_element() / side * scene.zoom(), |width| 2.0 * width as f32);
            place.origin = (pane - side * place.scale) / 2.0;
        }
        Layout { place, glyph_width }
    }

    /// Has the scene draw its frame, and recolours that for the view. Says which of its pixels is picked.
    fn draw_scene(
        &mut self,
        scene: &mut dyn Scene,
        layout: Layout,
        pane: (usize, usize),
        for_ascii: bool,
    ) -> IVec2 {
        let (Controls { view, inspect, picked, .. }, frame) = (self.controls.clone(), &mut self.scene.frame);
        let pixel = layout.place.source(picked * Vec2::new(pane.0 as f32, pane.1 as f32));
        let listed = inspect.then_some((pixel.x as usize, pixel.y as usize));
        frame.probe = self.controls.is_probed().then(|| Probe::new(frame.width(), frame.height(), listed));
        self.is_for_ascii = for_ascii;
        self.scene.start_picture();
        scene.draw(&mut self.scene, &Shot { for_ascii, ..self.controls.shot() });

        self.controls.note_offered(self.scene.primitives);
        let is_lettered = for_ascii || layout.glyph_width.is_some() || self.is_coarse();
        self.controls.drawn = Drawn {
            heeded: self.scene.heeded,
            has_grid: scene.grid().is_some(),
            has_large_pixels: layout.place.scale >= numbers::LEAST_SCALE && !is_lettered,
        };
        let (probe, frame) = (self.scene.frame.probe.take(), &mut self.scene.frame);
        self.inspection = probe.as_ref().filter(|_| inspect).map(|probe| Inspection {
            pixel,
            fragments: probe.fragments(),
            scale: frame.depth_scale,
            is_tested: self.controls.shot.depth_test,
        });
        self.legend = match (view, probe) {
            (ViewKind::Depth, _) => depth::paint(frame),
            (ViewKind::Overdraw, Some(probe)) => Some(heat::paint(frame, &probe)),
            _ => self.scene.legend.take(),
        };
        pixel
    }

    fn cells(&self, scene: &dyn Scene) -> Cells {
        scene.cells(&self.scene.frame).unwrap_or_else(|| {
            ascii::cells(&self.scene.frame, scene.lettering(), self.controls.shot.background)
        })
    }

    /// Paints as many of the scene's own characters as fit, in the middle of the left `pane` columns.
    fn paint_own_cells(&mut self, scene: &dyn Scene, width: usize, pane: usize) {
        let (cells, paper, picture) =
            (self.cells(scene), self.controls.shot.paper(), &mut self.enlarged.frame);
        // Even numbers keep the middle where it is.
        let fit = |own: usize, room: usize| if own <= room { own } else { room / 2 * 2 };
        let (columns, rows) =
            (fit(cells.columns, pane / width), fit(cells.rows().len(), picture.height() / width / 2));
        let corner = ((pane - width * columns) / 2, (picture.height() - 2 * width * rows) / 2);
        picture.colours_mut().par_chunks_mut(1 << 16).for_each(|pixels| pixels.fill(paper.0));
        self.glyphs.paint(
            &ascii::resampled(&cells, columns, rows, 1.0),
            width,
            picture,
            corner,
            Paper::shining(paper),
        );
    }

    fn enlarge(&mut self, place: Placement, columns: Range<usize>) {
        let background = if self.legend.is_some() { Colour::BLACK } else { self.controls.shot.background };
        enlarge(&self.scene.frame, place, &mut self.enlarged.frame, columns, background);
    }
}
