//! One ray in slow motion: its steps through the grid, and how its length becomes a wall's height.

use std::ops::Range;

use glam::{IVec2, Vec2};

use super::dda::Dda;
use super::eye::{NEAREST_WALL, pixel_after};
use super::solid::Hit;
use super::{Block, Eye, Level};

/// The way of one column's ray. Lengths are in cells from the eye.
pub(crate) struct Trace {
    pub column: usize,
    pub origin: Vec2,
    /// One cell long.
    pub heading: Vec2,
    /// Degrees to the right of the view axis.
    pub angle: f32,
    pub steps: Vec<Step>,
    pub wall: Option<Wall>,
}

/// The DDA's choice between two grid lines.
pub(crate) struct Step {
    /// The lengths to the next line between columns, and to the next between rows.
    pub lines: Vec2,
    /// What lies behind the nearer.
    pub cell: IVec2,
}

/// What a ray ends on.
pub(crate) struct Wall {
    pub length: f32,
    /// The distance along the view axis.
    pub depth: f32,
    /// In cells.
    pub height: f32,
    /// Its height in the picture, and those of its rows that are within the frame.
    pub pixels: f32,
    pub rows: Range<usize>,
}

impl Level {
    /// Follows the ray that is `share` of the way across the view, in a frame of this size.
    pub(crate) fn trace(&self, eye: &Eye, size: Vec2, share: f32) -> Trace {
        let lens = eye.lens(size);
        let column = (share * lens.width) as usize;
        let (ray, origin) = (lens.column_ray(column), lens.origin);
        let (stop, scale) = (self.stop(eye, ray.direction), ray.direction.length());
        let (mut dda, mut steps) = (Dda::new(origin, ray.direction), Vec::new());
        let mut lines = dda.next_lines();
        let mut cell = dda.next().expect("a ray has no end").cell;
        while self.tile_id(cell).is_some() && stop.is_none_or(|stop| stop.0 != cell) {
            let choice = std::mem::replace(&mut lines, dda.next_lines());
            cell = dda.next().expect("a ray has no end").cell;
            steps.push(Step { lines: choice * scale, cell });
        }
        let wall = stop.map(|(_, block, hit)| {
            let distance = hit.near.max(NEAREST_WALL);
            let [top, bottom] = [block.height, 0.0].map(|height| lens.y(height, distance));
            Wall {
                length: distance * scale,
                depth: distance / ray.stretch,
                height: block.height,
                pixels: bottom - top,
                rows: pixel_after(top.min(size.y))..pixel_after(bottom.min(size.y)),
            }
        });
        let angle = lens.forward.angle_to(ray.direction).to_degrees();
        Trace { column, origin, heading: ray.direction / scale, angle, steps, wall }
    }

    /// How many lengths of `ray` the eye sees along it at its own height, if anything is in the way.
    pub(crate) fn sight(&self, eye: &Eye, ray: Vec2) -> Option<f32> {
        self.stop(eye, ray).map(|(.., hit)| hit.near)
    }

    /// The first block that the eye can see neither over nor through.
    fn stop(&self, eye: &Eye, ray: Vec2) -> Option<(IVec2, &Block, Hit)> {
        self.hits(eye.player.position, ray).find(|(_, block, hit)| {
            block.height >= Eye::HEIGHT + eye.elevation && !self.is_see_through(block, hit)
        })
    }
}
