//! A plane that takes away the nearer side of a model, and the filling of its cut.

use rayon::prelude::*;

use super::blade::{Blade, storable};
use super::playback::Edition;
use super::spans::spans;
use super::stage::{AXIS_NAMES, Stage};
use crate::frame::Colour;
use crate::mesh::Bounds;
use crate::model::{Model, Pose};
use crate::scenes::survey::{Contour, slice};
use crate::scenes::{Canvas, Setting, Shot, choice};
use crate::stock::Diagnostic;
use crate::view::marks::Stroke;

/// Set in the [`Diagnostic::Materials`] of a cut's pixels.
pub const CUT_FLAG: usize = 1 << 23;
/// Neighbouring surfaces are told apart by these.
const FILLS: [Colour; 4] =
    [Colour::hex(0xf2a03d), Colour::hex(0x6fc3df), Colour::hex(0x9bd06b), Colour::hex(0xe58fb5)];
const RIM: Colour = Colour::hex(0x2a1c10);

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    X,
    Y,
    Z,
    Off,
}
choice!(Axis { Off: "off", X: "x", Y: "y", Z: "z" });

pub(super) struct Section {
    axis: Axis,
    share: f32,
    /// In the order of their surfaces, unless there were too many to find.
    contours: Option<Vec<Contour>>,
    /// Their axis, their level and their pose.
    found_for: Option<(usize, f64, Edition)>,
}

impl Default for Section {
    fn default() -> Self {
        Self { axis: Axis::Off, share: 0.5, contours: Some(Vec::new()), found_for: None }
    }
}

impl Section {
    pub fn is_on(&self) -> bool {
        self.axis != Axis::Off
    }

    pub fn settings(&mut self) -> [Setting<'_>; 2] {
        let is_on = self.is_on();
        [
            Setting::choice("section", &mut self.axis, "Cut across one of the file's axes").key('j'),
            Setting::number("cut", &mut self.share, 0.0..=1.0, "How far along that axis").shown_if(is_on),
        ]
    }

    /// The axis, and where on it the plane is in a model with these bounds.
    fn level(&self, bounds: Bounds) -> Option<(usize, f64)> {
        let axis = self.is_on().then_some(self.axis as usize)?;
        Some((axis, f64::from(bounds.min[axis]) + f64::from(self.share) * f64::from(bounds.size()[axis])))
    }

    /// `spell` spells a coordinate along an axis.
    pub fn readout(&self, bounds: Bounds, spell: impl Fn(usize, f64) -> String) -> Option<String> {
        let (axis, level) = self.level(bounds)?;
        let note = if self.contours.is_none() { ", too intricate to fill" } else { "" };
        Some(format!("cut at {} = {}{note}", AXIS_NAMES[axis], spell(axis, level)))
    }

    pub fn blade(&self, bounds: Bounds, stage: &Stage) -> Option<Blade> {
        let (axis, level) = self.level(bounds)?;
        Some(Blade::new(axis, level, bounds, stage))
    }

    /// Finds the contours, unless those of the last picture still hold.
    pub fn cut(&mut self, pose: &Pose, bounds: Bounds, edition: Edition) {
        let Some((axis, level)) = self.level(bounds) else { return };
        if self.found_for.replace((axis, level, edition)) != self.found_for {
            self.contours = slice(pose, axis, level);
            self.contours.iter_mut().for_each(|contours| contours.sort_by_key(|contour| contour.surface));
        }
    }

    /// Paints the cut over what was drawn through the blade's view.
    pub fn fill(&self, blade: &Blade, model: &Model, stage: &Stage, shot: &Shot, canvas: &mut Canvas) {
        let diagnostic = Diagnostic::of(&shot.style());
        // Each row's runs, with the colours of their ground and of their hatching.
        let mut runs = vec![Vec::new(); canvas.frame.height()];
        for own in self.contours.as_deref().unwrap_or_default().chunk_by(|a, b| a.surface == b.surface) {
            let (material, fill) = (model.material_of(own[0].mesh), FILLS[own[0].surface % FILLS.len()]);
            let data =
                diagnostic.and_then(|diagnostic| diagnostic.colour(blade.facing(), material | CUT_FLAG));
            let inks = data.map_or([fill, Colour::from_rgb(fill.rgb() * 0.8)], |data| [data; 2]);
            for (y, columns) in spans(own, stage) {
                runs[y].push((columns, inks));
            }
            for contour in own.iter().filter(|_| diagnostic.is_none()) {
                let (colour, stroke) =
                    if contour.is_closed() { (RIM, Stroke::Thin) } else { (fill, Stroke::Solid) };
                let ends = contour.points.array_windows();
                canvas.marks.extend(ends.filter_map(|&ends| stage.line(ends, colour, stroke)));
            }
        }
        canvas.frame.depth_scale = stage.view.depth;
        let (width, pitch) = (canvas.frame.width().max(1), (canvas.frame.height() / 70).max(4));
        let (colours, depths) = canvas.frame.planes_mut();
        let rows = colours.par_chunks_mut(width).zip(depths.par_chunks_mut(width));
        rows.enumerate().for_each(|(y, (colours, depths))| {
            blade.finish_row(stage, y, colours, depths, shot.background);
            let plane = blade.nearness_in_row(stage, y);
            for (columns, [ground, hatching]) in &runs[y] {
                colours[columns.clone()].fill(ground.0);
                for x in ((columns.start + y).next_multiple_of(pitch) - y..columns.end).step_by(pitch) {
                    colours[x] = hatching.0;
                }
                columns.clone().for_each(|x| depths[x] = storable(plane(x)));
            }
        });
    }
}
