//! One thread's work: take a tile, draw everything that touches it, write it out, and go round again.

use super::bin::Entry;
use super::deferred::Waiting;
use super::draw::Blend;
use super::interpolate::rows_for;
use super::stages::{Context, Stages};
use super::tile::{TILE, Tile};
use super::{opaque, ordered};
use crate::frame::{Region, Regions};
use crate::lanes::vectorized;

/// How a draw goes through a tile. Neighbouring draws that agree go through together.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Opaque,
    InOrder,
    FarToNear,
}

fn route(context: &Context, entry: &Entry) -> Route {
    let state = &context.draws[entry.draw as usize].state;
    match state.blend {
        Blend::Alpha if state.depth_test => Route::FarToNear,
        Blend::Opaque if context.tests_early(entry.draw) && state.depth_write && state.scissor.is_none() => {
            Route::Opaque
        }
        _ => Route::InOrder,
    }
}

#[derive(Default)]
pub(super) struct Worker<const SAMPLES: usize> {
    tile: Tile<SAMPLES>,
    stages: Stages<SAMPLES>,
    entries: Vec<Entry>,
    waiting: Waiting,
    ordered: ordered::Scratch<SAMPLES>,
}

impl<const SAMPLES: usize> Worker<SAMPLES> {
    /// Draws tiles until none is left. `varyings` is the most floats that any draw's shader has.
    pub fn work(&mut self, context: &Context, regions: &Regions, varyings: usize) {
        self.stages.corners.stride = rows_for(varyings);
        let columns = context.viewport.width.div_ceil(TILE);
        let is_empty = |column, row: usize| !context.bins.iter().any(|bin| bin.rows[row].occupies(column));
        // Memory is filled faster in long rows, so neighbouring empty tiles are taken together.
        let span = |first, row| (first..columns).take_while(|&column| is_empty(column, row)).count();
        for mut region in regions.take(span) {
            if !is_empty(region.columns().start / TILE, region.rows().start / TILE) {
                self.draw(context, &mut region);
            } else if let Some(background) = context.pass.clear {
                vectorized!(_ => {
                    for y in region.rows() {
                        let (colours, depths) = region.row(y);
                        colours.fill(background.0);
                        depths.fill(0.0);
                    }
                });
            }
        }
    }

    fn draw(&mut self, context: &Context, region: &mut Region) {
        let (left, top) = (region.columns().start, region.rows().start);
        let context = &Context { origin: glam::Vec2::new(left as f32, top as f32), ..*context };
        self.stages.corners.origin = context.origin;

        // Reading the bins in order keeps the draws in order, however many threads filled them.
        self.entries.clear();
        for entry in context.bins.iter().flat_map(|bin| &bin.rows[top / TILE].entries) {
            if usize::from(entry.area.right) >= left && usize::from(entry.area.left) < left + TILE {
                self.entries.push(Entry { area: entry.area.within_tile(left, top), ..*entry });
            }
        }

        let Self { tile, stages, entries, waiting, ordered } = self;
        vectorized!(_ => tile.begin(context.pass.clear, region));
        for entries in entries.chunk_by_mut(|a, b| a.draw == b.draw || route(context, a) == route(context, b))
        {
            match route(context, &entries[0]) {
                Route::Opaque => opaque::draw(context, entries, tile, stages, waiting),
                route => ordered::draw(context, entries, route == Route::FarToNear, tile, stages, ordered),
            }
        }
        vectorized!(simd => tile.finish(simd, region));
    }
}
