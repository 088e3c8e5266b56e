//! Dropping the donut's points onto its grid.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Mat3, Vec2};
use rayon::prelude::*;

use super::ROWS_WORTH_A_THREAD;
use crate::frame::{Colour, DrawMode, Frame, WIRE, WIRE_GROUND, normal_colour};
use crate::lanes::prelude::*;
use crate::lanes::{
    self, Bits, Float, Int, LANES, Records, Row, Stored, Vec3, lane_numbers, load_some, mix, pack, select,
    smoothstep, store_some, vectorized,
};
use crate::scenes::Shot;
use crate::stock::diffuse;

const DOUGH: Colour = Colour::hex(0xffc070);
const ICING: Colour = Colour::hex(0xff6fb5);
/// How many of the sample rings the wireframe shows.
const WIRE_RINGS: f32 = 16.0;
const RINGS_WORTH_A_THREAD: usize = 32;

pub(super) struct Torus {
    pub major: f32,
    pub minor: f32,
    /// How far the outer and the inner angle run, in radians.
    pub coverage: [f32; 2],
    pub steps: usize,
    pub rotation: Mat3,
}

/// The first sample of a ring, plus the step around the tube.
type Sample = u32;
const STEP_BITS: u32 = 16;

fn first_sample(ring: usize) -> Sample {
    (ring as Sample) << STEP_BITS
}

/// For each cell, the greatest of its entries, or 0. An entry is a height's bits above a sample. One more cell
/// at the end takes spare lanes.
type Best = Vec<u64>;

/// The column, row and height of samples.
type Landing<S> = (Int<S>, Int<S>, Float<S>);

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
        if frame.probe.is_some() {
            return tables.offer_all(count, frame, shot);
        }
        // Only the winners are worth shading.
        let (contests, side) = (tables.contests(count, shot.depth_test), tables.side);
        let (colours, depths) = frame.planes_mut();
        let len = ROWS_WORTH_A_THREAD * side;
        colours.par_chunks_mut(len).zip(depths.par_chunks_mut(len)).enumerate().for_each(|(band, pixels)| {
            vectorized!(simd => tables.show_winners(simd, &contests, band * len, pixels, shot));
        });
    }
}

