//! The sliders and switches of a level.

use glam::Vec2;

use super::Raycaster;
use super::looks::Looks;
use super::one_ray::OneRay;
use super::steering::MAX_PITCH;
use crate::frame::MAX_SIDE;
use crate::raycast::{Eye, Level, Player};
use crate::scenes::Setting;

impl Raycaster {
    pub(super) fn list_settings(&mut self) -> Vec<Setting<'_>> {
        let size = self.game.level().size().as_vec2();
        let Eye { player: Player { position, direction }, fov, height_scale, pitch, rays, fisheye, .. } =
            &mut self.eye;
        let (Vec2 { x, y }, Looks { textures, map, status, characters }) = (position, &mut self.looks);
        let (has_ray, OneRay { place, step }) = (self.one_ray.place > 0, &mut self.one_ray);
        let characters =
            characters.as_mut().map(|it| Setting::choice("characters", it, "What picks them in ASCII"));
        let others = [
            Setting::count("rays", rays, 4..=MAX_SIDE as u32, "How many rays, up to one a column")
                .logarithmic(),
            Setting::switch("fisheye", fisheye, "Leaves out the correction that keeps walls straight")
                .key('f'),
            Setting::choice("map", map, "The level from above; drag on it to move").key('m'),
            Setting::whole("ray", place, 0..=100, "Explains the ray this many percent across, or 0 for none"),
            Setting::whole("ray-step", step, 0..=99, "Stops that ray at a step, or 0 for none")
                .logarithmic()
                .key('k')
                .shown_if(has_ray),
            Setting::switch("textures", textures, "Off, surfaces are flat-shaded").key('x'),
            Setting::number("fov", fov, 10.0..=160.0, "Horizontal angle of a 4:3 frame").minor(),
            // A new maze moves the player, so a printed command must set it first.
            Setting::whole(
                "maze",
                &mut self.game.maze_rooms,
                0..=Level::MAX_MAZE,
                "Rooms a side of a maze, or 0 for none",
            )
            .minor()
            .logarithmic(),
            Setting::number("height-scale", height_scale, 0.1..=4.0, "Frame heights of a wall one cell away")
                .minor(),
            Setting::choice("status", status, "Shows the time and what you hold; auto, once you walk")
                .minor(),
            Setting::number("direction", direction, -360.0..=360.0, "0 faces +x, and 90 faces +y").minor(),
            Setting::number("pitch", pitch, -MAX_PITCH..=MAX_PITCH, "Looks up by shifting the horizon")
                .minor(),
            Setting::number("x", x, 0.0..=size.x, "The player's column").minor(),
            Setting::number("y", y, 0.0..=size.y, "The player's row").minor(),
        ];
        characters.into_iter().chain(others).collect()
    }
}
