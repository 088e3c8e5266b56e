//! Choosing a few flakes to take over the area of many loose things.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Vec3};

use super::{Filed, Grid, Look, curve_through_cells, is_same_cell, reached, standing_for};
use crate::model::Model;
use crate::model::sampling::cover::{SIGHTS, Shard, cover};
use crate::model::sampling::room::{Room, around};
use crate::model::sampling::sample::{Sample, Shape};
use crate::model::sampling::{Level, Purpose};

/// A flake's area, as a share of a cell's side.
const FLAKE_AREA: f32 = 0.75;
/// A flake that stands for a dense cell is drawn at up to this many times the usual area.
const LARGEST_FLAKE: f32 = 1.5;
/// Loose things that are under one part in so many of a branch get fewer flakes.
const SCRAPS: f32 = 8.0;
/// The least and the most that [`fit`] scales areas by, and the change after which it does not look again.
const SCALES: [f32; 2] = [0.25, 1.5];
const CLOSE_ENOUGH: f32 = 0.12;
/// More flakes than this, and those of foliage, are fitted from two sides only.
const MANY: usize = 56;
/// Cut down to their areas, a solid's patches would leak at their seams. They keep this share of the rest.
const SEAMS: f32 = 0.7;
/// A solid's back lies wholly behind its front, and flat patches do not. Where backs show, the roundest lose this share.
const BACKS: f32 = 0.25;
/// Each flake is the best of so many.
const CANDIDATES: u8 = 4;
/// It moves this share of the way to the middle of those that it stands for, so that flakes do not clump.
const EVENNESS: f32 = 0.7;
/// Foliage has more pieces than this to a cell, and less than this share of its area in whole ones.
const CROWDED: f32 = 1.3;
const MOST_WHOLE: f32 = 0.45;

/// How loose things are thinned.
#[derive(Clone, Copy)]
pub struct Flakes {
    pub purpose: Purpose,
    /// The least and the most that each stands for, unless its cell has over so many `layers`.
    areas: [f32; 2],
    layers: u8,
    /// The [leaning](Sample::leaning) that was lost on the way here.
    pub owed: Mat4,
}

impl Flakes {
    /// `area` is that of all of the branch.
    pub fn new(level: Level, layers: u8, area: f32, purpose: Purpose) -> Self {
        let most = FLAKE_AREA * level.area();
        let least = most.min(area / Self::wanted(purpose) / SCRAPS);
        Self { purpose, areas: [least, most], layers, owed: Mat4::ZERO }
    }

    /// Enough to fill a cluster, or else to be fair to the whole, since its every instance offers the same.
    fn wanted(purpose: Purpose) -> f32 {
        if purpose == Purpose::Drawing { 15.0 } else { 48.0 }
    }

    /// What each stands for, where loose things have so much area.
    pub fn area_among(&self, loose: f32) -> f32 {
        (loose / Self::wanted(self.purpose)).max(self.areas[0]).min(self.areas[1])
    }
}

