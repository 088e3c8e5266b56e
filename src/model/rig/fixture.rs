//! Lamps and cameras.

use glam::Vec3;

/// Something that stands on a joint, facing along its -Z with +Y up.
#[derive(Clone, Debug, PartialEq)]
pub struct Mount<T> {
    /// What its file calls it.
    pub name: String,
    /// The joint's number.
    pub joint: usize,
    /// What it is.
    pub fixture: T,
}

/// A light of no size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// Where it shines.
    pub kind: LampKind,
    /// Linear colour times intensity: lux from a sun, and candela from the others.
    pub colour: Vec3,
    /// The distance at which it has faded out.
    pub range: f32,
}

/// Where a lamp shines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LampKind {
    /// One way, from far off.
    Sun,
    /// All round.
    Bulb,
    /// In a cone that fades between two angles from its axis, in radians.
    Spot(f32, f32),
}

/// How much a camera sees from top to bottom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// An angle, in degrees.
    Perspective(f32),
    /// A length.
    Parallel(f32),
}
