//! What physically based shading needs to know of a material. It follows glTF 2.0 and its extensions.

use std::sync::Arc;

use glam::{Affine2, Vec3};

use crate::texture::Texture;

/// A material's physical factors. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Physical {
    /// Which of the factors say how it reflects.
    pub workflow: Workflow,
    /// From 0, a dielectric, to 1, a metal.
    pub metallic: f32,
    /// From 0, a mirror, to 1.
    pub roughness: f32,
    /// The light that it gives off.
    pub emission: Vec3,
    /// How far the normal map tilts the surface.
    pub normal_scale: f32,
    /// How much the occlusion map darkens it.
    pub occlusion: f32,
    /// The index of refraction.
    pub ior: f32,
    /// Scales a dielectric's reflection.
    pub specular: f32,
    /// Tints a dielectric's reflection, face on.
    pub specular_colour: Vec3,
    /// How much varnish there is.
    pub clearcoat: f32,
    /// The varnish's own roughness.
    pub clearcoat_roughness: f32,
    /// The same as `normal_scale`, for the varnish.
    pub clearcoat_normal_scale: f32,
    /// The colour of a cloth's fibres. Black is none.
    pub sheen_colour: Vec3,
    /// How far the fibres lie from upright.
    pub sheen_roughness: f32,
    /// How much light passes through, as through glass.
    pub transmission: f32,
    /// How far it then travels inside, in the mesh's units. At 0 the wall is thin, and bends no light.
    pub thickness: f32,
    /// What white light has become after `attenuation_distance` inside.
    pub attenuation_colour: Vec3,
    /// In the model's units.
    pub attenuation_distance: f32,
}

impl Default for Physical {
    fn default() -> Self {
        Self {
            workflow: Workflow::Highlight,
            metallic: 0.0,
            roughness: 1.0,
            emission: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion: 1.0,
            ior: 1.5,
            specular: 1.0,
            specular_colour: Vec3::ONE,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_colour: Vec3::ZERO,
            sheen_roughness: 0.0,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_colour: Vec3::ONE,
            attenuation_distance: f32::INFINITY,
        }
    }
}

/// How a material says what it reflects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workflow {
    /// Only by its highlight, from which a roughness is guessed.
    Highlight,
    /// By `metallic` and `roughness`.
    MetallicRoughness,
    /// By `specular_colour`, which is all that it reflects face on. `roughness` and its map hold glossiness.
    SpecularGlossiness,
}

/// What a map multiplies. Those of one number read the channel that glTF does, so a grey picture suits them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// Blue.
    Metallic,
    /// Green.
    Roughness,
    /// Directions from the tangent, the bitangent, which points up the picture, and the normal.
    Normal,
    /// Red.
    Occlusion,
    /// A colour, as displayed.
    Emission,
    /// Red.
    Specular,
    /// A colour, as displayed.
    SpecularColour,
    /// Red.
    Clearcoat,
    /// Green.
    ClearcoatRoughness,
    /// As `Normal`.
    ClearcoatNormal,
    /// A colour, as displayed.
    SheenColour,
    /// Red.
    SheenRoughness,
    /// Red.
    Transmission,
    /// Green.
    Thickness,
}

impl Slot {
    pub(crate) const COUNT: usize = Self::Thickness as usize + 1;

    /// Whether its map holds colours as displayed, rather than numbers.
    pub fn is_colour(self) -> bool {
        matches!(self, Self::Emission | Self::SpecularColour | Self::SheenColour)
    }
}

/// How a mesh's texture coordinates reach a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mapping {
    /// 0 for the mesh's `uvs`, and from 1 on for its `more_uvs`.
    pub uv_set: usize,
    /// Moves, turns and scales them.
    pub texture_from_uv: Affine2,
}

/// A texture that varies one of a material's physical factors.
#[derive(Clone, Debug)]
pub struct Map {
    /// Which.
    pub slot: Slot,
    /// Maps that share a texture and a mapping are sampled once.
    pub texture: Arc<Texture>,
    /// Where on the mesh it lies.
    pub mapping: Mapping,
}

/// Another choice of materials for some of a model's meshes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    /// What its file calls it.
    pub name: String,
    /// Pairs of a mesh's number and a material's, for [`Model::set_material`](super::Model::set_material).
    pub materials: Vec<(usize, usize)>,
}
