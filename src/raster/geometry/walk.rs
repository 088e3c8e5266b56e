//! Going down a draw's nodes, and then down each mesh's tree of clusters, from near to far.
//!
//! A pass starts the walk, for what is large on the screen. Each tile carries it on for itself, where
//! it can also leave out what its depth buffer already hides, and take samples for what is too fine.

use std::ops::Range;

use super::boxes::{self, OnScreen, Window};
use super::detail::Scope;
use super::instance::Instance;
use crate::lanes::prelude::*;
use crate::lanes::{Int, LANES, lane_numbers, set_bits};
use crate::mesh::Branch;
use crate::raster::draw::Sampling;
use crate::raster::plan::Plan;
use crate::raster::screen::Area;

/// What an entry stands for, within its instance.
#[derive(Clone, Copy)]
pub(crate) enum Contents {
    /// More boxes.
    Branch(Branch),
    /// A node's placement or a mesh's cluster, by its number.
    Item(u32),
    /// What clipping made of a cluster: a bin, and one of its [`Pieces`](super::Pieces).
    Clipped { cluster: u32, bin: u16, pieces: u32 },
}

/// Something that may show, and where.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub area: Area,
    /// None of its fragments is nearer than this.
    pub nearest: f32,
    pub instance: u32,
    pub contents: Contents,
    /// Whether it is a box that needs no clipping, and covers few tiles.
    pub is_small: bool,
}

/// The entries still to be looked at, with the next on top, and the instances that they belong to.
#[derive(Default)]
pub(crate) struct Walk {
    pub stack: Vec<Entry>,
    pub instances: Vec<Instance>,
}

impl Walk {
    /// Begins afresh at one entry.
    #[inline(always)]
    pub fn start(&mut self, entry: &Entry, instance: &Instance) {
        self.instances.clear();
        self.instances.push(*instance);
        self.stack.push(Entry { instance: 0, ..*entry });
    }

    /// Takes the next entry, and forgets the instances that the walk has come back out of.
    #[inline(always)]
    pub fn next(&mut self) -> Option<Entry> {
        let entry = self.stack.pop()?;
        self.instances.truncate(entry.instance as usize + 1);
        Some(entry)
    }

    /// Starts loading the next entry's vertices, if it is a cluster. Those of a large mesh are seldom in the cache.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, plan: &Plan) {
        if let Some(&Entry { instance, contents: Contents::Item(cluster), .. }) = self.stack.last()
            && let Ok(mesh) = self.instances[instance as usize].contents(plan)
        {
            mesh.prefetch(simd, &mesh.clusters[cluster as usize]);
        }
    }

    /// Puts what is inside an entry on the stack. A cluster is the end of the walk, and is handed back by number.
    #[inline(always)]
    pub fn open<S: Simd>(&mut self, simd: S, plan: &Plan, entry: &Entry, scope: Scope) -> Option<u32> {
        let (instance, branch) = match entry.contents {
            Contents::Clipped { cluster, .. } => return Some(cluster),
            Contents::Branch(branch) => (entry.instance, Some(branch)),
            Contents::Item(index) => {
                let Some(placed) = self.instances[entry.instance as usize].placement(plan, index) else {
                    return Some(index);
                };
                self.instances.push(placed);
                (self.instances.len() as u32 - 1, None)
            }
        };
        let (mut opened, mut branch) = (instance..instance + 1, branch);
        if scope != Scope::Nothing
            && let Some(sampling) =
                &plan.steps[self.instances[instance as usize].step as usize].draw.state.sampling
            && let Some(stand_ins) = self.add_stand_ins(plan, instance, branch, (sampling, scope))
        {
            (opened, branch) = (stand_ins, None);
        }
        for instance in opened {
            self.push_boxes(simd, plan, &Entry { instance, ..*entry }, branch);
        }
        None
    }

    /// If samples can take the place of a branch, or else of the root, adds an instance for each of their looks.
    #[inline(never)]
    fn add_stand_ins(
        &mut self,
        plan: &Plan,
        instance: u32,
        branch: Option<Branch>,
        sampling: (&Sampling, Scope),
    ) -> Option<Range<u32>> {
        let (first, sampled) = (self.instances.len() as u32, self.instances[instance as usize]);
        self.instances.extend(sampled.stand_ins(plan, branch, sampling)?);
        Some(first..self.instances.len() as u32)
    }

    /// Pushes those boxes of a branch, or else of the root, that may show within the entry's area.
    #[inline(always)]
    pub fn push_boxes<S: Simd>(&mut self, simd: S, plan: &Plan, entry: &Entry, branch: Option<Branch>) {
        let instance = &self.instances[entry.instance as usize];
        let tree = instance.contents(plan).map_or_else(|tree| tree, |mesh| &mesh.tree);
        let (Some(branch), Some(matrix), true) =
            (branch.or(tree.root()), &instance.clip_from_local, instance.is_within_limit(plan))
        else {
            return;
        };
        let reach = plan.steps[instance.step as usize].swell + plan.viewport.sample_reach;
        let boxes = OnScreen::new(
            simd,
            tree,
            branch,
            matrix,
            &plan.viewport,
            Window { area: entry.area, nearest: entry.nearest, reach },
        );
        let mut shown = boxes.shown;
        if let Some(toward) = instance.culled_toward {
            shown &= !boxes::face_away(simd, tree, branch, toward);
        }
        // A box's place in the order is the number of those that are farther.
        let order = (boxes.nearest.load(simd).bitcast::<Int<S>>() | (LANES as i32 - 1)) - lane_numbers(simd);
        let (below, keys) = (self.stack.len(), order.to_array());
        self.stack.resize(below + shown.count_ones() as usize, *entry);
        for lane in set_bits(shown) {
            let lane = lane % LANES;
            let place = (order.simd_lt(keys[lane]).to_bitmask() & shown).count_ones() as usize;
            self.stack[below + place] = Entry {
                area: boxes.area(lane),
                nearest: boxes.nearest.0[lane],
                instance: entry.instance,
                contents: tree.inside(branch, lane).map_or_else(Contents::Branch, Contents::Item),
                is_small: boxes.small >> lane & 1 == 1,
            };
        }
    }
}
