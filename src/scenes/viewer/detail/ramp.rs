//! Colouring a model by height or by intensity.

use glam::DAffine3;

use crate::frame::Colour;
use crate::lanes::vectorized;
use crate::model::Model;
use crate::prelude::*;
use crate::scenes::viewer::Subject;
use crate::view::Legend;

/// From low to high, growing evenly lighter.
const HEIGHTS: [u32; 5] = [0x3b3a9c, 0x2a7fb8, 0x2fb58c, 0xa5d64c, 0xfff2a0];
const INTENSITIES: [u32; 5] = [0x38286e, 0x8c3a8c, 0xd9576a, 0xfa9e50, 0xfff6c0];

pub(super) struct Ramp {
    stops: [glam::Vec3; 5],
    /// Takes a position in view space to its place on the ramp. Without it, intensity is the place.
    place_from_view: Option<glam::Vec4>,
    pub legend: Legend,
}

impl Ramp {
    pub fn by_height(subject: &Subject, view_from_model: &DAffine3) -> Self {
        let (bounds, world_from_model) = (subject.outline.bounds, subject.up.rotation());
        let (low, span) = (f64::from(bounds.min.y), f64::from(bounds.size().y));
        let height_from_view = glam::DMat4::from(world_from_model * view_from_model.inverse()).row(1);
        let place_from_view = (height_from_view - glam::DVec4::W * low) / if span > 0.0 { span } else { 1.0 };
        let in_file = low + world_from_model.transform_vector3(subject.model.origin).y;
        let decimals = if span > 0.0 { (2.0 - span.log10().floor()).clamp(0.0, 9.0) as usize } else { 2 };
        let unit = subject.model.unit.map_or(String::new(), |unit| format!(" {unit}"));
        let ends = [format!("height {in_file:.decimals$}"), format!("{:.decimals$}{unit}", in_file + span)];
        Self::new(HEIGHTS, Some(place_from_view.as_vec4()), ends)
    }

    /// If the model has intensities.
    pub fn by_intensity(model: &Model) -> Option<Self> {
        let has_intensities = model.parts().any(|(mesh, _)| mesh.has_intensities());
        has_intensities.then(|| Self::new(INTENSITIES, None, ["intensity: weak".into(), "strong".into()]))
    }

    fn new(stops: [u32; 5], place_from_view: Option<glam::Vec4>, ends: [String; 2]) -> Self {
        let stops = stops.map(|stop| Colour::hex(stop).rgb());
        let colours = vectorized!(simd => {
            *crate::lanes::pack(along(&stops, Float::from_fn(simd, |step| step as f32 / 15.0)))
        });
        Self { stops, place_from_view, legend: Legend { ends, colours: colours.map(Colour).into() } }
    }
}

#[inline(always)]
fn along<S: Simd>(stops: &[glam::Vec3; 5], place: Float<S>) -> Vec4<S> {
    let mut colour = Vec3::splat(place.simd, stops[0]);
    for (index, &stop) in stops[1..].iter().enumerate() {
        colour = mix(colour, stop, saturate(place * 4.0 - index as f32));
    }
    colour.extend(1.0)
}

impl Shader for Ramp {
    type Varyings<S: Simd> = Float<S>;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Float<S>) {
        let in_view = vertex.in_view.positions * vertex.position.extend(1.0);
        match self.place_from_view {
            Some(place_from_view) => (in_view, in_view.dot(place_from_view)),
            None => (in_view, vertex.intensity()),
        }
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Float<S>>) -> Vec4<S> {
        along(&self.stops, pixel.varyings)
    }

    fn uses_only_varyings(&self) -> bool {
        true
    }
}
