//! A fast CPU rasterizer.

#![warn(missing_docs)]

#[cfg(feature = "app")]
pub mod app;
mod frame;
#[cfg(feature = "import")]
pub mod import;
pub mod lanes;
mod model;
mod raster;
#[cfg(feature = "import")]
pub mod raycast;
#[cfg(feature = "app")]
pub mod scenes;
mod texture;
#[cfg(feature = "app")]
mod view;

pub use frame::{Colour, DepthScale, Fragment, Frame, MAX_SIDE, NotAColour, Probe, Source, Target};
pub use glam;
pub use model::{
    Bounds, Camera, DrawList, DrawMode, Fog, Material, Model, Node, Outline, Part, Style, View, shapes,
};
pub use raster::{
    Blend, Cull, Draw, Fill, Geometry, Interpolation, MAX_VARYINGS, Mesh, Pass, PerPixel, Pixel, Renderer,
    Samples, Shader, State, Surface, Topology, Varyings, Vertex,
};
pub use texture::{DepthTexture, Opacity, Texture, Wrap};

/// Everything that a shader needs: `use zview::prelude::*`.
pub mod prelude {
    pub use crate::lanes::prelude::*;
    pub use crate::lanes::{Float, Mask, Vec2, Vec3, Vec4, cos, log2, mix, pow, saturate, sin, smoothstep};
    pub use crate::{Pixel, Shader, Vertex, glam};
}
