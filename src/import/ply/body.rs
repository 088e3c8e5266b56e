//! The numbers that follow a PLY file's header, whatever their encoding.

use super::header::{Encoding, Header, Number};
use crate::import::rows::Rows;

pub(super) trait Body {
    /// Moves on to a row, and says whether there is one.
    fn start_row(&mut self) -> bool;

    /// The line on which the row starts, if there are lines.
    fn line(&self) -> Option<usize> {
        None
    }

    /// The row's next value, if it has one.
    fn value(&mut self, number: Number) -> Option<f64>;
}

pub(super) struct Binary<'a>(pub &'a [u8], pub Encoding);

impl Body for Binary<'_> {
    fn start_row(&mut self) -> bool {
        !self.0.is_empty()
    }

    #[inline(always)]
    fn value(&mut self, number: Number) -> Option<f64> {
        let (Number::Signed(size) | Number::Unsigned(size) | Number::Float(size)) = number;
        let padded = || std::array::from_fn(|at| self.0.get(at).copied().unwrap_or(0));
        let (bytes, spare) = (self.0.first_chunk().copied().unwrap_or_else(padded), 64 - 8 * size);
        self.0 = std::mem::take(&mut self.0).get(size..)?;
        // With its bits at the top of a word, one shift down widens a number of any size.
        let on_top = if self.1 == Encoding::BigEndian {
            u64::from_be_bytes(bytes)
        } else {
            u64::from_le_bytes(bytes) << spare
        };
        Some(match number {
            Number::Signed(_) => (on_top as i64 >> spare) as f64,
            Number::Unsigned(_) => (on_top >> spare) as f64,
            Number::Float(4) => f32::from_bits((on_top >> spare) as u32).into(),
            Number::Float(_) => f64::from_bits(on_top),
        })
    }
}

/// What is not a number is NaN.
pub(super) struct Text<'a> {
    lines: Rows<'a>,
    /// Whether a row ends with its line. If not, rows are wrapped or run together.
    is_row_a_line: bool,
    /// The number of the line that is being read, and of the one on which its row started.
    present: Option<usize>,
    line: Option<usize>,
    /// How many of the present line's numbers have been read.
    taken: usize,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a [u8], header: &Header) -> Self {
        let start = |is_row_a_line| Self {
            lines: Rows::new(text, header.lines + 1),
            is_row_a_line,
            present: None,
            taken: 0,
            line: None,
        };
        let rows = header.elements.iter().fold(0, |rows: usize, element| rows.saturating_add(element.count));
        start(rows == Rows::count(text) || !start(false).fills_exactly(header))
    }

    /// Whether the elements take all the values, and no more.
    fn fills_exactly(mut self, header: &Header) -> bool {
        let elements = header.elements.iter().filter(|element| !element.properties.is_empty());
        let mut properties =
            elements.flat_map(|element| (0..element.count).flat_map(|_| &element.properties));
        let is_enough = properties.all(|property| {
            let items =
                self.value(property.number).map(|first| property.length.map_or(0, |_| first as usize));
            items.is_some_and(|items| (0..items).all(|_| self.value(property.number).is_some()))
        });
        is_enough && !self.start_row()
    }

    #[inline]
    fn next_line(&mut self) {
        (self.present, self.taken) = (self.lines.advance(), 0);
    }
}

impl Body for Text<'_> {
    fn start_row(&mut self) -> bool {
        if self.is_row_a_line || self.taken == self.lines.numbers().len() {
            self.next_line();
        }
        self.line = self.present;
        self.line.is_some()
    }

    fn line(&self) -> Option<usize> {
        self.line
    }

    #[inline(always)]
    fn value(&mut self, _: Number) -> Option<f64> {
        if !self.is_row_a_line && self.taken == self.lines.numbers().len() {
            self.next_line();
        }
        let value = *self.lines.numbers().get(self.taken)?;
        self.taken += 1;
        Some(value)
    }
}
