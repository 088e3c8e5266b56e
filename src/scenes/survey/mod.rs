//! Questions about a model's geometry. None of them visits every instance.

mod edges;
mod health;
mod nearest;
mod search;
mod slice;
mod units;

pub use edges::Flaw;
pub use health::{Checkup, Health, uses};
pub use nearest::{Hit, nearest};
pub use slice::{Contour, slice};
pub use units::Units;
