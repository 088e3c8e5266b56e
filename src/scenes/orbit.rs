//! The camera of the mesh scenes, and how the mouse and keys move it.

use std::f32::consts::FRAC_PI_2;

use glam::{DAffine3, DQuat, DVec3, Quat, Vec2, Vec3};

use super::{Input, Shot};
use crate::frame::Frame;
use crate::mesh::Bounds;
use crate::model::{Camera, Outline, View};

/// The camera as the command line gives it, in a file's own coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewpoint {
    /// Where to look from. By default, wherever frames the subject.
    pub eye: Option<DVec3>,
    /// What to look at. By default, the subject's middle.
    pub target: Option<DVec3>,
    /// The vertical field of view, in degrees.
    pub fov: Option<f32>,
}

/// A camera that frames its subject until it is told, or dragged, elsewhere.
#[derive(Clone, Debug)]
pub struct Orbit {
    /// What has been asked for.
    pub viewpoint: Viewpoint,
    /// Whether to use parallel projection.
    pub parallel: bool,
    subject: Outline,
    world_from_file: DAffine3,
    aspect: f32,
    /// After a flight, turning looks around from the eye, until the wheel or a reset.
    has_flown: bool,
}

impl Orbit {
    /// A camera that frames `subject`.
    pub fn new(subject: Outline) -> Self {
        Self {
            viewpoint: Viewpoint::default(),
            parallel: false,
            subject,
            world_from_file: DAffine3::IDENTITY,
            aspect: 1.0,
            has_flown: false,
        }
    }

    /// Changes the subject, and how its file's coordinates relate to the world's.
    pub(super) fn set_subject(&mut self, subject: Outline, world_from_file: DAffine3) {
        (self.subject, self.world_from_file) = (subject, world_from_file);
    }

    /// Stops following the subject, so that the camera stays put when that changes.
    pub(super) fn hold(&mut self) {
        self.move_to(self.camera());
    }

    /// The box around the subject.
    pub fn bounds(&self) -> Bounds {
        self.subject.bounds
    }

    /// Where the camera is now.
    pub fn camera(&self) -> Camera {
        self.camera_from(0.0, |_| DVec3::ZERO).0
    }

    /// The camera once it has gone `turn` degrees round its target, measured from a point that goes by its eye.
    fn camera_from(&self, turn: f32, origin_for: fn(DVec3) -> DVec3) -> (Camera, DVec3) {
        let framed =
            Camera::framing(&self.subject, self.viewpoint.fov.unwrap_or(Camera::DEFAULT_FOV), self.aspect);
        let in_world = |point| self.world_from_file.transform_point3(point);
        let target = self.viewpoint.target.map_or(framed.target.into(), in_world);
        let back =
            self.viewpoint.eye.map_or((framed.eye - framed.target).into(), |eye| in_world(eye) - target);
        let eye = target + DQuat::from_rotation_y(f64::from(turn).to_radians()) * back;
        let origin = origin_for(eye);
        let [eye, target] = [eye, target].map(|point| (point - origin).as_vec3());
        (Camera { eye, target, fov: framed.fov, parallel: self.parallel }, origin)
    }

    /// The matrices for one picture of the subject.
    pub fn view(&mut self, frame: &Frame, shot: &Shot) -> View {
        self.view_of(self.bounds(), frame, shot)
    }

    /// The matrices for one picture of things that lie within `bounds`.
    pub fn view_of(&mut self, bounds: Bounds, frame: &Frame, shot: &Shot) -> View {
        self.fit_to(frame);
        self.camera_from(shot.turn, |_| DVec3::ZERO).0.view(self.aspect, bounds)
    }

    /// As [`view_of`](Self::view_of), for a world that is first moved as is given, to bring the eye to zero.
    /// What is near the eye then stays exact, however far that is from the middle.
    pub fn view_from_eye(&mut self, bounds: Bounds, frame: &Frame, shot: &Shot) -> (View, DAffine3) {
        self.fit_to(frame);
        let (camera, eye) = self.camera_from(shot.turn, |eye| eye);
        let [min, max] = [bounds.min, bounds.max].map(|corner| (corner.as_dvec3() - eye).as_vec3());
        (camera.view(self.aspect, Bounds { min, max }), DAffine3::from_translation(-eye))
    }

    fn fit_to(&mut self, frame: &Frame) {
        self.aspect = frame.size().x.max(1.0) / frame.size().y.max(1.0);
    }

    /// Drags and arrows orbit, the right button pans, the wheel zooms, and WASD flies.
    pub fn update(&mut self, input: &Input, dt: f32) {
        self.has_flown = (self.has_flown || input.walk != Vec2::ZERO) && !input.reset && input.zoom == 0.0;
        if input.reset {
            (self.viewpoint.eye, self.viewpoint.target) = (None, None);
        }
        if *input == (Input { run: input.run, reset: input.reset, ..Input::default() }) {
            return;
        }
        let (camera, size) = (self.camera(), self.bounds().size().max_element());
        let (back, distance) = (camera.eye - camera.target).as_dvec3().normalize_and_length();
        let (back, distance) = (back.as_vec3(), distance as f32);
        let size = if size > 0.0 { size } else { distance };

        let turn =
            input.drag * Vec2::new(-4.0, 4.0) + input.look * dt * if self.has_flown { -1.4 } else { 1.8 };
        let heading = back.x.atan2(back.z) + turn.x;
        let elevation = (back.y.clamp(-1.0, 1.0).asin() + turn.y).clamp(0.001 - FRAC_PI_2, FRAC_PI_2 - 0.001);
        let facing = Quat::from_rotation_y(heading) * Quat::from_rotation_x(-elevation);

        let frame_height = 2.0 * distance * (camera.fov.to_radians() / 2.0).tan();
        let stride = distance.clamp(size * 0.2, size) * dt * if input.run { 1.6 } else { 0.45 };
        let slide = Vec3::new(-input.pan.x, input.pan.y, 0.0) * frame_height;
        let flight = Vec3::new(input.walk.x, 0.0, -input.walk.y).normalize_or_zero() * stride;
        let pivoted = if self.has_flown { camera.eye - facing * Vec3::Z * distance } else { camera.target };
        let target = pivoted + facing * (slide + flight) + Vec3::Y * input.rise * stride;

        // Any closer, and f32 could not tell the eye from the target.
        let closest = size.max(target.abs().max_element()) * 1e-4;
        let distance = (distance * 0.87f32.powf(input.zoom)).min(distance.max(size * 1e3)).max(closest);
        self.move_to(Camera { eye: target + facing * Vec3::Z * distance, target, ..camera });
    }

    fn move_to(&mut self, camera: Camera) {
        let in_file = |point: Vec3| Some(self.world_from_file.inverse().transform_point3(point.as_dvec3()));
        (self.viewpoint.eye, self.viewpoint.target) = (in_file(camera.eye), in_file(camera.target));
    }
}
