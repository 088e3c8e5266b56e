//! The commands that need no display.

mod batch;
mod bench;
mod cameras;
mod description;
mod info;
mod job;
mod outputs;
mod page;
mod reference;
mod render;
mod sheet;

pub use bench::bench;
pub use info::info;
pub use reference::{completions, manual, settings};
pub use render::render;
