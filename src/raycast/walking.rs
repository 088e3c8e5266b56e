//! Moving the player, who slides along walls and steps onto low ones.

use glam::{IVec2, Vec2};

use super::dda::cells_around;
use super::solid::Solid;
use super::{Level, Player};

/// Coordinates in the thousands are only this exact.
const SLACK: f32 = 1e-3;

impl Player {
    /// Moves by `motion`, sliding along whatever is in the way.
    pub fn walk(&mut self, level: &Level, motion: Vec2) {
        // Steps shorter than the radius cannot jump a door or squeeze between two corners.
        let motion = motion.clamp_length_max(Level::MAX_SIDE as f32);
        let steps = (motion.length() / (Self::RADIUS / 4.0)).ceil();
        for _ in 0..steps as u32 {
            let feet = level.ground(self.position);
            let Some(next) = level.make_room(self.position + motion / steps, feet) else { break };
            self.position = next;
        }
    }
}

impl Level {
    /// The height of the feet of a player at `position`: that of the highest step under any part of them.
    pub fn ground(&self, position: Vec2) -> f32 {
        let heights = cells_around(position, Player::RADIUS).filter_map(|cell| {
            let block = self.tile(cell).block.filter(|block| self.is_step(block))?;
            let within = position - cell.as_vec2();
            // Leaning on a ledge that is too high is not standing on it.
            let is_under =
                self.solid(cell, &block).nearest(within).distance(within) < Player::RADIUS - 4.0 * SLACK;
            is_under.then_some(block.height)
        });
        heights.fold(0.0, f32::max)
    }

    /// The nearest place to `point` with room for the player, if there is one within a few cells.
    pub fn room_near(&self, point: Vec2) -> Option<Vec2> {
        let middles = cells_around(point, 3.0).map(|cell| cell.as_vec2() + 0.5);
        let places =
            [point].into_iter().chain(middles).filter_map(|place| self.make_room(place, self.ground(place)));
        places.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// Pushes a player at `position` clear of all that it overlaps, unless it does not fit there.
    fn make_room(&self, mut position: Vec2, feet: f32) -> Option<Vec2> {
        for _ in 0..8 {
            let overlaps =
                cells_around(position, Player::RADIUS).flat_map(|cell| self.overlaps(cell, position, feet));
            match overlaps.filter(|(depth, _)| *depth > SLACK).max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((depth, away)) => position += away.try_normalize()? * depth,
                None => return Some(position),
            }
        }
        None
    }

    /// How deep a player at `position` is in each thing in a cell, and the way out.
    fn overlaps(&self, cell: IVec2, position: Vec2, feet: f32) -> impl Iterator<Item = (f32, Vec2)> {
        let (tile, within) = (self.tile(cell), position - cell.as_vec2());
        let solid = match tile.floor {
            Some(_) => tile
                .block
                .filter(|block| !(self.is_step(block) && Player::can_step(feet, block.height)))
                .map(|block| self.solid(cell, &block)),
            None => Some(Solid::Square),
        };
        let wall = solid.map(|solid| (0.0, within - solid.nearest(within)));
        let obstacle = tile.obstacle.map(|radius| (radius, within - 0.5));
        wall.into_iter().chain(obstacle).map(|(radius, away)| (radius + Player::RADIUS - away.length(), away))
    }
}
