//! The raycaster's projection, for rays and for triangles.

use glam::camera::rh::view::look_to_mat4;
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::Player;

/// Sprites and triangles nearer than this are cut off.
pub(super) const NEAR: f32 = 0.02;
/// An eye that touches a wall is taken to be this far from it.
pub(super) const NEAREST_WALL: f32 = 1e-4;

/// A player's view of a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// Where it is.
    pub player: Player,
    /// The height of what the player stands on.
    pub elevation: f32,
    /// The share of the frame's width, from the left, that the view is centred in and its rays spread over.
    pub span: f32,
    /// The horizontal angle of a 4:3 frame, in degrees. A wider frame sees more at the sides.
    pub fov: f32,
    /// The height of a wall one cell away, in frame heights.
    pub height_scale: f32,
    /// Degrees upward. This shifts the horizon, so walls stay upright.
    pub pitch: f32,
    /// How many rays to cast, up to one for each column.
    pub rays: u32,
    /// Sizes walls by their distance from the eye instead of from the camera plane, which bows them.
    pub fisheye: bool,
}

impl Eye {
    /// Its height above the player's feet.
    pub const HEIGHT: f32 = 0.5;

    /// The usual view for a player.
    pub fn new(player: Player) -> Self {
        Self {
            player,
            elevation: 0.0,
            span: 1.0,
            fov: 66.0,
            height_scale: 1.2,
            pitch: 0.0,
            rays: crate::frame::MAX_SIDE as u32,
            fisheye: false,
        }
    }

    /// To view space, from a world in which a level's `(x, y)` is `(x, 0, y)` and +Y is up.
    pub fn view_from_world(&self) -> Mat4 {
        let (position, forward) = (self.player.position, self.player.forward());
        look_to_mat4(
            Vec3::new(position.x, Self::HEIGHT + self.elevation, position.y),
            Vec3::new(forward.x, 0.0, forward.y),
            Vec3::Y,
        )
    }

    /// The projection under which triangles line up with the walls, in a frame of this size.
    pub fn clip_from_view(&self, size: Vec2) -> Mat4 {
        let lens = self.lens(size);
        let (focal, shear) =
            (2.0 * lens.focal / size, Vec2::new(lens.width, 2.0 * lens.horizon) / size - 1.0);
        Mat4::from_cols(
            Vec4::X * focal.x,
            Vec4::Y * focal.y,
            Vec4::new(-shear.x, shear.y, -1.0, -1.0),
            Vec4::Z * -NEAR,
        )
    }

    /// Every ray in a frame of this size, from the left. Each reaches one cell along the view axis.
    pub fn fan(&self, size: Vec2) -> impl ExactSizeIterator<Item = Vec2> {
        let lens = self.lens(size);
        (0..lens.rays).map(move |index| lens.ray(index))
    }

    pub(super) fn lens(&self, size: Vec2) -> Lens {
        let focal = size.y * Vec2::new(1.0 / (1.5 * (self.fov.to_radians() / 2.0).tan()), self.height_scale);
        let width = (size.x * self.span).round().max(1.0);
        Lens {
            origin: self.player.position,
            forward: self.player.forward(),
            height: Self::HEIGHT + self.elevation,
            size,
            width,
            focal,
            horizon: size.y / 2.0 + focal.y * self.pitch.to_radians().tan(),
            rays: (self.rays as usize).min(width as usize).max(1),
            fisheye: self.fisheye,
        }
    }
}

/// Heights go by distance in lengths of the ray: it is the ray's extra length toward the sides that keeps
/// walls straight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ray {
    pub direction: Vec2,
    /// The factor by which the fisheye shortened it.
    pub stretch: f32,
}

/// An eye, worked out in pixels for one size of frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lens {
    pub origin: Vec2,
    pub forward: Vec2,
    pub height: f32,
    pub size: Vec2,
    /// The columns that the view is centred in.
    pub width: f32,
    /// How many pixels wide and tall a cell is, one cell away.
    pub focal: Vec2,
    pub horizon: f32,
    rays: usize,
    fisheye: bool,
}

impl Lens {
    /// Through the middle of one of the camera plane's equal parts.
    fn ray(&self, index: usize) -> Vec2 {
        let x = (index as f32 + 0.5) * (self.width / self.rays as f32);
        self.forward + self.forward.perp() * ((x - self.width / 2.0) / self.focal.x)
    }

    /// The ray that a column shows.
    pub fn column_ray(&self, x: usize) -> Ray {
        let ray = self.ray((2 * x + 1) * self.rays / (2 * self.width as usize));
        let stretch = self.stretch(ray);
        Ray { direction: ray / stretch, stretch }
    }

    pub fn stretch(&self, ray: Vec2) -> f32 {
        if self.fisheye { ray.length() } else { 1.0 }
    }

    /// How far down the frame a height appears, at a distance.
    #[inline]
    pub fn y(&self, height: f32, distance: f32) -> f32 {
        self.horizon + (self.height - height) * self.focal.y / distance
    }

    /// How far across the frame something at `offset` from the eye appears, and its depth, if it is ahead.
    pub fn x_and_depth(&self, offset: Vec2) -> Option<(f32, f32)> {
        let depth = offset.dot(self.forward);
        (depth > NEAR)
            .then(|| (self.width / 2.0 + self.forward.perp_dot(offset) / depth * self.focal.x, depth))
    }

    /// A normal in the level's axes, with `z` upward, in view space.
    pub fn view_normal(&self, normal: Vec3) -> Vec3 {
        Vec3::new(self.forward.perp_dot(normal.truncate()), normal.z, -self.forward.dot(normal.truncate()))
    }
}

/// The first pixel whose centre is past `edge`, or 0.
#[inline]
pub(super) fn pixel_after(edge: f32) -> usize {
    (edge + 0.5) as u32 as usize
}
