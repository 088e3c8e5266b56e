//! Dropping the donut's points onto its grid.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Mat3, Vec2};
use rayon::prelude::*;

use crate::frame::{Colour, DrawMode, Frame, WIRE, WIRE_GROUND, normal_colour};
use crate::lanes::prelude::*;
use crate::lanes::{
    self, Bits, Float, Int, LANES, Records, Row, Stored, Vec3, lane_numbers, load_some, mix, pack, select,
    smoothstep, vectorized,
};
use crate::scenes::Shot;
use crate::stock::diffuse;

const DOUGH: Colour = Colour::hex(0xffc070);
const ICING: Colour = Colour::hex(0xff6fb5);
/// How many of the sample rings the wireframe shows.
const WIRE_RINGS: f32 = 16.0;
const RINGS_WORTH_A_THREAD: usize = 250;

pub(super) struct Torus {
    pub major: f32,
    pub minor: f32,
    /// How far the outer and the inner angle run, in radians.
    pub coverage: [f32; 2],
    pub steps: usize,
    pub rotation: Mat3,
}

/// A ring's number in the upper half, and the step around the tube in the lower.
type Sample = u32;

/// What samples are made from.
struct Tables<'a> {
    torus: &'a Torus,
    side: usize,
    /// For each step around the hole: the way outward, and the outer angle.
    rings: Vec<Row>,
    /// For each step around the tube: the cosine and sine of the inner angle.
    tube: Vec<Row>,
}

