//! Between a model's space and the pixels of one picture.

use glam::{DAffine3, DVec3, Vec2, Vec3};

use crate::frame::{Colour, DepthScale};
use crate::model::View;
use crate::view::marks::{Mark, Stroke, on_screen};

pub(super) const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

pub(super) struct Stage {
    pub view: View,
    /// The view's world has the eye at zero. The upright world is the orbit's and the grid's.
    pub world_from_upright: DAffine3,
    pub world_from_model: DAffine3,
    pub view_from_model: DAffine3,
    pub size: Vec2,
}

impl Stage {
    pub fn new(view: View, world_from_upright: DAffine3, upright_from_model: DAffine3, size: Vec2) -> Self {
        let world_from_model = world_from_upright * upright_from_model;
        let view_from_model = view.precise_view_from_world() * world_from_model;
        Self { view, world_from_upright, world_from_model, view_from_model, size }
    }

    pub fn is_parallel(&self) -> bool {
        self.view.depth != DepthScale::Perspective
    }

    /// A point of the model, as [`on_screen`] gives it.
    pub fn project(&self, point: DVec3) -> Vec3 {
        on_screen(
            self.view.clip_from_view * self.view_from_model.transform_point3(point).as_vec3().extend(1.0),
            self.size,
        )
    }

    /// Where a point of the model is in the picture, unless it is behind the eye.
    pub fn pixel(&self, point: DVec3) -> Option<Vec2> {
        Some(self.project(point)).filter(|place| place.z > 0.0).map(|place| place.truncate() / place.z)
    }

    /// The point in view space that shows at `pixel`, at a distance along the view axis.
    pub fn unproject(&self, pixel: Vec2, distance: f32) -> Vec3 {
        let (matrix, w) = (&self.view.clip_from_view, if self.is_parallel() { 1.0 } else { distance });
        let clip = (pixel / self.size - 0.5) * Vec2::new(2.0, -2.0) * w;
        let shift = (matrix.w_axis - matrix.z_axis * distance).truncate().truncate();
        ((clip - shift) / Vec2::new(matrix.x_axis.x, matrix.y_axis.y)).extend(-distance)
    }

    pub fn line(&self, ends: [DVec3; 2], colour: Colour, stroke: Stroke) -> Option<Mark> {
        // Lines are cut off at a fixed `w`, so a tiny model's are scaled up to stay clear of it.
        let ends = ends.map(|end| self.project(end));
        Mark::segment(ends.map(|end| end / ends[0].z.abs().max(ends[1].z.abs())), colour, stroke)
    }

    pub fn label(&self, point: DVec3, toward: Vec2, text: String, colour: Colour) -> Option<Mark> {
        self.pixel(point).map(|at| Mark::Label { at, toward, text, colour })
    }
}
