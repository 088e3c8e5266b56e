//! The shapes within one cell. Rays and the player both ask here, so they agree on where walls are.

use glam::Vec2;

use super::dda::Crossing;

const DOOR_THICKNESS: f32 = 0.08;

/// A shape seen from above, in a cell that runs from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) enum Solid {
    Square,
    /// The half around the corner that lies this way from the middle.
    Corner(Vec2),
    /// A door that has slid `open` of the way `along` an axis.
    Panel {
        along: Vec2,
        open: f32,
    },
}

/// The part of a ray that is inside a shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub near: f32,
    pub far: f32,
    /// Out of the side that it meets.
    pub normal: Vec2,
    /// How far that side has slid, taking its texture along.
    pub slide: Vec2,
}

impl Hit {
    /// Whether it meets the side that faces north, south, west or east, counting from 0.
    #[inline]
    pub fn face(&self) -> usize {
        match self.normal.y {
            0.0 => 2 + usize::from(self.normal.x > 0.0),
            y => usize::from(y > 0.0),
        }
    }

    /// Keeps the part that is behind the line through `point` with this outward unit `normal`.
    #[inline]
    fn behind(mut self, origin: Vec2, ray: Vec2, point: Vec2, normal: Vec2) -> Option<Self> {
        let (ahead, speed) = ((point - origin).dot(normal), ray.dot(normal));
        if speed > 0.0 {
            self.far = self.far.min(ahead / speed);
        } else if speed == 0.0 && ahead < 0.0 {
            return None;
        } else if speed < 0.0 && ahead / speed > self.near {
            (self.near, self.normal) = (ahead / speed, normal);
        }
        (self.near <= self.far).then_some(self)
    }
}

impl Solid {
    /// Where a ray from `origin` is inside the shape while it crosses the cell.
    #[inline]
    pub fn hit(self, origin: Vec2, ray: Vec2, crossing: &Crossing) -> Option<Hit> {
        let hit =
            Hit { near: crossing.enter, far: crossing.leave, normal: crossing.normal, slide: Vec2::ZERO };
        match self {
            Self::Square => Some(hit),
            Self::Corner(corner) => {
                hit.behind(origin, ray, Vec2::splat(0.5), corner * -std::f32::consts::FRAC_1_SQRT_2)
            }
            Self::Panel { along, open } => {
                let ((min, max), across) = (panel_box(along, open), Vec2::ONE - along);
                Hit { slide: along * open, ..hit }
                    .behind(origin, ray, min, -across)?
                    .behind(origin, ray, max, across)?
                    .behind(origin, ray, min, -along)
            }
        }
    }

    /// The shape's nearest point, which is `point` itself if that is inside.
    pub fn nearest(self, point: Vec2) -> Vec2 {
        match self {
            Self::Square => point.clamp(Vec2::ZERO, Vec2::ONE),
            Self::Corner(corner) if (point - 0.5).dot(corner) >= 0.0 => Self::Square.nearest(point),
            Self::Corner(corner) => {
                let diagonal = corner.perp();
                0.5 + diagonal * ((point - 0.5).dot(diagonal) / 2.0).clamp(-0.5, 0.5)
            }
            Self::Panel { along, open } => {
                let (min, max) = panel_box(along, open);
                point.clamp(min, max)
            }
        }
    }
}

fn panel_box(along: Vec2, open: f32) -> (Vec2, Vec2) {
    let across = Vec2::ONE - along;
    (along * open + across * (0.5 - DOOR_THICKNESS / 2.0), along + across * (0.5 + DOOR_THICKNESS / 2.0))
}
