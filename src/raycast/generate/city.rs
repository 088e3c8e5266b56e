//! A city at night: a grid of streets, cut across by one diagonal avenue, with towers toward the middle.

use glam::{IVec2, Vec2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::frame::{Colour, Fog};
use crate::raycast::atlas::Slot;
use crate::raycast::{Block, Level, Plan, Player, Shape, Sky, Sprite, Tile};

/// From one street to the next: three cells of road, then two lots with a pavement on either side.
const PERIOD: i32 = 13;
const ROAD: i32 = 3;
const LOT: i32 = 4;
const BLOCKS: i32 = 9;
const SIDE: i32 = BLOCKS * PERIOD + ROAD;
/// The avenue runs along `x + y = AVENUE`, with facades this many cells to either side.
const AVENUE: i32 = 7 * PERIOD + 2;
const AVENUE_REACH: i32 = 4;
/// The player starts on the south side of this crossroads, facing north.
const START: IVec2 = IVec2::new(3, 5);

struct Planner {
    seed: u64,
    road: Tile,
    /// For streets that run along x and along y.
    lanes: [Tile; 2],
    crossings: [Tile; 2],
    pavement: Tile,
    streetlight: Tile,
    grass: Tile,
    tree: Tile,
    shops: Slot,
    towers: [Slot; 4],
}

impl Level {
    /// A city at night.
    pub fn city(seed: u64) -> Self {
        let mut plan = Plan::new();
        (plan.sky, plan.fog) = (Sky::NIGHT, Fog { colour: Colour::hex(0x2a2044).rgb(), density: 0.026 });
        let planner = Planner::new(&mut plan, seed);
        let cells =
            (0..SIDE * SIDE).map(|index| plan.tile(planner.tile(IVec2::new(index % SIDE, index / SIDE))));
        let (cells, position) = (cells.collect(), (START * PERIOD).as_vec2() + Vec2::new(1.2, 5.0));
        plan.build(SIDE as usize, cells, Player { position, direction: 284.0 })
    }
}

impl Planner {
    fn new(plan: &mut Plan, seed: u64) -> Self {
        let [road, lane_x, lane_y, crossing_x, crossing_y, pavement, lamplight, grass] =
            ["road", "lane-x", "lane-y", "crossing-x", "crossing-y", "pavement", "lamplight", "grass"]
                .map(|name| Tile { floor: Some(plan.stock(name)), ..Tile::default() });
        let mut standing = |name, size, ground| {
            let sprite = Sprite::standing(plan.stock(name), size);
            Tile { sprite: Some(sprite), obstacle: Some(0.05), ..ground }
        };
        Self {
            seed,
            road,
            lanes: [lane_x, lane_y],
            crossings: [crossing_x, crossing_y],
            pavement,
            streetlight: standing("streetlight", 1.3, lamplight),
            grass,
            tree: standing("tree", 1.4, grass),
            shops: plan.stock("shops"),
            towers: ["flats", "offices", "hotel", "neon"].map(|name| plan.stock(name)),
        }
    }

    fn tile(&self, cell: IVec2) -> Tile {
        let within = cell % PERIOD;
        let is_kerb = |at: i32| at == ROAD || at == PERIOD - 1;
        let from_avenue = cell.x + cell.y - AVENUE;
        match (within.x < ROAD, within.y < ROAD) {
            (true, true) => self.road,
            (false, true) if is_kerb(within.x) => self.crossings[0],
            (true, false) if is_kerb(within.y) => self.crossings[1],
            (false, true) if within.y == ROAD / 2 => self.lanes[0],
            (true, false) if within.x == ROAD / 2 => self.lanes[1],
            (true, false) | (false, true) => self.road,
            _ if is_kerb(within.x) != is_kerb(within.y) && (within.x + within.y) % 5 == 3 => self.streetlight,
            _ if is_kerb(within.x) || is_kerb(within.y) => self.pavement,
            _ if from_avenue == 0 && cell.x % 2 == 0 => self.streetlight,
            _ if from_avenue.abs() < AVENUE_REACH => self.pavement,
            _ => self.lot(cell, within - ROAD - 1, from_avenue),
        }
    }

    /// A cell of a building or a park, at `within` its city block.
    fn lot(&self, cell: IVec2, within: IVec2, from_avenue: i32) -> Tile {
        let lot = cell - within % LOT;
        let mut rng =
            Xoshiro256PlusPlus::seed_from_u64(self.seed.rotate_left(16) ^ (lot.y * SIDE + lot.x) as u64);
        // Low roofs around the start leave the skyline in view.
        let from_start = (lot + LOT / 2).as_vec2().distance((START * PERIOD + ROAD / 2).as_vec2());
        let tallest = (from_start * 0.8 - 8.0).clamp(0.8, 22.0);
        let height = (3.0 + 2.0 * tallest * rng.random::<f32>().powf(1.3)).round() / 2.0;
        if from_start > 14.0 && rng.random_bool(0.07) {
            return if cell % 2 == IVec2::ZERO { self.tree } else { self.grass };
        }
        let facade = if height < 3.5 { self.shops } else { self.towers[rng.random_range(0..4u32) as usize] };
        // The corner at the crossroads is cut off, and the avenue cuts whatever it passes.
        let outward = (within / LOT * 2 - 1).as_vec2();
        let from_corner = within.min(2 * LOT - 1 - within).element_sum();
        let cut = rng.random_range(-1..2);
        let shape = match (from_avenue.abs() == AVENUE_REACH, from_corner - cut) {
            (_, ..0) | (true, 0) => return self.pavement,
            (true, _) => Shape::Corner(Vec2::splat(from_avenue.signum() as f32)),
            (false, 0) => Shape::Corner(-outward),
            (false, _) => Shape::Square,
        };
        Tile { block: Some(Block { shape, height, scale: 4.0, ..Block::wall(facade) }), ..self.pavement }
    }
}
