//! Which of a model's clips the viewer plays, and which of its cameras it looks through.

use glam::{DAffine3, DMat3, DVec3};

use crate::model::rig::{self, Clip};
use crate::model::{Model, Pose};
use crate::scenes::{Lens, List, Mount, Orbit, Setting, named};

/// Which clips are playing, and their moment.
pub(super) type Playing = (usize, f64);

/// Poses of one edition are alike, so what was worked out from one holds for all.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Edition {
    /// The version of the model's parts, which changes when one is hidden or the model is read again.
    pub parts: u64,
    pub playing: Playing,
}

#[derive(Default)]
pub(super) struct Playback {
    /// The model's clips, then all of them together, then none.
    pub animation: List,
    camera: List,
    /// The camera that the orbit was last put on.
    mounted: Option<Mount>,
}

impl Playback {
    /// Takes on a new model, or a new version of one. What the user has chosen stays if it is still there.
    pub fn adopt(&mut self, model: &Model) {
        let (clips, cameras) = (&model.rig.clips, &model.rig.cameras);
        self.animation.relist(
            clips.iter().map(|clip| &*clip.name),
            &["all", "none"],
            usize::from(clips.is_empty()),
        );
        self.camera.relist(cameras.iter().map(|camera| &*camera.name), &[named::NO_CAMERA], cameras.len());
    }

    pub fn clips<'a>(&self, model: &'a Model) -> &'a [Clip] {
        let (clips, index) = (&model.rig.clips, self.animation.index);
        if index == clips.len() { clips } else { clips.get(index..=index).unwrap_or_default() }
    }

    pub fn settings(&mut self) -> [Setting<'_>; 2] {
        [
            Setting::list("animation", &mut self.animation, "Which of the file's clips to play"),
            Setting::list(named::CAMERA, &mut self.camera, "Which of the file's cameras to look through"),
        ]
    }

    /// Keeps the orbit on the chosen camera as that moves, until something else moves the orbit.
    pub fn steer(&mut self, pose: &Pose, orbit: &mut Orbit) {
        let (model, mounted) = (pose.model(), self.mounted.take());
        if mounted.is_some() {
            if orbit.mount != mounted {
                self.camera.index = model.rig.cameras.len();
                return;
            }
            orbit.mount = None;
        }
        let Some(camera) = model.rig.cameras.get(self.camera.index) else { return };
        let stand = pose.joints().get(camera.joint).copied().unwrap_or_default();
        // A camera's scale means nothing.
        let back = stand.matrix3.z_axis.normalize_or(DVec3::Z);
        let right = stand.matrix3.y_axis.cross(back).normalize_or(back.any_orthonormal_vector());
        let turn = DMat3::from_cols(right, back.cross(right), back);
        let lens = match camera.fixture {
            rig::Lens::Perspective(degrees) => Lens::with_fov(f64::from(degrees).to_radians()),
            rig::Lens::Parallel(height) => {
                Lens { height: height.into(), parallel: true, ..Lens::with_fov(0.0) }
            }
        };
        let file_from_camera = DAffine3::from_mat3_translation(turn, stand.translation + model.origin);
        self.mounted = Some(Mount { file_from_camera, lens });
        orbit.mount = self.mounted;
    }
}
