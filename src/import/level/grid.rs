//! The rows of characters that both formats draw their map with.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use glam::Vec2;

use super::assembly::Assembly;
use super::contents::{LevelFile, Stand};
use super::line::Line;
use crate::import::error::Cause;
use crate::raycast::{Level, Plan, Player, Tile, TileId};

const TAB_STOP: usize = 4;
const MAX_THINGS: usize = 65_536;
const MAX_MODELS: usize = 4096;

/// What a character means.
#[derive(Clone, Default)]
pub(super) struct Meaning {
    pub tile: Tile,
    /// Its position is filled in for each cell.
    pub stand: Option<Stand>,
}

impl From<Tile> for Meaning {
    fn from(tile: Tile) -> Self {
        Self { tile, stand: None }
    }
}

/// The way that a start letter faces.
pub(super) fn start_direction(character: char) -> Option<f32> {
    "ESWN".find(character).map(|quarters| 90.0 * quarters as f32)
}

/// A grid while its lines come in.
#[derive(Default)]
pub(super) struct Rows {
    rows: Vec<Line>,
    /// The first blank line after a row.
    gap: Option<usize>,
}

impl Rows {
    /// Takes a row, or a blank line.
    pub fn push(&mut self, line: Line) -> Result<(), Cause> {
        if line.text.is_empty() {
            self.gap = self.gap.or(self.rows.last().map(|_| line.number));
        } else if let Some(gap) = self.gap {
            let message =
                format_args!("the grid goes on after the blank line {gap}; remove one or the other");
            return Err(line.fault(line.text.trim_start(), message));
        } else if self.rows.len() == Level::MAX_SIDE {
            return Err(too_large(&line, &line.text, "rows"));
        } else {
            self.rows.push(line);
        }
        Ok(())
    }

    /// Whether the last line was a row.
    pub fn is_under_way(&self) -> bool {
        !self.rows.is_empty() && self.gap.is_none()
    }

    /// Finds the columns that hold cells.
    pub fn align(self, assembly: &mut Assembly) -> Result<Grid, Cause> {
        let indent_of = |line| line_cells(line).take_while(|cell| cell.1 == ' ').count();
        let indent = self.rows.iter().map(indent_of).min().unwrap_or(0);
        // Some people type a space between cells, to make the grid look square.
        let has_gaps = |line| line_cells(line).skip(indent + 1).step_by(2).all(|cell| cell.1 == ' ');
        let step = if self.rows.len() > 2 && self.rows.iter().all(has_gaps) { 2 } else { 1 };
        let mut width = 0;
        for line in &self.rows {
            let is_tab = |offset: usize| line.text.as_bytes()[offset] == b'\t';
            for (x, (offset, _)) in line_cells(line).skip(indent).enumerate() {
                if x == Level::MAX_SIDE * step {
                    return Err(too_large(line, &line.text[offset..], "columns"));
                }
                if is_tab(offset) && (x + indent) % TAB_STOP == TAB_STOP - 1 {
                    let message =
                        format_args!("a tab in the grid reaches the next multiple of {TAB_STOP} columns");
                    assembly.warn("tab", Some(line.number), message);
                }
                width = width.max(x + 1);
            }
        }
        Ok(Grid { rows: self.rows, indent, step, width: width.div_ceil(step) })
    }
}

pub(super) struct Grid {
    rows: Vec<Line>,
    /// The blank columns that all rows start with.
    indent: usize,
    /// Columns for each cell.
    step: usize,
    width: usize,
}

impl Grid {
    fn cells<'a>(&self, row: &'a Line) -> impl Iterator<Item = (usize, char)> + use<'a> {
        line_cells(row).skip(self.indent).step_by(self.step)
    }

    /// Gives each character with those above, below, left and right of it. Beyond the rows are spaces.
    pub fn visit(&self, mut visit: impl FnMut(char, [char; 4])) {
        let characters = |row| self.cells(row).map(|cell| cell.1).collect::<Vec<_>>();
        let at = |row: &[char], x: usize| row.get(x).copied().unwrap_or(' ');
        let (mut above, mut row) = (Vec::new(), Vec::new());
        for below in self.rows.iter().map(characters).chain([Vec::new()]) {
            for (x, &character) in row.iter().enumerate() {
                visit(
                    character,
                    [at(&above, x), at(&below, x), at(&row, x.wrapping_sub(1)), at(&row, x + 1)],
                );
            }
            above = std::mem::replace(&mut row, below);
        }
    }

    /// Makes the level. `facing` knows the start. `meaning` is asked once for each character, and `advice`
    /// follows one that it lacks.
    pub fn build(
        self,
        mut assembly: Assembly,
        advice: &str,
        facing: impl Fn(char) -> Option<f32>,
        mut meaning: impl FnMut(&mut Assembly, char) -> Option<Meaning>,
    ) -> Result<LevelFile, Cause> {
        let width = self.width;
        let mut cells = vec![Plan::OUTSIDE; width * self.rows.len()];
        let mut known = HashMap::<char, (TileId, Meaning)>::default();
        let (mut start, mut stands, mut things) = (None, Vec::new(), 0);
        for (y, line) in self.rows.iter().enumerate() {
            assembly.progress.advance(0.9 / self.rows.len() as f32)?;
            for (x, (offset, character)) in self.cells(line).enumerate() {
                let fault = |message: std::fmt::Arguments| line.fault(&line.text[offset..], message);
                let (id, Meaning { tile, stand }) = match known.entry(character) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        let new = meaning(&mut assembly, character).ok_or_else(|| {
                            fault(format_args!("unknown character {character:?}; {advice}"))
                        })?;
                        entry.insert((assembly.plan.tile(new.tile), new))
                    }
                };
                cells[y * width + x] = *id;
                if let Some(direction) = facing(character)
                    && let Some((_, first)) = start.replace((Player::in_cell(x, y, direction), line.number))
                {
                    return Err(fault(format_args!(
                        "a second start, after the one on line {first}; keep one"
                    )));
                }
                if let Some(stand) = stand {
                    stands.push(Stand { position: Vec2::new(x as f32, y as f32) + 0.5, ..stand.clone() });
                }
                things += usize::from(tile.sprite.is_some());
                if things > MAX_THINGS || stands.len() > MAX_MODELS {
                    return Err(fault(format_args!(
                        "a level has at most {MAX_THINGS} things and {MAX_MODELS} models"
                    )));
                }
            }
        }
        let first = self.rows.first().ok_or("there is no grid; draw one with walls, floor and a start")?;
        let no_start =
            || first.fault(first.text.trim_start(), "the grid has no start; put N, S, E or W in a cell");
        let (start, _) = start.ok_or_else(no_start)?;
        Ok(LevelFile { level: assembly.plan.build(width, cells, start), stands, next: assembly.next })
    }
}

/// Each cell's byte offset and character. Every kind of white space becomes spaces.
fn line_cells(line: &Line) -> impl Iterator<Item = (usize, char)> {
    let (mut characters, mut column) = (line.text.char_indices().peekable(), 0);
    std::iter::from_fn(move || {
        column += 1;
        let finished = characters.next_if(|&(_, character)| character != '\t' || column % TAB_STOP == 0);
        let (offset, character) = finished.or_else(|| characters.peek().copied())?;
        Some((offset, if character.is_whitespace() { ' ' } else { character }))
    })
}

fn too_large(line: &Line, part: &str, lines: &str) -> Cause {
    line.fault(part, format_args!("the grid has over {} {lines}, which is the limit", Level::MAX_SIDE))
}
