//! How the stock shaders draw a model.

use std::sync::Arc;

use super::diagnostic::Diagnostic;
use super::earlier::Earlier;
use super::environment::Environment;
use crate::frame::{DrawMode, Fog};
use crate::raster::State;

/// How surfaces are lit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shading {
    /// By a light over the viewer's shoulder. It is the fastest.
    #[default]
    Simple,
    /// As glTF says, by an environment and the model's own lamps.
    Physical,
}

/// Which of a material's properties shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Channel {
    /// All, lit.
    #[default]
    All,
    /// The base colour.
    Base,
    /// White for metal.
    Metallic,
    /// White for rough.
    Roughness,
    /// The normal in view space, after its map.
    Normal,
    /// The occlusion map.
    Occlusion,
    /// The light that it gives off.
    Emission,
}

/// How to draw a model, whatever its materials.
#[derive(Clone, Debug, Default)]
pub struct Style {
    /// What surfaces show.
    pub mode: DrawMode,
    /// What to draw in place of their materials.
    pub diagnostic: Option<Diagnostic>,
    /// How they are lit.
    pub shading: Shading,
    /// The light for [`Shading::Physical`], in place of the studio.
    pub environment: Option<Arc<Environment>>,
    /// Shows one property of the materials by itself.
    pub channel: Channel,
    /// Shadows, occlusion, and what shows through glass. Without it, glass shows only the environment.
    pub earlier: Arc<Earlier>,
    /// Lights each triangle by its own plane, ignoring the mesh's normals.
    pub flat: bool,
    /// Draws the triangles' edges over the shading.
    pub edges: bool,
    /// Haze.
    pub fog: Option<Fog>,
    /// The switches for every draw. Materials decide `blend`.
    pub state: State,
}

impl Style {
    pub(super) fn environment(&self) -> Arc<Environment> {
        self.environment.clone().unwrap_or_else(Environment::studio)
    }
}
