//! Flying from a leaf to the whole island, at a speed that suits what is near.

use std::f64::consts::FRAC_PI_2;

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

/// Radians for a whole drag, and for a second of the keys, across and up.
const DRAG_TURN: DVec2 = DVec2::new(-1.6, -1.6);
const KEY_TURN: DVec2 = DVec2::new(-1.3, 1.0);
/// Just short of straight up or down, where the heading would be lost.
const STEEPEST: f64 = FRAC_PI_2 - 0.01;

/// Speed goes by the room around the eye, in metres. It is at least the first where only the ground is near,
/// and the second anywhere.
const ROOM_OVER_GROUND: f64 = 3.0;
const LEAST_ROOM: f64 = 0.25;
/// How many times that room a second covers.
const WALK: f64 = 1.1;
const RUN: f64 = 3.5;
/// The share of it that a notch of the wheel leaves.
const NOTCH: f32 = 0.87;
/// The near plane goes by the distance to the target, which is at least this.
const NEAREST_TARGET: f64 = 2.0;

/// At the top of a climb the eye looks down by this many radians. The power makes it begin early.
const LOFTY_PITCH: f64 = 1.5;
const LOFTY_EASING: f64 = 0.4;
/// There, it closes on that pitch and on the island's middle at this rate a second.
const HOMING: f64 = 4.0;
/// The pitch has its full rate from this share of the climb.
const PITCHING_LOFT: f64 = 1.0 / 15.0;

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
        let turn = input.drag.as_dvec2() * DRAG_TURN + input.look.as_dvec2() * KEY_TURN * dt;
        // A long climb turns the eye down and draws it to the middle, so that it ends with all in view.
        let loft = if input.rise > 0.0 {
            (self.eye.y / (RANGE * f64::from(land.reach()))).clamp(0.0, 1.0)
        } else {
            0.0
        };
        let pitch = ahead.y.clamp(-1.0, 1.0).asin();
        let too_high = (pitch + LOFTY_PITCH * loft.powf(LOFTY_EASING)).max(0.0);
        let dip = too_high * HOMING * (loft / PITCHING_LOFT).min(1.0) * dt;
        let pitch = (pitch + turn.y - dip).clamp(-STEEPEST, STEEPEST);
        let facing =
            DQuat::from_rotation_y((-ahead.x).atan2(-ahead.z) + turn.x) * DQuat::from_rotation_x(pitch);

        let room = nearest.min(height.max(ROOM_OVER_GROUND)).max(height - TREETOPS).max(LEAST_ROOM);
        let pace = room * dt * if input.run { RUN } else { WALK };
        let walk = DVec3::new(input.walk.x.into(), 0.0, (-input.walk.y).into()).normalize_or_zero() * pace;
        let nudge =
            DVec3::new((-input.pan.x).into(), input.pan.y.into(), (NOTCH.powf(input.zoom) - 1.0).into())
                * room;
        let eye = self.eye + facing * (walk + nudge) + DVec3::Y * f64::from(input.rise) * pace;
        let range = DVec3::splat(RANGE * f64::from(land.reach()));
        let eye = (eye - eye.with_y(0.0) * HOMING * loft * dt).clamp(-range, range);
        Self { eye, target: eye + facing * DVec3::NEG_Z * room.max(NEAREST_TARGET) }.above(land)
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
