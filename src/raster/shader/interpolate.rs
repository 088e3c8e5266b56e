//! From a primitive's corners to the weight of each at a pixel.
//!
//! Seen from a pixel, each corner's weight is the area that the other two span. With corners as
//! `(x w, y w)` rather than `(x, y)`, those weights are correct in perspective as they stand.

use super::jobs;
use super::varyings::MAX_VARYINGS;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, Reader, Stored, Table, Vec2, Vec3, vectorized};
use crate::mesh::Topology;
use crate::raster::screen::id;

/// A corner is its homogeneous position and then its varyings.
pub(super) const POSITION_FLOATS: usize = 3;
pub(super) const MAX_FLOATS: usize = POSITION_FLOATS + MAX_VARYINGS;

/// The most groups of pixels in a [`Stretch`](super::Stretch).
pub(super) const STRETCH: usize = 8;

/// How varyings change across a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// Evenly along the surface, which is right.
    Perspective,
    /// Evenly on the screen, which warps textures as the consoles of the 1990s did.
    Affine,
    /// Not at all: the first corner's values fill the triangle.
    Flat,
}

/// The shaded vertices of the clusters that a tile shows, one cluster to a slot.
#[derive(Default)]
pub(crate) struct Corners {
    /// The tile's top left pixel. Small coordinates keep tiny triangles precise.
    pub origin: glam::Vec2,
    pub(super) table: Table,
}

impl Corners {
    /// Makes room for shaders with up to so many floats of varyings.
    pub fn reshape(&mut self, varyings: usize) {
        self.table.reshape(id::MAX_SLOTS, POSITION_FLOATS + varyings);
    }

    /// Whether a primitive's corners all have the same varyings, of which there are so many.
    #[inline(always)]
    pub fn are_alike<S: Simd>(&self, simd: S, id: u32, varyings: usize) -> bool {
        (POSITION_FLOATS..POSITION_FLOATS + varyings).all(|float| {
            let [a, b, c] =
                id::vertices(id).map(|vertex| self.table.reader().get(simd, vertex as usize, float));
            a == b && b == c
        })
    }

    /// Each corner of a primitive as `(x w, y w, w)`, in pixels of the frame.
    pub fn positions(&self, id: u32) -> [glam::Vec3; 3] {
        id::vertices(id).map(|vertex| {
            let [x, y, w] = [0, 1, 2]
                .map(|float| vectorized!(simd => self.table.reader().get(simd, vertex as usize, float)));
            (glam::Vec2::new(x, y) + (self.origin + 0.5) * w).extend(w)
        })
    }
}

/// Sixteen primitives, one for each pixel of a group, ready to interpolate.
#[derive(Clone, Copy)]
#[repr(C)] // What is in use then lies together, and falls in different sets of the cache.
pub(super) struct Primitives {
    /// The pixels that `at_anchor` is measured at.
    anchor: [Stored<f32>; 2],
    /// The weights of the second and third corners, and the sum of all three, before any division.
    at_anchor: [Stored<f32>; 3],
    /// How those change for each pixel across and down.
    pub slopes: [[Stored<f32>; 2]; 3],
    /// Each float at the first corner, and its change toward the other two.
    pub floats: [[Stored<f32>; 3]; MAX_FLOATS],
}

/// Where a group's pixels lie on their primitives.
#[derive(Clone, Copy, Default)]
pub(super) struct Weights {
    pub second: Stored<f32>,
    pub third: Stored<f32>,
    /// One over the sum that they were divided by. It is negative on a counter-clockwise triangle.
    pub inverse_total: Stored<f32>,
}

/// What interpolation needs to know of a draw.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub topology: Topology,
    pub interpolation: Interpolation,
    pub varyings: usize,
}

