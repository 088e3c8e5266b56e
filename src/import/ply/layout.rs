//! Picking the values that we know out of a row, whatever their properties' order and types.

use super::body::Body;
use super::header::{Number, Property};

// Where a row keeps each value. The last two are lists.
pub(super) const POSITION: usize = 0;
pub(super) const NORMAL: usize = 3;
pub(super) const COLOUR: usize = 6;
pub(super) const ALPHA: usize = 9;
pub(super) const UV: usize = 10;
pub(super) const ENDS: usize = 12;
pub(super) const TEXTURE: usize = 14;
pub(super) const SPLAT: usize = 15;
pub(super) const INTENSITY: usize = 18;
pub(super) const CORNERS: usize = 19;
pub(super) const CORNER_UVS: usize = 20;

/// The names that programs give the property in each slot.
#[rustfmt::skip]
const NAMES: [&str; 21] = [
    "x", "y", "z",
    "nx normal_x normalx", "ny normal_y normaly", "nz normal_z normalz",
    "red r diffuse_red", "green g diffuse_green", "blue b diffuse_blue", "alpha diffuse_alpha",
    "s u texture_u texture_s", "t v texture_v texture_t",
    "vertex1", "vertex2",
    "texnumber",
    "f_dc_0", "f_dc_1", "f_dc_2",
    "intensity scalar_intensity reflectance scalar_reflectance",
    "vertex_indices vertex_index vertex_indexes",
    "texcoord",
];

/// One row's values, by slot.
#[derive(Default)]
pub(super) struct Values {
    pub numbers: [f64; CORNERS],
    pub corners: Vec<f64>,
    pub corner_uvs: Vec<f64>,
}

/// Which slot each of an element's properties fills.
pub(super) struct Layout<'a> {
    properties: Vec<(&'a Property, Option<usize>)>,
    types: [Option<Number>; NAMES.len()],
    /// A row may as well stop after so many properties, since the rest are not wanted.
    wanted: usize,
}

impl<'a> Layout<'a> {
    pub fn new(properties: &'a [Property], wants_lists: bool) -> Self {
        let mut layout = Self { properties: Vec::new(), types: [None; NAMES.len()], wanted: 0 };
        for property in properties {
            let is_list = property.length.is_some();
            let named = NAMES.iter().position(|names| names.split(' ').any(|name| name == property.name));
            let slot = named.filter(|&slot| {
                is_list == (slot >= CORNERS) && (wants_lists || !is_list) && layout.types[slot].is_none()
            });
            layout.properties.push((property, slot));
            if let Some(slot) = slot {
                layout.types[slot] = Some(property.number);
                layout.wanted = layout.properties.len();
            }
        }
        layout
    }

    /// Whether so many slots from `first` on are all filled.
    pub fn has(&self, first: usize, count: usize) -> bool {
        self.types[first..first + count].iter().all(Option::is_some)
    }

    pub fn is_integer(&self, slot: usize) -> bool {
        matches!(self.types[slot], Some(Number::Signed(_) | Number::Unsigned(_)))
    }

    /// Whether the colour is three or four unsigned bytes.
    pub fn has_byte_colour(&self) -> bool {
        let byte = Some(Number::Unsigned(1));
        self.types[COLOUR..ALPHA] == [byte; 3] && [None, byte].contains(&self.types[ALPHA])
    }

    /// Reads a row, and says whether it had all that is wanted.
    #[inline]
    pub fn read(&self, body: &mut impl Body, values: &mut Values) -> bool {
        values.corners.clear();
        values.corner_uvs.clear();
        let read = self.properties.iter().map_while(|&(property, slot)| {
            let length = match property.length {
                Some(number) => body.value(number)? as usize,
                None => 1,
            };
            for _ in 0..length {
                let value = body.value(property.number)?;
                match slot {
                    Some(CORNERS) => values.corners.push(value),
                    Some(CORNER_UVS) => values.corner_uvs.push(value),
                    Some(slot) => values.numbers[slot] = value,
                    None => {}
                }
            }
            Some(())
        });
        read.count() >= self.wanted
    }
}
