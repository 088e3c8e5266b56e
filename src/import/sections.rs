//! Reading a long file on all cores, a section at a time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

use super::error::Cause;
use super::progress::Progress;
use super::text;

/// Small enough that what is made of a section stays in the processor's cache.
pub(super) const BYTES: usize = 1 << 19;

/// Cuts a text into sections. `boundary_after` gives the first place from an offset on where one may end.
pub(super) fn cut(text: &[u8], boundary_after: impl Fn(&[u8], usize) -> usize) -> Vec<Range<usize>> {
    let (mut spans, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let end = boundary_after(text, text.len().min(start + BYTES));
        spans.push(std::mem::replace(&mut start, end)..end);
    }
    spans
}

/// Where the line after the one at `offset` starts.
pub(super) fn next_line(text: &[u8], offset: usize) -> usize {
    text.len() - text::split_line(&text[offset..]).1.len()
}

/// Reads sections that are a `share` of the progress, and hands each result to `take` in their order, as soon as
/// it can. `take` runs under a lock, so it must not use rayon, whose waiting threads take up other sections.
pub(super) fn read<S: Sync, T: Send>(
    sections: &[S],
    (progress, share): (&Progress, f32),
    read: impl Fn(&S) -> T + Sync,
    take: impl FnMut(T) -> Result<(), Cause> + Send,
) -> Result<(), Cause> {
    let queue = Mutex::new((0, BTreeMap::new(), take));
    sections.iter().enumerate().par_bridge().try_for_each(|(number, section)| {
        progress.advance(share / sections.len() as f32)?;
        let result = read(section);
        let (next, waiting, take) = &mut *queue.lock().expect("no holder panics");
        waiting.insert(number, result);
        while let Some(result) = waiting.remove(next) {
            take(result)?;
            *next += 1;
        }
        Ok(())
    })
}
