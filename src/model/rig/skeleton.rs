//! A tree of joints, and where clips put them.

use glam::{DAffine3, DQuat, DVec3, DVec4, Mat4, Vec3, Vec4};

use super::Bone;
use super::clip::{Clip, Property};

/// A point of a skeleton, at rest.
#[derive(Clone, Debug)]
pub struct Joint {
    /// The number of the joint that it stands on.
    pub parent: Option<usize>,
    /// Its morph weights.
    pub weights: Vec<f32>,
    parent_from_joint: DAffine3,
    parts: (DVec3, DQuat, DVec3),
}

impl Joint {
    /// A joint that is scaled, then turned, then moved.
    pub fn new(scale: DVec3, rotation: DQuat, translation: DVec3) -> Self {
        let parent_from_joint = DAffine3::from_scale_rotation_translation(scale, rotation, translation);
        Self { parent: None, weights: Vec::new(), parent_from_joint, parts: (scale, rotation, translation) }
    }

    /// A joint with any transform. While a clip moves it, it loses its shear.
    pub fn from_transform(parent_from_joint: DAffine3) -> Self {
        let parts = parent_from_joint.to_scale_rotation_translation();
        Self { parent: None, weights: Vec::new(), parent_from_joint, parts }
    }

    /// Where it stands on its parent.
    pub fn parent_from_joint(&self) -> DAffine3 {
        self.parent_from_joint
    }
}

/// Joints that stand on one another.
#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    joints: Vec<Joint>,
    /// Parents before their children.
    order: Vec<usize>,
    /// Where the joints without a parent stand.
    pub model_from_skeleton: DAffine3,
}

/// A skeleton at one moment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stance {
    pub model_from_joint: Vec<DAffine3>,
    pub weights: Vec<Vec<f32>>,
}

impl Skeleton {
    /// The joints may come in any order. A parent that does not exist, or that closes a cycle, is dropped.
    pub fn new(mut joints: Vec<Joint>) -> Self {
        let (mut order, mut first_met_from) = (Vec::with_capacity(joints.len()), vec![None; joints.len()]);
        for start in 0..joints.len() {
            let (climbed, mut next) = (order.len(), Some(start));
            while let Some(joint) = next.filter(|&joint| first_met_from[joint].is_none()) {
                first_met_from[joint] = Some(start);
                order.push(joint);
                next = joints[joint]
                    .parent
                    .filter(|&parent| first_met_from.get(parent).is_some_and(|&met| met != Some(start)));
                joints[joint].parent = next;
            }
            order[climbed..].reverse();
        }
        Self { joints, order, model_from_skeleton: DAffine3::IDENTITY }
    }

    /// The joints, in the order given.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// Each clip loops over its own length. Where two move the same thing, the later wins.
    pub(crate) fn stance(&self, clips: &[Clip], time: f64) -> Stance {
        let mut weights: Vec<_> = self.joints.iter().map(|joint| joint.weights.clone()).collect();
        let (mut moved, mut value) = (vec![None; self.joints.len()], Vec::new());
        for clip in clips {
            let time = time.rem_euclid(clip.duration().max(f64::MIN_POSITIVE)) as f32;
            for channel in clip.channels.iter().filter(|channel| channel.joint < self.joints.len()) {
                channel.sample(time, &mut value);
                let (joint, vector) = (channel.joint, |value: &[f32]| Vec3::from_slice(value).as_dvec3());
                let mut parts = moved[joint].unwrap_or(self.joints[joint].parts);
                match (channel.property, value.len()) {
                    _ if !value.iter().all(|number| number.is_finite()) => continue,
                    (Property::Weights(first), _) => {
                        weights[joint]
                            .iter_mut()
                            .skip(first)
                            .zip(&value)
                            .for_each(|(weight, value)| *weight = *value);
                        continue;
                    }
                    (Property::Scale, 3) => parts.0 = vector(&value),
                    (Property::Rotation, 4) => {
                        parts.1 = DQuat::from_vec4(Vec4::from_slice(&value).as_dvec4().normalize_or(DVec4::W))
                    }
                    (Property::Translation, 3) => parts.2 = vector(&value),
                    _ => continue,
                }
                moved[joint] = Some(parts);
            }
        }
        let mut model_from_joint = vec![self.model_from_skeleton; self.joints.len()];
        for &number in &self.order {
            let joint = &self.joints[number];
            let local = moved[number].map_or(joint.parent_from_joint, |(scale, rotation, translation)| {
                DAffine3::from_scale_rotation_translation(scale, rotation, translation)
            });
            model_from_joint[number] = model_from_joint[joint.parent.unwrap_or(number)] * local;
        }
        Stance { model_from_joint, weights }
    }
}

impl Stance {
    /// Where a joint is. One that does not exist is at zero.
    pub fn place(&self, joint: usize) -> DAffine3 {
        self.model_from_joint.get(joint).copied().unwrap_or_default()
    }

    /// What each bone does to its mesh.
    pub fn matrices(&self, bones: &[Bone]) -> Vec<Mat4> {
        bones
            .iter()
            .map(|bone| (self.place(bone.joint) * bone.joint_from_mesh).as_affine3a().into())
            .collect()
    }

    pub fn weights(&self, joint: usize) -> &[f32] {
        self.weights.get(joint).map_or(&[], Vec::as_slice)
    }
}
