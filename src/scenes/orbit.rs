//! The camera of the mesh scenes, and how the mouse and keys move it.

use std::f32::consts::FRAC_PI_2;

use glam::{DAffine3, DQuat, DVec3, Mat4, Quat, Vec2, Vec3};

use super::{Input, Lens, Mount, Shot, Spot, choice};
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

/// The side from which a subject is framed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Corner,
    Front,
    Right,
    Top,
    Back,
    Left,
    Bottom,
}
choice!(Side {
    Corner: "corner",
    Front: "front",
    Right: "right",
    Top: "top",
    Back: "back",
    Left: "left",
    Bottom: "bottom"
});

impl Side {
    fn direction(self) -> Vec3 {
        [Camera::THREE_QUARTERS, Vec3::Z, Vec3::X, Vec3::Y, Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y]
            [self as usize]
    }
}

/// A camera that frames its subject until it is told, or dragged, elsewhere.
#[derive(Clone, Debug)]
pub struct Orbit {
    /// What has been asked for.
    pub viewpoint: Viewpoint,
    /// Whether to use parallel projection.
    pub parallel: bool,
    /// A camera that takes the place of those two, until the user moves it.
    pub mount: Option<Mount>,
    /// The side that is asked for, and the one that was last obeyed.
    pub(super) side: Side,
    obeyed_side: Side,
    last_used: Option<Mount>,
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
            mount: None,
            side: Side::Corner,
            obeyed_side: Side::Corner,
            last_used: None,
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

    /// Frames the subject afresh.
    pub(super) fn reframe(&mut self) {
        (self.viewpoint.eye, self.viewpoint.target, self.has_flown) = (None, None, false);
    }

    /// Goes to the side that is asked for, if that has changed.
    pub(super) fn obey_side(&mut self) {
        if std::mem::replace(&mut self.obeyed_side, self.side) != self.side {
            self.mount = None;
            self.reframe();
        }
    }

    /// The camera of the last picture.
    pub fn last_used(&self) -> Option<Mount> {
        self.last_used
    }

    /// The box around the subject.
    pub fn bounds(&self) -> Bounds {
        self.subject.bounds
    }

    /// Where the camera is now.
    pub fn camera(&self) -> Camera {
        let Some(Mount { file_from_camera, lens }) = self.mount else {
            return self.camera_from(0.0, |_| DVec3::ZERO).0;
        };
        let (stand, bounds) = ((self.world_from_file * file_from_camera).as_affine3a(), self.bounds());
        let (eye, forward) = (Vec3::from(stand.translation), -Vec3::from(stand.z_axis));
        let distance = (bounds.centre() - eye).dot(forward).max(bounds.size().max_element() / 10.0);
        let distance = if distance.is_normal() { distance } else { 1.0 };
        Camera {
            eye,
            target: eye + forward * distance,
            fov: lens.fov(distance.into()),
            parallel: lens.parallel,
        }
    }

    /// The camera once it has gone `turn` degrees round its target, measured from a point that goes by its eye.
    fn camera_from(&self, turn: f32, origin_for: fn(DVec3) -> DVec3) -> (Camera, DVec3) {
        let fov = self.viewpoint.fov.unwrap_or(Camera::DEFAULT_FOV);
        let framed = Camera::framing_from(self.side.direction(), &self.subject, fov, self.aspect);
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
        self.view_from(|_| DVec3::ZERO, bounds, frame, shot).0
    }

    /// As [`view_of`](Self::view_of), for a world that is first moved as is given, to bring the eye to zero.
    /// What is near the eye then stays exact, however far that is from the middle.
    pub fn view_from_eye(&mut self, bounds: Bounds, frame: &Frame, shot: &Shot) -> (View, DAffine3) {
        let (view, eye) = self.view_from(|eye| eye, bounds, frame, shot);
        (view, DAffine3::from_translation(-eye))
    }

