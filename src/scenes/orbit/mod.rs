//! The camera of the mesh scenes.

mod steering;

use glam::{DAffine3, DQuat, DVec3, Mat4, Vec3};

use super::{Lens, Mount, Shot, choice};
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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Side {
    #[default]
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

/// A [`Camera`] that stays exact far from the middle of the world.
#[derive(Clone, Copy)]
struct Aim {
    eye: DVec3,
    target: DVec3,
    fov: f32,
    parallel: bool,
}

impl Aim {
    fn measured_from(self, origin: DVec3) -> Camera {
        let [eye, target] = [self.eye, self.target].map(|point| (point - origin).as_vec3());
        Camera { eye, target, fov: self.fov, parallel: self.parallel }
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
            side: Side::default(),
            obeyed_side: Side::default(),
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
        self.move_to(self.aim());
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
        self.aim().measured_from(DVec3::ZERO)
    }

    fn aim(&self) -> Aim {
        let Some(Mount { file_from_camera, lens }) = self.mount else { return self.free_aim(0.0) };
        let (stand, bounds) = (self.world_from_file * file_from_camera, self.bounds());
        let (eye, forward) = (stand.translation, -stand.matrix3.z_axis);
        let least = f64::from(bounds.size().max_element()) / 10.0;
        let distance = (bounds.centre().as_dvec3() - eye).dot(forward).max(least);
        let distance = if distance.is_normal() { distance } else { 1.0 };
        Aim { eye, target: eye + forward * distance, fov: lens.fov(distance), parallel: lens.parallel }
    }

    /// The camera without its mount, once it has gone `turn` degrees round its target.
    fn free_aim(&self, turn: f32) -> Aim {
        let fov = self.viewpoint.fov.unwrap_or(Camera::DEFAULT_FOV);
        let framed = Camera::framing_from(self.side.direction(), &self.subject, fov, self.aspect);
        let in_world = |point| self.world_from_file.transform_point3(point);
        let target = self.viewpoint.target.map_or(framed.target.into(), in_world);
        let back =
            self.viewpoint.eye.map_or((framed.eye - framed.target).into(), |eye| in_world(eye) - target);
        let eye = target + DQuat::from_rotation_y(f64::from(turn).to_radians()) * back;
        Aim { eye, target, fov, parallel: self.parallel }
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
            let aim = self.free_aim(shot.turn);
            let origin = origin_for(aim.eye);
            let camera = aim.measured_from(origin);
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

    fn move_to(&mut self, Aim { eye, target, .. }: Aim) {
        let in_file = |point| Some(self.world_from_file.inverse().transform_point3(point));
        (self.viewpoint.eye, self.viewpoint.target) = (in_file(eye), in_file(target));
    }
}
