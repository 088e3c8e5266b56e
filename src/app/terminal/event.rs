//! What a terminal can tell of.

use crate::app::session::Key;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Key {
        key: Key,
        stroke: Stroke,
        shift: bool,
    },
    /// The column and row count from 0.
    Mouse {
        gesture: Gesture,
        cell: (u16, u16),
        shift: bool,
    },
    Answer(Answer),
    FocusChanged,
    Interrupt,
    Suspend,
}

/// What a terminal says when it is asked. Sizes are a width and a height in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Kitty,
    Attributes { has_sixel: bool },
    Cell(u16, u16),
    SixelSize(u16, u16),
    SixelColours(u16),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    Press,
    Repeat,
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    LeftDown,
    OtherDown,
    Up,
    Move,
    Wheel(f32),
}
