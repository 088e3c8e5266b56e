//! From a scene to a finished picture: scene, view, pixel scale, and then whatever lies on top.
//!
//! The window, the terminal, `render` and `bench` all draw through here.

mod annotations;
mod controls;
mod inspection;
mod layout;

pub use controls::{Controls, ViewKind};
pub use inspection::Inspection;

use std::ops::Range;
use std::path::Path;

use glam::{IVec2, Vec2};

use self::controls::Drawn;
use self::layout::{Layout, Look};
use crate::frame::{Cells, Colour, DrawMode, Frame, Lettering, Probe};
use crate::import;
use crate::raster::Samples;
use crate::scenes::{Canvas, Scene, Shot, Spot};
use crate::stock::Diagnostic;
use crate::view::glyphs::{Glyphs, Paper};
use crate::view::pen::Pen;
use crate::view::scale::{Placement, enlarge};
use crate::view::text::Font;
use crate::view::{Legend, ascii, depth, heat, numbers};

/// Where the pictures go.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Audience {
    #[default]
    File,
    Window,
    Terminal,
}

#[derive(Default)]
pub struct Studio {
    pub controls: Controls,
    pub audience: Audience,
    pub font: Font,
    pub inspection: Option<Inspection>,
    pub legend: Option<Legend>,
    /// What the scene draws on, the picture if that is any different, and what maps are drawn on.
    scene: Canvas,
    enlarged: Canvas,
    data: Canvas,
    is_enlarged: bool,
    is_for_ascii: bool,
    glyphs: Glyphs,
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
        let layout = self.lay_out_cells(scene, (columns, rows));
        self.draw_scene(scene, layout);
        if self.is_for_ascii {
            return self.cells(scene);
        }
        let letters =
            |frame: &Frame| ascii::cells(frame, Lettering::Brightness, self.controls.shot.background);
        let left = letters(&self.scene.frame);
        if self.controls.view != ViewKind::Split {
            return left;
        }
        self.legend = depth::paint(&mut self.scene.frame);
        let (right, columns) = (letters(&self.scene.frame), scene.grid().map_or(columns, |side| 2 * side));
        let rows = left.rows().zip(right.rows()).map(|(left, right)| left.iter().chain(right).take(columns));
        Cells { columns, cells: rows.flatten().copied().collect() }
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

    /// Draws a picture of this size.
    pub fn draw_pixels(&mut self, scene: &mut dyn Scene, (width, height): (usize, usize)) {
        let layout @ Layout { pane: (pane, _), place, look } = self.lay_out_pixels(scene, (width, height));
        let picked = self.draw_scene(scene, layout);

        self.is_enlarged = place.scale > 1.0 || pane < width || scene.grid().is_some() || self.controls.graph;
        if self.is_enlarged {
            self.enlarged.frame.resize(width, height);
            match look {
                Look::Pixels => self.enlarge(place, 0..pane),
                Look::Ascii(letter) => {
                    let (cells, paper) = (self.cells(scene), Paper::glowing(self.controls.shot.paper()));
                    self.glyphs.resized(letter).paint(&cells, &mut self.enlarged.frame, (0, 0), paper);
                }
                Look::OwnCells(letter) => self.paint_own_cells(scene, letter, pane),
            }
        }
        self.paint_diagrams(place, picked);
        if self.controls.view == ViewKind::Split {
            self.paint_depth_beside(place, pane..width);
        }

        let (shot, is_coarse) = (self.controls.shot(), self.is_coarse());
        let picture = if self.is_enlarged { &mut self.enlarged } else { &mut self.scene };
        let primitives = picture.primitives;
        scene.overlay(picture, &shot);
        picture.primitives = primitives;
        if !is_coarse {
            if let Some(legend) = &self.legend {
                legend.paint(&mut picture.frame, (width - pane + width) / 2, &mut self.font);
            }
            self.paint_readout(scene);
        }
    }

    /// The right half of the split view.
    fn paint_depth_beside(&mut self, place: Placement, columns: Range<usize>) {
        self.legend = depth::paint(&mut self.scene.frame);
        if self.is_enlarged {
            self.enlarge(place, columns.clone());
        }
        if self.controls.shows_numbers() {
            let place = Placement { origin: place.origin + Vec2::X * columns.start as f32, ..place };
            numbers::paint(&self.scene.frame, place, &mut self.enlarged.frame, &mut self.font);
        }
    }

    /// Has the scene draw its frame, and recolours that for the view. Says which of its pixels is picked.
    fn draw_scene(&mut self, scene: &mut dyn Scene, Layout { pane, place, look }: Layout) -> IVec2 {
        let (Controls { view, inspect, picked, .. }, frame) = (self.controls.clone(), &mut self.scene.frame);
        let (pixel, for_ascii) =
            (place.source(picked * Vec2::new(pane.0 as f32, pane.1 as f32)), self.is_for_ascii);
        let listed = inspect.then_some((pixel.x as usize, pixel.y as usize));
        // The inspector needs no counts.
        let (width, height) =
            if view == ViewKind::Overdraw { (frame.width(), frame.height()) } else { (0, 0) };
        frame.probe = self.controls.is_probed().then(|| Probe::new(width, height, listed));
        self.scene.start_picture();
        scene.draw(&mut self.scene, &Shot { for_ascii, ..self.controls.shot() });

        self.controls.note_offered(self.scene.primitives);
        let is_lettered = for_ascii || look != Look::Pixels || self.is_coarse();
        self.controls.drawn = Drawn {
            heeded: self.scene.heeded,
            has_grid: scene.grid().is_some(),
            has_large_pixels: place.scale >= numbers::LEAST_SCALE && !is_lettered,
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
        let mut pen = Pen::new(picture);
        pen.fill(pen.clip(), paper, 1.0);
        let cells = ascii::resampled(cells, columns, rows, 1.0);
        self.glyphs.resized(width).paint(&cells, picture, corner, Paper::shining(paper));
    }

    fn enlarge(&mut self, place: Placement, columns: Range<usize>) {
        let background = if self.legend.is_some() { Colour::BLACK } else { self.controls.shot.background };
        enlarge(&self.scene.frame, place, &mut self.enlarged.frame, columns, background);
    }
}
