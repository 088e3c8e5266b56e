//! minifb's keyboard and mouse, as events.

use std::sync::mpsc::{Receiver, Sender, channel};

use glam::Vec2;
use minifb::{InputCallback, Key as Physical, MouseButton, MouseMode, Window};

use crate::app::session::{Key, Pointer};

/// What minifb reports for one notch of the wheel.
const WHEEL_NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Key(Physical, bool),
    Typed(char),
    Pointer(Pointer),
    Wheel(f32),
    /// Keys that are held as focus changes are never reported released.
    FocusChanged,
}

struct Forwarder(Sender<Event>);

impl InputCallback for Forwarder {
    fn add_char(&mut self, code: u32) {
        if let Some(letter) = char::from_u32(code).filter(|letter| !letter.is_control()) {
            self.0.send(Event::Typed(letter)).ok();
        }
    }

    fn set_key_state(&mut self, key: Physical, is_down: bool) {
        self.0.send(Event::Key(key, is_down)).ok();
    }
}

/// Queues keys as they come, since polling for them loses quick taps.
pub struct Events {
    keys: Receiver<Event>,
    queue: Vec<Event>,
    pointer: Pointer,
    is_active: bool,
}

impl Events {
    pub fn new(window: &mut Window) -> Self {
        let (sender, keys) = channel();
        window.set_input_callback(Box::new(Forwarder(sender)));
        Self { keys, queue: Vec::new(), pointer: Pointer::default(), is_active: window.is_active() }
    }

    /// Call after every update of the window, which forgets the wheel at the next.
    pub fn collect(&mut self, window: &Window) {
        let has_changed = std::mem::replace(&mut self.is_active, window.is_active()) != self.is_active;
        self.queue.extend(has_changed.then_some(Event::FocusChanged).into_iter().chain(self.keys.try_iter()));
        let pointer = Pointer {
            position: window
                .get_unscaled_mouse_pos(MouseMode::Pass)
                .map_or(self.pointer.position, Vec2::from),
            left: window.get_mouse_down(MouseButton::Left),
            right: window.get_mouse_down(MouseButton::Right) || window.get_mouse_down(MouseButton::Middle),
        };
        if std::mem::replace(&mut self.pointer, pointer) != pointer {
            self.queue.push(Event::Pointer(pointer));
        }
        self.queue.extend(window.get_scroll_wheel().map(|(_, amount)| Event::Wheel(amount / WHEEL_NOTCH)));
    }

    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.queue)
    }
}

/// The keys that mean the same on every layout. Punctuation goes by what is typed.
pub fn translate(key: Physical) -> Option<Key> {
    let offset = |first: Physical, letter: u8| Key::Char(char::from(letter + (key as u8 - first as u8)));
    Some(match key {
        _ if (Physical::Key0..=Physical::Key9).contains(&key) => offset(Physical::Key0, b'0'),
        _ if (Physical::NumPad0..=Physical::NumPad9).contains(&key) => offset(Physical::NumPad0, b'0'),
        _ if (Physical::A..=Physical::Z).contains(&key) => offset(Physical::A, b'a'),
        Physical::F1 => Key::HELP,
        Physical::Space => Key::Char(' '),
        Physical::Up => Key::Up,
        Physical::Down => Key::Down,
        Physical::Left => Key::Left,
        Physical::Right => Key::Right,
        Physical::LeftShift | Physical::RightShift => Key::Shift,
        Physical::Tab => Key::Tab,
        Physical::Escape => Key::Escape,
        _ => return None,
    })
}
