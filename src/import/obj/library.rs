//! MTL material libraries.

use std::path::Path;

use glam::{Affine2, DVec3, Vec2, Vec3};

use super::statement::{self, statements};
use crate::frame::linear;
use crate::import::error::Cause;
use crate::import::report::Report;
use crate::import::resolver::Kind;
use crate::import::textures::Reading;
use crate::import::{file, limits, text};
use crate::model::Slot;
use crate::{Material, Wrap};

/// A material whose pictures have yet to be found.
#[derive(Default)]
pub(super) struct Definition {
    pub material: Material,
    pub has_colour: bool,
    has_dissolve: bool,
    pub colour_map: Option<Map>,
    pub alpha_map: Option<Map>,
    /// At most one for each slot.
    pub maps: Vec<(Slot, Reading, Map)>,
    /// The slots whose factors the file gives.
    pub stated: Vec<Slot>,
}

pub(super) struct Map {
    pub name: String,
    pub line: usize,
    pub wrap: Wrap,
    pub texture_from_uv: Affine2,
    /// How strong its bumps are.
    pub strength: f32,
}

pub(super) fn read(path: &Path, report: &mut Report) -> Result<Vec<Definition>, Cause> {
    let text = text::with_plain_spaces(text::decode(file::read(path, limits::SIDE_FILE_BYTES)?));
    file::refuse_stand_ins(&text)?;
    let (mut definitions, mut next_line) = (Vec::<Definition>::new(), 1);
    for statement in statements(&text, 0..text.len()) {
        let (line, (keyword, arguments)) = (next_line, statement.split());
        next_line += statement.lines;
        let keyword = keyword.to_ascii_lowercase();
        if keyword == b"newmtl" {
            let material =
                Material { name: text::printable(&statement::name(arguments)), ..Material::default() };
            definitions.push(Definition { material, ..Definition::default() });
        }
        let Some(Definition { material, has_colour, has_dissolve, colour_map, alpha_map, maps, stated }) =
            definitions.last_mut()
        else {
            continue;
        };
        // Skipping words passes over `-halo` and `xyz`.
        let numbers: Vec<f64> = text::numbers(arguments).filter(|number| !number.is_nan()).take(3).collect();
        match (&keyword[..], &numbers[..]) {
            (b"kd", &[r, g, b] | &[r @ g @ b, ..]) => {
                (material.colour, *has_colour) = (colour([r, g, b]).extend(material.colour.w), true);
            }
            (b"ks", &[r, g, b] | &[r @ g @ b, ..]) => material.specular = colour([r, g, b]),
            (b"ns", [shininess, ..]) => material.shininess = shininess.clamp(0.0, 1e4) as f32,
            (b"d", [alpha, ..]) => (material.colour.w, *has_dissolve) = (alpha.clamp(0.0, 1.0) as f32, true),
            // Programs disagree on which way `Tr` runs, and nobody means a material to be invisible.
            (b"tr", &[clearness @ 0.0..1.0, ..]) if !*has_dissolve => {
                material.colour.w = 1.0 - clearness as f32
            }
            (b"ke", &[r, g, b] | &[r @ g @ b, ..]) => {
                material.physical.emission =
                    linear(DVec3::new(r, g, b).as_vec3().clamp(Vec3::ZERO, Vec3::splat(100.0)))
            }
            (b"ps", &[r, g, b] | &[r @ g @ b, ..]) => {
                material.physical.sheen_colour = linear(colour([r, g, b]))
            }
            (b"pr" | b"pm" | b"pc" | b"pcr", [share, ..]) => {
                let physical = &mut material.physical;
                let (slot, factor) = match &keyword[..] {
                    b"pr" => (Slot::Roughness, &mut physical.roughness),
                    b"pm" => (Slot::Metallic, &mut physical.metallic),
                    b"pc" => (Slot::Clearcoat, &mut physical.clearcoat),
                    _ => (Slot::ClearcoatRoughness, &mut physical.clearcoat_roughness),
                };
                *factor = share.clamp(0.0, 1.0) as f32;
                stated.push(slot);
            }
            (b"kd" | b"ks" | b"ke" | b"ns" | b"d" | b"tr" | b"pr" | b"pm", []) if !arguments.is_empty() => {
                report.warn("material value", path, Some(line), "ignored a value that is not a number");
            }
            _ if names_picture(&keyword) => {
                let map = Map::parse(arguments, line);
                // Drawn or not, a map belongs among the missing files.
                if let Some(map) = &map {
                    _ = report.look_for(Kind::Texture, &map.name, path);
                }
                match &keyword[..] {
                    b"map_kd" => *colour_map = map,
                    b"map_d" => *alpha_map = map,
                    other => {
                        let Some(map) = map else { continue };
                        let Some((slot, reading)) = slot_of(other) else {
                            // An ambient map all but always repeats the colour's.
                            if other != b"map_ka" {
                                let message = format_args!(
                                    "its {} map is not drawn",
                                    text::printable(&text::to_string(other))
                                );
                                report.warn("material feature", path, Some(line), message);
                            }
                            continue;
                        };
                        // A normal map wins over a bump map.
                        maps.retain(|old| {
                            old.0 != slot || (reading, old.1) == (Reading::Bumps, Reading::Solid)
                        });
                        if maps.iter().all(|old| old.0 != slot) {
                            maps.push((slot, reading, map));
                        }
                    }
                }
            }
            _ => {}
        }
    }
    Ok(definitions)
}

