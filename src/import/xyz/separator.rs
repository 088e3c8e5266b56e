//! Cutting a row into fields.

use crate::import::text;

/// Stands for any run of white space.
const BLANKS: u8 = b' ';

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Separator(u8);

impl Separator {
    /// The first wins where several do as well.
    pub const ALL: [Self; 5] = [Self(b';'), Self(b'\t'), Self(b'|'), Self(b','), Self(BLANKS)];

    pub fn is_blank(self) -> bool {
        self.0 == BLANKS
    }

    /// The fields, trimmed and without their quotes.
    pub fn fields(self, row: &[u8]) -> impl Iterator<Item = &[u8]> {
        let mut is_quoted = false;
        let ends_field = move |&byte: &u8| {
            is_quoted ^= byte == b'"';
            !is_quoted && (byte == self.0 || self.is_blank() && text::is_blank(byte))
        };
        let fields = row.split(ends_field).filter(move |field| !(self.is_blank() && field.is_empty()));
        fields.map(|field| match text::trim(field) {
            [b'"', inner @ .., b'"'] => text::trim(inner),
            plain => plain,
        })
    }

    /// NaN stands for a field that is no number.
    pub fn numbers(self, row: &[u8]) -> impl Iterator<Item = f64> {
        self.fields(row).map(|field| text::number(field).unwrap_or(f64::NAN))
    }
}
