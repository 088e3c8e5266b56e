//! Ending on a signal, with nothing left behind.
//!
//! A thread of its own does this, since the main thread may be deep in a frame or blocked on its output.

#[cfg(unix)]
pub mod unix;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, thread};

use signal_hook::low_level::exit;

#[cfg(unix)]
use self::unix::stop_request;

pub const EXIT_CODE: u8 = 130;
/// Cleaning up may block too, as when a terminal has stopped reading.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(1);

type Task = Arc<dyn Fn() + Send + Sync>;

static CLEANUPS: Mutex<Cleanups> = Mutex::new(Cleanups(Vec::new()));

/// From now on, the first signal that asks the program to stop runs every [`Cleanup`] and ends it.
pub fn listen() -> io::Result<()> {
    let wait = stop_request()?;
    thread::Builder::new().spawn(|| {
        wait();
        thread::spawn(|| {
            thread::sleep(TIME_TO_CLEAN_UP);
            exit(EXIT_CODE.into());
        });
        // Never unlocked, so that the main thread starts nothing new.
        let cleanups = cleanups();
        thread::scope(|scope| cleanups.0.iter().for_each(|task| _ = scope.spawn(|| task())));
        exit(EXIT_CODE.into());
    })?;
    Ok(())
}

/// Gives a function that waits for a signal to stop.
#[cfg(not(unix))]
fn stop_request() -> io::Result<impl FnOnce() + Send> {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    let has_come = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, has_come.clone())?;
    }
    Ok(move || {
        while !has_come.load(Relaxed) {
            thread::sleep(Duration::from_millis(50));
        }
    })
}

pub struct Cleanups(Vec<Task>);

/// Signals wait while this is held, so a mess made meanwhile is sure of its cleanup.
pub fn cleanups() -> MutexGuard<'static, Cleanups> {
    CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Cleanups {
    /// `task` must bear being run twice, even at once.
    pub fn add(&mut self, task: impl Fn() + Send + Sync + 'static) -> Cleanup {
        let task: Task = Arc::new(task);
        self.0.push(task.clone());
        Cleanup(task)
    }
}

/// Runs a task when it is dropped, or when a signal ends the program.
#[must_use]
pub struct Cleanup(Task);

impl Drop for Cleanup {
    fn drop(&mut self) {
        self.0();
        cleanups().0.retain(|task| !Arc::ptr_eq(task, &self.0));
    }
}
