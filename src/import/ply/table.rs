//! What an element's rows say.

use std::num::NonZeroU32;

use glam::{DVec3, DVec4, Vec2, Vec3};

use super::body::Body;
use super::header::Element;
use super::layout::{
    ALPHA, COLOUR, CORNER_UVS, CORNERS, ENDS, INTENSITY, Layout, NORMAL, POSITION, SPLAT, TEXTURE, UV, Values,
};
use crate::import::builder::Builder;
use crate::import::error::Cause;
use crate::import::shape::{self, Shape};
use crate::import::{limits, progress};

/// The constant term of spherical harmonics, in which a Gaussian splat keeps its colour.
const SPLAT_SCALE: f32 = 0.282_094_8;

/// The columns that an element has. The others are empty.
#[derive(Default)]
pub(super) struct Table {
    /// Each row's position, normal, uv and colour. A position that is unsound is NaN.
    pub shape: Shape,
    /// Every row's vertex indices, and a uv for each.
    pub corners: Vec<i32>,
    pub corner_uvs: Vec<Vec2>,
    pub rows: Vec<Row>,
}

/// A face, strip or edge.
pub(super) struct Row {
    /// Where its corners end.
    pub end: usize,
    pub texture: u32,
    pub line: Option<NonZeroU32>,
}

/// The element is a `share` of the file's rows. If it `is_bare`, it is all that a binary file has.
pub(super) fn read(
    Element { name, count, properties }: &Element,
    body: &mut impl Body,
    builder: &mut Builder,
    share: f32,
    is_bare: bool,
) -> Result<Table, Cause> {
    let (is_vertex, joins_vertices) = (name == "vertex", matches!(&**name, "face" | "tristrips" | "edge"));
    let layout = Layout::new(properties, joins_vertices);
    let has_corners = joins_vertices && (layout.has(CORNERS, 1) || layout.has(ENDS, 2));
    if is_vertex && !layout.has(POSITION, 2) {
        return Err("its vertices have no x and y; export it again, uncompressed".into());
    } else if is_vertex {
        limits::VERTICES.check(*count)?;
    } else if has_corners {
        builder.check_room(*count)?;
    } else if joins_vertices && *count > 0 {
        builder.warn(
            "no corners",
            None,
            format_args!("skipped every {name}, since none has \"vertex_indices\""),
        );
    }

    let (mut table, mut values) = (Table::default(), Values::default());
    // No face will paint a cloud's colours over, so they can stay as small as they came.
    let keeps_bytes = is_bare && layout.has_byte_colour();
    for row in 0..*count {
        builder.progress.step(row, *count, share * progress::PARSING)?;
        let has_started = body.start_row();
        let (is_whole, line) = (has_started && layout.read(body, &mut values), body.line());
        // A short line of text spoils only itself.
        if !has_started || (!is_whole && line.is_none()) {
            builder.warn("end", None, format_args!("the data ends after {row} of {count} \"{name}\" rows"));
            break;
        }
        if is_vertex {
            let position = DVec3::from_slice(&values.numbers[POSITION..]);
            let is_sound = is_whole && limits::is_sound(position);
            if !is_sound {
                let message = format_args!("skipped vertex {}, which {}", row + 1, limits::UNSOUND);
                builder.warn("vertex", line, message);
            }
            // An unsound vertex still takes its place, so that later ones keep their numbers.
            table.add_vertex(if is_sound { position } else { DVec3::NAN }, &layout, &values);
        } else if has_corners {
            if is_whole {
                table.add_corners(&layout, &values);
            }
            let line = line.and_then(|line| NonZeroU32::new(line as u32));
            table.rows.push(Row { end: table.corners.len(), texture: values.numbers[TEXTURE] as u32, line });
        } else {
            continue;
        }
        if keeps_bytes {
            table
                .shape
                .byte_colours
                .push(std::array::from_fn(|channel| values.numbers[COLOUR + channel] as u8));
        } else {
            table.add_colour(&layout, &values);
        }
    }
    if table.shape.byte_colours.iter().all(|colour| colour[3] == 0) {
        table.shape.byte_colours.iter_mut().for_each(|colour| colour[3] = 255);
    }
    shape::scale_colours(
        &mut [&mut table.shape.colours],
        [COLOUR, ALPHA].map(|slot| layout.is_integer(slot)),
    );
    Ok(table)
}

impl Table {
    fn add_vertex(&mut self, position: DVec3, layout: &Layout, Values { numbers, .. }: &Values) {
        self.shape.positions.push(position);
        if layout.has(NORMAL, 3) {
            self.shape.normals.push(DVec3::from_slice(&numbers[NORMAL..]).as_vec3());
        }
        if layout.has(INTENSITY, 1) {
            self.shape.intensities.push(numbers[INTENSITY] as f32);
        }
        if layout.has(UV, 2) {
            self.shape.uvs.push(shape::uv([numbers[UV], numbers[UV + 1]]));
        }
    }

    fn add_corners(&mut self, layout: &Layout, values: &Values) {
        let corners = if layout.has(ENDS, 2) { &values.numbers[ENDS..ENDS + 2] } else { &values.corners };
        self.corners
            .extend(corners.iter().map(|&index| if index.is_nan() { i32::MIN } else { index as i32 }));
        if layout.has(CORNER_UVS, 1) {
            self.corner_uvs.extend(values.corner_uvs.as_chunks().0.iter().copied().map(shape::uv));
            self.corner_uvs.resize(self.corners.len(), Vec2::ZERO);
        }
    }

    fn add_colour(&mut self, layout: &Layout, Values { numbers, .. }: &Values) {
        if layout.has(COLOUR, 3) {
            // A byte may have been declared signed.
            let unsigned = |channel: f32| if channel < -0.5 { channel + 256.0 } else { channel };
            self.shape.colours.push(DVec4::from_slice(&numbers[COLOUR..]).as_vec4().map(unsigned));
        } else if layout.has(SPLAT, 3) {
            let colour = DVec3::from_slice(&numbers[SPLAT..]).as_vec3() * SPLAT_SCALE + 0.5;
            self.shape.colours.push(colour.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0));
        }
    }
}
