//! Unix's signals: which ones stop the program, and the shell's job control.

use std::ffi::c_int;
use std::{io, ptr};

use rustix::process::{Signal, kill_current_process_group};
use signal_hook::consts::signal::*;
use signal_hook::iterator::Signals;

const STOP_REQUESTS: [c_int; 5] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU];

/// Gives a function that waits for a signal to stop.
pub(super) fn stop_request() -> io::Result<impl FnOnce() + Send> {
    // Once its signal is caught, passing the limit on a file's size is a failed write like any other.
    let mut signals = catch(STOP_REQUESTS.into_iter().chain([SIGXFSZ]))?;
    Ok(move || _ = signals.forever().find(|&signal| signal != SIGXFSZ))
}

/// Catches these signals, except those that the program was started ignoring, as under `nohup`.
pub fn catch(signals: impl IntoIterator<Item = c_int>) -> io::Result<Signals> {
    Signals::new(signals.into_iter().filter(|&signal| !is_ignored(signal)))
}

/// Stops the job as Ctrl-Z does, and returns once it is in the foreground of the terminal again.
pub fn suspend() {
    // A stopped program runs no handler, so `kill %1` needs the default action.
    let caught = STOP_REQUESTS.into_iter().chain([SIGTSTP]).filter(|&signal| !is_ignored(signal));
    let handlers: Vec<_> = caught
        .map(|signal| {
            let default = libc::sigaction { sa_sigaction: libc::SIG_DFL, ..action(signal, None) };
            (signal, action(signal, Some(&default)))
        })
        .collect();
    kill_current_process_group(Signal::TSTP).ok();
    wait_for_foreground();
    for (signal, handler) in handlers {
        action(signal, Some(&handler));
    }
}

/// In the background, the terminal's modes are the shell's, and must not be taken for the user's.
pub fn wait_for_foreground() {
    // This changes nothing, but stops a job that is in the background.
    rustix::io::retry_on_intr(|| rustix::termios::tcdrain(io::stdin())).ok();
}

fn is_ignored(signal: c_int) -> bool {
    action(signal, None).sa_sigaction == libc::SIG_IGN
}

/// What `signal` did until now. From now on it does `new`, if that is given.
fn action(signal: c_int, new: Option<&libc::sigaction>) -> libc::sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and this file sets only the default or an earlier action.
    unsafe {
        let mut old = std::mem::zeroed();
        libc::sigaction(signal, new.map_or(ptr::null(), ptr::from_ref), &mut old);
        old
    }
}
