//! Our own format: a grid, and lines of `name = value` that set the scene or explain a character.
//!
//! No cell is ever `=` or `;`, so lines can be told apart however the format grows. A setting or an
//! option that this version lacks is skipped with a warning.

use foldhash::{HashMap, HashSet};

use super::assembly::Assembly;
use super::contents::LevelFile;
use super::entry::{Entry, choose, number};
use super::grid::{Grid, Meaning, Rows, start_direction};
use super::legend;
use super::line::Line;
use crate::Colour;
use crate::frame::Fog;
use crate::import::error::Cause;
use crate::raycast::{Block, KeyId, Role, Shape, Sky, Tile, art};

const MAX_DEFINITIONS: usize = 1024;
/// Where fog hides half of a surface, in cells, under an open sky.
const OUTDOOR_VISIBILITY: f32 = 40.0;

pub(super) fn read(bytes: &[u8], mut assembly: Assembly) -> Result<LevelFile, Cause> {
    let (mut rows, mut definitions) = (Rows::default(), Vec::new());
    for mut line in Line::all(bytes) {
        let content = without_comment(&line.text).len();
        if content == 0 && !line.text.is_empty() {
            continue;
        }
        line.text.truncate(content);
        if !line.text.contains('=') {
            rows.push(line)?;
        } else if definitions.len() == MAX_DEFINITIONS {
            return Err(line.fault(
                &line.text,
                format_args!("a level has at most {MAX_DEFINITIONS} lines of legend and settings"),
            ));
        } else {
            definitions.push(line);
        }
    }
    let entries = definitions.iter().map(Entry::parse).collect::<Result<Vec<_>, _>>()?;
    let (characters, settings): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|entry| entry.character().is_some());
    let ground = apply_settings(settings, &mut assembly)?;

    // A ceiling rests on the tallest wall, so the others rise to meet it unless they say otherwise.
    let heights = characters.iter().filter(|_| ground.ceiling.is_some()).filter_map(Entry::height);
    let height = heights.fold(1.0, f32::max);
    let (mut legend, mut locks) = (HashMap::default(), Vec::new());
    for mut entry in characters {
        entry.usual_height = height;
        let (line, name, character) =
            (entry.line, entry.name, entry.character().expect("it was chosen for that"));
        let meaning = legend::define(entry, ground, &legend, &mut assembly)?;
        if start_direction(character).is_some() && meaning.tile.block.is_some() {
            return Err(line.fault(name, format_args!("{character} marks the start; use another character")));
        }
        locks
            .extend(meaning.tile.block.and_then(|block| block.lock).map(|key| (character, key, line.number)));
        if legend.insert(character, meaning).is_some() {
            return Err(line.fault(name, format_args!("{character:?} is defined twice; keep one")));
        }
    }
    let advice = "define it on a line such as `B = wall brick`, or start a comment with `;`";
    let grid = rows.align(&mut assembly)?;
    warn_of_missing_keys(&locks, &legend, &grid, &mut assembly);
    grid.build(assembly, advice, start_direction, |assembly, character| {
        legend
            .remove(&character)
            .or_else(|| predefined(character, ground, height, assembly).map(Meaning::from))
    })
}

/// `locks` has the character, key and line of each locked door.
fn warn_of_missing_keys(
    locks: &[(char, KeyId, usize)],
    legend: &HashMap<char, Meaning>,
    grid: &Grid,
    assembly: &mut Assembly,
) {
    if locks.is_empty() {
        return;
    }
    let mut used = HashSet::default();
    grid.visit(|character, _| used.extend([character]));
    let roles: Vec<_> =
        used.iter().filter_map(|character| Some(legend.get(character)?.tile.sprite?.role)).collect();
    for &(door, key, line) in locks {
        if used.contains(&door) && !roles.contains(&Role::Key(key)) {
            let name = assembly.plan.key_names[usize::from(key)].clone();
            let message = format_args!("this door never opens, since the grid has no key called \"{name}\"");
            assembly.warn("lock", Some(line), message);
        }
    }
}

/// Up to the first `;` that is not in quotes.
fn without_comment(text: &str) -> &str {
    let mut quoted = false;
    let end = text.find(|character| {
        quoted ^= character == '"';
        character == ';' && !quoted
    });
    text[..end.unwrap_or(text.len())].trim_end()
}

fn predefined(character: char, ground: Tile, height: f32, assembly: &mut Assembly) -> Option<Tile> {
    let texture = match character {
        '#' => art::NUMBERED_WALLS[0],
        '1'..='9' => art::NUMBERED_WALLS[character as usize - '1' as usize],
        'D' => "door",
        '.' | '0' | ' ' => return Some(ground),
        _ => return start_direction(character).map(|_| ground),
    };
    let shape = if character == 'D' { Shape::Door } else { Shape::Square };
    Some(Tile { block: Some(Block { shape, height, ..Block::wall(assembly.stock(texture)) }), ..ground })
}

/// Sets the sky and the fog, and returns the tile of plain floor.
fn apply_settings(settings: Vec<Entry>, assembly: &mut Assembly) -> Result<Tile, Cause> {
    let (mut floor, mut ceiling, mut fog, mut visibility) = (None, None, None, None);
    for mut entry in settings {
        let (line, value) = (entry.line, entry.word().unwrap_or(entry.end()));
        match entry.name.to_ascii_lowercase().as_str() {
            "floor" => floor = Some(assembly.picture(line, value, "flagstones")?),
            "ceiling" => ceiling = Some(legend::ceiling(line, value, assembly)?),
            "sky" => {
                let skies = [("day", Sky::DAY), ("dusk", Sky::DUSK), ("night", Sky::NIGHT)];
                assembly.plan.sky = choose(line, value, &skies)?;
            }
            "fog" => fog = Some(value.parse::<Colour>().map_err(|error| line.fault(value, error))?),
            "visibility" => visibility = Some(number(line, value, 1.0..=10_000.0)?),
            name => {
                let known = "floor, ceiling, sky, fog and visibility";
                assembly.warn(
                    "setting",
                    Some(line.number),
                    format_args!("skipped \"{name}\"; settings are {known}"),
                );
                continue;
            }
        }
        entry.finish(assembly)?;
    }
    let ceiling = ceiling.unwrap_or_else(|| Some(assembly.stock("beams")));
    let plan = &mut assembly.plan;
    let outdoors = Fog { colour: plan.sky.horizon.rgb(), density: 1.0 / OUTDOOR_VISIBILITY };
    let usual = if ceiling.is_some() { plan.fog } else { outdoors };
    plan.fog = Fog {
        colour: fog.map_or(usual.colour, Colour::rgb),
        density: visibility.map_or(usual.density, f32::recip),
    };
    Ok(Tile { floor: floor.or_else(|| Some(assembly.stock("flagstones"))), ceiling, ..Tile::default() })
}
