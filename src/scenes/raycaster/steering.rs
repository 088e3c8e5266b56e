//! From keys and drags to where the eye is.

use glam::Vec2;

use crate::raycast::{Eye, Level};
use crate::scenes::Input;

/// In cells a second.
const WALKING_SPEED: f32 = 2.6;
const CLIMBING_SPEED: f32 = 2.0;
const RUNNING_FACTOR: f32 = 2.2;
/// In degrees a second, across and up.
const LOOKING_SPEED: Vec2 = Vec2::new(130.0, 60.0);
/// In degrees for a drag of one frame height.
const DRAG_ANGLE: Vec2 = Vec2::new(110.0, -60.0);
pub(super) const MAX_PITCH: f32 = 45.0;

pub(super) fn steer(eye: &mut Eye, level: &Level, input: &Input, dt: f32) {
    let (player, look) = (&mut eye.player, input.look * LOOKING_SPEED * dt + input.drag * DRAG_ANGLE);
    if look != Vec2::ZERO {
        player.direction = (player.direction + look.x).rem_euclid(360.0);
        eye.pitch = (eye.pitch + look.y).clamp(-MAX_PITCH, MAX_PITCH);
    }
    if input.walk != Vec2::ZERO {
        let (forward, speed) =
            (player.forward(), WALKING_SPEED * if input.run { RUNNING_FACTOR } else { 1.0 });
        let heading = (forward * input.walk.y + forward.perp() * input.walk.x).clamp_length_max(1.0);
        player.position = level.room_near(player.position).unwrap_or(level.start().position);
        player.walk(level, heading * speed * dt);
    }
    // The eye follows the feet smoothly, but never lags so far on stairs that it sinks into them.
    let (feet, reach) = (level.ground(player.position), CLIMBING_SPEED * dt);
    eye.elevation = feet.clamp(eye.elevation - reach, eye.elevation + reach).max(feet - 0.8 * Eye::HEIGHT);
}
