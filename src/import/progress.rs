//! Following and stopping a load from another thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::error::{Cause, ErrorKind};

// Each stage's share of a load.
pub(super) const READING: f32 = 0.1;
pub(super) const PARSING: f32 = 0.6;
pub(super) const BUILDING: f32 = 0.3;

const WHOLE: u32 = 1 << 30;

/// How far a load has come. Share it with the loading thread.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.done.load(Relaxed) as f32 / WHOLE as f32).min(1.0)
    }

    /// Makes the load return an error soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Adds a share of the whole, and fails if the load was cancelled.
    pub(super) fn advance(&self, share: f32) -> Result<(), Cause> {
        self.done.fetch_add((share * WHOLE as f32) as u32, Relaxed);
        self.check()
    }

    /// Advances now and then, so that `count` items add up to `share`.
    pub(super) fn step(&self, item: usize, count: usize, share: f32) -> Result<(), Cause> {
        const EVERY: usize = 1 << 16;
        if item.is_multiple_of(EVERY) {
            self.advance(share * EVERY.min(count - item) as f32 / count as f32)
        } else {
            Ok(())
        }
    }

    /// Fails if the load was cancelled.
    pub(super) fn check(&self) -> Result<(), Cause> {
        if self.cancelled.load(Relaxed) {
            Err(ErrorKind::Cancelled.because("loading was cancelled"))
        } else {
            Ok(())
        }
    }

    pub(super) fn restart(&self) {
        self.done.store(0, Relaxed);
    }

    pub(super) fn finish(&self) {
        self.done.store(WHOLE, Relaxed);
    }
}
