//! A model at one moment.

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::DAffine3;
use rayon::prelude::*;

use super::graph::Model;
use super::node::{Child, Counts, Node, Placement, Summary};
use super::rig::{Body, Clip};
use crate::mesh::Mesh;

/// What a pose does to one placement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// Puts the child here in its parent.
    Move(DAffine3),
    /// Leaves the child out.
    Hide,
}

/// A model with some of its placements moved or hidden, and some of its meshes bent. The model itself stays as it is, so any
/// number of poses can share it.
#[derive(Clone, Debug)]
pub struct Pose<'a> {
    model: &'a Model,
    /// The nodes that differ from the model's: those that were changed, and all above them.
    nodes: BTreeMap<u32, Node>,
    /// The meshes that are bent or morphed.
    meshes: BTreeMap<u32, Mesh>,
    /// Where the rig's joints are, once a clip has moved them.
    joints: Vec<DAffine3>,
}

impl<'a> Pose<'a> {
    /// The model as it was built.
    pub fn rest(model: &'a Model) -> Self {
        Self { model, nodes: BTreeMap::new(), meshes: BTreeMap::new(), joints: Vec::new() }
    }

    /// Each change names a node, and one of its placements by number.
    ///
    /// # Panics
    /// If the model has no such placement.
    pub fn new(model: &'a Model, changes: impl IntoIterator<Item = (Child, usize, Change)>) -> Self {
        Self::rest(model).with(changes)
    }

    /// The model at a moment of some of its rig's clips. Each loops over its own length.
    pub fn playing(model: &'a Model, clips: &[Clip], time: f64) -> Self {
        if clips.is_empty() {
            return Self::rest(model);
        }
        let (rig, stance) = (&model.rig, model.rig.skeleton.stance(clips, time));
        let deform = |body: &Body| {
            (body.mesh as u32, body.deformer.apply(&stance.matrices(&body.bones), stance.weights(body.joint)))
        };
        let meshes = rig.bodies.par_iter().map(deform).collect();
        let moves = rig.attachments.iter().map(|hung| {
            (hung.node, hung.placement, Change::Move(stance.place(hung.joint) * hung.joint_from_child))
        });
        let pose = Self { meshes, ..Self::rest(model) }.with(moves);
        Self { joints: stance.model_from_joint, ..pose }
    }

    /// The same pose with more changes, as for [`new`](Self::new).
    pub fn with(mut self, changes: impl IntoIterator<Item = (Child, usize, Change)>) -> Self {
        let mut changed = BTreeMap::new();
        for (parent, index, change) in changes {
            let Child::Node(number) = parent else { panic!("{parent:?} has no placements") };
            let placements = changed.entry(number).or_insert_with(|| self.node(number).placements.to_vec());
            match change {
                Change::Move(transform) => placements[index].parent_from_child = transform,
                Change::Hide => placements[index].child = Child::NOTHING,
            }
        }
        // Children come before their parents, so one sweep carries every change up to the root.
        for number in 0..self.model.nodes.len() as u32 {
            let (placements, differs) =
                (&self.node(number).placements, |placement: &Placement| match placement.child {
                    Child::Node(below) => self.nodes.contains_key(&below),
                    Child::Mesh(below) => self.meshes.contains_key(&below),
                });
            if let Some(placements) = changed
                .remove(&number)
                .or_else(|| placements.iter().any(differs).then(|| placements.to_vec()))
            {
                self.nodes.insert(number, Node::new(placements, |child| self.summary(child)));
            }
        }
        self
    }

    /// Where each of the rig's joints is in the model's space.
    pub fn joints(&self) -> Cow<'_, [DAffine3]> {
        match &self.joints[..] {
            [] => self.model.rig.skeleton.stance(&[], 0.0).model_from_joint.into(),
            moved => moved.into(),
        }
    }

    /// The model that is posed.
    pub fn model(&self) -> &'a Model {
        self.model
    }

    /// How much there is to draw.
    pub fn counts(&self) -> Counts {
        self.summary(self.model.root()).counts
    }

    /// Every use of a mesh, in order: the mesh's number, and the transform to the model's space.
    pub fn instances(&self) -> impl Iterator<Item = (usize, DAffine3)> {
        let mut stack = vec![self.model.root().at(DAffine3::IDENTITY)];
        std::iter::from_fn(move || {
            loop {
                let above = stack.pop()?;
                match above.child {
                    Child::Mesh(number) => return Some((number as usize, above.parent_from_child)),
                    Child::Node(number) => stack.extend(
                        (self.node(number).placements.iter().rev())
                            .map(|below| below.child.at(above.parent_from_child * below.parent_from_child)),
                    ),
                }
            }
        })
    }

    /// The mesh that [`instances`](Self::instances) gives this number.
    pub fn mesh(&self, number: usize) -> &Mesh {
        self.meshes.get(&(number as u32)).unwrap_or(self.model.mesh(number as u32).0)
    }

    /// Whether a child is as the model has it, and shallow enough for samples to be gathered by recursion.
    pub(crate) fn can_sample(&self, child: Child) -> bool {
        match child {
            Child::Mesh(number) => !self.meshes.contains_key(&number),
            Child::Node(number) => {
                !self.nodes.contains_key(&number) && self.node(number).summary.depth <= 100
            }
        }
    }

    pub(crate) fn node(&self, number: u32) -> &Node {
        self.nodes.get(&number).unwrap_or(&self.model.nodes[number as usize])
    }

    pub(crate) fn summary(&self, child: Child) -> Summary {
        match child {
            Child::Node(number) => self.node(number).summary,
            Child::Mesh(number) => Summary::of(self.mesh(number as usize)),
        }
    }
}
