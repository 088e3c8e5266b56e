//! Lines of numbers, which all cores parse a little ahead of their reader.

use std::ops::Range;

use rayon::prelude::*;

use super::{sections, text};

/// Goes through the lines of a text that are neither blank nor comments.
pub(super) struct Rows<'a> {
    text: &'a [u8],
    unparsed: std::vec::IntoIter<Range<usize>>,
    /// Parsed together, each time into the same memory, and which of them are yet to be read.
    batch: Vec<Section>,
    waiting: Range<usize>,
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
        let (batch, waiting, section, next_row, span) = Default::default();
        let unparsed = sections::cut(text, sections::next_line).into_iter();
        Self { text, unparsed, batch, waiting, section, first_line, next_row, span }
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
        self.first_line += self.section.lines;
        self.section.clear();
        (self.next_row, self.span) = (0, 0..0);
        if self.waiting.is_empty() {
            let spans: Vec<_> = self.unparsed.by_ref().take(4 * rayon::current_num_threads()).collect();
            self.batch.resize_with(spans.len(), Section::default);
            self.waiting = 0..spans.len();
            self.batch.par_iter_mut().zip(spans).for_each(|(section, span)| section.parse(&self.text[span]));
        }
        self.waiting.next().map(|next| std::mem::swap(&mut self.section, &mut self.batch[next]))
    }
}

impl Section {
    fn clear(&mut self) {
        self.numbers.clear();
        self.rows.clear();
        self.lines = 0;
    }

    fn parse(&mut self, text: &[u8]) {
        // Lists that lay side by side with another thread's would share a cache line.
        let mut own = std::mem::take(self);
        for line in text::lines(text) {
            if is_row(line) {
                own.numbers.extend(text::numbers(line));
                own.rows.push((own.lines, own.numbers.len()));
            }
            own.lines += 1;
        }
        *self = own;
    }
}

#[inline]
fn is_row(line: &[u8]) -> bool {
    let line = text::trim_start(line);
    !(line.is_empty() || line.starts_with(b"#") || line.starts_with(b"comment"))
}
