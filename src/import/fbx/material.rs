//! Materials. ufbx brings each program's physical shaders into one form.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{Affine2, DAffine2, Vec3};
use ufbx::{MaterialMap, ShaderType, WrapMode};

use super::convert::{colour, number};
use crate::frame::{displayed, linear};
use crate::import::builder::{Builder, Paint};
use crate::import::text;
use crate::import::textures::{Picture, Reading, Recipe};
use crate::model::{Mapping, Physical, Slot, Workflow};
use crate::{Material, Wrap};

/// A paint, and what it needs of a mesh.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub paint: usize,
    pub is_textured: bool,
    /// How many sets of texture coordinates.
    pub uv_sets: usize,
}

#[derive(Default)]
pub(super) struct Palette {
    /// Textures name their coordinates, so a look is known by its material and by a mesh's names for those.
    looks: HashMap<(Option<usize>, Vec<String>), Look>,
    /// By the name of their file.
    pictures: HashMap<String, Option<Picture>>,
}

impl Palette {
    pub fn look(
        &mut self,
        material: Option<&ufbx::Material>,
        mesh: &ufbx::Mesh,
        builder: &mut Builder,
    ) -> Look {
        let names: Vec<String> = mesh.uv_sets.iter().map(|set| set.name.to_string()).collect();
        let key = (material.map(|material| number(&material.element)), names);
        if let Some(&known) = self.looks.get(&key) {
            return known;
        }
        let paint = material.map(|material| self.paint(material, &key.1, builder)).unwrap_or_default();
        let last_set =
            paint.maps.iter().map(|map| map.2.uv_set).fold(paint.material.mapping.uv_set, usize::max);
        let is_textured = paint.texture.is_some();
        *self.looks.entry(key).or_insert(Look {
            paint: builder.paint(paint),
            is_textured,
            uv_sets: last_set + 1,
        })
    }

    fn paint(&mut self, source: &ufbx::Material, uv_sets: &[String], builder: &mut Builder) -> Paint {
        let (pbr, fbx) = (&source.pbr, &source.fbx);
        let is_physical = source.features.pbr.enabled || source.shader_type == ShaderType::BlenderPhong;
        let mut find = |map: &MaterialMap, reading| self.texture(map, reading, uv_sets, builder);
        let base =
            [&pbr.base_color, &fbx.diffuse_color].into_iter().find_map(|map| find(map, Reading::Whole));
        let mask = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor]
            .into_iter()
            .find_map(|map| find(map, Reading::Whole));
        let maps = maps(source, is_physical).into_iter().filter_map(|(slot, map, reading)| {
            find(map, reading).map(|(recipe, mapping)| (slot, recipe, mapping))
        });
        let mut maps: Vec<_> = maps.collect();
        maps.dedup_by_key(|map| map.0);
        warn_of_losses(source, is_physical, builder);
        let has = |slot| maps.iter().any(|map| map.0 == slot);

