//! The space that something takes, in `f64`.

use glam::{BVec3, DAffine3, DVec3};

use crate::mesh::Bounds;

/// A box, and a ball about the same centre, that both hold something.
///
/// A box alone would grow each time that it is turned, and a long chain of joints would overflow it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    /// The box's corner with the least coordinates.
    pub min: DVec3,
    /// Its corner with the greatest.
    pub max: DVec3,
    radius: f64,
}

impl Extent {
    /// The extent of nothing.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY, radius: 0.0 };

    /// The extent of some points, passing over those that are not numbers.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::with).with_ball_around_box()
    }

    pub(super) fn of_all(parts: &[Self]) -> Self {
        let filled = || parts.iter().filter(|part| !part.is_empty());
        let whole = Self::around(filled().flat_map(|part| [part.min, part.max]));
        let reaches = filled().map(|part| part.centre().distance(whole.centre()) + part.radius);
        Self { radius: reaches.fold(0.0, f64::max).min(whole.radius), ..whole }
    }

    /// Widens the box alone.
    pub(super) fn with(self, point: DVec3) -> Self {
        if point.is_nan() {
            self
        } else {
            Self { min: self.min.min(point), max: self.max.max(point), ..self }
        }
    }

    pub(super) fn with_ball_around_box(self) -> Self {
        Self { radius: self.max.distance(self.min) / 2.0, ..self }
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// The middle.
    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// The box's eight corners.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|n| {
            DVec3::select(BVec3::new(n & 1 > 0, n & 2 > 0, n & 4 > 0), self.max, self.min)
        })
    }

    /// An extent that holds the same thing once it has been moved.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        if self.is_empty() {
            return *self;
        }
        let (linear, centre) = (transform.matrix3, transform.transform_point3(self.centre()));
        // No direction is stretched more than this, by Gershgorin's theorem.
        let stretch = ((linear.transpose() * linear).abs() * DVec3::ONE).max_element().sqrt();
        let half = (linear.abs() * (self.max - self.min) / 2.0).min(DVec3::splat(self.radius * stretch));
        Self { min: centre - half, max: centre + half, radius: half.length().min(self.radius * stretch) }
    }
}

impl From<Bounds> for Extent {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into(), radius: 0.0 }.with_ball_around_box()
    }
}

impl From<Extent> for Bounds {
    fn from(extent: Extent) -> Self {
        Self { min: extent.min.as_vec3(), max: extent.max.as_vec3() }
    }
}
