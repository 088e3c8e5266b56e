//! Normal maps from height maps.

use glam::Vec3;
use image::{Pixel, RgbaImage};

use crate::Wrap;

/// How far white stands above black, as a share of the picture's width. Files do not say.
const RELIEF: f32 = 1.0 / 200.0;
/// The same in texels, for a small picture.
const LEAST_RELIEF: f32 = 2.0;

/// Normals mostly point straight out, which is pale blue.
pub(super) fn holds_normals(picture: &RgbaImage) -> bool {
    let is_normal = |&&[r, g, b, _]: &&[u8; 4]| {
        let direction = Vec3::from([r, g, b].map(f32::from)) / 127.5 - 1.0;
        direction.z > 0.0 && (direction.length() - 1.0).abs() < 0.25 && !(r == g && g == b)
    };
    // An odd step does not keep to one column.
    let texels = picture.as_chunks::<4>().0;
    let sample = texels.iter().step_by((texels.len() / 4096) | 1);
    let sample = sample.filter(|texel| texel[..3] != [0; 3]);
    2 * sample.clone().filter(is_normal).count() > sample.count()
}

pub(super) fn normal_at(heights: &RgbaImage, texel: [usize; 2], wrap: [Wrap; 2]) -> [u8; 4] {
    let sides = [heights.width(), heights.height()].map(i64::from);
    let height = |axis: usize, step: i64| {
        let mut at = texel.map(|coordinate| coordinate as i64);
        at[axis] = match wrap[axis] {
            Wrap::Repeat => (at[axis] + step).rem_euclid(sides[axis]),
            _ => (at[axis] + step).clamp(0, sides[axis] - 1),
        };
        f32::from(heights[(at[0] as u32, at[1] as u32)].to_luma()[0]) / 255.0
    };
    let relief = LEAST_RELIEF.max(RELIEF * heights.width() as f32);
    let [right, down] = [0, 1].map(|axis| (height(axis, 1) - height(axis, -1)) * relief / 2.0);
    (Vec3::new(-right, down, 1.0).normalize() * 127.5 + 128.0)
        .extend(255.0)
        .to_array()
        .map(|channel| channel as u8)
}