        // A texture takes its value's place. Physical shaders' colours are linear, and the others' as displayed.
        let tint =
            if base.is_some() { Vec3::ONE } else { rgb(&pbr.base_color, 0.8) * share(&pbr.base_factor, 1.0) };
        let glow = match pbr.emission_color.texture {
            // Without its picture, all of it would glow.
            Some(_) => Vec3::splat(has(Slot::Emission).into()),
            None => rgb(&pbr.emission_color, 0.0),
        };
        let strength = value(&pbr.emission_factor).unwrap_or(1.0).clamp(0.0, 1e6);
        let mut physical = if is_physical { physical(source, has) } else { Physical::default() };
        physical.emission = if is_physical { glow } else { linear(glow) } * strength;
        let material = Material {
            name: text::printable(&source.element.name),
            colour: if is_physical { displayed(tint) } else { tint }.extend(if mask.is_some() {
                1.0
            } else {
                opacity(source)
            }),
            mapping: base.or(mask).map(|found| found.1).unwrap_or_default(),
            specular: if is_physical {
                Vec3::ZERO
            } else {
                rgb(&fbx.specular_color, 0.0) * share(&fbx.specular_factor, 1.0)
            },
            shininess: value(&fbx.specular_exponent).unwrap_or(0.0).clamp(0.0, 1e4),
            unlit: source.features.unlit.enabled,
            physical,
            ..Material::default()
        };
        let [colour, alpha] = [base, mask].map(|found| found.and_then(|found| found.0.colour));
        // A picture named for both brings its own alpha.
        let texture =
            base.or(mask).map(|found| Recipe { colour, mask: alpha.filter(|_| alpha != colour), ..found.0 });
        Paint { material, texture, maps, has_colour: pbr.base_color.has_value, has_blend: false }
    }

    fn texture(
        &mut self,
        map: &MaterialMap,
        reading: Reading,
        uv_sets: &[String],
        builder: &mut Builder,
    ) -> Option<(Recipe, Mapping)> {
        let texture = map.texture.as_ref().filter(|_| map.texture_enabled)?.file_textures.first()?;
        let wrap = [texture.wrap_u, texture.wrap_v]
            .map(|mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        // Whatever ufbx calls it, a scale of 2 is meant to repeat the picture twice.
        let m = &texture.texture_to_uv;
        let moved = DAffine2::from_cols_array(&[m.m00, m.m10, m.m01, m.m11, m.m03, m.m13]).as_affine2();
        let mapping = Mapping {
            uv_set: uv_sets.iter().position(|name| texture.uv_set == name.as_str()).unwrap_or(0),
            texture_from_uv: if moved.is_finite() { moved } else { Affine2::IDENTITY },
        };
        Some((
            Recipe { colour: Some(self.picture(texture, builder)?), reading, wrap, ..Recipe::default() },
            mapping,
        ))
    }

    fn picture(&mut self, texture: &ufbx::Texture, builder: &mut Builder) -> Option<Picture> {
        let name = [&texture.relative_filename, &texture.absolute_filename]
            .into_iter()
            .find(|name| !name.is_empty());
        // Only one of the textures that share a file may hold its contents.
        let shared =
            texture.element.scene.texture_files.get(texture.file_index as usize).map(|file| &file.content);
        let content = [&texture.content].into_iter().chain(shared).find(|content| !content.is_empty());
        let name: &str = name.or(content.map(|_| &texture.element.name))?;
        let key = content.map_or_else(|| name.to_owned(), |content| format!("\0{:p}", content.as_ptr()));
        *self.pictures.entry(key).or_insert_with(|| match content {
            Some(content) => {
                Some(builder.pictures.embedded(name.into(), Arc::new(content.to_vec()), 0..content.len()))
            }
            None => builder.find_picture(name, builder.path, None),
        })
    }
}

fn warn_of_losses(source: &ufbx::Material, is_physical: bool, builder: &mut Builder) {
    let (pbr, fbx) = (&source.pbr, &source.fbx);
    let mut maps = vec![("displacement", &fbx.displacement), ("reflection", &fbx.reflection_color)];
    maps.extend(if is_physical {
        [("sheen", &pbr.sheen_color), ("subsurface", &pbr.subsurface_color)]
    } else {
        [("specular", &fbx.specular_color), ("shininess", &fbx.specular_exponent)]
    });
    if let Some((kind, _)) = maps.iter().find(|(_, map)| map.texture.is_some() && map.texture_enabled) {
        let name = text::printable(&source.element.name);
        builder.warn(
            "material feature",
            None,
            format_args!("material \"{name}\" is drawn without its {kind} map"),
        );
    }
}

fn value(map: &MaterialMap) -> Option<f32> {
    Some(map.value_vec4.x as f32).filter(|value| map.has_value && value.is_finite())
}

fn share(map: &MaterialMap, absent: f32) -> f32 {
    value(map).unwrap_or(absent).clamp(0.0, 1.0)
}

