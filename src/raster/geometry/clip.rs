//! Cutting primitives that pass behind the eye, or far off the screen.
//!
//! Few do, so this is plain scalar code. The sides of the frame need no clipping, since coverage
//! only looks inside it.

use glam::{DVec4, Vec4};

use crate::raster::screen::Viewport;

/// Each of five planes can add a corner to a triangle.
const MAX_CORNERS: usize = 8;

/// A convex polygon, or a line, in clip space.
#[derive(Default)]
pub(super) struct Polygon {
    corners: [DVec4; MAX_CORNERS],
    len: usize,
}

impl Polygon {
    /// What is left of a triangle or a line within the near plane and the guard band.
    pub fn clipped(corners: &[Vec4], viewport: &Viewport) -> Self {
        let mut polygon = Self::default();
        if corners.iter().all(|corner| corner.is_finite()) {
            corners.iter().for_each(|corner| polygon.push(corner.as_dvec4()));
        }
        let guard = viewport.guard.as_dvec2();
        let planes = [
            DVec4::Z,
            DVec4::new(1.0, 0.0, 0.0, guard.x),
            DVec4::new(-1.0, 0.0, 0.0, guard.x),
            DVec4::new(0.0, 1.0, 0.0, guard.y),
            DVec4::new(0.0, -1.0, 0.0, guard.y),
        ];
        planes.into_iter().fold(polygon, Self::inside)
    }

    /// The triangles of a fan, or the one line with its first end repeated.
    pub fn primitives(&self, corners: usize) -> impl Iterator<Item = [Vec4; 3]> {
        (corners - 1..self.len).map(move |last| {
            let indices = if corners == 3 { [0, last - 1, last] } else { [0, last, 0] };
            indices.map(|index| self.corners[index].as_vec4())
        })
    }

    /// One round of Sutherland and Hodgman's algorithm.
    fn inside(self, plane: DVec4) -> Self {
        let mut kept = Self::default();
        for (index, &from) in self.corners[..self.len].iter().enumerate() {
            let to = self.corners[(index + 1) % self.len];
            let (from_inside, to_inside) = (plane.dot(from) >= 0.0, plane.dot(to) >= 0.0);
            if from_inside {
                kept.push(from);
            }
            let closes_a_line = self.len == 2 && index == 1;
            if from_inside != to_inside && !closes_a_line {
                // Working from the inside gives both triangles that share this edge the same point.
                let (inner, outer) = if from_inside { (from, to) } else { (to, from) };
                kept.push(
                    inner + (outer - inner) * (plane.dot(inner) / (plane.dot(inner) - plane.dot(outer))),
                );
            }
        }
        kept
    }

    fn push(&mut self, corner: DVec4) {
        if let Some(slot) = self.corners.get_mut(self.len) {
            *slot = corner;
            self.len += 1;
        }
    }
}