fn slot_of(keyword: &[u8]) -> Option<(Slot, Reading)> {
    Some(match keyword {
        b"bump" | b"map_bump" => (Slot::Normal, Reading::Bumps),
        b"norm" | b"map_norm" | b"map_kn" => (Slot::Normal, Reading::Solid),
        b"map_ke" => (Slot::Emission, Reading::Solid),
        b"map_pr" => (Slot::Roughness, Reading::Solid),
        b"map_pm" => (Slot::Metallic, Reading::Solid),
        _ => return None,
    })
}

/// `map_aat` is a switch, for all its name.
fn names_picture(keyword: &[u8]) -> bool {
    matches!(keyword, b"bump" | b"disp" | b"decal" | b"refl" | b"norm")
        || (keyword.starts_with(b"map_") && keyword != b"map_aat")
}

/// Some programs write bytes. A little over 1 is just a bright colour.
fn colour(rgb: [f64; 3]) -> Vec3 {
    let rgb = DVec3::from_array(rgb).as_vec3();
    (if rgb.max_element() > 16.0 { rgb / 255.0 } else { rgb }).clamp(Vec3::ZERO, Vec3::ONE)
}

impl Map {
    /// Reads a file name that may contain spaces, with options before or after it.
    fn parse(arguments: &[u8], line: usize) -> Option<Self> {
        let arguments = statement::name(arguments);
        let (mut words, mut name) = (arguments.split(' ').peekable(), Vec::new());
        let (mut scale, mut offset, mut wrap, mut strength) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat, [1.0]);
        while let Some(word) = words.next() {
            // Each option takes no more numbers than it may have, since a name can start with one.
            let mut take_numbers = |most: usize, kept: &mut [f32]| {
                for axis in 0..most {
                    while words.next_if_eq(&"").is_some() {}
                    let Some(number) = words.peek().and_then(|word| text::number(word.as_bytes())) else {
                        break;
                    };
                    if let Some(kept) = kept.get_mut(axis) {
                        *kept = number as f32;
                    }
                    words.next();
                }
            };
            match &*word.to_ascii_lowercase() {
                "-s" => take_numbers(3, &mut scale.as_mut()[..]),
                "-o" => take_numbers(3, &mut offset.as_mut()[..]),
                "-t" => take_numbers(3, &mut []),
                "-mm" => take_numbers(2, &mut []),
                "-bm" => take_numbers(1, &mut strength),
                "-boost" | "-texres" => take_numbers(1, &mut []),
                "-clamp" => {
                    if words.find(|word| !word.is_empty()).is_some_and(|word| word.eq_ignore_ascii_case("on"))
                    {
                        wrap = Wrap::Clamp;
                    }
                }
                "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                    words.find(|word| !word.is_empty());
                }
                _ => name.push(word),
            }
        }
        let name = name.join(" ").trim().trim_matches('"').to_owned();
        let texture_from_uv = Affine2::from_scale_angle_translation(scale, 0.0, offset);
        // Programs write the folder alone for a map that is not set.
        let is_set = !name.is_empty() && !name.ends_with(['/', '\\']);
        is_set.then_some(Self {
            name,
            line,
            wrap,
            texture_from_uv,
            strength: strength[0].clamp(-100.0, 100.0),
        })
    }
}
