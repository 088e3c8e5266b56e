//! The commands that need no display.

mod bench;
mod info;
mod job;
mod outputs;
mod page;
mod reference;
mod render;

pub use bench::bench;
pub use info::info;
pub use reference::{completions, manual, settings};
pub use render::render;
