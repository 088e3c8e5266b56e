//! Putting things that are near one another side by side in a list.

use glam::{IVec3, Vec3};

use crate::lanes::LANES;

/// Something's number, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Item {
    /// Integers that are in the same order as the coordinates, and quicker to compare.
    keys: [i32; 3],
    pub index: u32,
}

impl Item {
    #[inline]
    pub fn new(centre: Vec3, index: u32) -> Self {
        let key = |value: f32| if value.is_finite() { reflect(value.to_bits() as i32) } else { 0 };
        Self { keys: [key(centre.x), key(centre.y), key(centre.z)], index }
    }
}

/// Turns the order of the negative numbers round, between a float's bits and its key.
#[inline]
fn reflect(bits: i32) -> i32 {
    bits ^ (bits >> 31 & i32::MAX)
}

/// Fewer items than this are not worth a second thread.
pub(super) const SHARED_FROM: usize = 20_000;
/// How many items are looked at to guess how all of them are spread.
const SAMPLE: usize = 256;

/// Cuts more than `unit` items in two across their longest side. The first part is a multiple of `unit`.
pub(super) fn halve(items: &mut [Item], unit: usize) -> (&mut [Item], &mut [Item]) {
    let (mut low, mut high) = (IVec3::MAX, IVec3::MIN);
    for item in sample(items) {
        (low, high) = (low.min(item.keys.into()), high.max(item.keys.into()));
    }
    let [low, high] =
        [low, high].map(|keys| Vec3::from(keys.to_array().map(|key| f32::from_bits(reflect(key) as u32))));
    let (axis, middle) = ((high - low).max_position().min(2), items.len().div_ceil(unit) / 2 * unit);
    select(items, middle, |item| item.keys[axis]);
    items.split_at_mut(middle)
}

#[inline]
fn sample(items: &[Item]) -> impl Iterator<Item = &Item> {
    items.iter().step_by(items.len().div_ceil(SAMPLE))
}

/// Moves the `count` least items to the front. As in Floyd and Rivest's SELECT, two keys from a sample
/// narrow a long list down to a short stretch around the cut.
fn select(mut items: &mut [Item], mut count: usize, key: impl Fn(&Item) -> i32 + Copy) {
    if items.len() >= 8 * SAMPLE {
        let mut keys: Vec<i32> = sample(items).map(key).collect();
        let (rank, margin, last) = (count * keys.len() / items.len(), SAMPLE / 20, keys.len() - 1);
        for rank in [(rank + margin).min(last), rank.saturating_sub(margin)] {
            let pivot = *keys.select_nth_unstable(rank).1;
            let below = partition(items, |item| key(item) < pivot);
            (items, count) = if count < below {
                (&mut items[..below], count)
            } else {
                (&mut items[below..], count - below)
            };
        }
    }
    items.select_nth_unstable_by_key(count, key);
}

/// Moves some items to the front, with no branch to mispredict, and says how many.
fn partition(items: &mut [Item], goes_first: impl Fn(&Item) -> bool) -> usize {
    let mut count = 0;
    for index in 0..items.len() {
        let moves = goes_first(&items[index]);
        items.swap(count, index);
        count += usize::from(moves);
    }
    count
}

/// Makes each run of 16 items compact, and each run of 256, and so on.
pub(super) fn sort(items: &mut [Item]) {
    if items.len() > LANES {
        let (len, unit) = (items.len(), LANES.pow((items.len() - 1).ilog(LANES)));
        let (first, second) = halve(items, unit);
        if len < SHARED_FROM {
            [first, second].into_iter().for_each(sort);
        } else {
            rayon::join(|| sort(first), || sort(second));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_do_not_overlap_however_the_items_lie() {
        // Scattered, with few different places, and in a period that fools the sample.
        let places: [fn(u32) -> f32; 3] =
            [|n| (n * 7919 % 10_007) as f32 - 7000.0, |n| (n % 3) as f32, |n| (n % 40 * 500 + n / 40) as f32];
        for (place, len) in places.into_iter().flat_map(|place| [(place, 100), (place, 10_240)]) {
            let mut items: Vec<_> = (0..len).map(|n| Item::new(Vec3::new(0.5, place(n), -1.0), n)).collect();
            let (first, second) = halve(&mut items, 16);
            let greatest = first.iter().map(|item| place(item.index)).fold(f32::MIN, f32::max);
            assert_eq!(first.len(), len as usize / 32 * 16);
            assert!(second.iter().all(|item| place(item.index) >= greatest));
        }
    }
}
