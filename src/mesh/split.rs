//! Putting things that are near one another side by side in a list.

use glam::Vec3;

use crate::lanes::LANES;

/// Something's number, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub centre: Vec3,
    pub index: u32,
}

/// Fewer items than this are not worth a second thread.
pub(super) const SHARED_FROM: usize = 20_000;

/// Cuts more than `unit` items in two across their longest side. The first part is a multiple of `unit`.
pub(super) fn halve(items: &mut [Item], unit: usize) -> (&mut [Item], &mut [Item]) {
    let sample = items.iter().step_by(items.len().div_ceil(256));
    let (low, high) =
        sample.fold((Vec3::MAX, Vec3::MIN), |(l, h), item| (l.min(item.centre), h.max(item.centre)));
    let (axis, middle) = ((high - low).max_position(), items.len().div_ceil(unit) / 2 * unit);
    items.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
    items.split_at_mut(middle)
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
