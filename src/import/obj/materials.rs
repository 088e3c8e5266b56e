//! Finding the materials that an OBJ file uses, and reading their textures.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use glam::{Affine2, Vec3};
use image::{Pixel, Rgba, RgbaImage, imageops};
use rayon::prelude::*;

use super::library::{self, Definition, Map};
use super::survey::{Mention, Survey};
use crate::import::error::{Cause, Error};
use crate::import::limits::Budget;
use crate::import::progress::Progress;
use crate::import::report::Report;
use crate::import::{file, picture, text};
use crate::{Blend, Material, Texture, Wrap};

#[derive(Clone, Default)]
pub(super) struct Look {
    pub material: Material,
    pub texture_from_uv: Affine2,
}

/// What a texture is made from. Materials with the same recipe share one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Recipe {
    colour: Option<PathBuf>,
    alpha: Option<PathBuf>,
    wrap: Wrap,
}

/// One look for each of the survey's materials.
pub(super) fn load(survey: &Survey, path: &Path, report: &mut Report, progress: &Progress) -> Vec<Look> {
    let definitions = read_libraries(survey, path, report);
    let chosen = choose(&survey.materials, &definitions, path, report);
    let recipes: Vec<Option<Recipe>> = chosen.iter().map(|&chosen| Recipe::new(chosen?, report)).collect();
    let mut seen = HashSet::default();
    let distinct: Vec<&Recipe> = recipes.iter().flatten().filter(|&recipe| seen.insert(recipe)).collect();
    let texels = Budget::texels();
    let made: Vec<_> = distinct.par_iter().map(|recipe| recipe.make(&texels, progress)).collect();
    let mut textures = HashMap::default();
    for (recipe, (texture, errors)) in distinct.into_iter().zip(made) {
        errors.into_iter().for_each(|error| report.warn_unread("unread texture", &error));
        textures.insert(recipe, texture);
    }
    let looks = chosen.iter().zip(&recipes).map(|(definition, recipe)| {
        let texture = recipe.as_ref().and_then(|recipe| textures[recipe].clone());
        definition.map_or_else(Look::default, |definition| Look::new(definition, texture))
    });
    looks.collect()
}

fn read_libraries(survey: &Survey, path: &Path, report: &mut Report) -> Vec<Definition> {
    let mut found = Vec::new();
    let mut seen = HashSet::default();
    for Mention { name, line } in
        survey.libraries.iter().filter(|m| !m.name.is_empty() && seen.insert(&m.name))
    {
        // One name with spaces, or several names?
        let is_list =
            file::resolve(path, name).is_none() && name.to_lowercase().replace('"', "").contains(".mtl ");
        for name in if is_list { split_names(name) } else { vec![name.as_str()] } {
            found.extend(report.find("material library", name, path, Some(*line)));
        }
    }
    // Renaming a pair of files leaves the old name inside.
    if found.is_empty() && survey.materials.len() + survey.libraries.len() > 1 {
        let twin = path.with_extension("mtl");
        found.extend(
            twin.file_name().and_then(|name| file::resolve(path, &text::to_string(name.as_encoded_bytes()))),
        );
    }
    let mut definitions = Vec::new();
    let mut seen = HashSet::default();
    for library in found.iter().filter(|&library| seen.insert(library)) {
        match library::read(library, report) {
            Ok(more) => definitions.extend(more),
            Err(cause) => report.warn_unread("unread library", &Error::new(library, cause)),
        }
    }
    definitions
}

/// Cuts after each `.mtl`.
fn split_names(list: &str) -> Vec<&str> {
    let lower_case = list.to_ascii_lowercase();
    let ends = lower_case.match_indices(".mtl").map(|(at, ending)| at + ending.len()).chain([list.len()]);
    let names =
        ends.scan(0, |start, end| Some(list[std::mem::replace(start, end)..end].trim_matches([' ', '"'])));
    names.filter(|name| !name.is_empty()).collect()
}

