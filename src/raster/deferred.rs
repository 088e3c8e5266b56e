//! Shading the samples that opaque meshes were left holding.

use super::bin::Entry;
use super::id;
use super::program::Jobs;
use super::stages::{Context, Stages};
use super::tile::{BLOCK, BLOCKS_ACROSS, Block, Tile};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, LANES, Mask, Stored, first_lane, set_bits, vectorized};

/// A bit for each block of a tile.
type BlockSet = [u64; BLOCKS_ACROSS * BLOCKS_ACROSS / 64];

/// The draws that have written ids since the tile was last shaded.
#[derive(Default)]
pub(super) struct Waiting {
    /// Each draw, and the blocks that it may have written.
    draws: Vec<(u32, BlockSet)>,
    /// Blocks of a face with one colour throughout, each with the job that finds that colour.
    copies: Vec<(Block, usize)>,
}

impl Waiting {
    /// The number that a draw has, or will have, in ids.
    pub fn number_of(&self, draw: u32) -> usize {
        self.draws.iter().position(|waiting| waiting.0 == draw).unwrap_or(self.draws.len())
    }

    pub fn is_full(&self) -> bool {
        self.draws.len() == id::MAX_DRAWS
    }

    pub fn add(&mut self, entry: &Entry) {
        let (number, (columns, rows)) = (self.number_of(entry.draw), entry.area.squares(BLOCK));
        if number == self.draws.len() {
            self.draws.push((entry.draw, BlockSet::default()));
        }
        for first in rows.map(|row| row * BLOCKS_ACROSS) {
            self.draws[number].1[first / 64] |= ((1 << columns.end) - (1 << columns.start)) << (first % 64);
        }
    }

    pub fn shade<const SAMPLES: usize>(
        &mut self,
        context: &Context,
        tile: &mut Tile<SAMPLES>,
        stages: &mut Stages<SAMPLES>,
    ) {
        for (number, (draw, blocks)) in self.draws.drain(..).enumerate() {
            let (program, Stages { corners, jobs, .. }) =
                (context.draws[draw as usize].program, &mut *stages);
            let is_one_colour = |id| program.is_pure() && corners.are_alike(id, program.varyings());
            jobs.clear();
            self.copies.clear();
            vectorized!(simd => {
                let on_edges = queue_insides(simd, tile, blocks, number, &is_one_colour, jobs, &mut self.copies);
                queue_edges(simd, tile, on_edges, number, jobs);
            });
            stages.shade(context, draw);
            vectorized!(simd => paint(simd, tile, number, &stages.jobs, &self.copies));
        }
    }
}

/// Queues the blocks that lie inside one primitive of draw `number`, and returns those that show several.
/// Taking these first keeps edges from interrupting their runs.
#[inline(always)]
fn queue_insides<S: Simd, const SAMPLES: usize>(
    simd: S,
    tile: &mut Tile<SAMPLES>,
    blocks: BlockSet,
    number: usize,
    is_one_colour: &dyn Fn(u32) -> bool,
    jobs: &mut Jobs,
    copies: &mut Vec<(Block, usize)>,
) -> BlockSet {
    // Primitives met lately, each with its first job if that serves for the rest.
    let (mut on_edges, mut met) = (BlockSet::default(), [(id::SHADED, None); 8]);
    for (word, bits) in blocks.into_iter().enumerate() {
        for bit in set_bits(bits) {
            let block = (64 * word + bit) as Block;
            let (first, mut is_alike) = (tile.ids.block(block)[0].0[0], Mask::splat(simd, true));
            for ids in tile.ids.block(block) {
                is_alike &= ids.load(simd).simd_eq(first);
            }
            on_edges[word] |= u64::from(!is_alike.all_true()) << bit;
            if !(is_alike.all_true() & (first >> id::DRAW_SHIFT == number as u32)) {
                continue;
            }
            let id = first ^ id::of_cluster(0, number);
            match &mut met[(id.wrapping_mul(0x9e37_79b1) >> 29) as usize] {
                (known, Some(job)) if *known == id => copies.push((block, *job)),
                (known, job) => {
                    if std::mem::replace(known, id) != id {
                        *job = is_one_colour(id).then_some(jobs.blocks.len());
                    }
                    jobs.push(block, [id; LANES]);
                }
            }
        }
    }
    on_edges
}

