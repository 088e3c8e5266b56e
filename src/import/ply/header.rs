//! A PLY file's header: which elements there are, and what their rows hold.

use crate::import::error::Cause;
use crate::import::text;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// A type of number, and its size in bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Number {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

pub(super) struct Property {
    /// In lower case. Several may have the same.
    pub name: String,
    /// The type of a list's length, if it is a list.
    pub length: Option<Number>,
    pub number: Number,
}

pub(super) struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The pictures that MeshLab's `comment TextureFile` names, each with its line.
    pub textures: Vec<(String, usize)>,
    pub lines: usize,
    pub bytes: usize,
}

/// Passes over the lines that do not describe the data, since real headers hold much else.
pub(super) fn read(bytes: &[u8]) -> Result<Header, Cause> {
    if !text::split_word(bytes).0.eq_ignore_ascii_case(b"ply") {
        return Err("not a PLY file, since it does not start with \"ply\"; export it again".into());
    }
    let (mut encoding, mut elements, mut textures) = (None, Vec::<Element>::new(), Vec::new());
    let (mut rest, mut ends_in_cr) = (bytes, false);
    for number in 1.. {
        if rest.is_empty() {
            break;
        }
        let (line, after) = text::split_line(rest);
        let spelled = text::to_string(line).to_lowercase();
        let invalid =
            || format!("line {number}: \"{}\" is not valid in a PLY header; mend it", spelled.trim());
        let mut add_property = |length: Option<&str>, number: &str, name: &[&str]| {
            let length = length.map_or(Some(None), |length| parse_number(length).map(Some))?;
            let property = Property { name: name.join(" "), length, number: parse_number(number)? };
            elements.last_mut().map(|element| element.properties.push(property))
        };
        match spelled.split_whitespace().collect::<Vec<_>>()[..] {
            ["end_header", ..] => {
                let encoding = encoding.ok_or("the header has no \"format\" line; export the file again")?;
                // Where lines end in CR alone, a line feed after the last is data.
                let data = if ends_in_cr { rest.get(line.len() + 1..).unwrap_or_default() } else { after };
                return Ok(Header {
                    encoding,
                    elements,
                    textures,
                    lines: number,
                    bytes: bytes.len() - data.len(),
                });
            }
            ["comment", "texturefile", ..] => {
                textures.push((
                    text::to_string(text::split_word(text::split_word(text::trim(line)).1).1),
                    number,
                ));
            }
            ["format", "ascii", ..] => encoding = Some(Encoding::Text),
            ["format", "binary_little_endian", ..] => encoding = Some(Encoding::LittleEndian),
            ["format", "binary_big_endian", ..] => encoding = Some(Encoding::BigEndian),
            ["element", name, count, ..] if let Ok(count) = count.parse() => {
                elements.push(Element { name: name.into(), count, properties: Vec::new() });
            }
            ["property", "list", length, number, ref name @ ..] => {
                add_property(Some(length), number, name).ok_or_else(invalid)?;
            }
            ["property", number, ref name @ ..] => add_property(None, number, name).ok_or_else(invalid)?,
            ["format" | "element" | "property", ..] => return Err(invalid().into()),
            _ => {}
        }
        ends_in_cr = rest[line.len()..rest.len() - after.len()] == *b"\r";
        rest = after;
    }
    Err("the header has no \"end_header\" line; export or download the file again".into())
}

fn parse_number(name: &str) -> Option<Number> {
    Some(match name {
        "char" | "int8" => Number::Signed(1),
        "uchar" | "uint8" | "bool" | "byte" => Number::Unsigned(1),
        "short" | "int16" => Number::Signed(2),
        "ushort" | "uint16" => Number::Unsigned(2),
        "int" | "int32" => Number::Signed(4),
        "uint" | "uint32" => Number::Unsigned(4),
        "int64" => Number::Signed(8),
        "uint64" => Number::Unsigned(8),
        "float" | "float32" => Number::Float(4),
        "double" | "float64" => Number::Float(8),
        _ => return None,
    })
}
