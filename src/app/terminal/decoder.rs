//! From the bytes that a terminal sends to keys and mouse reports, wherever reads happen to cut them.
//!
//! It knows xterm's keys and mouse reports, the kitty keyboard protocol, and the answers about graphics.

use std::time::{Duration, Instant};

use anstyle_parse::{Params, Parser, Perform};

use super::codes::{kitty_key, lettered_key, mouse, press, stroke};
use super::event::{Answer, Event};
use crate::app::session::Key;

const ESCAPE: u8 = 0x1b;
const CTRL_C: u8 = 0x03;
const CTRL_O: u8 = 0x0f;
const CTRL_Z: u8 = 0x1a;

/// Only silence tells the Esc key from the start of a sequence. Esc quits, so it is better late than wrong.
const WAIT_AFTER_ESCAPE: Duration = Duration::from_millis(250);
/// How long the rest of a sequence, or of pasted text, may take to come.
const WAIT_FOR_REST: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Decoder {
    parser: Parser,
    meaning: Meaning,
    is_after_escape: bool,
}

impl Decoder {
    /// Takes in the bytes that came at `now`.
    pub fn feed(&mut self, bytes: &[u8], now: Instant) {
        self.note_silence(now);
        // Pasted text may hold a Ctrl-C, but one that comes alone was typed.
        self.meaning.paste_deadline =
            self.meaning.paste_deadline.filter(|_| bytes != [CTRL_C]).map(|_| now + WAIT_FOR_REST);
        for &byte in bytes {
            self.advance(byte, now);
        }
    }

    /// Gives up on whatever should have been finished by `now`.
    pub fn note_silence(&mut self, now: Instant) {
        let wait = if self.is_after_escape { WAIT_AFTER_ESCAPE } else { WAIT_FOR_REST };
        if self.meaning.begun.is_some_and(|begun| begun + wait <= now) {
            self.break_off();
        }
        self.meaning.paste_deadline.take_if(|deadline| *deadline <= now);
    }

    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.meaning.events)
    }

    fn advance(&mut self, byte: u8, now: Instant) {
        // No sequence that we ask for holds these bytes, so they count wherever they fall.
        match byte {
            ESCAPE => {
                self.break_off();
                (self.is_after_escape, self.meaning.begun) = (true, Some(now));
                self.parser.advance(&mut self.meaning, byte);
            }
            CTRL_C | CTRL_Z => {
                self.break_off();
                self.meaning.emit(Some(if byte == CTRL_C { Event::Interrupt } else { Event::Suspend }));
            }
            // The parser passes over these strings without a word.
            b'_' if self.is_after_escape => {
                (self.is_after_escape, self.meaning.tail) = (false, Some(Tail::Command(Vec::new())))
            }
            _ => {
                self.is_after_escape = false;
                match self.meaning.tail.take() {
                    Some(tail) => self.meaning.continue_tail(tail, byte),
                    None => self.parser.advance(&mut self.meaning, byte),
                }
            }
        }
    }

    /// Forgets an unfinished sequence. One that is only its first byte was the Esc key.
    fn break_off(&mut self) {
        let was_key = std::mem::take(&mut self.is_after_escape);
        let has_kitty = matches!(&self.meaning.tail, Some(Tail::Command(text)) if text.starts_with(b"G") && text.ends_with(b";OK"));
        self.meaning.emit(
            was_key.then(|| press(Key::Escape, false)).or(has_kitty.then_some(Event::Answer(Answer::Kitty))),
        );
        (self.parser, self.meaning.tail) = (Parser::default(), None);
    }
}

/// The end of a sequence that goes on where the standard grammar says that it is over.
enum Tail {
    /// One letter, after `ESC O`.
    Key,
    /// One letter, after the Linux console's `ESC [ [`.
    FunctionKey,
    /// Three bytes, after `ESC [ M`, from terminals that have only the oldest mouse reports.
    Mouse(Vec<u16>),
    /// The start of what comes between `ESC _` and the next escape.
    Command(Vec<u8>),
}

