//! The sky: a gradient, and stars that turn with the player but never come nearer.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::LazyLock;

use glam::{Vec2, Vec3};

use super::stage::{Stage, Surfaces, overlap};
use crate::frame::{Colour, Region};
use crate::raycast::art::random;
use crate::raycast::eye::pixel_after;

/// Each star's direction, its slope above the horizon, and its magnitude from 0 to 1.
static FIRMAMENT: LazyLock<Vec<(Vec2, f32, f32)>> = LazyLock::new(|| {
    let star = |index| {
        let [turn, slope, magnitude] = [0, 1, 2].map(|part| random(index, part, 1));
        (Vec2::from_angle(TAU * turn), 0.1 + 1.3 * slope, magnitude.powi(3))
    };
    (0..900).map(star).collect()
});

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

/// The stars that are within the frame's columns.
pub(super) fn project_stars(stage: &Stage) -> Vec<Star> {
    if !(stage.level.sky.stars && (stage.shows_sky() || stage.look.surfaces == Surfaces::Stark)) {
        return Vec::new();
    }
    let lens = &stage.lens;
    let project = |&(direction, slope, magnitude): &(Vec2, f32, f32)| {
        let side = (lens.size.y / 400.0 * (0.4 + magnitude)).max(1.0);
        let (x, depth) = lens.x_and_depth(direction).filter(|&(x, _)| x > -side - 1.0 && x < lens.size.x)?;
        let (y, side) = (lens.y(lens.height + slope, depth), side.round());
        Some(Star {
            columns: pixel_after(x)..pixel_after(x + side),
            rows: pixel_after(y)..pixel_after(y + side),
            brightness: (0.3 + 0.7 * magnitude) * (3.0 * slope).min(1.0),
        })
    };
    FIRMAMENT.iter().filter_map(project).collect()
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
