//! Choosing a few flakes to take over the area of many loose things.

use glam::Vec3;

use super::{Filed, Grid, Look, chosen, curve_through_cells, is_same_cell};
use crate::model::sampling::sample::{Sample, Shape};

/// A flake's area, as a share of a cell's side.
pub const FLAKE_AREA: f32 = 0.75;
/// Foliage has more pieces than this to a cell, and less than this share of its area in whole ones.
const CROWDED: f32 = 1.3;
const MOST_WHOLE: f32 = 0.45;

/// How loose things are thinned.
#[derive(Clone, Copy)]
pub struct Flakes {
    /// What each stands for, unless its cell has over so many `layers`.
    pub area: f32,
    pub layers: u8,
}

impl Grid<'_> {
    /// A surface leaves about one piece in each of its `cells`, and that mostly whole. Where pieces are many and
    /// small, they are leaves that have yet to become loose, and a few flakes will do for them.
    pub(super) fn loosen_foliage(&mut self, samples: &mut Vec<Sample>, cells: usize) {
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
                self.loose.push(Filed { kind: Look(sample.look), cell, index });
                samples.push(sample);
            }
        }
    }

    /// Goes through each look's cells in order, and keeps one flake for every `flake_area` that it passes.
    pub(super) fn keep_flakes(&mut self, samples: &[Sample], Flakes { area: flake_area, layers }: Flakes) {
        self.loose.sort_unstable();
        let (sample, most) =
            (|filed: &Filed<Look>| &samples[filed.index as usize], f32::from(layers) * self.side * self.side);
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
