//! What the legend's lines mean: the kinds of cell, and their options.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use glam::Vec2;

use super::assembly::{Assembly, is_stock};
use super::contents::Stand;
use super::entry::{Entry, SIZES, choose};
use super::grid::Meaning;
use super::line::Line;
use crate::import::error::Cause;
use crate::raycast::atlas::Slot;
use crate::raycast::{Block, Role, Shape, Sprite, Tile};

const LONGEST_NAME: usize = 24;
const LIFTS: RangeInclusive<f32> = 0.0..=Block::MAX_HEIGHT;

/// A picture, or `None` for the sky.
pub(super) fn ceiling(line: &Line, word: &str, assembly: &mut Assembly) -> Result<Option<Slot>, Cause> {
    (!word.eq_ignore_ascii_case("sky")).then(|| assembly.picture(line, word, "beams")).transpose()
}

type Define = fn(&mut Entry, &mut Meaning, &mut Assembly) -> Result<(), Cause>;

/// What an entry's character means, after the `earlier` ones, in a level whose plain floor is `ground`.
pub(super) fn define(
    mut entry: Entry,
    ground: Tile,
    earlier: &HashMap<char, Meaning>,
    assembly: &mut Assembly,
) -> Result<Meaning, Cause> {
    let kinds: [(_, Define); _] = [
        ("wall", wall),
        ("door", door),
        ("floor", floor),
        ("thing", thing),
        ("model", model),
        ("treasure", treasure),
        ("key", key),
        ("exit", exit),
    ];
    let (line, mut meaning) = (entry.line, Meaning::from(ground));
    choose(line, entry.word().unwrap_or(entry.end()), &kinds)?(&mut entry, &mut meaning, assembly)?;
    if (meaning.tile.sprite.is_some() || meaning.stand.is_some())
        && let Some(name) = entry.option("on")
    {
        let base = name.parse().ok().and_then(|character| earlier.get(&character));
        let advice = "expected the character of a wall or floor that an earlier line defines";
        put_on(&mut meaning, base.ok_or_else(|| line.fault(name, advice))?.tile);
    }
    if let Some(name) = entry.option("floor") {
        meaning.tile.floor = Some(assembly.picture(line, name, "flagstones")?);
    }
    if let Some(name) = entry.option("ceiling") {
        meaning.tile.ceiling = ceiling(line, name, assembly)?;
    }
    entry.finish(assembly)?;
    Ok(meaning)
}

/// Stands a thing or a model on another tile's floor or wall.
fn put_on(meaning: &mut Meaning, base: Tile) {
    let Meaning { tile, stand } = meaning;
    *tile = Tile { sprite: tile.sprite, obstacle: tile.obstacle, ..base };
    let lifts = tile
        .sprite
        .iter_mut()
        .map(|sprite| &mut sprite.lift)
        .chain(stand.iter_mut().map(|stand| &mut stand.lift));
    lifts.for_each(|lift| *lift += base.block.map_or(0.0, |block| block.height));
}

fn wall(entry: &mut Entry, meaning: &mut Meaning, assembly: &mut Assembly) -> Result<(), Cause> {
    let mut block = Block::wall(entry.picture("stone", assembly)?);
    block.height = entry.number("height", SIZES, entry.usual_height)?;
    block.scale = entry.number("scale", 0.1..=Block::MAX_HEIGHT, 1.0)?;
    let faces = block.faces.iter_mut().chain([&mut block.top]);
    for (face, side) in faces.zip(["north", "south", "west", "east", "top"]) {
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
    let key = entry.option("key").map(|name| key_name(entry, name)).transpose()?;
    let stock = key.and_then(|name| matching(name, "door")).unwrap_or("door".into());
    let (texture, height) =
        (entry.picture(&stock, assembly)?, entry.number("height", SIZES, entry.usual_height)?);
    let lock = key.map(|name| assembly.plan.key(name));
    meaning.tile.block = Some(Block { shape: Shape::Door, height, lock, ..Block::wall(texture) });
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
    meaning.tile.sprite = Some(Sprite { texture, size, lift, role: Role::Scenery });
    Ok(())
}

fn treasure(entry: &mut Entry, meaning: &mut Meaning, assembly: &mut Assembly) -> Result<(), Cause> {
    let texture = entry.picture("coins", assembly)?;
    goal(entry, meaning, Sprite { texture, size: 0.3, lift: 0.0, role: Role::Treasure })
}

fn key(entry: &mut Entry, meaning: &mut Meaning, assembly: &mut Assembly) -> Result<(), Cause> {
    let name = entry.word().unwrap_or(entry.end());
    let name = key_name(entry, name)?;
    let texture = entry.picture(&matching(name, "key").unwrap_or("gold-key".into()), assembly)?;
    goal(entry, meaning, Sprite { texture, size: 0.3, lift: 0.15, role: Role::Key(assembly.plan.key(name)) })
}

fn exit(entry: &mut Entry, meaning: &mut Meaning, assembly: &mut Assembly) -> Result<(), Cause> {
    let texture = entry.picture("portal", assembly)?;
    let next = entry.option("next").map(|name| assembly.next_level(entry.line, name));
    goal(entry, meaning, Sprite { texture, size: 0.95, lift: 0.0, role: Role::Exit(next) })
}

/// Places a sprite that the player walks into, with the `usual` size and lift unless the entry has its own.
fn goal(entry: &mut Entry, meaning: &mut Meaning, usual: Sprite) -> Result<(), Cause> {
    let (size, lift) = (entry.number("size", SIZES, usual.size)?, entry.number("lift", LIFTS, usual.lift)?);
    meaning.tile.sprite = Some(Sprite { size, lift, ..usual });
    Ok(())
}

fn key_name<'a>(entry: &Entry, word: &'a str) -> Result<&'a str, Cause> {
    let message = format_args!("expected a key's name of up to {LONGEST_NAME} letters, such as gold");
    let is_sound = (1..=LONGEST_NAME).contains(&word.chars().count());
    is_sound.then_some(word).ok_or_else(|| entry.line.fault(word, message))
}

/// The stock picture of a key or door that goes with a key's name, if there is one.
fn matching(name: &str, kind: &str) -> Option<String> {
    Some(format!("{name}-{kind}").to_lowercase()).filter(|picture| is_stock(picture))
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