fn choose<'a>(
    wanted: &[Mention],
    definitions: &'a [Definition],
    path: &Path,
    report: &mut Report,
) -> Vec<Option<&'a Definition>> {
    if let ([_unnamed], [only]) = (wanted, definitions) {
        return vec![Some(only)];
    }
    let loosely = |name: &str| name.to_lowercase().replace(' ', "_");
    let exact: HashMap<_, _> = definitions.iter().map(|d| (d.material.name.as_str(), d)).collect();
    let loose: HashMap<_, _> = definitions.iter().map(|d| (loosely(&d.material.name), d)).collect();
    let chosen = wanted.iter().map(|Mention { name, line }| {
        let name = text::printable(name);
        let found = exact.get(name.as_str()).or_else(|| loose.get(&loosely(&name))).copied();
        // Blender writes `(null)` and `None` for no material. A lost library has its own warning.
        if found.is_none() && !matches!(name.as_str(), "" | "(null)" | "None") && !definitions.is_empty() {
            let message = format_args!("material \"{name}\" is in no library, so it is plain grey");
            report.warn("unknown material", path, Some(*line), message);
        }
        found
    });
    chosen.collect()
}

impl Look {
    fn new(definition: &Definition, texture: Option<Arc<Texture>>) -> Self {
        let mut material = definition.material.clone();
        // Programs in which a texture replaces `Kd` may leave it black.
        if definition.colour_map.is_some() && material.colour.truncate() == Vec3::ZERO {
            material.colour = Vec3::ONE.extend(material.colour.w);
        }
        material.blend = Blend::needed_for(material.colour.w, texture.as_deref());
        let map =
            definition.colour_map.as_ref().or(definition.alpha_map.as_ref()).filter(|_| texture.is_some());
        let texture_from_uv = map.map_or(Affine2::IDENTITY, |map| map.texture_from_uv);
        Self { material: Material { texture, ..material }, texture_from_uv }
    }
}

impl Recipe {
    fn new(definition: &Definition, report: &mut Report) -> Option<Self> {
        let Definition { path, colour_map, alpha_map, .. } = definition;
        let mut find = |map: &Map| report.find("texture", &map.name, path, Some(map.line));
        let wrap = colour_map.as_ref().or(alpha_map.as_ref())?.wrap;
        Some(Self {
            colour: colour_map.as_ref().and_then(&mut find),
            alpha: alpha_map.as_ref().and_then(find),
            wrap,
        })
    }

    fn make(&self, texels: &Budget, progress: &Progress) -> (Option<Arc<Texture>>, Vec<Error>) {
        let mut errors = Vec::new();
        let mut read = |path: &PathBuf| {
            let picture: Result<_, Cause> = progress.check().and_then(|()| picture::read(path, texels));
            picture.map_err(|cause| errors.push(Error::new(path, cause))).ok()
        };
        let colour = self.colour.as_ref().and_then(&mut read);
        // A picture named for both brings its own alpha.
        let alpha = self.alpha.as_ref().filter(|_| self.alpha != self.colour).and_then(read);
        let picture = match alpha {
            Some(alpha) => Some(mask(colour, &alpha)),
            None => colour,
        };
        (picture.map(|picture| Arc::new(picture::to_texture(&picture, [self.wrap; 2]))), errors)
    }
}

/// Takes alpha from `mask`: its own if it has any, and otherwise its brightness.
fn mask(colour: Option<RgbaImage>, mask: &RgbaImage) -> RgbaImage {
    let mut colour = colour.unwrap_or_else(|| RgbaImage::from_pixel(1, 1, Rgba([255; 4])));
    if colour.len() < mask.len() {
        colour = imageops::resize(&colour, mask.width(), mask.height(), imageops::Nearest);
    }
    let has_alpha = mask.pixels().any(|texel| texel[3] < 255);
    let (width, height) = colour.dimensions();
    for (x, y, texel) in colour.enumerate_pixels_mut() {
        let source = mask[(x * mask.width() / width, y * mask.height() / height)];
        texel[3] = if has_alpha { source[3] } else { source.to_luma()[0] };
    }
    colour
}
