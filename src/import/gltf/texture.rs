//! glTF's images, samplers and texture transforms.

use glam::{Affine2, DVec2, Vec2};
use serde_json::Value;

use super::document::{self, Document};
use super::json::{float, list, numbers, whole};
use crate::Wrap;
use crate::import::builder::Builder;
use crate::import::error::Cause;
use crate::import::resolver::Kind;
use crate::import::textures::{Picture, Recipe};
use crate::model::Mapping;
use crate::texture::{Filter, Mipmaps};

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

/// Samplers are spelled in OpenGL's numbers.
pub(super) fn recipe(
    document: &Document,
    index: &Value,
    images: &[Result<Picture, Cause>],
) -> Result<Recipe, Cause> {
    let texture = document.get("textures", index)?;
    let extended = |name: &str| &texture["extensions"][name]["source"];
    let sources = [extended("EXT_texture_webp"), &texture["source"], extended("KHR_texture_basisu")];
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

/// Where a material's reference to a texture lays it.
pub(super) fn mapping(info: &Value) -> Mapping {
    let transform = &info["extensions"]["KHR_texture_transform"];
    let vector = |key: &str, absent: f64| DVec2::from_array(numbers(&transform[key], [absent; 2])).as_vec2();
    // glTF's v points down, and its angle is counter-clockwise that way up.
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    let moved = Affine2::from_scale_angle_translation(
        vector("scale", 1.0),
        -float(&transform["rotation"], 0.0),
        vector("offset", 0.0),
    );
    let uv_set = whole(&transform["texCoord"]).or(whole(&info["texCoord"])).unwrap_or(0);
    Mapping { uv_set, texture_from_uv: flip * moved * flip }
}
