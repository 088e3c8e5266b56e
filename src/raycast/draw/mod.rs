//! From a level to pixels. Each thread takes a strip of columns through every step.

mod column;
mod fill;
mod paint;
mod sky;
mod sprites;
mod wire;

use rayon::prelude::*;

use self::column::Columns;
use super::eye::Lens;
use super::{Eye, Level};
use crate::frame::{Colour, DepthScale, Fragment, Probe, Region, Source, Target};
use crate::lanes::{LANES, vectorized};

/// What walls, floors and sprites show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Surfaces {
    /// Their textures.
    #[default]
    Textured,
    /// One colour each, shaded by side and distance.
    Flat,
    /// One hue for walls that face north or south and another for east or west: for text.
    Hues,
    /// The edges of their cells.
    Wireframe,
    /// Their normal in view space.
    Normals,
}

/// How to draw a level.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// What surfaces show.
    pub surfaces: Surfaces,
    /// Stands in for the sky, unless surfaces are textured or flat.
    pub background: Colour,
    /// Off, sprites paint over walls.
    pub depth_test: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { surfaces: Surfaces::Textured, background: Colour::BLACK, depth_test: true }
    }
}

/// What every step needs to know about the picture.
struct Stage<'a> {
    level: &'a Level,
    lens: Lens,
    look: Look,
    probe: Option<&'a Probe>,
}

/// Draws the colour and depth of every pixel, on the threads of the current rayon pool.
pub fn draw<'a>(target: impl Into<Target<'a>>, level: &Level, eye: &Eye, look: Look) {
    draw_to(target.into(), level, eye, look);
}

fn draw_to(target: Target, level: &Level, eye: &Eye, look: Look) {
    let ((width, height), threads) = (target.size(), rayon::current_num_threads());
    let lens = eye.lens(glam::Vec2::new(width as f32, height as f32));
    let stage = &Stage { level, lens, look, probe: target.probe() };
    let (billboards, stars) = (sprites::project(stage), sky::project_stars(stage));
    // Wide strips write memory in long runs, and several for each thread even out the load.
    let strip_width = width.div_ceil(STRIPS * threads).next_multiple_of(LANES).max(4 * LANES);
    let strips = target.into_regions(DepthScale::Perspective, strip_width, height);
    (0..threads).into_par_iter().with_max_len(1).for_each(|_| {
        let mut columns = Columns::default();
        while let Some(mut strip) = strips.take(|_, _| 1) {
            columns.cast(stage, strip.columns());
            vectorized!(simd => fill::fill(simd, stage, &columns, &mut strip));
            sky::draw_stars(&stars, &mut strip);
            if let Some(probe) = stage.probe {
                report(probe, &columns, &mut strip);
            }
            vectorized!(simd => sprites::draw(simd, stage, &billboards, &mut strip));
        }
    });
}

const STRIPS: usize = 3;

/// Tells the probe of each span's pixels. Spans never overlap, so all of them won.
fn report(probe: &Probe, columns: &Columns, strip: &mut Region) {
    let left = strip.columns().start;
    let mut current: Vec<usize> = columns.rays.iter().map(|ray| ray.first_span).collect();
    for y in strip.rows() {
        let (colours, depths) = strip.row(y);
        for (x, index) in current.iter_mut().enumerate() {
            *index += usize::from(columns.spans[*index].end == y);
            let Some(name) = columns.spans[*index].surface.name() else { continue };
            let (source, colour) = (Source::Ray(name), Colour(colours[x]));
            probe.report(left + x, y, Fragment { source, colour, nearness: depths[x], won: true });
        }
    }
}
