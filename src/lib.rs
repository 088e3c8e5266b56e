//! A fast CPU rasterizer: tiled, threaded, and vectorised for whatever processor it finds.
//!
//! ```
//! use zview::glam::{Mat4, vec3, vec4};
//! use zview::{Colour, Draw, Frame, Geometry, Mesh, Pass, PerPixel, Renderer};
//!
//! let positions = vec![vec3(-0.8, -0.8, 0.0), vec3(0.8, -0.8, 0.0), vec3(0.0, 0.8, 0.0)];
//! let mesh = Mesh::new(&Geometry { positions, ..Geometry::default() });
//! let orange = PerPixel::new(Mat4::IDENTITY, |_| vec4(1.0, 0.6, 0.0, 1.0));
//!
//! let mut frame = Frame::new(640, 480);
//! Renderer::new().render(&mut frame, &Pass::default(), &[Draw::new(&mesh, &orange)]);
//! assert_eq!(frame.pixel(320, 240).unwrap().0, Colour::hex(0xff9900));
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Write a shader that runs at full speed | [`Shader`] and [`prelude`] |
//! | Blend, cull, or switch off the depth test | [`State`] |
//! | Multisample, or draw over an earlier pass | [`Pass`] |
//! | Draw into buffers of your own | [`Target`] |
//! | Use the stock lighting | [`Model`], [`Camera`] and [`DrawList`] |
//! | Instance, move or hide meshes | [`Model`] and [`model::Pose`] |
//! | Learn how it works | [`mod@reference`], then [`raster`] |
//! | Sample a picture, or an earlier pass's depth | [`Texture`] and [`DepthTexture`] |
//!
//! The `import` feature adds file readers and the raycaster, and `app` the window and the terminal.
//! Build with optimisation: SIMD is very slow without it.

#![warn(missing_docs)]

#[cfg(feature = "app")]
pub mod app;
pub mod frame;
#[cfg(feature = "import")]
pub mod import;
pub mod lanes;
pub mod mesh;
pub mod model;
mod pages;
pub mod raster;
#[cfg(feature = "import")]
pub mod raycast;
pub mod reference;
pub mod scanline;
#[cfg(feature = "app")]
pub mod scenes;
pub mod stock;
pub mod texture;
#[cfg(feature = "app")]
mod view;

// What nearly every program needs. The rest is in these modules.
pub use frame::{Blend, Colour, Frame, Target};
pub use glam;
pub use mesh::{Bounds, Geometry, Mesh, Topology};
pub use model::{Camera, Material, Model, Part, View, shapes};
pub use raster::{Cull, Draw, Interpolation, Pass, PerPixel, Renderer, Samples, Shader, State, Varyings};
pub use stock::{DrawList, Style};
pub use texture::{DepthTexture, Texture, Wrap};

/// Everything that a shader needs: `use zview::prelude::*`.
pub mod prelude {
    pub use crate::lanes::prelude::*;
    pub use crate::lanes::{
        Float, Mask, Vec2, Vec3, Vec4, cos, log2, mix, pow, saturate, select, sin, smoothstep,
    };
    pub use crate::raster::{Pixel, Shader, Vertex};
    pub use glam;
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
