//! The kinds of cell.

use glam::Vec2;

use super::atlas::Slot;

/// A tile's place in its level's list.
pub(crate) type TileId = u16;

/// A key's place in its level's list of names.
pub(crate) type KeyId = u16;

/// Everything about one kind of cell. The default is the outside: all sky, and closed to the player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tile {
    /// `None` is a hole in the world.
    pub floor: Option<Slot>,
    /// `None` is the sky.
    pub ceiling: Option<Slot>,
    pub block: Option<Block>,
    pub sprite: Option<Sprite>,
    /// The radius of a round obstacle in the middle, which stops the player but not rays.
    pub obstacle: Option<f32>,
}

/// What stops rays: a wall, half a wall or a door.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Block {
    pub shape: Shape,
    pub height: f32,
    /// The textures of the sides that face north, south, west and east.
    pub faces: [Slot; 4],
    pub top: Slot,
    /// How many cells one copy of a side's texture covers, across and up.
    pub scale: f32,
    /// The key without which a door stays shut.
    pub lock: Option<KeyId>,
}

impl Block {
    pub const MAX_HEIGHT: f32 = 64.0;

    /// A plain wall, one cell high.
    pub fn wall(texture: Slot) -> Self {
        Self { shape: Shape::Square, height: 1.0, faces: [texture; 4], top: texture, scale: 1.0, lock: None }
    }
}

/// A block seen from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Square,
    /// The half of the cell around one corner, given as -1 or 1 on each axis.
    Corner(Vec2),
    /// A sliding panel through the middle.
    Door,
}

/// A picture in the middle of a cell that always faces the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sprite {
    pub texture: Slot,
    /// Its longer side.
    pub size: f32,
    /// The height of its bottom edge.
    pub lift: f32,
    pub role: Role,
}

impl Sprite {
    /// Scenery that stands on the floor.
    pub fn standing(texture: Slot, size: f32) -> Self {
        Self { texture, size, lift: 0.0, role: Role::Scenery }
    }
}

/// What a sprite does when the player comes to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Scenery,
    Treasure,
    Key(KeyId),
    /// With the place of its next level in the file's list, if it has one.
    Exit(Option<u16>),
}