/// Makes events of whole sequences.
#[derive(Default)]
struct Meaning {
    events: Vec<Event>,
    /// When the unfinished sequence began.
    begun: Option<Instant>,
    tail: Option<Tail>,
    /// While text is being pasted, when to stop waiting for more.
    paste_deadline: Option<Instant>,
}

impl Meaning {
    /// Ends a sequence, which may have meant nothing.
    fn emit(&mut self, event: Option<Event>) {
        self.begun = None;
        self.events.extend(event.filter(|_| self.paste_deadline.is_none()));
    }

    fn continue_tail(&mut self, tail: Tail, byte: u8) {
        match tail {
            Tail::Key => self.emit(lettered_key(byte).map(|key| press(key, false))),
            Tail::FunctionKey => self.emit((byte == b'A').then(|| press(Key::HELP, false))),
            Tail::Command(mut text) => {
                text.extend((text.len() < 64).then_some(byte));
                self.tail = Some(Tail::Command(text));
            }
            Tail::Mouse(mut numbers) => {
                numbers.push(byte.saturating_sub(32).into());
                match numbers[..] {
                    [code, column, row] => self.emit(mouse(code, column, row, false)),
                    _ => self.tail = Some(Tail::Mouse(numbers)),
                }
            }
        }
    }
}

impl Perform for Meaning {
    fn print(&mut self, letter: char) {
        let key = if letter == '\x7f' { Key::Backspace } else { Key::typing(letter) };
        self.emit(Some(press(key, letter.is_uppercase())));
    }

    fn execute(&mut self, byte: u8) {
        let key = match byte {
            b'\t' => Key::Tab,
            b'\r' => Key::Enter,
            0x08 | 0x7f => Key::Backspace,
            CTRL_O => Key::Open,
            _ => return,
        };
        self.emit(Some(press(key, false)));
    }

    fn esc_dispatch(&mut self, _: &[u8], _: bool, last: u8) {
        if last == b'O' { self.tail = Some(Tail::Key) } else { self.emit(None) }
    }

