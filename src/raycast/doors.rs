//! Doors, which slide open when the player comes near and close again afterwards.

use glam::{IVec2, Vec2};

use super::dda::cells_around;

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
    pub moving: bool,
}

impl Doors {
    /// How far the door in a cell has slid, from 0 to 1.
    pub fn openness(&self, cell: IVec2) -> f32 {
        self.ajar.iter().find(|door| door.0 == cell).map_or(0.0, |door| door.1)
    }

    /// Slides them for `dt` seconds, for a player at `position`. `opens` knows the cells with doors.
    pub fn slide(&mut self, position: Vec2, dt: f32, opens: impl Fn(IVec2) -> bool) {
        for cell in cells_in_reach(position).filter(|&cell| opens(cell)) {
            if self.ajar.iter().all(|door| door.0 != cell) {
                self.ajar.push((cell, 0.0));
            }
        }
        self.moving = false;
        self.ajar.retain_mut(|(cell, open)| {
            let (goal, before) = (if is_in_reach(*cell, position) { WIDEST } else { 0.0 }, *open);
            *open = goal.clamp(before - SPEED * dt, before + SPEED * dt);
            self.moving |= before != goal;
            *open > 0.0
        });
    }
}

/// The cells in which a door would open for a player at `position`.
pub(super) fn cells_in_reach(position: Vec2) -> impl Iterator<Item = IVec2> {
    cells_around(position, REACH).filter(move |&cell| is_in_reach(cell, position))
}

fn is_in_reach(cell: IVec2, position: Vec2) -> bool {
    (cell.as_vec2() + 0.5).distance(position) < REACH
}
