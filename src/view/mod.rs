//! Other ways to look at a finished frame. None of them knows what drew it.

pub mod ascii;
pub mod depth;
pub mod eye_dome;
pub mod glyphs;
pub mod graph;
pub mod heat;
mod legend;
pub mod marks;
pub mod numbers;
pub mod pen;
pub mod scale;
pub mod text;
pub mod tone;

pub use legend::Legend;

/// Pixels for one thread at a time.
pub const CHUNK: usize = 1 << 16;
