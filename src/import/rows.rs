//! Lines of numbers, which all cores parse a little ahead of their reader.

use std::ops::Range;

use rayon::prelude::*;

use super::{sections, text};

/// Goes through the lines of a text that are neither blank nor comments.
pub(super) struct Rows<'a> {
    text: &'a [u8],
    unparsed: std::vec::IntoIter<Range<usize>>,
    parsed: std::vec::IntoIter<Section>,
    section: Section,
    /// The number of the section's first line.
    first_line: usize,
    next_row: usize,
    /// Which of the section's numbers the present row has.
    span: Range<usize>,
}

#[derive(Default)]
struct Section {
    numbers: Vec<f64>,
    /// Each row's line within the section, and where its numbers end.
    rows: Vec<(usize, usize)>,
    lines: usize,
}

impl<'a> Rows<'a> {
    /// Starts before the first row.
    pub fn new(text: &'a [u8], first_line: usize) -> Self {
        let (parsed, section, next_row, span) = Default::default();
        let unparsed = sections::cut(text, sections::next_line).into_iter();
        Self { text, unparsed, parsed, section, first_line, next_row, span }
    }

    /// How many rows a text has, without parsing them.
    pub fn count(text: &[u8]) -> usize {
        let count = |span| text::lines(&text[span]).filter(|line| is_row(line)).count();
        sections::cut(text, sections::next_line).into_par_iter().map(count).sum()
    }

    /// Moves on to the next row, if there is one, and gives its line's number.
    #[inline]
    pub fn advance(&mut self) -> Option<usize> {
        while self.next_row == self.section.rows.len() {
            self.next_section()?;
        }
        let (line, end) = self.section.rows[self.next_row];
        (self.span, self.next_row) = (self.span.end..end, self.next_row + 1);
        Some(self.first_line + line)
    }

    /// The present row. NaN stands for a word that is no number.
    #[inline]
    pub fn numbers(&self) -> &[f64] {
        &self.section.numbers[self.span.clone()]
    }

    fn next_section(&mut self) -> Option<()> {
        self.first_line += std::mem::take(&mut self.section).lines;
        (self.next_row, self.span) = (0, 0..0);
        if self.parsed.len() == 0 {
            let batch: Vec<_> = self.unparsed.by_ref().take(4 * rayon::current_num_threads()).collect();
            let parsed: Vec<_> = batch.into_par_iter().map(|span| parse(&self.text[span])).collect();
            self.parsed = parsed.into_iter();
        }
        self.parsed.next().map(|section| self.section = section)
    }
}

fn parse(text: &[u8]) -> Section {
    let mut section = Section::default();
    for line in text::lines(text) {
        if is_row(line) {
            section.numbers.extend(text::numbers(line));
            section.rows.push((section.lines, section.numbers.len()));
        }
        section.lines += 1;
    }
    section
}

#[inline]
fn is_row(line: &[u8]) -> bool {
    let line = text::trim_start(line);
    !(line.is_empty() || line.starts_with(b"#") || line.starts_with(b"comment"))
}
