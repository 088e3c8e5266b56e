//! The sky: a gradient, and stars that turn with the player but never come nearer.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec2, Vec3};

use super::stage::{Stage, Surfaces, overlap};
use crate::frame::{Colour, Region};
use crate::raycast::art::random;
use crate::raycast::eye::pixel_after;

const STARS: i32 = 900;

/// A small square of light.
pub(super) struct Star {
    columns: Range<usize>,
    rows: Range<usize>,
    brightness: f32,
}

impl Stage<'_> {
    fn shows_sky(&self) -> bool {
        matches!(self.look.surfaces, Surfaces::Textured | Surfaces::Flat)
    }

    /// The sky in a row this far `below` the horizon.
    pub fn sky_colour(&self, below: f32) -> Colour {
        if !self.shows_sky() {
            return self.look.background;
        }
        let (sky, slope) = (self.level.sky, below.abs() / self.lens.focal.y);
        Colour::from_rgb(sky.zenith.rgb().lerp(sky.horizon.rgb(), 1.0 / (1.0 + 14.0 * slope * slope)))
    }
}

pub(super) fn project_stars(stage: &Stage) -> Vec<Star> {
    let lens = &stage.lens;
    let star = |index: i32| {
        let (x, depth) = lens.x_and_depth(Vec2::from_angle(TAU * random(index, 0, 1)))?;
        let (slope, magnitude) = (0.1 + 1.3 * random(index, 1, 1), random(index, 2, 1).powi(3));
        let (y, side) =
            (lens.y(lens.height + slope, depth), (lens.size.y / 400.0 * (0.4 + magnitude)).max(1.0));
        Some(Star {
            columns: pixel_after(x)..pixel_after(x + side.round()),
            rows: pixel_after(y)..pixel_after(y + side.round()),
            brightness: (0.3 + 0.7 * magnitude) * (3.0 * slope).min(1.0),
        })
    };
    let count = if stage.level.sky.stars && (stage.shows_sky() || stage.look.surfaces == Surfaces::Stark) {
        STARS
    } else {
        0
    };
    (0..count).filter_map(star).collect()
}

pub(super) fn draw_stars(stars: &[Star], band: &mut Region) {
    for star in stars {
        for y in overlap(&star.rows, band.rows()) {
            let (colours, depths) = band.row(y);
            for x in overlap(&star.columns, 0..depths.len()).filter(|&x| depths[x] == 0.0) {
                colours[x] = Colour::from_rgb(Colour(colours[x]).rgb().lerp(Vec3::ONE, star.brightness)).0;
            }
        }
    }
}