impl Torus {
    /// Draws a ring of samples around the tube for each step around the hole.
    pub fn draw(&self, frame: &mut Frame, shot: &Shot) {
        let angles = |axis: usize| {
            (0..self.steps).map(move |step| self.coverage[axis] * step as f32 / self.steps as f32)
        };
        let ring =
            |outer: f32| (self.rotation * Vec2::from_angle(outer).extend(0.0)).extend(outer).to_array();
        let tube = angles(1).map(|inner| [inner.cos(), inner.sin(), 0.0, 0.0]).collect();
        let tables = Tables { torus: self, side: frame.width(), rings: angles(0).map(ring).collect(), tube };
        let count = (self.steps * self.steps).min(shot.limit);
        // A probe wants to see the losers too.
        let samples = if frame.probe.is_some() {
            (0..count).map(|index| (((index / self.steps) << 16) | (index % self.steps)) as Sample).collect()
        } else {
            tables.winners(count, shot.depth_test)
        };
        vectorized!(simd => samples.chunks(LANES).for_each(#[inline(always)] |some| tables.offer(simd, some, frame, shot)));
    }
}

impl Tables<'_> {
    /// Each cell's highest sample among the first `count`, or without the depth test its last.
    fn winners(&self, count: usize, depth_test: bool) -> Vec<Sample> {
        let rings = count.div_ceil(self.torus.steps);
        let shares = (rings / RINGS_WORTH_A_THREAD).clamp(1, rayon::current_num_threads());
        let contest = |share: usize| {
            let (rings, mut best) =
                (rings * share / shares..rings * (share + 1) / shares, vec![0; self.side * self.side + 1]);
            vectorized!(simd => self.contest(simd, rings, count, depth_test, &mut best));
            best
        };
        let merge = |mut best: Vec<u64>, other: Vec<u64>| {
            best.iter_mut().zip(other).for_each(|(best, other)| *best = other.max(*best));
            best
        };
        let best = (0..shares).into_par_iter().map(contest).reduce_with(merge).expect("there is a share");
        best[1..].iter().filter(|&&entry| entry > 0).map(|&entry| entry as Sample).collect()
    }

    /// Keeps each cell's greatest entry, which is a height above a sample. The first in `best` takes spare lanes.
    #[inline(always)]
    fn contest<S: Simd>(
        &self,
        simd: S,
        rings: Range<usize>,
        count: usize,
        depth_test: bool,
        best: &mut [u64],
    ) {
        // Lanes lie far apart, so that none waits for its neighbour's store to the same cell.
        let (steps, groups) = (self.torus.steps, self.torus.steps.div_ceil(LANES));
        let wave = |group: usize, part: usize| {
            Stored(std::array::from_fn(|lane| self.tube[(lane * groups + group).min(steps - 1)][part]))
        };
        let waves: Vec<[Stored<f32>; 2]> =
            (0..groups).map(|group| [wave(group, 0), wave(group, 1)]).collect();
        let mut entries = vec![[Stored::<u32>::default(); 3]; groups];
        for ring in rings {
            let outward = Vec3::splat(simd, glam::Vec3::from_slice(&self.rings[ring]));
            let drawn = steps.min(count - ring * steps) as i32;
            for (group, ([cos, sin], [cells, heights, samples])) in waves.iter().zip(&mut entries).enumerate()
            {
                let (column, row, height) = self.land(outward, cos.load(simd), sin.load(simd));
                let step = lane_numbers(simd) * groups as i32 + group as i32;
                let cell =
                    step.simd_lt(drawn).select(row * self.side as i32 + column + 1, Int::splat(simd, 0));
                cells.store(cell.bitcast::<Bits<S>>());
                heights.store(if depth_test { height.bitcast() } else { Bits::splat(simd, 1) });
                samples.store((step | (ring << 16) as i32).bitcast::<Bits<S>>());
            }
            for [cells, heights, samples] in &entries {
                for lane in 0..LANES {
                    let best = &mut best[cells.0[lane] as usize];
                    *best = (u64::from(heights.0[lane]) << 32 | u64::from(samples.0[lane])).max(*best);
                }
            }
        }
    }

    /// The column, row and height of samples.
    #[inline(always)]
    fn land<S: Simd>(&self, outward: Vec3<S>, cos: Float<S>, sin: Float<S>) -> (Int<S>, Int<S>, Float<S>) {
        let (&Torus { major, minor, rotation, .. }, side) = (self.torus, self.side as f32);
        let point = outward * (cos * minor + major) + Vec3::splat(cos.simd, rotation.z_axis) * (sin * minor);
        let (column, row) = (point.x.round_ties_even() + side / 2.0, point.y.round_ties_even() + side / 2.0);
        (column.to_int(), row.to_int(), point.z + side)
    }

    /// Shades up to sixteen samples, and offers them to the frame.
    #[inline(always)]
    fn offer<S: Simd>(&self, simd: S, samples: &[Sample], frame: &mut Frame, shot: &Shot) {
        let (torus, numbers) = (self.torus, Bits::load_array(simd, load_some(samples)));
        let [x, y, z, outer] = Records::new(&self.rings, numbers >> 16, 1).row(0);
        let [cos, sin, ..] = Records::new(&self.tube, numbers & 0xffff, 1).row(0);
        let outward = Vec3::new(x, y, z);
        let normal = outward * cos + Vec3::splat(simd, torus.rotation.z_axis) * sin;
        let colours = paint(shot.mode, normal, outer, sin, cos * torus.minor + torus.major);
        let (column, row, height) = self.land(outward, cos, sin);
        for lane in 0..samples.len() {
            frame.offer_pixel(column[lane], row[lane], Colour(colours[lane]), height[lane], shot.depth_test);
        }
    }
}

/// `outer` is the outer angle, `rise` the sine of the inner one, and `radius` the distance from the donut's axis.
#[inline(always)]
fn paint<S: Simd>(
    mode: DrawMode,
    normal: Vec3<S>,
    outer: Float<S>,
    rise: Float<S>,
    radius: Float<S>,
) -> Bits<S> {
    // In view space Y is up, and an open tube shows its inside.
    let normal = Vec3::new(normal.x, -normal.y, normal.z);
    let normal = select(normal.z.simd_lt(0.0), -normal, normal);
    let colour = match mode {
        DrawMode::Shaded => {
            let drip = lanes::sin(outer * 9.0) * 0.18 - 0.15;
            mix(DOUGH.rgb(), ICING.rgb(), smoothstep(-0.1, 0.1, rise + drip)) * diffuse(normal).sqrt()
        }
        DrawMode::Normals => normal_colour(normal),
        DrawMode::Wireframe => {
            let wires = outer * (WIRE_RINGS / TAU);
            let from_wire = (wires - wires.round_ties_even()).abs() * (TAU / WIRE_RINGS);
            select((radius.abs() * from_wire).simd_lt(0.5), WIRE.rgb(), WIRE_GROUND.rgb())
        }
    };
    pack(colour.extend(1.0))
}
