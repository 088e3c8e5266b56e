//! XPM pictures: XPM3, which is C source, and XPM2 and MLX42's XPM42, which are the same strings, one a line.
//!
//! As in libXpm, only the strings count, whatever C surrounds them, and a backslash escapes nothing.

use std::sync::LazyLock;

use foldhash::HashMap;
use image::RgbaImage;
use memchr::{memchr, memchr2, memmem};

use super::error::Cause;
use super::text;

const MAX_COLOURS: u32 = 1 << 24;
/// What a colour's values are for, best first: colour, two depths of grey, monochrome, and a symbol.
const VISUALS: [&[u8]; 5] = [b"c", b"g", b"g4", b"m", b"s"];

/// A picture of which only the size has been read.
pub(super) struct Xpm<'a> {
    pub size: (u32, u32),
    colours: u32,
    code_len: usize,
    strings: Box<dyn Iterator<Item = &'a [u8]> + 'a>,
}

impl<'a> Xpm<'a> {
    /// `None` unless the bytes start as an XPM file may. Games do not ask for its `/* XPM */`.
    pub fn open(bytes: &'a [u8]) -> Option<Result<Self, Cause>> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        let starts = |marks: &[&str]| marks.iter().any(|mark| bytes.starts_with(mark.as_bytes()));
        let mut strings: Box<dyn Iterator<Item = _>> = if starts(&["! XPM2", "!XPM42"]) {
            Box::new(text::lines(bytes).skip_while(|line| line.starts_with(b"!")))
        } else {
            starts(&["/*", "//", "static "]).then(|| Box::new(c_strings(bytes)))?
        };
        let values = text::words(strings.next().unwrap_or_default());
        let values = values.take(4).map_while(|word| str::from_utf8(word).ok()?.parse().ok());
        Some(match values.collect::<Vec<u32>>()[..] {
            [width, height, colours @ ..=MAX_COLOURS, code_len @ (1..)] => {
                Ok(Self { size: (width, height), colours, code_len: code_len as usize, strings })
            }
            [_, _, _, (1..)] => Err(damaged(format_args!("it has over {MAX_COLOURS} colours, the limit"))),
            _ => Err(damaged(format_args!("it does not start with its size"))),
        })
    }

    pub fn decode(self) -> Result<RgbaImage, Cause> {
        let Self { size: (width, height), colours, code_len, mut strings } = self;
        let mut palette = HashMap::default();
        for number in 1..=colours {
            let entry = strings.next().and_then(|entry| entry.split_at_checked(code_len));
            let (code, colour) = (entry.and_then(|(code, values)| Some((code, best_colour(values)?))))
                .ok_or_else(|| damaged(format_args!("entry {number} is missing or an unknown colour")))?;
            palette.insert(code, colour);
        }
        let mut texels = Vec::new();
        for number in 1..=height {
            let codes = strings.next().unwrap_or_default().chunks_exact(code_len).take(width as usize);
            texels.extend(codes.map_while(|code| palette.get(code).copied()));
            if texels.len() < number as usize * width as usize {
                return Err(damaged(format_args!("row {number} is cut short or has an undefined pixel")));
            }
        }
        Ok(RgbaImage::from_raw(width, height, texels.into_flattened()).expect("every row is whole"))
    }
}

fn damaged(how: std::fmt::Arguments) -> Cause {
    format!("the XPM picture cannot be read ({how}); save it again").into()
}

/// What stands in quotes, outside comments.
fn c_strings(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        loop {
            rest = match &rest[memchr2(b'"', b'/', rest)?..] {
                [b'"', quoted @ ..] => {
                    let end = memchr(b'"', quoted)?;
                    rest = &quoted[end + 1..];
                    return Some(&quoted[..end]);
                }
                [b'/', b'*', comment @ ..] => &comment[memmem::find(comment, b"*/")? + 2..],
                [b'/', b'/', comment @ ..] => text::split_line(comment).1,
                slash => &slash[1..],
            };
        }
    })
}

/// Chooses among values such as `s sky m white c light blue`. XPM42 gives one, with no visual before it.
fn best_colour(entry: &[u8]) -> Option<[u8; 4]> {
    let (mut values, mut visual, mut awaits_value) = (VISUALS.map(|_| Vec::new()), 0, false);
    for word in text::words(entry) {
        let next = VISUALS.iter().position(|&name| name == word).filter(|_| !awaits_value);
        awaits_value = next.is_some();
        match next {
            Some(next) => visual = next,
            None => values[visual].extend(word.iter().map(u8::to_ascii_lowercase)),
        }
    }
    colour(str::from_utf8(values.iter().find(|value| !value.is_empty())?).ok()?)
}

/// Hexadecimal digits or an X11 name, in lower case and without spaces.
fn colour(value: &str) -> Option<[u8; 4]> {
    static NAMED: LazyLock<HashMap<String, [u8; 4]>> = LazyLock::new(|| {
        let x11 = color_maps::x::X_MAP.iter().map(|(&name, &(r, g, b))| (name, [r, g, b, 255]));
        // ImageMagick writes a few names that X11 lacks.
        let others = [
            ("none", [0; 4]),
            ("transparent", [0; 4]),
            ("opaque", [0, 0, 0, 255]),
            ("mediumforestgreen", [50, 129, 75, 255]),
            ("mediumgoldenrod", [209, 193, 102, 255]),
        ];
        x11.chain(others).map(|(name, colour)| (name.replace(' ', "").to_lowercase(), colour)).collect()
    });
    let Some(digits) = value.strip_prefix('#') else { return NAMED.get(value).copied() };
    let channel_len = match digits.len() {
        3 | 6 | 9 | 12 => digits.len() / 3,
        8 | 16 => digits.len() / 4,
        _ => return None,
    };
    let (mut colour, most) = ([255; 4], (1 << (4 * channel_len)) - 1);
    for (channel, digits) in colour.iter_mut().zip(digits.as_bytes().chunks(channel_len)) {
        let level = u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
        *channel = ((level * 255 + most / 2) / most) as u8;
    }
    Some(colour)
}
