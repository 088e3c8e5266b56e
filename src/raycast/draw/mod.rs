//! From a level to pixels. The threads share out columns to cast, and then bands of rows to fill.

mod column;
mod fill;
mod group;
mod paint;
mod sky;
mod sprites;
mod stage;
mod veils;
mod wire;

use rayon::prelude::*;

use self::column::Columns;
use self::stage::Stage;
pub use self::stage::{Look, Surfaces};
use super::{Eye, Level};
use crate::frame::{Colour, DepthScale, Fragment, Probe, Region, Source, Target};
use crate::lanes::{LANES, vectorized};

/// Draws the colour and depth of every pixel, on the threads of the current rayon pool.
pub fn draw<'a>(target: impl Into<Target<'a>>, level: &Level, eye: &Eye, look: Look) {
    draw_to(target.into(), level, eye, look);
}

fn draw_to(target: Target, level: &Level, eye: &Eye, look: Look) {
    let ((width, height), threads) = (target.size(), rayon::current_num_threads());
    let lens = eye.lens(glam::Vec2::new(width as f32, height as f32));
    let stage = &Stage { level, lens, look, probe: target.probe() };
    let firsts = (0..width).into_par_iter().step_by(LANES);
    let (columns, (billboards, stars)): (Vec<_>, _) = rayon::join(
        || firsts.map(|x| Columns::cast(stage, x..width.min(x + LANES))).collect(),
        || (sprites::project(stage), sky::project_stars(stage)),
    );
    let has_veils = columns.iter().any(|columns| !columns.veils.is_empty());

    // Memory takes whole rows fastest. A few bands for each thread even out the load.
    let band_height = height.div_ceil(4 * threads).max(16);
    let bands = target.into_regions(DepthScale::Perspective, width, band_height);
    (0..threads).into_par_iter().with_max_len(1).for_each(|_| {
        let mut front = fill::Front::default();
        for mut band in bands.take(|_, _| 1) {
            vectorized!(simd => fill::fill(simd, stage, &columns, &mut front, &mut band));
            sky::draw_stars(&stars, &mut band);
            if let Some(probe) = stage.probe {
                report(probe, &columns, &mut band);
            }
            if has_veils {
                vectorized!(simd => veils::draw(simd, stage, &columns, &mut band));
            }
            vectorized!(simd => sprites::draw(simd, stage, &billboards, &mut band));
        }
    });
}

/// Tells the probe of each span's pixels. Spans never overlap, so all of them won.
fn report(probe: &Probe, columns: &[Columns], band: &mut Region) {
    for y in band.rows() {
        let (colours, depths) = band.row(y);
        // Only the sky has no depth, and only the listed pixel needs its span looked up.
        for (x, &nearness) in depths.iter().enumerate().filter(|&(_, &nearness)| nearness > 0.0) {
            let span = probe.lists(x, y).then(|| {
                let group = &columns[x / LANES];
                &group.spans[group.span_at(x % LANES, y)]
            });
            let source = Source::Ray(span.and_then(|span| span.surface.name()).unwrap_or_default());
            let colour = Colour(colours[x]);
            probe.report(
                x,
                y,
                Fragment { source, colour, nearness, stored: 0.0, primitive: None, won: true },
            );
        }
    }
}