/// The weights of a stretch of groups. A primitive that fills several groups is set up only once.
pub(super) struct Interpolator {
    /// A ring, with room for the last stretch's final entry and a whole new stretch.
    primitives: Box<[Primitives; STRETCH + 1]>,
    latest: usize,
    /// The one primitive that fills the latest entry, if one does.
    id: u32,
    /// How many of its varyings, from the first, are the same all over it.
    constants: u8,
    /// Each group's weights, and its place in the ring.
    weighed: [(Weights, usize, Entry); STRETCH],
}

/// What a group's entry in the ring is to it.
#[derive(Clone, Copy, Default, PartialEq)]
enum Entry {
    /// Its own, with several primitives.
    #[default]
    Mixed,
    /// One primitive, which later groups may show too.
    First,
    /// That of the group before, with so many constant varyings.
    Reused(u8),
}

impl Default for Interpolator {
    fn default() -> Self {
        let (anchor, at_anchor, slopes, weighed) = Default::default();
        let blank = Primitives { anchor, at_anchor, slopes, floats: [Default::default(); MAX_FLOATS] };
        Self { primitives: Box::new([blank; _]), latest: 0, id: id::NONE, constants: 0, weighed }
    }
}

impl Interpolator {
    /// Forgets the primitives, whose ids are about to mean something else.
    pub fn restart(&mut self) {
        self.id = id::NONE;
    }

    #[inline(always)]
    pub fn group(&self, index: usize) -> (&Weights, &Primitives) {
        let (weights, primitives, _) = &self.weighed[index % STRETCH];
        (weights, &self.primitives[(*primitives).min(STRETCH)])
    }

    /// How many varyings, from the first, a group is known to share with the one before it.
    #[inline(always)]
    pub fn repeated(&self, index: usize) -> usize {
        match self.weighed[index % STRETCH].2 {
            Entry::Reused(constants) => constants.into(),
            Entry::Mixed | Entry::First => 0,
        }
    }

    /// Weighs up to [`STRETCH`] groups.
    pub fn weigh(
        &mut self,
        corners: &Corners,
        layout: Layout,
        ids: &[[u32; LANES]],
        places: &[[u32; LANES]],
    ) {
        vectorized!(simd => {
            self.fetch(simd, corners.table.reader(), layout, ids);
            self.find_weights(simd, layout, places);
        });
    }

    #[inline(always)]
    fn fetch<S: Simd>(&mut self, simd: S, table: Reader, layout: Layout, ids: &[[u32; LANES]]) {
        let (mut latest, mut filling, count) =
            (self.latest, self.id, (POSITION_FLOATS + layout.varyings).min(MAX_FLOATS));
        for (ids, (_, place, entry)) in ids.iter().zip(&mut self.weighed) {
            let (first, ids) = (ids[0], Bits::load_array_ref(simd, ids));
            let is_one = ids.simd_eq(first).all_true();
            *entry = Entry::Reused(self.constants);
            if !(is_one && first == filling) {
                latest = if latest >= STRETCH { 0 } else { latest + 1 };
                let floats = &mut self.primitives[latest].floats;
                if is_one {
                    (filling, *entry) = (first, Entry::First);
                    table.alike_differences(simd, id::vertices(first), &mut floats[..count]);
                    let is_constant = |[_, b, c]: &&[Stored<f32>; 3]| b.0[0] == 0.0 && c.0[0] == 0.0;
                    self.constants =
                        floats[POSITION_FLOATS..count].iter().take_while(is_constant).count() as u8;
                } else {
                    (filling, *entry) = (id::NONE, Entry::Mixed);
                    table.differences(
                        id::vertices(ids),
                        id::slot(first) as u32,
                        floats.as_chunks_mut().0,
                        count,
                    );
                }
                if layout.interpolation == Interpolation::Flat {
                    floats[POSITION_FLOATS..count]
                        .iter_mut()
                        .for_each(|float| float[1..].fill(Stored::splat(0.0)));
                }
            }
            *place = latest;
        }
        (self.latest, self.id) = (latest, filling);
    }

