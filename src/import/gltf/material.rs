//! glTF materials, as the stock shader can show them.

use glam::{Affine2, DVec2, DVec3, DVec4, Vec2, Vec3, Vec4};
use serde_json::Value;

use super::document::{self, Document};
use super::json::{float, list, numbers, whole};
use crate::import::builder::{Builder, Paint};
use crate::import::error::Cause;
use crate::import::resolver::Kind;
use crate::import::text;
use crate::import::textures::{Picture, Recipe};
use crate::texture::{Filter, Mipmaps};
use crate::{Blend, Material, Wrap};

/// A paint, and how a primitive's uvs reach its texture.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub paint: usize,
    pub is_opaque: bool,
    pub uv_set: usize,
    pub texture_from_uv: Affine2,
}

/// From glTF's linear colour to sRGB, leaving alpha alone.
pub(super) fn displayed(linear: DVec4) -> Vec4 {
    let encode = |c: f32| if c <= 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
    let linear = linear.as_vec4().map(|c| if c.is_nan() { 1.0 } else { c.clamp(0.0, 1.0) });
    linear.truncate().map(encode).min(Vec3::ONE).extend(linear.w)
}

/// Finds every image, drawn or not, so that all that are missing are listed. Nothing is decoded.
pub(super) fn locate_images(document: &Document, builder: &mut Builder) -> Vec<Result<Picture, Cause>> {
    let locate = |(index, image): (usize, &Value)| {
        let (bytes, range) = match image["uri"].as_str().map(|uri| (uri, document::decode_data(uri))) {
            Some((_, Some(data))) => document::whole_span(data?),
            Some((uri, None)) => {
                let name = document::file_name(Kind::Texture, uri, builder);
                let file = builder.report.look_for(Kind::Texture, &name, builder.path)?;
                return Ok(builder.pictures.file(file));
            }
            None => document.view(&image["bufferView"]).map(|(bytes, range)| (bytes.clone(), range))?,
        };
        Ok(builder.pictures.embedded(format!("image {index}"), bytes, range))
    };
    list(&document.root["images"]).iter().enumerate().map(locate).collect()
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
        let (colour, info, unlit) = base_colour(source);
        let blend = match source["alphaMode"].as_str() {
            Some("MASK") => Blend::CutOut(float(&source["alphaCutoff"], 0.5)),
            Some("BLEND") => Blend::Alpha,
            _ => Blend::Opaque,
        };
        let is_opaque = blend == Blend::Opaque;
        let material = Material {
            name: text::printable(source["name"].as_str().unwrap_or_default()),
            colour: displayed(if is_opaque { colour.with_w(1.0) } else { colour }),
            blend,
            unlit,
            single_sided: source["doubleSided"] != true,
            mixes_linearly: true,
            ..Material::default()
        };
        let texture = whole(&info["index"]).and_then(|_| {
            let recipe = recipe(document, &info["index"], images)
                .map_err(|cause| builder.warn("texture", None, cause));
            Some(Recipe { ignores_alpha: is_opaque, ..recipe.ok()? })
        });
        let transform = &info["extensions"]["KHR_texture_transform"];
        let vector =
            |key: &str, absent: f64| DVec2::from_array(numbers(&transform[key], [absent; 2])).as_vec2();
        // The angle is counter-clockwise with v pointing down.
        let moved = Affine2::from_scale_angle_translation(
            vector("scale", 1.0),
            -float(&transform["rotation"], 0.0),
            vector("offset", 0.0),
        );
        Self {
            paint: builder.paint(Paint { material, texture, has_colour: true, has_blend: true }),
            is_opaque,
            uv_set: whole(&transform["texCoord"]).or(whole(&info["texCoord"])).unwrap_or(0),
            texture_from_uv: Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y) * moved,
        }
    }
}

/// The factor, the texture, and whether they are shown unlit.
fn base_colour(material: &Value) -> (DVec4, &Value, bool) {
    let (extensions, metallic) = (&material["extensions"], &material["pbrMetallicRoughness"]);
    let (factor, texture) = match &extensions["KHR_materials_pbrSpecularGlossiness"] {
        Value::Null => (&metallic["baseColorFactor"], &metallic["baseColorTexture"]),
        glossy => (&glossy["diffuseFactor"], &glossy["diffuseTexture"]),
    };
    let factor = DVec4::from_array(numbers(factor, [1.0; 4]));
    // Black that glows is how exporters wrote "unlit" before there was an extension for it.
    let glow = DVec3::from_array(numbers(&material["emissiveFactor"], [0.0; 3]));
    if factor.truncate() == DVec3::ZERO && glow != DVec3::ZERO {
        return (glow.extend(factor.w), &material["emissiveTexture"], true);
    }
    (factor, texture, !extensions["KHR_materials_unlit"].is_null())
}

/// Samplers are spelled in OpenGL's numbers.
fn recipe(document: &Document, index: &Value, images: &[Result<Picture, Cause>]) -> Result<Recipe, Cause> {
    let texture = document.get("textures", index)?;
    let sources = [&texture["extensions"]["EXT_texture_webp"]["source"], &texture["source"]];
    let image = sources
        .into_iter()
        .filter_map(|source| images.get(whole(source)?))
        .min_by_key(|image| image.is_err());
    let picture = image.ok_or_else(|| format!("texture {index} has no image that zview reads"))?.clone()?;
    let sampler = |key: &str| whole(&document.get("samplers", &texture["sampler"]).ok()?[key]);
    let wrap = ["wrapS", "wrapT"].map(|key| match sampler(key) {
        Some(33071) => Wrap::Clamp,
        Some(33648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let filter = Filter {
        sharp_when_magnified: sampler("magFilter") == Some(9728),
        sharp_when_minified: matches!(sampler("minFilter"), Some(9728 | 9984 | 9986)),
        mipmaps: match sampler("minFilter") {
            Some(9728 | 9729) => Mipmaps::Unused,
            Some(9984 | 9985) => Mipmaps::Nearest,
            _ => Mipmaps::Blended,
        },
    };
    Ok(Recipe { colour: Some(picture), wrap, filter, ..Recipe::default() })
}