    fn view_from(
        &mut self,
        origin_for: fn(DVec3) -> DVec3,
        bounds: Bounds,
        frame: &Frame,
        shot: &Shot,
    ) -> (View, DVec3) {
        self.aspect = frame.size().x.max(1.0) / frame.size().y.max(1.0);
        let measured_from = |origin: DVec3| {
            let [min, max] = [bounds.min, bounds.max].map(|corner| (corner.as_dvec3() - origin).as_vec3());
            Bounds { min, max }
        };
        let (view, origin, world_from_camera, lens) = if let Some(Mount { file_from_camera, lens }) =
            self.mount
        {
            let middle = DAffine3::from_translation(self.bounds().centre().into());
            let turn =
                middle * DAffine3::from_rotation_y(f64::from(shot.turn).to_radians()) * middle.inverse();
            let stand = turn * self.world_from_file * file_from_camera;
            let origin = origin_for(stand.translation);
            let view =
                lens.view(DAffine3::from_translation(-origin) * stand, self.aspect, measured_from(origin));
            (view, origin, stand, lens)
        } else {
            let (camera, origin) = self.camera_from(shot.turn, origin_for);
            let mut view = camera.view(self.aspect, measured_from(origin));
            // An eye on the axis goes nowhere, so it turns where it is.
            if camera.is_vertical() {
                let roll = shot.turn.to_radians() * (camera.target.y - camera.eye.y).signum();
                view.view_from_world = Mat4::from_rotation_z(roll) * view.view_from_world;
            }
            let stand = DAffine3::from_translation(origin) * view.precise_view_from_world().inverse();
            let height = 2.0 / f64::from(view.clip_from_view.y_axis.y);
            (view, origin, stand, Lens { height, parallel: camera.parallel, ..Lens::with_fov(0.0) })
        };
        self.last_used =
            Some(Mount { file_from_camera: self.world_from_file.inverse() * world_from_camera, lens });
        (view, origin)
    }

    /// Drags and arrows orbit, the right button pans, the wheel zooms toward the pointer, a double click
    /// sets the pivot, and WASD flies.
    pub fn update(&mut self, input: &Input, dt: f32) {
        let has_pivot = input.double_click && input.pointer.is_some_and(|spot| spot.distance.is_finite());
        self.has_flown = (self.has_flown || input.walk != Vec2::ZERO) && input.zoom == 0.0 && !has_pivot;
        if input.reset {
            self.mount = None;
            self.reframe();
        }
        let motions = [input.walk, input.look, input.drag, input.pan, Vec2::new(input.rise, input.zoom)];
        if motions == [Vec2::ZERO; 5] && !has_pivot {
            return;
        }
        let (camera, size) = (self.camera(), self.bounds().size().max_element());
        if self.mount.take().is_some() {
            (self.viewpoint.fov, self.parallel) = (Some(camera.fov), camera.parallel);
        }
        let (back, distance) = (camera.eye - camera.target).as_dvec3().normalize_and_length();
        let (mut back, mut distance) = (back.as_vec3(), distance as f32);
        let size = if size > 0.0 { size } else { distance };

        let turn =
            input.drag * Vec2::new(-4.0, 4.0) + input.look * dt * if self.has_flown { -1.4 } else { 1.8 };
        let heading = if back.x == 0.0 && back.z == 0.0 { 0.0 } else { back.x.atan2(back.z) } + turn.x;
        let elevation = (back.y.clamp(-1.0, 1.0).asin() + turn.y).clamp(0.001 - FRAC_PI_2, FRAC_PI_2 - 0.001);
        let facing = Quat::from_rotation_y(heading) * Quat::from_rotation_x(-elevation);
        // A view from straight above stays straight until it is turned.
        if turn != Vec2::ZERO {
            (back, self.side, self.obeyed_side) = (facing * Vec3::Z, Side::Corner, Side::Corner);
        }

        let slope = 2.0 * (camera.fov.to_radians() / 2.0).tan();
        let stride = distance.clamp(size * 0.2, size) * dt * if input.run { 1.6 } else { 0.45 };
        let slide = Vec3::new(-input.pan.x, input.pan.y, 0.0) * slope * distance;
        let flight = Vec3::new(input.walk.x, 0.0, -input.walk.y).normalize_or_zero() * stride;
        let pivoted = if self.has_flown { camera.eye - back * distance } else { camera.target };
        let mut target = pivoted + facing * (slide + flight) + Vec3::Y * input.rise * stride;

        // What is under the pointer, or else the place there that is level with the target.
        let spot = input.pointer.unwrap_or(Spot { place: Vec2::splat(0.5), distance });
        let depth = if spot.distance.is_finite() { spot.distance } else { distance };
        let aside = (spot.place - 0.5)
            * Vec2::new(self.aspect, -1.0)
            * slope
            * if camera.parallel { distance } else { depth };
        let pointed = target + facing * aside.extend(0.0) + back * (distance - depth);
        if has_pivot {
            (target, distance) = (pointed, if camera.parallel { distance } else { depth });
        }

        // Any closer, and f32 could not tell the eye from the target.
        let closest = size.max(target.abs().max_element()) * 1e-4;
        let zoomed = (distance * 0.87f32.powf(input.zoom)).min(distance.max(size * 1e3)).max(closest);
        target += (pointed - target) * (1.0 - zoomed / distance);
        self.move_to(Camera { eye: target + back * zoomed, target, ..camera });
    }

    fn move_to(&mut self, camera: Camera) {
        let in_file = |point: Vec3| Some(self.world_from_file.inverse().transform_point3(point.as_dvec3()));
        (self.viewpoint.eye, self.viewpoint.target) = (in_file(camera.eye), in_file(camera.target));
    }
}
