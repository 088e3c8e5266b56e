//! Text in any encoding, with any line ends.

use rayon::prelude::*;

/// Turns UTF-16 with a byte-order mark into UTF-8, drops any such mark, and leaves other bytes alone.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Vec<u8> {
    let unit = match bytes[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        [0xef, 0xbb, 0xbf, ..] => {
            bytes.drain(..3);
            return bytes;
        }
        _ => return bytes,
    };
    let characters = char::decode_utf16(bytes[2..].as_chunks().0.iter().map(|&pair| unit(pair)));
    characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect::<String>().into()
}

/// Makes plain spaces of the no-break, thin and zero-width ones that word processors and web pages leave.
pub(super) fn with_plain_spaces(mut text: Vec<u8>) -> Vec<u8> {
    const STRETCH: usize = 1 << 20;
    let first = text.par_chunks(STRETCH).position_first(|stretch| !stretch.is_ascii());
    let mut next = first.map_or(text.len(), |first| first * STRETCH);
    while let Some(at) = memchr::memchr3(0xa0, 0xe2, 0xef, &text[next..]).map(|found| next + found) {
        let space = match (&text[..at], &text[at..]) {
            (_, [0xe2, 0x80, 0x80..=0x8b | 0xaf, ..] | [0xef, 0xbb, 0xbf, ..]) => at..at + 3,
            ([.., 0xc2], [0xa0, ..]) => at - 1..at + 1,
            // After any other high byte, it is part of a letter.
            ([] | [.., ..0x80], [0xa0, ..]) => at..at + 1,
            _ => at..at,
        };
        text[space].fill(b' ');
        next = at + 1;
    }
    text
}

/// Bytes that are not UTF-8 become Latin-1, so that names which differ in them stay different.
pub(crate) fn to_string(bytes: &[u8]) -> String {
    let pieces = bytes.utf8_chunks();
    pieces
        .flat_map(|piece| piece.valid().chars().chain(piece.invalid().iter().map(|&b| char::from(b))))
        .collect()
}

/// Splits off the first line, which ends in LF, CRLF or CR.
#[inline]
pub(crate) fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let Some(end) = memchr::memchr2(b'\n', b'\r', text) else { return (text, &[]) };
    let ending = if text[end..].starts_with(b"\r\n") { 2 } else { 1 };
    (&text[..end], &text[end + ending..])
}

/// Every line, without its ending.
pub(crate) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (line, rest) = (!text.is_empty()).then(|| split_line(text))?;
        text = rest;
        Some(line)
    })
}

/// The number of the line that an offset lies in.
pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    lines(&text[..text.len().min(offset + 1)]).count()
}

/// Where a slice of a text starts in it.
pub(super) fn offset_of(part: &[u8], text: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Whether there are NULs near the start, as in nearly every binary file and no decoded text.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0]) || trim(bytes).iter().take(512).any(|&byte| byte == 0)
}

/// White space, and the NULs and Ctrl-Zs that some programs pad a file with.
#[inline]
pub(super) fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

#[inline]
pub(super) fn trim_start(text: &[u8]) -> &[u8] {
    &text[text.iter().position(|&byte| !is_blank(byte)).unwrap_or(text.len())..]
}

#[inline]
pub(super) fn trim(text: &[u8]) -> &[u8] {
    let text = trim_start(text);
    &text[..text.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1)]
}

#[inline]
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_blank(byte)).filter(|word| !word.is_empty())
}

/// The first word, and all that follows it but for the blanks at its start.
#[inline]
pub(super) fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = trim_start(text);
    let (word, rest) = text.split_at(text.iter().position(|&byte| is_blank(byte)).unwrap_or(text.len()));
    (word, trim_start(rest))
}

/// A finite number, with a decimal point or comma, a hyphen or a minus sign, and perhaps a comma after it.
#[inline]
pub(super) fn number(word: &[u8]) -> Option<f64> {
    #[cold]
    fn respelled(word: &[u8]) -> Option<f64> {
        let word = str::from_utf8(word.strip_suffix(b",").unwrap_or(word)).ok()?;
        word.replace(',', ".").replace('\u{2212}', "-").parse().ok()
    }
    fast_float2::parse(word).ok().or_else(|| respelled(word)).filter(|number| number.is_finite())
}

/// Takes the next word as a [`number`], or as NaN if it is none. There is no next word once a comment starts.
#[inline]
pub(super) fn take_number(text: &mut &[u8]) -> Option<f64> {
    #[cold]
    fn odd(text: &[u8]) -> Option<(f64, usize)> {
        // Microsoft's C prints `1.#INF` and the like, in which no comment starts.
        let is_microsoft_s = |at: usize| {
            text[..at].ends_with(b".")
                && ["#INF", "#IND", "#QNAN", "#SNAN"]
                    .iter()
                    .any(|word| text[at..].starts_with(word.as_bytes()))
        };
        let ends = |&at: &usize| is_blank(text[at]) || text[at] == b'#' && !is_microsoft_s(at);
        let len = (0..text.len()).find(ends).unwrap_or(text.len());
        (len > 0).then(|| (number(&text[..len]).unwrap_or(f64::NAN), len))
    }
    *text = Some(trim_start(text)).filter(|rest| !rest.is_empty())?;
    let is_plain = |&(number, len): &(f64, usize)| {
        number.is_finite() && text.get(len).is_none_or(|&byte| is_blank(byte))
    };
    let (number, len) = fast_float2::parse_partial(*text).ok().filter(is_plain).or_else(|| odd(text))?;
    *text = &text[len..];
    Some(number)
}

/// Each word of a line, as [`take_number`] gives it.
#[inline]
pub(super) fn numbers(mut line: &[u8]) -> impl Iterator<Item = f64> {
    std::iter::from_fn(move || take_number(&mut line))
}

/// Makes text from a file safe to show: control codes and the marks that reorder text are spelled out.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}
