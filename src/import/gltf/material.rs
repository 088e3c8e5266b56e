//! glTF materials, as the stock shader can show them.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::{self, Index};
use rayon::prelude::*;

use super::document::{self, Document, valid};
use crate::import::error::Cause;
use crate::import::limits::Budget;
use crate::import::progress::Progress;
use crate::import::report::Report;
use crate::import::{picture, text};
use crate::{Blend, Material, Texture, Wrap};

/// A material, and how a primitive's uvs reach its texture.
pub(super) struct Look {
    pub material: Material,
    pub uv_set: u32,
    pub texture_from_uv: Affine2,
    recipe: Option<Recipe>,
}

/// What a texture is made from. Materials with the same recipe share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Recipe {
    image: Index<json::Image>,
    wrap: [Wrap; 2],
    is_opaque: bool,
}

/// From glTF's linear colour to sRGB, leaving alpha alone.
pub(super) fn displayed(linear: Vec4) -> Vec4 {
    let encode = |c: f32| if c <= 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
    let linear = linear.clamp(Vec4::ZERO, Vec4::ONE);
    linear.truncate().map(encode).min(Vec3::ONE).extend(linear.w)
}

impl Look {
    /// With no texture yet: [`add_textures`] reads them all together.
    pub fn new(document: &Document, index: Option<Index<json::Material>>, report: &mut Report) -> Self {
        let mut warn = |cause: Cause| {
            report.warn("material", document.path, None, format_args!("{cause}, so it is left out"))
        };
        let default = json::Material::default();
        let source = index.and_then(|index| document.get(index).map_err(&mut warn).ok()).unwrap_or(&default);
        let (colour, info, unlit) = base_colour(source);
        let blend = match valid(source.alpha_mode) {
            Some(AlphaMode::Mask) => Blend::CutOut(source.alpha_cutoff.unwrap_or_default().0),
            Some(AlphaMode::Blend) => Blend::Alpha,
            _ => Blend::Opaque,
        };
        let is_opaque = blend == Blend::Opaque;
        let material = Material {
            name: text::printable(source.name.as_deref().unwrap_or_default()),
            colour: displayed(if is_opaque { colour.with_w(1.0) } else { colour }),
            blend,
            unlit,
            ..Material::default()
        };
        let transform = info.and_then(|info| info.extensions.as_ref()?.texture_transform.as_ref());
        // The angle is counter-clockwise with v pointing down.
        let moved = transform.map_or(Affine2::IDENTITY, |transform| {
            Affine2::from_scale_angle_translation(
                transform.scale.0.into(),
                -transform.rotation.0,
                transform.offset.0.into(),
            )
        });
        Self {
            material,
            uv_set: transform
                .and_then(|transform| transform.tex_coord)
                .or(info.map(|info| info.tex_coord))
                .unwrap_or(0),
            texture_from_uv: Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y) * moved,
            recipe: info.and_then(|info| Recipe::new(document, info, is_opaque).map_err(warn).ok()),
        }
    }
}

/// The factor, the texture, and whether they are shown unlit.
fn base_colour(material: &json::Material) -> (Vec4, Option<&Info>, bool) {
    let extensions = material.extensions.as_ref();
    let metallic = &material.pbr_metallic_roughness;
    let (factor, texture) =
        match extensions.and_then(|extensions| extensions.pbr_specular_glossiness.as_ref()) {
            Some(glossy) => (Vec4::from_array(glossy.diffuse_factor.0), &glossy.diffuse_texture),
            None => (Vec4::from_array(metallic.base_color_factor.0), &metallic.base_color_texture),
        };
    // Black that glows is how exporters wrote "unlit" before there was an extension for it.
    let glow = Vec3::from_array(material.emissive_factor.0);
    if factor.truncate() == Vec3::ZERO && glow != Vec3::ZERO {
        return (glow.extend(factor.w), material.emissive_texture.as_ref(), true);
    }
    (factor, texture.as_ref(), extensions.is_some_and(|extensions| extensions.unlit.is_some()))
}

pub(super) fn add_textures(
    looks: &mut [Look],
    document: &Document,
    report: &mut Report,
    progress: &Progress,
) {
    let mut numbers = HashMap::default();
    let mut wanted = Vec::new();
    for recipe in looks.iter().filter_map(|look| look.recipe) {
        numbers.entry(recipe).or_insert_with(|| {
            wanted.push((recipe, locate(document, recipe.image, report)));
            wanted.len() - 1
        });
    }
    let texels = Budget::texels();
    let made: Vec<_> = (wanted.into_par_iter())
        .map(|(recipe, source)| {
            let texture = source.map(|source| progress.check().and_then(|()| recipe.make(source?, &texels)));
            texture.transpose().map_err(|cause| format!("image {}: {cause}", recipe.image))
        })
        .collect();
    let textures: Vec<_> = (made.into_iter())
        .map(|texture| {
            texture.map_err(|cause| report.warn("unread texture", document.path, None, cause)).ok()?
        })
        .collect();
    for look in looks {
        look.material.texture = look.recipe.and_then(|recipe| textures[numbers[&recipe]].clone());
    }
}

enum Source<'a> {
    File(PathBuf),
    Embedded(Cow<'a, [u8]>),
}

/// `None` if the image is a file that is missing.
fn locate<'a>(
    document: &'a Document,
    image: Index<json::Image>,
    report: &mut Report,
) -> Option<Result<Source<'a>, Cause>> {
    let bytes = match document.get(image) {
        Ok(json::Image { buffer_view: Some(view), .. }) => document.view(*view).map(Cow::from),
        Ok(json::Image { uri: Some(uri), .. }) => match document::decode_data(uri) {
            Some(data) => data.map(Cow::from),
            None => {
                let name = document::file_name(uri, document.path);
                return report.find("texture", &name, document.path, None).map(|file| Ok(Source::File(file)));
            }
        },
        _ => Err("it has no data".into()),
    };
    Some(bytes.map(Source::Embedded))
}

impl Recipe {
    fn new(document: &Document, info: &Info, is_opaque: bool) -> Result<Self, Cause> {
        let texture = document.get(info.index)?;
        document
            .get(texture.source)
            .map_err(|_| format!("texture {} has no image that zview reads", info.index))?;
        let sampler = texture.sampler.and_then(|sampler| document.root.get(sampler));
        let wrap =
            sampler.map_or([None; 2], |sampler| [sampler.wrap_s, sampler.wrap_t].map(valid)).map(|mode| {
                match mode {
                    Some(WrappingMode::ClampToEdge) => Wrap::Clamp,
                    Some(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                    _ => Wrap::Repeat,
                }
            });
        Ok(Self { image: texture.source, wrap, is_opaque })
    }

    fn make(self, source: Source, texels: &Budget) -> Result<Arc<Texture>, Cause> {
        let mut picture = match source {
            Source::File(path) => {
                picture::read(&path, texels).map_err(|cause| format!("{}: {cause}", path.display()))?
            }
            Source::Embedded(bytes) => picture::decode(&bytes, None, texels)?,
        };
        if self.is_opaque {
            picture.pixels_mut().for_each(|texel| texel[3] = 255);
        }
        Ok(Arc::new(picture::to_texture(&picture, self.wrap)))
    }
}
