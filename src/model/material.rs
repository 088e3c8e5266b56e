//! What a surface is made of.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::physical::{Map, Mapping, Physical, Slot};
use crate::frame::Blend;
use crate::texture::{Opacity, Texture};

/// A surface's look. Its own colours are as displayed, 0 to 1.
#[derive(Clone, Debug)]
pub struct Material {
    /// The name that its file gave it.
    pub name: String,
    /// The base colour, with straight alpha. Texture and vertex colours multiply it.
    pub colour: Vec4,
    /// Used where the mesh has texture coordinates.
    pub texture: Option<Arc<Texture>>,
    /// Where on the mesh the texture lies.
    pub mapping: Mapping,
    /// The highlight's colour.
    pub specular: Vec3,
    /// The higher, the tighter the highlight. Below 1 there is none.
    pub shininess: f32,
    /// What alpha does.
    pub blend: Blend,
    /// Shows the base colour without lighting, as lines and points with no normals always do.
    pub unlit: bool,
    /// Whether [`Cull::Auto`](crate::Cull::Auto) skips its back faces.
    pub single_sided: bool,
    /// Mixes vertex colours in linear light, as glTF asks, rather than as they are displayed.
    pub mixes_linearly: bool,
    /// What physically based shading adds to the base colour.
    pub physical: Physical,
    /// The textures that vary those factors.
    pub maps: Vec<Map>,
}

impl Material {
    /// A matt material that shows `texture` as it is, see-through where the texture is.
    pub fn textured(texture: Arc<Texture>) -> Self {
        Self {
            colour: Vec4::ONE,
            blend: Blend::needed_for(1.0, Some(&texture)),
            texture: Some(texture),
            ..Self::default()
        }
    }

    /// The map for one of its physical factors.
    pub fn map(&self, slot: Slot) -> Option<&Map> {
        self.maps.iter().rfind(|map| map.slot == slot)
    }
}

impl Blend {
    /// The cheapest way to show a texture's alpha, times a colour's.
    pub(crate) fn needed_for(alpha: f32, texture: Option<&Texture>) -> Self {
        match texture.map_or(Opacity::Opaque, Texture::opacity) {
            _ if alpha < 1.0 => Self::Alpha,
            Opacity::Opaque => Self::Opaque,
            Opacity::CutOut => Self::CutOut(0.5),
            Opacity::Translucent => Self::Alpha,
        }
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
            single_sided: false,
            mixes_linearly: false,
            mapping: Mapping::default(),
            physical: Physical::default(),
            maps: Vec::new(),
        }
    }
}
