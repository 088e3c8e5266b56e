//! How the mouse and the keys move an orbit.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec2, DVec3, Vec2};

use super::{Aim, Orbit, Side};
use crate::scenes::Input;

/// In radians: for a drag of one frame height, and for a second of an arrow key.
const DRAG_ANGLE: DVec2 = DVec2::new(-4.0, 4.0);
const ORBITING_SPEED: f64 = 1.8;
const LOOKING_SPEED: f64 = -1.4;
const STEEPEST: f64 = FRAC_PI_2 - 0.001;
/// What a notch of the wheel leaves of the distance.
const ZOOM_STEP: f64 = 0.87;

impl Orbit {
    /// Drags and arrows orbit, the right button pans, the wheel zooms toward the pointer, a double click
    /// sets the pivot, and WASD flies.
    pub fn update(&mut self, input: &Input, dt: f32) {
        let has_pivot = input.double_click && input.pointer.is_some_and(|spot| spot.distance.is_finite());
        self.has_flown = (self.has_flown || input.walk != Vec2::ZERO) && input.zoom == 0.0 && !has_pivot;
        if input.reset {
            self.mount = None;
            self.reframe();
        }
        let motions = [input.walk, input.look, input.drag, input.pan, Vec2::new(input.rise, input.zoom)];
        if motions == [Vec2::ZERO; 5] && !has_pivot {
            return;
        }
        let ([walk, look, drag, pan, _], dt, aim) = (motions.map(DVec2::from), f64::from(dt), self.aim());
        if self.mount.take().is_some() {
            (self.viewpoint.fov, self.parallel) = (Some(aim.fov), aim.parallel);
        }
        let (mut back, mut distance) = (aim.eye - aim.target).normalize_and_length();
        let size = Some(self.bounds().size().max_element().into()).filter(|&size| size > 0.0);
        let size: f64 = size.unwrap_or(distance);

        let turn =
            drag * DRAG_ANGLE + look * dt * if self.has_flown { LOOKING_SPEED } else { ORBITING_SPEED };
        let heading = if aim.measured_from(aim.eye).is_vertical() { 0.0 } else { back.x.atan2(back.z) };
        let elevation = (back.y.clamp(-1.0, 1.0).asin() + turn.y).clamp(-STEEPEST, STEEPEST);
        let facing = DQuat::from_rotation_y(heading + turn.x) * DQuat::from_rotation_x(-elevation);
        // A view from straight above stays straight until it is turned.
        if turn != DVec2::ZERO {
            (back, self.side, self.obeyed_side) = (facing * DVec3::Z, Side::Corner, Side::Corner);
        }

        let slope = 2.0 * (f64::from(aim.fov).to_radians() / 2.0).tan();
        let stride = distance.clamp(size * 0.2, size) * dt * if input.run { 1.6 } else { 0.45 };
        let slide = DVec3::new(-pan.x, pan.y, 0.0) * slope * distance;
        let flight = DVec3::new(walk.x, 0.0, -walk.y).normalize_or_zero() * stride;
        let pivoted = if self.has_flown { aim.eye - back * distance } else { aim.target };
        let mut target = pivoted + facing * (slide + flight) + DVec3::Y * f64::from(input.rise) * stride;

        // What is under the pointer, or else the place there that is level with the target.
        let offset =
            input.pointer.map_or(Vec2::ZERO, |spot| (spot.place - 0.5) * Vec2::new(self.aspect, -1.0));
        let depth = input.pointer.map(|spot| f64::from(spot.distance)).filter(|depth| depth.is_finite());
        let depth = depth.unwrap_or(distance);
        let apparent_depth = if aim.parallel { distance } else { depth };
        let aside = offset.as_dvec2() * slope * apparent_depth;
        let pointed = target + facing * aside.extend(0.0) + back * (distance - depth);
        if has_pivot {
            (target, distance) = (pointed, apparent_depth);
        }

        // Much closer, and a `Camera` could not tell the eye from the target.
        let closest = size.max(target.abs().max_element()) * 1e-4;
        let wanted = distance * ZOOM_STEP.powf(input.zoom.into());
        let zoomed = wanted.min(distance.max(size * 1e3)).max(distance.min(closest));
        target += (pointed - target) * (1.0 - zoomed / distance);
        self.move_to(Aim { eye: target + back * zoomed, target, ..aim });
    }
}
