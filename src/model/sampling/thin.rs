//! Keeping a few samples in each cell of a grid.
//!
//! Where a cell holds a piece of an unbroken surface, one sample grows to cover all of that piece, so no
//! hole opens. Loose things are chosen at random in proportion to their area, which the chosen take over,
//! so foliage hides as much as it did and no more.

use glam::{Vec2, Vec3, Vec4};

use super::Purpose;
use super::sample::{Random, Sample, Shape};

/// A flake's area, as a share of a cell's side.
pub(super) const FLAKE_AREA: f32 = 0.75;
/// Below this share, what has joined no patch is loose.
const LOOSE_BELOW: f32 = 1.0 / 12.0;
/// More pieces than this in a cell would only hide one another.
const MOST_PIECES: usize = 64;
/// A patch's parts must cover this share of it,
const LEAST_FILL: f32 = 0.35;
/// and their deviation from its plane be within this share of its width.
const MOST_ROUGHNESS: f32 = 0.13;

/// Foliage has more pieces than this to a cell, and less than this share of its area in whole ones.
const CROWDED: f32 = 1.3;
const MOST_WHOLE: f32 = 0.45;

/// How loose things are thinned.
#[derive(Clone, Copy)]
pub(super) struct Flakes {
    /// What each stands for, unless its cell has over so many `layers`.
    pub area: f32,
    pub layers: u8,
}

/// A sample's place in the order of cells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Filed {
    /// What may be mixed.
    kind: u32,
    cell: u64,
    index: u32,
}

struct Grid<'a> {
    side: f32,
    random: &'a mut Random,
    kept: Vec<Sample>,
    loose: Vec<Filed>,
}

pub(super) fn thin(
    mut samples: Vec<Sample>,
    side: f32,
    flakes: Flakes,
    purpose: Purpose,
    random: &mut Random,
) -> Vec<Sample> {
    let (mut grid, mut filed) = (Grid { side, random, kept: Vec::new(), loose: Vec::new() }, Vec::new());
    for (index, sample) in (0..).zip(&samples) {
        let cell = curve_through_cells(sample.centre() / side);
        match sample.shape {
            Shape::Flake => grid.loose.push(Filed { kind: sample.look, cell, index }),
            Shape::Point => filed.push(Filed { kind: 1, cell, index }),
            Shape::Line => filed.push(Filed { kind: 2, cell, index }),
            _ => filed.push(Filed { kind: 0, cell, index }),
        }
    }
    filed.sort_unstable();
    let (mut pieces, mut cells) = (Vec::new(), 0);
    for cell in filed.chunk_by(is_same_cell) {
        let members = cell.iter().map(|filed| &samples[filed.index as usize]);
        if cell[0].kind > 0 {
            grid.keep_marks(members);
        } else {
            pieces.clear();
            pieces.extend(members.zip(cell).map(|(sample, &filed)| Piece {
                sample,
                facing: sample.facing(),
                filed,
            }));
            let before = grid.kept.len();
            grid.keep_surfaces(&mut pieces);
            cells += usize::from(grid.kept.len() > before);
        }
    }
    if purpose == Purpose::Drawing {
        grid.loosen_foliage(&mut samples, cells);
    }
    grid.keep_flakes(&samples, flakes);
    grid.kept
}

fn is_same_cell(a: &Filed, b: &Filed) -> bool {
    (a.kind, a.cell) == (b.kind, b.cell)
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

#[derive(Clone, Copy)]
struct Piece<'a> {
    sample: &'a Sample,
    facing: Vec3,
    filed: Filed,
}

impl Piece<'_> {
    /// Which of the six sides of a cube it is most like.
    fn side(&self) -> usize {
        let axis = self.facing.abs().max_position();
        2 * axis + usize::from(self.facing[axis] < 0.0)
    }
}

/// Moves the pieces that pass a test to the front, and gives them and the rest.
fn partition<'a, 'b>(
    pieces: &'a mut [Piece<'b>],
    passes: impl Fn(&Piece) -> bool,
) -> (&'a mut [Piece<'b>], &'a mut [Piece<'b>]) {
    let mut passed = 0;
    for index in 0..pieces.len() {
        if passes(&pieces[index]) {
            pieces.swap(passed, index);
            passed += 1;
        }
    }
    pieces.split_at_mut(passed)
}

