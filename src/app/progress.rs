//! The progress bar, which shows only on a terminal.

use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use super::signals::{Cleanup, cleanups};

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> MutexGuard<'static, Option<ProgressBar>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shows until it is dropped, unless there is only one thing to do or another bar is showing.
pub struct Bar(Option<(ProgressBar, Cleanup)>);

impl Bar {
    pub fn new(count: usize, things: &str) -> Self {
        if count < 2 || shown().is_some() {
            return Self(None);
        }
        let style =
            ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {things}, {{eta}} left"));
        let bar = ProgressBar::new(count as u64).with_style(style.expect("the template is sound"));
        let clearing = cleanups().add(|| shown().take().iter().for_each(ProgressBar::finish_and_clear));
        *shown() = Some(bar.clone());
        bar.tick();
        Self(Some((bar, clearing)))
    }

    pub fn advance(&self) {
        self.0.iter().for_each(|(bar, _)| bar.inc(1));
    }
}

/// Takes any bar away while `print` runs.
pub fn aside<T>(print: impl FnOnce() -> T) -> T {
    let bar = shown().clone();
    match bar.filter(|bar| !bar.is_hidden()) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}
