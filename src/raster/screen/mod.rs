//! How the screen is measured and cut up, which every stage must agree on.

mod extent;
mod grid;
pub(super) mod id;
mod viewport;

pub(super) use extent::Extent;
pub(super) use grid::*;
pub(super) use viewport::*;
