//! Taking the terminal over, and giving it back whatever happens.

use std::io::{self, stdout};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crossterm::event::{
    DisableFocusChange, DisableMouseCapture, EnableFocusChange, EnableMouseCapture,
    KeyboardEnhancementFlags as Flags, PopKeyboardEnhancementFlags, PushKeyboardEnhancementFlags,
};
use crossterm::terminal::{
    self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute, style};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// While this lives, the terminal shows its other screen and reports every key and mouse movement.
pub struct Takeover;

impl Takeover {
    pub fn new() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        IS_TAKEN.store(true, SeqCst);
        // Restoring first leaves a panic's message on the screen that stays.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        let takeover = Self;
        execute!(
            stdout(),
            EnterAlternateScreen,
            DisableLineWrap,
            cursor::Hide,
            EnableMouseCapture,
            EnableFocusChange
        )?;
        // Terminals that can report a key's release now will, and the others ignore this.
        let flags =
            Flags::DISAMBIGUATE_ESCAPE_CODES | Flags::REPORT_EVENT_TYPES | Flags::REPORT_ALTERNATE_KEYS;
        execute!(stdout(), PushKeyboardEnhancementFlags(flags)).ok();
        Ok(takeover)
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        restore();
    }
}

/// Errors are ignored: they mean that the terminal has gone.
fn restore() {
    if IS_TAKEN.swap(false, SeqCst) {
        execute!(stdout(), PopKeyboardEnhancementFlags).ok();
        execute!(
            stdout(),
            style::ResetColor,
            DisableFocusChange,
            DisableMouseCapture,
            cursor::Show,
            EnableLineWrap,
            LeaveAlternateScreen
        )
        .ok();
        terminal::disable_raw_mode().ok();
    }
}
