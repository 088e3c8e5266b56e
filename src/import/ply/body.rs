//! The numbers that follow a PLY file's header, whatever their encoding.

use rayon::prelude::*;

use super::header::{Encoding, Header, Number};
use crate::import::text;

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

/// Text, parsed beforehand. What is not a number is NaN.
#[derive(Default)]
pub(super) struct Text {
    values: Vec<f64>,
    /// Each line that has values: its number, and where they end.
    lines: Vec<(usize, usize)>,
    /// Whether a row ends with its line. If not, rows are wrapped or run together.
    is_row_a_line: bool,
    next_line: usize,
    next_value: usize,
    row_end: usize,
}

impl Text {
    pub fn new(text: &[u8], header: &Header) -> Self {
        let is_data =
            |line: &[u8]| !(line.is_empty() || line.starts_with(b"#") || line.starts_with(b"comment"));
        let lines: Vec<_> = text::lines(text)
            .map(text::trim)
            .zip(header.lines + 1..)
            .filter(|line| is_data(line.0))
            .collect();
        let mut body = Self::default();
        let parse = |line| text::words(line).map(|word| text::number(word).unwrap_or(f64::NAN)).collect();
        for batch in lines.chunks(1 << 16) {
            let parsed: Vec<Vec<f64>> = batch.par_iter().map(|&(line, _)| parse(line)).collect();
            for (values, &(_, number)) in parsed.iter().zip(batch) {
                body.values.extend(values);
                body.lines.push((number, body.values.len()));
            }
        }
        let rows = header.elements.iter().fold(0, |rows: usize, element| rows.saturating_add(element.count));
        body.is_row_a_line = rows == lines.len() || body.values_needed(header) != Some(body.values.len());
        body
    }

    /// How many values the elements would take if line ends meant nothing.
    fn values_needed(&self, header: &Header) -> Option<usize> {
        let elements = header.elements.iter().filter(|element| !element.properties.is_empty());
        let mut properties =
            elements.flat_map(|element| (0..element.count).flat_map(|_| &element.properties));
        properties.try_fold(0, |taken: usize, property| {
            let value = self.values.get(taken)?;
            (taken + 1).checked_add(property.length.map_or(0, |_| *value as usize))
        })
    }
}

impl Body for Text {
    fn start_row(&mut self) -> bool {
        if self.is_row_a_line {
            self.next_value = self.row_end;
        }
        while let Some(&(_, end)) = self.lines.get(self.next_line) {
            if end > self.next_value {
                self.row_end = if self.is_row_a_line { end } else { self.values.len() };
                return true;
            }
            self.next_line += 1;
        }
        false
    }

    fn line(&self) -> Option<usize> {
        self.lines.get(self.next_line).map(|&(number, _)| number)
    }

    #[inline(always)]
    fn value(&mut self, _: Number) -> Option<f64> {
        let value = *self.values[..self.row_end].get(self.next_value)?;
        self.next_value += 1;
        Some(value)
    }
}
