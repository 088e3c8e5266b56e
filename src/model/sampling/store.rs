//! Keeping samples from pass to pass, within a budget.
//!
//! Threads add to the store as they draw, and never wait for one another: two may make the same samples,
//! which come out alike. Nothing is removed during a pass.

use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::offer::List;
use super::shelves::{Shelves, Slot};
use super::{Purpose, Request, gather, stand_in};
use crate::mesh::{Bent, Mesh};
use crate::model::Pose;

/// Above this many bytes, what has gone unused the longest is forgotten.
const BUDGET: usize = 160 << 20;
/// A stand-in's or a list's share of the tables.
const OVERHEAD: usize = 200;
/// How much coarser the levels are that will do for one that is not made, the best first.
const NEARBY: [i32; 6] = [1, -1, 2, -2, 3, 4];

/// A child's [version](Pose::version), and what is asked of it.
type Key = (u64, Request);

struct Kept<T> {
    value: T,
    bytes: usize,
    /// The last pass that used it.
    used: AtomicU32,
}

#[derive(Default)]
struct Tables {
    lists: HashMap<Key, Kept<Arc<List>>>,
    /// Those that this pass has made.
    stand_ins: HashMap<Key, Kept<Slot>>,
    /// Slots that were emptied.
    free: Vec<Slot>,
    bytes: usize,
}

#[derive(Default)]
pub(crate) struct Store {
    tables: RwLock<Tables>,
    /// The stand-ins of earlier passes, which are looked up without a lock.
    settled: HashMap<Key, Kept<Slot>>,
    shelves: Shelves<Box<[(Mesh, usize)]>>,
    pass: u32,
    /// How many nanoseconds this pass has spent on making samples, over all threads.
    spent: AtomicU64,
    /// How often it took another level for lack of time.
    substitutes: AtomicU32,
}

impl Store {
    pub fn begin_pass(&mut self) {
        self.begin_pass_within(BUDGET);
    }

    fn begin_pass_within(&mut self, budget: usize) {
        (self.spent, self.substitutes) = Default::default();
        let tables = self.tables.get_mut().expect("no holder panics");
        self.settled.extend(tables.stand_ins.drain());
        if tables.bytes > budget {
            let last_used = tables.last_to_forget(&self.settled).min(self.pass.saturating_sub(1));
            let Tables { lists, free, bytes, .. } = tables;
            for (_, kept) in self.settled.extract_if(|_, kept| *kept.used.get_mut() <= last_used) {
                self.shelves.empty(kept.value);
                free.push(kept.value);
                *bytes -= kept.bytes;
            }
            lists
                .extract_if(|_, kept| *kept.used.get_mut() <= last_used)
                .for_each(|(_, kept)| *bytes -= kept.bytes);
        }
        self.pass = self.pass.saturating_add(1);
    }

    /// How long this pass has spent on making samples, over all threads.
    pub fn spent(&self) -> Duration {
        Duration::from_nanos(self.spent.load(Relaxed))
    }

    /// Whether this pass has had all that it asked for.
    pub fn is_complete(&self) -> bool {
        self.substitutes.load(Relaxed) == 0
    }

    /// About how much memory the samples take.
    pub fn bytes(&self) -> usize {
        self.read().bytes
    }

    /// Each of a stand-in's meshes, with the number of its look.
    #[inline(always)]
    pub fn meshes(&self, slot: Slot) -> &[(Mesh, usize)] {
        self.shelves.get(slot).map_or(&[], |meshes| meshes)
    }

    /// Finds or makes a stand-in. Once the pass has spent its `patience`, a nearby level or a cheap one will do.
    pub fn stand_in(&self, pose: &Pose, mut request: Request, patience: Option<Duration>) -> Slot {
        let at = |steps| Request { level: request.level.coarser(steps), ..request };
        let find = |steps| {
            let key = (pose.version(request.child), at(steps));
            let fresh = || self.read().stand_ins.get(&key).map(|kept| kept.value);
            self.settled.get(&key).map(|kept| self.used(kept)).or_else(fresh)
        };
        if let Some(slot) = find(0) {
            return slot;
        }
        if self.makes_do(patience) {
            match NEARBY.into_iter().find_map(find) {
                Some(slot) => return slot,
                None => request = at(2),
            }
        }
        let key = (pose.version(request.child), request);
        let meshes = self.timed(|| {
            let (list, room) = gather::samples(pose, self, request, Purpose::Drawing);
            stand_in::meshes(pose, &list.samples, room, request.is_foliage)
        });
        let size = OVERHEAD + meshes.iter().map(|(mesh, _)| mesh.bytes()).sum::<usize>();

        let Tables { stand_ins, free, bytes, .. } = &mut *self.tables.write().expect("no holder panics");
        let vacant = match stand_ins.entry(key) {
            Entry::Occupied(made_meanwhile) => return made_meanwhile.get().value,
            Entry::Vacant(vacant) => vacant,
        };
        let slot = free.pop().unwrap_or_else(|| self.shelves.new_slot());
        self.shelves.fill(slot, meshes.into());
        *bytes += size;
        vacant.insert(Kept { value: slot, bytes: size, used: self.pass.into() }).value
    }

