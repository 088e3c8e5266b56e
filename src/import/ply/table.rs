//! What an element's rows say, whatever their properties' names and types.

use glam::{DVec2, DVec3, DVec4, Vec2, Vec4};

use super::body::Body;
use super::header::{Element, Number};
use crate::import::builder::Builder;
use crate::import::error::Cause;
use crate::import::shape::{self, Shape};
use crate::import::{limits, progress};

// Where a row keeps each value. The last two are lists.
const POSITION: usize = 0;
const NORMAL: usize = 3;
const COLOUR: usize = 6;
const UV: usize = 10;
const ENDS: usize = 12;
const TEXTURE: usize = 14;
const SPLAT: usize = 15;
const CORNERS: usize = 18;
const CORNER_UVS: usize = 19;

/// The names that programs give the property in each slot.
const NAMES: [&str; 20] = [
    "x",
    "y",
    "z",
    "nx normal_x normalx",
    "ny normal_y normaly",
    "nz normal_z normalz",
    "red r diffuse_red",
    "green g diffuse_green",
    "blue b diffuse_blue",
    "alpha diffuse_alpha",
    "s u texture_u texture_s",
    "t v texture_v texture_t",
    "vertex1",
    "vertex2",
    "texnumber",
    "f_dc_0",
    "f_dc_1",
    "f_dc_2",
    "vertex_indices vertex_index",
    "texcoord",
];

/// The constant term of spherical harmonics, in which a Gaussian splat keeps its colour.
const SPLAT_SCALE: f64 = 0.282_094_8;

/// The columns that an element has. The others are empty.
#[derive(Default)]
pub(super) struct Table {
    /// Each row's position, normal, uv and colour. A position that is unsound is NaN.
    pub shape: Shape,
    /// Every row's vertex indices, and a uv for each.
    pub corners: Vec<i32>,
    pub corner_uvs: Vec<Vec2>,
    /// For each row with corners: where they end, its texture's number, and its line.
    pub rows: Vec<(usize, u32, u32)>,
}

pub(super) fn read(
    element: &Element,
    body: &mut impl Body,
    builder: &mut Builder,
    share: f32,
) -> Result<Table, Cause> {
    let (Element { name, count, properties }, mut types) = (element, [None; NAMES.len()]);
    let slots: Vec<_> = (properties.iter())
        .map(|property| {
            let slot = NAMES.iter().position(|names| names.split(' ').any(|name| name == property.name))?;
            let is_wanted = property.length.is_some() == (slot >= CORNERS) && types[slot].is_none();
            is_wanted.then(|| types[slot] = Some(property.number)).map(|()| slot)
        })
        .collect();
    let has = |slot: usize, count: usize| types[slot..slot + count].iter().all(Option::is_some);
    let (is_vertex, has_normals, has_uvs) = (name == "vertex", has(NORMAL, 3), has(UV, 2));
    let (has_colours, is_splat, has_ends) = (has(COLOUR, 3), has(SPLAT, 3), has(ENDS, 2));
    let has_corners = matches!(&**name, "face" | "tristrips" | "edge") && (has(CORNERS, 1) || has_ends);
    if is_vertex && !has(POSITION, 2) {
        return Err("its vertices have no x and y; export it again, uncompressed".into());
    }
    limits::VERTICES.check(if is_vertex { *count } else { 0 })?;
    builder.expect(if has_corners { *count } else { 0 })?;
    // A line may as well stop after the last value that we want.
    let wanted = slots
        .iter()
        .rposition(|slot| slot.is_some_and(|slot| !is_vertex || slot < CORNERS))
        .map_or(0, |last| last + 1);

    let (mut table, mut values, mut lists) = (Table::default(), [0.0; CORNERS], [Vec::new(), Vec::new()]);
    for row in 0..*count {
        builder.progress.step(row, *count, share * progress::PARSING)?;
        let line = body.start_row();
        lists.iter_mut().for_each(Vec::clear);
        let read = (properties.iter().zip(&slots)).map_while(|(property, &slot)| {
            let Some(length) = property.length else {
                return body
                    .value(property.number)
                    .map(|value| slot.into_iter().for_each(|slot| values[slot] = value));
            };
            (0..body.value(length)? as usize).try_for_each(|_| {
                let value = body.value(property.number)?;
                slot.into_iter().for_each(|slot| lists[slot - CORNERS].push(value));
                Some(())
            })
        });
        let is_whole = line.is_some() && read.count() >= wanted;
        let Some(line) = line.filter(|&line| is_whole || line > 0) else {
            builder.warn("end", None, format_args!("the data ends after {row} of {count} \"{name}\" rows"));
            break;
        };
        let (vector, shape) = (|slot: usize| DVec3::from_slice(&values[slot..]), &mut table.shape);
        if is_vertex {
            // An unsound vertex still takes its place, so that later ones keep their numbers.
            let is_sound = is_whole && limits::is_sound(vector(POSITION));
            shape.positions.push(if is_sound { vector(POSITION) } else { DVec3::NAN });
            shape.normals.extend(has_normals.then(|| vector(NORMAL).as_vec3()));
            shape.uvs.extend(has_uvs.then(|| uv(&values[UV..])));
            if !is_sound {
                let message = format_args!("skipped vertex {}, which {}", row + 1, limits::UNSOUND);
                builder.warn("vertex", (line > 0).then_some(line), message);
            }
        } else if has_corners {
            let corners = if has_ends { &values[ENDS..ENDS + 2] } else { &lists[0] };
            for (corner, &index) in corners.iter().enumerate().filter(|_| is_whole) {
                table.corners.push(if index.is_nan() { i32::MIN } else { index as i32 });
                table.corner_uvs.extend(
                    types[CORNER_UVS]
                        .map(|_| lists[1].get(2 * corner..2 * corner + 2).map_or(Vec2::ZERO, uv)),
                );
            }
            table.rows.push((table.corners.len(), values[TEXTURE] as u32, line as u32));
        } else {
            continue;
        }
        if has_colours {
            // A byte may have been declared signed.
            shape.colours.push(
                DVec4::from_slice(&values[COLOUR..]).as_vec4().map(|c| if c < -0.5 { c + 256.0 } else { c }),
            );
        } else if is_splat {
            shape
                .colours
                .push((vector(SPLAT) * SPLAT_SCALE + 0.5).as_vec3().extend(1.0).clamp(Vec4::ZERO, Vec4::ONE));
        }
    }
    let is_whole = |slot: usize| matches!(types[slot], Some(Number::Signed(_) | Number::Unsigned(_)));
    shape::scale_colours(&mut [&mut table.shape.colours], [is_whole(COLOUR), is_whole(COLOUR + 3)]);
    Ok(table)
}

fn uv(values: &[f64]) -> Vec2 {
    Some(DVec2::from_slice(values).as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default()
}
