//! Flying from a leaf to the whole island, at a speed that suits what is near.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DQuat, DVec2, DVec3, Vec2};

use super::land::Land;
use crate::frame::Frame;
use crate::scenes::Input;

/// Above this, no tree is in the way.
const TREETOPS: f64 = 35.0;
/// The eye stays so far above the ground,
const LEAST_HEIGHT: f64 = 0.5;
/// and within so many times the island's reach of its middle.
const RANGE: f64 = 2.4;

#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub eye: DVec3,
    pub target: DVec3,
}

impl Flight {
    /// `nearest` is how far off the nearest thing ahead is.
    pub fn moved(self, input: &Input, dt: f64, land: &Land, nearest: f64) -> Self {
        let (ahead, height) =
            ((self.target - self.eye).normalize_or(DVec3::NEG_Z), self.eye.y - land.surface_under(self.eye));
        let turn = input.drag.as_dvec2() * glam::dvec2(-1.6, -1.6)
            + input.look.as_dvec2() * glam::dvec2(-1.3, 1.0) * dt;
        // A long climb turns the eye down and draws it to the middle, so that it ends with all in view.
        let loft = if input.rise > 0.0 {
            (self.eye.y / (RANGE * f64::from(land.reach()))).clamp(0.0, 1.0)
        } else {
            0.0
        };
        let turn = turn
            - DVec2::Y
                * (ahead.y.clamp(-1.0, 1.0).asin() + 1.5 * loft.powf(0.4)).max(0.0)
                * (60.0 * loft).min(4.0)
                * dt;
        let pitch = (ahead.y.clamp(-1.0, 1.0).asin() + turn.y).clamp(0.01 - FRAC_PI_2, FRAC_PI_2 - 0.01);
        let facing =
            DQuat::from_rotation_y((-ahead.x).atan2(-ahead.z) + turn.x) * DQuat::from_rotation_x(pitch);

        let room = nearest.min(height.max(3.0)).max(height - TREETOPS).max(0.25);
        let pace = room * dt * if input.run { 3.5 } else { 1.1 };
        let walk = DVec3::new(input.walk.x.into(), 0.0, (-input.walk.y).into()).normalize_or_zero() * pace;
        let nudge =
            DVec3::new((-input.pan.x).into(), input.pan.y.into(), (0.87f32.powf(input.zoom) - 1.0).into())
                * room;
        let eye = self.eye + facing * (walk + nudge) + DVec3::Y * f64::from(input.rise) * pace;
        let range = DVec3::splat(RANGE * f64::from(land.reach()));
        let eye = (eye - eye.with_y(0.0) * 4.0 * loft * dt).clamp(-range, range);
        // The near plane goes by the distance to the target.
        Self { eye, target: eye + facing * DVec3::NEG_Z * room.max(2.0) }.above(land)
    }

    /// The same view, lifted out of the ground if it is in it.
    pub fn above(self, land: &Land) -> Self {
        let lift = DVec3::Y * (land.surface_under(self.eye) + LEAST_HEIGHT - self.eye.y).max(0.0);
        Self { eye: self.eye + lift, target: self.target + lift }
    }
}

/// How far off the nearest thing in the middle of a picture is.
pub(super) fn nearest_ahead(frame: &Frame) -> f64 {
    let spots = (0..256).map(|spot| {
        (frame.size() * (Vec2::new((spot % 16) as f32, (spot / 16) as f32) / 45.0 + 1.0 / 3.0)).as_ivec2()
    });
    let nearness = spots.filter_map(|spot| frame.pixel(spot.x, spot.y)).map(|(_, nearness)| nearness);
    frame.depth_scale.distance(nearness.fold(0.0, f32::max)).into()
}
