//! Covering a piece of an unbroken surface with one patch.

use glam::{Mat3, Mat3A, Vec3, Vec3A};

use super::{Filed, Kind, Look, reached, standing_for};
use crate::mesh::Bounds;
use crate::model::sampling::sample::{Random, Sample, Shape};

/// A patch's parts must face its way by this cosine, on average,
const LEAST_AGREEMENT: f32 = 0.55;
/// cover this share of it,
const LEAST_FILL: f32 = 0.35;
/// and their deviation from its plane be within this share of its width.
const MOST_ROUGHNESS: f32 = 0.13;
/// They must have this share of the area that they would have without gaps. Delegates leave gaps by chance.
const LEAST_CLOSURE: f32 = 0.7;
const LEAST_CLOSURE_OF_DELEGATES: f32 = 0.5;
/// A sliver is over so many cells long.
const SLIVER: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub sample: &'a Sample,
    pub facing: Vec3,
    /// Where it goes if it proves to be loose.
    pub filed: Filed<Look>,
}

impl<'a> Piece<'a> {
    pub fn new(sample: &'a Sample, &Filed { cell, index, .. }: &Filed<Kind>) -> Self {
        Self { sample, facing: sample.facing(), filed: Filed { kind: Look(sample.look), cell, index } }
    }

    /// Which of the six sides of a cube it is most like.
    pub fn side(&self) -> usize {
        let axis = self.facing.abs().max_position();
        2 * axis + usize::from(self.facing[axis] < 0.0)
    }
}

pub(super) fn largest<'a>(pieces: &[Piece<'a>]) -> Option<Piece<'a>> {
    pieces.iter().copied().max_by(|a, b| a.sample.area.total_cmp(&b.sample.area))
}

/// The rectangle around some pieces, if they are flat and fill it. `side` is a cell's.
pub(super) fn patch(pieces: &[Piece], side: f32, random: &mut Random) -> Option<Sample> {
    let (2.., Some(largest)) = (pieces.len(), largest(pieces)) else { return None };
    let group = pieces.iter().map(|piece| piece.sample);
    let area: f32 = group.clone().map(|sample| sample.area).sum();
    let mean = |value: &dyn Fn(&Piece) -> Vec3| {
        pieces.iter().map(|piece| value(piece) * (piece.sample.area / area)).sum::<Vec3>()
    };
    let (facing, agreement) = mean(&|piece| piece.facing).normalize_and_length();
    if agreement < LEAST_AGREEMENT {
        return None;
    }
    let centre = mean(&|piece| piece.sample.centre());

    // A rectangle fits best along a sliver, along the grid, or else along the sides of a face that is turned.
    let (shortest, longest) = largest.sample.sides();
    let is_sliver = longest.length() > SLIVER * side;
    let grid = Vec3::AXES[facing.abs().min_position()];
    let mut slab = Slab::around(pieces, centre, facing, if is_sliver { longest } else { grid })?;
    if area < 0.9 * slab.area() {
        let turned = Slab::around(pieces, centre, facing, shortest);
        slab = turned.filter(|turned| turned.area() < 0.9 * slab.area()).unwrap_or(slab);
    }
    let (Bounds { min, max }, size) = (slab.bounds, slab.bounds.size());
    let roughness = mean(&|piece| Vec3::splat(slab.measure(piece.sample.centre()).z.powi(2))).z.sqrt();
    let is_patch = area * agreement >= LEAST_FILL * slab.area()
        && roughness <= MOST_ROUGHNESS * size.x.max(size.y)
        && !is_stacked(pieces, &slab, side)
        && (is_sliver || is_closed(pieces, &slab, agreement, side));
    if !is_patch {
        return None;
    }

    // Facings spread over an arc agree by about 1 less a sixth of the square of half its angle.
    let Vec3 { x: outward, y: own, z: own_squared } = mean(&|Piece { sample, facing: own, .. }| {
        Vec3::new((sample.centre() - centre).dot(*own - facing) / side, sample.bulge, sample.bulge.powi(2))
    });
    Some(Sample {
        shape: Shape::Patch,
        corners: [min, min.with_x(max.x), min.with_y(max.y)].map(|at| centre + slab.axes * at.with_z(0.0)),
        bulge: (6.0 * (1.0 - agreement) + own_squared).clamp(0.0, 1.0).sqrt().copysign(outward + 0.1 * own),
        slack: max.z.max(-min.z) + group.clone().map(|sample| sample.slack).fold(0.0, f32::max),
        normal: mean(&|piece| piece.sample.normal).normalize_or_zero(),
        ..standing_for(reached(group.clone(), random.next() * area), group, area)
    })
}

