//! Taking the terminal over, and giving it back whatever happens.

use std::io::{self, Write, stdout};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute};

use crate::app::session::Note;
use crate::app::signals::{Cleanup, cleanups};

/// Asks to hear of buttons, drags, far columns, focus and pastes, and then of keys' repeats and releases
/// by the kitty protocol. A terminal ignores what it cannot do.
const START_REPORTS: &str = "\x1b[?1000h\x1b[?1002h\x1b[?1006h\x1b[?1004h\x1b[?2004h\x1b[>7u";
const STOP_REPORTS: &str = "\x1b[<1u\x1b[?2004l\x1b[?1004l\x1b[?1006l\x1b[?1002l\x1b[?1000l";

/// Changes only while standard output is locked, so that no frame follows the giving back.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);
/// Notes wait here, since they would be wiped along with the picture.
static UNREAD: Mutex<Vec<Note>> = Mutex::new(Vec::new());

/// While this lives, the terminal shows its other screen and reports every key and drag.
pub struct Takeover {
    _giving_back: Cleanup,
}

impl Takeover {
    pub fn new() -> io::Result<Self> {
        // Giving back first leaves a panic's message on the screen that stays.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        let takeover = Self { _giving_back: cleanups().add(give_back) };
        take()?;
        Ok(takeover)
    }

    pub fn show(&self, codes: &[u8]) -> io::Result<()> {
        let mut out = stdout().lock();
        if !IS_TAKEN.load(SeqCst) {
            return Err(io::Error::other("it has been given back"));
        }
        out.write_all(codes).and_then(|()| out.flush())
    }

    pub fn print_later(&self, notes: Vec<Note>) {
        unread().extend(notes);
    }

    /// Gives the terminal back while `away` runs, and takes it afresh.
    #[cfg(unix)]
    pub fn lend(&self, away: impl FnOnce()) -> io::Result<()> {
        give_back();
        away();
        take()
    }
}

fn unread() -> MutexGuard<'static, Vec<Note>> {
    UNREAD.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take() -> io::Result<()> {
    #[cfg(unix)]
    crate::app::signals::unix::wait_for_foreground();
    let no_signal = cleanups();
    let mut out = stdout().lock();
    terminal::enable_raw_mode()?;
    IS_TAKEN.store(true, SeqCst);
    drop(no_signal);
    #[cfg(windows)]
    set_sequence_input(true)?;
    execute!(out, EnterAlternateScreen, DisableLineWrap, cursor::Hide, Print(START_REPORTS))
}

/// Errors are ignored: they mean that the terminal has gone.
fn give_back() {
    // This comes first because it works even while output is blocked.
    terminal::disable_raw_mode().ok();
    let mut out = stdout().lock();
    if IS_TAKEN.swap(false, SeqCst) {
        #[cfg(windows)]
        set_sequence_input(false).ok();
        execute!(out, Print(STOP_REPORTS), ResetColor, cursor::Show, EnableLineWrap, LeaveAlternateScreen)
            .ok();
    }
    let notes = std::mem::take(&mut *unread());
    notes.into_iter().for_each(Note::print);
}

/// Whether the console sends arrows and the mouse as escape sequences, as other terminals do.
#[cfg(windows)]
fn set_sequence_input(is_on: bool) -> io::Result<()> {
    const ENABLE_VIRTUAL_TERMINAL_INPUT: u32 = 0x200;
    let console = crossterm_winapi::ConsoleMode::from(crossterm_winapi::Handle::current_in_handle()?);
    let others = console.mode()? & !ENABLE_VIRTUAL_TERMINAL_INPUT;
    console.set_mode(if is_on { others | ENABLE_VIRTUAL_TERMINAL_INPUT } else { others })
}
