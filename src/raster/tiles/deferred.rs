//! Shading the samples that were left holding ids, one brush at a time.

use super::tile::Plane;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Mask, Stored, first_lane, set_bits, vectorized};
use crate::raster::geometry::Shown;
use crate::raster::plan::{Brush, Plan};
use crate::raster::screen::{BLOCKS, Block, id};
use crate::raster::shader::{Jobs, Output, Shading, Side};

/// A bit for each block of a tile.
pub(super) type BlockSet = [u64; BLOCKS / 64];

#[inline(always)]
pub(super) fn blocks_of(set: BlockSet) -> impl Iterator<Item = Block> {
    set.into_iter()
        .enumerate()
        .flat_map(|(word, bits)| set_bits(bits).map(move |bit| (64 * word + bit) as Block))
}

/// The clusters that have written ids since those were last shaded.
#[derive(Default)]
pub(super) struct Waiting {
    pub shading: Shading,
    /// In the order of their numbers in ids: a brush of the plan, and whether its instances are mirrored.
    brushes: Vec<(u32, bool)>,
    slots: usize,
    queues: Queues,
}

#[derive(Default)]
struct Queues {
    /// Blocks that one brush fills, which stay as they are, and the other pixels, which are packed.
    whole: Jobs,
    packed: Jobs,
    /// Blocks of a face with one colour throughout, each with where in `whole` that colour is found.
    copies: Vec<(Block, usize)>,
}

impl Waiting {
    /// What a cluster's ids will share, if it is the next to be added.
    #[inline(always)]
    pub fn id_for(&self, shown: &Shown) -> u32 {
        let known = self.brushes.iter().position(|&key| key == shown.shading_key());
        id::of_cluster(self.slots, known.unwrap_or(self.brushes.len()))
    }

    /// Runs the vertex stage for the cluster that is next.
    #[inline(always)]
    pub fn keep_corners(&mut self, plan: &Plan, shown: &Shown) {
        shown.brush.program.keep_corners(shown.placed, &plan.viewport, &mut self.shading.corners, self.slots);
    }

    /// Gives the next slot to a cluster whose corners were kept. Says whether there is no room for another.
    #[inline(always)]
    pub fn add(&mut self, shown: &Shown) -> bool {
        if !self.brushes.contains(&shown.shading_key()) {
            self.brushes.push(shown.shading_key());
        }
        self.slots += 1;
        self.slots == id::MAX_SLOTS || self.brushes.len() == id::MAX_BRUSHES
    }

    pub fn is_empty(&self) -> bool {
        self.slots == 0
    }

    pub fn clear(&mut self) {
        self.brushes.clear();
        self.slots = 0;
    }

    /// A bit for each waiting brush that passes a test.
    pub fn brushes_where(&self, plan: &Plan, test: impl Fn(&Brush) -> bool) -> u32 {
        self.brushes
            .iter()
            .rev()
            .fold(0, |bits, &(brush, _)| bits << 1 | u32::from(test(&plan.brushes[brush as usize])))
    }

    /// Colours the samples of these blocks that have an id. `least_alpha` is set in each colour.
    pub fn shade<const SAMPLES: usize>(
        &mut self,
        plan: &Plan,
        blocks: BlockSet,
        (ids, colours): (&Plane<u32, SAMPLES>, &mut Plane<u32, SAMPLES>),
        least_alpha: u32,
    ) {
        let Self { shading, brushes, queues, .. } = self;
        // For each brush, the blocks that one of its primitives fills, those that several do, and the rest.
        let mut sets = [[BlockSet::default(); 3]; id::MAX_BRUSHES + 1];
        vectorized!(simd => sort_blocks(simd, blocks, ids, &mut sets));
        for (number, (&(brush, mirrored), [insides, filled, edges])) in brushes.iter().zip(sets).enumerate() {
            let Brush { program, topology, .. } = plan.brushes[brush as usize];
            let pure_varyings = program.is_pure().then(|| program.varyings());
            vectorized!(simd => {
                let is_one_colour = |id| pure_varyings.is_some_and(|varyings| shading.corners.are_alike(simd, id, varyings));
                queues.add_insides(simd, insides, ids, &is_one_colour);
                for block in blocks_of(filled) {
                    queues.whole.push_whole(block, ids.get(block)[0].load(simd));
                }
                queues.add_edges(simd, edges, ids, number as u32);
            });
            for jobs in [&mut queues.whole, &mut queues.packed].into_iter().filter(|jobs| jobs.len() > 0) {
                program.shade(Output::Colour, Side { topology, mirrored }, shading, jobs);
            }
            vectorized!(simd => queues.paint(simd, ids, colours, least_alpha));
        }
    }
}

