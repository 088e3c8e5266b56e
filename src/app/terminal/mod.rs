//! The terminal: the same session as the window, drawn in half blocks or characters.

mod decoder;
mod hands;
mod input;
mod layout;
mod modes;
mod screen;

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

#[cfg(unix)]
use signal_hook::consts::{SIGCONT, SIGTSTP, SIGWINCH};

use self::decoder::Event;
use self::hands::Hands;
use self::input::Input;
use self::modes::Takeover;
use self::screen::{Palette, Screen};
use super::failure::{Failure, Result};
use super::session::Session;
use super::signals;

/// Half the window's rate, since every frame may cross a network.
const FRAME: Duration = Duration::from_millis(33);
/// For serial lines and containers, whose terminals may say that they have no size.
const ASSUMED_SIZE: (u16, u16) = (80, 24);

pub fn run(mut session: Session) -> Result {
    session.suit_terminal();
    let mut terminal = Terminal::open().map_err(lost)?;
    let result = terminal.run(&mut session);
    terminal.takeover.print_later(session.notes.take());
    result
}

/// Makes a true-colour terminal's frames, but writes them nowhere.
pub fn rehearsal(session: &mut Session, (columns, rows): (usize, usize)) -> impl FnMut(&mut Session) + use<> {
    let (mut screen, mut codes) = (Screen::new(Palette::True, columns, rows), Vec::new());
    session.suit_terminal();
    move |session| {
        layout::compose(session, &mut screen);
        screen.flush(&mut codes);
    }
}

/// A terminal that was closed ends the program as its signal would, whichever is noticed first.
fn lost(error: io::Error) -> Failure {
    if io::stdin().is_terminal() && io::stdout().is_terminal() && error.kind() != io::ErrorKind::UnexpectedEof
    {
        Failure::fault(format!("cannot use the terminal: {error}"))
    } else {
        Failure::Quiet(signals::EXIT_CODE)
    }
}

struct Terminal {
    takeover: Takeover,
    input: Input,
    hands: Hands,
    #[cfg(unix)]
    signals: signal_hook::iterator::Signals,
    /// The size that the screen was made for, while the terminal still shows that screen.
    drawn_size: Option<(u16, u16)>,
    picture_column: usize,
}

impl Terminal {
    fn open() -> io::Result<Self> {
        Ok(Self {
            #[cfg(unix)]
            signals: signals::unix::catch([SIGCONT, SIGTSTP, SIGWINCH])?,
            takeover: Takeover::new()?,
            input: Input::start(),
            hands: Hands::default(),
            drawn_size: None,
            picture_column: 0,
        })
    }

    fn run(&mut self, session: &mut Session) -> Result {
        let mut screen = Screen::new(Palette::from_environment(), 1, 1);
        let (mut codes, mut status, mut is_due) = (Vec::new(), String::new(), false);
        while !session.is_over {
            let deadline = Instant::now() + FRAME;
            #[cfg(unix)]
            self.obey_signals(session).map_err(lost)?;
            let size = size().map_err(lost)?;
            let is_blank = self.drawn_size.replace(size) != Some(size);
            if is_blank {
                screen = Screen::new(screen.palette(), size.0.into(), size.1.into());
            }
            let is_stale = session.update()?;
            self.takeover.print_later(session.notes.take());
            let has_news = std::mem::replace(&mut status, session.status()) != status;
            if is_blank || is_stale || has_news || is_due {
                self.picture_column = layout::compose(session, &mut screen);
                screen.flush(&mut codes);
                self.takeover.show(&codes).map_err(lost)?;
            }
            // The side panel is laid out first, so it tells of a picture one frame later.
            is_due = self.listen_until(deadline, session).map_err(lost)? || is_stale;
            self.hands.let_go_if_silent(session);
        }
        Ok(())
    }

    /// Acts on the user's input, and says whether there was any.
    fn listen_until(&mut self, deadline: Instant, session: &mut Session) -> io::Result<bool> {
        let mut has_events = false;
        loop {
            for event in self.input.events(deadline)? {
                has_events = true;
                self.handle(event, session)?;
                if session.is_over {
                    return Ok(true);
                }
            }
            if Instant::now() >= deadline {
                return Ok(has_events);
            }
        }
    }

    fn handle(&mut self, event: Event, session: &mut Session) -> io::Result<()> {
        match event {
            Event::Key { key, stroke, shift } => self.hands.key(key, stroke, shift, session),
            Event::Mouse { gesture, cell: (column, row), shift } => {
                let position =
                    glam::vec2(f32::from(column) - self.picture_column as f32, 2.0 * f32::from(row));
                self.hands.mouse(gesture, position, shift, session);
            }
            Event::FocusChanged => self.hands.let_go(session),
            Event::Interrupt => session.is_over = true,
            #[cfg(unix)]
            Event::Suspend => self.step_aside(signals::unix::suspend, session)?,
            #[cfg(not(unix))]
            Event::Suspend => {}
        }
        Ok(())
    }

    #[cfg(unix)]
    fn obey_signals(&mut self, session: &mut Session) -> io::Result<()> {
        let pending: Vec<_> = self.signals.pending().collect();
        if pending.contains(&SIGTSTP) {
            self.step_aside(signals::unix::suspend, session)?;
        } else if pending.contains(&SIGCONT) {
            // The program was stopped without warning, and the shell has set the terminal its own way.
            self.step_aside(|| (), session)?;
        } else if pending.contains(&SIGWINCH) {
            self.drawn_size = None;
        }
        Ok(())
    }

    #[cfg(unix)]
    fn step_aside(&mut self, away: fn(), session: &mut Session) -> io::Result<()> {
        self.takeover.print_later(session.notes.take());
        self.takeover.lend(away)?;
        // Whatever they said has been seen to.
        self.signals.pending().for_each(drop);
        self.hands.let_go(session);
        self.drawn_size = None;
        Ok(())
    }
}

fn size() -> io::Result<(u16, u16)> {
    let (columns, rows) = crossterm::terminal::size()?;
    Ok(if columns == 0 || rows == 0 { ASSUMED_SIZE } else { (columns, rows) })
}
