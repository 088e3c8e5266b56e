//! Flying from a leaf to the whole island, at a speed that suits what is near.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DQuat, DVec3, IVec2, Vec2, Vec3Swizzles};

use super::land::{Land, PLOT};
use crate::frame::Frame;
use crate::scenes::Input;

/// Above this, no tree is in the way.
const TREETOPS: f64 = 35.0;
/// The eye stays so far above the ground,
const LEAST_HEIGHT: f64 = 0.5;
/// and within so many times the island's reach of its middle.
const RANGE: f64 = 5.0;

#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub eye: DVec3,
    pub target: DVec3,
}

impl Flight {
    /// Over a wooded slope, with water below and mountains beyond, and the sun to one side.
    pub fn start(land: &Land) -> Self {
        let outlook = |corner: IVec2, way: Vec2| {
            let (own, at) = (land.height(corner), |metres: f32, aside: f32| {
                corner + ((way + way.perp() * aside) * metres / PLOT).round().as_ivec2()
            });
            let fan = |from: u16, to: u16| {
                (0..15u16).map(move |step| {
                    at(f32::from(from + (to - from) / 4 * (step / 3)), 0.4 * f32::from(step % 3) - 0.4)
                })
            };
            let wooded = fan(150, 750).filter(|&corner| land.is_wooded(corner)).count() as f32;
            let water = fan(1100, 3100).filter(|&corner| land.height(corner) < 0.0).count().min(9) as f32;
            let blocked =
                fan(200, 2600).map(|corner| (land.height(corner) - 0.5 * own).max(0.0)).sum::<f32>();
            let peaks = fan(5000, 11000).map(|corner| land.height(corner).max(0.0)).sum::<f32>();
            let glow = |corner| land.sunlight(corner) * (1.0 - 2.0 * (land.autumn(corner) - 0.5).abs());
            let colour = [250.0, 500.0].map(|metres| glow(at(metres, 0.0))).iter().sum::<f32>();
            2.0 * wooded + 7.0 * colour + 3.0 * water + peaks / 330.0 - blocked / 40.0 + own.min(170.0) / 12.0
        };
        let ways = [0.15, 0.21, 0.29, 0.71, 0.79, 0.85].map(|turn| -Vec2::from_angle(turn * TAU as f32));
        let corners = (0..land.side as i32).step_by(land.side / 60 + 1);
        let choices = corners
            .clone()
            .flat_map(|x| corners.clone().flat_map(move |y| ways.map(|way| (IVec2::new(x, y), way))));
        let scored = choices
            .filter(|&(corner, _)| land.height(corner) > 0.0)
            .map(|(corner, way)| (outlook(corner, way), corner, way));
        let (_, corner, way) =
            scored.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, IVec2::ZERO, Vec2::Y));
        let eye = land.position(corner).extend(land.height(corner).max(0.0) + 110.0).xzy().as_dvec3();
        Self { eye, target: eye + way.extend(-0.09).xzy().as_dvec3() * 40.0 }
    }

    /// `nearest` is how far off the nearest thing ahead is.
    pub fn moved(self, input: &Input, dt: f64, land: &Land, nearest: f64) -> Self {
        let (ahead, height) =
            ((self.target - self.eye).normalize_or(DVec3::NEG_Z), self.eye.y - land.surface_under(self.eye));
        let turn = input.drag.as_dvec2() * glam::dvec2(-1.6, -1.6)
            + input.look.as_dvec2() * glam::dvec2(-1.3, 1.0) * dt;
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
        let eye = eye.clamp(-range, range);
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
