//! Shading the samples that were left holding ids, one brush at a time.

use std::sync::LazyLock;

use super::tile::Plane;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, LANES, Mask, Stored, set_bits, vectorized};
use crate::raster::geometry::Shown;
use crate::raster::plan::{Brush, Plan};
use crate::raster::screen::{BLOCKS, Block, id};
use crate::raster::shader::{Jobs, Output, Shading, Side};

/// Up to a tile's worth of blocks whose samples hold ids.
#[derive(Clone, Copy)]
pub(super) struct Unshaded<'a, const SAMPLES: usize> {
    /// Where in the tile each lies.
    pub blocks: &'a [Block],
    pub ids: &'a [[Stored<u32>; SAMPLES]],
    /// Whether enough lie within one primitive that it pays to find those. If not, all must be of one brush.
    pub is_coarse: bool,
    /// What is set in each colour.
    pub least_alpha: u32,
}

impl<'a, const SAMPLES: usize> Unshaded<'a, SAMPLES> {
    /// All of a tile's solid things.
    pub fn tile(ids: &'a Plane<u32, SAMPLES>) -> Self {
        static IN_ORDER: LazyLock<[Block; BLOCKS]> =
            LazyLock::new(|| std::array::from_fn(|block| block as Block));
        Self { blocks: &*IN_ORDER, ids: ids.all(), is_coarse: true, least_alpha: 0xff00_0000 }
    }
}

/// A bit for each of those blocks.
type Set = [u64; BLOCKS / 64];

/// A loop over the numbers in a set.
macro_rules! for_each_in {
    ($set:expr, |$index:ident| $work:expr) => {
        for (word, bits) in $set.into_iter().enumerate() {
            for bit in set_bits(bits) {
                let $index = 64 * word + bit;
                $work
            }
        }
    };
}

/// The blocks whose value passes a test.
#[inline(always)]
fn blocks_where<S: Simd>(
    simd: S,
    values: &[Stored<u32>; BLOCKS / LANES],
    test: impl Fn(Bits<S>) -> Mask<S>,
) -> Set {
    let mut set = Set::default();
    for (index, values) in values.iter().enumerate() {
        set[index * LANES / 64] |= test(values.load(simd)).to_bitmask() << (index * LANES % 64);
    }
    set
}

/// What a first look at each block finds.
#[derive(Default)]
struct Kinds {
    one_primitive: Set,
    one_brush: Set,
    /// The id of its first sample.
    firsts: [Stored<u32>; BLOCKS / LANES],
    /// A bit for each brush that it shows.
    brushes: [Stored<u32>; BLOCKS / LANES],
}

/// The clusters that have written ids since those were last shaded.
#[derive(Default)]
pub(super) struct Waiting {
    pub shading: Shading,
    /// In the order of their numbers in ids: a brush of the plan, and whether its instances are mirrored.
    brushes: Vec<(u32, bool)>,
    slots: usize,
    /// How much work the pixel stage has had.
    pub pixels_shaded: usize,
    kinds: Kinds,
    queues: Queues,
}

#[derive(Default)]
struct Queues {
    /// Blocks that one brush fills, which stay as they are, and the other pixels, which are packed.
    whole: Jobs,
    packed: Jobs,
    /// The blocks of each face with one colour throughout, and where in `whole` that colour is found.
    copies: Vec<(Set, usize)>,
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

