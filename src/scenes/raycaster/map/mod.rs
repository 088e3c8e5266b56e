//! The level from above, with the player, the fan of rays and where they hit.

mod layout;
mod marks;

pub(super) use layout::Layout;

use glam::{IVec2, Vec2, Vec3};

use self::marks::{GROUND, INK, Legend, Mark};
use super::one_ray::{Followed, HIGHLIGHT};
use crate::frame::{Colour, Frame};
use crate::import::LevelFile;
use crate::raycast::{Block, Eye, Role, Shape};
use crate::view::glyphs::Glyphs;
use crate::view::pen::Pen;

const MOST_RAYS: u32 = 33;
/// In smaller cells, in pixels, grid lines would hide the rest.
const LEAST_RULED: i32 = 6;

const BORDER: Colour = Colour::hex(0x4a5266);
const RAY: Colour = Colour::hex(0xffd666);
const HIT: Colour = Colour::hex(0xff5a48);
const THING: Colour = Colour::hex(0x7cc47c);
const MODEL: Colour = Colour::hex(0x6ec8ff);
const VISITED: Colour = Colour::hex(0x17414e);
const COLUMN_LINE: Colour = Colour::hex(0xff8cf0);
const ROW_LINE: Colour = Colour::hex(0xb4ff64);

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
    if let Some(panel) = layout.panel {
        pen.fill(panel.area, GROUND, 1.0);
    }
    pen.paint(layout.grid.grown(1), |pixel| {
        (if layout.grid.contains(pixel.as_ivec2()) { GROUND } else { BORDER }, 0.88)
    });

    let mut map = Map { file, layout, pen: pen.within(layout.grid), legend: Legend::default() };
    for step in ray.map_or(&[][..], Followed::steps) {
        map.pen.fill(layout.square(step.cell), VISITED, 1.0);
    }
    for cell in layout.cells.points() {
        file.level.tile(cell).block.inspect(|block| map.block(cell, block));
    }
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
    let side = map.mark_side() + 5.0;
    map.pen.disc(layout.pixel_at(eye.player.position), 0.24 * side + 1.0, GROUND);
    map.mark("you", Mark::Dot(Colour::WHITE, 0.24), eye.player.position, side);

    let Map { legend, .. } = map;
    if let Some(panel) = layout.panel {
        legend.draw(&mut pen, glyphs, &file.level.atlas, panel);
    }
}

