//! See-through primitives, sorted for every sample by itself.
//!
//! Each sample keeps its fragments' depths and ids from far to near, in a stack of planes. A plane is
//! then nearly full, and is shaded as solid things are. So faces that cross still mix rightly.

use fearless_simd::u8x64;

use super::deferred::{BlockSet, Waiting, blocks_of};
use super::scene::{Reached, Scene, Tested};
use super::tile::{Plane, Tile};
use crate::frame::Blend;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Mask, Stored, apart, vectorized};
use crate::raster::coverage::{Rasterizer, Sink};
use crate::raster::geometry::Shown;
use crate::raster::screen::{BLOCKS, Block, id};

/// With this many planes, they are mixed before the next cluster, so deeper stacks go by their clusters' order.
const ENOUGH: usize = 64;

/// A sample with no fragment in a layer has a depth of 0 and no id.
#[derive(Default)]
struct Layer<const SAMPLES: usize> {
    depths: Plane<f32, SAMPLES>,
    ids: Plane<u32, SAMPLES>,
}

pub(super) struct Layers<const SAMPLES: usize> {
    layers: Vec<Layer<SAMPLES>>,
    /// Each block's top layer, and the highest of those.
    tops: [u16; BLOCKS],
    highest: usize,
    /// The nearest depth in each sample's stack.
    fronts: Plane<f32, SAMPLES>,
    /// For each slot, its cluster's place in the list that is being drawn.
    slots: Vec<usize>,
    colours: Plane<u32, SAMPLES>,
    sheet: Option<Box<Sheet<SAMPLES>>>,
    /// What the tile's depths become afterwards, since these draws must not hide one another.
    depths: Plane<f32, SAMPLES>,
}

impl<const SAMPLES: usize> Default for Layers<SAMPLES> {
    fn default() -> Self {
        let (layers, fronts, slots, colours, depths) = Default::default();
        Self { layers, tops: [0; BLOCKS], highest: 0, fronts, slots, colours, sheet: None, depths }
    }
}

/// One cluster's fragments. Most clusters never overlap themselves, so their triangles can fill whole
/// blocks here, and far fewer blocks need sorting into the layers.
struct Sheet<const SAMPLES: usize> {
    blocks: [Fragments<SAMPLES>; BLOCKS],
    is_touched: [bool; BLOCKS],
    /// The blocks that had to make way for a triangle that overlaps them.
    displaced: [(Block, Fragments<SAMPLES>); BLOCKS],
}

/// A depth and an id for each sample of a block.
type Fragments<const SAMPLES: usize> = [(Stored<f32>, Stored<u32>); SAMPLES];

impl<const SAMPLES: usize> Default for Box<Sheet<SAMPLES>> {
    fn default() -> Self {
        let empty = [Default::default(); SAMPLES];
        Box::new(Sheet { blocks: [empty; _], is_touched: [false; _], displaced: [(0, empty); _] })
    }
}

struct Insertion<'a, S: Simd, const SAMPLES: usize> {
    scene: &'a Scene<'a>,
    shown: &'a Shown<'a>,
    layers: &'a mut Layers<SAMPLES>,
    sheet: &'a mut Sheet<SAMPLES>,
    displaced: usize,
    tile: &'a Tile<SAMPLES>,
    nearest: Float<S>,
}

impl<S: Simd, const SAMPLES: usize> Sink<S, SAMPLES> for Insertion<'_, S, SAMPLES> {
    #[inline(always)]
    fn block(&mut self, block: Block, id: u32, nearness: [Float<S>; SAMPLES]) {
        let (simd, held) = (nearness[0].simd, &mut self.sheet.blocks[usize::from(block)]);
        let mut overlaps = Mask::splat(simd, false);
        for (nearness, (depths, _)) in nearness.iter().zip(&*held) {
            overlaps |= nearness.min(depths.load(simd)).simd_gt(0.0);
        }
        if overlaps.any_true() {
            self.sheet.displaced[self.displaced % BLOCKS] =
                (block, std::mem::replace(held, [Default::default(); SAMPLES]));
            self.displaced += 1;
        }
        for (nearness, (depths, ids)) in nearness.iter().zip(held) {
            ids.store(depths.load(simd).simd_gt(0.0).select(ids.load(simd), Bits::splat(simd, id)));
            depths.store(nearness.max(depths.load(simd)));
        }
        self.sheet.is_touched[usize::from(block)] = true;
    }

    #[inline(always)]
    fn pause(&mut self, simd: S) {
        if self.displaced > 0 {
            apart!(
                simd,
                for index in 0..std::mem::take(&mut self.displaced) {
                    let (block, fragments) = self.sheet.displaced[index % BLOCKS];
                    self.insert(simd, block, &fragments);
                }
            );
        }
    }
}

