//! Where each character stands in a grid, which tells what a game meant by it.

use std::collections::BTreeMap;

use crate::import::level::grid::{Grid, start_direction};

#[derive(Clone, Copy, Default)]
struct Tally {
    cells: usize,
    beside_outside: usize,
    between_walls: usize,
}

pub(super) struct Survey(BTreeMap<char, Tally>);

impl Survey {
    pub fn of(grid: &Grid) -> Self {
        let mut tallies = BTreeMap::<char, Tally>::new();
        grid.visit(|character, around| {
            // A comma parts cells, and anything but ASCII is more likely damage than a cell.
            if character.is_ascii_graphic() && !matches!(character, '1' | ',') {
                let tally = tallies.entry(character).or_default();
                let walls = around.map(|neighbour| neighbour == '1');
                tally.cells += 1;
                tally.beside_outside += usize::from(around.contains(&' '));
                tally.between_walls +=
                    usize::from(matches!(walls, [true, true, false, false] | [false, false, true, true]));
            }
        });
        Self(tallies)
    }

    /// Every character that can be a cell, but for `1` and space.
    pub fn characters(&self) -> impl Iterator<Item = char> {
        self.0.keys().copied()
    }

    pub fn count(&self, character: char) -> usize {
        self.0.get(&character).map_or(0, |tally| tally.cells)
    }

    /// The start's character, if that is plain. A letter that occurs often is something else, such as an enemy.
    pub fn start(&self) -> Option<char> {
        let letters = || self.characters().filter(|&letter| start_direction(letter).is_some());
        match letters().filter(|&letter| self.count(letter) == 1).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            _ => (letters().count() == 0 && self.count('P') == 1).then_some('P'),
        }
    }

    /// Games insist that only walls touch the outside. Where floor does too, one cell proves nothing.
    pub fn encloses(&self, character: char) -> bool {
        let Tally { cells, beside_outside, .. } = self.0[&character];
        let floor_leaks = self.0.get(&'0').is_some_and(|floor| floor.beside_outside > 0);
        beside_outside > if floor_leaks { cells / 2 } else { 0 }
    }

    pub fn fills_doorways(&self, character: char) -> bool {
        self.0[&character].between_walls == self.count(character)
    }
}
