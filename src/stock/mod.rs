//! The stock shader, and the list that draws models with it.
//!
//! Shading has two steps. `surface` fetches what a pixel is made of, and `light` turns that into a
//! colour. Neither knows the other, so a new map or a new lighting model is written once.

mod diagnostic;
mod draw_list;
mod light;
mod shader;
mod surface;

pub use diagnostic::Diagnostic;
pub use draw_list::DrawList;
#[cfg(feature = "app")]
pub(crate) use light::diffuse;
pub use shader::Style;