impl<S: Simd, const SAMPLES: usize> Insertion<'_, S, SAMPLES> {
    /// Empties the sheet into the layers. Says whether any of the cluster shows.
    #[inline(always)]
    fn finish(mut self, simd: S) -> bool {
        for block in blocks_of(blocks_where(simd, &std::mem::replace(&mut self.sheet.is_touched, [false; _])))
        {
            let fragments = self.sheet.blocks[usize::from(block)];
            self.sheet.blocks[usize::from(block)]
                .iter_mut()
                .for_each(|(depths, _)| *depths = Stored::splat(0.0));
            self.insert(simd, block, &fragments);
        }
        self.nearest.simd_gt(0.0).any_true()
    }

    #[inline(always)]
    fn insert(&mut self, simd: S, block: Block, fragments: &Fragments<SAMPLES>) {
        let Layers { layers, tops, highest, fronts, .. } = &mut *self.layers;
        let (mut nearness, mut ids) = ([Float::splat(simd, 0.0); SAMPLES], [Bits::splat(simd, 0); SAMPLES]);
        for (sample, (depths, held)) in fragments.iter().enumerate() {
            (nearness[sample], ids[sample]) = (depths.load(simd), held.load(simd));
        }
        let allowed = self.scene.within_scissor(simd, self.shown, block);
        let (zero, top) = (Float::splat(simd, 0.0), usize::from(tops[usize::from(block)]));
        let mut is_out_of_order = Mask::splat(simd, false);
        for ((nearness, depths), front) in
            nearness.iter_mut().zip(self.tile.depths.get(block)).zip(fronts.block(block))
        {
            // A probe must hear of hidden fragments too.
            let behind = if self.scene.plan.probe.is_some() { zero } else { depths.load(simd) };
            *nearness = nearness.simd_gt(behind).select(allowed.select(*nearness, zero), zero);
            is_out_of_order |= nearness.min(front.load(simd) - *nearness).simd_gt(0.0);
            front.store(nearness.max(front.load(simd)));
            self.nearest = self.nearest.max(*nearness);
        }
        if is_out_of_order.any_true() {
            // One round of an insertion sort: each layer keeps the farther, and passes the nearer up.
            for layer in &mut layers[..=top] {
                for (sample, (depths, held)) in
                    layer.depths.block(block).iter_mut().zip(layer.ids.block(block)).enumerate()
                {
                    let (depth, id) = (depths.load(simd), held.load(simd));
                    let swaps = nearness[sample].min(depth - nearness[sample]).simd_gt(0.0);
                    depths.store(swaps.select(nearness[sample], depth));
                    held.store(swaps.select(ids[sample], id));
                    (nearness[sample], ids[sample]) =
                        (swaps.select(depth, nearness[sample]), swaps.select(id, ids[sample]));
                }
            }
        }
        if layers.len() == top + 1 {
            layers.push(Layer::default());
        }
        // Writing the layer above whether or not it is needed saves a branch that cannot be predicted.
        let ([layer, above], mut any_spills) =
            (layers[top..].first_chunk_mut().expect("there is a spare"), Mask::splat(simd, false));
        for sample in 0..SAMPLES {
            let (depths, held) =
                (&mut layer.depths.block(block)[sample], &mut layer.ids.block(block)[sample]);
            let is_taken = depths.load(simd).simd_gt(0.0);
            let (spilt, id) = (
                is_taken.select(nearness[sample], zero),
                nearness[sample].simd_gt(0.0).select(ids[sample], Bits::splat(simd, id::NONE)),
            );
            depths.store(is_taken.select(depths.load(simd), nearness[sample]));
            held.store(is_taken.select(held.load(simd), id));
            above.depths.block(block)[sample].store(spilt);
            above.ids.block(block)[sample].store(is_taken.select(id, Bits::splat(simd, id::NONE)));
            any_spills |= spilt.simd_gt(0.0);
        }
        let top = top + usize::from(any_spills.any_true());
        (tops[usize::from(block)], *highest) = (top as u16, top.max(*highest));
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
        self.empty();
        let mut sheet = self.sheet.take().unwrap_or_default();
        for (place, Reached { entry, cluster, instance }) in clusters.iter().enumerate() {
            let shown = &scene.shown(instance, *cluster);
            let work = &scene.work(entry, *shown, waiting.id_for(shown));
            let has_any = vectorized!(simd => scene.load(simd, work, rasterizer, tile) && {
                let mut insertion = Insertion { scene, shown, layers: self, sheet: &mut sheet, displaced: 0, tile, nearest: Float::splat(simd, 0.0) };
                rasterizer.cover(simd, work, false, None, &mut insertion);
                insertion.finish(simd)
            });
            if has_any {
                self.slots.push(place);
                waiting.keep_corners(scene.plan, shown);
                if waiting.add(shown) || self.highest >= ENOUGH {
                    self.mix(scene, clusters, waiting, tile);
                    self.empty();
                }
            }
        }
        self.mix(scene, clusters, waiting, tile);
        self.sheet = Some(sheet);
        std::mem::swap(&mut tile.depths, &mut self.depths);
    }

    fn empty(&mut self) {
        self.layers.resize_with(self.layers.len().max(1), Layer::default);
        vectorized!(_ => {
            self.layers[0].depths.fill(0.0);
            self.layers[0].ids.fill(id::NONE);
            self.fronts.fill(0.0);
        });
        self.slots.clear();
        (self.tops, self.highest) = ([0; BLOCKS], 0);
    }

    /// Shades each layer and lays it over the tile, from the farthest.
    fn mix(&mut self, scene: &Scene, clusters: &[Reached], waiting: &mut Waiting, tile: &mut Tile<SAMPLES>) {
        let writers = waiting.brushes_where(scene.plan, |brush| brush.state.depth_write);
        let adders = waiting.brushes_where(scene.plan, |brush| brush.state.blend == Blend::Add);
        let multipliers = waiting.brushes_where(scene.plan, |brush| brush.state.blend == Blend::Multiply);
        let shown = |id: u32| {
            let Reached { instance, cluster, .. } = &clusters[self.slots[id::slot(id)]];
            scene.shown(instance, *cluster)
        };
        for (height, layer) in (0..).zip(&self.layers[..=self.highest]) {
            let reaches =
                |tops: &[u16]| tops.iter().rev().fold(0, |bits, &top| bits << 1 | u64::from(top >= height));
            let blocks: BlockSet = std::array::from_fn(|word| reaches(&self.tops[64 * word..][..64]));
            waiting.shade(scene.plan, blocks, (&layer.ids, &mut self.colours), 0);
            vectorized!(simd => {
                for block in blocks_of(blocks) {
                    for sample in 0..SAMPLES {
                        let (ids, colours) = (layer.ids.get(block)[sample].load(simd), self.colours.get(block)[sample].load(simd));
                        let (nearness, stored) = (layer.depths.get(block)[sample].load(simd), tile.depths.get(block)[sample].load(simd));
                        let won = nearness.simd_gt(stored) & Blend::Alpha.keeps(colours);
                        let (behind, after) = (&mut tile.colours.block(block)[sample], &mut self.depths.block(block)[sample]);
                        let mut mixed = Blend::Alpha.merge(behind.load(simd), colours);
                        if adders != 0 {
                            mixed = are_of(adders, ids).select(Blend::Add.merge(behind.load(simd), colours), mixed);
                        }
                        if multipliers != 0 {
                            mixed = are_of(multipliers, ids).select(Blend::Multiply.merge(behind.load(simd), colours), mixed);
                        }
                        behind.store(won.select(mixed, behind.load(simd)));
                        let writes = are_of(writers, ids);
                        after.store((won & writes).select(nearness, stored).max(after.load(simd)));
                        if let Some(probe) = scene.plan.probe {
                            let tested = Tested { block, ids: ids.to_array(), colours: colours.to_array(), nearness, stored, won };
                            scene.report(probe, &waiting.shading.corners, &tested, shown);
                        }
                    }
                }
            });
        }
        waiting.clear();
    }
}

#[inline(always)]
fn blocks_where<S: Simd>(simd: S, flags: &[bool; BLOCKS]) -> BlockSet {
    let mut set = BlockSet::default();
    for (bits, flags) in set.iter_mut().zip(bytemuck::cast_slice::<_, u8>(flags).as_chunks().0) {
        *bits = u8x64::load_array_ref(simd, flags).simd_eq(1).to_bitmask();
    }
    set
}

/// The lanes whose brush has its bit set in `brushes`.
#[inline(always)]
fn are_of<S: Simd>(brushes: u32, ids: Bits<S>) -> Mask<S> {
    (Bits::splat(ids.simd, brushes) >> (ids >> id::BRUSH_SHIFT) & 1).simd_eq(1)
}
