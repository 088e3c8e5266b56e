//! Writing pictures to files.

mod animation;
mod destination;
mod formats;

pub use animation::Gif;
pub use destination::{Destination, check_interrupt};
pub use formats::{Format, write_depth, write_picture};
