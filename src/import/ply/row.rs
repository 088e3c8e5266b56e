//! The rows of a PLY file's elements, whatever their properties' names and types.

use glam::{DVec3, Vec4};
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{
    ElementDef, Encoding, Property, PropertyAccess, PropertyAccessResult, PropertyDef, PropertyType,
    ScalarType,
};
use rayon::prelude::*;

use crate::import::text;

// Where a row keeps each value. The last two are lists.
pub(super) const POSITION: usize = 0;
pub(super) const NORMAL: usize = 3;
pub(super) const COLOUR: usize = 6;
pub(super) const UV: usize = 10;
pub(super) const ENDS: usize = 12;
pub(super) const TEXTURE: usize = 14;
pub(super) const CORNERS: usize = 15;
pub(super) const CORNER_UVS: usize = 16;

/// The names that programs give the property in each slot.
const NAMES: [&[&str]; 17] = [
    &["x"],
    &["y"],
    &["z"],
    &["nx", "normal_x"],
    &["ny", "normal_y"],
    &["nz", "normal_z"],
    &["red", "r", "diffuse_red"],
    &["green", "g", "diffuse_green"],
    &["blue", "b", "diffuse_blue"],
    &["alpha", "diffuse_alpha"],
    &["s", "u", "texture_u", "texture_s"],
    &["t", "v", "texture_v", "texture_t"],
    &["vertex1"],
    &["vertex2"],
    &["texnumber"],
    &["vertex_indices", "vertex_index"],
    &["texcoord"],
];

#[derive(Default)]
pub(super) struct Row {
    pub values: [f64; CORNERS],
    pub corners: Vec<f64>,
    pub corner_uvs: Vec<f64>,
}

impl Row {
    pub fn vector(&self, slot: usize) -> DVec3 {
        DVec3::from_slice(&self.values[slot..])
    }
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self::default()
    }

    /// [`Layout`] has named each wanted property by a letter for its slot.
    #[inline]
    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        fn widen(list: Vec<impl Into<f64>>) -> Vec<f64> {
            list.into_iter().map(Into::into).collect()
        }
        let &[letter] = name.as_bytes() else { return PropertyAccessResult::Ignored };
        let slot = usize::from(letter - b'a');
        let list = if slot == CORNERS { &mut self.corners } else { &mut self.corner_uvs };
        match property {
            Property::Char(value) => self.values[slot] = value.into(),
            Property::UChar(value) => self.values[slot] = value.into(),
            Property::Short(value) => self.values[slot] = value.into(),
            Property::UShort(value) => self.values[slot] = value.into(),
            Property::Int(value) => self.values[slot] = value.into(),
            Property::UInt(value) => self.values[slot] = value.into(),
            Property::Float(value) => self.values[slot] = value.into(),
            Property::Double(value) => self.values[slot] = value,
            Property::ListChar(values) => *list = widen(values),
            Property::ListUChar(values) => *list = widen(values),
            Property::ListShort(values) => *list = widen(values),
            Property::ListUShort(values) => *list = widen(values),
            Property::ListInt(values) => *list = widen(values),
            Property::ListUInt(values) => *list = widen(values),
            Property::ListFloat(values) => *list = widen(values),
            Property::ListDouble(values) => *list = values,
        }
        PropertyAccessResult::Set
    }
}

/// How to read one element's rows.
pub(super) struct Layout {
    definition: ElementDef,
    /// The declared type of each slot that the element has.
    types: [Option<ScalarType>; NAMES.len()],
}

