//! How a model moves: a skeleton of joints, what hangs on them, and the clips that drive them.

mod clip;
mod fixture;
mod skeleton;

use std::sync::Arc;

pub use clip::{Channel, Clip, Easing, Property};
pub use fixture::{Lamp, LampKind, Lens, Mount};
use glam::DAffine3;
#[cfg(feature = "import")]
pub(crate) use skeleton::Stance;
pub use skeleton::{Joint, Skeleton};

use super::node::Child;
use crate::mesh::Deformer;

/// All that moves a model, and the lamps and cameras that move with it. Most models have an empty one.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// The joints.
    pub skeleton: Skeleton,
    /// The animations.
    pub clips: Vec<Clip>,
    /// The placements that follow a joint.
    pub attachments: Vec<Attachment>,
    /// The meshes that bend or morph.
    pub bodies: Vec<Body>,
    /// The file's own lights.
    pub lamps: Vec<Mount<Lamp>>,
    /// The file's own cameras.
    pub cameras: Vec<Mount<Lens>>,
}

/// A placement that follows a joint. Its node must stand in the model's own space.
#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    /// The node.
    pub node: Child,
    /// Which of its placements.
    pub placement: usize,
    /// The joint's number.
    pub joint: usize,
    /// Where the child stands on the joint.
    pub joint_from_child: DAffine3,
}

/// A joint as one mesh's skin sees it.
#[derive(Clone, Copy, Debug)]
pub struct Bone {
    /// The joint's number.
    pub joint: usize,
    /// Where the mesh stood on the joint when it was bound to it.
    pub joint_from_mesh: DAffine3,
}

/// A mesh whose vertices move. If it has bones, they alone place it, so it must stand in the model's own space.
#[derive(Clone, Debug)]
pub struct Body {
    /// The mesh's number.
    pub mesh: usize,
    /// What its influences are numbered by.
    pub bones: Arc<[Bone]>,
    /// The joint that holds its morph weights.
    pub joint: usize,
    /// Its vertices, and what moves each.
    pub deformer: Deformer,
}