fn largest<'a>(pieces: &[Piece<'a>]) -> Option<Piece<'a>> {
    pieces.iter().copied().max_by(|a, b| a.sample.area.total_cmp(&b.sample.area))
}

impl Grid<'_> {
    /// Keeps the point or short line nearest to the middle of the cell, and the long lines.
    fn keep_marks<'a>(&mut self, members: impl Iterator<Item = &'a Sample> + Clone) {
        let side = self.side;
        let is_long = |sample: &&Sample| sample.corners[0].distance(sample.corners[1]) > 2.0 * side;
        let off_centre = |sample: &&Sample| {
            let place = sample.centre() / side;
            place.distance_squared((place + 0.5).floor()).to_bits()
        };
        self.kept.extend(members.clone().filter(is_long).take(MOST_PIECES));
        self.kept.extend(members.filter(|sample| !is_long(sample)).min_by_key(off_centre));
    }

    /// Tries for one patch, then for one on each side, and then for one in the plane of each side's largest piece.
    fn keep_surfaces(&mut self, pieces: &mut [Piece]) {
        let (side, room) = (self.side, self.kept.len() + MOST_PIECES);
        let is_large = |piece: &Piece| {
            let [a, b, c] = piece.sample.corners;
            piece.sample.area > side * side && ((b - a) / side).cross((c - a) / side).length() > 1.0
        };
        let (large, small) = partition(pieces, is_large);
        self.keep_as_they_are(large, room);
        if self.keep_patch(small) {
            return;
        }
        small.sort_by_key(Piece::side);
        for alike in small.chunk_by_mut(|a, b| a.side() == b.side()) {
            if let (false, Some(Piece { sample, facing, .. })) = (self.keep_patch(alike), largest(alike)) {
                let is_level = |piece: &Piece| {
                    piece.facing.dot(facing) > 0.8
                        && (piece.sample.centre() - sample.centre()).dot(facing).abs() < 0.1 * side
                };
                let (level, rest) = partition(alike, is_level);
                if rest.is_empty() || !self.keep_patch(level) {
                    self.keep_as_they_are(level, room);
                }
                self.keep_as_they_are(rest, room);
            }
        }
    }

    fn keep_as_they_are(&mut self, pieces: &[Piece], room: usize) {
        for &Piece { sample, filed, .. } in pieces {
            if sample.shape == Shape::Delegate || self.is_loose(sample) {
                self.loose.push(Filed { kind: sample.look, ..filed });
            } else if self.kept.len() < room {
                self.kept.push(*sample);
            }
        }
    }

    fn is_loose(&self, sample: &Sample) -> bool {
        sample.area < LOOSE_BELOW * self.side * self.side && sample.longest_side().length() < 2.0 * self.side
    }

    /// Keeps the rectangle around some pieces, if they are flat and fill it. Says whether they do.
    fn keep_patch(&mut self, pieces: &[Piece]) -> bool {
        let (2.., Some(largest)) = (pieces.len(), largest(pieces)) else { return false };
        let area: f32 = pieces.iter().map(|piece| piece.sample.area).sum();
        let mean = |value: &dyn Fn(&Piece) -> Vec3| {
            pieces.iter().map(|piece| value(piece) * (piece.sample.area / area)).sum::<Vec3>()
        };
        let (facing, agreement) = mean(&|piece| piece.facing).normalize_and_length();
        if agreement < 0.55 {
            return false;
        }
        let (centre, longest) = (mean(&|piece| piece.sample.centre()), largest.sample.longest_side());
        // A rectangle fits best along the grid, or else along a sliver.
        let along = if longest.length() > 1.5 * self.side {
            longest
        } else {
            Vec3::AXES[facing.abs().min_position()]
        };
        let across = facing.cross(along).normalize_or_zero();
        let (along, mut low, mut high, mut roughness) = (across.cross(facing), Vec2::MAX, Vec2::MIN, 0.0);
        for Piece { sample, .. } in pieces {
            for offset in sample.outline().map(|corner| corner - centre) {
                let flat = Vec2::new(offset.dot(along), offset.dot(across));
                (low, high) = (low.min(flat), high.max(flat));
            }
            roughness += (sample.centre() - centre).dot(facing).powi(2) * (sample.area / area);
        }
        let size = high - low;
        let is_patch = area * agreement >= LEAST_FILL * size.x * size.y
            && roughness.sqrt() <= MOST_ROUGHNESS * size.max_element()
            && size.min_element() > 0.0;
        if is_patch {
            let mut patch = chosen(pieces.iter().map(|piece| piece.sample), area, self.random);
            let corner = centre + along * low.x + across * low.y;
            (patch.shape, patch.corners) =
                (Shape::Patch, [corner, corner + along * size.x, corner + across * size.y]);
            patch.normal = mean(&|piece| piece.sample.normal).normalize_or_zero();
            if self.is_loose(&patch) {
                self.loose
                    .extend(pieces.iter().map(|piece| Filed { kind: piece.sample.look, ..piece.filed }));
            } else {
                self.kept.push(patch);
            }
        }
        is_patch
    }

    /// A surface leaves about one piece in each of its `cells`, and that mostly whole. Where pieces are many and
    /// small, they are leaves that have yet to become loose, and a few flakes will do for them.
    fn loosen_foliage(&mut self, samples: &mut Vec<Sample>, cells: usize) {
        let side = self.side;
        let is_small = |sample: &Sample| {
            !matches!(sample.shape, Shape::Line | Shape::Point)
                && sample.area < FLAKE_AREA * side * side
                && sample.longest_side().length() < 3.0 * side
        };
        let whole: f32 = self.kept.iter().filter(|sample| !is_small(sample)).map(|sample| sample.area).sum();
        let loose: f32 = self.loose.iter().map(|filed| samples[filed.index as usize].area).sum();
        let kept: f32 = self.kept.iter().map(|sample| sample.area).sum();
        let is_crowded = self.kept.len() as f32 > CROWDED * cells as f32 || 4.0 * loose > kept;
        if is_crowded && whole < MOST_WHOLE * (kept + loose) {
            for sample in self.kept.extract_if(.., |sample| is_small(sample)) {
                let (cell, index) = (curve_through_cells(sample.centre() / side), samples.len() as u32);
                self.loose.push(Filed { kind: sample.look, cell, index });
                samples.push(sample);
            }
        }
    }

    /// Goes through each look's cells in order, and keeps one flake for every `flake_area` that it passes.
    fn keep_flakes(&mut self, samples: &[Sample], Flakes { area: flake_area, layers }: Flakes) {
        self.loose.sort_unstable();
        let (sample, most) =
            (|filed: &Filed| &samples[filed.index as usize], f32::from(layers) * self.side * self.side);
        let mut shares = Vec::with_capacity(self.loose.len());
        for cell in self.loose.chunk_by(is_same_cell) {
            let shown = (most / cell.iter().map(|filed| sample(filed).area).sum::<f32>()).min(1.0);
            shares.extend(cell.iter().map(|filed| sample(filed).area * shown / flake_area));
        }
        let (mut first, mut filled) = (0, 0.0);
        for (index, filed) in self.loose.iter().enumerate() {
            filled += shares[index];
            let next = self.loose.get(index + 1).filter(|next| next.kind == filed.kind);
            if next.is_none() || filled + shares[index + 1] / 2.0 >= 1.0 {
                let group = self.loose[first..=index].iter().map(sample);
                let area = group.clone().map(|sample| sample.area).sum();
                let mut flake = chosen(group, area, self.random);
                if flake.shape == Shape::Patch {
                    let shift = flake.centre() - flake.corners.iter().sum::<Vec3>() / 3.0;
                    flake.corners = flake.corners.map(|corner| corner + shift);
                }
                self.kept.push(Sample { shape: Shape::Flake, ..flake });
                (first, filled) = (index + 1, 0.0);
            }
        }
    }
}

/// One of some samples, by its share of their `area`. It takes all of that, and the mean colour of its look.
fn chosen<'a>(group: impl Iterator<Item = &'a Sample> + Clone, area: f32, random: &mut Random) -> Sample {
    let mut left = random.next() * area;
    let passed = group.clone().take_while(|sample| {
        let is_reached = left >= 0.0;
        left -= sample.area;
        is_reached
    });
    let one = *passed.last().expect("a group is never empty");
    let alike = group.filter(|sample| sample.look == one.look);
    let (colour, total) = alike.fold((Vec4::ZERO, 0.0), |(colour, total), sample| {
        (colour + sample.colour * sample.area, total + sample.area)
    });
    Sample { area, colour: colour / total, ..one }
}
