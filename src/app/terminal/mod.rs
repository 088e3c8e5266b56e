//! The terminal: the same session as the window, drawn in half blocks or characters.

mod layout;
mod modes;
mod screen;

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use self::modes::Takeover;
use self::screen::{Palette, Screen};
use super::failure::{Failure, Result, print, tell};
use super::output::check_interrupt;
use super::session::{Key, Note, Pointer, Session};

/// Half the window's rate, since every frame may cross a network.
const FRAME: Duration = Duration::from_millis(33);

pub fn run(mut session: Session) -> Result {
    suit(&mut session);
    check_interrupt()?;
    let result = Takeover::new().map_err(lost).and_then(|_takeover| Terminal::default().run(&mut session));
    // These would have been wiped along with the picture.
    for note in session.notes {
        match note {
            Note::Warning(warning) => tell("warning", &warning),
            Note::Command(command) => print(command + "\n")?,
        }
    }
    result
}

/// Makes a true-colour terminal's frames, but writes them nowhere.
pub fn rehearsal(session: &mut Session, (columns, rows): (usize, usize)) -> impl FnMut(&mut Session) + use<> {
    let (mut screen, mut codes) = (Screen::new(Palette::True, columns, rows), Vec::new());
    suit(session);
    move |session| {
        layout::compose(session, &mut screen);
        screen.flush(&mut codes);
    }
}

fn suit(session: &mut Session) {
    (session.studio.is_coarse, session.shows_panel) = (true, false);
}

fn lost(error: io::Error) -> Failure {
    Failure::fault(format!("cannot use the terminal: {error}"))
}

#[derive(Default)]
struct Terminal {
    /// Whether a key's release has ever been reported. Until then, keys are held for a moment each.
    reports_releases: bool,
    pointer: Pointer,
    picture_column: usize,
}

impl Terminal {
    fn run(&mut self, session: &mut Session) -> Result {
        let mut screen = blank_screen()?;
        let (mut codes, mut status, mut has_events) = (Vec::new(), String::new(), true);
        while !session.is_over {
            check_interrupt()?;
            let deadline = Instant::now() + FRAME;
            let is_stale = session.update()?;
            let has_news = std::mem::replace(&mut status, session.status()) != status;
            if is_stale || has_news || std::mem::take(&mut has_events) {
                self.picture_column = layout::compose(session, &mut screen);
                screen.flush(&mut codes);
                print(&codes)?;
            }
            while !session.is_over
                && event::poll(deadline.saturating_duration_since(Instant::now())).map_err(lost)?
            {
                has_events = true;
                match event::read().map_err(lost)? {
                    Event::Key(key) => self.key(key, session),
                    Event::Mouse(mouse) => self.mouse(mouse, session),
                    Event::Resize(..) => screen = blank_screen()?,
                    _ => session.held.release_all(),
                }
            }
        }
        Ok(())
    }

    fn key(&mut self, event: KeyEvent, session: &mut Session) {
        let key = match event.code {
            KeyCode::Char('c') if event.modifiers.contains(KeyModifiers::CONTROL) => Key::Escape,
            KeyCode::Char(_) if event.modifiers.contains(KeyModifiers::CONTROL) => return,
            KeyCode::Char(letter) => Key::typing(letter),
            KeyCode::F(1) => Key::Char('h'),
            KeyCode::Up => Key::Up,
            KeyCode::Down => Key::Down,
            KeyCode::Left => Key::Left,
            KeyCode::Right => Key::Right,
            KeyCode::Tab => Key::Tab,
            KeyCode::Esc => Key::Escape,
            _ => return,
        };
        note_shift(event.modifiers, session);
        self.reports_releases |= event.kind == KeyEventKind::Release;
        match event.kind {
            KeyEventKind::Release => session.held.release(key),
            KeyEventKind::Repeat => session.press(key),
            KeyEventKind::Press if self.reports_releases && key != Key::Tab => {
                session.held.release(key);
                session.press(key);
            }
            KeyEventKind::Press => session.tap(key),
        }
    }

    fn mouse(&mut self, event: MouseEvent, session: &mut Session) {
        note_shift(event.modifiers, session);
        let pointer = &mut self.pointer;
        pointer.position =
            glam::vec2(f32::from(event.column) - self.picture_column as f32, 2.0 * f32::from(event.row));
        match event.kind {
            MouseEventKind::Down(MouseButton::Left) => pointer.left = true,
            MouseEventKind::Down(_) => pointer.right = true,
            MouseEventKind::Up(_) => (pointer.left, pointer.right) = (false, false),
            MouseEventKind::ScrollUp => session.zoom(1.0),
            MouseEventKind::ScrollDown => session.zoom(-1.0),
            _ => {}
        }
        session.point(*pointer);
    }
}

/// Terminals report Shift only along with something else.
fn note_shift(modifiers: KeyModifiers, session: &mut Session) {
    if modifiers.contains(KeyModifiers::SHIFT) {
        session.held.tap(Key::Shift)
    } else {
        session.held.release(Key::Shift)
    }
}

fn blank_screen() -> Result<Screen> {
    let (columns, rows) = crossterm::terminal::size().map_err(lost)?;
    Ok(Screen::new(Palette::from_environment(), columns.into(), rows.into()))
}
