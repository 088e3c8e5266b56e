//! A plane that takes away the nearer side of a model, and the filling of its cut.
//!
//! The plane stands in for the near plane, so the renderer cuts at no cost and with any shader.

use glam::{DVec3, Vec2, Vec3};

use super::spans::spans;
use super::stage::Stage;
use crate::frame::{Colour, DepthScale, Frame};
use crate::mesh::Bounds;
use crate::model::{Pose, View};
use crate::scenes::survey::slice;
use crate::scenes::{Canvas, Setting, Shot, choice};
use crate::stock::Diagnostic;
use crate::view::marks::Stroke;

/// Set in the [`Diagnostic::Materials`] of a cut's pixels.
pub const CUT_FLAG: usize = 1 << 23;
/// Neighbouring surfaces are told apart by these.
const FILLS: [Colour; 4] =
    [Colour::hex(0xf2a03d), Colour::hex(0x6fc3df), Colour::hex(0x9bd06b), Colour::hex(0xe58fb5)];
const RIM: Colour = Colour::hex(0x2a1c10);
/// In parallel projection, depths cannot be told from a plane that is more nearly edge-on than this.
const EDGE_ON: f32 = 0.02;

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
    is_unfilled: bool,
}

impl Default for Section {
    fn default() -> Self {
        Self { axis: Axis::Off, share: 0.5, is_unfilled: false }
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
        let note = if self.is_unfilled { ", too intricate to fill" } else { "" };
        Some(format!("cut at {} = {}{note}", ["x", "y", "z"][axis], spell(axis, level)))
    }

    pub fn blade(&self, bounds: Bounds, stage: &Stage) -> Option<Blade> {
        let (axis, level) = self.level(bounds)?;
        let normal = stage.view_from_model.transform_vector3(DVec3::AXES[axis]);
        let middle = stage.view_from_model.transform_point3(bounds.centre().into());
        let offset = f64::from(bounds.centre()[axis]) - level - normal.dot(middle);
        // What is kept lies beyond the plane. Where neither side does, it is the lower.
        let (size, beyond) =
            (f64::from(bounds.size().length()), if stage.is_parallel() { -normal.z } else { -offset });
        let least = if stage.is_parallel() { 1e-5 } else { 1e-5 * middle.length() };
        let sign = if beyond > least { 1.0 } else { -1.0 };
        let offset = if stage.is_parallel() { sign * offset } else { (sign * offset).min(-least) };
        let (normal, reach) = ((sign * normal).as_vec3(), (4.0 * size) as f32);
        Some(Blade {
            axis,
            level,
            normal,
            offset: offset as f32,
            reach: reach.max(f32::MIN_POSITIVE),
            middle: -middle.z as f32,
        })
    }

    /// Paints the cut over what was drawn through the blade's view.
    pub fn fill(&mut self, blade: &Blade, pose: &Pose, stage: &Stage, shot: &Shot, canvas: &mut Canvas) {
        blade.mend(stage, shot, &mut canvas.frame);
        let contours = slice(pose, blade.axis, blade.level);
        self.is_unfilled = contours.is_none();
        let mut contours = contours.unwrap_or_default();
        contours.sort_by_key(|contour| contour.surface);
        let diagnostic = Diagnostic::of(&shot.style());
        for own in contours.chunk_by(|a, b| a.surface == b.surface) {
            let (material, fill) =
                (pose.model().material_of(own[0].mesh), FILLS[own[0].surface % FILLS.len()]);
            let data =
                diagnostic.and_then(|diagnostic| diagnostic.colour(-blade.normal, material | CUT_FLAG));
            let (hatch, pitch) = (Colour::from_rgb(fill.rgb() * 0.8), (stage.size.y as usize / 70).max(4));
            let (width, scale, (colours, depths)) =
                (canvas.frame.width(), stage.view.depth, canvas.frame.planes_mut());
            for (y, columns) in spans(own, stage) {
                for x in columns {
                    let distance = blade.distance(stage, Vec2::new(x as f32, y as f32) + 0.5, 0.0);
                    colours[y * width + x] =
                        data.unwrap_or(if (x + y) % pitch == 0 { hatch } else { fill }).0;
                    depths[y * width + x] = nearness(scale, distance);
                }
            }
            for contour in own.iter().filter(|_| diagnostic.is_none()) {
                let (colour, stroke) =
                    if contour.is_closed() { (RIM, Stroke::Thin) } else { (fill, Stroke::Solid) };
                let lines = contour
                    .points
                    .windows(2)
                    .filter_map(|ends| stage.line([ends[0], ends[1]], colour, stroke));
                canvas.marks.extend(lines);
            }
        }
    }
}

/// The plane in one picture.
pub(super) struct Blade {
    axis: usize,
    level: f64,
    /// In view space, a point is kept where its product with `normal`, plus `offset`, is positive.
    normal: Vec3,
    offset: f32,
    /// Nothing that is drawn is this far from the plane.
    reach: f32,
    /// The distance of the model's middle.
    middle: f32,
}

impl Blade {
    /// The view whose near plane this is.
    pub fn view(&self, stage: &Stage) -> View {
        if self.is_edge_on(stage) {
            return stage.view;
        }
        let mut rows = stage.view.clip_from_view.transpose();
        let (unit, depth) = match stage.view.depth {
            DepthScale::Perspective => (1.0, DepthScale::Perspective),
            DepthScale::Parallel { .. } => (self.reach, DepthScale::Parallel { near: 0.0, far: self.reach }),
        };
        rows.z_axis = self.normal.extend(self.offset) / unit;
        View { clip_from_view: rows.transpose(), depth, ..stage.view }
    }

    fn is_edge_on(&self, stage: &Stage) -> bool {
        stage.is_parallel() && self.normal.z.abs() < EDGE_ON
    }

    /// The distance at which a pixel's ray is so far `beyond` the plane.
    fn distance(&self, stage: &Stage, pixel: Vec2, beyond: f32) -> f32 {
        let start = stage.unproject(pixel, 0.0);
        let step = if stage.is_parallel() { Vec3::NEG_Z } else { stage.unproject(pixel, 1.0) };
        (beyond - self.offset - self.normal.dot(start)) / self.normal.dot(step)
    }

    /// Parallel depths were measured from the plane, and are made usual again. An edge-on plane has cut
    /// nothing yet, but simply divides the picture.
    fn mend(&self, stage: &Stage, shot: &Shot, frame: &mut Frame) {
        if !stage.is_parallel() {
            return;
        }
        frame.depth_scale = stage.view.depth;
        let (width, (colours, depths)) = (frame.width(), frame.planes_mut());
        for (index, (colour, depth)) in
            colours.iter_mut().zip(depths).enumerate().filter(|(_, (_, depth))| **depth > 0.0)
        {
            let pixel = Vec2::new((index % width) as f32, (index / width) as f32) + 0.5;
            if !self.is_edge_on(stage) {
                *depth = nearness(stage.view.depth, self.distance(stage, pixel, self.reach - *depth));
            } else if self.normal.dot(stage.unproject(pixel, self.middle)) + self.offset < 0.0 {
                (*colour, *depth) = (shot.background.0, 0.0);
            }
        }
    }
}

fn nearness(scale: DepthScale, distance: f32) -> f32 {
    match scale {
        DepthScale::Perspective => 1.0 / distance,
        DepthScale::Parallel { far, .. } => far - distance,
    }
    .clamp(f32::MIN_POSITIVE, f32::MAX)
}
