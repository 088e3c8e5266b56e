//! Rays on the map: the whole fan, and the steps of one.

use glam::{IVec2, Vec2};

use super::Map;
use super::legend::INK;
use crate::frame::Colour;
use crate::raycast::Eye;
use crate::scenes::raycaster::one_ray::{Followed, HIGHLIGHT};
use crate::scenes::raycaster::symbol::Symbol;
use crate::view::glyphs::Glyphs;

const MOST_RAYS: u32 = 33;

const RAY: Colour = Colour::hex(0xffd666);
const HIT: Colour = Colour::hex(0xff5a48);
const VISITED: Colour = Colour::hex(0x17414e);
const COLUMN_LINE: Colour = Colour::hex(0xff8cf0);
const ROW_LINE: Colour = Colour::hex(0xb4ff64);

impl Map<'_> {
    pub(super) fn visited_cells(&mut self, ray: &Followed) {
        for step in ray.steps() {
            self.pen.fill(self.layout.square(step.cell), VISITED, 1.0);
        }
    }

    /// Beside one ray that is singled out, the others are faint.
    pub(super) fn fan(&mut self, eye: &Eye, frame: Vec2, is_faint: bool) {
        let (layout, player) = (self.layout, eye.player.position);
        self.legend.note("rays", Symbol::Stroke(RAY));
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
                self.place("hit", Symbol::Dot(HIT, 0.13), hit, self.symbol_side());
            }
        }
    }

    pub(super) fn step_numbers(&mut self, glyphs: &mut Glyphs, ray: &Followed) {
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
        self.legend.note("cell visited", Symbol::Square(VISITED));
    }

    pub(super) fn one_ray(&mut self, ray: &Followed) {
        let (layout, side) = (self.layout, self.symbol_side());
        let at = |length: f32| ray.trace.origin + ray.trace.heading * length.min(1e4);
        let reached = ray.hit().or(ray.steps().last().map(|step| step.lines.min_element())).unwrap_or(0.0);
        let mut stroke = |length, width: f32, opacity| {
            let [from, to] = [0.0, length].map(|length| layout.pixel_at(at(length)));
            self.pen.line(from, to, width.max(1.0), HIGHLIGHT, opacity);
        };
        if let Some(step) = ray.current_step() {
            stroke(step.lines.max_element(), 1.0, 0.6);
        }
        stroke(reached, side / 10.0, 1.0);

        let kinds = [("column line", COLUMN_LINE), ("row line", ROW_LINE)];
        for step in ray.steps() {
            let (meaning, colour) = kinds[usize::from(step.lines.x >= step.lines.y)];
            self.place(meaning, Symbol::Dot(colour, 0.18), at(step.lines.min_element()), side);
        }
        if let Some(step) = ray.current_step() {
            let colour = kinds[usize::from(step.lines.x < step.lines.y)].1;
            self.place("farther line", Symbol::Ring(colour), at(step.lines.max_element()), 0.8 * side);
        }
        if let Some(length) = ray.hit() {
            self.place("hit", Symbol::Dot(HIT, 0.24), at(length), side);
        }
        self.legend.note("the ray", Symbol::Stroke(HIGHLIGHT));
    }
}
