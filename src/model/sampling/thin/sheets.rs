//! Telling the ground under bushes from their leaves.

use glam::Vec3;

use crate::model::sampling::sample::{Sample, Shape};

/// A piece is part of a sheet if, within so many cells of it,
const REACH: f32 = 2.0;
/// so many cells' worth of surface lie in about its plane. There are just over three at a sheet's corner.
const LEAST_AREA: f32 = 2.8;
/// That is, they face its way by this cosine, and lie within so many cells of its plane.
const LEAST_COSINE: f32 = 0.9;
const MOST_OFFSET: f32 = 0.3;

/// A piece, measured in cells.
struct Piece {
    centre: Vec3,
    /// Its place along y and z, in steps of [`REACH`], so that its neighbours are in nine rows.
    row: [i32; 2],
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
            row: [centre.y, centre.z].map(|along| i32::from((along / REACH).floor() as i16)),
            facing: sample.facing(),
            area,
            index,
        })
    };
    let mut pieces: Vec<Piece> = samples.iter().enumerate().filter_map(piece).collect();
    pieces.sort_by(|a, b| a.row.cmp(&b.row).then(a.centre.x.total_cmp(&b.centre.x)));
    for piece in &pieces {
        let near = |step: usize| {
            let row = [step / 3, step % 3].map(|step| [0, -1, 1][step]);
            let row = [piece.row[0] + row[0], piece.row[1] + row[1]];
            let first =
                pieces.partition_point(|other| (other.row, other.centre.x) < (row, piece.centre.x - REACH));
            pieces[first..]
                .iter()
                .take_while(move |other| other.row == row && other.centre.x < piece.centre.x + REACH)
        };
        let is_level = |other: &&Piece| {
            let offset = other.centre - piece.centre;
            offset.length_squared() < REACH * REACH
                && other.facing.dot(piece.facing) > LEAST_COSINE
                && offset.dot(piece.facing).abs() < MOST_OFFSET
        };
        let mut area = 0.0;
        samples[piece.index].is_of_sheet = (0..9).flat_map(near).filter(is_level).any(|other| {
            area += other.area;
            area >= LEAST_AREA
        });
    }
}
