//! Writing pictures to files.

mod animation;
mod destination;
mod formats;
mod names;
mod series;
mod target;

pub use animation::Gif;
pub use destination::Destination;
pub use formats::{Format, write_depth, write_picture};
pub use series::Series;
