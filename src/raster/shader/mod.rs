//! The two stages that you write, and what runs them.

mod closure;
mod interpolate;
mod jobs;
mod pixel;
mod pixels;
mod program;
mod stages;
mod varyings;
mod vertex;

pub use closure::{PerPixel, Surface};
pub(super) use interpolate::Corners;
pub use interpolate::Interpolation;
pub(super) use jobs::{Answer, Jobs};
pub use pixel::Pixel;
pub use pixels::{Held, Pixels, Shade, Stretch};
pub(crate) use program::Program;
pub(super) use program::{ClipPositions, Output, Placed, Shading, Side};
pub use stages::Shader;
pub use varyings::{MAX_VARYINGS, Varyings};
pub use vertex::{InView, Vertex};
