//! See-through primitives.
//!
//! Each cluster's fragments are gathered on a `sheet`, shaded, and sorted into `stacks` by their depth. Only
//! then are they mixed, so faces that cross come out right.

use super::deferred::{Unshaded, Waiting};
use super::scene::{Reached, Scene, Tested};
use super::sheet::Sheet;
use super::stacks::Stacks;
use super::tile::{Plane, Tile};
use crate::frame::Blend;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, Mask, Stored, vectorized};
use crate::raster::coverage::{Rasterizer, Sink};
use crate::raster::geometry::Shown;
use crate::raster::screen::{BLOCKS, Block, id};

/// With this many layers in a tile, they are mixed before the next cluster.
const ENOUGH: usize = 128 * BLOCKS;

#[derive(Default)]
pub(super) struct Layers<const SAMPLES: usize> {
    sheet: Box<Sheet<SAMPLES>>,
    shaded: Shaded<SAMPLES>,
}

/// All that the sheet is emptied into.
#[derive(Default)]
struct Shaded<const SAMPLES: usize> {
    /// The colours of a tile's worth of entries.
    colours: Plane<u32, SAMPLES>,
    stacks: Stacks<SAMPLES>,
    /// What the tile's depths become afterwards, since these draws must not hide one another.
    depths_after: Plane<f32, SAMPLES>,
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
        let Self { sheet, shaded } = self;
        shaded.depths_after.copy_from(&tile.depths);
        let (columns, rows) = scene.area.squares(1);
        let listed = scene.plan.probe.and_then(|probe| Some((probe, probe.listed_within(columns, rows)?)));
        for (place, Reached { entry, cluster, instance }) in clusters.iter().enumerate() {
            let shown = &scene.shown(instance, *cluster);
            let work = &scene.work(entry, *shown, waiting.id_for(shown));
            vectorized!(simd => if scene.load(simd, work, rasterizer, tile) {
                let mut source = Source { scene, shown, shaded, waiting, tile };
                let mut filling = Filling { sheet, len: 0, visits: 0, source: &mut source };
                rasterizer.cover(simd, work, false, None, &mut filling);
                filling.empty();
            });
            waiting.clear();
            if shaded.stacks.len() >= ENOUGH || place + 1 == clusters.len() {
                vectorized!(simd => shaded.stacks.mix(simd, &mut tile.colours));
            }
        }
        std::mem::swap(&mut tile.depths, &mut shaded.depths_after);
        if let Some((probe, first)) = listed {
            probe.sort_from(first);
        }
    }
}

struct Filling<'a, 'b, const SAMPLES: usize> {
    sheet: &'b mut Sheet<SAMPLES>,
    /// How many entries the sheet has, and how many times a primitive has come to one.
    len: usize,
    visits: usize,
    source: &'b mut Source<'a, SAMPLES>,
}

impl<S: Simd, const SAMPLES: usize> Sink<S, SAMPLES> for Filling<'_, '_, SAMPLES> {
    #[inline(always)]
    fn block(&mut self, block: Block, id: u32, nearness: [Float<S>; SAMPLES]) {
        self.sheet.add(&mut self.len, block, id, nearness);
        self.visits += 1;
    }

    #[inline(always)]
    fn pause(&mut self, _: S) {
        if self.len >= BLOCKS {
            self.empty();
        }
    }
}

impl<const SAMPLES: usize> Filling<'_, '_, SAMPLES> {
    #[inline(always)]
    fn empty(&mut self) {
        // Where most entries had one visitor, many lie within one primitive.
        let is_coarse = self.len > LANES && 2 * self.visits < 3 * self.len;
        self.source.take(self.sheet, self.len, is_coarse);
        (self.len, self.visits) = (0, 0);
    }
}

/// The cluster that the sheet's fragments come from, and where they go.
struct Source<'a, const SAMPLES: usize> {
    scene: &'a Scene<'a>,
    shown: &'a Shown<'a>,
    shaded: &'a mut Shaded<SAMPLES>,
    waiting: &'a mut Waiting,
    tile: &'a Tile<SAMPLES>,
}