/// A box around some pieces, whose z is their facing.
#[derive(Clone, Copy)]
struct Slab {
    centre: Vec3,
    axes: Mat3,
    bounds: Bounds,
}

impl Slab {
    fn around(pieces: &[Piece], centre: Vec3, facing: Vec3, along: Vec3) -> Option<Self> {
        let across = facing.cross(along).normalize_or_zero();
        let axes = Mat3::from_cols(across.cross(facing), across, facing);
        let (to_slab, mut min, mut max) = (Mat3A::from(axes.transpose()), Vec3A::MAX, Vec3A::MIN);
        for piece in pieces {
            for corner in piece.sample.outline() {
                let within = to_slab * Vec3A::from(corner - centre);
                (min, max) = (min.min(within), max.max(within));
            }
        }
        let slab = Self { centre, axes, bounds: Bounds { min: min.into(), max: max.into() } };
        (slab.area() > 0.0).then_some(slab)
    }

    fn measure(&self, point: Vec3) -> Vec3 {
        self.axes.transpose_mul_vec3(point - self.centre)
    }

    fn area(&self) -> f32 {
        self.bounds.size().truncate().element_product()
    }
}

/// Whether one look lies wholly above or below the rest, as a roof does. A patch would mix it with what it hides.
fn is_stacked(pieces: &[Piece], slab: &Slab, side: f32) -> bool {
    let stands_apart = |look: u32| {
        let mut ranges = [Bounds::EMPTY; 2];
        for Piece { sample, .. } in pieces {
            let range = &mut ranges[usize::from(sample.look == look)];
            *range = range.union(Bounds::around([slab.measure(sample.centre())]));
        }
        let [rest, own] = ranges;
        (own.min.z - rest.max.z).max(rest.min.z - own.max.z) > 1e-4 * side
    };
    let [first, last] = [&pieces[0], &pieces[pieces.len() - 1]].map(|piece| piece.sample.look);
    pieces.iter().any(|piece| piece.sample.look != first) && (stands_apart(first) || stands_apart(last))
}

/// Whether the pieces have about the area of a rectangle with their second moments. Unlike the rectangle around
/// them, that tells a ragged border from gaps within.
fn is_closed(pieces: &[Piece], slab: &Slab, agreement: f32, side: f32) -> bool {
    let moments = |offset: Vec3| {
        let Vec3 { x, y, .. } = slab.axes.transpose_mul_vec3(offset / side);
        Vec3::new(x * x, y * y, x * y)
    };
    let (mut sum, mut area, mut least) = (Vec3::ZERO, 0.0, LEAST_CLOSURE);
    for &Piece { sample, .. } in pieces {
        if sample.shape == Shape::Delegate {
            least = LEAST_CLOSURE_OF_DELEGATES;
        }
        // A triangle's or a parallelogram's own moments are a twelfth of its corners'. Opposite corners' are equal.
        let (centre, own) = (sample.centre(), sample.area / (side * side));
        let [a, b, c] = sample.true_to_area(1.0).map(|corner| moments(corner - centre));
        let spread = a + b + c + if sample.shape == Shape::Patch { a } else { Vec3::ZERO };
        (sum, area) = (sum + (12.0 * moments(centre - slab.centre) + spread) * own, area + own);
    }
    agreement * area * area >= least * (sum.x * sum.y - sum.z * sum.z).max(0.0).sqrt()
}
