//! A depth buffer as graphics cards long had it: so many whole steps between a near and a far plane.
//!
//! This is for perspective only. The steps are even in `1 / z`, so most of them lie close to the eye.

use glam::Vec4;

use super::face::Face;
use crate::model::View;
use crate::scenes::Setting;
use crate::view::depth::rounded;

/// With this many bits, the buffer holds the usual floating-point numbers.
const ALL_BITS: u32 = 32;

#[derive(Clone, Copy, PartialEq)]
pub struct Precision {
    near: f32,
    far: f32,
    bits: u32,
}

impl Default for Precision {
    fn default() -> Self {
        Self { near: 0.01, far: 1000.0, bits: ALL_BITS }
    }
}

impl Precision {
    pub fn settings(&mut self) -> [Setting<'_>; 3] {
        [
            Setting::number("near", &mut self.near, 0.01..=15.0, "Cut away what is nearer").logarithmic(),
            Setting::number("far", &mut self.far, 1.0..=1000.0, "Cut away what is farther").logarithmic(),
            Setting::count("depth-bits", &mut self.bits, 4..=ALL_BITS, "The bits of each stored depth"),
        ]
        .map(Setting::minor)
    }

    /// The near plane's distance, once these planes have taken the place of the camera's own.
    pub(super) fn near(&self) -> Option<f32> {
        (*self != Self::default()).then_some(self.near)
    }

    /// Moves the near plane, which is where the clip position's `z` is 0.
    pub(super) fn narrow(&self, view: View) -> View {
        let Some(near) = self.near() else { return view };
        let mut rows = view.clip_from_view.transpose();
        rows.z_axis = rows.w_axis - Vec4::W * near;
        View { clip_from_view: rows.transpose(), ..view }
    }

    /// The nearness that the buffer can hold, unless this one is beyond the far plane.
    pub(super) fn store(&self, nearness: f32) -> Option<f32> {
        if self.near().is_some() && nearness * self.far < 1.0 {
            return None;
        }
        let Some(step) = self.step() else { return Some(nearness) };
        let farthest = 1.0 / f64::from(self.far);
        Some((farthest + ((f64::from(nearness) - farthest) / step).round() * step) as f32)
    }

    /// How coarse the buffer is where the faces are.
    pub(super) fn describe(&self, faces: &[Face]) -> Option<String> {
        let distance = faces.iter().map(Face::distance).min_by(f32::total_cmp)?;
        let depth = rounded(self.step()? as f32 * distance * distance);
        Some(format!("{} bits: at distance {}, one step is {depth} deep", self.bits, rounded(distance)))
    }

    /// The nearness between one whole number and the next.
    fn step(&self) -> Option<f64> {
        let range = 1.0 / f64::from(self.near) - 1.0 / f64::from(self.far);
        (self.bits < ALL_BITS && range > 0.0).then(|| range / f64::from((1u32 << self.bits) - 1))
    }
}
