//! The ASCII donut: a depth buffer with no triangles at all.
//!
//! Points are sampled densely over a torus and dropped onto a small grid, where the highest in each
//! cell wins. The heights that remain choose the characters.

mod samples;
mod tumble;

use glam::{Mat3, Vec3};
use rayon::prelude::*;

use self::samples::Torus;
use self::tumble::Tumble;
use super::{Canvas, Cell, Cells, Input, Scene, Setting, Shot, choice};
use crate::frame::{Colour, DepthScale, Frame};

/// Empty cells around the donut, which its text leaves out.
const MARGIN: usize = 5;
const ZOOMS: std::ops::RangeInclusive<f32> = 0.3..=4.0;
const ROWS_WORTH_A_THREAD: usize = 8;
const SLOPE_RAMP: &[u8] = b".\"?%%#@";
const LIT_RAMP: &[u8] = b".,-~:;=!*#$@";

#[derive(Clone, Copy, PartialEq)]
enum Shading {
    Slope,
    Lit,
}
choice!(Shading { Slope: "slope", Lit: "lit" });

/// A tumbling torus made of characters.
pub struct Donut {
    major: u32,
    minor: u32,
    outer_coverage: f32,
    inner_coverage: f32,
    tilt: f32,
    spin: f32,
    yaw: f32,
    zoom: f32,
    shading: Shading,
    tumble: Tumble,
}

impl Donut {
    /// `seed` decides how it tumbles.
    pub fn new(seed: u64) -> Self {
        Self {
            major: 15,
            minor: 7,
            outer_coverage: 2.0,
            inner_coverage: 2.0,
            tilt: 55.0,
            spin: 25.0,
            yaw: 0.0,
            zoom: 1.0,
            shading: Shading::Slope,
            tumble: Tumble::new(seed),
        }
    }

    fn side(&self) -> usize {
        2 * (self.major + self.minor) as usize + 2 * MARGIN
    }

    #[inline]
    fn cell(&self, frame: &Frame, index: usize) -> Cell {
        let (heights, side) = (frame.depths(), frame.width());
        if heights[index] == 0.0 {
            return Cell::EMPTY;
        }
        let colour = Colour(frame.colours()[index]).rgb();
        let light = colour.max_element();
        let (ramp, step) = match self.shading {
            Shading::Slope => {
                let drop = 2.0 * heights[index] - heights[index + side] - heights[index + 1];
                (SLOPE_RAMP, side as f32 * drop / 12.0)
            }
            Shading::Lit => (LIT_RAMP, (light - 0.3) / 0.67 * (LIT_RAMP.len() - 1) as f32),
        };
        // The character carries some of the shading, so its colour carries less.
        let colour = Colour::from_rgb(colour / light.max(0.01) * (0.25 + 0.85 * light).min(1.0));
        Cell { glyph: ramp[((step + 0.5) as usize).min(ramp.len() - 1)].into(), colour }
    }
}

impl Scene for Donut {
    fn name(&self) -> &'static str {
        "donut"
    }

    fn about(&self) -> String {
        "Points all over a torus fall onto a grid, and each cell keeps the nearest: that grid is a depth \
         buffer. The slope between neighbouring depths, or a light, then picks each character."
            .into()
    }

    fn hint(&self) -> &'static str {
        "drag turns, wheel or W S zooms, A D circle"
    }

    fn settings(&mut self) -> Vec<Setting<'_>> {
        vec![
            Setting::whole("major", &mut self.major, 0..=100, "The ring's radius, in cells"),
            Setting::whole("minor", &mut self.minor, 0..=100, "The tube's radius, in cells"),
            Setting::number(
                "outer-coverage",
                &mut self.outer_coverage,
                0.02..=2.0,
                "Half-turns around the ring",
            ),
            Setting::number(
                "inner-coverage",
                &mut self.inner_coverage,
                0.02..=2.0,
                "Half-turns around the tube",
            ),
            Setting::number("tilt", &mut self.tilt, -360.0..=360.0, "Rotation about X at time 0").minor(),
            Setting::number("spin", &mut self.spin, -360.0..=360.0, "Rotation about Z at time 0").minor(),
            Setting::number("yaw", &mut self.yaw, -360.0..=360.0, "How far round it the eye stands").minor(),
            Setting::number("zoom", &mut self.zoom, ZOOMS, "The size of its cells").logarithmic().minor(),
            Setting::choice("shading", &mut self.shading, "What picks the characters").key('k'),
        ]
    }

    fn update(&mut self, input: &Input, dt: f32) {
        let turn = input.drag * 200.0 + input.look * glam::Vec2::new(100.0, -100.0) * dt;
        (self.spin, self.tilt) = ((self.spin + turn.x) % 360.0, (self.tilt - turn.y) % 360.0);
        self.yaw = (self.yaw + input.walk.x * 100.0 * dt) % 360.0;
        let doublings = 0.2 * input.zoom + input.walk.y * dt;
        self.zoom = (self.zoom * doublings.exp2()).clamp(*ZOOMS.start(), *ZOOMS.end());
        if input.reset {
            (self.yaw, self.zoom) = (0.0, 1.0);
        }
    }

    fn zoom(&self) -> f32 {
        self.zoom
    }

    fn grid(&self) -> Option<usize> {
        Some(self.side())
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        let (side, tumbled) = (self.side(), self.tumble.at(shot.time));
        let torus = Torus {
            major: self.major as f32,
            minor: self.minor as f32,
            coverage: [self.outer_coverage, self.inner_coverage]
                .map(|half_turns| half_turns * std::f32::consts::PI),
            steps: 5 * side,
            // Rows run down the screen, so the vertical is -Y.
            rotation: Mat3::from_axis_angle(Vec3::NEG_Y, (shot.turn + self.yaw).to_radians())
                * Mat3::from_rotation_z(self.spin.to_radians() + tumbled.y)
                * Mat3::from_rotation_x(self.tilt.to_radians() + tumbled.x),
        };
        canvas.frame.resize(side, side);
        canvas.frame.depth_scale = DepthScale::Parallel { near: 0.0, far: 2.0 * side as f32 };
        canvas.primitives += torus.steps * torus.steps;
        torus.draw(&mut canvas.frame, shot);
    }

    fn cells(&self, frame: &Frame) -> Option<Cells> {
        let inside = MARGIN..frame.width() - MARGIN;
        let mut cells = vec![Cell::EMPTY; 2 * inside.len() * inside.len()];
        // A character is half as wide as it is tall, so each cell is written twice.
        let rows = cells.as_chunks_mut::<2>().0.par_chunks_mut(inside.len().max(1)).zip(inside.clone());
        rows.with_min_len(ROWS_WORTH_A_THREAD).for_each(|(pairs, row)| {
            for (pair, column) in pairs.iter_mut().zip(inside.clone()) {
                *pair = [self.cell(frame, row * frame.width() + column); 2];
            }
        });
        Some(Cells { columns: 2 * inside.len(), cells })
    }
}
