//! The lines of a `.cub` file that are not rows of its grid, and telling the two apart.

use std::ops::Range;

use crate::Colour;
use crate::import::error::Cause;
use crate::import::level::assembly::{Assembly, Backdrop};
use crate::import::level::{grid::Rows, line::Line};
use crate::raycast::atlas::Slot;

/// Something that every game draws.
pub(super) struct Part {
    pub name: &'static str,
    /// From the best down.
    names: &'static [&'static str],
    pub stock: &'static str,
}

const fn part(name: &'static str, names: &'static [&'static str], stock: &'static str) -> Part {
    Part { name, names, stock }
}

pub(super) const SIDES: [Part; 4] = [
    part("NO", &["NO", "NORTH"], "stone"),
    part("SO", &["SO", "SOUTH"], "brick"),
    part("WE", &["WE", "WEST"], "blue"),
    part("EA", &["EA", "EAST"], "wood"),
];
pub(super) const FLOOR: Part = part("F", &["FT", "F", "FL", "FO", "FLR", "FLOOR"], "flagstones");
pub(super) const CEILING: Part = part("C", &["CT", "C", "CE", "CL", "CEIL", "CEILING"], "beams");
pub(super) const THING: Part = part("S", &["S", "SP", "SPRITE"], "barrel");
/// Beside a closed door's `DC` or `CD`, `DO` is the open one.
pub(super) const DOOR: Part = part("DO", &["DC", "CD", "DO", "D", "DR", "DOOR"], "door");

/// More than a grid has characters to use.
const MAX_OWN_LINES: usize = 128;
const EXTENSIONS: [&str; 8] = ["xpm", "xpm42", "png", "jpg", "jpeg", "bmp", "tga", "gif"];
const SEPARATORS: [char; 4] = [' ', '\t', ':', '='];

/// A line such as `NO ./north.xpm`.
pub(super) struct Element {
    pub line: Line,
    pub name: String,
    value: Range<usize>,
}

impl Element {
    pub fn value(&self) -> &str {
        &self.line.text[self.value.clone()]
    }

    /// Its `R,G,B` or its file. One that cannot be read gives a warning.
    pub fn picture(&self, backdrop: Backdrop, assembly: &mut Assembly) -> Result<Option<Slot>, Cause> {
        let value = self.value();
        let is_colour =
            value.contains(',') && !value.contains(['/', '\\']) || !value.contains(char::is_alphabetic);
        if !is_colour || value.parse::<Colour>().is_ok() {
            return assembly.picture_if_readable(&self.line, value, backdrop);
        }
        let advice = "expected a colour such as 220,100,0, with each number from 0 to 255";
        Ok(Some(assembly.colour(colour(value).ok_or_else(|| self.line.fault(value, advice))?)))
    }

    pub fn warn_skipped(&self, assembly: &mut Assembly) {
        assembly.warn(
            "element",
            Some(self.line.number),
            format_args!("skipped the unknown \"{}\"", self.name),
        );
    }
}

#[derive(Default)]
pub(super) struct Header {
    parts: Vec<Element>,
    /// The game's own lines that name a picture.
    pub own: Vec<Element>,
}

impl Header {
    /// Sorts a file's lines.
    pub fn read(bytes: &[u8], assembly: &mut Assembly) -> Result<(Self, Rows), Cause> {
        let (mut header, mut rows) = (Self::default(), Rows::default());
        for mut line in Line::all(bytes) {
            let text = line.text.trim_start();
            if text.starts_with(['#', ';']) || text.starts_with("//") {
                continue;
            }
            // After cells these marks may be more cells, unless words follow. After a name, `#` may start a colour.
            let row_len = comment_start(&line.text).filter(|&start| {
                line.text[..start].contains(char::is_numeric) && is_prose(&line.text[start..])
            });
            let row = line.text[..row_len.unwrap_or(line.text.len())].trim_end();
            if let Some((name, value)) = split_element(row.trim_start(), rows.is_under_way()) {
                let start = row.len() - value.len();
                let value = &value[..comment_start(value).unwrap_or(value.len())];
                // An animation's further frames, or a sprite's size, may follow a file.
                let value = start..start + first_picture(value).unwrap_or(value).trim_end().len();
                header.add(Element { name: name.into(), value, line }, assembly);
            } else {
                line.text.truncate(row.len());
                rows.push(line)?;
            }
        }
        Ok((header, rows))
    }

    fn add(&mut self, element: Element, assembly: &mut Assembly) {
        let (name, value) = (element.name.as_str(), element.value());
        let is = |other: &str| other.eq_ignore_ascii_case(name);
        let has_file = first_picture(value).is_some();
        // A rarer name may mean something else, as in `FLOOR 2`.
        let names_part = SIDES.iter().chain([&FLOOR, &CEILING, &THING, &DOOR]).any(|part| {
            part.names.iter().any(|other| is(other))
                && (is(part.name) || is("D") || has_file || colour(value).is_some())
        });
        if self.parts.iter().chain(&self.own).any(|earlier| earlier.name == name) {
            let message = format_args!("{name} is given again, perhaps as an animation; the first is used");
            assembly.warn("again", Some(element.line.number), message);
        } else if names_part && !value.is_empty() {
            self.parts.push(element);
        } else if has_file && self.own.len() < MAX_OWN_LINES {
            self.own.push(element);
        } else if name != "R" {
            // The first edition of the exercise gave the window's size as `R`.
            element.warn_skipped(assembly);
        }
    }

    /// The lines for a part, from the best down.
    pub fn lines_for(&self, part: &Part) -> impl Iterator<Item = &Element> {
        part.names.iter().filter_map(|name| {
            let lines = self.parts.iter().filter(|element| element.name.eq_ignore_ascii_case(name));
            lines.min_by_key(|element| &element.name)
        })
    }

    /// The line that gives a character of the grid a file: `K` for `K`, or failing that for `k`.
    pub fn line_named(&self, character: char) -> Option<&Element> {
        let is_surface = |element: &Element| {
            [FLOOR, CEILING]
                .iter()
                .flat_map(|part| self.lines_for(part))
                .any(|line| line.name == element.name)
        };
        let mut lines = (self.parts.iter().chain(&self.own))
            .filter(|element| first_picture(element.value()).is_some() && !is_surface(element));
        let named = |name: char| move |element: &&Element| element.name.parse() == Ok(name);
        lines.clone().find(named(character)).or_else(|| lines.find(named(character.to_ascii_uppercase())))
    }

    /// The line for a digit that is a thing. From `2` on they take `S` and then such as `S1` and `S2`, in turn.
    pub fn thing_line(&self, digit: char) -> Option<&Element> {
        let numbered = self.own.iter().filter(|element| {
            let stem = element.name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
            THING.names.iter().any(|name| name.eq_ignore_ascii_case(stem))
        });
        self.lines_for(&THING).take(1).chain(numbered).nth(digit.to_digit(10)?.checked_sub(2)? as usize)
    }
}

/// The name and value on a line that is not a row of the grid.
fn split_element(text: &str, in_grid: bool) -> Option<(&str, &str)> {
    let split = |is_name: fn(char) -> bool| text.split_at(text.find(|c| !is_name(c)).unwrap_or(text.len()));
    let (mut name, mut rest) = split(|c| c.is_ascii_alphanumeric() || c == '_');
    if rest.trim_start().starts_with(',') {
        (name, rest) = split(|c| c.is_ascii_alphabetic());
    }
    let value = rest.trim_start_matches(SEPARATORS);
    let is_word = name.starts_with(char::is_alphabetic);
    let is_spaced_out =
        in_grid && text.len() > 8 && text.split(' ').all(|cell| cell.len() <= 1 && cell != ",");
    let is_row = text.chars().all(|c| c.is_whitespace() || "012DNSEW".contains(c)) || is_spaced_out;
    // A row may start with a letter, but a name has few digits and is set off from its value.
    let is_set_off = rest.starts_with(SEPARATORS) && name.matches(char::is_numeric).count() < 3;
    let is_element = first_picture(value).is_some()
        || is_word
            && (is_set_off || value.contains(',') || value.starts_with("./") || value.starts_with("../"))
        || !in_grid && is_prose(text);
    (is_element && !is_row).then_some((if name.is_empty() { text } else { name }, value))
}

/// Whether it is mostly letters, and not one of them over and over.
fn is_prose(text: &str) -> bool {
    let letters = || text.chars().filter(|c| c.is_alphabetic());
    letters().min() != letters().max() && letters().count() > text.matches(char::is_numeric).count()
}

fn comment_start(text: &str) -> Option<usize> {
    [" #", " ;", " //", "\t#", "\t;", "\t//"].iter().filter_map(|mark| text.find(mark)).min()
}

/// Up to the end of the first word that has a picture's extension.
fn first_picture(value: &str) -> Option<&str> {
    let mut ends = value.match_indices([' ', '\t', ',', '"']).map(|(end, _)| end).chain([value.len()]);
    let end = ends.find(|&end| {
        let word = value[..end].rsplit([' ', '\t', ',', '"']).next().and_then(|word| word.rsplit_once('.'));
        word.is_some_and(|(_, found)| EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(found)))
    })?;
    Some(&value[..end + usize::from(value[end..].starts_with('"'))])
}

fn colour(value: &str) -> Option<Colour> {
    let parts = value.split([',', ' ', '\t']).filter(|part| !part.is_empty());
    let [r, g, b] = parts.take(4).map(|part| part.parse::<u8>().ok()).collect::<Option<Vec<_>>>()?[..] else {
        return None;
    };
    Some(Colour::from_rgba8([r, g, b, 255]))
}
