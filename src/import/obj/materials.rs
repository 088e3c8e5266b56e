//! Finding the materials that an OBJ file uses.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use glam::Vec3;

use super::library::{self, Definition, Map};
use super::survey::{Mention, Survey};
use crate::import::builder::{Builder, Paint};
use crate::import::report::distinct;
use crate::import::resolver::Kind;
use crate::import::text;
use crate::import::textures::{Picture, Recipe};
use crate::model::{Mapping, Slot, Workflow};

/// For each of the survey's materials, its paint's number.
pub(super) fn load(survey: &Survey, builder: &mut Builder) -> Vec<usize> {
    let (libraries, mut definitions) = (find_libraries(survey, builder), Vec::new());
    // The first library wins, and within a library the last definition.
    for path in libraries.iter().rev() {
        match library::read(path, builder.report) {
            Ok(more) => definitions.extend(more.into_iter().map(|definition| (definition, &**path))),
            Err(cause) => builder.report.warn("unread library", path, None, cause),
        }
    }
    if let ([_unnamed], [(only, path)]) = (&survey.materials[..], &definitions[..]) {
        return vec![add_paint(only, path, builder)];
    }
    let loosely = |name: &str| name.to_lowercase().replace(' ', "_");
    let exact: HashMap<_, _> = definitions.iter().map(|found| (&found.0.material.name, found)).collect();
    let loose: HashMap<_, _> =
        definitions.iter().map(|found| (loosely(&found.0.material.name), found)).collect();
    let paints = survey.materials.iter().map(|Mention { name, line }| {
        let name = text::printable(name);
        if let Some((definition, path)) = exact.get(&name).or_else(|| loose.get(&loosely(&name))) {
            return add_paint(definition, path, builder);
        }
        // Blender writes `(null)` and `None` for no material. A lost library has its own warning.
        if !matches!(&*name, "" | "(null)" | "None") {
            if !definitions.is_empty() {
                let message = format_args!("material \"{name}\" is in no library, so it is plain grey");
                builder.warn("unknown material", Some(*line), message);
            }
            builder.report.undefined.push(name);
        }
        builder.paint(Paint::default())
    });
    paints.collect()
}

fn find_libraries(survey: &Survey, Builder { path, report, .. }: &mut Builder) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for Mention { name, line } in survey.libraries.iter().filter(|mention| !mention.name.is_empty()) {
        // One name with spaces, or several names?
        let is_list =
            name.to_lowercase().replace('"', "").contains(".mtl ") && !report.has(Kind::Library, name, path);
        for name in if is_list { split_names(name) } else { vec![name.as_str()] } {
            found.extend(report.find(Kind::Library, name, path, Some(*line)));
        }
    }
    // Renaming a pair of files leaves the old name inside.
    let twin = text::to_string(path.with_extension("mtl").file_name().unwrap_or_default().as_encoded_bytes());
    if found.is_empty()
        && survey.materials.len() + survey.libraries.len() > 1
        && report.has(Kind::Library, &twin, path)
    {
        found.extend(report.find(Kind::Library, &twin, path, None));
    }
    distinct(found)
}

/// Cuts after each `.mtl`.
fn split_names(list: &str) -> Vec<&str> {
    let lower_case = list.to_ascii_lowercase();
    let ends = lower_case.match_indices(".mtl").map(|(at, ending)| at + ending.len()).chain([list.len()]);
    let names =
        ends.scan(0, |start, end| Some(list[std::mem::replace(start, end)..end].trim_matches([' ', '"'])));
    names.filter(|name| !name.is_empty()).collect()
}

fn add_paint(definition: &Definition, library: &Path, builder: &mut Builder) -> usize {
    let Definition { material, has_colour, colour_map, alpha_map, .. } = definition;
    let [colour, alpha] = [colour_map, alpha_map].map(|map| find_picture(map.as_ref()?, library, builder));
    let map = colour_map.as_ref().or(alpha_map.as_ref()).filter(|_| colour.or(alpha).is_some());
    // A picture named for both brings its own alpha.
    let mask = alpha.filter(|_| alpha != colour);
    let texture = map.map(|map| Recipe { colour, mask, wrap: [map.wrap; 2], ..Recipe::default() });
    let mut paint = Paint {
        material: material.clone(),
        texture,
        has_colour: *has_colour,
        has_blend: false,
        ..Paint::default()
    };
    // Programs in which a texture replaces `Kd` may leave it black.
    if colour_map.is_some() && material.colour.truncate() == Vec3::ZERO {
        paint.material.colour = Vec3::ONE.extend(material.colour.w);
    }
    paint.material.mapping = map.map(mapping).unwrap_or_default();
    add_maps(definition, library, &mut paint, builder);
    builder.paint(paint)
}

fn add_maps(definition: &Definition, library: &Path, paint: &mut Paint, builder: &mut Builder) {
    let physical = &mut paint.material.physical;
    for &(slot, reading, ref map) in &definition.maps {
        let colour @ Some(_) = find_picture(map, library, builder) else {
            // Without its picture, all of it would glow.
            physical.emission *= f32::from(slot != Slot::Emission);
            continue;
        };
        paint.maps.push((
            slot,
            Recipe { colour, reading, wrap: [map.wrap; 2], ..Recipe::default() },
            mapping(map),
        ));
        // A map takes its factor's place, which programs leave at whatever it was.
        match slot {
            Slot::Normal => physical.normal_scale = map.strength,
            Slot::Roughness => physical.roughness = 1.0,
            Slot::Metallic => physical.metallic = 1.0,
            _ if physical.emission == Vec3::ZERO => physical.emission = Vec3::ONE,
            _ => {}
        }
    }
    let has = |slot| definition.stated.contains(&slot) || paint.maps.iter().any(|map| map.0 == slot);
    if has(Slot::Roughness) || has(Slot::Metallic) {
        physical.workflow = Workflow::MetallicRoughness;
        physical.roughness = if has(Slot::Roughness) { physical.roughness } else { 0.5 };
    }
}

fn find_picture(map: &Map, library: &Path, builder: &mut Builder) -> Option<Picture> {
    builder.find_picture(&map.name, library, Some(map.line))
}

fn mapping(map: &Map) -> Mapping {
    Mapping { uv_set: 0, texture_from_uv: map.texture_from_uv }
}
