//! Handing a branch's samples to the one above it.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::sample::{Place, Random, Sample, Shape};

/// So many flakes are gathered for each that is kept.
const FLAKES_OFFERED: f32 = 3.0;
/// Overlap is lost sooner than flakes merge, by this power, since larger ones also spill past the outline.
const SPILL: f32 = 0.5;

/// A branch's samples.
pub(super) struct List {
    pub samples: Box<[Sample]>,
    flakes: usize,
    /// The sum of the flakes' [leanings](Sample::leaning).
    leaning: Mat4,
    /// The share of their area that they do not hide from one another.
    open: f32,
}

impl List {
    pub fn new(samples: Vec<Sample>, open: f32) -> Self {
        let flakes = || samples.iter().filter(|sample| sample.shape == Shape::Flake);
        let (flakes, leaning) = (flakes().count(), flakes().map(Sample::leaning).sum());
        Self { samples: samples.into(), flakes, leaning, open }
    }

    fn flake_area(&self) -> f32 {
        self.leaning.w_axis.w
    }

    /// What a flake's area is multiplied by when it grows to `area` by taking over others', which it then no longer overlaps.
    fn discount(&self, area: f32) -> f32 {
        let (all, one) = (self.flake_area(), self.flake_area() / self.flakes as f32);
        let merged =
            if area > one && all > one { ((area - one) / (all - one)).min(1.0).powf(SPILL) } else { 0.0 };
        self.open / (self.open + (1.0 - self.open) * merged)
    }
}

pub(super) enum Move {
    Shift(Vec3),
    Place(Place),
}

pub(super) struct Offer {
    pub list: Arc<List>,
    pub way: Move,
    /// The most that it enlarges an area.
    pub stretch: f32,
}

impl Offer {
    pub fn flake_area(&self) -> f32 {
        self.list.flake_area() * self.stretch
    }

    fn turned(&self, leaning: Mat4) -> Mat4 {
        match &self.way {
            Move::Shift(_) => leaning,
            Move::Place(place) => place.turned(leaning) * self.stretch,
        }
    }
}

/// Moves the offers' samples into place. Most small flakes would be dropped later, so they are dropped now, and the
/// rest grow. Gives the leaning that those then lack.
pub(super) fn accept(
    offers: &[Offer],
    flake_area: f32,
    random: &mut Random,
    samples: &mut Vec<Sample>,
) -> Mat4 {
    let (mut offered, mut taken, first) = (Mat4::ZERO, Mat4::ZERO, samples.len());
    for offer @ Offer { list, way, stretch } in offers {
        let grown = flake_area / (FLAKES_OFFERED * stretch);
        let (discount, mut due, mut leaning) = (list.discount(grown), random.next(), Mat4::ZERO);
        for sample in &list.samples {
            let mut sample = match sample.shape {
                Shape::Flake => {
                    due += (sample.area / grown).min(1.0);
                    if due < 1.0 {
                        continue;
                    }
                    due -= 1.0;
                    let flake = Sample { area: sample.area.max(grown) * discount, ..*sample };
                    leaning += flake.leaning();
                    flake
                }
                _ => *sample,
            };
            sample = match way {
                Move::Shift(by) => sample.shifted(*by),
                Move::Place(place) => sample.placed(place),
            };
            samples.extend(sample.if_sound());
        }
        if list.flakes > 0 {
            offered += offer.turned(list.leaning * discount);
            taken += offer.turned(leaning);
        }
    }
    let luck = offered.w_axis.w / taken.w_axis.w;
    if !(luck.is_finite() && luck > 0.0) {
        return Mat4::ZERO;
    }
    let flakes = samples[first..].iter_mut().filter(|sample| sample.shape == Shape::Flake);
    flakes.for_each(|flake| flake.area *= luck);
    offered - taken * luck
}
