//! What the numbers and letters in a terminal's reports of keys and the mouse stand for.

use super::event::{Event, Gesture, Stroke};
use crate::app::session::Key;

const SHIFT: u16 = 1;
const CTRL: u16 = 4;
/// Alt, Ctrl, Super, Hyper and Meta.
const COMMAND_MODIFIERS: u16 = 0b11_1110;
const REPEAT: u16 = 2;
const RELEASE: u16 = 3;

/// Modifiers are sent as their bits plus one.
fn has(modifiers: u16, bits: u16) -> bool {
    modifiers.saturating_sub(1) & bits != 0
}

pub fn press(key: Key, shift: bool) -> Event {
    Event::Key { key, stroke: Stroke::Press, shift }
}

/// Shortcuts such as Alt-Tab are not ours, but a release always is, or its key would stick.
pub fn stroke(key: Key, modifiers: u16, kind: u16) -> Option<Event> {
    let is_arrow = matches!(key, Key::Up | Key::Down | Key::Left | Key::Right);
    let stroke = match kind {
        RELEASE => Stroke::Release,
        _ if has(modifiers, COMMAND_MODIFIERS) && !is_arrow => return None,
        REPEAT => Stroke::Repeat,
        _ => Stroke::Press,
    };
    Some(Event::Key { key, stroke, shift: has(modifiers, SHIFT) })
}

pub fn lettered_key(letter: u8) -> Option<Key> {
    Some(match letter {
        b'A' => Key::Up,
        b'B' => Key::Down,
        b'C' => Key::Right,
        b'D' => Key::Left,
        b'P' => Key::HELP,
        _ => return None,
    })
}

/// A key of the kitty protocol, by its own code, that with Shift, and that of its place on a US keyboard.
pub fn kitty_key([code, shifted, on_us_layout]: [u16; 3], modifiers: u16, kind: u16) -> Option<Event> {
    let is_ctrl =
        |letter: u8| has(modifiers, CTRL) && kind != RELEASE && [code, on_us_layout].contains(&letter.into());
    let shortcuts = [(b'c', Event::Interrupt), (b'z', Event::Suspend), (b'o', press(Key::Open, false))];
    match shortcuts.into_iter().find(|&(letter, _)| is_ctrl(letter)) {
        Some((_, event)) => Some(event),
        None => stroke(numbered_key(if shifted == 0 { code } else { shifted })?, modifiers, kind),
    }
}

/// A code is a character, or a number from Unicode's private use area.
fn numbered_key(code: u16) -> Option<Key> {
    const KEYPAD_TEXT: &[u8; 17] = b"0123456789./*-+\r=";
    Some(match usize::from(code) {
        9 => Key::Tab,
        13 | 57414 => Key::Enter,
        27 => Key::Escape,
        127 => Key::Backspace,
        code @ 57399..=57415 => Key::Char(KEYPAD_TEXT[code - 57399].into()),
        code @ 57417..=57420 => [Key::Left, Key::Right, Key::Up, Key::Down][code - 57417],
        0xe000..=0xf8ff => return None,
        _ => Key::typing(char::from_u32(code.into())?),
    })
}

pub fn mouse(code: u16, column: u16, row: u16, is_release: bool) -> Option<Event> {
    // Without the bits of Shift, Alt and Ctrl.
    let gesture = match code & !0b1_1100 {
        0..=3 if is_release => Gesture::Up,
        0 => Gesture::LeftDown,
        1 | 2 => Gesture::OtherDown,
        3 => Gesture::Up,
        32..=35 => Gesture::Move,
        64 => Gesture::Wheel(1.0),
        65 => Gesture::Wheel(-1.0),
        _ => return None,
    };
    Some(Event::Mouse {
        gesture,
        cell: (column.saturating_sub(1), row.saturating_sub(1)),
        shift: code & 4 != 0,
    })
}
