//! The level from above, with the player, the fan of rays and where they hit.

use glam::{IVec2, Vec2};

use crate::frame::{Colour, Frame};
use crate::import::LevelFile;
use crate::raycast::{Eye, Shape};

/// A larger level scrolls.
const MOST_CELLS: i32 = 40;
const MOST_RAYS: u32 = 33;

const GROUND: Colour = Colour::hex(0x10131b);
const BORDER: Colour = Colour::hex(0x4a5266);
const RAY: Colour = Colour::hex(0xffd666);
const HIT: Colour = Colour::hex(0xff5a48);
const THING: Colour = Colour::hex(0x7cc47c);
const MODEL: Colour = Colour::hex(0x6ec8ff);

/// The part of a level that the map shows, and where in the frame.
pub(super) struct Map<'a> {
    file: &'a LevelFile,
    first_cell: IVec2,
    cells: IVec2,
    /// The top left pixel, and the pixels in a cell's side.
    corner: IVec2,
    scale: i32,
}

impl<'a> Map<'a> {
    /// The map at the top right of a frame of this size, if there is room for one.
    pub fn new(file: &'a LevelFile, player: Vec2, frame: Vec2) -> Option<Self> {
        let (room, margin) = ((frame.min_element() * 0.32) as i32, (frame.min_element() / 60.0) as i32 + 1);
        let cells = file.level.size().min(IVec2::splat(MOST_CELLS.min(room / 2)));
        let scale = room.checked_div(cells.max_element())?.min(room / 12 + 2);
        // It scrolls in jumps, so that the walls mostly hold still.
        let middle = (player.as_ivec2() + 2) / 4 * 4;
        let first_cell = (middle - cells / 2).clamp(IVec2::ZERO, file.level.size() - cells);
        let corner = IVec2::new(frame.x as i32 - margin - cells.x * scale, margin);
        (room >= 16).then_some(Self { file, first_cell, cells, corner, scale })
    }

    /// The place in the level that a pixel shows, if it is on the map.
    pub fn point_at(&self, pixel: Vec2) -> Option<Vec2> {
        let cells = (pixel - self.corner.as_vec2()) / self.scale as f32;
        (cells.min_element() >= 0.0 && cells.cmplt(self.cells.as_vec2()).all())
            .then(|| cells + self.first_cell.as_vec2())
    }

    fn pixel_at(&self, point: Vec2) -> Vec2 {
        (point - self.first_cell.as_vec2()) * self.scale as f32 + self.corner.as_vec2()
    }

    pub fn draw(&self, frame: &mut Frame, eye: &Eye) {
        let (level, player, end) =
            (&self.file.level, eye.player.position, self.corner + self.cells * self.scale);
        for pixel in rectangle(self.corner - 1, end + 1) {
            let is_inside = pixel.cmpge(self.corner).all() && pixel.cmplt(end).all();
            blend(frame, pixel, if is_inside { GROUND } else { BORDER }, 0.88);
        }
        for cell in rectangle(self.first_cell, self.first_cell + self.cells) {
            self.draw_cell(frame, cell);
        }
        let dot = (self.scale as f32 / 5.0).max(1.0);
        for stand in &self.file.stands {
            self.disc(frame, stand.position, 1.4 * dot, MODEL);
        }
        for ray in (Eye { rays: eye.rays.min(MOST_RAYS), ..*eye }).fan(frame.size()) {
            let beyond_map = 2.0 * MOST_CELLS as f32 / ray.length();
            let hit = player + ray * level.distance(player, ray).map_or(beyond_map, |to| to.min(beyond_map));
            self.line(frame, player, hit);
            self.disc(frame, hit, 0.7 * dot, HIT);
        }
        self.disc(frame, player, dot + 2.5, GROUND);
        self.disc(frame, player, dot + 1.5, Colour::WHITE);
    }

    fn draw_cell(&self, frame: &mut Frame, cell: IVec2) {
        let (level, corner) = (&self.file.level, self.pixel_at(cell.as_vec2()).as_ivec2());
        let tile = level.tile(cell);
        if tile.sprite.is_some() && tile.obstacle.is_some() {
            self.disc(frame, cell.as_vec2() + 0.5, self.scale as f32 / 7.0, THING);
        }
        let Some(block) = tile.block else { return };
        // Walls have the colour of their texture, and the taller the paler.
        let colour =
            level.atlas.mean(block.faces[0]).rgb().lerp(glam::Vec3::ONE, (block.height / 24.0).min(0.7));
        let colour = Colour::from_rgb(colour);
        // A door is thinner than a pixel, so look along the middle of its cell.
        let nudge = if block.shape == Shape::Door { (self.scale % 2) as f32 / 2.0 } else { 0.5 };
        for offset in rectangle(IVec2::ZERO, IVec2::splat(self.scale)) {
            let point = cell.as_vec2() + (offset.as_vec2() + nudge) / self.scale as f32;
            if block.shape == Shape::Square || level.block_at(point).is_some() {
                blend(frame, corner + offset, colour, 1.0);
            }
        }
    }

    fn line(&self, frame: &mut Frame, from: Vec2, to: Vec2) {
        let (from, to) = (self.pixel_at(from), self.pixel_at(to));
        let steps = (to - from).abs().max_element().ceil();
        for step in 0..steps as i32 {
            self.plot(frame, from.lerp(to, step as f32 / steps).as_ivec2(), RAY, 0.4);
        }
    }

    /// The radius is in pixels.
    fn disc(&self, frame: &mut Frame, point: Vec2, radius: f32, colour: Colour) {
        let centre = self.pixel_at(point);
        for pixel in rectangle((centre - radius).as_ivec2() - 1, (centre + radius).as_ivec2() + 2) {
            let coverage = radius + 0.5 - centre.distance(pixel.as_vec2() + 0.5);
            self.plot(frame, pixel, colour, coverage.clamp(0.0, 1.0));
        }
    }

    fn plot(&self, frame: &mut Frame, pixel: IVec2, colour: Colour, opacity: f32) {
        if self.point_at(pixel.as_vec2()).is_some() {
            blend(frame, pixel, colour, opacity);
        }
    }
}

fn rectangle(start: IVec2, end: IVec2) -> impl Iterator<Item = IVec2> {
    (start.y..end.y).flat_map(move |y| (start.x..end.x).map(move |x| IVec2::new(x, y)))
}

/// Mixes a colour into a pixel that is inside the frame.
#[inline]
fn blend(frame: &mut Frame, pixel: IVec2, colour: Colour, opacity: f32) {
    let (index, weight) = (pixel.y as usize * frame.width() + pixel.x as usize, (opacity * 256.0) as u32);
    let under = &mut frame.colours_mut()[index];
    let mix = |shift: u32| {
        let [under, over] = [*under, colour.0].map(|channels| channels >> shift & 0x00ff_00ff);
        ((under * (256 - weight) + over * weight) >> 8 & 0x00ff_00ff) << shift
    };
    *under = mix(0) | mix(8);
}
