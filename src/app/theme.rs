//! The colours around the picture, in the window and the terminal alike.

use crate::frame::Colour;

pub const GROUND: Colour = Colour::hex(0x15181e);
pub const TEXT: Colour = Colour::hex(0xcdd2dc);
pub const ACCENT: Colour = Colour::hex(0x5ab8f0);
/// For what asks to be noticed.
pub const NOTICE: Colour = Colour::hex(0xffc857);
