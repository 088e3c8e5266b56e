//! Covering each cell's piece of an unbroken surface with one patch.

use glam::{Vec2, Vec3};

use super::{Filed, Grid, Kind, Look, MOST_PIECES, reached, standing_for};
use crate::model::sampling::sample::{Sample, Shape};

/// Below this share of a cell's side, what has joined no patch is loose.
const LOOSE_BELOW: f32 = 1.0 / 12.0;
/// A patch's parts must cover this share of it,
const LEAST_FILL: f32 = 0.35;
/// and their deviation from its plane be within this share of its width.
const MOST_ROUGHNESS: f32 = 0.13;

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    sample: &'a Sample,
    facing: Vec3,
    /// Where it goes if it proves to be loose.
    filed: Filed<Look>,
}

impl<'a> Piece<'a> {
    pub fn new(sample: &'a Sample, &Filed { cell, index, .. }: &Filed<Kind>) -> Self {
        Self { sample, facing: sample.facing(), filed: Filed { kind: Look(sample.look), cell, index } }
    }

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
    /// Tries for one patch, then for one on each side, and then for one in the plane of each side's largest piece.
    pub(super) fn keep_surfaces(&mut self, pieces: &mut [Piece]) {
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
                self.loose.push(filed);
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
            let group = pieces.iter().map(|piece| piece.sample);
            let mut patch = standing_for(reached(group.clone(), self.random.next() * area), group, area);
            // Facings spread over an arc agree by about 1 less a sixth of the square of half its angle.
            let Vec3 { x: outward, y: own, z: own_squared } =
                mean(&|Piece { sample, facing: own, .. }| {
                    Vec3::new(
                        (sample.centre() - centre).dot(*own - facing) / self.side,
                        sample.bulge,
                        sample.bulge.powi(2),
                    )
                });
            patch.bulge =
                (6.0 * (1.0 - agreement) + own_squared).clamp(0.0, 1.0).sqrt().copysign(outward + 0.1 * own);
            let corner = centre + along * low.x + across * low.y;
            (patch.shape, patch.corners) =
                (Shape::Patch, [corner, corner + along * size.x, corner + across * size.y]);
            patch.normal = mean(&|piece| piece.sample.normal).normalize_or_zero();
            if self.is_loose(&patch) {
                self.loose.extend(pieces.iter().map(|piece| piece.filed));
            } else {
                self.kept.push(patch);
            }
        }
        is_patch
    }
}