impl<const SAMPLES: usize> Source<'_, SAMPLES> {
    /// Shades the sheet's first entries, and moves them to the stacks.
    #[inline(never)]
    fn take(&mut self, sheet: &mut Sheet<SAMPLES>, len: usize, is_coarse: bool) {
        for first in (0..len).step_by(BLOCKS) {
            let entries = first..len.min(first + BLOCKS);
            let (blocks, depths, ids) =
                (&sheet.blocks[entries.clone()], &mut sheet.depths[entries.clone()], &mut sheet.ids[entries]);
            if vectorized!(simd => self.drop_hidden(simd, blocks, depths, ids)) {
                if self.waiting.is_empty() {
                    self.waiting.keep_corners(self.scene.plan, self.shown);
                    self.waiting.add(self.shown);
                }
                let unshaded = Unshaded { blocks, ids, is_coarse, least_alpha: 0 };
                self.waiting.shade(self.scene.plan, unshaded, &mut self.shaded.colours);
                vectorized!(simd => self.stack(simd, blocks, depths, ids));
            } else {
                depths.fill([Stored::splat(0.0); SAMPLES]);
            }
        }
        sheet.forget_blocks();
    }

    /// Takes the id from each sample that has nothing to show, and says whether any is left.
    #[inline(always)]
    fn drop_hidden<S: Simd>(
        &self,
        simd: S,
        blocks: &[Block],
        depths: &[[Stored<f32>; SAMPLES]],
        ids: &mut [[Stored<u32>; SAMPLES]],
    ) -> bool {
        // A probe must hear of hidden fragments too.
        let (is_watched, mut any_shows) = (self.scene.plan.probe.is_some(), Mask::splat(simd, false));
        let (has_scissor, solids) = (self.shown.brush.state.scissor.is_some(), self.tile.depths.all());
        for ((&block, depths), ids) in blocks.iter().zip(depths).zip(ids) {
            let allowed = if has_scissor {
                self.scene.within_scissor(simd, self.shown, block)
            } else {
                Mask::splat(simd, true)
            };
            for ((depths, ids), solid) in depths.iter().zip(ids).zip(&solids[usize::from(block)]) {
                let behind = if is_watched { Float::splat(simd, 0.0) } else { solid.load(simd) };
                let shows = allowed & depths.load(simd).simd_gt(behind);
                ids.store(shows.select(ids.load(simd), Bits::splat(simd, id::NONE)));
                any_shows |= shows;
            }
        }
        any_shows.any_true()
    }

    /// Moves shaded entries to the stacks, and sets their depths back to 0.
    #[inline(always)]
    fn stack<S: Simd>(
        &mut self,
        simd: S,
        blocks: &[Block],
        depths: &mut [[Stored<f32>; SAMPLES]],
        ids: &mut [[Stored<u32>; SAMPLES]],
    ) {
        if self.scene.plan.probe.is_some() {
            self.report(simd, blocks, depths, ids);
        }
        let (Shaded { colours, stacks, depths_after: after }, state) =
            (&mut *self.shaded, &self.shown.brush.state);
        let (mut room, after, zero) =
            (stacks.room_for(blocks.len(), state.blend), after.blocks(), Float::splat(simd, 0.0));
        let writes = Mask::splat(simd, state.depth_write);
        for (((&block, depths), ids), colours) in blocks.iter().zip(depths).zip(ids).zip(colours.all()) {
            let mut samples = [(writes, zero, zero.bitcast()); SAMPLES];
            for (sample, after) in after[usize::from(block)].iter_mut().enumerate() {
                let (nearness, colours) = (depths[sample].load(simd), colours[sample].load(simd));
                let shows = ids[sample].load(simd).simd_ne(id::NONE) & Blend::Alpha.keeps(colours);
                after.store((shows & writes).select(nearness, zero).max(after.load(simd)));
                depths[sample].store(zero);
                samples[sample] = (shows, nearness, colours);
            }
            room.push(block, &samples);
        }
    }

    /// Tells the probe of each fragment, and only then drops the hidden ones.
    #[inline(always)]
    fn report<S: Simd>(
        &self,
        simd: S,
        blocks: &[Block],
        depths: &[[Stored<f32>; SAMPLES]],
        ids: &mut [[Stored<u32>; SAMPLES]],
    ) {
        let (Some(probe), zero) = (self.scene.plan.probe, Float::splat(simd, 0.0)) else { return };
        for (((&block, depths), ids), colours) in
            blocks.iter().zip(depths).zip(ids).zip(self.shaded.colours.all())
        {
            let (ids, colours, stored) = (&mut ids[0], colours[0], self.tile.depths.get(block)[0].load(simd));
            let nearness = ids.load(simd).simd_ne(id::NONE).select(depths[0].load(simd), zero);
            let won = nearness.simd_gt(stored) & Blend::Alpha.keeps(colours.load(simd));
            let tested = Tested { block, ids: ids.0, colours: colours.0, nearness, stored, won };
            self.scene.report(probe, &self.waiting.shading.corners, &tested, self.shown);
            ids.store(won.select(ids.load(simd), Bits::splat(simd, id::NONE)));
        }
    }
}
