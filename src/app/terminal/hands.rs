//! What the user's hands are doing, as far as a terminal tells.

use std::time::{Duration, Instant};

use super::event::{Gesture, Stroke};
use crate::app::session::{Key, Pointer, Session};

/// Longer than any keyboard waits before it repeats a key.
const LONGEST_REPEAT: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Hands {
    /// Whether a key's release has ever been reported. Until then, keys are held for a moment each.
    reports_releases: bool,
    /// The key that should be repeating, and when it was last heard of.
    repeating: Option<(Key, Instant)>,
    pointer: Pointer,
}

impl Hands {
    pub fn key(&mut self, key: Key, stroke: Stroke, shift: bool, session: &mut Session) {
        note_shift(shift, session);
        match stroke {
            Stroke::Release => {
                self.reports_releases = true;
                self.repeating.take_if(|(repeating, _)| *repeating == key);
                return session.held.release(key);
            }
            Stroke::Repeat => session.press(key),
            Stroke::Press
                if self.reports_releases
                    && !matches!(key, Key::Tab | Key::Enter | Key::Backspace | Key::Open) =>
            {
                session.held.release(key);
                session.press(key);
            }
            Stroke::Press => return session.tap(key),
        }
        self.repeating = Some((key, Instant::now()));
    }

    /// `position` is in pixels of the picture.
    pub fn mouse(&mut self, gesture: Gesture, position: glam::Vec2, shift: bool, session: &mut Session) {
        note_shift(shift, session);
        let pointer = &mut self.pointer;
        pointer.position = position;
        match gesture {
            Gesture::LeftDown => pointer.left = true,
            Gesture::OtherDown => pointer.right = true,
            Gesture::Up => (pointer.left, pointer.right) = (false, false),
            Gesture::Wheel(_) | Gesture::Move => {}
        }
        session.point(*pointer);
        if let Gesture::Wheel(notches) = gesture {
            session.zoom(notches);
        }
    }

    /// For when releases go elsewhere, as they do once focus has left.
    pub fn let_go(&mut self, session: &mut Session) {
        self.repeating = None;
        session.held.release_all();
    }

    /// Not every terminal says that focus has left, but a key that is held stops repeating.
    pub fn let_go_if_silent(&mut self, session: &mut Session) {
        if self.repeating.is_some_and(|(_, heard)| heard.elapsed() > LONGEST_REPEAT) {
            self.let_go(session);
        }
    }
}

/// Terminals report Shift only along with something else.
fn note_shift(shift: bool, session: &mut Session) {
    if shift { session.held.tap(Key::Shift) } else { session.held.release(Key::Shift) }
}
