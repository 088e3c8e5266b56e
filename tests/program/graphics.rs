//! Real pixels, in a pseudo-terminal that says that it has them.

use std::io::{Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{Rgba, RgbaImage};

use crate::pty::{Occupant, Terminal};
use crate::support::*;

const KITTY: &str = "\x1b_Gi=31;OK\x1b\\\x1b[6;12;5t\x1b[?62c";
const SIXEL: &str = "\x1b[6;12;5t\x1b[?1;0;256S\x1b[?2;0;500;1000S\x1b[?63;4c";

/// All that the program writes. Each request for a receipt is answered, and the second with Ctrl-C too.
fn converse(folder: &Folder, arguments: &str, answer: &str) -> String {
    let (mut program, master, _) = Occupant::start(folder.command(arguments));
    let (mut reader, mut writer) = (master.try_clone_reader().unwrap(), master.take_writer().unwrap());
    let answer = answer.to_owned();
    let heard = std::thread::spawn(move || {
        let (mut heard, mut bytes, mut answered) = (String::new(), [0; 1 << 16], 0);
        while let Ok(count @ 1..) = reader.read(&mut bytes) {
            heard += &String::from_utf8_lossy(&bytes[..count]);
            while answered < heard.matches("\x1b[c").count() {
                write!(writer, "{}{answer}", if answered == 1 { "\x03" } else { "" }).unwrap();
                answered += 1;
            }
        }
        heard
    });
    assert_eq!(program.exit_code(), 0);
    heard.join().unwrap()
}

fn from_kitty(codes: &str) -> RgbaImage {
    let mut png = Vec::new();
    for chunk in codes[codes.find("\x1b_Ga=T").unwrap()..].split("\x1b\\") {
        let (keys, payload) = chunk.split_once(';').unwrap();
        assert!(payload.len() <= 4096);
        png.extend(BASE64_STANDARD.decode(payload).unwrap());
        if keys.ends_with("m=0") {
            break;
        }
    }
    decode(&png)
}

fn from_sixel(codes: &str) -> RgbaImage {
    let mut rest = codes.split_once("\x1bP0;1q").unwrap().1.split_once('\x1b').unwrap().0;
    let (mut picture, mut palette) = (RgbaImage::default(), [Rgba([0; 4]); 256]);
    let (mut x, mut top, mut colour, mut repeats) = (0, 0, 0, 1);
    while let Some(letter) = rest.bytes().next() {
        let (digits, after) =
            rest[1..].split_at(rest[1..].find(|c: char| !c.is_ascii_digit() && c != ';').unwrap_or(0));
        let numbers: Vec<u32> = digits.split(';').filter_map(|number| number.parse().ok()).collect();
        match (letter, &numbers[..]) {
            (b'"', &[1, 1, width, height]) => picture = RgbaImage::new(width, height),
            (b'#', &[index, 2, r, g, b]) => {
                palette[index as usize] = Rgba([r, g, b, 100].map(|part| (part * 255 / 100) as u8))
            }
            (b'#', &[index]) => colour = index as usize,
            (b'!', &[count]) => repeats = count,
            (b'$', []) => x = 0,
            (b'-', []) => (x, top) = (0, top + 6),
            (b'?'..=b'~', []) => {
                for _ in 0..std::mem::replace(&mut repeats, 1) {
                    (0..6)
                        .filter(|row| (letter - b'?') >> row & 1 == 1)
                        .for_each(|row| picture[(x, top + row)] = palette[colour]);
                    x += 1;
                }
            }
            _ => panic!("{} is not sixel", &rest[..10]),
        }
        rest = after;
    }
    picture
}

#[test]
fn render_prints_the_picture_in_whatever_the_terminal_has() {
    let folder = Folder::new();
    let (command, expected) = ("render pyramids --size 300x200", folder.picture("pyramids --size 300x200"));
    assert_eq!(from_kitty(&converse(&folder, command, KITTY)), expected);
    let sixel = from_sixel(&converse(&folder, command, SIXEL));
    assert!(sixel.iter().zip(expected.iter()).filter(|(a, b)| a.abs_diff(**b) > 12).count() < 1000);
    let blocks = converse(&folder, command, "\x1b[?62;22c");
    assert!(blocks.contains('▀') && blocks.lines().count() == 27 && !blocks.contains("a=T"));

    let mut plain = folder.command(command);
    plain.env("NO_COLOR", "1");
    let mut terminal = Terminal::start(plain);
    terminal.wait_for("####");
    terminal.assert_exits_and_restores(0);
    assert_refuses(folder.command(command), 2, "-o");
}

#[test]
fn the_interactive_picture_fills_its_cells_and_waits_for_each_receipt() {
    let folder = Folder::new();
    let codes = converse(&folder, "--terminal cube", KITTY);
    assert_eq!((from_kitty(&codes).dimensions(), codes.matches("a=T").count()), ((120 * 5, 29 * 12), 1));
    assert_eq!(from_sixel(&converse(&folder, "--terminal cube", SIXEL)).dimensions(), (500, 29 * 12));
}
