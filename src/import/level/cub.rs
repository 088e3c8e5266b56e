//! The `.cub` format of the cub3D exercise: four wall textures, two colours and a grid of digits.

use super::grid::{Grid, Meaning, start_direction};
use super::{Assembly, LevelFile, Line};
use crate::Colour;
use crate::import::error::Cause;
use crate::raycast::atlas::Slot;
use crate::raycast::{Block, Shape, Sprite, Tile};

/// Each element's name, and the stock picture that stands in for it. The first six are required.
const ELEMENTS: [(&str, &str); 8] = [
    ("NO", "stone"),
    ("SO", "brick"),
    ("WE", "blue"),
    ("EA", "wood"),
    ("F", "flagstones"),
    ("C", "beams"),
    ("S", "barrel"),
    ("DO", "door"),
];
const REQUIRED: usize = 6;

pub(super) fn read(bytes: &[u8], mut assembly: Assembly) -> Result<LevelFile, Cause> {
    let (mut grid, mut given) = (Grid::default(), [None; ELEMENTS.len()]);
    for line in Line::all(bytes) {
        let text = line.text.trim_start();
        if text.starts_with(['#', ';']) || text.starts_with("//") {
            continue;
        }
        let Some((name, value)) = split_element(text) else {
            grid.push(line)?;
            continue;
        };
        let value = [" #", " ;", " //"]
            .iter()
            .fold(value, |value, mark| value.split(mark).next().unwrap_or(value).trim_end());
        let name = if name.eq_ignore_ascii_case("D") { "DO" } else { name };
        match ELEMENTS.iter().position(|element| element.0.eq_ignore_ascii_case(name)) {
            Some(index) if given[index].is_some() => {
                return Err(line.fault(text, format_args!("{name} is given twice; keep one")));
            }
            Some(index) => given[index] = Some(picture(&line, value, ELEMENTS[index].1, &mut assembly)?),
            // The first edition of the exercise gave the window's size here.
            None if name == "R" => {}
            None => {
                assembly.warn("element", Some(line.number), format_args!("skipped the unknown \"{name}\""))
            }
        }
    }
    for ((name, stock), _) in ELEMENTS.iter().zip(given).take(REQUIRED).filter(|(_, slot)| slot.is_none()) {
        assembly.warn("absent", None, format_args!("there is no {name} line, so \"{stock}\" stands in"));
    }
    grid.build(
        assembly,
        "a .cub grid has 0, 1, 2, D, spaces, and one of N, S, E and W",
        |assembly, character| {
            let mut slot = |index: usize| given[index].unwrap_or_else(|| assembly.stock(ELEMENTS[index].1));
            let ground = Tile { floor: Some(slot(4)), ceiling: Some(slot(5)), ..Tile::default() };
            Some(Meaning::from(match character {
                ' ' => Tile::default(),
                '0' => ground,
                '1' => Tile {
                    block: Some(Block { faces: [0, 1, 2, 3].map(&mut slot), ..Block::wall(slot(0)) }),
                    ..ground
                },
                '2' => Tile { sprite: Some(Sprite { texture: slot(6), size: 0.7, lift: 0.0 }), ..ground },
                'D' => Tile { block: Some(Block { shape: Shape::Door, ..Block::wall(slot(7)) }), ..ground },
                _ => start_direction(character).map(|_| ground)?,
            }))
        },
    )
}

/// The name and value on a line that is not a row of the grid.
fn split_element(text: &str) -> Option<(&str, &str)> {
    let (name, value) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let could_be_row = text.chars().all(|c| c.is_whitespace() || "012DNSEW".contains(c));
    // A row may start with a letter, even a wrong one, but a name is set off from its value.
    let is_set_off = value.starts_with([' ', '\t', ':', '=', '.']) || value.contains(',');
    (!name.is_empty() && !could_be_row && is_set_off)
        .then(|| (name, value.trim_start_matches([' ', '\t', ':', '='])))
}

/// `R,G,B` or a file.
fn picture(line: &Line, value: &str, stock: &str, assembly: &mut Assembly) -> Result<Slot, Cause> {
    let is_colour =
        value.contains(',') && !value.contains(['/', '\\']) || !value.contains(char::is_alphabetic);
    if !is_colour || value.parse::<Colour>().is_ok() {
        return assembly.picture(line, value, stock);
    }
    let parts = value.split([',', ' ', '\t']).filter(|part| !part.is_empty());
    match parts.map(str::parse).collect::<Result<Vec<u8>, _>>().as_deref() {
        Ok(&[r, g, b]) => Ok(assembly.colour(Colour::from_rgba8([r, g, b, 255]))),
        _ => Err(line.fault(value, "expected a colour such as 220,100,0, with each number from 0 to 255")),
    }
}