impl Grid<'_> {
    /// A surface leaves about one piece in each of its `cells`, and that mostly whole. Where pieces are many and
    /// small, they are leaves that have yet to become loose, and a few flakes will do for them.
    pub(super) fn loosen_foliage(&mut self, samples: &mut Vec<Sample>, cells: usize) {
        let side = self.side;
        if self.loose.is_empty() && self.kept.len() <= cells {
            return;
        }
        let is_small = |sample: &Sample| {
            !matches!(sample.shape, Shape::Line | Shape::Point)
                && sample.area < FLAKE_AREA * side * side
                && sample.length() < 3.0 * side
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
    pub(super) fn keep_flakes(&mut self, samples: &[Sample], flakes: Flakes) {
        self.loose.sort_unstable();
        let Flakes { purpose, layers, mut owed, .. } = flakes;
        let flake_area =
            flakes.area_among(self.loose.iter().map(|filed| samples[filed.index as usize].area).sum());
        let largest = if purpose == Purpose::Drawing { LARGEST_FLAKE * flakes.areas[1] } else { f32::MAX };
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
                // Every instance shows the same few flakes, so their luck would not even out. Each is chosen to face
                // the way that is most lacking so far.
                owed += group.clone().map(Sample::leaning).sum::<Mat4>();
                let chance = self.random.next();
                let candidates = (0..CANDIDATES).map(|step| {
                    let one =
                        reached(group.clone(), (f32::from(step) + chance) / f32::from(CANDIDATES) * area);
                    let facing = one.facing().extend(1.0);
                    (facing.dot(owed * facing), one)
                });
                let (_, best) = candidates.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are some");
                let middle: Vec3 = group.clone().map(|sample| sample.centre() * (sample.area / area)).sum();
                let shift =
                    Some((middle - best.centre()) * EVENNESS).filter(|by| by.length() < 1.5 * self.side);
                let mut flake = standing_for(best, group, area).shifted(shift.unwrap_or_default());
                owed -= flake.leaning();
                if flake.shape == Shape::Patch {
                    let shift = flake.centre() - flake.corners.iter().sum::<Vec3>() / 3.0;
                    flake.corners = flake.corners.map(|corner| corner + shift);
                }
                self.kept.push(Sample { shape: Shape::Flake, area: area.min(largest), ..flake });
                (first, filled) = (index + 1, 0.0);
            }
        }
    }
}

/// Leaves hide one another, and a flake does not hide itself, so flakes of the leaves' area would hide too much.
/// This scales them until they hide what the `loose` things did. Gives the share of their area that then shows.
pub(super) fn fit<'a>(
    model: &Model,
    flakes: &mut [Sample],
    loose: impl Iterator<Item = &'a Sample>,
    room: Room,
    is_foliage: bool,
) -> f32 {
    if flakes.is_empty() {
        return 1.0;
    }
    let is_one_sided =
        |sample: &Sample| model.materials()[model.looks()[sample.look as usize].material].single_sided;
    let shard = |sample: &Sample, corners| Shard {
        corners,
        is_triangle: matches!(sample.shape, Shape::Triangle | Shape::Delegate),
        is_one_sided: is_one_sided(sample),
    };
    let as_it_hides = |sample: &Sample| match sample.shape {
        Shape::Flake => shard(sample, around(sample.centre(), sample.square())),
        Shape::Patch if sample.bulge > 0.0 && !is_one_sided(sample) => {
            let area = sample.area * (1.0 - BACKS * sample.bulge.powi(2));
            shard(sample, Sample { area, ..*sample }.true_to_area(1.0))
        }
        Shape::Patch => {
            // Half of a tube has this much more area than the patch across it, and from one side all of that shows.
            let fitted = sample.true_to_area(if is_one_sided(sample) { FRAC_PI_2 } else { 1.0 });
            let is_cut = fitted[0].distance(fitted[1]) < sample.corners[0].distance(sample.corners[1]);
            let share = if is_cut { SEAMS * sample.bulge.abs() } else { 0.0 };
            shard(sample, [0, 1, 2].map(|corner| fitted[corner].lerp(sample.corners[corner], share)))
        }
        _ => shard(sample, sample.true_to_area(1.0)),
    };
    let sights = if is_foliage || flakes.len() > MANY { &SIGHTS[..2] } else { &SIGHTS };
    let mut shards: Vec<_> = loose.map(as_it_hides).collect();
    let (wanted, mut open, mut scale) = (cover(&shards, room.side, sights).area, 1.0, 1.0);
    for _ in 0..2 {
        shards.clear();
        shards.extend(flakes.iter().map(|flake| shard(flake, room.flake(flake))));
        let got = cover(&shards, room.side, sights);
        // The more they overlap, the less their size matters.
        let step = (wanted / got.area).powf(got.share.sqrt().recip().min(2.0));
        if !step.is_finite() {
            break;
        }
        let step = (scale * step).clamp(SCALES[0], SCALES[1]) / scale;
        flakes.iter_mut().for_each(|flake| flake.area *= step);
        (open, scale) = (got.share, scale * step);
        if (step - 1.0).abs() < CLOSE_ENOUGH {
            break;
        }
    }
    open
}
