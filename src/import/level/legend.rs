//! Lines such as `T = wall brick height=3`: a name, some words, and options.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::assembly::Assembly;
use super::contents::Stand;
use super::grid::Meaning;
use super::line::Line;
use crate::import::error::Cause;
use crate::import::text;
use crate::raycast::atlas::Slot;
use crate::raycast::{Block, Shape, Sprite, Tile};

const SIZES: RangeInclusive<f32> = 0.01..=Block::MAX_HEIGHT;
const LIFTS: RangeInclusive<f32> = 0.0..=Block::MAX_HEIGHT;

/// A definition, from which words and options are taken as they are understood. Each is a slice of the line.
pub(super) struct Entry<'a> {
    pub line: &'a Line,
    pub name: &'a str,
    /// For a wall or door that gives no height.
    pub usual_height: f32,
    /// The last comes first.
    words: Vec<&'a str>,
    options: Vec<(&'a str, &'a str)>,
}

impl<'a> Entry<'a> {
    pub fn parse(line: &'a Line) -> Result<Self, Cause> {
        let (name, mut rest) = line.text.split_once('=').expect("a definition has an equals sign");
        let mut entry =
            Self { line, name: name.trim(), usual_height: 1.0, words: Vec::new(), options: Vec::new() };
        let is_word =
            |name: &str| name.starts_with(char::is_alphabetic) && !name.contains(char::is_whitespace);
        if entry.character().is_none() && !is_word(entry.name) {
            let message = "expected one character or a setting's name before this `=`, which is never a cell";
            return Err(line.fault(&line.text[name.len()..], message));
        }
        while !rest.trim_start().is_empty() {
            let word = next_word(line, &mut rest)?;
            match rest.trim_start().strip_prefix('=') {
                Some(after) => {
                    rest = after;
                    entry.options.push((word, next_word(line, &mut rest)?));
                }
                None => entry.words.push(word),
            }
        }
        entry.words.reverse();
        Ok(entry)
    }

    /// The character that it defines, unless it is a setting.
    pub fn character(&self) -> Option<char> {
        self.name.parse().ok()
    }

    /// The nothing at the end of the line, for errors to point at.
    pub fn end(&self) -> &'a str {
        &self.line.text[self.line.text.len()..]
    }

    pub fn word(&mut self) -> Option<&'a str> {
        self.words.pop()
    }

    /// The height that it gives, if that is sound.
    pub fn height(&self) -> Option<f32> {
        let (_, value) = self.options.iter().find(|option| option.0.eq_ignore_ascii_case("height"))?;
        number(self.line, value, SIZES).ok()
    }

    fn option(&mut self, name: &str) -> Option<&'a str> {
        let index = self.options.iter().position(|option| option.0.eq_ignore_ascii_case(name))?;
        Some(self.options.remove(index).1)
    }

    fn number(&mut self, name: &str, range: RangeInclusive<f32>, default: f32) -> Result<f32, Cause> {
        self.option(name).map_or(Ok(default), |value| number(self.line, value, range))
    }

    /// The picture that the next word names, or else the stock one.
    fn picture(&mut self, stock: &str, assembly: &mut Assembly) -> Result<Slot, Cause> {
        match self.word() {
            Some(name) => assembly.picture(self.line, name, stock),
            None => Ok(assembly.stock(stock)),
        }
    }

    /// Objects to whatever was not taken.
    pub fn finish(mut self, assembly: &mut Assembly) -> Result<(), Cause> {
        for (name, _) in &self.options {
            let message = format_args!("skipped the option \"{name}\", which is unknown here or repeated");
            assembly.warn("option", Some(self.line.number), message);
        }
        let message = "one word too many; write options as name=value, and put quotes around spaces";
        self.word().map_or(Ok(()), |word| Err(self.line.fault(word, message)))
    }
}

/// Takes a word, or whatever is in quotes, from the start of `rest`.
fn next_word<'a>(line: &Line, rest: &mut &'a str) -> Result<&'a str, Cause> {
    let text = rest.trim_start();
    let word;
    (word, *rest) = match text.strip_prefix('"') {
        Some(quoted) => {
            quoted.split_once('"').ok_or_else(|| line.fault(text, "this quote is never closed"))?
        }
        None => text.split_at(text.find(|c: char| c.is_whitespace() || c == '=').unwrap_or(text.len())),
    };
    Ok(word)
}

pub(super) fn number(line: &Line, word: &str, range: RangeInclusive<f32>) -> Result<f32, Cause> {
    let number =
        text::number(word.as_bytes()).map(|number| number as f32).filter(|number| range.contains(number));
    number.ok_or_else(|| {
        line.fault(word, format_args!("expected a number from {} to {}", range.start(), range.end()))
    })
}

