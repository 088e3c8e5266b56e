//! What a level file holds.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec2;

use crate::Model;
use crate::import::resolver::Resolver;
use crate::raycast::Level;

/// A level, and the models that stand in it.
#[derive(Clone, Debug)]
pub struct LevelFile {
    /// The walls, floors and sprites.
    pub level: Level,
    /// The models.
    pub stands: Vec<Stand>,
    /// Where its exits lead.
    pub next: Vec<Next>,
}

impl From<Level> for LevelFile {
    fn from(level: Level) -> Self {
        Self { level, stands: Vec::new(), next: Vec::new() }
    }
}

/// What comes after an exit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Next {
    /// A generated maze.
    Maze,
    /// Another file.
    File(Link),
}

/// A level that another names. It is read only when it is wanted, so levels may lead in a circle.
#[derive(Clone, Debug)]
pub struct Link {
    pub(super) name: String,
    pub(super) named_in: PathBuf,
    /// Keeps the rules under which the first level was read.
    pub(super) resolver: Resolver,
}

/// A model that a level can show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Prop {
    /// The demo's cube.
    Cube,
    /// The demo's orbiting pair.
    Pyramids,
    /// From a file, with the box around it.
    File(Arc<Model>, crate::Bounds),
}

/// A model's place in a level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stand {
    /// What stands here.
    pub prop: Prop,
    /// The middle of its cell.
    pub position: Vec2,
    /// The length of its longest side.
    pub size: f32,
    /// The height of its lowest point.
    pub lift: f32,
    /// Degrees counter-clockwise from above.
    pub turn: f32,
    /// Degrees a second.
    pub spin: f32,
}
