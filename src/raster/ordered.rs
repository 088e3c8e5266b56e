//! Draws whose order matters, or whose shader decides coverage: shade each fragment, then merge it.

use super::bin::Entry;
use super::cover::Sink;
use super::draw::{Blend, Draw, State};
use super::id;
use super::mesh::Topology;
use super::program::Jobs;
use super::setup::Batch;
use super::stages::{Context, Stages};
use super::tile::{BLOCK, Block, Tile, block_corner, block_pixels};
use crate::frame::{Colour, Fragment, Probe, Source};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, Mask, Stored, lanes_of, mix_packed, set_bits, vectorized};

/// Few enough blocks that they stay in the cache between coverage, shading and merging.
const QUEUE_LENGTH: usize = 128;

/// Room to work in.
#[derive(Default)]
pub(super) struct Scratch<const SAMPLES: usize> {
    /// The nearness of each queued job's samples.
    depths: Vec<[Stored<f32>; SAMPLES]>,
    batches: Vec<(u32, Batch<SAMPLES>)>,
    /// A depth, and then a batch and a lane.
    order: Vec<(u32, u32)>,
}

struct Queue<'a, const SAMPLES: usize> {
    tile: &'a mut Tile<SAMPLES>,
    jobs: &'a mut Jobs,
    depths: &'a mut Vec<[Stored<f32>; SAMPLES]>,
    /// Whether blocks that are already hidden can be dropped unshaded.
    tests_early: bool,
}

impl<S: Simd, const SAMPLES: usize> Sink<S, SAMPLES> for Queue<'_, SAMPLES> {
    #[inline(always)]
    fn block(&mut self, block: Block, id: u32, nearness: [Float<S>; SAMPLES]) {
        let simd = nearness[0].simd;
        let (mut shows, mut stored) = (Mask::splat(simd, false), [Stored::splat(0.0); SAMPLES]);
        for (sample, depths) in self.tile.depths.block(block).iter().enumerate() {
            let behind = if self.tests_early { depths.load(simd) } else { Float::splat(simd, 0.0) };
            shows |= nearness[sample].simd_gt(behind);
            stored[sample].store(nearness[sample]);
        }
        if shows.any_true() {
            self.jobs.push(block, [id; LANES]);
            self.depths.push(stored);
        }
    }
}

/// Draws the entries as they come or, if `sorted`, all their triangles from the farthest to the nearest.
pub(super) fn draw<const SAMPLES: usize>(
    context: &Context,
    entries: &mut [Entry],
    sorted: bool,
    tile: &mut Tile<SAMPLES>,
    stages: &mut Stages<SAMPLES>,
    scratch: &mut Scratch<SAMPLES>,
) {
    if sorted && entries.len() > id::MAX_SLOTS {
        entries
            .sort_unstable_by_key(|entry| (entry.nearest.to_bits(), entry.draw, entry.cluster, entry.pieces));
    }
    if sorted {
        tile.blended_depths.copy_from(&tile.depths);
    }
    for entries in entries.chunks(if sorted { id::MAX_SLOTS } else { 1 }) {
        scratch.batches.clear();
        scratch.order.clear();
        for (slot, entry) in entries.iter().enumerate() {
            if set_up(context, entry, slot, tile, stages, scratch) {
                stages.keep_corners(context, entry, slot);
            }
        }
        if sorted {
            scratch.order.sort_unstable();
        }
        let Scratch { depths, batches, order } = scratch;
        let draw_of = |&(_, place): &(u32, u32)| batches[place as usize / LANES].0;
        for mut triangles in order.chunk_by(|a, b| draw_of(a) == draw_of(b)) {
            let draw = draw_of(&triangles[0]);
            while !triangles.is_empty() {
                stages.jobs.clear();
                depths.clear();
                let tests_early = context.tests_early(draw);
                let mut queue = Queue { tile, jobs: &mut stages.jobs, depths, tests_early };
                vectorized!(simd => {
                    while queue.depths.len() < QUEUE_LENGTH
                        && let Some(&(_, place)) = triangles.split_off_first()
                    {
                        let (batch, lane) = (place as usize / LANES, place as usize % LANES);
                        context.cover(simd, &batches[batch].1, lane, &mut queue);
                    }
                });
                stages.shade(context, draw);
                merge(context, draw, &stages.jobs, depths, tile);
            }
        }
    }
    if sorted {
        std::mem::swap(&mut tile.depths, &mut tile.blended_depths);
    }
}

