//! What there is to do in a level: treasure and keys to pick up, doors to open, and an exit to reach.

use glam::{IVec2, Vec2};

use super::doors::{Doors, cells_in_reach};
use super::{KeyId, Level, Role, Shape};

/// The way out of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exit {
    /// Where in [`LevelFile::next`](crate::import::LevelFile::next) it leads, unless the game ends here.
    pub next: Option<usize>,
}

impl Level {
    /// Gives a player at `position` the treasure and keys that lie there.
    pub fn pick_up(&mut self, position: Vec2) {
        self.things.pick_up(position);
    }

    /// Puts back all that was picked up, and shuts the doors.
    pub fn restart(&mut self) {
        self.things.put_back();
        self.doors = Doors::default();
    }

    /// How many treasures the player holds, and how many there are in all.
    pub fn treasure(&self) -> (usize, usize) {
        let held = self.things.held().filter(|thing| thing.1.role == Role::Treasure).count();
        (held, held + self.things.standing().filter(|thing| thing.1.role == Role::Treasure).count())
    }

    /// The names of the keys that the player holds.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.key_names.iter().zip(0..).filter(|&(_, key)| self.holds(key)).map(|(name, _)| name.as_str())
    }

    /// Whether the level can be won.
    pub fn has_exit(&self) -> bool {
        self.things.standing().any(|thing| matches!(thing.1.role, Role::Exit(_)))
    }

    /// The exit that a player at `position` has reached.
    pub fn exit_at(&self, position: Vec2) -> Option<Exit> {
        self.things.touched(position).find_map(|role| match role {
            Role::Exit(next) => Some(Exit { next: next.map(usize::from) }),
            _ => None,
        })
    }

    /// The name of the key for want of which a door near `position` stays shut.
    pub fn key_wanted_at(&self, position: Vec2) -> Option<&str> {
        let key = cells_in_reach(position).find_map(|cell| self.key_wanted(cell))?;
        Some(&self.key_names[usize::from(key)])
    }

    /// Slides the doors for `dt` seconds, for a player at `position`.
    pub fn slide_doors(&mut self, position: Vec2, dt: f32) {
        let mut doors = std::mem::take(&mut self.doors);
        let is_door = |cell| self.tile(cell).block.is_some_and(|block| block.shape == Shape::Door);
        doors.slide(position, dt, |cell| is_door(cell) && self.key_wanted(cell).is_none());
        self.doors = doors;
    }

    /// Whether any door was still on its way when they were last slid.
    pub fn doors_are_moving(&self) -> bool {
        self.doors.moving
    }

    fn key_wanted(&self, cell: IVec2) -> Option<KeyId> {
        self.tile(cell).block?.lock.filter(|&key| !self.holds(key))
    }

    fn holds(&self, key: KeyId) -> bool {
        self.things.held().any(|thing| thing.1.role == Role::Key(key))
    }
}
