//! What the user is doing, with no trace of the window or terminal that it came from.

use glam::Vec2;

/// The controls during one frame. Held keys are -1, 0 or 1 on each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// D and A as `x`, W and S as `y`.
    pub walk: Vec2,
    /// E and Q.
    pub rise: f32,
    /// The right and left arrows as `x`, up and down as `y`.
    pub look: Vec2,
    /// Whether Shift is held.
    pub run: bool,
    /// How far the left button dragged, rightward and downward, in frame heights.
    pub drag: Vec2,
    /// The same for the right button, or the left with Shift.
    pub pan: Vec2,
    /// Notches of the wheel, away from the user.
    pub zoom: f32,
    /// Whether the reset key was pressed.
    pub reset: bool,
    /// Whether the left button was pressed and let go in one place.
    pub click: bool,
    /// Whether that has just happened for the second time.
    pub double_click: bool,
    /// Where the pointer was for the wheel or a click.
    pub pointer: Option<Spot>,
}

/// A place in the last picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// From 0 to 1, across and down.
    pub place: Vec2,
    /// How far along the view axis whatever shows there is, or infinity.
    pub distance: f32,
}
