//! A whole rasterizer in plain code, one pixel at a time. Read this first.
//!
//! A triangle arrives as three *clip positions*: points that have been through the camera's matrix.
//! It is cut at the near plane, projected onto the screen, and then every pixel of the box around it
//! is asked whether it lies inside. The fast [`Renderer`](crate::Renderer) is tested against this.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec4};

use crate::frame::{Colour, DepthScale, Frame};

/// Corners snap to this fraction of a pixel, so that whole numbers can say exactly what is inside.
pub(crate) const SUBPIXELS: i128 = 256;

/// One pixel of a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Fragment {
    /// The column and the row, from the top left.
    pub pixel: IVec2,
    /// How much each corner counts here, measured along the surface. These add up to 1.
    pub weights: Vec3,
    /// The same, measured across the screen. Textures bend if they go by these.
    pub affine_weights: Vec3,
    /// What the depth buffer compares. The greater wins.
    pub nearness: f32,
    /// Whether the corners run counter-clockwise.
    pub is_front: bool,
}

/// A corner's clip position, and how much of each of the triangle's own corners is in it.
pub(crate) type Corner = (Vec4, Vec3);

/// Draws a triangle in the colours that `shade` gives, wherever it is the nearest so far.
pub fn draw(frame: &mut Frame, corners: [Vec4; 3], shade: impl Fn(&Fragment) -> Colour) {
    for fragment in fragments(corners, frame.size(), frame.depth_scale, Vec2::splat(0.5)) {
        frame.set_pixel(fragment.pixel.x, fragment.pixel.y, shade(&fragment), fragment.nearness);
    }
}

/// The pixels that a triangle covers in a frame of this `size`, row by row. Each is tested at one
/// `sample`, which is measured from its top left corner.
pub fn fragments(corners: [Vec4; 3], size: Vec2, depth: DepthScale, sample: Vec2) -> Vec<Fragment> {
    fragments_in(0..size.y as i32, corners, size, depth, sample)
}

/// Those in some of the frame's rows.
pub(crate) fn fragments_in(
    rows: Range<i32>,
    corners: [Vec4; 3],
    size: Vec2,
    depth: DepthScale,
    sample: Vec2,
) -> Vec<Fragment> {
    let (polygon, mut found) = (clip_to_near_plane(corners), Vec::new());
    for last in 2..polygon.len() {
        fill([polygon[0], polygon[last - 1], polygon[last]], (size, &rows), depth, sample, &mut found);
    }
    found
}

/// Dividing by `w` would turn what is behind the eye inside out, so only the part with `z >= 0` is
/// kept. That has four corners, three or none.
pub(crate) fn clip_to_near_plane([a, b, c]: [Vec4; 3]) -> Vec<Corner> {
    let (corners, mut kept) = ([(a, Vec3::X), (b, Vec3::Y), (c, Vec3::Z)], Vec::new());
    for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
        if from.0.z >= 0.0 {
            kept.push(from);
        }
        if (from.0.z >= 0.0) != (to.0.z >= 0.0) {
            // Working from the inside gives both triangles that share this edge the same point.
            let (inner, outer) = if from.0.z >= 0.0 { (from, to) } else { (to, from) };
            let along = inner.0.z / (inner.0.z - outer.0.z);
            kept.push((inner.0.lerp(outer.0, along), inner.1.lerp(outer.1, along)));
        }
    }
    kept
}

fn fill(
    corners: [Corner; 3],
    (size, wanted): (Vec2, &Range<i32>),
    depth: DepthScale,
    sample: Vec2,
    found: &mut Vec<Fragment>,
) {
    let points = corners.map(|(clip, _)| project(clip, size));
    // With y running down, a counter-clockwise triangle has a negative area.
    let area = edge(points[0], points[1], points[2]);
    // Each corner faces one edge. These all run clockwise, so that inside is where `edge` is positive.
    let edges = [(1, 2), (2, 0), (0, 1)].map(|(from, to)| (points[from], points[to]));
    let edges = edges.map(|(from, to)| if area < 0 { (to, from) } else { (from, to) });
    let [columns, rows] = [0, 1].map(|axis| {
        let [a, b, c] = points.map(|point| (point[axis] / SUBPIXELS).clamp(-1, size[axis] as i128) as i32);
        a.min(b).min(c).max(0)..(a.max(b).max(c) + 1).min(size[axis] as i32)
    });
    let [right, down] = sample.to_array().map(|share| (share * SUBPIXELS as f32) as i128);
    for y in rows.start.max(wanted.start)..rows.end.min(wanted.end) {
        for x in columns.clone() {
            let point = [i128::from(x) * SUBPIXELS + right, i128::from(y) * SUBPIXELS + down];
            let spans = edges.map(|(from, to)| edge(from, to, point));
            if area == 0 || !(0..3).all(|n| spans[n] > 0 || (spans[n] == 0 && is_top_or_left(edges[n]))) {
                continue;
            }
            // The barycentric weights: each corner's is the share of the area that lies opposite it.
            let on_screen = Vec3::from_array(spans.map(|span| span as f32)) / area.abs() as f32;
            // Distance does not change evenly across the screen, but one over it does. So does anything
            // else on the surface, once it is divided by distance.
            let over_w = on_screen / Vec3::from_array(corners.map(|(clip, _)| clip.w));
            let weights = (0..3).map(|n| corners[n].1 * over_w[n]).sum::<Vec3>() / over_w.element_sum();
            let z = over_w.dot(Vec3::from_array(corners.map(|(clip, _)| clip.z)));
            let nearness = nearness(depth, z, over_w.element_sum());
            let affine_weights = (0..3).map(|n| corners[n].1 * on_screen[n]).sum();
            let pixel = IVec2::new(x, y);
            found.push(Fragment { pixel, weights, affine_weights, nearness, is_front: area < 0 });
        }
    }
}

/// What the depth buffer compares, from `z` and 1, both over `w`.
pub(crate) fn nearness(depth: DepthScale, z: f32, inverse_w: f32) -> f32 {
    match depth {
        DepthScale::Perspective => inverse_w,
        DepthScale::Parallel { near, far } => (1.0 - z) * (far - near),
    }
}

/// The perspective divide, and then from -1..1 to subpixels from the top left.
pub(crate) fn project(clip: Vec4, size: Vec2) -> [i128; 2] {
    let half = size * SUBPIXELS as f32 / 2.0;
    let from_middle = Vec2::new(clip.x, -clip.y) * (1.0 / clip.w) * half;
    [0, 1].map(|axis| from_middle[axis].clamp(-1e18, 1e18).round_ties_even() as i128 + half[axis] as i128)
}

/// Twice the signed area of the triangle that an edge makes with a point.
pub(crate) fn edge(from: [i128; 2], to: [i128; 2], point: [i128; 2]) -> i128 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}

/// The fill rule. A sample exactly on an edge belongs to the triangle below or to the right of it, so
/// that two neighbours never both draw it, and never both miss it.
fn is_top_or_left((from, to): ([i128; 2], [i128; 2])) -> bool {
    to[1] < from[1] || (to[1] == from[1] && to[0] > from[0])
}