impl Tables<'_> {
    /// Puts each of the first `count` samples to the depth test, so that a probe sees the losers too.
    fn offer_all(&self, count: usize, frame: &mut Frame, shot: &Shot) {
        let steps = self.torus.steps;
        frame.clear(shot.background);
        vectorized!(simd => {
            for ring in 0..count.div_ceil(steps) {
                let drawn = steps.min(count - ring * steps);
                for step in (0..drawn).step_by(LANES) {
                    let along = (lane_numbers(simd) + step as i32).min(drawn as i32 - 1);
                    let (colours, (column, row, height)) =
                        self.shade(along.bitcast::<Bits<_>>() + first_sample(ring), shot.mode);
                    for lane in 0..LANES.min(drawn - step) {
                        let colour = Colour(colours[lane]);
                        frame.offer_pixel(column[lane], row[lane], colour, height[lane], shot.depth_test);
                    }
                }
            }
        });
    }

    /// Shares the first `count` samples out among the threads. The highest wins, or without the depth test the last.
    fn contests(&self, count: usize, depth_test: bool) -> Vec<Best> {
        let rings = count.div_ceil(self.torus.steps);
        let shares = (rings / RINGS_WORTH_A_THREAD).clamp(1, rayon::current_num_threads());
        let contest = |share: usize| {
            let rings = rings * share / shares..rings * (share + 1) / shares;
            vectorized!(simd => self.contest(simd, rings, count, depth_test))
        };
        (0..shares).into_par_iter().map(contest).collect()
    }

    #[inline(always)]
    fn contest<S: Simd>(&self, simd: S, rings: Range<usize>, count: usize, depth_test: bool) -> Best {
        // Lanes lie far apart, so that none waits for its neighbour's store to the same cell.
        let (steps, groups) = (self.torus.steps, self.torus.steps.div_ceil(LANES));
        let wave = |group: usize, part: usize| {
            Stored(std::array::from_fn(|lane| self.tube[(lane * groups + group).min(steps - 1)][part]))
        };
        let waves: Vec<[Stored<f32>; 2]> =
            (0..groups).map(|group| [wave(group, 0), wave(group, 1)]).collect();
        let spare = self.side * self.side;
        let (mut best, mut entries) = (vec![0; spare + 1], vec![[Stored::<u32>::default(); 3]; groups]);
        for ring in rings {
            let outward = Vec3::splat(simd, glam::Vec3::from_slice(&self.rings[ring]));
            let drawn = steps.min(count - ring * steps) as i32;
            for (group, ([cos, sin], [cells, heights, samples])) in waves.iter().zip(&mut entries).enumerate()
            {
                let (column, row, height) = self.land(outward, cos.load(simd), sin.load(simd));
                let step = lane_numbers(simd) * groups as i32 + group as i32;
                let cell = step
                    .simd_lt(drawn)
                    .select(row * self.side as i32 + column, Int::splat(simd, spare as i32));
                cells.store(cell.bitcast::<Bits<S>>());
                heights.store(if depth_test { height.bitcast() } else { Bits::splat(simd, 1) });
                samples.store(step.bitcast::<Bits<S>>() + first_sample(ring));
            }
            for [cells, heights, samples] in &entries {
                for lane in 0..LANES {
                    let best = &mut best[cells.0[lane] as usize];
                    *best = (u64::from(heights.0[lane]) << 32 | u64::from(samples.0[lane])).max(*best);
                }
            }
        }
        best
    }

    /// Fills the cells from `first` on, each with its best entry in any contest.
    #[inline(always)]
    fn show_winners<S: Simd>(
        &self,
        simd: S,
        contests: &[Best],
        first: usize,
        (colours, depths): (&mut [u32], &mut [f32]),
        shot: &Shot,
    ) {
        for cell in (0..colours.len()).step_by(LANES) {
            let mut winners = [0; LANES];
            for best in contests {
                for (winner, entry) in winners.iter_mut().zip(load_some(&best[first + cell..])) {
                    *winner = entry.max(*winner);
                }
            }
            let is_empty = Bits::load_array(simd, winners.map(|entry| (entry >> 32) as u32)).simd_eq(0);
            let samples = Bits::load_array(simd, winners.map(|entry| entry as Sample));
            let (colour, (.., height)) = self.shade(samples, shot.mode);
            store_some(&mut colours[cell..], *is_empty.select(Bits::splat(simd, shot.background.0), colour));
            store_some(&mut depths[cell..], *is_empty.select(Float::splat(simd, 0.0), height));
        }
    }

    #[inline(always)]
    fn land<S: Simd>(&self, outward: Vec3<S>, cos: Float<S>, sin: Float<S>) -> Landing<S> {
        let (&Torus { major, minor, rotation, .. }, side) = (self.torus, self.side as f32);
        let point = outward * (cos * minor + major) + Vec3::splat(cos.simd, rotation.z_axis) * (sin * minor);
        let (column, row) = (point.x.round_ties_even() + side / 2.0, point.y.round_ties_even() + side / 2.0);
        (column.to_int(), row.to_int(), point.z + side)
    }

    /// The colours of samples, and where they land.
    #[inline(always)]
    fn shade<S: Simd>(&self, samples: Bits<S>, mode: DrawMode) -> (Bits<S>, Landing<S>) {
        let [x, y, z, outer] = Records::new(&self.rings, samples >> STEP_BITS, 1).row(0);
        let [cos, sin, ..] = Records::new(&self.tube, samples & ((1 << STEP_BITS) - 1), 1).row(0);
        let (torus, outward) = (self.torus, Vec3::new(x, y, z));
        let normal = outward * cos + Vec3::splat(samples.simd, torus.rotation.z_axis) * sin;
        (paint(mode, normal, outer, sin, cos * torus.minor + torus.major), self.land(outward, cos, sin))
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
