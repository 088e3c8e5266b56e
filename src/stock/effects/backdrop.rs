//! The environment, seen behind a model.

use glam::{Mat3, Vec3};
use rayon::prelude::*;

use crate::frame::Frame;
use crate::lanes::prelude::*;
use crate::lanes::{self, Float, LANES, lane_numbers, pack, store_some, vectorized};
use crate::model::{Camera, View};
use crate::stock::environment::Environment;
use crate::stock::physical::displayed;

/// Fills the picture, and empties the depth buffer.
pub(super) fn paint(environment: &Environment, view: &View, frame: &mut Frame) {
    let (size, width, lens, backdrop) =
        (frame.size(), frame.width(), view.clip_from_view, environment.backdrop());
    // A parallel camera would see one point of it, so it borrows a lens.
    let zoom = if lens.z_axis.w == 0.0 {
        1.0 / (Camera::DEFAULT_FOV.to_radians() / 2.0).tan() / lens.y_axis.y
    } else {
        1.0
    };
    let (across, down) = (2.0 / (size.x * lens.x_axis.x * zoom), -2.0 / (size.y * lens.y_axis.y * zoom));
    let corner = Vec3::new(
        (lens.z_axis.x - 1.0) * size.x * across / 2.0,
        -(lens.z_axis.y + 1.0) * size.y * down / 2.0,
        -1.0,
    );
    let ray_from_pixel = Mat3::from_mat4(view.view_from_world).inverse()
        * Mat3::from_cols(Vec3::X * across, Vec3::Y * down, corner);
    let (colours, depths) = frame.planes_mut();
    colours.par_chunks_mut(width.max(1)).zip(depths.par_chunks_mut(width.max(1))).enumerate().for_each(|(y, (colours, depths))| {
        depths.fill(0.0);
        vectorized!(simd => {
            for (group, colours) in colours.chunks_mut(LANES).enumerate() {
                let x = lane_numbers(simd).to_float::<Float<_>>() + ((group * LANES) as f32 + 0.5);
                let ray = ray_from_pixel * lanes::Vec2::new(x, Float::splat(simd, y as f32 + 0.5)).extend(1.0);
                store_some(colours, pack(displayed(backdrop.light(ray)).extend(1.0)).to_array());
            }
        });
    });
}
