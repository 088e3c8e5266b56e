//! What lies over a picture to explain it: diagrams, numbers, the inspector's marker and the readout.

use glam::{IVec2, Vec2};

use super::inspection::MARKER;
use super::{Audience, Studio, ViewKind};
use crate::app::theme::{ACCENT, NOTICE, TEXT};
use crate::frame::Frame;
use crate::scenes::{Scene, Viewer};
use crate::view::marks::{Mark, Stroke};
use crate::view::pen::Pen;
use crate::view::scale::Placement;
use crate::view::text::{self, Line};
use crate::view::{graph, numbers};

impl Studio {
    /// The lines to show over the picture. A file has no panel to list the inspector's fragments in.
    pub fn readout(&self, scene: &dyn Scene) -> Vec<Line> {
        let is_file = self.audience == Audience::File;
        let lines = if !is_file || scene.asks_for_readout() { scene.readout() } else { Vec::new() };
        let mut lines: Vec<Line> = lines.into_iter().map(|line| (line, TEXT)).collect();
        if let Some(inspection) = self.inspection.as_ref().filter(|_| is_file) {
            lines.push((inspection.heading(), ACCENT));
            lines.extend(inspection.lines().map(|(_, line)| line));
        }
        lines
    }

    /// Draws whatever points at places in the scene's frame.
    pub(super) fn paint_diagrams(&mut self, place: Placement, picked: IVec2) {
        let (is_coarse, controls) = (self.is_coarse(), &self.controls);
        let mut marks = std::mem::take(&mut self.scene.marks);
        marks.extend(self.inspection.iter().flat_map(|inspection| inspection.outlines()));
        let picture = if self.is_enlarged { &mut self.enlarged.frame } else { &mut self.scene.frame };
        for mark in marks {
            mark.paint(picture, place, (!is_coarse).then_some(&mut self.font));
        }
        if controls.inspect {
            single_out(picture, place, picked);
        }
        // Both of these come only with an enlarged picture.
        let (frame, picture) = (&self.scene.frame, &mut self.enlarged.frame);
        if controls.shows_numbers() && controls.view != ViewKind::Split {
            numbers::paint(frame, place, picture, &mut self.font);
        }
        if controls.graph {
            graph::paint(frame, picked.y, place, picture, (!is_coarse).then_some(&mut self.font));
        }
    }

    pub(super) fn paint_readout(&mut self, scene: &dyn Scene) {
        let lines = self.readout(scene);
        let picture = if self.is_enlarged { &mut self.enlarged.frame } else { &mut self.scene.frame };
        // The viewer's readout is always there, so it is kept small.
        let is_viewer = (scene as &dyn std::any::Any).is::<Viewer>();
        let width = self.font.width_for(picture.height() * if is_viewer { 3 } else { 4 } / 4);
        if scene.announces()
            && let Some(((headline, _), rest)) = lines.split_first()
        {
            return self.font.announce(picture, width, (headline.clone(), NOTICE), rest);
        }
        let mut lines = text::wrap(lines, (picture.width() / width as usize).saturating_sub(3));
        // It leaves most of the picture in view.
        lines.truncate(picture.height() / (5 * width as usize));
        if !lines.is_empty() {
            self.font.card(picture, IVec2::splat(width), width, &lines);
        }
    }
}

/// Frames a large pixel, and points at a small one with cross hairs that leave it in view.
fn single_out(picture: &mut Frame, place: Placement, pixel: IVec2) {
    if place.scale >= 8.0 {
        let sides = Mark::rectangle([pixel; 2], MARKER, Stroke::Bold);
        return sides.iter().for_each(|side| side.paint(picture, place, None));
    }
    let (centre, height) = (place.target(pixel.as_vec2() + 0.5), picture.size().y);
    let (gap, length) = (place.scale / 2.0 + 1.0, (height / 60.0).max(2.0));
    for direction in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        let [from, to] = [gap, gap + length].map(|reach| centre + direction * reach);
        Pen::new(picture).line(from, to, 1.0, MARKER, 1.0);
    }
}