impl Layout {
    pub fn new(element: &ElementDef, encoding: Encoding) -> Self {
        let mut layout =
            Self { definition: ElementDef::new(element.name.clone()), types: Default::default() };
        let properties = &mut layout.definition.properties;
        for (name, PropertyDef { data_type, .. }) in &element.properties {
            let (PropertyType::Scalar(item) | PropertyType::List(_, item)) = data_type;
            let is_list = matches!(data_type, PropertyType::List(..));
            let slot = (NAMES.iter().position(|names| names.contains(&name.as_str())))
                .filter(|&slot| is_list == (slot >= CORNERS) && layout.types[slot].is_none())
                .filter(|&slot| slot < CORNERS || element.name != "vertex");
            let name =
                slot.map_or_else(|| format!("_{name}"), |slot| char::from(b'a' + slot as u8).to_string());
            if let Some(slot) = slot {
                layout.types[slot] = Some(item.clone());
            }
            // In text, "255.0" will do for a byte, and a "float" keeps all its digits.
            let data_type = match encoding {
                Encoding::Ascii if is_list => PropertyType::List(ScalarType::UInt, ScalarType::Double),
                Encoding::Ascii => PropertyType::Scalar(ScalarType::Double),
                _ => data_type.clone(),
            };
            properties.insert(name.clone(), PropertyDef::new(name, data_type));
        }
        // A line may as well stop after the last value that we want.
        while encoding == Encoding::Ascii
            && properties.len() > 1
            && properties.last().is_some_and(|(name, _)| name.len() > 1)
        {
            properties.pop();
        }
        layout
    }

    /// Whether there are `count` values from `slot` on.
    pub fn has(&self, slot: usize, count: usize) -> bool {
        self.types[slot..slot + count].iter().all(Option::is_some)
    }

    /// Integers are scaled to run from 0 to 1, and absent alpha is 1.
    pub fn colour(&self, row: &Row) -> Vec4 {
        Vec4::from_array(std::array::from_fn(|channel| {
            let value = row.values[COLOUR + channel] as f32;
            match self.types[COLOUR + channel] {
                None => 1.0,
                Some(ScalarType::Float | ScalarType::Double) => value,
                Some(ScalarType::UShort) => value / 65535.0,
                Some(ScalarType::Char) => value.rem_euclid(256.0) / 255.0,
                Some(_) => value / 255.0,
            }
        }))
    }
}

/// What follows the header.
pub(super) struct Body<'a> {
    pub rest: &'a [u8],
    pub encoding: Encoding,
    /// How many lines have been read, if it is text.
    pub lines: usize,
}

impl<'a> Body<'a> {
    /// Up to `count` rows, or `None` for those that are unreadable, each with its line if it has one.
    pub fn take(&mut self, count: usize, layout: &Layout) -> Vec<(Option<Row>, Option<usize>)> {
        let (parser, definition) = (Parser::<Row>::new(), &layout.definition);
        let read = match self.encoding {
            Encoding::Ascii => {
                let lines: Vec<_> = std::iter::from_fn(|| self.next_line()).take(count).collect();
                return lines
                    .par_iter()
                    .map(|&(line, number)| (parse_line(line, definition), Some(number)))
                    .collect();
            }
            Encoding::BinaryBigEndian => Parser::read_big_endian_element,
            Encoding::BinaryLittleEndian => Parser::read_little_endian_element,
        };
        (0..count)
            .map_while(|_| Some((Some(read(&parser, &mut self.rest, definition).ok()?), None)))
            .collect()
    }

    fn next_line(&mut self) -> Option<(&'a [u8], usize)> {
        while !self.rest.is_empty() {
            let line;
            (line, self.rest) = text::split_line(self.rest);
            self.lines += 1;
            let line = text::trim(line);
            if !(line.is_empty() || line.starts_with(b"#") || line.starts_with(b"comment")) {
                return Some((line, self.lines));
            }
        }
        None
    }
}

fn parse_line(line: &[u8], definition: &ElementDef) -> Option<Row> {
    let parse = |line: &str| Parser::new().read_ascii_element(line, definition).ok();
    str::from_utf8(line).ok().and_then(parse).or_else(|| {
        // The parser knows one spelling of numbers, and none of NaN, but takes an overflow as infinity.
        let respell = |word| text::number(word).map_or("1e999".to_owned(), |number| number.to_string());
        parse(&text::words(line).map(respell).collect::<Vec<_>>().join(" "))
    })
}
