//! The player: a circle on the floor.

use glam::Vec2;

/// Where the player stands and looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Player {
    /// The column and row, in cells.
    pub position: Vec2,
    /// In degrees: 0 faces +x and 90 faces +y.
    pub direction: f32,
}

impl Player {
    /// How near the player's middle can come to a wall.
    pub const RADIUS: f32 = 0.22;

    /// The highest ledge that the player can step up.
    pub const STEP: f32 = 0.3;

    /// A player in the middle of a cell.
    pub(crate) fn in_cell(column: usize, row: usize, direction: f32) -> Self {
        Self { position: Vec2::new(column as f32, row as f32) + 0.5, direction }
    }

    /// Whether feet at one height can step onto another.
    pub(super) fn can_step(feet: f32, height: f32) -> bool {
        // Heights such as 0.6 and 0.9 are a step apart only roughly.
        height <= feet + Self::STEP + 1e-4
    }

    /// The way that the player faces. Its `perp()` is to the right.
    pub fn forward(&self) -> Vec2 {
        Vec2::from_angle(self.direction.to_radians())
    }
}
