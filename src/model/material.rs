//! What a surface is made of.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::raster::Blend;
use crate::texture::{Opacity, Texture};

/// A surface's look under the stock lighting. Colours are as displayed, 0 to 1.
#[derive(Clone, Debug)]
pub struct Material {
    /// The name that its file gave it.
    pub name: String,
    /// The base colour, with straight alpha. Texture and vertex colours multiply it.
    pub colour: Vec4,
    /// Used where the mesh has texture coordinates.
    pub texture: Option<Arc<Texture>>,
    /// The highlight's colour.
    pub specular: Vec3,
    /// The higher, the tighter the highlight. Below 1 there is none.
    pub shininess: f32,
    /// What alpha does.
    pub blend: Blend,
    /// Shows the base colour without lighting, as meshes with no normals always do.
    pub unlit: bool,
}

impl Material {
    /// A matt material that shows `texture` as it is, see-through where the texture is.
    pub fn textured(texture: Arc<Texture>) -> Self {
        let blend = match texture.opacity() {
            Opacity::Opaque => Blend::Opaque,
            Opacity::CutOut => Blend::CutOut(0.5),
            Opacity::Translucent => Blend::Alpha,
        };
        Self { colour: Vec4::ONE, texture: Some(texture), blend, ..Self::default() }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            colour: Vec4::new(0.8, 0.8, 0.8, 1.0),
            texture: None,
            specular: Vec3::ZERO,
            shininess: 0.0,
            blend: Blend::Opaque,
            unlit: false,
        }
    }
}
