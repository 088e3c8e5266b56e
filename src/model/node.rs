//! Placing things relative to one another.

use glam::Mat4;

/// A place in a hierarchy. Moving a node moves everything below it.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Where this node stands in its parent.
    pub parent_from_node: Mat4,
    /// What is drawn here, as indices into [`Model::parts`](super::Model::parts).
    pub parts: Vec<usize>,
    /// The nodes that move with this one.
    pub children: Vec<Node>,
}

impl Node {
    /// Calls `visit` with every part at or below this node, and the matrix that places it.
    pub fn walk(&self, world_from_parent: Mat4, visit: &mut impl FnMut(usize, Mat4)) {
        let world_from_node = world_from_parent * self.parent_from_node;
        self.parts.iter().for_each(|&part| visit(part, world_from_node));
        self.children.iter().for_each(|child| child.walk(world_from_node, visit));
    }
}
