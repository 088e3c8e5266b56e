//! Primitives whose shader has a say before they are kept.
//!
//! A cut-out is asked only for its alpha, and what passes leaves a depth and an id, as solid things do.
//! A draw whose order matters is shaded and merged fragment by fragment.

use super::deferred::Waiting;
use super::scene::{Scene, Tested};
use super::tile::Tile;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Limited, Mask, Stored, vectorized};
use crate::raster::coverage::{Rasterizer, Sink, Work};
use crate::raster::plan::Route;
use crate::raster::screen::{BLOCKS, Block, id};
use crate::raster::shader::{Answer, Jobs, Output};

/// Few enough blocks that they soon hide those that follow, and stay in the cache.
const ENOUGH: usize = 64;
/// Room for a whole tile more.
const QUEUE_LENGTH: usize = (ENOUGH + BLOCKS).next_power_of_two();

/// The blocks that wait to be shaded.
pub(super) struct Fragments<const SAMPLES: usize> {
    jobs: Jobs,
    /// Each block, its lanes that may show, and its primitive.
    blocks: [(Block, u16, u32); QUEUE_LENGTH],
    depths: Box<[[Stored<f32>; SAMPLES]; QUEUE_LENGTH]>,
}

impl<const SAMPLES: usize> Default for Fragments<SAMPLES> {
    fn default() -> Self {
        Self { jobs: Jobs::default(), blocks: [(0, 0, 0); _], depths: Box::new([[Stored::splat(0.0); _]; _]) }
    }
}

struct Queue<'a, const SAMPLES: usize> {
    scene: &'a Scene<'a>,
    work: &'a Work<'a>,
    fragments: &'a mut Fragments<SAMPLES>,
    waiting: &'a mut Waiting,
    tile: &'a mut Tile<SAMPLES>,
    /// Whether pixels that are already hidden can be dropped unshaded.
    tests_early: bool,
    len: usize,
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
            len: 0,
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
        let (mut shows, place) = (Mask::splat(simd, false), self.len % QUEUE_LENGTH);
        for (sample, depths) in self.tile.depths.get(block).iter().enumerate() {
            let behind = if self.tests_early { depths.load(simd) } else { Float::splat(simd, 0.0) };
            shows |= nearness[sample].simd_gt(behind);
            self.fragments.depths[place][sample].store(nearness[sample]);
        }
        // A hidden block is written over by the next, which saves a branch that cannot be predicted.
        let lanes = shows.to_bitmask() as u16;
        self.fragments.blocks[place] = (block, lanes, id);
        self.len = place + usize::from(lanes != 0);
    }

    #[inline(always)]
    fn pause(&mut self, _: S) {
        if self.len >= ENOUGH {
            self.flush();
        }
    }
}

impl<const SAMPLES: usize> Queue<'_, SAMPLES> {
    #[inline(never)]
    fn flush(&mut self) {
        let (shown, Fragments { jobs, blocks, .. }) = (&self.work.shown, &mut *self.fragments);
        let blocks = &blocks[..std::mem::take(&mut self.len)];
        if blocks.is_empty() {
            return;
        }
        vectorized!(simd => {
            for &(block, lanes, id) in blocks {
                jobs.push(block, block, Mask::from_bitmask(simd, lanes.into()), Bits::splat(simd, id));
            }
        });
        if !std::mem::replace(&mut self.has_corners, true) {
            self.waiting.keep_corners(self.scene.plan, shown);
        }
        let is_cut_out = shown.brush.route == Route::CutOut;
        let output = if is_cut_out { Output::Alpha } else { Output::Colour };
        shown.brush.program.shade(output, shown.side(), &mut self.waiting.shading, jobs);
        self.has_won |= if is_cut_out { self.leave_ids() } else { self.merge() };
        self.fragments.jobs.clear();
    }

    /// The depth test for what a cut-out's alpha keeps. Says whether any passed.
    fn leave_ids(&mut self) -> bool {
        let (state, tile, mut depths_left) =
            (&self.work.shown.brush.state, &mut *self.tile, self.fragments.depths.iter());
        let (blend, unshaded) = (state.blend, if state.colour_write { 0 } else { id::NONE });
        let (depths, held) = (tile.depths.blocks(), tile.ids.blocks());
        vectorized!(simd => {
            let mut any_won = Mask::splat(simd, false);
            self.fragments.jobs.for_each_answer(
                simd,
                #[inline(always)]
                |Answer { source: block, lanes, ids, colours }| {
                    let (kept, block) = (lanes & blend.keeps(colours), usize::from(block));
                    for ((nearness, depth), id) in depths_left.next().into_iter().flatten().zip(&mut depths[block]).zip(&mut held[block]) {
                        let (nearness, stored) = (kept.select(nearness.load(simd), Float::splat(simd, 0.0)), depth.load(simd));
                        depth.store(nearness.at_least(stored));
                        id.store(nearness.simd_gt(stored).select(ids | unshaded, id.load(simd)));
                        any_won |= nearness.simd_gt(stored);
                    }
                },
            );
            any_won.any_true()
        })
    }

    /// Tests and blends each fragment as its draw says. Says whether any passed.
    fn merge(&mut self) -> bool {
        let (shown, Fragments { jobs, depths, .. }) = (&self.work.shown, &*self.fragments);
        let (scene, tile, corners, mut depths_left) =
            (self.scene, &mut *self.tile, &self.waiting.shading.corners, depths.iter());
        vectorized!(simd => {
            let (state, mut any_won) = (&shown.brush.state, Mask::splat(simd, false));
            jobs.for_each_answer(
                simd,
                #[inline(always)]
                |Answer { source: block, lanes, ids, colours }| {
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
                        if state.colour_write {
                            let behind = &mut tile.colours.block(block)[sample];
                            behind.store(won.select(state.blend.merge(behind.load(simd), colours), behind.load(simd)));
                        }
                        if let Some(probe) = scene.plan.probe {
                            let tested = Tested { block, ids: ids.to_array(), colours: colours.to_array(), nearness, stored, won };
                            scene.report(probe, corners, &tested, shown);
                        }
                    }
                },
            );
            any_won.any_true()
        })
    }
}
