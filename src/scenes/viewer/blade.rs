//! A section's plane in one picture.
//!
//! It stands in for the near plane, so the renderer cuts at no cost and with any shader.

use glam::{DVec3, Vec2, Vec3};

use super::stage::Stage;
use crate::frame::{Colour, DepthScale};
use crate::mesh::Bounds;
use crate::model::View;

/// In parallel projection, depths cannot be told from a plane that is more nearly edge-on than this.
const EDGE_ON: f32 = 0.02;

pub(super) struct Blade {
    /// In view space, a point is kept where its product with `normal`, plus `offset`, is positive.
    normal: Vec3,
    offset: f32,
    /// Nothing that is drawn is this far from the plane.
    reach: f32,
    /// The distance of the model's middle.
    middle: f32,
}

impl Blade {
    /// The plane at `level` along an axis of a model with these bounds.
    pub fn new(axis: usize, level: f64, bounds: Bounds, stage: &Stage) -> Self {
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
        Self { normal, offset: offset as f32, reach: reach.max(f32::MIN_POSITIVE), middle: -middle.z as f32 }
    }

    /// The normal of the cut, in view space.
    pub fn facing(&self) -> Vec3 {
        -self.normal
    }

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

    /// The plane's own nearness at each pixel of a row.
    pub fn nearness_in_row(&self, stage: &Stage, y: usize) -> impl Fn(usize) -> f32 + use<> {
        let Self { normal, offset, .. } = *self;
        let [first, past] = [0.0, stage.size.x].map(|x| {
            let pixel = Vec2::new(x, y as f32) + 0.5;
            match stage.view.depth {
                DepthScale::Perspective => -normal.dot(stage.unproject(pixel, 1.0)) / offset,
                DepthScale::Parallel { far, .. } => {
                    far - (normal.dot(stage.unproject(pixel, 0.0)) + offset) / normal.z
                }
            }
        });
        // Nearness changes evenly across a plane.
        let step = (past - first) / stage.size.x;
        move |x| first + step * x as f32
    }

    /// Parallel depths were measured from the plane, and are made usual again. An edge-on plane has cut
    /// nothing yet, but simply divides the picture.
    pub fn finish_row(
        &self,
        stage: &Stage,
        y: usize,
        colours: &mut [u32],
        depths: &mut [f32],
        background: Colour,
    ) {
        if self.is_edge_on(stage) {
            for (x, depth) in depths.iter_mut().enumerate().filter(|(_, depth)| **depth > 0.0) {
                let pixel = Vec2::new(x as f32, y as f32) + 0.5;
                if self.normal.dot(stage.unproject(pixel, self.middle)) + self.offset < 0.0 {
                    (colours[x], *depth) = (background.0, 0.0);
                }
            }
        } else if stage.is_parallel() {
            let plane = self.nearness_in_row(stage, y);
            for (x, depth) in depths.iter_mut().enumerate().filter(|(_, depth)| **depth > 0.0) {
                *depth = storable(plane(x) + (self.reach - *depth) / self.normal.z);
            }
        }
    }
}

/// A nearness that a depth buffer can hold, and does not take for empty.
pub(super) fn storable(nearness: f32) -> f32 {
    if nearness > f32::MIN_POSITIVE { nearness.min(f32::MAX) } else { f32::MIN_POSITIVE }
}
