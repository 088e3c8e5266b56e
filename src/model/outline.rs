//! A close shape around a model, for framing it.

use std::cell::Cell;
use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::mesh::Bounds;

/// Visits points, but may pass over those in a box that the first function does not want.
type Visitor<'a> = dyn Fn(&dyn Fn(Bounds) -> bool, &mut dyn FnMut(Vec3)) + 'a;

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
        Self::around_visited(&|_, visit| points().for_each(visit))
    }

    pub(super) fn around_visited(for_each_point: &Visitor) -> Self {
        let bounds = Cell::new(Bounds::EMPTY);
        for_each_point(&|part| bounds.get().union(part) != bounds.get(), &mut |point| {
            bounds.set(bounds.get().union(Bounds { min: point, max: point }))
        });
        let bounds = Some(bounds.get()).filter(|bounds| bounds.size().is_finite());
        let bounds = bounds.unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO });
        // Measuring in units of the whole keeps the squares in range.
        let (centre, unit) = (bounds.centre().xz(), bounds.size().max_element().max(f32::MIN_POSITIVE));
        let (per_unit, discs_per_height) = (1.0 / unit, Self::DISCS as f32 / bounds.size().y);
        let squares = [const { Cell::new(0f32) }; Self::DISCS];
        let disc = |y: f32| (((y - bounds.min.y) * discs_per_height) as usize).min(Self::DISCS - 1);
        let square = |offset: Vec2| (offset * per_unit).length_squared();
        let widens = |Bounds { min, max }| {
            let farthest = square((max.xz() - centre).max(centre - min.xz()));
            (disc(min.y)..=disc(max.y)).any(|disc| squares[disc].get() < farthest)
        };
        for_each_point(&widens, &mut |point| {
            squares[disc(point.y)].update(|most| most.max(square(point.xz() - centre)))
        });
        Self { bounds, radii: squares.map(|square| square.get().sqrt() * unit) }
    }

    /// The greatest dot product with `along` of any point on the discs' rims, measured from the middle.
    pub(super) fn reach(&self, along: Vec3) -> f32 {
        const SPOKES: usize = 24;
        static RIM: LazyLock<[Vec2; SPOKES]> = LazyLock::new(|| {
            std::array::from_fn(|spoke| Vec2::from_angle(TAU * spoke as f32 / SPOKES as f32))
        });
        let outward = RIM.iter().map(|spoke| spoke.dot(along.xz())).fold(0.0, f32::max);
        let rise = self.bounds.size().y * along.y / Self::DISCS as f32;
        let heights =
            (0..Self::DISCS).map(|disc| (disc as f32 - Self::DISCS as f32 / 2.0) * rise + rise.max(0.0));
        heights.zip(self.radii).map(|(height, radius)| height + radius * outward).fold(f32::MIN, f32::max)
    }
}