    /// Colours the samples that have an id. The colours are in the order of the blocks.
    pub fn shade<const SAMPLES: usize>(
        &mut self,
        plan: &Plan,
        unshaded: Unshaded<SAMPLES>,
        colours: &mut Plane<u32, SAMPLES>,
    ) {
        let Self { shading, brushes, queues, kinds, pixels_shaded, .. } = self;
        if unshaded.is_coarse {
            vectorized!(simd => kinds.find(simd, unshaded.ids));
        }
        for (number, &(brush, mirrored)) in (0..).zip(&*brushes) {
            let Brush { program, topology, .. } = plan.brushes[brush as usize];
            let pure_varyings = program.is_pure().then(|| program.varyings());
            vectorized!(simd => if unshaded.is_coarse {
                let [insides, filled, edges] = kinds.of_brush::<_, SAMPLES>(simd, number);
                let is_one_colour = |id| pure_varyings.is_some_and(|varyings| shading.corners.are_alike(simd, id, varyings));
                queues.add_insides(simd, (insides, kinds), unshaded.blocks, &is_one_colour);
                for_each_in!(filled, |index| queues.whole.push_whole(index as u8, unshaded.blocks[index], unshaded.ids[index][0].load(simd)));
                for_each_in!(edges, |index| queues.add_edge(simd, index, unshaded, number));
            } else {
                for index in 0..unshaded.ids.len() {
                    queues.add_edge(simd, index, unshaded, number);
                }
            });
            for jobs in [&mut queues.whole, &mut queues.packed].into_iter().filter(|jobs| jobs.len() > 0) {
                *pixels_shaded += jobs.len();
                program.shade(Output::Colour, Side { topology, mirrored }, shading, jobs);
            }
            vectorized!(simd => queues.paint(simd, unshaded, colours));
        }
    }
}

impl Kinds {
    #[inline(always)]
    fn find<S: Simd, const SAMPLES: usize>(&mut self, simd: S, ids: &[[Stored<u32>; SAMPLES]]) {
        let (mut several_brushes, brushes) = (Set::default(), &mut self.brushes);
        (self.one_primitive, self.one_brush) = Default::default();
        self.firsts.fill(Stored::splat(id::NONE));
        for (word, blocks) in ids.chunks(64).enumerate().take(BLOCKS / 64) {
            let (mut one_primitive, mut one_brush) = (0, 0);
            for (bit, samples) in blocks.iter().enumerate().rev() {
                let (first, mut differences) = (samples[0].0[0], Bits::splat(simd, 0));
                for ids in samples {
                    differences |= ids.load(simd) ^ first;
                }
                one_primitive = 2 * one_primitive + u64::from(differences.simd_eq(0).all_true());
                one_brush = 2 * one_brush + u64::from(differences.simd_lt(1 << id::BRUSH_SHIFT).all_true());
                self.firsts[4 * word + bit / LANES % 4].0[bit % LANES] = first;
            }
            (self.one_primitive[word], self.one_brush[word]) = (one_primitive, one_brush);
            several_brushes[word] = !one_brush & u64::MAX >> (64 - blocks.len());
        }
        for (brushes, firsts) in brushes.iter_mut().zip(&self.firsts) {
            brushes.store(Bits::splat(simd, 1) << (firsts.load(simd) >> id::BRUSH_SHIFT));
        }
        for_each_in!(several_brushes, |index| {
            let mut shown = Bits::splat(simd, 0);
            for ids in &ids[index] {
                shown |= Bits::splat(simd, 1) << (ids.load(simd) >> id::BRUSH_SHIFT);
            }
            brushes[index / LANES].0[index % LANES] =
                shown.to_array().into_iter().fold(0, |all, lane| all | lane);
        });
    }

    /// The blocks that one of a brush's primitives fills, those whose pixels each show one, and the rest.
    #[inline(always)]
    fn of_brush<S: Simd, const SAMPLES: usize>(&self, simd: S, brush: u32) -> [Set; 3] {
        let [mut insides, mut filled, mut edges] = [Set::default(); 3];
        let shown = blocks_where(
            simd,
            &self.brushes,
            #[inline(always)]
            |brushes| (brushes & (1 << brush)).simd_ne(0),
        );
        for (word, shown) in shown.into_iter().enumerate() {
            insides[word] = shown & self.one_primitive[word];
            filled[word] = if SAMPLES == 1 { shown & self.one_brush[word] & !insides[word] } else { 0 };
            edges[word] = shown & !insides[word] & !filled[word];
        }
        [insides, filled, edges]
    }
}