/// Adds an entry's triangles to the scratch lists, and says whether there were any.
fn set_up<const SAMPLES: usize>(
    context: &Context,
    entry: &Entry,
    slot: usize,
    tile: &mut Tile<SAMPLES>,
    stages: &mut Stages<SAMPLES>,
    scratch: &mut Scratch<SAMPLES>,
) -> bool {
    let before = scratch.batches.len();
    vectorized!(simd => {
        if context.skips(simd, entry, tile) {
            return;
        }
        for number in 0..stages.load(simd, context, entry) {
            let batch = stages.set_up(simd, context, entry, id::of_cluster(slot, 0), number);
            for lane in set_bits(batch.live) {
                let place = scratch.batches.len() * LANES + lane;
                let middle = batch.farthest.0[lane] + batch.nearest.0[lane];
                scratch.order.push((middle.max(0.0).to_bits(), place as u32));
            }
            if batch.live != 0 {
                scratch.batches.push((entry.draw, *batch));
            }
        }
    });
    scratch.batches.len() > before
}

/// Applies the scissor, the alpha test, the depth test and blending to shaded blocks, in order.
fn merge<const SAMPLES: usize>(
    context: &Context,
    draw: u32,
    jobs: &Jobs,
    nearness: &[[Stored<f32>; SAMPLES]],
    tile: &mut Tile<SAMPLES>,
) {
    let Draw { state, mesh, .. } = &context.draws[draw as usize];
    let blends = state.blend == Blend::Alpha;
    vectorized!(simd => {
        for ((&block, colour), nearness) in jobs.blocks.iter().zip(&jobs.colours).zip(nearness) {
            let (alpha, colour) = (colour.load(simd) >> 24, colour.load(simd) | 0xff00_0000);
            let kept = is_kept(state, context.origin, block, alpha);
            for (sample, nearness) in nearness.iter().enumerate() {
                let (depth, nearness) = (tile.depths.block(block)[sample].load(simd), nearness.load(simd));
                let to_beat = if state.depth_test { depth } else { Float::splat(simd, 0.0) };
                let won = kept & nearness.simd_gt(to_beat);

                let colours = &mut tile.colours.block(block)[sample];
                let behind = colours.load(simd);
                let merged = if blends { mix_packed(behind, colour, alpha + (alpha >> 7)) } else { colour };
                colours.store(won.select(merged, behind));
                if state.depth_write && blends && state.depth_test {
                    let later = &mut tile.blended_depths.block(block)[sample];
                    later.store(won.select(nearness, depth).max(later.load(simd)));
                    let hides = won & alpha.simd_eq(255);
                    tile.depths.block(block)[sample].store(hides.select(nearness, depth));
                } else if state.depth_write {
                    tile.depths.block(block)[sample].store(won.select(nearness, depth));
                }
                if let Some(probe) = context.probe {
                    for lane in lanes_of(nearness.simd_gt(0.0)) {
                        let (colour, nearness, won) = (Colour(colour[lane]), nearness[lane], won.test(lane));
                        let fragment = Fragment { source: source_of(mesh.topology), colour, nearness, stored: depth[lane], primitive: None, won };
                        report(context, probe, block, lane, fragment);
                    }
                }
            }
        }
    });
}

#[inline(always)]
fn is_kept<S: Simd>(state: &State, origin: glam::Vec2, block: Block, alpha: Bits<S>) -> Mask<S> {
    let mut kept = alpha.simd_ge(match state.blend {
        Blend::Opaque => 0,
        Blend::CutOut(cutoff) => (cutoff * 255.0).round() as u32,
        Blend::Alpha => 1,
    });
    if let Some([columns, rows]) = &state.scissor {
        let pixel = block_pixels(alpha.simd, block) + origin;
        kept &= pixel.x.simd_ge(columns.start as f32) & pixel.x.simd_lt(columns.end as f32);
        kept &= pixel.y.simd_ge(rows.start as f32) & pixel.y.simd_lt(rows.end as f32);
    }
    kept
}

fn source_of(topology: Topology) -> Source {
    match topology {
        Topology::Triangles => Source::Triangle,
        Topology::Lines => Source::Line,
        Topology::Points => Source::Point,
    }
}

fn report(context: &Context, probe: &Probe, block: Block, lane: usize, fragment: Fragment) {
    let (x, y) = block_corner(block);
    probe.report(
        context.origin.x as usize + x + lane % BLOCK,
        context.origin.y as usize + y + lane / BLOCK,
        fragment,
    );
}