#[inline(always)]
fn queue_edges<S: Simd, const SAMPLES: usize>(
    simd: S,
    tile: &mut Tile<SAMPLES>,
    blocks: BlockSet,
    number: usize,
    jobs: &mut Jobs,
) {
    for (word, bits) in blocks.into_iter().enumerate() {
        for bit in set_bits(bits) {
            let block = (64 * word + bit) as Block;
            let mut samples = Unshaded::new(simd, tile.ids.block(block), number as u32);
            while let Some(ids) = samples.next_round() {
                jobs.push(block, (ids ^ id::of_cluster(0, number)).to_array());
            }
        }
    }
}

/// Gives each shaded colour to the samples that show its primitive.
#[inline(always)]
fn paint<S: Simd, const SAMPLES: usize>(
    simd: S,
    tile: &mut Tile<SAMPLES>,
    number: usize,
    jobs: &Jobs,
    copies: &[(Block, usize)],
) {
    const OPAQUE: u32 = 0xff00_0000;
    for ((&block, ids), colour) in jobs.blocks.iter().zip(&jobs.ids).zip(&jobs.colours) {
        let (shaded, colour) = (ids.load(simd) | id::of_cluster(0, number), colour.load(simd) | OPAQUE);
        for (ids, colours) in tile.ids.block(block).iter_mut().zip(tile.colours.block(block)) {
            let shows = ids.load(simd).simd_eq(shaded);
            colours.store(shows.select(colour, colours.load(simd)));
            ids.store(shows.select(Bits::splat(simd, id::SHADED), ids.load(simd)));
        }
    }
    for &(block, job) in copies {
        *tile.colours.block(block) = [Stored((jobs.colours[job].load(simd) | OPAQUE).to_array()); SAMPLES];
        *tile.ids.block(block) = [Stored::splat(id::SHADED); SAMPLES];
    }
}

/// The samples of one block that one draw has still to shade.
struct Unshaded<S: Simd, const SAMPLES: usize> {
    ids: [Bits<S>; SAMPLES],
    pending: [Mask<S>; SAMPLES],
}

impl<S: Simd, const SAMPLES: usize> Unshaded<S, SAMPLES> {
    #[inline(always)]
    fn new(simd: S, stored: &[Stored<u32>; SAMPLES], draw: u32) -> Self {
        let mut samples =
            Self { ids: [Bits::splat(simd, 0); SAMPLES], pending: [Mask::splat(simd, false); SAMPLES] };
        for (sample, stored) in stored.iter().enumerate() {
            samples.ids[sample] = stored.load(simd);
            samples.pending[sample] = (samples.ids[sample] >> id::DRAW_SHIFT).simd_eq(draw);
        }
        samples
    }

    /// One primitive for each pixel. A pixel whose samples show several takes a round for each.
    #[inline(always)]
    fn next_round(&mut self) -> Option<Bits<S>> {
        let (mut chosen, mut any) = (self.ids[0], self.pending[0]);
        for sample in 1..SAMPLES {
            chosen = any.select(chosen, self.ids[sample]);
            any |= self.pending[sample];
        }
        // Idle lanes copy a busy one, so that the shader sees only sound input.
        let stand_in = chosen[first_lane(any)?];
        chosen = any.select(chosen, Bits::splat(chosen.simd, stand_in));
        for (pending, ids) in self.pending.iter_mut().zip(self.ids) {
            *pending &= ids.simd_ne(chosen);
        }
        Some(chosen)
    }
}
