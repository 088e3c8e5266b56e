//! A close shape around a model, for framing it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::mesh::Bounds;

type Visitor<'a> = dyn Fn(&mut dyn FnMut(Vec3)) + 'a;

/// The space that something sweeps when it turns about the vertical through its middle: a stack of
/// discs. It fits far more closely than a box or a ball.
#[derive(Clone, Debug)]
pub struct Outline {
    /// The box around the thing.
    pub bounds: Bounds,
    radii: [f32; Self::DISCS],
}

impl Outline {
    const DISCS: usize = 24;

    /// The outline of the points that `points` yields, which is called twice.
    pub fn around<I: Iterator<Item = Vec3>>(points: impl Fn() -> I) -> Self {
        Self::around_visited(&|visit| points().for_each(visit))
    }

    pub(super) fn around_visited(for_each_point: &Visitor) -> Self {
        let mut bounds = Bounds::EMPTY;
        for_each_point(&mut |point| bounds = bounds.union(Bounds { min: point, max: point }));
        let bounds = Some(bounds).filter(|bounds| bounds.size().is_finite());
        let bounds = bounds.unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO });
        // Measuring in units of the whole keeps the squares in range.
        let (centre, unit) = (bounds.centre().xz(), bounds.size().max_element().max(f32::MIN_POSITIVE));
        let (per_unit, discs_per_height) = (1.0 / unit, Self::DISCS as f32 / bounds.size().y);
        let mut squares = [0f32; Self::DISCS];
        for_each_point(&mut |point| {
            let disc = (((point.y - bounds.min.y) * discs_per_height) as usize).min(Self::DISCS - 1);
            squares[disc] = squares[disc].max(((point.xz() - centre) * per_unit).length_squared());
        });
        Self { bounds, radii: squares.map(|square| square.sqrt() * unit) }
    }

    /// Points on the discs' rims, measured from the middle.
    pub(super) fn points(&self) -> impl Iterator<Item = Vec3> {
        const SPOKES: usize = 24;
        (0..SPOKES).map(|spoke| Vec2::from_angle(TAU * spoke as f32 / SPOKES as f32)).flat_map(move |spoke| {
            self.radii.iter().enumerate().flat_map(move |(disc, radius)| {
                let height = |face: usize| (face as f32 / Self::DISCS as f32 - 0.5) * self.bounds.size().y;
                [disc, disc + 1].map(|face| Vec3::new(spoke.x * radius, height(face), spoke.y * radius))
            })
        })
    }
}
