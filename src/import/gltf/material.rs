//! glTF's materials, and the extensions to them.

use glam::{DVec3, DVec4, Vec3, Vec4};
use serde_json::Value;

use super::document::Document;
use super::json::{float, name, numbers, whole};
use super::texture;
use crate::import::builder::{Builder, Paint};
use crate::import::error::Cause;
use crate::import::text;
use crate::import::textures::{Picture, Reading, Recipe};
use crate::model::{Mapping, Physical, Slot, Workflow};
use crate::texture::Mixing;
use crate::{Blend, Material};

/// The extensions that are drawn, after `KHR_materials_`.
const EXTENSIONS: [&str; 9] = [
    "clearcoat",
    "emissive_strength",
    "ior",
    "pbrSpecularGlossiness",
    "sheen",
    "specular",
    "transmission",
    "unlit",
    "volume",
];
/// No exporter writes so many sets of texture coordinates.
const UV_SETS: usize = 16;

/// A paint, and what it needs of a primitive.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub paint: usize,
    pub is_opaque: bool,
    /// A bit for each set of texture coordinates that it reads.
    pub uv_sets: u16,
    pub needs_tangents: bool,
}

/// From glTF's linear colour to sRGB, leaving alpha alone.
pub(super) fn displayed(linear: DVec4) -> Vec4 {
    let linear = linear.as_vec4().map(|c| if c.is_nan() { 1.0 } else { c.clamp(0.0, 1.0) });
    crate::frame::displayed(linear.truncate()).min(Vec3::ONE).extend(linear.w)
}

impl Look {
    pub fn new(
        document: &Document,
        index: &Value,
        images: &[Result<Picture, Cause>],
        builder: &mut Builder,
    ) -> Self {
        let source = whole(index)
            .map_or(Ok(&Value::Null), |_| document.get("materials", index))
            .unwrap_or_else(|cause| {
                builder.warn("material", None, format_args!("{cause}, so it is plain white"));
                builder.report.undefined.push(format!("material {index}"));
                &Value::Null
            });
        let source = Source(source);
        let blend = match source.0["alphaMode"].as_str() {
            Some("MASK") => Blend::CutOut(float(&source.0["alphaCutoff"], 0.5)),
            Some("BLEND") => Blend::Alpha,
            _ => Blend::Opaque,
        };
        let ((colour, info), is_opaque) = (source.base_colour(), blend == Blend::Opaque);
        let mut find = |info: &Value, reading, is_colour| {
            whole(&info["index"])?;
            let recipe = texture::recipe(document, &info["index"], images)
                .map_err(|cause| builder.warn("texture", None, cause));
            let (mapping, mixing) =
                (texture::mapping(info), if is_colour { Mixing::AsLight } else { Mixing::AsDisplayed });
            Some((
                Recipe { reading, mixing, ..recipe.ok()? },
                Mapping { uv_set: mapping.uv_set % UV_SETS, ..mapping },
            ))
        };
        let (texture, mapping) =
            find(info, if is_opaque { Reading::Solid } else { Reading::Whole }, true).unzip();
        let map = |(slot, info, reading): (Slot, _, _)| {
            find(info, reading, slot.is_colour()).map(|(recipe, mapping)| (slot, recipe, mapping))
        };
        let maps: Vec<_> = source.maps().into_iter().filter_map(map).collect();
        let material = Material {
            name: name(source.0),
            colour: displayed(if is_opaque { colour.with_w(1.0) } else { colour }),
            mapping: mapping.unwrap_or_default(),
            blend,
            unlit: !source.extension("unlit").is_null(),
            single_sided: source.0["doubleSided"] != true,
            mixes_linearly: true,
            physical: source.physical(),
            ..Material::default()
        };
        let uv_sets = maps
            .iter()
            .map(|map| map.2)
            .chain(mapping)
            .fold(0u16, |sets, mapping| sets | 1 << mapping.uv_set);
        let needs_tangents = maps.iter().any(|map| matches!(map.0, Slot::Normal | Slot::ClearcoatNormal));
        source.warn_of_losses(uv_sets, builder);
        let paint = builder.paint(Paint { material, texture, maps, has_colour: true, has_blend: true });
        Self { paint, is_opaque, uv_sets, needs_tangents }
    }

    /// The same paint, with what either needs.
    pub fn or(self, other: Self) -> Self {
        Self {
            paint: self.paint,
            is_opaque: self.is_opaque && other.is_opaque,
            uv_sets: self.uv_sets | other.uv_sets,
            needs_tangents: self.needs_tangents || other.needs_tangents,
        }
    }
}

#[derive(Clone, Copy)]
struct Source<'a>(&'a Value);

