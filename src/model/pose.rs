//! A model at one moment.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use glam::DAffine3;
use rayon::prelude::*;

use super::graph::Model;
use super::node::{Child, Counts, Node, Summary};
use super::rig::{Body, Clip};
use crate::mesh::{Bent, Mesh, Tree};

/// Up to so many instances are quicker to draw one by one than to sample anew for each frame.
const MOST_WALKED: u64 = 1_000_000;
/// So are more, unless there are this many for each placement whose samples would have to be gathered.
const LEAST_REUSE: u64 = 16;
/// A node keeps its order if no more than one placement in so many changes.
const FEW_CHANGED: usize = 64;
/// Samples are gathered by recursion, through at most so many nodes.
const DEEPEST_SAMPLED: u32 = 100;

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
    meshes: BTreeMap<u32, Bent<'a>>,
    /// Where the rig's joints are, once a clip has moved them.
    joints: Vec<DAffine3>,
    /// Has been fed all that differs from the model.
    history: DefaultHasher,
    /// Whether anything is moved or bent, and so is likely to differ in the next frame.
    is_in_motion: bool,
    /// Whether the nodes that differ are better drawn without samples.
    is_walked: bool,
}

impl<'a> Pose<'a> {
    /// The model as it was built.
    pub fn rest(model: &'a Model) -> Self {
        let (nodes, meshes, joints, mut history) = Default::default();
        model.version().hash(&mut history);
        Self { model, nodes, meshes, joints, history, is_in_motion: false, is_walked: false }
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
        let mut pose = Self { is_in_motion: !rig.bodies.is_empty(), ..Self::rest(model) };
        for Body { mesh, bones, joint, deformer } in &rig.bodies {
            let bent = Bent::new(deformer, stance.matrices(bones), stance.weights(*joint).into());
            pose.history.write(bytemuck::cast_slice(&bent.bones));
            pose.history.write(bytemuck::cast_slice(&bent.weights));
            pose.meshes.insert(*mesh as u32, bent);
        }
        let moves = rig.attachments.iter().map(|hung| {
            (hung.node, hung.placement, Change::Move(stance.place(hung.joint) * hung.joint_from_child))
        });
        let pose = pose.with(moves);
        Self { joints: stance.model_from_joint, ..pose }
    }

    /// The same pose with more changes, as for [`new`](Self::new).
    pub fn with(mut self, changes: impl IntoIterator<Item = (Child, usize, Change)>) -> Self {
        let mut changed = BTreeMap::new();
        for (parent, index, change) in changes {
            let Child::Node(number) = parent else { panic!("{parent:?} has no placements") };
            let (placements, count) =
                changed.entry(number).or_insert_with(|| (self.node(number).placements.to_vec(), 0));
            *count += 1;
            (number, index).hash(&mut self.history);
            match change {
                Change::Move(transform) => {
                    self.history.write(bytemuck::cast_slice(&transform.to_cols_array()));
                    (placements[index].parent_from_child, self.is_in_motion) = (transform, true);
                }
                Change::Hide => placements[index].child = Child::NOTHING,
            }
        }
        // Children come before their parents, so one sweep carries every change up to the root.
        for number in 0..self.model.nodes.len() as u32 {
            let node = self.node(number);
            let is_above = || node.placements.iter().any(|placement| self.differs(placement.child));
            if let Some((placements, count)) =
                changed.remove(&number).or_else(|| is_above().then(|| (node.placements.to_vec(), 0)))
            {
                let like = (count <= placements.len() / FEW_CHANGED && !is_above()).then_some(node);
                self.nodes.insert(number, Node::new(placements, |child| self.summary(child), like));
            }
        }
        let placements: u64 = self.nodes.values().map(|node| node.placements.len() as u64).sum();
        self.is_walked =
            self.is_in_motion && self.counts().instances <= MOST_WALKED.max(LEAST_REUSE * placements);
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

    /// The mesh that [`instances`](Self::instances) gives this number. One that bends does so when it is first needed.
    pub fn mesh(&self, number: usize) -> &Mesh {
        self.coarse_mesh(number as u32, 0)
    }

    #[inline(always)]
    pub(crate) fn coarse_mesh(&self, number: u32, coarseness: u8) -> &Mesh {
        self.bent(number).map_or_else(|| self.model.mesh(number).0, |bent| bent.mesh(coarseness))
    }

    pub(crate) fn bent(&self, number: u32) -> Option<&Bent<'a>> {
        self.meshes.get(&number)
    }

    /// Bends every mesh now, on all threads.
    pub(crate) fn bend(&self) {
        self.meshes.par_iter().for_each(|(_, bent)| _ = bent.mesh(0));
    }

    /// Whether samples are worth making for a child. A mesh that bends is coarsened instead.
    pub(crate) fn can_sample(&self, child: Child) -> bool {
        let Child::Node(number) = child else { return !self.differs(child) };
        self.node(number).summary.depth <= DEEPEST_SAMPLED && !(self.differs(child) && self.is_walked)
    }

    /// Children with the same version have the same samples.
    pub(crate) fn version(&self, child: Child) -> u64 {
        if self.differs(child) { self.history.finish() } else { self.model.version() }
    }

    fn differs(&self, child: Child) -> bool {
        match child {
            Child::Node(number) => self.nodes.contains_key(&number),
            Child::Mesh(number) => self.meshes.contains_key(&number),
        }
    }

    /// The boxes of a mesh's clusters, or of a node's placements.
    pub(crate) fn tree(&self, child: Child) -> &Tree {
        match child {
            Child::Mesh(number) => &self.mesh(number as usize).tree,
            Child::Node(number) => &self.node(number).tree,
        }
    }

    pub(crate) fn node(&self, number: u32) -> &Node {
        self.nodes.get(&number).unwrap_or(&self.model.nodes[number as usize])
    }

    pub(crate) fn summary(&self, child: Child) -> Summary {
        match child {
            Child::Node(number) => self.node(number).summary,
            Child::Mesh(number) => {
                let at_rest = self.model.summary(child);
                self.bent(number).map_or(at_rest, |bent| Summary { extent: bent.bounds.into(), ..at_rest })
            }
        }
    }
}
