//! A tree of boxes with sixteen to a branch, so that one step of a walk tests a whole branch.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec3;

use super::bounds::Bounds;
use super::split::{self, Item};
use crate::lanes::prelude::*;
use crate::lanes::{self, Float, LANES};

/// Boxes grow by this share of their distance from zero, which covers the rounding of a matrix product.
const SLACK: f32 = 2e-6;
/// Cones widen by this many radians, since snapping its corners can turn a face that is nearly edge-on.
const CONE_SLACK: f32 = 0.03;

/// A box around some things, and a cone around the normals of their faces.
#[derive(Clone, Copy)]
pub(crate) struct Volume {
    pub bounds: Bounds,
    pub axis: Vec3,
    /// From the axis to the cone's side, in radians.
    pub angle: f32,
    pub amount: Amount,
}

/// Roughly how much there is in a box, over all instances.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Amount {
    pub count: f32,
    /// Of the triangles, or of the surface that points and lines seem to lie on.
    pub area: f32,
}

impl Amount {
    pub fn total(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            count: sum.count + part.count,
            area: sum.area + part.area,
        })
    }
}

/// All of a branch's boxes together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bulk {
    pub centre: Vec3,
    pub half: Vec3,
    pub amount: Amount,
}

impl Bulk {
    /// The longest side.
    #[inline(always)]
    pub fn size(&self) -> f32 {
        2.0 * self.half.max_element()
    }
}

impl Volume {
    /// Things that may face any way.
    pub fn new(bounds: Bounds, amount: Amount) -> Self {
        Self { bounds, axis: Vec3::Z, angle: PI, amount }
    }

    fn around(parts: &[Self]) -> Self {
        let axis = parts.iter().map(|part| part.axis).sum::<Vec3>().normalize_or(Vec3::Z);
        let reach =
            |part: &Self| if part.angle < PI { part.axis.dot(axis).clamp(-1.0, 1.0).acos() } else { 0.0 };
        let angles = parts.iter().map(|part| reach(part) + part.angle);
        let bounds = parts.iter().fold(Bounds::EMPTY, |bounds, part| bounds.union(part.bounds));
        let amount = Amount::total(parts.iter().map(|part| part.amount));
        Self { bounds, axis, angle: angles.fold(0.0, f32::max), amount }
    }

    fn bulk(&self) -> Bulk {
        let columns = self.columns();
        Bulk {
            centre: Vec3::from_slice(&columns),
            half: Vec3::from_slice(&columns[3..]),
            amount: self.amount,
        }
    }

    /// The centre, half of each side, the axis, and the sine of the angle, which is 2 where the cone is no use.
    fn columns(&self) -> [f32; 10] {
        let bounds =
            if self.bounds.min.x > self.bounds.max.x { Bounds::around([Vec3::ZERO]) } else { self.bounds };
        let half = bounds.size() / 2.0 + SLACK * bounds.min.abs().max(bounds.max.abs()).max_element();
        let (centre, axis, angle) = (bounds.centre(), self.axis, self.angle + CONE_SLACK);
        let sine = if angle < FRAC_PI_2 { angle.sin() } else { 2.0 };
        [centre.x, centre.y, centre.z, half.x, half.y, half.z, axis.x, axis.y, axis.z, sine]
    }
}

/// Up to sixteen neighbouring boxes of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Branch(u32);

impl Branch {
    fn new(first: usize, len: usize) -> Self {
        Self((first * LANES + len - 1) as u32)
    }

    #[inline(always)]
    pub fn first(self) -> usize {
        self.0 as usize / LANES
    }

    /// A bit for each lane that holds a box.
    #[inline(always)]
    pub fn lanes(self) -> u64 {
        (2 << (self.0 as usize % LANES)) - 1
    }
}

/// The leaves come first, and then each level above them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    /// Each of [`Volume::columns`] in turn, without the cones if none is of use, and a spare load's worth.
    columns: Vec<f32>,
    /// A leaf's item, or another box's [`Branch`].
    links: Vec<u32>,
    /// One for each branch, in the same order.
    bulks: Box<[Bulk]>,
    leaves: usize,
    has_cones: bool,
    root: Option<Branch>,
}

impl Tree {
    pub fn new(volumes: &[Volume]) -> Self {
        let item = |(index, volume): (u32, &Volume)| Item::new(volume.bounds.centre(), index);
        let mut items: Vec<Item> = (0..).zip(volumes).map(item).collect();
        split::sort(&mut items);
        Self::in_order(items.iter().map(|item| item.index).collect(), volumes)
    }

