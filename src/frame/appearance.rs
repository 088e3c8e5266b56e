//! The ways to show a surface that triangles and rays share.

use std::ops::{Add, Div, Mul};

use super::Colour;

/// The wireframe's lines, and the surface between them.
pub(crate) const WIRE: Colour = Colour::hex(0x8fe3ff);
pub(crate) const WIRE_GROUND: Colour = Colour::hex(0x0e1620);

/// What a surface shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DrawMode {
    /// Its material, lit.
    #[default]
    Shaded,
    /// Its edges.
    Wireframe,
    /// Its normal in view space, as red, green and blue.
    Normals,
}

/// Haze that hides what is far away. It needs a perspective projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// What everything fades to.
    pub colour: glam::Vec3,
    /// A surface at distance `d` keeps `1 / (1 + (d * density)^2)` of its colour.
    pub density: f32,
}

impl Fog {
    /// How much of a surface at this distance shows, for one number or for lanes.
    #[inline(always)]
    pub fn clarity<T>(&self, distance: T) -> T
    where
        T: Copy + Mul<Output = T> + Mul<f32, Output = T> + Add<f32, Output = T>,
        f32: Div<T, Output = T>,
    {
        let thickness = distance * self.density;
        1.0 / (thickness * thickness + 1.0)
    }
}

/// A unit normal as red, green and blue, for one vector or for lanes.
#[inline(always)]
pub(crate) fn normal_colour<V: Mul<f32, Output = V> + Add<f32, Output = V>>(normal: V) -> V {
    normal * 0.5 + 0.5
}
