//! What the viewer shows: a model, and which way up it stands.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, Mat4};

use crate::mesh::Bounds;
use crate::model::{Model, Object, Outline};
use crate::scenes::choice;

/// Which of a file's axes points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Up {
    /// As in OBJ and glTF.
    Y,
    /// As in most CAD programs.
    Z,
}
choice!(Up { Y: "y", Z: "z" });

impl Up {
    pub(super) fn rotation(self) -> DAffine3 {
        if self == Self::Z { DAffine3::from_rotation_x(-FRAC_PI_2) } else { DAffine3::IDENTITY }
    }

    pub(super) fn world_from_model(self) -> Mat4 {
        self.rotation().as_affine3a().into()
    }
}

/// A model, stood upright and measured. This takes a while, so it can be done on any thread.
pub struct Subject {
    pub(super) model: Model,
    pub(super) up: Up,
    pub(super) outline: Outline,
    /// At rest, in its own space.
    pub(super) bounds: Bounds,
}

impl Subject {
    /// Measures `model`.
    pub fn new(mut model: Model, up: Up) -> Self {
        if model.objects.is_empty() {
            let meshes = 0..model.parts().len();
            model.objects =
                meshes.map(|mesh| Object { meshes: mesh..mesh + 1, ..Object::default() }).collect();
        }
        let clips = model.rig.clips.get(..1).unwrap_or_default();
        let (outline, bounds) =
            rayon::join(|| model.outline_playing(up.world_from_model(), clips), || model.bounds());
        Self { model, up, outline, bounds }
    }

    pub(super) fn has_faces(&self) -> bool {
        self.model.counts().triangles > 0
    }
}