    /// The same tree around items that have moved.
    pub fn refitted(&self, volumes: &[Volume]) -> Self {
        Self::in_order(self.links[..self.leaves].to_vec(), volumes)
    }

    fn in_order(mut links: Vec<u32>, volumes: &[Volume]) -> Self {
        let mut boxes: Vec<Volume> = links.iter().map(|&item| volumes[item as usize]).collect();
        let mut level = 0..boxes.len();
        while level.len() > LANES {
            for first in level.clone().step_by(LANES) {
                let below = first..level.end.min(first + LANES);
                links.push(Branch::new(first, below.len()).0);
                boxes.push(Volume::around(&boxes[below]));
            }
            level = level.end..boxes.len();
        }
        let has_cones = volumes.iter().any(|volume| volume.angle < FRAC_PI_2);
        let count = if has_cones { 10 } else { 6 };
        let mut columns = vec![0.0; count * boxes.len() + LANES];
        for (index, volume) in boxes.iter().enumerate() {
            (0..count)
                .zip(volume.columns())
                .for_each(|(column, value)| columns[column * boxes.len() + index] = value);
        }
        links.shrink_to_fit();
        let root = (!level.is_empty()).then(|| Branch::new(level.start, level.len()));
        let whole = root.map(|_| Volume::around(&boxes[level]));
        let bulks = boxes[volumes.len()..].iter().chain(&whole).map(Volume::bulk).collect();
        Self { columns, links, bulks, leaves: volumes.len(), has_cones, root }
    }

    /// Each item's number, and its box.
    pub fn leaves(&self) -> impl Iterator<Item = (u32, Bounds)> {
        (0..self.leaves).map(|leaf| {
            let column = |column: usize| self.columns[column * self.links.len() + leaf];
            let [centre, half] = [0, 3].map(|x| Vec3::new(column(x), column(x + 1), column(x + 2)));
            (self.links[leaf], Bounds { min: centre - half, max: centre + half })
        })
    }

    /// The topmost boxes, if there are any.
    pub fn root(&self) -> Option<Branch> {
        self.root
    }

    #[inline(always)]
    pub fn bulk(&self, branch: Branch) -> &Bulk {
        let mut level = 0..self.leaves;
        while branch.first() >= level.end {
            level = level.end..level.end + level.len().div_ceil(LANES);
        }
        &self.bulks[level.end - self.leaves + (branch.first() - level.start) / LANES]
    }

    /// How much there is in the whole tree.
    pub fn amount(&self) -> Amount {
        self.bulks.last().map_or_else(Amount::default, |bulk| bulk.amount)
    }

    /// The longest side of one of a branch's boxes.
    pub fn size(&self, branch: Branch, lane: usize) -> f32 {
        let half = |column: usize| self.columns[column * self.links.len() + branch.first() + lane];
        2.0 * half(3).max(half(4)).max(half(5))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.columns) + size_of_val(&*self.links) + size_of_val(&*self.bulks)
    }

    /// What one of a branch's boxes holds: an item's number, or else another branch.
    #[inline(always)]
    pub fn inside(&self, branch: Branch, lane: usize) -> Result<u32, Branch> {
        let link = self.links[branch.first() + lane];
        if branch.first() < self.leaves { Ok(link) } else { Err(Branch(link)) }
    }

    /// Each box's centre, and half of its sides.
    #[inline(always)]
    pub fn boxes<S: Simd>(&self, simd: S, branch: Branch) -> (lanes::Vec3<S>, lanes::Vec3<S>) {
        (self.vector(simd, branch, 0), self.vector(simd, branch, 3))
    }

    /// Each cone's axis, and the sine of its angle.
    #[inline(always)]
    pub fn cones<S: Simd>(&self, simd: S, branch: Branch) -> Option<(lanes::Vec3<S>, Float<S>)> {
        if self.has_cones { Some((self.vector(simd, branch, 6), self.column(simd, branch, 9))) } else { None }
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, branch: Branch, x: usize) -> lanes::Vec3<S> {
        lanes::Vec3::new(
            self.column(simd, branch, x),
            self.column(simd, branch, x + 1),
            self.column(simd, branch, x + 2),
        )
    }

    #[inline(always)]
    fn column<S: Simd>(&self, simd: S, branch: Branch, column: usize) -> Float<S> {
        Float::from_slice(simd, &self.columns[column * self.links.len() + branch.first()..][..LANES])
    }
}
