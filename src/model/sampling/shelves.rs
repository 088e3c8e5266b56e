//! Slots that threads fill while others read. Each shelf is twice as long as the last, so none ever moves.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Where a stand-in is kept, until the next pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot(u32);

impl Slot {
    /// Its shelf, and its place there.
    #[inline(always)]
    fn place(self) -> (usize, usize) {
        let shelf = (self.0 | 1).ilog2();
        (shelf as usize, (self.0 ^ 1 << shelf) as usize)
    }
}

#[derive(Default)]
pub(super) struct Shelves<T> {
    shelves: [OnceLock<Box<[OnceLock<T>]>>; u32::BITS as usize],
    /// How many slots there are. They count from 1.
    slots: AtomicU32,
}

impl<T> Shelves<T> {
    pub fn new_slot(&self) -> Slot {
        Slot(self.slots.fetch_add(1, Relaxed) + 1)
    }

    /// Fills a slot that is new or was emptied.
    pub fn fill(&self, slot: Slot, value: T) {
        let (shelf, place) = slot.place();
        let slots = self.shelves[shelf].get_or_init(|| (0..1u32 << shelf).map(|_| OnceLock::new()).collect());
        slots[place].get_or_init(|| value);
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Option<&T> {
        let (shelf, place) = slot.place();
        self.shelves[shelf].get()?[place].get()
    }

    pub fn empty(&mut self, slot: Slot) {
        let (shelf, place) = slot.place();
        if let Some(slots) = self.shelves[shelf].get_mut() {
            slots[place].take();
        }
    }
}
