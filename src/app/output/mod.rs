//! Writing pictures to files.

mod animation;
mod destination;
mod formats;
mod maps;
pub mod names;
pub mod palette;
mod press;
mod series;
mod target;

pub use animation::Gif;
pub use formats::{Format, picture, png, text};
pub use maps::{depth, ids, normals};
pub use press::{Encoder, Press};
pub use series::Series;
