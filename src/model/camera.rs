//! Where a model is seen from.

use glam::camera::rh::proj::directx;
use glam::camera::rh::view::look_to_mat4;
use glam::{DAffine3, DVec3, Mat3, Mat4, Vec2, Vec3};

use super::outline::Outline;
use crate::frame::DepthScale;
use crate::mesh::Bounds;

/// An eye that looks at a target, with +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it looks from.
    pub eye: Vec3,
    /// What is in the middle of the picture.
    pub target: Vec3,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Parallel projection: distance changes no sizes, which are those of perspective at the target.
    pub parallel: bool,
}

/// A camera's matrices, for one shape of frame.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// To the space in which the eye is at zero, looking along -Z.
    pub view_from_world: Mat4,
    /// The projection.
    pub clip_from_view: Mat4,
    /// The depth scale that goes with the projection.
    pub depth: DepthScale,
}

impl View {
    /// Both matrices in one.
    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view * self.view_from_world
    }

    /// `view_from_world` in `f64`, so that far-off offsets cancel in what it is multiplied by.
    pub(crate) fn precise_view_from_world(&self) -> DAffine3 {
        DAffine3::from_mat4(self.view_from_world.as_dmat4())
    }

    /// The same, with a perspective's near plane no farther off than this.
    pub fn with_near_plane_within(mut self, distance: f32) -> Self {
        if self.depth == DepthScale::Perspective {
            self.clip_from_view.w_axis.z = self.clip_from_view.w_axis.z.max(-distance);
        }
        self
    }

    /// In perspective, from a pixel's `(x, y, 1)` to the way that it looks in the world, one unit long along the view axis.
    pub fn ray_from_pixel(&self, size: Vec2) -> Mat3 {
        let lens = self.clip_from_view;
        let (zoom, shift) = (Vec2::new(lens.x_axis.x, lens.y_axis.y), lens.z_axis.truncate().truncate());
        let (step, corner) = (Vec2::new(2.0, -2.0) / size / zoom, (Vec2::new(-1.0, 1.0) + shift) / zoom);
        Mat3::from_mat4(self.view_from_world).transpose()
            * Mat3::from_cols(Vec3::X * step.x, Vec3::Y * step.y, corner.extend(-1.0))
    }
}

impl Camera {
    /// The field of view unless another is asked for.
    pub const DEFAULT_FOV: f32 = 40.0;
    /// The direction from which things are seen unless another is asked for.
    pub const THREE_QUARTERS: Vec3 = Vec3::new(0.55, 0.42, 0.85);

    /// A perspective camera.
    pub fn new(eye: Vec3, target: Vec3) -> Self {
        Self { eye, target, fov: Self::DEFAULT_FOV, parallel: false }
    }

    /// Looks at all of `outline` from three-quarters, in a frame whose width over height is `aspect`.
    /// It stays in the picture when the eye goes round the vertical.
    pub fn framing(outline: &Outline, fov: f32, aspect: f32) -> Self {
        Self::framing_from(Self::THREE_QUARTERS, outline, fov, aspect)
    }

    /// As [`framing`](Self::framing), with the eye in the direction of `back` from the target.
    pub fn framing_from(back: Vec3, outline: &Outline, fov: f32, aspect: f32) -> Self {
        const FILL: f32 = 0.9;
        let (back, centre) = (back.normalize(), outline.bounds.centre());
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let (up, slope) = (back.cross(right), FILL * (fov.to_radians() / 2.0).tan());
        let needed =
            [right / aspect, -right / aspect, up, -up].map(|side| outline.reach(back + side / slope));
        let distance = Some(needed.into_iter().fold(0.0, f32::max)).filter(|distance| distance.is_normal());
        let distance = distance.unwrap_or(1.0).max(centre.abs().max_element() * 1e-5);
        Self { fov, ..Self::new(centre + back * distance, centre) }
    }

    /// Whether it looks straight down or up, so that Y cannot be the top of its picture.
    pub(crate) fn is_vertical(&self) -> bool {
        (self.target - self.eye).as_dvec3().normalize().cross(DVec3::Y).length_squared() <= 1e-12
    }

    /// The matrices, with a near plane that cuts nothing within `bounds` unless the eye touches it.
    pub fn view(&self, aspect: f32, bounds: Bounds) -> View {
        let (forward, distance) = (self.target - self.eye).as_dvec3().normalize_and_length();
        let (forward, distance) = (forward.as_vec3(), distance as f32);
        let up = if self.is_vertical() { Vec3::Z * forward.y } else { Vec3::Y };
        let view_from_world = look_to_mat4(self.eye, forward, up);
        let depths = Bounds::around(bounds.corners().map(|corner| -view_from_world.transform_point3(corner)));
        if !self.parallel {
            let near =
                (depths.min.z / 2.0).max(distance.min(depths.max.z.abs()) * 2e-3).max(f32::MIN_POSITIVE);
            let clip_from_view = directx::perspective_infinite(self.fov.to_radians(), aspect, near);
            return View { view_from_world, clip_from_view, depth: DepthScale::Perspective };
        }
        let margin = 0.1 * depths.size().z + 0.01 * distance;
        let (near, far) = (depths.min.z - margin, depths.max.z + margin);
        let top = distance * (self.fov.to_radians() / 2.0).tan();
        let clip_from_view = directx::orthographic(-top * aspect, top * aspect, -top, top, near, far);
        View { view_from_world, clip_from_view, depth: DepthScale::Parallel { near, far } }
    }
}