impl Map<'_> {
    /// Marks grow with the cells, up to a point.
    fn mark_side(&self) -> f32 {
        (self.layout.scale as f32).clamp(5.0, self.layout.grid.size().max_element().max(120) as f32 / 24.0)
    }

    fn mark(&mut self, meaning: &'static str, mark: Mark, point: Vec2, side: f32) {
        if self.layout.cells.grown(1).contains(point.floor().as_ivec2()) {
            mark.draw(&mut self.pen, &self.file.level.atlas, self.layout.pixel_at(point), side);
            self.legend.note(meaning, mark);
        }
    }

    fn block(&mut self, cell: IVec2, block: &Block) {
        let (level, square, scale) = (&self.file.level, self.layout.square(cell), self.layout.scale as f32);
        // Walls have the colour of their texture, and the taller the paler.
        let mean = level.atlas.texel(block.faces[0], Vec2::ZERO, f32::MAX).rgb();
        let colour = mean.lerp(Vec3::ONE, (block.height / 24.0).min(0.7));
        let is_low = block.height < Eye::HEIGHT;
        let colour =
            Colour::from_rgb(if is_low { colour.lerp(GROUND.rgb(), 0.7 - block.height) } else { colour });
        if block.shape == Shape::Door {
            return self.door(cell, block);
        }
        self.pen.paint(square, |pixel| {
            let point = || cell.as_vec2() + (pixel - square.start.as_vec2()) / scale;
            (colour, f32::from(block.shape == Shape::Square || level.block_at(point()).is_some()))
        });
        self.legend.note(if is_low { "low wall" } else { "wall" }, Mark::Square(colour));
    }

    /// A locked door has the colour of its key.
    fn door(&mut self, cell: IVec2, block: &Block) {
        let (level, centre) = (&self.file.level, cell.as_vec2() + 0.5);
        let key =
            block.lock.and_then(|key| level.things.standing().find(|thing| thing.1.role == Role::Key(key)));
        let mean =
            level.atlas.texel(key.map_or(block.faces[0], |key| key.1.texture), Vec2::ZERO, f32::MAX).rgb();
        let colour = Colour::from_rgb(if key.is_some() { mean / mean.max_element().max(0.01) } else { mean });
        let (along, open) = level.door_panel(cell);
        let [from, to] = [open - 0.5, 0.5].map(|end| self.layout.pixel_at(centre + along * end));
        let share = if block.lock.is_some() { 0.3 } else { 0.14 };
        self.pen.line(from, to, (share * self.layout.scale as f32).max(1.5), colour, 1.0);
        self.legend.note(if key.is_some() { "locked door" } else { "door" }, Mark::Stroke(colour));
    }

    fn grid_lines(&mut self) {
        let Layout { grid, scale, .. } = *self.layout;
        for axis in 0..2 {
            for at in (grid.start[axis]..grid.end[axis]).step_by(scale as usize).skip(1) {
                let mut line = grid;
                (line.start[axis], line.end[axis]) = (at, at + 1);
                self.pen.fill(line, BORDER, 0.6);
            }
        }
    }

    fn things(&mut self) {
        let (file, side) = (self.file, self.mark_side());
        for stand in &file.stands {
            self.mark("model", Mark::Dot(MODEL, 0.28), stand.position, side);
        }
        for (position, sprite) in file.level.things.standing() {
            let icon = Mark::Icon(sprite.texture);
            match sprite.role {
                Role::Scenery if file.level.tile(position.as_ivec2()).obstacle.is_none() => {}
                Role::Scenery => self.mark("thing", Mark::Dot(THING, 0.14), position, side),
                Role::Treasure => self.mark("treasure", icon, position, 0.8 * side),
                Role::Key(_) => self.mark("key", icon, position, side.max(10.0)),
                Role::Exit(_) => self.mark("exit", icon, position, side.max(10.0)),
            }
        }
    }

    /// Beside one ray that is singled out, the others are faint.
    fn fan(&mut self, eye: &Eye, frame: Vec2, is_faint: bool) {
        let (layout, player) = (self.layout, eye.player.position);
        self.legend.note("rays", Mark::Stroke(RAY));
        for ray in (Eye { rays: eye.rays.min(MOST_RAYS), ..*eye }).fan(frame) {
            let hit = self.file.level.sight(eye, ray).map(|to| player + ray * to);
            let end = hit.unwrap_or(player + ray * self.file.level.size().element_sum() as f32);
            self.pen.line(
                layout.pixel_at(player),
                layout.pixel_at(end),
                1.0,
                RAY,
                if is_faint { 0.13 } else { 0.4 },
            );
            if let Some(hit) = hit.filter(|_| !is_faint) {
                self.mark("hit", Mark::Dot(HIT, 0.13), hit, self.mark_side());
            }
        }
    }

    fn step_numbers(&mut self, glyphs: &mut Glyphs, ray: &Followed) {
        let Some(letter) = self.layout.panel.map(|panel| panel.letter_width) else { return };
        let (layout, level) = (self.layout, &self.file.level);
        let has_room = |cell| layout.scale >= 4 * letter && level.tile(cell).block.is_none();
        let origin = layout.pixel_at(ray.trace.origin);
        for (step, number) in ray.steps().iter().zip(1..100).filter(|(step, _)| has_room(step.cell)) {
            let text = format!("{number}");
            let (inside, size) =
                (layout.square(step.cell).grown(-2), IVec2::new(text.len() as i32, 2) * letter);
            // It takes the corner that is farthest from the ray.
            let clearance = |corner: &IVec2| {
                ray.trace.heading.perp_dot((corner + size / 2).as_vec2() - origin).abs() as i32
            };
            let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
                .map(|way| inside.start + way * (inside.size() - size));
            let corner = corners.into_iter().max_by_key(clearance).unwrap_or(inside.start);
            self.pen.write(glyphs, &text, corner, letter, [INK, VISITED]);
        }
        self.legend.note("cell visited", Mark::Square(VISITED));
    }

    fn one_ray(&mut self, ray: &Followed) {
        let (layout, side) = (self.layout, self.mark_side());
        let at = |length: f32| ray.trace.origin + ray.trace.heading * length.min(1e4);
        let reached = ray.hit().or(ray.steps().last().map(|step| step.lines.min_element())).unwrap_or(0.0);
        let mut stroke = |length, width: f32, opacity| {
            let [from, to] = [0.0, length].map(|length| layout.pixel_at(at(length)));
            self.pen.line(from, to, width.max(1.0), HIGHLIGHT, opacity);
        };
        ray.current_step().inspect(|step| stroke(step.lines.max_element(), 1.0, 0.6));
        stroke(reached, side / 10.0, 1.0);

        let kinds = [("column line", COLUMN_LINE), ("row line", ROW_LINE)];
        for step in ray.steps() {
            let (meaning, colour) = kinds[usize::from(step.lines.x >= step.lines.y)];
            self.mark(meaning, Mark::Dot(colour, 0.18), at(step.lines.min_element()), side);
        }
        if let Some(step) = ray.current_step() {
            let colour = kinds[usize::from(step.lines.x < step.lines.y)].1;
            self.mark("farther line", Mark::Ring(colour), at(step.lines.max_element()), 0.8 * side);
        }
        if let Some(length) = ray.hit() {
            self.mark("hit", Mark::Dot(HIT, 0.24), at(length), side);
        }
        self.legend.note("the ray", Mark::Stroke(HIGHLIGHT));
    }
}