    /// Prepares a bent mesh's coarseness, and gives it. Once the pass has spent its `patience`, a nearby one will do.
    pub fn coarseness(&self, bent: &Bent, wanted: u8, patience: Option<Duration>) -> u8 {
        bent.prepared(wanted).unwrap_or_else(|| {
            let mut nearby = NEARBY.into_iter().filter_map(|steps| wanted.checked_add_signed(steps as i8));
            let other = nearby.find_map(|other| bent.prepared(other)).filter(|_| self.makes_do(patience));
            other.unwrap_or_else(|| self.timed(|| bent.prepare(wanted)))
        })
    }

    /// Whether the pass has spent its patience. If so, it counts as incomplete.
    fn makes_do(&self, patience: Option<Duration>) -> bool {
        let is_spent = patience.is_some_and(|patience| self.spent() > patience);
        self.substitutes.fetch_add(is_spent.into(), Relaxed);
        is_spent
    }

    fn timed<T>(&self, make: impl FnOnce() -> T) -> T {
        let (start, made) = (Instant::now(), make());
        self.spent.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        made
    }

    /// Finds or makes the samples that others are gathered from.
    pub(super) fn samples(&self, pose: &Pose, request: Request) -> Arc<List> {
        let key = (pose.version(request.child), request);
        if let Some(kept) = self.read().lists.get(&key) {
            return self.used(kept);
        }
        let list = Arc::new(gather::samples(pose, self, request, Purpose::Gathering).0);
        let Tables { lists, bytes, .. } = &mut *self.tables.write().expect("no holder panics");
        lists.entry(key).or_insert_with(|| {
            let size = OVERHEAD + size_of::<List>() + size_of_val(&*list.samples);
            *bytes += size;
            Kept { value: list.clone(), bytes: size, used: self.pass.into() }
        });
        list
    }

    fn read(&self) -> RwLockReadGuard<'_, Tables> {
        self.tables.read().expect("no holder panics")
    }

    fn used<T: Clone>(&self, kept: &Kept<T>) -> T {
        // Writing would take the cache line from the other threads.
        if kept.used.load(Relaxed) != self.pass {
            kept.used.store(self.pass, Relaxed);
        }
        kept.value.clone()
    }
}

impl Tables {
    /// The pass by which a quarter of the bytes were last used.
    fn last_to_forget(&self, stand_ins: &HashMap<Key, Kept<Slot>>) -> u32 {
        let lists = self.lists.values().map(|kept| (kept.used.load(Relaxed), kept.bytes));
        let stand_ins = stand_ins.values().map(|kept| (kept.used.load(Relaxed), kept.bytes));
        let (mut ages, mut freed): (Vec<_>, _) = (lists.chain(stand_ins).collect(), 0);
        ages.sort_unstable();
        let is_enough = |&(_, bytes): &(u32, usize)| {
            freed += bytes;
            freed >= self.bytes / 4
        };
        ages.into_iter().find(is_enough).map_or(0, |(used, _)| used)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::mesh::Geometry;
    use crate::model::sampling::Level;
    use crate::model::{Child, Material, Model, Part};

    /// A model of `count` meshes of one triangle.
    fn triangles(count: usize) -> Model {
        let mesh = Mesh::new(&Geometry { positions: Vec3::AXES.into(), ..Geometry::default() });
        Model::new(vec![Part { mesh, material: Material::default() }; count])
    }

    fn request(model: &Model, mesh: u32, layers: u8) -> Request {
        let child = Child::Mesh(mesh);
        Request {
            child,
            branch: Pose::rest(model).tree(child).root().unwrap(),
            level: Level(0),
            layers,
            is_foliage: false,
        }
    }

    #[test]
    fn a_pass_gets_every_stand_in_that_it_asks_for() {
        let (model, mut store) = (triangles(300), Store::default());
        store.begin_pass();
        for (mesh, layers) in (0..300).flat_map(|mesh| (1..=255).map(move |layers| (mesh, layers))) {
            assert_eq!(
                store.meshes(store.stand_in(&Pose::rest(&model), request(&model, mesh, layers), None)).len(),
                1
            );
        }
    }

    #[test]
    fn past_the_budget_what_is_unused_is_forgotten_and_can_be_made_again() {
        let (model, mut store) = (triangles(200), Store::default());
        let ask = |store: &Store, mesh| store.stand_in(&Pose::rest(&model), request(&model, mesh, 1), None);
        let is_kept =
            |store: &Store, mesh| store.settled.contains_key(&(model.version(), request(&model, mesh, 1)));
        ask(&store, 0);
        let each = store.bytes();
        for mesh in 1..200 {
            store.begin_pass_within(20 * each);
            assert!(store.bytes() <= 20 * each && store.bytes() == store.settled.len() * each);
            assert!(is_kept(&store, 0) && is_kept(&store, mesh - 1));
            assert_eq!([0, mesh].map(|mesh| store.meshes(ask(&store, mesh)).len()), [1, 1]);
        }
        assert!(!is_kept(&store, 1) && store.meshes(ask(&store, 1)).len() == 1);
        assert!(store.read().free.len() + store.settled.len() <= 21, "slots are used again");
    }
}