#[inline(always)]
fn sort_blocks<S: Simd, const SAMPLES: usize>(
    simd: S,
    blocks: BlockSet,
    ids: &Plane<u32, SAMPLES>,
    sets: &mut [[BlockSet; 3]; id::MAX_BRUSHES + 1],
) {
    for (word, bits) in blocks.into_iter().enumerate() {
        for bit in set_bits(bits) {
            let samples = ids.get((64 * word + bit) as Block);
            let (first, mut differences) = (samples[0].0[0], Bits::splat(simd, 0));
            for ids in samples {
                differences |= ids.load(simd) ^ first;
            }
            if (differences >> id::BRUSH_SHIFT).simd_eq(0).all_true() {
                let kind = usize::from(differences.simd_ne(0).any_true()) * if SAMPLES == 1 { 1 } else { 2 };
                sets[(first >> id::BRUSH_SHIFT) as usize][kind][word] |= 1 << bit;
            } else {
                let mut brushes = Bits::splat(simd, 0);
                for ids in samples {
                    brushes |= Bits::splat(simd, 1) << (ids.load(simd) >> id::BRUSH_SHIFT);
                }
                for brush in set_bits(brushes.to_array().into_iter().fold(0, |all, lane| all | lane).into()) {
                    sets[brush % sets.len()][2][word] |= 1 << bit;
                }
            }
        }
    }
}

impl Queues {
    /// Taking these first keeps edges from interrupting their runs.
    #[inline(always)]
    fn add_insides<S: Simd, const SAMPLES: usize>(
        &mut self,
        simd: S,
        blocks: BlockSet,
        ids: &Plane<u32, SAMPLES>,
        is_one_colour: &dyn Fn(u32) -> bool,
    ) {
        // Primitives met lately, each with its first pixel if that serves for the rest.
        let mut met = [(id::NONE, None); 8];
        for block in blocks_of(blocks) {
            let id = ids.get(block)[0].0[0];
            match &mut met[(id.wrapping_mul(0x9e37_79b1) >> 29) as usize] {
                (known, Some(first)) if *known == id => self.copies.push((block, *first)),
                (known, first) => {
                    if std::mem::replace(known, id) != id {
                        *first = is_one_colour(id).then_some(self.whole.len());
                    }
                    self.whole.push_whole(block, Bits::splat(simd, id));
                }
            }
        }
    }

    /// A pixel whose samples show several primitives takes a round for each.
    #[inline(always)]
    fn add_edges<S: Simd, const SAMPLES: usize>(
        &mut self,
        simd: S,
        blocks: BlockSet,
        ids: &Plane<u32, SAMPLES>,
        brush: u32,
    ) {
        for block in blocks_of(blocks) {
            let (samples, mut pending) = (ids.get(block), [Mask::splat(simd, false); SAMPLES]);
            for (pending, ids) in pending.iter_mut().zip(samples) {
                *pending = (ids.load(simd) >> id::BRUSH_SHIFT).simd_eq(brush);
            }
            for _ in 0..SAMPLES {
                let (mut chosen, mut any) = (samples[0].load(simd), pending[0]);
                for sample in 1..SAMPLES {
                    chosen = any.select(chosen, samples[sample].load(simd));
                    any |= pending[sample];
                }
                if any.all_true() {
                    self.whole.push_whole(block, chosen);
                } else if first_lane(any).is_some() {
                    self.packed.push(block, any, chosen);
                } else {
                    break;
                }
                for (pending, ids) in pending.iter_mut().zip(samples) {
                    *pending &= ids.load(simd).simd_ne(chosen);
                }
            }
        }
    }

    /// Gives each colour to the samples that show its primitive, and empties the queues.
    #[inline(always)]
    fn paint<S: Simd, const SAMPLES: usize>(
        &mut self,
        simd: S,
        ids: &Plane<u32, SAMPLES>,
        colours: &mut Plane<u32, SAMPLES>,
        least_alpha: u32,
    ) {
        for (block, first) in self.copies.drain(..) {
            *colours.block(block) =
                [Stored((self.whole.colours(simd, first) | least_alpha).to_array()); SAMPLES];
        }
        for jobs in [&mut self.whole, &mut self.packed] {
            jobs.for_each_answer(
                simd,
                #[inline(always)]
                |answer| {
                    for (ids, colours) in ids.get(answer.block).iter().zip(colours.block(answer.block)) {
                        let shows = if SAMPLES == 1 {
                            answer.lanes
                        } else {
                            answer.lanes & ids.load(simd).simd_eq(answer.ids)
                        };
                        colours.store(shows.select(answer.colours | least_alpha, colours.load(simd)));
                    }
                },
            );
            jobs.clear();
        }
    }
}
