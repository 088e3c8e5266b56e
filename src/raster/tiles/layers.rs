//! See-through primitives, sorted for every sample by itself.
//!
//! Each sample keeps its fragments' depths and ids from near to far, in a stack of planes. A plane is
//! then nearly full, and is shaded as solid things are. So faces that cross still mix rightly.

use super::deferred::{BlockSet, Waiting, blocks_of};
use super::scene::{Reached, Scene, Tested};
use super::tile::{Plane, Tile};
use crate::frame::Blend;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Mask, Stored, vectorized};
use crate::raster::coverage::{Rasterizer, Sink};
use crate::raster::geometry::Shown;
use crate::raster::screen::{BLOCKS, Block, id};

/// With this many planes, they are mixed before the next cluster, so deeper stacks go by their clusters' order.
const ENOUGH: usize = 16;

#[derive(Default)]
struct Layer<const SAMPLES: usize> {
    depths: Plane<f32, SAMPLES>,
    ids: Plane<u32, SAMPLES>,
    /// The blocks that are in use.
    blocks: BlockSet,
}

pub(super) struct Layers<const SAMPLES: usize> {
    layers: Vec<Layer<SAMPLES>>,
    /// How many layers each block uses, and the most that any does.
    counts: [u16; BLOCKS],
    deepest: usize,
    /// For each slot, its cluster's place in the list that is being drawn.
    slots: Vec<usize>,
    colours: Plane<u32, SAMPLES>,
    /// What the tile's depths become afterwards, since these draws must not hide one another.
    depths: Plane<f32, SAMPLES>,
}

impl<const SAMPLES: usize> Default for Layers<SAMPLES> {
    fn default() -> Self {
        let (layers, slots, colours, depths) = Default::default();
        Self { layers, counts: [0; BLOCKS], deepest: 0, slots, colours, depths }
    }
}

struct Insertion<'a, const SAMPLES: usize> {
    scene: &'a Scene<'a>,
    shown: &'a Shown<'a>,
    layers: &'a mut Layers<SAMPLES>,
    tile: &'a Tile<SAMPLES>,
    has_any: bool,
}

impl<S: Simd, const SAMPLES: usize> Sink<S, SAMPLES> for Insertion<'_, SAMPLES> {
    #[inline(always)]
    fn block(&mut self, block: Block, id: u32, mut nearness: [Float<S>; SAMPLES]) {
        let (simd, Layers { layers, counts, deepest, .. }) = (nearness[0].simd, &mut *self.layers);
        let (allowed, mut ids) =
            (self.scene.within_scissor(simd, self.shown, block), [Bits::splat(simd, id); SAMPLES]);
        let (zero, mut any) = (Float::splat(simd, 0.0), Mask::splat(simd, false));
        for (sample, depths) in self.tile.depths.get(block).iter().enumerate() {
            // A probe must hear of hidden fragments too.
            let shows = allowed
                & nearness[sample].simd_gt(if self.scene.plan.probe.is_some() {
                    zero
                } else {
                    depths.load(simd)
                });
            nearness[sample] = shows.select(nearness[sample], zero);
            ids[sample] = shows.select(ids[sample], Bits::splat(simd, id::NONE));
            any |= shows;
        }
        if !any.any_true() {
            return;
        }
        self.has_any = true;
        // One round of an insertion sort: each layer keeps the nearer, and passes the farther on.
        let count = &mut counts[usize::from(block)];
        for layer in &mut layers[..usize::from(*count)] {
            for (sample, (depths, held)) in
                layer.depths.block(block).iter_mut().zip(layer.ids.block(block)).enumerate()
            {
                let (depth, id) = (depths.load(simd), held.load(simd));
                let is_nearer = nearness[sample].simd_ge(depth);
                depths.store(nearness[sample].max(depth));
                held.store(is_nearer.select(ids[sample], id));
                (nearness[sample], ids[sample]) =
                    (nearness[sample].min(depth), is_nearer.select(id, ids[sample]));
            }
        }
        let mut is_left_over = Mask::splat(simd, false);
        for nearness in nearness {
            is_left_over |= nearness.simd_gt(0.0);
        }
        // Writing a spare layer whether or not it is needed saves a branch that cannot be predicted.
        if usize::from(*count) == layers.len() {
            layers.push(Layer::default());
        }
        let (layer, is_needed) = (&mut layers[usize::from(*count)], is_left_over.any_true());
        for sample in 0..SAMPLES {
            layer.depths.block(block)[sample] = Stored(nearness[sample].to_array());
            layer.ids.block(block)[sample] = Stored(ids[sample].to_array());
        }
        layer.blocks[usize::from(block) / 64] |= u64::from(is_needed) << (block % 64);
        *count += u16::from(is_needed);
        *deepest = usize::from(*count).max(*deepest);
    }
}

