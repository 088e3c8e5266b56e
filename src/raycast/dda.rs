//! Walking a ray through the grid: the digital differential analyser.
//!
//! A ray crosses vertical grid lines at even intervals, and horizontal ones at other even intervals.
//! Taking whichever comes next visits exactly the cells that the ray touches, in order.

use glam::{IVec2, Vec2};

/// A ray's passage through one cell. Distances are in lengths of the ray.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub cell: IVec2,
    pub enter: f32,
    pub leave: f32,
    /// Out of the side by which it entered.
    pub normal: Vec2,
}

/// The cells along a ray, without end.
pub(super) struct Dda {
    cell: IVec2,
    step: IVec2,
    /// The distance between two grid lines, and to the next one, on each axis.
    interval: Vec2,
    next: Vec2,
    enter: f32,
    normal: Vec2,
}

impl Dda {
    #[inline]
    pub fn new(origin: Vec2, ray: Vec2) -> Self {
        let (corner, backward) = (origin.floor(), ray.cmplt(Vec2::ZERO));
        // A ray along an axis gets a huge interval, since infinity times a gap of 0 is not a number.
        let interval = ray.abs().max(Vec2::splat(1e-20)).recip();
        let gap = Vec2::select(backward, origin - corner, corner + 1.0 - origin);
        let step = IVec2::select(backward, IVec2::NEG_ONE, IVec2::ONE);
        let normal = Vec2::new(-step.x as f32, 0.0);
        Self { cell: corner.as_ivec2(), step, interval, next: gap * interval, enter: 0.0, normal }
    }

    /// How far the ray's origin is from the next line between columns, and the next between rows.
    #[cfg(feature = "app")]
    pub fn next_lines(&self) -> Vec2 {
        self.next
    }
}

impl Iterator for Dda {
    type Item = Crossing;

    #[inline]
    fn next(&mut self) -> Option<Crossing> {
        let Self { cell, enter, normal, .. } = *self;
        if self.next.x < self.next.y {
            (self.enter, self.normal) = (self.next.x, Vec2::new(-self.step.x as f32, 0.0));
            self.next.x += self.interval.x;
            self.cell.x += self.step.x;
        } else {
            (self.enter, self.normal) = (self.next.y, Vec2::new(0.0, -self.step.y as f32));
            self.next.y += self.interval.y;
            self.cell.y += self.step.y;
        }
        Some(Crossing { cell, enter, leave: self.enter, normal })
    }
}

/// The cells that a square around `centre` touches.
pub(super) fn cells_around(centre: Vec2, reach: f32) -> impl Iterator<Item = IVec2> {
    let [first, last] = [centre - reach, centre + reach].map(|corner| corner.floor().as_ivec2());
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}
