//! A model at one moment.

use std::collections::BTreeMap;

use glam::DAffine3;

use super::graph::Model;
use super::node::{Child, Counts, Node, Summary};
use crate::mesh::Mesh;

/// What a pose does to one placement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// Puts the child here in its parent.
    Move(DAffine3),
    /// Leaves the child out.
    Hide,
}

/// A model with some of its placements moved or hidden. The model itself stays as it is, so any
/// number of poses can share it.
#[derive(Clone, Debug)]
pub struct Pose<'a> {
    model: &'a Model,
    /// The nodes that differ from the model's: those that were changed, and all above them.
    nodes: BTreeMap<u32, Node>,
}

impl<'a> Pose<'a> {
    /// The model as it was built.
    pub fn rest(model: &'a Model) -> Self {
        Self { model, nodes: BTreeMap::new() }
    }

    /// Each change names a node, and one of its placements by number.
    ///
    /// # Panics
    /// If the model has no such placement.
    pub fn new(model: &'a Model, changes: impl IntoIterator<Item = (Child, usize, Change)>) -> Self {
        let mut changed = BTreeMap::new();
        for (parent, index, change) in changes {
            let Child::Node(number) = parent else { panic!("{parent:?} has no placements") };
            let placements =
                changed.entry(number).or_insert_with(|| model.nodes[number as usize].placements.to_vec());
            match change {
                Change::Move(transform) => placements[index].parent_from_child = transform,
                Change::Hide => placements[index].child = Child::NOTHING,
            }
        }
        let mut pose = Self::rest(model);
        // Children come before their parents, so one sweep carries every change up to the root.
        for (number, node) in (0..).zip(&model.nodes) {
            let differs = |child| matches!(child, Child::Node(below) if pose.nodes.contains_key(&below));
            let is_above_change = || node.placements.iter().any(|placement| differs(placement.child));
            if let Some(placements) =
                changed.remove(&number).or_else(|| is_above_change().then(|| node.placements.to_vec()))
            {
                pose.nodes.insert(number, Node::new(placements, |child| pose.summary(child)));
            }
        }
        pose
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
    pub fn mesh(&self, number: usize) -> &'a Mesh {
        self.model.mesh(number as u32).0
    }

    /// Whether a child is as the model has it, and shallow enough for samples to be gathered by recursion.
    pub(crate) fn can_sample(&self, child: Child) -> bool {
        match child {
            Child::Mesh(_) => true,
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
            mesh => self.model.summary(mesh),
        }
    }
}
