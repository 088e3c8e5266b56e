//! Primitives whose shader has a say before they are kept.
//!
//! A cut-out is asked only for its alpha, and what passes leaves a depth and an id, as solid things do.
//! A draw whose order matters is shaded and merged fragment by fragment.

use super::deferred::Waiting;
use super::scene::{Scene, Tested};
use super::tile::Tile;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, Mask, Stored, vectorized};
use crate::raster::coverage::{Rasterizer, Sink, Work};
use crate::raster::plan::Route;
use crate::raster::screen::{Block, id};
use crate::raster::shader::{Answer, Jobs, Output};

/// Few enough pixels that they soon hide those that follow, and stay in the cache.
const QUEUE_LENGTH: usize = 32 * LANES;

/// The pixels that wait to be shaded, and the nearness of each block's samples.
#[derive(Default)]
pub(super) struct Fragments<const SAMPLES: usize> {
    jobs: Jobs,
    depths: Vec<[Stored<f32>; SAMPLES]>,
}

struct Queue<'a, const SAMPLES: usize> {
    scene: &'a Scene<'a>,
    work: &'a Work<'a>,
    fragments: &'a mut Fragments<SAMPLES>,
    waiting: &'a mut Waiting,
    tile: &'a mut Tile<SAMPLES>,
    /// Whether pixels that are already hidden can be dropped unshaded.
    tests_early: bool,
    has_corners: bool,
    has_won: bool,
}

impl<const SAMPLES: usize> Fragments<SAMPLES> {
    /// Says whether any sample of the cluster was kept. If so, `waiting` has its corners.
    pub fn draw(
        &mut self,
        scene: &Scene,
        work: &Work,
        rasterizer: &mut Rasterizer<SAMPLES>,
        waiting: &mut Waiting,
        tile: &mut Tile<SAMPLES>,
    ) -> bool {
        let (state, keeps_order) = (&work.shown.brush.state, work.shown.brush.route == Route::InOrder);
        let tests_early = state.keeps_nearest() && scene.plan.probe.is_none();
        let mut queue = Queue {
            scene,
            work,
            fragments: self,
            waiting,
            tile,
            tests_early,
            has_corners: false,
            has_won: false,
        };
        vectorized!(simd => {
            if scene.load(simd, work, rasterizer, queue.tile) {
                rasterizer.cover(simd, work, keeps_order, None, &mut queue);
            }
        });
        queue.flush();
        queue.has_won
    }
}

impl<S: Simd, const SAMPLES: usize> Sink<S, SAMPLES> for Queue<'_, SAMPLES> {
    #[inline(always)]
    fn block(&mut self, block: Block, id: u32, nearness: [Float<S>; SAMPLES]) {
        let simd = nearness[0].simd;
        let (mut shows, mut stored) = (Mask::splat(simd, false), [Stored::splat(0.0); SAMPLES]);
        for (sample, depths) in self.tile.depths.get(block).iter().enumerate() {
            let behind = if self.tests_early { depths.load(simd) } else { Float::splat(simd, 0.0) };
            shows |= nearness[sample].simd_gt(behind);
            stored[sample].store(nearness[sample]);
        }
        if shows.any_true() {
            self.fragments.jobs.push(block, shows, Bits::splat(simd, id));
            self.fragments.depths.push(stored);
            if self.fragments.jobs.len() > QUEUE_LENGTH - LANES {
                self.flush();
            }
        }
    }
}

impl<const SAMPLES: usize> Queue<'_, SAMPLES> {
    #[inline(never)]
    fn flush(&mut self) {
        let (shown, Fragments { jobs, depths }) = (&self.work.shown, &mut *self.fragments);
        if jobs.len() == 0 {
            return;
        }
        if !std::mem::replace(&mut self.has_corners, true) {
            self.waiting.keep_corners(self.scene.plan, shown);
        }
        let is_cut_out = shown.brush.route == Route::CutOut;
        let output = if is_cut_out { Output::Alpha } else { Output::Colour };
        shown.brush.program.shade(output, shown.side(), &mut self.waiting.shading, jobs);
        let (scene, tile, corners, mut depths_left) =
            (self.scene, &mut *self.tile, &self.waiting.shading.corners, depths.iter());
        vectorized!(simd => {
            let (state, mut any_won) = (&shown.brush.state, Mask::splat(simd, false));
            jobs.for_each_answer(
                simd,
                #[inline(always)]
                |Answer { block, lanes, ids, colours }| {
                    let kept = lanes & state.blend.keeps(colours) & scene.within_scissor(simd, shown, block);
                    for (sample, nearness) in depths_left.next().into_iter().flatten().enumerate() {
                        let (depth, nearness) = (&mut tile.depths.block(block)[sample], nearness.load(simd));
                        let (stored, mut won) = (depth.load(simd), kept & nearness.simd_gt(0.0));
                        if state.depth_test {
                            won &= state.depth_compare.passes(nearness, stored);
                        }
                        if state.depth_write {
                            depth.store(won.select(nearness, stored));
                        }
                        any_won |= won;
                        if is_cut_out {
                            let held = &mut tile.ids.block(block)[sample];
                            held.store(won.select(if state.colour_write { ids } else { ids | id::NONE }, held.load(simd)));
                        } else if state.colour_write {
                            let behind = &mut tile.colours.block(block)[sample];
                            behind.store(won.select(state.blend.merge(behind.load(simd), colours), behind.load(simd)));
                        }
                        if let Some(probe) = scene.plan.probe {
                            let tested = Tested { block, ids: ids.to_array(), colours: colours.to_array(), nearness, stored, won };
                            scene.report(probe, corners, &tested, |_| *shown);
                        }
                    }
                },
            );
            self.has_won |= any_won.any_true();
        });
        jobs.clear();
        depths.clear();
    }
}
