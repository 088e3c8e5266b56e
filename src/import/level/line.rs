//! Numbered lines, for errors to point into.

use crate::import::error::Cause;
use crate::import::text;

/// A line of a file.
pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

impl Line {
    /// Every line, without the white space at its end.
    pub fn all(bytes: &[u8]) -> impl Iterator<Item = Self> {
        text::lines(bytes).zip(1..).map(|(line, number)| {
            let mut text = text::to_string(line);
            text.truncate(text.trim_end_matches(|c: char| c.is_whitespace() || c.is_control()).len());
            Self { number, text }
        })
    }

    /// An error that points at `part`, which is a slice of this line.
    pub fn fault(&self, part: &str, message: impl std::fmt::Display) -> Cause {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let column = self.text.get(..offset).map_or(0, |before| before.chars().count()) + 1;
        format!("line {}, column {column}: {message}", self.number).into()
    }
}
