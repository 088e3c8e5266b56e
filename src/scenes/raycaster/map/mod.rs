//! The level from above, with the player, the fan of rays and where they hit.

mod layout;
mod legend;
mod rays;

pub(super) use layout::Layout;

use std::cell::LazyCell;
use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3};

use self::legend::Legend;
use super::one_ray::Followed;
use super::symbol::{GROUND, Symbol};
use crate::frame::{Colour, Frame};
use crate::import::LevelFile;
use crate::raycast::atlas::Slot;
use crate::raycast::{Block, Eye, Role, Shape};
use crate::view::glyphs::Glyphs;
use crate::view::pen::{Area, Pen};

/// In smaller cells, in pixels, grid lines would hide the rest.
const LEAST_RULED: i32 = 6;

const BORDER: Colour = Colour::hex(0x4a5266);
const THING: Colour = Colour::hex(0x7cc47c);
const MODEL: Colour = Colour::hex(0x6ec8ff);

/// A map while it is being drawn.
struct Map<'a> {
    file: &'a LevelFile,
    layout: &'a Layout,
    pen: Pen<'a>,
    legend: Legend,
}

pub(super) fn draw(
    frame: &mut Frame,
    glyphs: &mut Glyphs,
    layout: &Layout,
    file: &LevelFile,
    eye: &Eye,
    ray: Option<&Followed>,
) {
    let (size, mut pen) = (frame.size(), Pen::new(frame));
    match layout.panel {
        Some(panel) => pen.fill(panel.area, GROUND, 1.0),
        None => pen.fill(layout.grid, GROUND, 0.88),
    }
    for (axis, across) in [(0, layout.grid), (1, layout.grid.grown(1))] {
        for at in [layout.grid.start[axis] - 1, layout.grid.end[axis]] {
            pen.fill(line(across, axis, at), BORDER, 0.88);
        }
    }

    let mut map = Map { file, layout, pen: pen.within(layout.grid), legend: Legend::default() };
    if let Some(ray) = ray {
        map.visited_cells(ray);
    }
    map.blocks();
    if layout.panel.is_some() && layout.scale >= LEAST_RULED {
        map.grid_lines();
    }
    if ray.is_none() {
        map.things();
    }
    map.fan(eye, size, ray.is_some());
    if let Some(ray) = ray {
        map.step_numbers(glyphs, ray);
        map.one_ray(ray);
    }
    let side = map.symbol_side() + 5.0;
    map.pen.disc(layout.pixel_at(eye.player.position), 0.24 * side + 1.0, GROUND);
    map.place("you", Symbol::Dot(Colour::WHITE, 0.24), eye.player.position, side);

    let Map { legend, .. } = map;
    if let Some(panel) = layout.panel {
        legend.draw(&mut pen, glyphs, &file.level.atlas, panel);
    }
}

/// One column of an area's pixels, or with an `axis` of 1 one row.
fn line(mut area: Area, axis: usize, at: i32) -> Area {
    (area.start[axis], area.end[axis]) = (at, at + 1);
    area
}

impl Map<'_> {
    /// Symbols grow with the cells, up to a point.
    fn symbol_side(&self) -> f32 {
        (self.layout.scale as f32).clamp(5.0, self.layout.grid.size().max_element().max(120) as f32 / 24.0)
    }

    fn place(&mut self, meaning: &'static str, symbol: Symbol, point: Vec2, side: f32) {
        if self.layout.cells.grown(1).contains(point.floor().as_ivec2()) {
            symbol.draw(&mut self.pen, &self.file.level.atlas, self.layout.pixel_at(point), side);
            self.legend.note(meaning, symbol);
        }
    }

    fn blocks(&mut self) {
        let level = &self.file.level;
        let keys = level.things.standing().filter_map(|(_, sprite)| match sprite.role {
            Role::Key(key) => Some((key, sprite.texture)),
            _ => None,
        });
        let keys = LazyCell::new(|| keys.collect::<HashMap<_, _>>());
        for cell in self.layout.cells.points() {
            match &level.tile(cell).block {
                Some(door) if door.shape == Shape::Door => {
                    self.door(cell, door, door.lock.and_then(|key| keys.get(&key).copied()));
                }
                Some(wall) => self.wall(cell, wall),
                None => {}
            }
        }
    }

    fn wall(&mut self, cell: IVec2, block: &Block) {
        let (level, square, scale) = (&self.file.level, self.layout.square(cell), self.layout.scale as f32);
        // Walls have the colour of their texture, and the taller the paler.
        let mean = level.atlas.texel(block.faces[0], Vec2::ZERO, f32::MAX).rgb();
        let colour = mean.lerp(Vec3::ONE, (block.height / 24.0).min(0.7));
        let is_low = block.height < Eye::HEIGHT;
        let colour =
            Colour::from_rgb(if is_low { colour.lerp(GROUND.rgb(), 0.7 - block.height) } else { colour });
        if block.shape == Shape::Square {
            self.pen.fill(square, colour, 1.0);
        } else {
            self.pen.paint(square, |pixel| {
                let point = cell.as_vec2() + (pixel - square.start.as_vec2()) / scale;
                (colour, f32::from(level.block_at(point).is_some()))
            });
        }
        self.legend.note(if is_low { "low wall" } else { "wall" }, Symbol::Square(colour));
    }

    /// A door has the colour of its `key`, while that has yet to be found.
    fn door(&mut self, cell: IVec2, block: &Block, key: Option<Slot>) {
        let (level, centre) = (&self.file.level, cell.as_vec2() + 0.5);
        let mean = level.atlas.texel(key.unwrap_or(block.faces[0]), Vec2::ZERO, f32::MAX).rgb();
        let colour = Colour::from_rgb(if key.is_some() { mean / mean.max_element().max(0.01) } else { mean });
        let (along, open) = level.door_panel(cell);
        let [from, to] = [open - 0.5, 0.5].map(|end| self.layout.pixel_at(centre + along * end));
        let share = if block.lock.is_some() { 0.3 } else { 0.14 };
        self.pen.line(from, to, (share * self.layout.scale as f32).max(1.5), colour, 1.0);
        self.legend.note(if key.is_some() { "locked door" } else { "door" }, Symbol::Stroke(colour));
    }

    fn grid_lines(&mut self) {
        let Layout { grid, scale, .. } = *self.layout;
        for axis in 0..2 {
            for at in (grid.start[axis]..grid.end[axis]).step_by(scale as usize).skip(1) {
                self.pen.fill(line(grid, axis, at), BORDER, 0.6);
            }
        }
    }

    fn things(&mut self) {
        let (file, side) = (self.file, self.symbol_side());
        for stand in &file.stands {
            self.place("model", Symbol::Dot(MODEL, 0.28), stand.position, side);
        }
        for (position, sprite) in file.level.things.standing() {
            let icon = Symbol::Icon(sprite.texture);
            match sprite.role {
                Role::Scenery if file.level.tile(position.as_ivec2()).obstacle.is_none() => {}
                Role::Scenery => self.place("thing", Symbol::Dot(THING, 0.14), position, side),
                Role::Treasure => self.place("treasure", icon, position, 0.8 * side),
                Role::Key(_) => self.place("key", icon, position, side.max(10.0)),
                Role::Exit(_) => self.place("exit", icon, position, side.max(10.0)),
            }
        }
    }
}
