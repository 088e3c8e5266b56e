//! The sprites of a level, and which of them the player has picked up.

use glam::{IVec2, Vec2};

use super::dda::cells_around;
use super::{Role, Sprite};

/// How near the player must be to a thing's middle. Nobody slips past it in a passage, even at a run.
const REACH: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
struct Thing {
    cell: IVec2,
    sprite: Sprite,
    is_taken: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Things {
    /// Row by row.
    all: Vec<Thing>,
    /// Places in `all`, in the order of picking up.
    taken: Vec<usize>,
}

impl Things {
    /// The sprites must come row by row.
    pub fn new(sprites: impl Iterator<Item = (IVec2, Sprite)>) -> Self {
        Self {
            all: sprites.map(|(cell, sprite)| Thing { cell, sprite, is_taken: false }).collect(),
            taken: Vec::new(),
        }
    }

    /// Those that are still in the level, and where.
    pub fn standing(&self) -> impl Iterator<Item = (Vec2, &Sprite)> {
        self.all.iter().filter(|thing| !thing.is_taken).map(Thing::placed)
    }

    /// Those that the player holds, and where they stood.
    pub fn held(&self) -> impl Iterator<Item = (Vec2, &Sprite)> {
        self.taken.iter().map(|&index| self.all[index].placed())
    }

    /// The roles of those that a player at `position` touches.
    pub fn touched(&self, position: Vec2) -> impl Iterator<Item = Role> {
        self.in_reach(position).map(|index| self.all[index].sprite.role)
    }

    /// Takes the treasure and keys that a player at `position` touches.
    pub fn pick_up(&mut self, position: Vec2) {
        for index in self.in_reach(position).collect::<Vec<_>>() {
            let thing = &mut self.all[index];
            if matches!(thing.sprite.role, Role::Treasure | Role::Key(_)) && !thing.is_taken {
                thing.is_taken = true;
                self.taken.push(index);
            }
        }
    }

    pub fn put_back(&mut self) {
        self.taken.drain(..).for_each(|index| self.all[index].is_taken = false);
    }

    fn in_reach(&self, position: Vec2) -> impl Iterator<Item = usize> {
        let cells = cells_around(position, REACH)
            .filter(move |cell| (cell.as_vec2() + 0.5).distance(position) < REACH);
        cells.filter_map(|cell| {
            self.all.binary_search_by_key(&(cell.y, cell.x), |thing| (thing.cell.y, thing.cell.x)).ok()
        })
    }
}

impl Thing {
    fn placed(&self) -> (Vec2, &Sprite) {
        (self.cell.as_vec2() + 0.5, &self.sprite)
    }
}
