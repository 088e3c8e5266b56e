//! Telling the ground under bushes from their leaves.

use glam::Vec3;

use crate::model::sampling::sample::{Sample, Shape};

/// A piece is part of a sheet if, within so many cells of it,
const REACH: f32 = 2.0;
/// so many cells' worth of surface lie in about its plane. There are just over three at a sheet's corner.
const LEAST_AREA: f32 = 2.8;

/// A piece, measured in cells.
struct Piece {
    centre: Vec3,
    facing: Vec3,
    area: f32,
    index: usize,
}

/// Finds the samples that are [part of a sheet](Sample::is_of_sheet).
pub(super) fn mark(samples: &mut [Sample], side: f32) {
    let piece = |(index, sample): (usize, &Sample)| {
        let (centre, area) = (sample.centre() / side, sample.area / (side * side));
        matches!(sample.shape, Shape::Patch | Shape::Triangle).then(|| Piece {
            centre,
            facing: sample.facing(),
            area,
            index,
        })
    };
    let mut pieces: Vec<Piece> = samples.iter().enumerate().filter_map(piece).collect();
    let axis = pieces.iter().fold(Vec3::ZERO, |most, piece| most.max(piece.centre.abs())).max_position();
    pieces.sort_by(|a, b| a.centre[axis].total_cmp(&b.centre[axis]));
    for piece in &pieces {
        let [first, end] = [-REACH, REACH]
            .map(|reach| pieces.partition_point(|other| other.centre[axis] < piece.centre[axis] + reach));
        let is_level = |other: &&Piece| {
            let offset = other.centre - piece.centre;
            offset.length_squared() < REACH * REACH
                && other.facing.dot(piece.facing) > 0.9
                && offset.dot(piece.facing).abs() < 0.3
        };
        let mut area = 0.0;
        samples[piece.index].is_of_sheet = pieces[first..end].iter().filter(is_level).any(|other| {
            area += other.area;
            area >= LEAST_AREA
        });
    }
}
