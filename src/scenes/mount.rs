//! A camera that is given whole, with any roll and any lens.

use glam::{DAffine3, DVec2, DVec3, Mat4, Vec3};

use crate::mesh::Bounds;
use crate::model::{Camera, View};

/// How a camera turns directions into places in the picture, whatever that picture's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The height of what it sees: at a distance of 1 or, if it is parallel, at any.
    pub height: f64,
    /// A pixel's width over its height.
    pub pixel_aspect: f64,
    /// Where its axis meets the picture, from 0 to 1 across and down.
    pub centre: DVec2,
    /// Whether distance changes no sizes.
    pub parallel: bool,
}

impl Lens {
    /// A centred perspective lens with square pixels, and this vertical field of view in radians.
    pub fn with_fov(fov: f64) -> Self {
        Self {
            height: 2.0 * (fov / 2.0).tan(),
            pixel_aspect: 1.0,
            centre: DVec2::splat(0.5),
            parallel: false,
        }
    }

    /// The vertical field of view in degrees, with which a [`Camera`] sees as much at this distance.
    pub(super) fn fov(&self, distance: f64) -> f32 {
        let height = if self.parallel { self.height / distance } else { self.height };
        (2.0 * (height / 2.0).atan()).to_degrees() as f32
    }

    /// The matrices for things within `bounds`, from a camera that stands as is given.
    pub(super) fn view(&self, world_from_camera: DAffine3, aspect: f32, bounds: Bounds) -> View {
        let view_from_world = Mat4::from(world_from_camera.inverse().as_affine3a());
        let seen = Bounds::around(bounds.corners().map(|corner| view_from_world.transform_point3(corner)));
        // A near target keeps the near plane close, for a camera that stands among things.
        let distance = if self.parallel { self.height as f32 } else { seen.size().max_element() / 50.0 };
        let distance = if distance.is_normal() { distance } else { 1.0 };
        let (fov, parallel) = (self.fov(distance.into()), self.parallel);
        let camera = Camera { eye: Vec3::ZERO, target: Vec3::NEG_Z * distance, fov, parallel };
        let centred = camera.view(aspect * self.pixel_aspect as f32, seen);
        let shift = DVec3::new(2.0 * self.centre.x - 1.0, 1.0 - 2.0 * self.centre.y, 0.0).as_vec3();
        View {
            view_from_world,
            clip_from_view: Mat4::from_translation(shift) * centred.clip_from_view,
            ..centred
        }
    }
}

/// A lens, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mount {
    /// A turn and a move into the file's own coordinates. The camera looks along -Z, with +Y up.
    pub file_from_camera: DAffine3,
    /// What it sees from there.
    pub lens: Lens,
}
