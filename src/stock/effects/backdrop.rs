//! The environment, seen behind a model.

use glam::camera::rh::proj::directx::perspective_infinite;
use rayon::prelude::*;

use crate::frame::{DepthScale, Frame};
use crate::lanes::prelude::*;
use crate::lanes::{self, Float, LANES, lane_numbers, pack, store_some, vectorized};
use crate::model::{Camera, View};
use crate::stock::environment::Environment;
use crate::stock::physical::displayed;

/// Fills the picture, and empties the depth buffer.
pub(super) fn paint(environment: &Environment, view: &View, frame: &mut Frame) {
    let (size, width, mut view, backdrop) = (frame.size(), frame.width(), *view, environment.backdrop());
    // A parallel camera would see one point of it, so it borrows a lens.
    if view.depth != DepthScale::Perspective {
        view.clip_from_view = perspective_infinite(Camera::DEFAULT_FOV.to_radians(), size.x / size.y, 1.0);
    }
    let ray_from_pixel = view.ray_from_pixel(size);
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