pub(super) fn choose<T: Copy>(line: &Line, word: &str, choices: &[(&str, T)]) -> Result<T, Cause> {
    let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(word));
    chosen.map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        line.fault(word, format_args!("expected one of {}", names.join(", ")))
    })
}

/// A picture, or `None` for the sky.
pub(super) fn ceiling(line: &Line, word: &str, assembly: &mut Assembly) -> Result<Option<Slot>, Cause> {
    (!word.eq_ignore_ascii_case("sky")).then(|| assembly.picture(line, word, "beams")).transpose()
}

type Define = fn(&mut Entry, &mut Meaning, &mut Assembly) -> Result<(), Cause>;

/// What an entry's character means, in a level whose plain floor is `ground`.
pub(super) fn define(mut entry: Entry, ground: Tile, assembly: &mut Assembly) -> Result<Meaning, Cause> {
    let kinds: [(_, Define); _] =
        [("wall", wall), ("door", door), ("floor", floor), ("thing", thing), ("model", model)];
    let (line, mut meaning) = (entry.line, Meaning::from(ground));
    choose(line, entry.word().unwrap_or(entry.end()), &kinds)?(&mut entry, &mut meaning, assembly)?;
    if let Some(name) = entry.option("floor") {
        meaning.tile.floor = Some(assembly.picture(line, name, "flagstones")?);
    }
    if let Some(name) = entry.option("ceiling") {
        meaning.tile.ceiling = ceiling(line, name, assembly)?;
    }
    entry.finish(assembly)?;
    Ok(meaning)
}

fn wall(entry: &mut Entry, meaning: &mut Meaning, assembly: &mut Assembly) -> Result<(), Cause> {
    let mut block = Block::wall(entry.picture("stone", assembly)?);
    block.height = entry.number("height", SIZES, entry.usual_height)?;
    block.scale = entry.number("scale", 0.1..=Block::MAX_HEIGHT, 1.0)?;
    for (face, side) in block.faces.iter_mut().zip(["north", "south", "west", "east"]) {
        if let Some(name) = entry.option(side) {
            *face = assembly.picture(entry.line, name, "stone")?;
        }
    }
    if let Some(word) = entry.option("corner") {
        let corners = [("nw", [-1.0, -1.0]), ("ne", [1.0, -1.0]), ("sw", [-1.0, 1.0]), ("se", [1.0, 1.0])];
        block.shape = Shape::Corner(choose(entry.line, word, &corners)?.into());
    }
    meaning.tile.block = Some(block);
    Ok(())
}

fn door(entry: &mut Entry, meaning: &mut Meaning, assembly: &mut Assembly) -> Result<(), Cause> {
    let (texture, height) =
        (entry.picture("door", assembly)?, entry.number("height", SIZES, entry.usual_height)?);
    meaning.tile.block = Some(Block { shape: Shape::Door, height, ..Block::wall(texture) });
    Ok(())
}

fn floor(entry: &mut Entry, meaning: &mut Meaning, assembly: &mut Assembly) -> Result<(), Cause> {
    if let Some(name) = entry.word() {
        meaning.tile.floor = Some(assembly.picture(entry.line, name, "flagstones")?);
    }
    Ok(())
}

fn thing(entry: &mut Entry, meaning: &mut Meaning, assembly: &mut Assembly) -> Result<(), Cause> {
    let texture = entry.picture("barrel", assembly)?;
    let (size, lift) = take_room(entry, &mut meaning.tile)?;
    meaning.tile.sprite = Some(Sprite { texture, size, lift });
    Ok(())
}

fn model(entry: &mut Entry, meaning: &mut Meaning, assembly: &mut Assembly) -> Result<(), Cause> {
    let name =
        entry.word().ok_or_else(|| entry.line.fault(entry.end(), "expected a file, cube or pyramids"))?;
    let (size, lift) = take_room(entry, &mut meaning.tile)?;
    let (turn, spin) =
        (entry.number("turn", -360.0..=360.0, 0.0)?, entry.number("spin", -3600.0..=3600.0, 0.0)?);
    let prop = assembly.prop(entry.line, name);
    meaning.stand = prop.map(|prop| Stand { prop, position: Vec2::ZERO, size, lift, turn, spin });
    Ok(())
}

/// Reads the size and lift of a thing or a model, and puts it in the player's way if it should be.
fn take_room(entry: &mut Entry, tile: &mut Tile) -> Result<(f32, f32), Cause> {
    let (size, lift) = (entry.number("size", SIZES, 0.6)?, entry.number("lift", LIFTS, 0.0)?);
    let radius = entry.number("radius", 0.0..=0.5, if lift < 0.5 { (size / 3.0).min(0.5) } else { 0.0 })?;
    tile.obstacle = (radius > 0.0).then_some(radius);
    Ok((size, lift))
}
