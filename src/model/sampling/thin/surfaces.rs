//! Sorting a cell's pieces into those that make patches, those that stay as they are, and those that are loose.

use foldhash::HashMap;

use super::patches::{Piece, largest, patch};
use super::{Filed, Grid, Look, MOST_PIECES};
use crate::model::sampling::sample::{Sample, Shape};

/// Below this share of the area of a cell's face, what has joined no patch is loose.
const LOOSE_BELOW: f32 = 1.0 / 9.0;
/// Patches hold out to this share. They are the faces of solids, which flakes mimic less well.
const PATCH_LOOSE_BELOW: f32 = 1.0 / 24.0;
/// In foliage, everything is loose below this.
const FOLIAGE_LOOSE_BELOW: f32 = 1.0 / 6.0;
/// A look has only scraps of a surface loose if they have under this share of the area that it keeps.
const SCRAPS: f32 = 0.05;
/// A piece lies in another's plane if it faces its way by this cosine, and is within this share of a cell.
const LEAST_COSINE: f32 = 0.8;
const MOST_OFFSET: f32 = 0.1;

/// Moves the pieces that pass a test to the front, in order, and gives them and the rest.
fn partition<'a, 'b>(
    pieces: &'a mut [Piece<'b>],
    passes: impl Fn(&Piece) -> bool,
) -> (&'a mut [Piece<'b>], &'a mut [Piece<'b>]) {
    pieces.sort_by_key(|piece| !passes(piece));
    pieces.split_at_mut(pieces.partition_point(passes))
}

impl Grid<'_> {
    /// Tries for one patch, then for one on each side, and then for one for each look on that side.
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
        small.sort_by_key(|piece| (piece.side(), piece.sample.look));
        let is_same_look = |a: &Piece, b: &Piece| a.sample.look == b.sample.look;
        for alike in small.chunk_by_mut(|a, b| a.side() == b.side()) {
            if is_same_look(&alike[0], &alike[alike.len() - 1]) || !self.keep_patch(alike) {
                alike.chunk_by_mut(is_same_look).for_each(|layer| self.keep_layer(layer, room));
            }
        }
    }

    /// Tries for one patch, then for one in the plane of the largest piece, and then for one for each quad.
    fn keep_layer(&mut self, pieces: &mut [Piece], room: usize) {
        let (false, Some(Piece { sample, facing, .. })) = (self.keep_patch(pieces), largest(pieces)) else {
            return;
        };
        let is_level = |piece: &Piece| {
            piece.facing.dot(facing) > LEAST_COSINE
                && (piece.sample.centre() - sample.centre()).dot(facing).abs() < MOST_OFFSET * self.side
        };
        let (level, rest) = partition(pieces, is_level);
        let left = if !rest.is_empty() && self.keep_patch(level) { rest } else { pieces };
        for quad in left.chunk_by(|a, b| a.sample.home() == b.sample.home()) {
            if self.kept.len() >= room || !self.keep_patch(quad) {
                self.keep_as_they_are(quad, room);
            }
        }
    }

    /// Takes back the scraps that the grid has cut from the edges of surfaces. As flakes they would leave pinholes.
    pub(super) fn keep_scraps(&mut self, samples: &[Sample]) {
        let mut spare = HashMap::<u32, f32>::default();
        self.kept.iter().for_each(|kept| *spare.entry(kept.look).or_default() += SCRAPS * kept.area);
        let sample = |filed: &Filed<Look>| &samples[filed.index as usize];
        self.loose.iter().map(sample).for_each(|loose| *spare.entry(loose.look).or_default() -= loose.area);
        let is_scrap = |filed: &mut Filed<Look>| {
            matches!(sample(filed).shape, Shape::Triangle | Shape::Patch) && spare[&sample(filed).look] > 0.0
        };
        self.kept.extend(self.loose.extract_if(.., is_scrap).map(|filed| *sample(&filed)));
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

    /// Says whether the pieces make a patch. If that is very small, they are loose all the same.
    fn keep_patch(&mut self, pieces: &[Piece]) -> bool {
        let Some(patch) = patch(pieces, self.side, self.random) else { return false };
        if self.is_loose(&patch) {
            self.loose.extend(pieces.iter().map(|piece| piece.filed));
        } else {
            self.kept.push(patch);
        }
        true
    }

    fn is_loose(&self, sample: &Sample) -> bool {
        let share = match sample.shape {
            _ if self.is_foliage => FOLIAGE_LOOSE_BELOW,
            Shape::Patch => PATCH_LOOSE_BELOW,
            _ => LOOSE_BELOW,
        };
        sample.area < share * self.side * self.side && sample.length() < 2.0 * self.side
    }
}
