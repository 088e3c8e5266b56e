//! Samples that stand in for what is too fine to see.
//!
//! After Wand, Fischer, Peter, Meyer auf der Heide and Straßer, "The Randomized z-Buffer Algorithm", SIGGRAPH 2001.
//! Any branch of any node's or mesh's tree can be sampled at any [`Level`]:
//!
//! 1. `gather` collects the samples that are on `offer` below, so an instance costs no more than its samples.
//! 2. `thin` keeps a few in each cell of a grid. Together they `cover` as much as those that they stand for.
//! 3. `stand_in` makes ordinary meshes of them within the branch's `room`, which any shader can draw.
//! 4. `store` keeps all of these, within a budget, until they are next needed.

mod cover;
mod gather;
mod offer;
mod room;
mod sample;
mod shelves;
mod stand_in;
mod store;
mod thin;

pub(crate) use sample::Random;
pub(crate) use shelves::Slot;
pub(crate) use store::Store;

use super::node::Child;
use crate::mesh::Branch;

/// How far apart samples are. Each stands for `2^level` of area, in the units of what is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Level(i32);

impl Level {
    /// The coarsest level whose cells have sides of at most this area.
    #[inline(always)]
    pub fn within(area: f32) -> Self {
        Self(((area.to_bits() >> 23 & 0xff) as i32 - 127).clamp(-120, 120))
    }

    fn coarser(self, steps: i32) -> Self {
        Self((self.0 + steps).clamp(-120, 120))
    }

    fn area(self) -> f32 {
        f32::from_bits(((self.0 + 127) as u32) << 23)
    }

    fn side(self) -> f32 {
        self.area().sqrt()
    }
}

/// What samples are gathered for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Drawing,
    /// To be offered to what is above.
    Gathering,
}

/// A branch of a node's or a mesh's tree, at one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    pub child: Child,
    pub branch: Branch,
    pub level: Level,
    /// How many layers of flakes a cell keeps.
    pub layers: u8,
    /// Whether flakes will do for all that is small.
    pub is_foliage: bool,
}
