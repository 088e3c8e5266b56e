//! Where an environment's light comes from: our studio, or a panorama.

use std::borrow::Cow;
use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use rayon::prelude::*;

/// A neutral room with a light sweep, a key softbox, a fill, a strip for rims, and a panel overhead.
pub(super) fn studio(direction: Vec3) -> Vec3 {
    /// Each one's direction, half its width and height at a distance of 1, and its brightness.
    const SOFTBOXES: [(Vec3, Vec2, f32); 4] = [
        (Vec3::new(-0.30, 0.72, 0.63), Vec2::new(0.26, 0.20), 9.0),
        (Vec3::new(0.93, 0.22, 0.29), Vec2::new(0.22, 0.42), 2.6),
        (Vec3::new(-0.88, 0.45, -0.15), Vec2::new(0.09, 0.40), 6.0),
        (Vec3::new(-0.42, 0.54, -0.73), Vec2::new(0.42, 0.2), 2.2),
    ];
    let ease = |t: f32| glam::FloatExt::smoothstep(t, 0.0, 1.0);
    let (floor, walls) = (0.14 + 0.16 * ease(-direction.y), 0.36 + 0.14 * ease(direction.y));
    let mut light = floor + (walls - floor) * ease(direction.y * 5.0 + 0.9);
    for (toward, half, brightness) in SOFTBOXES {
        let depth = direction.dot(toward);
        if depth > 0.7 {
            let right = Vec3::Y.cross(toward).normalize();
            let offset = Vec2::new(direction.dot(right), direction.dot(toward.cross(right))).abs() / depth;
            light +=
                brightness * ease((half.x - offset.x) * 20.0 + 0.5) * ease((half.y - offset.y) * 20.0 + 0.5);
        }
    }
    Vec3::splat(light)
}

/// An equirectangular picture, top row first.
pub(super) struct Panorama<'a> {
    pub width: usize,
    pub texels: Cow<'a, [Vec3]>,
}

impl Panorama<'_> {
    /// The same light in at most so many columns.
    pub fn shrunk(&self, most_columns: usize) -> Panorama<'static> {
        let (height, factor) = (self.texels.len() / self.width, self.width.div_ceil(most_columns));
        let (columns, rows) = (self.width.div_ceil(factor), height.div_ceil(factor));
        let mean = |texel: usize| {
            let span =
                |index: usize, count: usize, whole: usize| index * whole / count..(index + 1) * whole / count;
            let (xs, ys) = (span(texel % columns, columns, self.width), span(texel / columns, rows, height));
            let sound = |light: &Vec3| light.map(|part| if part > 0.0 { part.min(1e12) } else { 0.0 });
            let sum: Vec3 =
                ys.clone().flat_map(|y| &self.texels[y * self.width..][xs.clone()]).map(sound).sum();
            sum / (xs.len() * ys.len()) as f32
        };
        Panorama {
            width: columns,
            texels: (0..columns * rows).into_par_iter().with_min_len(1024).map(mean).collect(),
        }
    }

    pub fn light(&self, direction: Vec3) -> Vec3 {
        let (width, height) = (self.width, self.texels.len() / self.width);
        let x = (direction.z.atan2(direction.x) / TAU + 1.5) * width as f32 - 0.5;
        let y = (direction.y.clamp(-1.0, 1.0).acos() / PI * height as f32 - 0.5).max(0.0);
        let row = |y: usize| {
            let texel = |x: usize| self.texels[y.min(height - 1) * width + x % width];
            texel(x as usize).lerp(texel(x as usize + 1), x.fract())
        };
        row(y as usize).lerp(row(y as usize + 1), y.fract())
    }
}
