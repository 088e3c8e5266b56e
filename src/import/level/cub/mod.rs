//! The `.cub` format of the cub3D exercise: four wall textures, two colours and a grid of digits.
//!
//! Most games add lines and characters of their own, whose meaning is only in their code. We guess, and say so.

mod header;
mod survey;

use foldhash::HashMap;

use self::header::{CEILING, DOOR, Element, FLOOR, Header, Part, SIDES, THING};
use self::survey::Survey;
use super::assembly::{Assembly, Backdrop};
use super::contents::LevelFile;
use super::grid::{Meaning, start_direction};
use crate::import::error::Cause;
use crate::raycast::atlas::Slot;
use crate::raycast::{Block, Shape, Sprite, Tile};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Floor,
    Wall,
    Door,
    Thing,
}

pub(super) fn read(bytes: &[u8], mut assembly: Assembly) -> Result<LevelFile, Cause> {
    let (header, rows) = Header::read(bytes, &mut assembly)?;
    let mut required = |part: &Part| -> Result<Slot, Cause> {
        let Part { name, stock, .. } = part;
        if header.lines_for(part).next().is_none() {
            assembly.warn("absent", None, format_args!("there is no {name} line, so \"{stock}\" stands in"));
        }
        let given = first_readable(header.lines_for(part), Backdrop::Kept, &mut assembly)?;
        Ok(given.unwrap_or_else(|| assembly.stock(stock)))
    };
    let [north, south, west, east] = SIDES.each_ref().map(&mut required);
    let faces = [north?, south?, west?, east?];
    let ground =
        Tile { floor: Some(required(&FLOOR)?), ceiling: Some(required(&CEILING)?), ..Tile::default() };
    let thing = first_readable(header.lines_for(&THING), Backdrop::Cleared, &mut assembly)?;
    let door = first_readable(header.lines_for(&DOOR), Backdrop::Kept, &mut assembly)?;
    let wall = |faces: [Slot; 4]| Tile { block: Some(Block { faces, ..Block::wall(faces[0]) }), ..ground };

    let grid = rows.align(&mut assembly)?;
    let survey = Survey::of(&grid);
    let start = survey.start();
    let facing = |character| match start {
        Some(start) => start_direction(if start == 'P' { 'N' } else { start }).filter(|_| character == start),
        None => start_direction(character),
    };
    let mut tiles: HashMap<_, _> = [(' ', Tile::default()), ('1', wall(faces))].into_iter().collect();
    let (mut guesses, mut unused) = (Vec::new(), header.own.iter().collect::<Vec<_>>());
    for character in survey.characters() {
        let is_start = facing(character).is_some();
        let (kind, line) = if is_start { (Kind::Floor, None) } else { guess(character, &header, &survey) };
        unused.retain(|own| line.is_none_or(|line| line.name != own.name));
        let backdrop = if kind == Kind::Thing { Backdrop::Cleared } else { Backdrop::Kept };
        let picture = first_readable(line.into_iter(), backdrop, &mut assembly)?;
        let (tile, name) = match kind {
            Kind::Floor => (ground, if is_start { "the start" } else { "floor" }),
            Kind::Wall => (wall(picture.map_or(faces, |picture| [picture; 4])), "a wall"),
            Kind::Door => {
                let panel = Block::wall(picture.or(door).unwrap_or_else(|| assembly.stock(DOOR.stock)));
                (Tile { block: Some(Block { shape: Shape::Door, ..panel }), ..ground }, "a door")
            }
            Kind::Thing => {
                let texture = picture.or(thing).unwrap_or_else(|| assembly.stock(THING.stock));
                (Tile { sprite: Some(Sprite::standing(texture, 0.7)), ..ground }, "a thing")
            }
        };
        tiles.insert(character, tile);
        let is_usual = matches!((character, kind), ('0' | 'D', _) | ('2', Kind::Thing));
        if !(is_usual || is_start && character != 'P') {
            guesses.push(format!("{character:?} as {name}"));
        }
    }
    unused.iter().for_each(|element| element.warn_skipped(&mut assembly));
    if !guesses.is_empty() {
        let message = format_args!("the grid has characters of its game's own; drew {}", guesses.join(", "));
        assembly.warn("character", None, message);
    }
    let advice = "a cell of a .cub grid is an ASCII character other than a comma";
    grid.build(assembly, advice, facing, |_, character| tiles.remove(&character).map(Meaning::from))
}

fn first_readable<'a>(
    mut lines: impl Iterator<Item = &'a Element>,
    backdrop: Backdrop,
    assembly: &mut Assembly,
) -> Result<Option<Slot>, Cause> {
    lines.find_map(|line| line.picture(backdrop, assembly).transpose()).transpose()
}

/// What a character stands for, and the line with its picture if it has one to itself.
fn guess<'a>(character: char, header: &'a Header, survey: &Survey) -> (Kind, Option<&'a Element>) {
    let (named, thing) = (header.line_named(character), header.thing_line(character));
    let shows = |word| named.is_some_and(|line| line.value().to_lowercase().contains(word));
    let door_is_unplaced = header.lines_for(&DOOR).next().is_some() && survey.count('D') == 0;
    match character {
        '0' => (Kind::Floor, None),
        'D' => (Kind::Door, None),
        '2' if named.is_none() && header.lines_for(&THING).next().is_some() => (Kind::Thing, None),
        _ if survey.encloses(character) || shows("wall") => {
            let is_numbered = |line: &&Element| character.is_numeric() && line.name.ends_with(character);
            let numbered = header.own.iter().filter(|line| !line.name.starts_with('S')).find(is_numbered);
            (Kind::Wall, named.or(numbered))
        }
        _ if shows("door") => (Kind::Door, named),
        _ if named.or(thing).is_some() => (Kind::Thing, named.or(thing)),
        _ if survey.fills_doorways(character) && (character != '2' || door_is_unplaced) => (Kind::Door, None),
        '2' => (Kind::Thing, None),
        _ => (Kind::Floor, None),
    }
}
