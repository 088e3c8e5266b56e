//! The stock shaders, and the list that draws models with them.
//!
//! Shading has two steps. A `surface` fetches what a pixel is made of, and a light turns that into a
//! colour. Neither knows the other, so a new map or a new lighting model is written once.
//!
//! The simple `shader` has one texture and one fixed `light`, and is the fastest. The `physical` one has
//! all of glTF's materials, an `environment`, and what `effects` have drawn in `earlier` passes.

mod diagnostic;
mod draw_list;
mod earlier;
mod effects;
mod environment;
mod light;
mod physical;
mod shader;
mod style;
mod surface;

pub use diagnostic::Diagnostic;
pub use draw_list::DrawList;
pub use earlier::Earlier;
pub use effects::{Effects, Setup};
pub use environment::Environment;
#[cfg(feature = "app")]
pub(crate) use light::diffuse;
pub use style::{Channel, Shading, Style};
