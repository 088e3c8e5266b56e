//! Dropping the donut's points onto its grid.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2};

use crate::frame::{Colour, Frame};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Int, LANES, Stored, Vec3, lanes_of, mix, pack, smoothstep, vectorized};
use crate::model::{DrawMode, WIRE, WIRE_GROUND, diffuse, normal_colour};
use crate::scenes::Shot;

const DOUGH: Colour = Colour::hex(0xffc070);
const ICING: Colour = Colour::hex(0xff6fb5);
/// How many of the sample rings the wireframe shows.
const WIRE_RINGS: f32 = 16.0;

pub(super) struct Torus {
    pub major: f32,
    pub minor: f32,
    /// How far the outer and the inner angle run, in radians.
    pub coverage: [f32; 2],
    pub steps: usize,
    pub rotation: Mat3,
}

impl Torus {
    /// Draws a ring of samples around the tube for each step around the hole.
    pub fn draw(&self, frame: &mut Frame, shot: &Shot) {
        let angle = |axis: usize, step: usize| self.coverage[axis] * step as f32 / self.steps as f32;
        let tube: Vec<[Stored<f32>; 2]> = (0..self.steps.div_ceil(LANES))
            .map(|group| {
                [f32::cos, f32::sin]
                    .map(|f| Stored(std::array::from_fn(|lane| f(angle(1, group * LANES + lane)))))
            })
            .collect();
        let side = frame.width() as f32;
        let keeps_every_sample = frame.probe.is_some() || !shot.depth_test;
        vectorized!(simd => {
            for ring in 0..self.steps {
                let outer = angle(0, ring);
                let outward = Vec3::splat(simd, self.rotation * Vec2::from_angle(outer).extend(0.0));
                let axis = Vec3::splat(simd, self.rotation.z_axis);
                let count = self.steps.min(shot.limit.saturating_sub(ring * self.steps));
                for (group, [cos, sin]) in tube.iter().enumerate().take(count.div_ceil(LANES)) {
                    let (cos, sin) = (cos.load(simd), sin.load(simd));
                    let radius = cos * self.minor + self.major;
                    let point = outward * radius + axis * (sin * self.minor);
                    let column: Int<_> = (point.x.round_ties_even() + side / 2.0).to_int();
                    let row: Int<_> = (point.y.round_ties_even() + side / 2.0).to_int();
                    let height = point.z + side;
                    let mut wanted = crate::lanes::lane_numbers(simd).simd_lt((count - group * LANES) as i32);
                    if !keeps_every_sample {
                        wanted &= !beaten_by_neighbour(row * side as i32 + column, height);
                    }
                    let colours = paint(shot.mode, outward * cos + axis * sin, sin, radius, outer);
                    for lane in lanes_of(wanted) {
                        frame.offer_pixel(column[lane], row[lane], Colour(colours[lane]), height[lane], shot.depth_test);
                    }
                }
            }
        });
    }
}

/// Several samples in a row land in each cell, and only the highest needs a visit to the frame.
#[inline(always)]
fn beaten_by_neighbour<S: Simd>(cell: Int<S>, height: Float<S>) -> crate::lanes::Mask<S> {
    cell.simd_eq(cell.shift_elements_right::<1>(-1)) & height.simd_lt(height.shift_elements_right::<1>(0.0))
}

/// `rise` is the sine of the inner angle, and `radius` the distance from the donut's axis.
#[inline(always)]
fn paint<S: Simd>(mode: DrawMode, normal: Vec3<S>, rise: Float<S>, radius: Float<S>, outer: f32) -> Bits<S> {
    let simd = rise.simd;
    // In view space Y is up, and an open tube shows its inside.
    let normal = Vec3::new(normal.x, -normal.y, normal.z);
    let normal = Vec3::select(normal.z.simd_lt(0.0), -normal, normal);
    let colour = match mode {
        DrawMode::Shaded => {
            let iced = smoothstep(-0.1, 0.1, rise + (0.18 * (9.0 * outer).sin() + 0.1));
            mix(Vec3::splat(simd, DOUGH.rgb()), Vec3::splat(simd, ICING.rgb()), iced) * diffuse(normal).sqrt()
        }
        DrawMode::Normals => normal_colour(normal),
        DrawMode::Wireframe => {
            let rings = outer * (WIRE_RINGS / TAU);
            let on_ring = (radius * ((rings - rings.round()) * (TAU / WIRE_RINGS))).abs().simd_lt(0.5);
            Vec3::select(on_ring, Vec3::splat(simd, WIRE.rgb()), Vec3::splat(simd, WIRE_GROUND.rgb() * 2.0))
        }
    };
    pack(colour.extend(1.0))
}
