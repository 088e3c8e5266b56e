//! Tidying `v`, `vt` and `vn` statements into the forms that tobj reads.

use std::io::Write;

use super::statement::without_comment;
use super::survey::{NORMAL, POSITION, UV};
use crate::import::{limits, text};

/// On average, with its spaces. A longer stretch is not worth counting.
const LONGEST_WORD: usize = 32;

/// A small OBJ text in the making.
#[derive(Default)]
pub(super) struct Tidy {
    text: Vec<u8>,
    counts: [usize; 3],
    /// Where each position that has no colour ends. tobj wants colours on all or on none.
    uncoloured: Vec<usize>,
}

impl Tidy {
    /// Adds a statement with these arguments, and says whether they were usable. If not, it is zero.
    #[inline]
    pub fn add(&mut self, attribute: usize, arguments: &[u8]) -> bool {
        let out = &mut self.text;
        match attribute {
            POSITION => out.extend(b"v "),
            UV => out.extend(b"vt "),
            _ => out.extend(b"vn "),
        }
        let count = match (attribute, count_plain_numbers(arguments)) {
            (POSITION, Some(count @ (3 | 6))) | (UV, Some(count @ 2..)) | (NORMAL, Some(count @ 3..)) => {
                out.extend(arguments);
                count
            }
            _ => rewrite(attribute, arguments, out),
        };
        if count == 0 {
            out.extend(b"0 0 0");
        }
        if attribute == POSITION && count < 6 {
            self.uncoloured.push(out.len());
        }
        out.push(b'\n');
        self.counts[attribute] += 1;
        count > 0
    }

    /// Adds a stretch of the file as it stands, if it has no more words than the `count` statements in it need,
    /// and says whether it did. If a word is not a sound number, that shows once tobj has read it.
    pub fn add_stretch(&mut self, attribute: usize, stretch: &[u8], count: usize) -> bool {
        let least = count * if attribute == UV { 3 } else { 4 };
        let is_bare = stretch.len() < LONGEST_WORD * least && count_words(stretch) == least;
        if is_bare {
            self.text.extend(stretch);
            self.text.push(b'\n');
            self.counts[attribute] += count;
        }
        is_bare
    }

    /// The statements, and one face that uses each in turn, since tobj gives only what is used.
    pub fn into_text(mut self) -> Vec<u8> {
        if self.counts[POSITION] == 0 {
            self.add(POSITION, b"0 0 0");
        }
        let is_mixed = (1..self.counts[POSITION]).contains(&self.uncoloured.len());
        let mut text = if is_mixed { self.coloured() } else { self.text };
        let fields = &self.counts[..=self.counts.iter().rposition(|&count| count > 0).unwrap_or(0)];
        let mut digits = itoa::Buffer::new();
        text.push(b'f');
        for index in 1..=self.counts.into_iter().fold(0, usize::max) {
            let digits = digits.format(index).as_bytes();
            for (attribute, &count) in fields.iter().enumerate() {
                text.push(if attribute == POSITION { b' ' } else { b'/' });
                match count {
                    0 => {}
                    _ if count < index => text.push(b'1'),
                    _ => digits.iter().for_each(|&digit| text.push(digit)),
                }
            }
        }
        text
    }

    /// The statements, with NaN for the colours that are missing.
    fn coloured(&self) -> Vec<u8> {
        let (mut text, mut copied) = (Vec::new(), 0);
        for &end in &self.uncoloured {
            text.extend(&self.text[std::mem::replace(&mut copied, end)..end]);
            text.extend(b" nan nan nan");
        }
        text.extend(&self.text[copied..]);
        text
    }
}

/// What is not ASCII parts words, since tobj may take it for a space.
fn count_words(text: &[u8]) -> usize {
    let is_word = |byte: u8| byte.cast_signed() > b' '.cast_signed();
    // Sums that fit in a byte are taken many at a time.
    let ends = |(bytes, next): (&[u8], &[u8])| {
        usize::from(
            bytes
                .iter()
                .zip(next)
                .fold(0u8, |sum, (&byte, &next)| sum + u8::from(is_word(byte) & !is_word(next))),
        )
    };
    let inside: usize = text.chunks(256).zip(text.get(1..).unwrap_or_default().chunks(256)).map(ends).sum();
    inside + usize::from(text.last().is_some_and(|&last| is_word(last)))
}

/// How many plain numbers within the limit there are, if that is all. Most files have only such lines.
#[inline]
fn count_plain_numbers(arguments: &[u8]) -> Option<usize> {
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (mut rest, mut count) = (arguments, 0);
    loop {
        rest = rest.strip_prefix(b"-").unwrap_or(rest);
        let whole = digits(rest);
        if !(1..=15).contains(&whole) {
            return None;
        }
        rest = &rest[whole..];
        if let Some(fraction) = rest.strip_prefix(b".") {
            rest = &fraction[digits(fraction)..];
        }
        if let [b'e' | b'E', sign @ (b'-' | b'+'), power @ ..] = rest {
            let (power, more) = power.split_at(digits(power));
            let is_small =
                *sign == b'-' || whole == 1 && power.iter().rev().skip(1).all(|&digit| digit == b'0');
            rest = (is_small && !power.is_empty()).then_some(more)?;
        }
        count += 1;
        match rest {
            [] => return Some(count),
            [b' ' | b'\t', more @ ..] => rest = more.trim_ascii_start(),
            _ => return None,
        }
    }
}

/// Writes the numbers that matter, and returns how many: none if there are too few.
#[cold]
fn rewrite(attribute: usize, arguments: &[u8], out: &mut Vec<u8>) -> usize {
    let words = text::words(without_comment(arguments)).map(|word| word.strip_suffix(b",").unwrap_or(word));
    let mut numbers: Vec<f64> = words
        .map_while(text::number)
        .take_while(|number| number.abs() <= limits::COORDINATE)
        .take(6)
        .collect();
    let count = match (attribute, numbers.len()) {
        (UV, 1..) => 2,
        (POSITION, 6) => 6,
        // A fourth number is a weight for curves, which faces ignore.
        (_, 3..) => 3,
        _ => 0,
    };
    numbers.resize(count, 0.0);
    for number in numbers {
        write!(out, "{number:e} ").expect("writing to memory cannot fail");
    }
    count
}
