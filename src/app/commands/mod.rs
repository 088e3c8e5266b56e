//! The commands that need no display.

mod about;
mod batch;
mod bench;
mod cameras;
mod description;
mod info;
mod job;
mod outputs;
mod page;
mod render;
mod sheet;

pub use about::{completions, manual, settings};
pub use bench::bench;
pub use info::info;
pub use render::render;
