//! The classic way to fill a triangle: one row at a time, from its left edge to its right.
//!
//! It finds the same pixels as [`reference`](crate::reference), but never asks about one that is
//! outside. Values go evenly down the edges, and then evenly along the row between them.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec4};

use crate::frame::DepthScale;
use crate::reference::{Corner, Fragment, SUBPIXELS, clip_to_near_plane, edge, nearness, project};

/// The part of one row that is inside a triangle.
#[derive(Clone, Debug)]
pub struct Span {
    /// The row, from the top.
    pub row: i32,
    /// The pixels of it that are inside.
    pub columns: Range<i32>,
    /// Where the left and the right edge cross it.
    pub ends: [Values; 2],
    sample: Vec2,
    is_front: bool,
}

/// Everything that changes evenly across the screen, at one point.
#[derive(Clone, Copy, Debug)]
pub struct Values {
    /// Pixels from the left of the frame.
    pub x: f64,
    /// What the depth buffer compares: in perspective, `1 / z`.
    pub nearness: f32,
    /// The corners' weights over `w`.
    over_w: Vec3,
    affine_weights: Vec3,
}

impl Values {
    fn lerp(self, other: Self, along: f64) -> Self {
        Self {
            x: self.x + (other.x - self.x) * along,
            nearness: self.nearness + (other.nearness - self.nearness) * along as f32,
            over_w: self.over_w.lerp(other.over_w, along as f32),
            affine_weights: self.affine_weights.lerp(other.affine_weights, along as f32),
        }
    }
}

impl Span {
    /// Its pixels, from left to right.
    pub fn fragments(self) -> impl Iterator<Item = Fragment> {
        let Self { row, columns, ends: [left, right], sample, is_front } = self;
        columns.map(move |x| {
            let here = left.lerp(right, (f64::from(x) + f64::from(sample.x) - left.x) / (right.x - left.x));
            let Values { nearness, over_w, affine_weights, .. } = here;
            let weights = over_w / over_w.element_sum();
            Fragment { pixel: IVec2::new(x, row), weights, affine_weights, nearness, is_front }
        })
    }
}

/// The rows that a triangle covers, from the top. The arguments are those of
/// [`reference::fragments`](crate::reference::fragments).
pub fn spans(corners: [Vec4; 3], size: Vec2, depth: DepthScale, sample: Vec2) -> Vec<Span> {
    let (polygon, mut found) = (clip_to_near_plane(corners), Vec::new());
    for last in 2..polygon.len() {
        walk([polygon[0], polygon[last - 1], polygon[last]], size, depth, sample, &mut found);
    }
    found
}

/// A corner's place in subpixels, and its values.
type Point = ([i128; 2], Values);

fn walk(corners: [Corner; 3], size: Vec2, depth: DepthScale, sample: Vec2, found: &mut Vec<Span>) {
    let mut points = corners.map(|(clip, weights)| {
        let (place, nearness) = (project(clip, size), nearness(depth, clip.z / clip.w, 1.0 / clip.w));
        let x = place[0] as f64 / SUBPIXELS as f64;
        (place, Values { x, nearness, over_w: weights / clip.w, affine_weights: weights })
    });
    let is_front = edge(points[0].0, points[1].0, points[2].0) < 0;
    points.sort_by_key(|(place, _)| place[1]);
    let [top, middle, bottom] = points;
    let [right, down] = sample.to_array().map(|share| (share * SUBPIXELS as f32) as i128);

    // Rounding up takes in a sample on the top or left edge, and leaves out one on the bottom or right.
    let row_from = |(place, _): Point| divide_up(place[1] - down, SUBPIXELS).clamp(0, size.y as i128);
    for row in row_from(top)..row_from(bottom) {
        let y = row * SUBPIXELS + down;
        let short_side = if y < middle.0[1] { (top, middle) } else { (middle, bottom) };
        let mut ends = [(top, bottom), short_side].map(|(from, to)| crossing(from, to, y, right));
        ends.sort_by_key(|&(column, _)| column);
        let [first, end] = ends.map(|(column, _)| column.clamp(0, size.x as i128) as i32);
        if first < end {
            let ends = ends.map(|(_, values)| values);
            found.push(Span { row: row as i32, columns: first..end, ends, sample, is_front });
        }
    }
}

/// Where an edge is at height `y`: the first column whose sample is on it or to its right, and its values.
fn crossing((from, upper): Point, (to, lower): Point, y: i128, sample_x: i128) -> (i128, Values) {
    let (height, descent) = (to[1] - from[1], y - from[1]);
    // Whole numbers leave no error for two neighbours to disagree about.
    let column = divide_up((from[0] - sample_x) * height + (to[0] - from[0]) * descent, height * SUBPIXELS);
    (column, upper.lerp(lower, descent as f64 / height as f64))
}

fn divide_up(dividend: i128, divisor: i128) -> i128 {
    -(-dividend).div_euclid(divisor)
}
