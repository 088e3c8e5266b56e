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

/// A button going down or coming up, by its X11 number.
pub struct Click {
    pub button: u32,
    pub is_down: bool,
    pub position: Vec2,
}

/// Gives every click since it was last called. minifb gives only the buttons' state, and so loses a
/// click that is shorter than a frame.
pub type Clicks = Box<dyn FnMut() -> Vec<Click>>;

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
    clicks: Option<Clicks>,
    queue: Vec<Event>,
    pointer: Pointer,
    is_active: bool,
}

impl Events {
    pub fn new(window: &mut Window, clicks: Option<Clicks>) -> Self {
        let (sender, keys) = channel();
        window.set_input_callback(Box::new(Forwarder(sender)));
        Self { keys, clicks, queue: Vec::new(), pointer: Pointer::default(), is_active: window.is_active() }
    }

    /// Call after every update of the window, which forgets the wheel at the next.
    pub fn collect(&mut self, window: &Window) {
        let has_changed = std::mem::replace(&mut self.is_active, window.is_active()) != self.is_active;
        self.queue.extend(has_changed.then_some(Event::FocusChanged).into_iter().chain(self.keys.try_iter()));
        for Click { button, is_down, position } in self.clicks.as_mut().map_or(Vec::new(), |clicks| clicks())
        {
            self.point(Pointer { position, ..self.pointer });
            match button {
                1 => self.point(Pointer { left: is_down, ..self.pointer }),
                2 | 3 => self.point(Pointer { right: is_down, ..self.pointer }),
                4 | 5 if is_down => self.queue.push(Event::Wheel(if button == 4 { 1.0 } else { -1.0 })),
                _ => {}
            }
        }
        let position =
            window.get_unscaled_mouse_pos(MouseMode::Pass).map_or(self.pointer.position, Vec2::from);
        let mut pointer = Pointer { position, ..self.pointer };
        if self.clicks.is_none() {
            pointer.left = window.get_mouse_down(MouseButton::Left);
            pointer.right =
                window.get_mouse_down(MouseButton::Right) || window.get_mouse_down(MouseButton::Middle);
        }
        self.point(pointer);
        self.queue.extend(window.get_scroll_wheel().map(|(_, amount)| Event::Wheel(amount / WHEEL_NOTCH)));
    }

    fn point(&mut self, pointer: Pointer) {
        if std::mem::replace(&mut self.pointer, pointer) != pointer {
            self.queue.push(Event::Pointer(pointer));
        }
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
        Physical::Enter | Physical::NumPadEnter => Key::Enter,
        Physical::Backspace => Key::Backspace,
        _ => return None,
    })
}
