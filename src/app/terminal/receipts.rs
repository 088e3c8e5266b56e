//! Keeping count of the answers that say how far the terminal has read.

use std::time::{Duration, Instant};

/// How long to wait for a receipt: from a terminal that has given one, and from one that may never.
const PATIENCE: Duration = Duration::from_secs(5);
const FIRST_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Receipts {
    owed: usize,
    deadline: Option<Instant>,
    has_given_one: bool,
}

impl Receipts {
    /// Until when to wait, if any is owed and has not been given up on.
    pub fn awaited_until(&self) -> Option<Instant> {
        self.deadline.filter(|&deadline| self.owed > 0 && Instant::now() < deadline)
    }

    pub fn note_asked(&mut self) {
        self.owed = self.awaited_until().map_or(0, |_| self.owed) + 1;
        self.deadline = Some(Instant::now() + if self.has_given_one { PATIENCE } else { FIRST_PATIENCE });
    }

    pub fn note_given(&mut self) {
        (self.owed, self.has_given_one) = (self.owed.saturating_sub(1), true);
    }
}