impl<const SAMPLES: usize> Layers<SAMPLES> {
    /// Draws clusters that come from far to near. Nothing may be waiting.
    pub fn draw(
        &mut self,
        scene: &Scene,
        clusters: &[Reached],
        rasterizer: &mut Rasterizer<SAMPLES>,
        waiting: &mut Waiting,
        tile: &mut Tile<SAMPLES>,
    ) {
        self.depths.copy_from(&tile.depths);
        for (place, Reached { entry, cluster, instance }) in clusters.iter().enumerate() {
            let shown = &scene.shown(instance, *cluster);
            let work = &scene.work(entry, *shown, waiting.id_for(shown));
            let has_any = vectorized!(simd => scene.load(simd, work, rasterizer, tile) && {
                let mut insertion = Insertion { scene, shown, layers: self, tile, has_any: false };
                rasterizer.cover(simd, work, false, None, &mut insertion);
                insertion.has_any
            });
            if has_any {
                self.slots.push(place);
                waiting.keep_corners(scene.plan, shown);
                if waiting.add(shown) || self.deepest >= ENOUGH {
                    self.mix(scene, clusters, waiting, tile);
                }
            }
        }
        self.mix(scene, clusters, waiting, tile);
        std::mem::swap(&mut tile.depths, &mut self.depths);
    }

    /// Shades each layer and lays it over the tile, from the farthest, and empties them all.
    fn mix(&mut self, scene: &Scene, clusters: &[Reached], waiting: &mut Waiting, tile: &mut Tile<SAMPLES>) {
        let writers = waiting.brushes_where(scene.plan, |brush| brush.state.depth_write);
        let shown = |id: u32| {
            let Reached { instance, cluster, .. } = &clusters[self.slots[id::slot(id)]];
            scene.shown(instance, *cluster)
        };
        for layer in self.layers[..self.deepest].iter_mut().rev() {
            let blocks = std::mem::take(&mut layer.blocks);
            waiting.shade(scene.plan, blocks, (&layer.ids, &mut self.colours), 0);
            vectorized!(simd => {
                for block in blocks_of(blocks) {
                    for sample in 0..SAMPLES {
                        let (ids, colours) = (layer.ids.get(block)[sample], self.colours.get(block)[sample]);
                        let (nearness, stored) = (layer.depths.get(block)[sample].load(simd), tile.depths.get(block)[sample].load(simd));
                        let won = nearness.simd_gt(stored) & Blend::Alpha.keeps(colours.load(simd));
                        let (behind, after) = (&mut tile.colours.block(block)[sample], &mut self.depths.block(block)[sample]);
                        behind.store(won.select(Blend::Alpha.merge(behind.load(simd), colours.load(simd)), behind.load(simd)));
                        let writes = (Bits::splat(simd, writers) >> (ids.load(simd) >> id::BRUSH_SHIFT) & 1).simd_eq(1);
                        after.store((won & writes).select(nearness, stored).max(after.load(simd)));
                        if let Some(probe) = scene.plan.probe {
                            let tested = Tested { block, ids: ids.0, colours: colours.0, nearness, stored, won };
                            scene.report(probe, &waiting.shading.corners, &tested, shown);
                        }
                    }
                }
            });
        }
        waiting.clear();
        self.slots.clear();
        (self.counts, self.deepest) = ([0; BLOCKS], 0);
    }
}