    fn csi_dispatch(&mut self, params: &Params, marker: &[u8], _: bool, last: u8) {
        // What is left out counts as 0.
        let number = |field, part| {
            params.iter().nth(field).and_then(|parts: &[u16]| parts.get(part).copied()).unwrap_or(0)
        };
        let stroke_of = |key| stroke(key, number(1, 0), number(1, 1));
        let event = match (marker, number(0, 0), last) {
            ([], 0, b'M') => return self.tail = Some(Tail::Mouse(Vec::new())),
            ([], 0, b'[') => return self.tail = Some(Tail::FunctionKey),
            ([b'<'], code, b'M' | b'm') => mouse(code, number(1, 0), number(2, 0), last == b'm'),
            ([], 0, b'I' | b'O') => Some(Event::FocusChanged),
            ([], mark @ (200 | 201), b'~') => {
                self.paste_deadline = self.begun.filter(|_| mark == 200).map(|begun| begun + WAIT_FOR_REST);
                None
            }
            ([b'?'], _, b'c') => {
                let has_sixel = params.iter().skip(1).any(|parts| parts == [4]);
                Some(Event::Answer(Answer::Attributes { has_sixel }))
            }
            ([], 6, b't') => Some(Event::Answer(Answer::Cell(number(2, 0), number(1, 0)))),
            ([b'?'], 1, b'S') if number(1, 0) == 0 => Some(Event::Answer(Answer::SixelColours(number(2, 0)))),
            ([b'?'], 2, b'S') if number(1, 0) == 0 => {
                Some(Event::Answer(Answer::SixelSize(number(2, 0), number(3, 0))))
            }
            ([], 11, b'~') => stroke_of(Key::HELP),
            ([], _, b'u') => kitty_key([0, 1, 2].map(|part| number(0, part)), number(1, 0), number(1, 1)),
            ([], 0 | 1, letter) => lettered_key(letter).and_then(stroke_of),
            _ => None,
        };
        self.emit(event);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::terminal::event::{Gesture, Stroke};

    /// The events of pieces that come `gap` milliseconds apart, with silence after them.
    fn decode(pieces: &[&[u8]], gap: u64) -> Vec<Event> {
        let (mut decoder, mut now) = (Decoder::default(), Instant::now());
        for piece in pieces {
            decoder.feed(piece, now);
            now += Duration::from_millis(gap);
        }
        decoder.note_silence(now + WAIT_FOR_REST);
        decoder.take()
    }

    fn typed(letter: char) -> Event {
        press(Key::Char(letter), false)
    }

    #[test]
    fn a_sequence_means_the_same_wherever_it_is_cut() {
        let click = |gesture, shift| Some(Event::Mouse { gesture, cell: (59, 14), shift });
        let released = |key| Some(Event::Key { key, stroke: Stroke::Release, shift: false });
        for (text, event) in [
            ("\x1b[<0;60;15M", click(Gesture::LeftDown, false)),
            ("\x1b[<6;60;15m", click(Gesture::Up, true)),
            ("\x1b[M`\\/", click(Gesture::Wheel(1.0), false)),
            ("\x1b[1;2A", Some(press(Key::Up, true))),
            ("\x1bOD", Some(press(Key::Left, false))),
            ("\x1b[[A", Some(typed('h'))),
            ("\x1b[[B", None),
            ("ц", Some(typed('w'))),
            ("\x1b[61:43;2u", Some(press(Key::Char('+'), true))),
            ("\x1b[57401u", Some(typed('2'))),
            ("\x1b[119;5:3u", released(Key::Char('w'))),
            ("\x1b[1;1:3C", released(Key::Right)),
            ("\x1b[1089::99;5u", Some(Event::Interrupt)),
            ("\x1b[122;5u", Some(Event::Suspend)),
            ("\x1b[27u", Some(press(Key::Escape, false))),
            ("\x1b[9;3u", None),
            ("\x1b[O", Some(Event::FocusChanged)),
            ("\x1b[200~p\x1b\x1b[A\x03 2\x1b[201~", None),
            ("\x1b]11;rgb:1111/2222/3333\x1b\\", None),
            ("\x1b[?62;4c", Some(Event::Answer(Answer::Attributes { has_sixel: true }))),
            ("\x1b[?4;6c", Some(Event::Answer(Answer::Attributes { has_sixel: false }))),
            ("\x1b_Gi=31;OK\x1b\\", Some(Event::Answer(Answer::Kitty))),
            ("\x1b_Gi=31;ENOTSUPPORTED:no\x1b\\", None),
            ("\x1b[6;17;8t", Some(Event::Answer(Answer::Cell(8, 17)))),
            ("\x1b[?2;3;0S", None),
            ("\x1b[111;5u", Some(press(Key::Open, false))),
            ("\x7f", Some(press(Key::Backspace, false))),
        ] {
            let bytes = [text.as_bytes(), b"x"].concat();
            let expected: Vec<_> = event.into_iter().chain([typed('x')]).collect();
            for cut in 0..bytes.len() {
                assert_eq!(decode(&[&bytes[..cut], &bytes[cut..]], 100), expected, "{text:?} cut at {cut}");
            }
        }
    }

    #[test]
    fn nothing_unfinished_outlasts_silence_or_ctrl_c() {
        for start in [&b"\x1b["[..], b"\x1b[<0;6", b"\x1bO", b"\x1b[M ", b"\x1b]1", b"\x1bP", b"\x1b[200~a"] {
            assert_eq!(decode(&[start, b"2"], 1000), [typed('2')]);
            assert_eq!(decode(&[start, b"\x03"], 1), [Event::Interrupt]);
        }
    }

    #[test]
    fn escape_is_a_key_only_when_no_sequence_goes_on_from_it() {
        let escape = press(Key::Escape, false);
        assert_eq!(decode(&[b"\x1b"], 0), [escape]);
        assert_eq!(decode(&[b"\x1b\x1b[A"], 0), [escape, press(Key::Up, false)]);
        assert_eq!(decode(&[b"\x1b", b"w"], 300), [escape, typed('w')]);
        assert_eq!(decode(&[b"\x1bw"], 0), []);
    }
}