impl<'a> Source<'a> {
    fn extension(self, name: &str) -> &'a Value {
        &self.0["extensions"][format!("KHR_materials_{name}")]
    }

    /// The factor and the texture.
    fn base_colour(self) -> (DVec4, &'a Value) {
        let metallic = &self.0["pbrMetallicRoughness"];
        let (factor, texture) = match self.extension("pbrSpecularGlossiness") {
            Value::Null => (&metallic["baseColorFactor"], &metallic["baseColorTexture"]),
            glossy => (&glossy["diffuseFactor"], &glossy["diffuseTexture"]),
        };
        (DVec4::from_array(numbers(factor, [1.0; 4])), texture)
    }

    fn physical(self) -> Physical {
        let colour = |value: &Value, absent| {
            DVec3::from_array(numbers(value, [absent; 3]))
                .as_vec3()
                .map(|part| if part > 0.0 { part.min(1e6) } else { 0.0 })
        };
        let share = |value: &Value, absent| float(value, absent).clamp(0.0, 1.0);
        let [coat, sheen, specular, volume] =
            ["clearcoat", "sheen", "specular", "volume"].map(|name| self.extension(name));
        let strength = float(&self.extension("emissive_strength")["emissiveStrength"], 1.0).clamp(0.0, 1e6);
        let physical = Physical {
            workflow: Workflow::MetallicRoughness,
            metallic: share(&self.0["pbrMetallicRoughness"]["metallicFactor"], 1.0),
            roughness: share(&self.0["pbrMetallicRoughness"]["roughnessFactor"], 1.0),
            emission: colour(&self.0["emissiveFactor"], 0.0) * strength,
            normal_scale: float(&self.0["normalTexture"]["scale"], 1.0),
            occlusion: share(&self.0["occlusionTexture"]["strength"], 1.0),
            // An index of 0 stands for infinity.
            ior: Some(float(&self.extension("ior")["ior"], 1.5))
                .filter(|&ior| ior != 0.0)
                .unwrap_or(1e3)
                .clamp(1.0, 1e3),
            specular: share(&specular["specularFactor"], 1.0),
            specular_colour: colour(&specular["specularColorFactor"], 1.0),
            clearcoat: share(&coat["clearcoatFactor"], 0.0),
            clearcoat_roughness: share(&coat["clearcoatRoughnessFactor"], 0.0),
            clearcoat_normal_scale: float(&coat["clearcoatNormalTexture"]["scale"], 1.0),
            sheen_colour: colour(&sheen["sheenColorFactor"], 0.0),
            sheen_roughness: share(&sheen["sheenRoughnessFactor"], 0.0),
            transmission: share(&self.extension("transmission")["transmissionFactor"], 0.0),
            thickness: float(&volume["thicknessFactor"], 0.0).max(0.0),
            attenuation_colour: colour(&volume["attenuationColor"], 1.0),
            attenuation_distance: float(&volume["attenuationDistance"], f32::INFINITY),
        };
        match self.extension("pbrSpecularGlossiness") {
            Value::Null => physical,
            glossy => Physical {
                workflow: Workflow::SpecularGlossiness,
                metallic: 0.0,
                roughness: share(&glossy["glossinessFactor"], 1.0),
                specular_colour: colour(&glossy["specularFactor"], 1.0),
                ..physical
            },
        }
    }

    /// Where each slot's texture would be named.
    fn maps(self) -> Vec<(Slot, &'a Value, Reading)> {
        use Reading::{Alpha, Solid};
        let [coat, sheen, specular] = ["clearcoat", "sheen", "specular"].map(|name| self.extension(name));
        let metallic = &self.0["pbrMetallicRoughness"]["metallicRoughnessTexture"];
        let mut maps = vec![
            (Slot::Normal, &self.0["normalTexture"], Solid),
            (Slot::Occlusion, &self.0["occlusionTexture"], Solid),
            (Slot::Emission, &self.0["emissiveTexture"], Solid),
            (Slot::Clearcoat, &coat["clearcoatTexture"], Solid),
            (Slot::ClearcoatRoughness, &coat["clearcoatRoughnessTexture"], Solid),
            (Slot::ClearcoatNormal, &coat["clearcoatNormalTexture"], Solid),
            (Slot::SheenColour, &sheen["sheenColorTexture"], Solid),
            (Slot::SheenRoughness, &sheen["sheenRoughnessTexture"], Alpha),
            (Slot::Transmission, &self.extension("transmission")["transmissionTexture"], Solid),
            (Slot::Thickness, &self.extension("volume")["thicknessTexture"], Solid),
        ];
        match self.extension("pbrSpecularGlossiness") {
            Value::Null => maps.extend([
                (Slot::Metallic, metallic, Solid),
                (Slot::Roughness, metallic, Solid),
                (Slot::Specular, &specular["specularTexture"], Alpha),
                (Slot::SpecularColour, &specular["specularColorTexture"], Solid),
            ]),
            glossy => maps.extend([
                (Slot::SpecularColour, &glossy["specularGlossinessTexture"], Solid),
                (Slot::Roughness, &glossy["specularGlossinessTexture"], Alpha),
            ]),
        }
        maps
    }

    fn warn_of_losses(self, uv_sets: u16, builder: &mut Builder) {
        let extensions =
            self.0["extensions"].as_object().into_iter().flat_map(|extensions| extensions.keys());
        let is_drawn =
            |name: &str| name.strip_prefix("KHR_materials_").is_some_and(|name| EXTENSIONS.contains(&name));
        let mut lost: Vec<_> = extensions
            .filter(|name| name.contains("_materials_") && !is_drawn(name))
            .map(|name| text::printable(name))
            .collect();
        lost.extend((uv_sets.count_ones() > 2).then(|| "its third set of texture coordinates".into()));
        if !lost.is_empty() {
            let message =
                format_args!("material \"{}\" is drawn without {}", name(self.0), lost.join(" and "));
            builder.warn("material feature", None, message);
        }
    }
}
