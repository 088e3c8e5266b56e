//! Tidying `v`, `vt` and `vn` statements into the forms that tobj reads.

use std::io::Write;

use super::statement::without_comment;
use super::survey::{NORMAL, POSITION, UV};
use crate::import::{limits, text};

/// Tidy statements for the vertices of one piece.
#[derive(Default)]
pub(super) struct Vertices {
    /// tobj wants colours on every position or on none, so these are kept apart until the end.
    positions: Vec<u8>,
    /// Where each position that has no colour ends.
    uncoloured: Vec<usize>,
    has_colours: bool,
    others: Vec<u8>,
}

impl Vertices {
    /// Adds a statement with these arguments, and says whether they were usable.
    /// An unusable uv or normal is added as zero, and an unusable position is not added.
    pub fn add(&mut self, attribute: usize, arguments: &[u8]) -> bool {
        let (keyword, out): (&[u8], _) = match attribute {
            POSITION => (b"v ", &mut self.positions),
            UV => (b"vt ", &mut self.others),
            _ => (b"vn ", &mut self.others),
        };
        let start = out.len();
        out.extend(keyword);
        let count = match (attribute, count_plain_numbers(arguments)) {
            (POSITION, Some(count @ (3 | 6))) | (UV, Some(count @ 2..)) | (NORMAL, Some(count @ 3..)) => {
                out.extend(arguments);
                count
            }
            _ => rewrite(attribute, arguments, out),
        };
        match (attribute, count) {
            (POSITION, 0) => {
                out.truncate(start);
                return false;
            }
            (POSITION, 3) => self.uncoloured.push(out.len()),
            (POSITION, _) => self.has_colours = true,
            (_, 0) => out.extend(b"0 0 0"),
            _ => {}
        }
        out.push(b'\n');
        count > 0
    }

    /// The statements. If only some positions have colours, the rest get NaN.
    pub fn into_text(self) -> Vec<u8> {
        let mut text = self.others;
        let mut copied = 0;
        for &end in self.uncoloured.iter().filter(|_| self.has_colours) {
            text.extend(&self.positions[copied..end]);
            text.extend(b" nan nan nan");
            copied = end;
        }
        text.extend(&self.positions[copied..]);
        text
    }
}

/// How many short, plain decimals there are, if there is nothing else. Most files have only such lines.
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
        count += 1;
        match rest {
            [] => return Some(count),
            [b' ' | b'\t', more @ ..] => rest = more.trim_ascii_start(),
            _ => return None,
        }
    }
}

/// Writes the numbers that matter, and returns how many: none if there are too few.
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