    #[inline(always)]
    fn find_weights<S: Simd>(&mut self, simd: S, layout: Layout, places: &[[u32; LANES]]) {
        for (places, (weights, place, entry)) in places.iter().zip(&mut self.weighed) {
            let (primitives, pixels) = (&mut self.primitives[*place], jobs::pixels(simd, places));
            let at_pixels @ Vec3 { x: second, y: third, z: total } = if matches!(entry, Entry::Reused(_)) {
                primitives.at(pixels)
            } else {
                primitives.set_planes(layout, pixels)
            };
            if *entry == Entry::First {
                primitives.set_anchor(pixels, at_pixels);
            }
            let inverse_total = 1.0 / total;
            weights.second.store(second * inverse_total);
            weights.third.store(third * inverse_total);
            weights.inverse_total.store(inverse_total);
        }
    }
}

impl Primitives {
    #[inline(always)]
    pub fn slope<S: Simd>(&self, simd: S, weight: usize) -> Vec2<S> {
        Vec2::new(self.slopes[weight][0].load(simd), self.slopes[weight][1].load(simd))
    }

    #[inline(always)]
    fn at<S: Simd>(&self, pixels: Vec2<S>) -> Vec3<S> {
        let simd = pixels.x.simd;
        let offset = pixels - Vec2::new(self.anchor[0].load(simd), self.anchor[1].load(simd));
        Vec3::new(self.weight_at(0, offset), self.weight_at(1, offset), self.weight_at(2, offset))
    }

    #[inline(always)]
    fn weight_at<S: Simd>(&self, weight: usize, offset: Vec2<S>) -> Float<S> {
        let (simd, slope) = (offset.x.simd, self.slope(offset.x.simd, weight));
        slope.x.mul_add(offset.x, slope.y.mul_add(offset.y, self.at_anchor[weight].load(simd)))
    }

    /// Each corner's weight is a cross product of `(x, y, w)`, with `x` and `y` measured from the anchor.
    /// Gives the weights there.
    #[inline(always)]
    fn set_planes<S: Simd>(&mut self, layout: Layout, anchor: Vec2<S>) -> Vec3<S> {
        let simd = anchor.x.simd;
        let mut corners = [anchor.extend(anchor.x); 3];
        for (index, corner) in corners.iter_mut().enumerate() {
            let [x, y, w] = [
                self.floats[0][index].load(simd),
                self.floats[1][index].load(simd),
                self.floats[2][index].load(simd),
            ];
            *corner = anchor.mul_add(-w, Vec2::new(x, y)).extend(w);
        }
        let [first, mut to_second, mut to_third] = corners;
        // Lines and points repeat their first corner. Moving the repeats aside makes a front face.
        if layout.topology == Topology::Points {
            to_second.x += first.z;
        }
        if layout.topology != Topology::Triangles {
            let along = to_second.xy() - first.xy() * (to_second.z / first.z);
            (to_third.x, to_third.y) = (along.y, -along.x);
        }
        let (mut second, mut third, mut total) =
            (to_third.cross(first), first.cross(to_second), to_second.cross(to_third));
        if layout.interpolation == Interpolation::Affine {
            total = total * first.z + second * to_second.z + third * to_third.z;
            (second, third) = (second * (first.z + to_second.z), third * (first.z + to_third.z));
        }
        for (weight, normal) in [second, third, total].into_iter().enumerate() {
            self.slopes[weight][0].store(normal.x);
            self.slopes[weight][1].store(normal.y);
        }
        Vec3::new(second.z, third.z, total.z)
    }

    #[inline(always)]
    fn set_anchor<S: Simd>(&mut self, anchor: Vec2<S>, weights: Vec3<S>) {
        self.anchor = [Stored(anchor.x.to_array()), Stored(anchor.y.to_array())];
        self.at_anchor =
            [Stored(weights.x.to_array()), Stored(weights.y.to_array()), Stored(weights.z.to_array())];
    }
}
