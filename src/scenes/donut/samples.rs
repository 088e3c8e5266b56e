//! Dropping the donut's points onto its grid.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Mat3, Vec2};
use rayon::prelude::*;

use crate::frame::{Colour, DrawMode, Frame, WIRE, WIRE_GROUND, normal_colour};
use crate::lanes::look_up;
use crate::lanes::prelude::*;
use crate::lanes::{
    Bits, Float, Int, LANES, Stored, Vec3, lane_numbers, lanes_of, mix, pack, select, smoothstep, vectorized,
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

impl Torus {
    /// Draws a ring of samples around the tube for each step around the hole.
    pub fn draw(&self, frame: &mut Frame, shot: &Shot) {
        let waves = |group: usize| {
            [f32::cos, f32::sin]
                .map(|f| Stored(std::array::from_fn(|lane| f(self.angle(1, group * LANES + lane)))))
        };
        let tube: Vec<[Stored<f32>; 2]> = (0..self.steps.div_ceil(LANES)).map(waves).collect();
        let shares = (self.steps / RINGS_WORTH_A_THREAD).min(rayon::current_num_threads());
        if shares < 2 || !is_order_free(frame, shot) {
            return self.draw_rings(0..self.steps, &tube, frame, shot);
        }
        // Each thread fills a grid of its own, and the depth test then merges them.
        let side = frame.width();
        let draw_share = |share: usize| {
            let mut own = Frame::new(side, side);
            self.draw_rings(
                self.steps * share / shares..self.steps * (share + 1) / shares,
                &tube,
                &mut own,
                shot,
            );
            own
        };
        for own in (0..shares).into_par_iter().map(draw_share).collect::<Vec<_>>() {
            for (y, (colours, heights)) in
                (0..).zip(own.colours().chunks(side).zip(own.depths().chunks(side)))
            {
                for (x, (&colour, &height)) in (0..).zip(colours.iter().zip(heights)) {
                    frame.set_pixel(x, y, Colour(colour), height);
                }
            }
        }
    }

    fn angle(&self, axis: usize, step: usize) -> f32 {
        self.coverage[axis] * step as f32 / self.steps as f32
    }

    /// `tube` holds the cosines and sines of the inner angle.
    fn draw_rings(&self, rings: Range<usize>, tube: &[[Stored<f32>; 2]], frame: &mut Frame, shot: &Shot) {
        let (side, may_skip) = (frame.width() as f32, is_order_free(frame, shot));
        vectorized!(simd => {
            for ring in rings {
                let outer = self.angle(0, ring);
                let outward = Vec3::splat(simd, self.rotation * Vec2::from_angle(outer).extend(0.0));
                let (axis, look) = (Vec3::splat(simd, self.rotation.z_axis), RingLook::at(outer));
                let count = self.steps.min(shot.limit.saturating_sub(ring * self.steps));
                for (group, [cos, sin]) in tube.iter().enumerate().take(count.div_ceil(LANES)) {
                    let (cos, sin) = (cos.load(simd), sin.load(simd));
                    let radius = cos * self.minor + self.major;
                    let point = outward * radius + axis * (sin * self.minor);
                    let column: Int<_> = (point.x.round_ties_even() + side / 2.0).to_int();
                    let row: Int<_> = (point.y.round_ties_even() + side / 2.0).to_int();
                    let height = point.z + side;
                    let mut wanted = lane_numbers(simd).simd_lt((count - group * LANES) as i32);
                    if may_skip {
                        let there = look_up(bytemuck::cast_slice(frame.depths()), row * side as i32 + column);
                        wanted &= height.simd_gt(there.bitcast::<Float<_>>());
                    }
                    if wanted.any_true() {
                        let colours = look.paint(shot.mode, outward * cos + axis * sin, sin, radius);
                        for lane in lanes_of(wanted) {
                            frame.offer_pixel(column[lane], row[lane], Colour(colours[lane]), height[lane], shot.depth_test);
                        }
                    }
                }
            }
        });
    }
}

/// Whether only the highest sample of each cell matters.
fn is_order_free(frame: &Frame, shot: &Shot) -> bool {
    frame.probe.is_none() && shot.depth_test
}

/// What the samples of one ring share.
struct RingLook {
    /// How far down the tube the icing runs.
    drip: f32,
    /// The angle to the nearest ring of the wireframe.
    from_wire: f32,
}

impl RingLook {
    fn at(outer: f32) -> Self {
        let wires = outer * (WIRE_RINGS / TAU);
        Self {
            drip: 0.18 * (9.0 * outer).sin() - 0.15,
            from_wire: (wires - wires.round()).abs() * (TAU / WIRE_RINGS),
        }
    }

    /// `rise` is the sine of the inner angle, and `radius` the distance from the donut's axis.
    #[inline(always)]
    fn paint<S: Simd>(&self, mode: DrawMode, normal: Vec3<S>, rise: Float<S>, radius: Float<S>) -> Bits<S> {
        // In view space Y is up, and an open tube shows its inside.
        let normal = Vec3::new(normal.x, -normal.y, normal.z);
        let normal = select(normal.z.simd_lt(0.0), -normal, normal);
        let colour = match mode {
            DrawMode::Shaded => {
                let iced = smoothstep(-0.1, 0.1, rise + self.drip);
                mix(DOUGH.rgb(), ICING.rgb(), iced) * diffuse(normal).sqrt()
            }
            DrawMode::Normals => normal_colour(normal),
            DrawMode::Wireframe => {
                let on_wire = (radius.abs() * self.from_wire).simd_lt(0.5);
                select(on_wire, WIRE.rgb(), WIRE_GROUND.rgb())
            }
        };
        pack(colour.extend(1.0))
    }
}
