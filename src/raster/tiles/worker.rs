//! One thread's work: take a tile, walk what touches it from near to far, write it out, and go round again.

use super::deferred::{Unshaded, Waiting};
use super::fragments::Fragments;
use super::layers::Layers;
use super::scene::{Reached, Scene};
use super::solid;
use super::tile::Tile;
use crate::frame::{Region, Regions};
use crate::lanes::{Stream, vectorized};
use crate::raster::coverage::{Hits, Rasterizer};
use crate::raster::geometry::{Bins, Contents, Entry, Scope, Walk};
use crate::raster::plan::{Plan, Route};
use crate::raster::screen::{Area, TILE, id};

/// A frame of so many pixels would push the textures out of the cache, so it is written past that.
const STREAMED_FROM: usize = 2_000_000;

#[derive(Default)]
pub(crate) struct Worker<const SAMPLES: usize> {
    /// What the bins have for the tile, and for each its run, its distance and its place here.
    entries: Vec<Entry>,
    order: Vec<(u64, u32)>,
    walk: Walk,
    routes: Routes<SAMPLES>,
}

/// The tile, and all that draws into it.
#[derive(Default)]
struct Routes<const SAMPLES: usize> {
    tile: Tile<SAMPLES>,
    rasterizer: Rasterizer<SAMPLES>,
    hits: Hits,
    waiting: Waiting,
    fragments: Fragments<SAMPLES>,
    layers: Layers<SAMPLES>,
    /// The clusters that wait for the end of their run.
    in_order: Vec<Reached>,
    layered: Vec<Reached>,
    /// How many primitives have been reached, and how many samples.
    counts: [u64; 2],
    /// How many samples had been when the tile was last shaded.
    samples_shaded: u64,
}

impl<const SAMPLES: usize> Worker<SAMPLES> {
    /// Draws tiles until none is left, and counts their primitives and samples. `varyings` is the most floats that any shader has.
    pub fn work(&mut self, plan: &Plan, bins: &Bins, regions: &Regions, varyings: usize) -> [u64; 2] {
        self.routes.waiting.shading.corners.reshape(varyings);
        let stream = (plan.viewport.width * plan.viewport.height >= STREAMED_FROM).then(Stream::default);
        let columns = plan.viewport.width.div_ceil(TILE);
        // Memory is filled faster in long rows, so neighbouring empty tiles are taken together.
        let span = |first, row| (first..columns).take_while(|&column| bins.is_empty(column, row)).count();
        for mut region in regions.take(span) {
            if !bins.is_empty(region.columns().start / TILE, region.rows().start / TILE) {
                let area = Area::of(region.columns(), region.rows()).expect("a region has pixels");
                self.draw(&Scene { plan, bins, area }, &mut region, stream.as_ref());
            } else if let Some(background) = plan.pass.clear {
                vectorized!(_ => {
                                   for y in region.rows() {
                                       let (colours, depths) = region.row(y);
                                       colours.fill(background.0);
                                       // As in `Plane::fill`.
                depths.fill(std::hint::black_box(0.0));
                                   }
                               });
            }
        }
        self.routes.samples_shaded = 0;
        std::mem::take(&mut self.routes.counts)
    }

    fn draw(&mut self, scene: &Scene, region: &mut Region, stream: Option<&Stream>) {
        let (Self { entries, order, walk, routes }, Scene { plan, bins, area }) = (self, scene);
        entries.clear();
        order.clear();
        for entry in bins.row(usize::from(area.top) / TILE) {
            if entry.area.right >= area.left && entry.area.left <= area.right {
                // Foliage comes last in its run, so that it knows what its chinks would show.
                let (instance, distance) = (bins.instance(entry), !entry.nearest.to_bits() & u32::MAX >> 1);
                let (run, place) =
                    (plan.steps[instance.step as usize].run, u32::from(instance.is_loose) << 31 | distance);
                order.push((u64::from(run) << 32 | u64::from(place), entries.len() as u32));
                entries.push(Entry { area: entry.area.within(*area), ..*entry });
            }
        }
        order.sort_unstable();

        routes.waiting.shading.corners.origin = glam::Vec2::new(area.left.into(), area.top.into());
        vectorized!(_ => routes.tile.begin(plan.pass.clear, region));
        for run in order.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32) {
            vectorized!(simd => {
                for entry in run.iter().map(|&(_, place)| &entries[place as usize]) {
                    walk.start(entry, bins.instance(entry));
                    while let Some(entry) = walk.next() {
                        let instance = entry.instance as usize;
                        if !scene.skips_entry(simd, &walk.instances[instance], &entry, &mut routes.tile)
                            && let Some(cluster) = walk.open(simd, plan, &entry, Scope::All)
                        {
                            walk.prefetch(simd, plan);
                            routes.take(scene, &entry, cluster, walk);
                        }
                    }
                }
            });
            routes.finish_run(scene);
        }
        // Memory takes longer than the cache, which costs nothing only while the next tile is being shaded.
        let is_busy = std::mem::take(&mut routes.waiting.pixels_shaded) >= TILE * TILE / 2;
        vectorized!(simd => routes.tile.finish(simd, region, stream.filter(|_| is_busy)));
    }
}

