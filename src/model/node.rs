//! Placing things relative to one another.

use glam::DAffine3;
use rayon::prelude::*;

use super::extent::Extent;
use crate::mesh::{Amount, Mesh, Topology, Tree, Volume};

/// So many placements are worth a thread.
const SHARE: usize = 1024;

/// A mesh or a node of a model, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Child {
    /// A mesh, with its material.
    Mesh(u32),
    /// A node, with everything below it.
    Node(u32),
}

impl Child {
    /// The empty node that every model starts with.
    pub const NOTHING: Self = Self::Node(0);

    /// This child, standing in its parent as `parent_from_child` says.
    pub fn at(self, parent_from_child: DAffine3) -> Placement {
        Placement { child: self, parent_from_child }
    }
}

/// One use of a mesh or a node. A child may have any number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// What is placed.
    pub child: Child,
    /// Where it stands in its parent.
    pub parent_from_child: DAffine3,
}

/// How much there is to draw, with each mesh counted once for every place where it is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Triangles.
    pub triangles: u64,
    /// Lines.
    pub lines: u64,
    /// Points.
    pub points: u64,
    /// Meshes.
    pub instances: u64,
    /// Nodes, on the way to those.
    pub nodes: u64,
}

impl Counts {
    /// Triangles, lines and points together.
    pub fn primitives(&self) -> u64 {
        self.triangles.saturating_add(self.lines).saturating_add(self.points)
    }

    fn plus(self, other: Self) -> Self {
        Self {
            triangles: self.triangles.saturating_add(other.triangles),
            lines: self.lines.saturating_add(other.lines),
            points: self.points.saturating_add(other.points),
            instances: self.instances.saturating_add(other.instances),
            nodes: self.nodes.saturating_add(other.nodes),
        }
    }
}

/// What is known of a child without looking inside it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub extent: Extent,
    pub counts: Counts,
    pub amount: Amount,
    /// How many nodes lie on the longest way down to a mesh.
    pub depth: u32,
}

impl Summary {
    pub fn of(mesh: &Mesh) -> Self {
        let count = |topology| if mesh.topology() == topology { mesh.primitive_count() as u64 } else { 0 };
        let [triangles, lines, points] = [Topology::Triangles, Topology::Lines, Topology::Points].map(count);
        Self {
            extent: mesh.bounds().into(),
            counts: Counts { triangles, lines, points, instances: 1, nodes: 0 },
            amount: mesh.tree.amount(),
            depth: 0,
        }
    }
}

/// Things that move together.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub placements: Box<[Placement]>,
    /// For each placement, how much the earlier ones draw.
    pub before: Box<[Before]>,
    /// Boxes around the placements.
    pub tree: Tree,
    pub summary: Summary,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Before {
    pub instances: u64,
    pub primitives: u64,
}

impl Node {
    /// `like` is a node whose placements are mostly where these are, so that they need not be sorted again.
    pub fn new(
        placements: Vec<Placement>,
        summary_of: impl Fn(Child) -> Summary + Sync,
        like: Option<&Self>,
    ) -> Self {
        let place = |Placement { child, parent_from_child }: &Placement| {
            let Summary { extent, amount, .. } = summary_of(*child);
            let (extent, area) =
                (extent.transformed(parent_from_child), amount.area * stretch(parent_from_child));
            (extent, Volume::new(extent.into(), Amount { area, ..amount }))
        };
        let (extents, volumes): (Vec<_>, Vec<_>) =
            placements.par_iter().with_min_len(SHARE).map(place).unzip();
        let tally = || {
            let (mut counts, mut depth) = (Counts { nodes: 1, ..Counts::default() }, 0);
            let count = |placement: &Placement| {
                let (before, below) = (
                    Before { instances: counts.instances, primitives: counts.primitives() },
                    summary_of(placement.child),
                );
                (counts, depth) = (counts.plus(below.counts), depth.max(below.depth + 1));
                before
            };
            (placements.iter().map(count).collect(), counts, depth, Extent::of_all(&extents))
        };
        let plant = || like.map_or_else(|| Tree::new(&volumes), |like| like.tree.refitted(&volumes));
        let (tree, (before, counts, depth, extent)) =
            if placements.len() < 2 * SHARE { (plant(), tally()) } else { rayon::join(plant, tally) };
        let summary = Summary { extent, counts, amount: tree.amount(), depth };
        Self { placements: placements.into(), before, tree, summary }
    }
}

/// The most that a transform enlarges a square between two of the axes.
pub(super) fn stretch(transform: &DAffine3) -> f32 {
    let [x, y, z] = [transform.x_axis, transform.y_axis, transform.z_axis];
    x.cross(y).length_squared().max(y.cross(z).length_squared()).max(z.cross(x).length_squared()).sqrt()
        as f32
}