fn rgb(map: &MaterialMap, absent: f32) -> Vec3 {
    let given =
        Some(colour(map.value_vec4).truncate().as_vec3()).filter(|rgb| map.has_value && rgb.is_finite());
    given.unwrap_or(Vec3::splat(absent)).clamp(Vec3::ZERO, Vec3::ONE)
}

/// Programs disagree on how the colour and the factor of transparency combine, but most also write the result.
fn opacity(source: &ufbx::Material) -> f32 {
    let stated = source.element.props.find_prop("Opacity").map(|found| found.value_vec4.x as f32);
    let clearness = rgb(&source.fbx.transparency_color, 1.0).element_sum() / 3.0
        * share(&source.fbx.transparency_factor, 0.0);
    let given = value(&source.pbr.opacity).or(stated).filter(|opacity| opacity.is_finite());
    given.unwrap_or(if clearness < 1.0 { 1.0 - clearness } else { 1.0 }).clamp(0.0, 1.0)
}

/// Where two fill one slot, the first wins.
fn maps(source: &ufbx::Material, is_physical: bool) -> Vec<(Slot, &MaterialMap, Reading)> {
    let (pbr, is_glossy) = (&source.pbr, source.shader_type == ShaderType::E3DsMaxPbrSpecGloss);
    let mut maps = vec![
        (Slot::Normal, &pbr.normal_map, Reading::Bumps),
        (Slot::Normal, &source.fbx.normal_map, Reading::Bumps),
        (Slot::Normal, &source.fbx.bump, Reading::Bumps),
        (Slot::Emission, &pbr.emission_color, Reading::Solid),
    ];
    if is_physical {
        let [rough, glossy] =
            if is_glossy { [Reading::Inverse, Reading::Solid] } else { [Reading::Solid, Reading::Inverse] };
        maps.extend([
            (Slot::Roughness, &pbr.roughness, rough),
            (Slot::Roughness, &pbr.glossiness, glossy),
            (Slot::Metallic, &pbr.metalness, Reading::Solid),
            (Slot::Occlusion, &pbr.ambient_occlusion, Reading::Solid),
            (Slot::SpecularColour, &pbr.specular_color, Reading::Solid),
            (Slot::Clearcoat, &pbr.coat_factor, Reading::Solid),
            (Slot::ClearcoatRoughness, &pbr.coat_roughness, Reading::Solid),
            (Slot::Transmission, &pbr.transmission_factor, Reading::Solid),
        ]);
    }
    maps
}

/// `has` says which slots have a map.
fn physical(source: &ufbx::Material, has: impl Fn(Slot) -> bool) -> Physical {
    let (pbr, is_glossy) = (&source.pbr, source.shader_type == ShaderType::E3DsMaxPbrSpecGloss);
    let factor = |slot, map, absent| if has(slot) { 1.0 } else { share(map, absent) };
    Physical {
        workflow: if is_glossy { Workflow::SpecularGlossiness } else { Workflow::MetallicRoughness },
        metallic: factor(Slot::Metallic, &pbr.metalness, 0.0),
        roughness: factor(Slot::Roughness, if is_glossy { &pbr.glossiness } else { &pbr.roughness }, 0.5),
        ior: value(&pbr.specular_ior).filter(|ior| (1.0..10.0).contains(ior)).unwrap_or(1.5),
        specular: share(&pbr.specular_factor, 1.0),
        specular_colour: if has(Slot::SpecularColour) { Vec3::ONE } else { rgb(&pbr.specular_color, 1.0) },
        clearcoat: factor(Slot::Clearcoat, &pbr.coat_factor, 0.0),
        clearcoat_roughness: factor(Slot::ClearcoatRoughness, &pbr.coat_roughness, 0.0),
        sheen_colour: rgb(&pbr.sheen_color, 0.0) * share(&pbr.sheen_factor, 1.0),
        sheen_roughness: share(&pbr.sheen_roughness, 0.3),
        transmission: factor(Slot::Transmission, &pbr.transmission_factor, 0.0),
        ..Physical::default()
    }
}
