//! Questions about a model's geometry. None of them visits every instance.

mod edges;
mod health;
mod nearest;
mod search;
mod shells;
mod slice;
mod units;

pub use edges::Flaw;
pub use health::{Checkup, Health, uses};
pub use nearest::{Hit, nearest};
pub use slice::{Contour, slice};
pub use units::Units;

use crate::model::{Model, Object};

/// The runs of objects whose meshes meet without cracks.
fn surfaces(model: &Model) -> Vec<&[Object]> {
    model.objects.chunk_by(|_, next| next.continues).collect()
}
