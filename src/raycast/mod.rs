//! A world on a grid, drawn with one ray for each column of pixels.
//!
//! Walls are upright, so a whole column of the picture meets a wall at one distance, and that
//! distance gives the wall's height on screen. A frame takes three steps:
//!
//! 1. **Walk** each ray from cell to cell (`dda`), testing what stands in each (`solid`).
//! 2. **Cut** its column into spans of ceiling, wall and floor (`draw::column`). A ray carries on over
//!    a low wall, which is how towers show behind roofs.
//! 3. **Fill** the spans row by row, sixteen columns at a time (`draw::fill`), then add the walls
//!    that have holes (`draw::veils`) and the sprites.
//!
//! Every pixel gets a depth, so triangles drawn afterwards with [`Eye::clip_from_view`] are hidden by
//! the walls. Positions are in cells: `x` is the column, `y` the row, and the eye is 0.5 above
//! the player's feet.

pub(crate) mod art;
pub(crate) mod atlas;
mod dda;
mod doors;
mod draw;
mod eye;
mod generate;
mod level;
mod player;
mod quest;
mod solid;
mod things;
mod tile;
#[cfg(feature = "app")]
pub(crate) mod trace;
mod walking;

pub use draw::{Look, Surfaces, draw};
pub use eye::Eye;
pub use level::Level;
pub use player::Player;
pub use quest::Exit;

pub(crate) use level::{Plan, Sky};
pub(crate) use tile::{Block, KeyId, Role, Shape, Sprite, Tile, TileId};
