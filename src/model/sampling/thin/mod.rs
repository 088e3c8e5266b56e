//! Keeping a few samples in each cell of a grid.
//!
//! Where a cell holds a piece of an unbroken surface, one sample grows to cover all of that piece, so no
//! hole opens. Loose things are chosen at random in proportion to their area, and the chosen grow
//! until foliage hides as much as it did and no more.

mod flakes;
mod patches;
mod surfaces;

use glam::{Vec3, Vec4};

pub(super) use self::flakes::Flakes;
use self::patches::Piece;
use super::Purpose;
use super::offer::List;
use super::room::Room;
use super::sample::{Random, Sample, Shape};
use crate::model::Model;

/// More pieces than this in a cell would only hide one another.
const MOST_PIECES: usize = 64;

/// What may be mixed, of the samples that are not loose.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Surface,
    Point,
    Line,
}

/// Loose samples mix only with those of the same look.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Look(u32);

/// A sample's place in the order of cells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Filed<K> {
    kind: K,
    cell: u64,
    index: u32,
}

struct Grid<'a> {
    side: f32,
    is_foliage: bool,
    random: &'a mut Random,
    kept: Vec<Sample>,
    loose: Vec<Filed<Look>>,
}

pub(super) fn thin(
    model: &Model,
    mut samples: Vec<Sample>,
    room: Room,
    flakes: Flakes,
    is_foliage: bool,
    random: &mut Random,
) -> List {
    let side = room.side;
    let (mut grid, mut filed) =
        (Grid { side, is_foliage, random, kept: Vec::new(), loose: Vec::new() }, Vec::new());
    for (index, sample) in (0..).zip(&samples) {
        let cell = curve_through_cells(sample.home() / side);
        match sample.shape {
            Shape::Flake => grid.loose.push(Filed { kind: Look(sample.look), cell, index }),
            Shape::Point => filed.push(Filed { kind: Kind::Point, cell, index }),
            Shape::Line => filed.push(Filed { kind: Kind::Line, cell, index }),
            _ => filed.push(Filed { kind: Kind::Surface, cell, index }),
        }
    }
    filed.sort_unstable();
    let (mut pieces, mut cells) = (Vec::new(), 0);
    for cell in filed.chunk_by(is_same_cell) {
        let members = cell.iter().map(|filed| &samples[filed.index as usize]);
        if cell[0].kind != Kind::Surface {
            grid.keep_marks(members);
        } else {
            pieces.clear();
            pieces.extend(members.zip(cell).map(|(sample, filed)| Piece::new(sample, filed)));
            let before = grid.kept.len();
            grid.keep_surfaces(&mut pieces);
            cells += usize::from(grid.kept.len() > before);
        }
    }
    if !is_foliage {
        grid.keep_scraps(&samples);
    } else if flakes.purpose == Purpose::Drawing {
        grid.loosen_foliage(&mut samples, cells);
    }
    let first_flake = grid.kept.len();
    grid.keep_flakes(&samples, flakes);
    let loose = grid.loose.iter().map(|filed| &samples[filed.index as usize]);
    let open = flakes::fit(model, &mut grid.kept[first_flake..], loose, room, is_foliage);
    List::new(grid.kept, open)
}

fn is_same_cell<K: PartialEq>(a: &Filed<K>, b: &Filed<K>) -> bool {
    a.kind == b.kind && a.cell == b.cell
}

/// Morton's order, in which neighbours mostly follow one another.
fn curve_through_cells(point: Vec3) -> u64 {
    let spread = |along: f32| {
        let mut bits = u64::from((along + 32768.5) as u16);
        for (shift, mask) in
            [(16, 0xff_0000_00ff), (8, 0xf0_0f00_f00f), (4, 0x0c30_c30c_30c3), (2, 0x2492_4924_9249)]
        {
            bits = (bits | bits << shift) & mask;
        }
        bits
    };
    spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2
}

/// The cell of a place that is measured in cells, and a number that grows with its distance from the middle.
pub(super) fn cell_of(place: Vec3) -> (Vec3, u32) {
    let cell = (place + 0.5).floor();
    (cell, place.distance_squared(cell).to_bits())
}

impl Grid<'_> {
    /// Keeps the point or short line nearest to the middle of the cell, and the long lines.
    fn keep_marks<'a>(&mut self, members: impl Iterator<Item = &'a Sample> + Clone) {
        let side = self.side;
        let is_long = |sample: &&Sample| sample.corners[0].distance(sample.corners[1]) > 2.0 * side;
        let off_centre = |sample: &&Sample| cell_of(sample.centre() / side).1;
        self.kept.extend(members.clone().filter(is_long).take(MOST_PIECES));
        self.kept.extend(members.filter(|sample| !is_long(sample)).min_by_key(off_centre));
    }
}

/// The sample that is reached after passing so much of a group's area.
fn reached<'a>(group: impl Iterator<Item = &'a Sample>, mut area: f32) -> &'a Sample {
    let passed = group.take_while(|sample| {
        let is_reached = area >= 0.0;
        area -= sample.area;
        is_reached
    });
    passed.last().expect("a group is never empty")
}

/// One of a group, with all of its `area`, and the mean colour of its look.
fn standing_for<'a>(one: &Sample, group: impl Iterator<Item = &'a Sample>, area: f32) -> Sample {
    let alike = group.filter(|sample| sample.look == one.look);
    let (colour, total) = alike.fold((Vec4::ZERO, 0.0), |(colour, total), sample| {
        (colour + sample.colour * sample.area, total + sample.area)
    });
    Sample { area, colour: colour / total, ..*one }
}
