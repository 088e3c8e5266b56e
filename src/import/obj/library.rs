//! MTL material libraries, tidied for tobj.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use glam::{Affine2, DVec3, Vec2, Vec3};

use super::statement::{self, statements};
use crate::import::error::Cause;
use crate::import::report::Report;
use crate::import::{file, limits, text};
use crate::{Material, Wrap};

/// A material whose pictures have yet to be read.
pub(super) struct Definition {
    pub material: Material,
    /// The library that it stands in.
    pub path: PathBuf,
    pub colour_map: Option<Map>,
    pub alpha_map: Option<Map>,
}

pub(super) struct Map {
    pub name: String,
    pub line: usize,
    pub wrap: Wrap,
    pub texture_from_uv: Affine2,
}

pub(super) fn read(path: &Path, report: &mut Report) -> Result<Vec<Definition>, Cause> {
    let text = file::read_text(path, limits::SIDE_FILE_BYTES)?;
    report.note_file(path);
    file::refuse_stand_ins(&text)?;
    let (materials, _) = tobj::load_mtl_buf(&mut tidy(&text, path, report).as_bytes())?;
    Ok(materials.into_iter().map(|material| define(material, path)).collect())
}

/// Keeps the statements that we use, in the spelling that tobj knows.
fn tidy(text: &[u8], path: &Path, report: &mut Report) -> String {
    let mut tidy = String::new();
    let mut line = 1;
    for statement in statements(text, 0..text.len()) {
        let (keyword, arguments) = statement.split();
        // Skipping words passes over `-halo` and `xyz`.
        let words = text::words(statement::without_comment(arguments));
        let numbers: Vec<f64> = words.filter_map(text::number).take(3).collect();
        let name = || statement::name(arguments);
        let written = match (keyword.to_ascii_lowercase().as_slice(), numbers.as_slice()) {
            // The quotes let a name be empty.
            (b"newmtl", _) => writeln!(tidy, "newmtl \"{}\"", name()),
            (b"kd", &[r, g, b] | &[r @ g @ b, ..]) => writeln!(tidy, "Kd {r} {g} {b}"),
            (b"ks", &[r, g, b] | &[r @ g @ b, ..]) => writeln!(tidy, "Ks {r} {g} {b}"),
            (b"ns", [shininess, ..]) => writeln!(tidy, "Ns {shininess}"),
            (b"d", [alpha, ..]) => writeln!(tidy, "d {alpha}"),
            (b"tr", [clearness, ..]) => writeln!(tidy, "Tr {clearness}"),
            // tobj hands a map's arguments back whole, so its line rides along for warnings.
            (b"map_kd", _) => writeln!(tidy, "map_Kd {line} {}", name()),
            (b"map_d", _) => writeln!(tidy, "map_d {line} {}", name()),
            (b"kd" | b"ks" | b"ns" | b"d" | b"tr", []) if !arguments.is_empty() => {
                report.warn("material value", path, Some(line), "ignored a value that is not a number");
                Ok(())
            }
            _ => Ok(()),
        };
        written.expect("writing to memory cannot fail");
        line += statement.lines;
    }
    tidy
}

fn define(parsed: tobj::Material, path: &Path) -> Definition {
    let default = Material::default();
    let colour = |rgb: [f64; 3]| {
        let rgb = DVec3::from_array(rgb).as_vec3();
        // Some programs write bytes. A little over 1 is just a bright colour.
        (if rgb.max_element() > 16.0 { rgb / 255.0 } else { rgb }).clamp(Vec3::ZERO, Vec3::ONE)
    };
    // Programs disagree on which way `Tr` runs, and nobody means a material to be invisible.
    let clearness =
        parsed.unknown_param.get("Tr").and_then(|tr| tr.parse::<f64>().ok()).filter(|&tr| tr < 1.0);
    let alpha = parsed.dissolve.or(clearness.map(|tr| 1.0 - tr)).unwrap_or(1.0).clamp(0.0, 1.0);
    let material = Material {
        name: text::printable(parsed.name.trim_matches('"')),
        colour: parsed.diffuse.map_or(default.colour.truncate(), colour).extend(alpha as f32),
        specular: parsed.specular.map_or(default.specular, colour),
        shininess: parsed.shininess.map_or(default.shininess, |shininess| shininess.clamp(0.0, 1e4) as f32),
        ..default
    };
    Definition {
        material,
        path: path.to_owned(),
        colour_map: parsed.diffuse_texture.as_deref().and_then(Map::parse),
        alpha_map: parsed.dissolve_texture.as_deref().and_then(Map::parse),
    }
}

impl Map {
    /// Reads a line number, options, and a file name that may contain spaces.
    fn parse(arguments: &str) -> Option<Self> {
        let (line, mut rest) = text::split_word(arguments.as_bytes());
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        loop {
            let (option, mut after) = text::split_word(rest);
            match option.to_ascii_lowercase().as_slice() {
                b"-s" => take_numbers(&mut after, &mut scale),
                b"-o" => take_numbers(&mut after, &mut offset),
                b"-t" | b"-mm" | b"-bm" | b"-boost" | b"-texres" => {
                    take_numbers(&mut after, &mut Vec2::default())
                }
                b"-clamp" => {
                    let value;
                    (value, after) = text::split_word(after);
                    wrap = if value.eq_ignore_ascii_case(b"on") { Wrap::Clamp } else { Wrap::Repeat };
                }
                b"-blendu" | b"-blendv" | b"-cc" | b"-imfchan" | b"-type" | b"-colorspace" => {
                    after = text::split_word(after).1;
                }
                _ => break,
            }
            rest = after;
        }
        (!rest.is_empty()).then_some(Self {
            name: statement::name(rest),
            line: text::number(line)? as usize,
            wrap,
            texture_from_uv: Affine2::from_scale_angle_translation(scale, 0.0, offset),
        })
    }
}

/// Takes up to three numbers from the front, and keeps the first two.
fn take_numbers(rest: &mut &[u8], kept: &mut Vec2) {
    for axis in 0..3 {
        let (word, after) = text::split_word(rest);
        let Some(number) = text::number(word) else { return };
        if axis < 2 {
            kept[axis] = number as f32;
        }
        *rest = after;
    }
}