impl<const SAMPLES: usize> Routes<SAMPLES> {
    fn take(&mut self, scene: &Scene, entry: &Entry, cluster: u32, walk: &Walk) {
        let instance = &walk.instances[entry.instance as usize];
        let (Self { tile, rasterizer, hits, waiting, fragments, in_order, layered, counts, .. }, shown) =
            (&mut *self, &scene.shown(instance, cluster));
        counts[usize::from(shown.placed.mesh.role.is_sampled())] += shown.primitives as u64;
        let (id, writes_colour) = (waiting.id_for(shown), shown.brush.state.colour_write);
        let has_won = match shown.brush.route {
            Route::Nowhere => return,
            Route::InOrder => return in_order.push(Reached { entry: *entry, cluster, instance: *instance }),
            Route::Layered => return layered.push(Reached { entry: *entry, cluster, instance: *instance }),
            Route::CutOut => fragments.draw(scene, &scene.work(entry, *shown, id), rasterizer, waiting, tile),
            Route::Solid => {
                let work = scene.work(entry, *shown, if writes_colour { id } else { id::NONE });
                let has_won = solid::draw(scene, &work, (rasterizer, hits), tile);
                if has_won && writes_colour {
                    waiting.keep_corners(scene.plan, shown);
                }
                has_won
            }
        };
        if has_won && writes_colour && self.waiting.add(shown) {
            self.shade(scene);
        }
    }

    fn shade(&mut self, scene: &Scene) {
        let Self { tile, waiting, counts, samples_shaded, .. } = self;
        let has_samples = std::mem::replace(samples_shaded, counts[1]) != counts[1];
        if !waiting.is_empty() {
            if has_samples && SAMPLES > 1 {
                vectorized!(simd => tile.pair_patches(simd));
            }
            waiting.shade(scene.plan, Unshaded::tile(&tile.ids), &mut tile.colours);
            waiting.clear();
            vectorized!(_ => tile.ids.fill(id::NONE));
        }
    }

    fn finish_run(&mut self, scene: &Scene) {
        self.shade(scene);
        let Self { tile, rasterizer, waiting, fragments, layers, in_order, layered, .. } = self;
        in_order.sort_unstable_by_key(|reached @ Reached { instance, cluster, .. }| {
            (
                instance.step,
                scene.shown(instance, *cluster).brush.state.blend.is_see_through(),
                given_order(reached),
            )
        });
        for Reached { entry, cluster, instance } in in_order.iter() {
            let work = scene.work(entry, scene.shown(instance, *cluster), id::of_cluster(0, 0));
            fragments.draw(scene, &work, rasterizer, waiting, tile);
            // Such draws can move a depth away from the eye.
            tile.forget_floors();
        }
        if !layered.is_empty() {
            layered.sort_unstable_by_key(|reached| (reached.entry.nearest.to_bits(), given_order(reached)));
            layers.draw(scene, layered, rasterizer, waiting, tile);
        }
        in_order.clear();
        layered.clear();
    }
}

fn given_order(Reached { entry, cluster, instance }: &Reached) -> (u32, u64, u32, Option<u32>) {
    let pieces = if let Contents::Clipped { pieces, .. } = entry.contents { Some(pieces) } else { None };
    (instance.step, instance.number, *cluster, pieces)
}
