//! Doors, which slide open when the player comes near and close again afterwards.

use glam::{IVec2, Vec2};

use super::{Level, Shape};

/// How near the player must be to a door's middle.
const REACH: f32 = 1.7;
/// In cells a second.
const SPEED: f32 = 1.8;
/// An open door still shows its edge.
const WIDEST: f32 = 0.94;

/// The few doors that are not shut.
#[derive(Clone, Debug, Default)]
pub(super) struct Doors {
    ajar: Vec<(IVec2, f32)>,
    moving: bool,
}

impl Doors {
    /// How far the door in a cell has slid, from 0 to 1.
    pub fn openness(&self, cell: IVec2) -> f32 {
        self.ajar.iter().find(|door| door.0 == cell).map_or(0.0, |door| door.1)
    }
}

impl Level {
    /// Slides the doors for `dt` seconds, for a player at `position`.
    pub fn slide_doors(&mut self, position: Vec2, dt: f32) {
        let is_near = |cell: IVec2| (cell.as_vec2() + 0.5).distance(position) < REACH;
        for cell in super::player::cells_around(position, REACH).filter(|&cell| is_near(cell)) {
            let is_door = self.tile(cell).block.is_some_and(|block| block.shape == Shape::Door);
            if is_door && self.doors.ajar.iter().all(|door| door.0 != cell) {
                self.doors.ajar.push((cell, 0.0));
            }
        }
        let Doors { ajar, moving } = &mut self.doors;
        *moving = false;
        ajar.retain_mut(|(cell, open)| {
            let (goal, before) = (if is_near(*cell) { WIDEST } else { 0.0 }, *open);
            *open = goal.clamp(before - SPEED * dt, before + SPEED * dt);
            *moving |= before != goal;
            *open > 0.0
        });
    }

    /// Whether any door was still on its way when they were last slid.
    pub fn doors_are_moving(&self) -> bool {
        self.doors.moving
    }
}