impl Queues {
    /// Takes each primitive's blocks together, so that it is set up only once.
    #[inline(always)]
    fn add_insides<S: Simd>(
        &mut self,
        simd: S,
        (mut insides, kinds): (Set, &Kinds),
        blocks: &[Block],
        is_one_colour: &dyn Fn(u32) -> bool,
    ) {
        for word in 0..insides.len() {
            while insides[word] != 0 {
                let first = 64 * word + insides[word].trailing_zeros() as usize;
                let id = kinds.firsts[first / LANES].0[first % LANES];
                let mut own = blocks_where(
                    simd,
                    &kinds.firsts,
                    #[inline(always)]
                    |firsts| firsts.simd_eq(id),
                );
                for (own, left) in own.iter_mut().zip(&mut insides) {
                    (*own, *left) = (*own & *left, *left & !*own);
                }
                if own.iter().map(|bits| bits.count_ones()).sum::<u32>() > 1 && is_one_colour(id) {
                    self.copies.push((own, self.whole.len()));
                    self.whole.push_whole(first as u8, blocks[first], Bits::splat(simd, id));
                } else {
                    for_each_in!(own, |index| self.whole.push_whole(
                        index as u8,
                        blocks[index],
                        Bits::splat(simd, id)
                    ));
                }
            }
        }
    }

    /// A pixel whose samples show several primitives takes a round for each.
    #[inline(always)]
    fn add_edge<S: Simd, const SAMPLES: usize>(
        &mut self,
        simd: S,
        index: usize,
        unshaded: Unshaded<SAMPLES>,
        brush: u32,
    ) {
        let (samples, block, mut pending) =
            (&unshaded.ids[index], unshaded.blocks[index], [Mask::splat(simd, false); SAMPLES]);
        for (pending, ids) in pending.iter_mut().zip(samples) {
            *pending = (ids.load(simd) >> id::BRUSH_SHIFT).simd_eq(brush);
        }
        for _ in 0..SAMPLES {
            let (mut chosen, mut any) = (samples[0].load(simd), pending[0]);
            for sample in 1..SAMPLES {
                chosen = any.select(chosen, samples[sample].load(simd));
                any |= pending[sample];
            }
            if SAMPLES > 1 && !any.any_true() {
                break;
            }
            if SAMPLES > 1 && any.all_true() {
                self.whole.push_whole(index as u8, block, chosen);
            } else {
                self.packed.push(index as u8, block, any, chosen);
            }
            for (pending, ids) in pending.iter_mut().zip(samples) {
                *pending &= ids.load(simd).simd_ne(chosen);
            }
        }
    }

    /// Gives each colour to the samples that show its primitive, and empties the queues.
    #[inline(always)]
    fn paint<S: Simd, const SAMPLES: usize>(
        &mut self,
        simd: S,
        Unshaded { ids, least_alpha, .. }: Unshaded<SAMPLES>,
        colours: &mut Plane<u32, SAMPLES>,
    ) {
        let colours = colours.blocks();
        for (blocks, first) in self.copies.drain(..) {
            let colour = Stored((self.whole.colours(simd, first) | least_alpha).to_array());
            for_each_in!(blocks, |index| colours[index] = [colour; SAMPLES]);
        }
        for jobs in [&mut self.whole, &mut self.packed] {
            jobs.for_each_answer(
                simd,
                #[inline(always)]
                |answer| {
                    let index = usize::from(answer.source);
                    for (sample, colours) in colours[index].iter_mut().enumerate() {
                        let shows = if SAMPLES == 1 {
                            answer.lanes
                        } else {
                            answer.lanes & ids[index][sample].load(simd).simd_eq(answer.ids)
                        };
                        colours.store(shows.select(answer.colours | least_alpha, colours.load(simd)));
                    }
                },
            );
            jobs.clear();
        }
    }
}
