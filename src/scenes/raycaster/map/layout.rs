//! Which part of a level the map shows, and where in the frame.

use glam::{IVec2, Vec2};

use crate::view::pen::Area;

/// A level that is larger scrolls.
const SMALL_CELLS: i32 = 40;
const LARGE_CELLS: i32 = 48;
/// Leaves room for one ray's steps.
const CLOSE_CELLS: i32 = 15;

pub(in crate::scenes::raycaster) struct Layout {
    pub cells: Area,
    /// Where they are drawn, and the pixels in a cell's side.
    pub grid: Area,
    pub scale: i32,
    /// Only the large map has one.
    pub panel: Option<Panel>,
}

/// The half of the frame that the large map takes.
#[derive(Clone, Copy)]
pub(in crate::scenes::raycaster) struct Panel {
    pub area: Area,
    /// It is empty if words would be too small to read.
    pub legend: Area,
    pub letter_width: i32,
}

impl Layout {
    /// At the top right of a frame of this size, if there is room.
    pub fn small(level: IVec2, focus: Vec2, frame: Vec2) -> Option<Self> {
        let room = (frame.min_element() * 0.32) as i32;
        let count = level.min(IVec2::splat(SMALL_CELLS.min(room / 2)));
        let scale = room.checked_div(count.max_element())?.min(room / 12 + 2);
        let corner = IVec2::new(frame.x as i32 - margin(frame) - count.x * scale, margin(frame));
        let (cells, grid) = (around(focus, count, level), Area::sized(corner, count * scale));
        (room >= 16).then_some(Self { cells, grid, scale, panel: None })
    }

    /// In the right half of the frame.
    pub fn large(level: IVec2, focus: Vec2, frame: Vec2, is_close: bool) -> Option<Self> {
        let area = Area { start: IVec2::new((frame.x / 2.0).round() as i32, 0), end: frame.as_ivec2() };
        let (mut room, letter_width) = (area.grown(-margin(frame)), (area.size().min_element() / 80).max(7));
        let legend_height =
            if room.size().min_element() >= 36 * letter_width { 10 * letter_width } else { 0 };
        let legend = Area { start: room.start.with_y(room.end.y - legend_height), ..room };
        room.end.y = legend.start.y;
        let shorter = Some(room.size().min_element()).filter(|&side| side >= 8)?;
        let least = (shorter / if is_close { CLOSE_CELLS } else { LARGE_CELLS }).max(2);
        let scale = (room.size() / level).min_element().max(least);
        let count = level.min(room.size() / scale);
        let grid = Area::sized(room.start + (room.size() - count * scale) / 2, count * scale);
        Some(Self {
            cells: around(focus, count, level),
            grid,
            scale,
            panel: Some(Panel { area, legend, letter_width }),
        })
    }

    /// The place in the level that is shown nearest to a pixel, if that belongs to the map.
    pub fn point_at(&self, pixel: Vec2) -> Option<Vec2> {
        let Area { start, end } = self.grid;
        let within = pixel.clamp(start.as_vec2(), end.as_vec2()) - start.as_vec2();
        let is_on_map = self.panel.map_or(self.grid, |panel| panel.area).contains(pixel.floor().as_ivec2());
        is_on_map.then(|| within / self.scale as f32 + self.cells.start.as_vec2())
    }

    pub fn pixel_at(&self, point: Vec2) -> Vec2 {
        (point - self.cells.start.as_vec2()) * self.scale as f32 + self.grid.start.as_vec2()
    }

    /// The pixels of a cell.
    pub fn square(&self, cell: IVec2) -> Area {
        Area::sized((cell - self.cells.start) * self.scale + self.grid.start, IVec2::splat(self.scale))
    }
}

fn margin(frame: Vec2) -> i32 {
    (frame.min_element() / 60.0) as i32 + 1
}

/// So many cells of a level. They scroll in jumps, so that the walls mostly hold still.
fn around(focus: Vec2, count: IVec2, level: IVec2) -> Area {
    let middle = (focus.as_ivec2() + 2) / 4 * 4;
    Area::sized((middle - count / 2).clamp(IVec2::ZERO, level - count), count)
}
