//! A maze with exactly one way between any two rooms, dug by a depth-first walk.

use glam::IVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::raycast::{Block, Level, Plan, Player, Role, Sprite, Tile, art};

/// How many cells across each district of one kind of wall is.
const DISTRICT: usize = 6;

impl Level {
    /// The most rooms along a side of a maze.
    pub const MAX_MAZE: u32 = (Self::MAX_SIDE as u32 - 1) / 2;

    /// A maze of `rooms` by `rooms`, with a cell of wall between neighbours. The player starts at the top
    /// left, and a brazier marks the exit at the bottom right.
    pub fn maze(rooms: u32, seed: u64) -> Self {
        let side = 2 * rooms.clamp(1, Self::MAX_MAZE) as usize + 1;
        let mut plan = Plan::new();
        let [floor, ceiling, carpet, brazier] =
            ["flagstones", "beams", "carpet", "brazier"].map(|name| plan.stock(name));
        let passage = Tile { floor: Some(floor), ceiling: Some(ceiling), ..Tile::default() };
        let walls = [0, 1, 2, 3, 4].map(|index| {
            let block = Block::wall(plan.stock(art::NUMBERED_WALLS[index]));
            plan.tile(Tile { block: Some(block), ..passage })
        });
        let sprite = Some(Sprite { role: Role::Exit(None), ..Sprite::standing(brazier, 0.7) });
        let (goal, passage) =
            (plan.tile(Tile { floor: Some(carpet), sprite, ..passage }), plan.tile(passage));

        let open = dig(side, seed);
        let cell = |index: usize| match open[index] {
            true if index == side * (side - 1) - 2 => goal,
            true => passage,
            false => walls[(index % side / DISTRICT + index / side / DISTRICT * 2) % walls.len()],
        };
        let start = Player::in_cell(1, 1, if open[side + 2] { 0.0 } else { 90.0 });
        plan.build(side, (0..side * side).map(cell).collect(), start)
    }
}

/// Which cells of a square are open. Rooms are at odd columns and rows.
fn dig(side: usize, seed: u64) -> Vec<bool> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let index = |cell: IVec2| cell.y as usize * side + cell.x as usize;
    let (mut open, mut path) = (vec![false; side * side], vec![IVec2::ONE]);
    while let Some(&room) = path.last() {
        open[index(room)] = true;
        let neighbours = [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].into_iter().map(|way| room + 2 * way);
        let mut unvisited = neighbours
            .filter(|next| next.min_element() > 0 && next.max_element() < side as i32 && !open[index(*next)]);
        let choice = rng.random_range(0..unvisited.clone().count().max(1) as u32);
        if let Some(next) = unvisited.nth(choice as usize) {
            open[index((room + next) / 2)] = true;
            path.push(next);
        } else {
            path.pop();
        }
    }
    open
}
