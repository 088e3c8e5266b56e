//! Other ways to look at a finished frame. None of them knows what drew it.

pub mod ascii;
pub mod depth;
pub mod eye_dome;
pub mod glyphs;
pub mod graph;
pub mod heat;
pub mod marks;
pub mod numbers;
pub mod pen;
pub mod scale;
pub mod text;

use crate::frame::Colour;

/// What a view's colours mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    /// The words before and after the colours.
    pub ends: [String; 2],
    /// The colours in order.
    pub colours: Vec<Colour>,
}
