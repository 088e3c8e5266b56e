//! Sorting a section's faces, lines and points into pieces, and dropping the unsound ones.

use std::collections::BTreeMap;

use super::damage::{Damage, Fault};
use super::piece::{Kind, Piece};
use super::statement::{self, statements};
use super::survey::{self, Section, State, Survey};
use super::vertices::{self, NORMAL, POSITION, UV};
use super::weld::{ABSENT, Corner};
use crate::import::{limits, text};

/// What the elements of a shape have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class {
    pub part: usize,
    pub material: usize,
    pub kind: Kind,
    lacks_uvs: bool,
}

struct Sorter<'a> {
    survey: &'a Survey<'a>,
    /// How many of each attribute the whole file has.
    totals: [usize; 3],
    state: State,
    pieces: BTreeMap<Class, Piece>,
    corners: Vec<Corner>,
    damage: Damage,
}

pub(super) fn read(survey: &Survey, section: &Section) -> (BTreeMap<Class, Piece>, Damage) {
    if !section.has_elements && !survey.is_cloud {
        return Default::default();
    }
    let (totals, (pieces, corners, damage)) = (survey.vertices.counts(), Default::default());
    let mut sorter = Sorter { survey, totals, state: section.state, pieces, corners, damage };
    for statement in statements(survey.text, section.span.clone()) {
        let (keyword, arguments) = statement.split();
        sorter.take(keyword, arguments, statement.span.start);
    }
    (sorter.pieces, sorter.damage)
}

impl Sorter<'_> {
    #[inline]
    fn take(&mut self, keyword: &[u8], arguments: &[u8], offset: usize) {
        match keyword {
            b"f" => self.element(Kind::Face, arguments, offset),
            b"l" => self.element(Kind::Line, arguments, offset),
            b"p" => self.element(Kind::Points, arguments, offset),
            b"s" => self.state.group = survey::smoothing_group(arguments),
            b"usemtl" => self.state.material = self.survey.material_numbers[&statement::name(arguments)],
            b"o" | b"g" => {
                self.state.part = self.survey.parts.number(keyword, arguments).unwrap_or(self.state.part)
            }
            b"curv" | b"surf" => self.damage.note(Fault::Curve, offset),
            _ => {
                let Some(attribute) = vertices::attribute_of(keyword) else { return };
                if attribute == POSITION && self.survey.is_cloud {
                    self.cloud_point();
                }
                self.state.counts[attribute] += 1;
            }
        }
    }

    fn cloud_point(&mut self) {
        let vertex = self.state.counts[POSITION] as u32;
        self.corners.clear();
        self.corners.push([
            vertex,
            ABSENT,
            if self.totals[NORMAL] == self.totals[POSITION] { vertex } else { ABSENT },
        ]);
        self.add_to_piece(Kind::Points);
    }

    fn element(&mut self, kind: Kind, mut arguments: &[u8], offset: usize) {
        self.corners.clear();
        while let [first, rest @ ..] = arguments {
            match *first {
                b'#' => break,
                byte if text::is_blank(byte) => arguments = rest,
                _ => match self.take_corner(&mut arguments, offset) {
                    Ok(corner) => self.corners.push(corner),
                    Err(fault) => return self.damage.note(fault, offset),
                },
            }
        }
        match self.corners.len() {
            0 => {}
            count if count < kind.topology().corners() => self.damage.note(Fault::TooFewCorners, offset),
            count if count as u64 > limits::FACE_CORNERS.0 && kind == Kind::Face => {
                self.damage.note(Fault::TooManyCorners, offset)
            }
            _ => self.add_to_piece(kind),
        }
    }

    #[inline(always)]
    fn add_to_piece(&mut self, kind: Kind) {
        if self.survey.vertices.unusable.is_empty() || self.has_usable_positions() {
            let State { part, material, group, .. } = self.state;
            let lacks_uvs = self.corners.iter().all(|corner| corner[UV] == ABSENT);
            let piece = self.pieces.entry(Class { part, material, kind, lacks_uvs }).or_default();
            piece.add(kind, &self.corners, group, &self.survey.vertices);
        }
    }

    /// Notes the unusable values that the corners refer to, as far as the first such position.
    #[cold]
    fn has_usable_positions(&mut self) -> bool {
        for corner in &self.corners {
            for (attribute, fault) in [(POSITION, Fault::BadPosition), (UV, Fault::BadUv)] {
                if let Some(&offset) =
                    self.survey.vertices.unusable.get(&(attribute, corner[attribute] as usize))
                {
                    self.damage.note_once(fault, offset);
                    if attribute == POSITION {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Takes a word such as `7/-1/3`, and gives the statements that it refers to.
    #[inline(always)]
    fn take_corner(&mut self, text: &mut &[u8], offset: usize) -> Result<Corner, Fault> {
        let ends_word = |byte: &u8| text::is_blank(*byte) || *byte == b'#';
        let mut corner = [ABSENT; 3];
        for (attribute, place) in corner.iter_mut().enumerate() {
            let (index, rest) = split_whole_number(text);
            let is_last = rest.first().is_none_or(ends_word);
            if !is_last && rest[0] != b'/' {
                return Err(Fault::BadIndex);
            }
            let total = self.totals[attribute] as i64;
            let number = if index < 0 { self.state.counts[attribute] as i64 + index } else { index - 1 };
            if (0..total).contains(&number) {
                *place = number as u32;
            } else if attribute == POSITION {
                let is_zero = index == 0 && rest.len() < text.len();
                return Err(if is_zero { Fault::ZeroIndex } else { Fault::NoSuchVertex });
            } else if index != 0 && total > 0 {
                self.damage.note(Fault::NoSuchAttribute, offset);
            }
            if is_last {
                *text = rest;
                return Ok(corner);
            }
            *text = &rest[1..];
        }
        // Further fields mean nothing.
        *text = &text[text.iter().position(ends_word).unwrap_or(text.len())..];
        Ok(corner)
    }
}

/// The number at the start, and what follows it. No digits are 0, and a huge number is merely out of range.
#[inline(always)]
fn split_whole_number(text: &[u8]) -> (i64, &[u8]) {
    match text {
        [b'0'..=b'9', ..] => split_digits(text),
        [sign @ (b'-' | b'+'), digits @ ..] => {
            let (value, rest) = split_digits(digits);
            (if *sign == b'-' { -value } else { value }, rest)
        }
        _ => (0, text),
    }
}

#[inline(always)]
fn split_digits(text: &[u8]) -> (i64, &[u8]) {
    // Up to seven digits are taken at once, a byte each in one word, and summed in pairs, then fours, then all.
    if let Some(&bytes) = text.first_chunk() {
        const EACH: u64 = u64::MAX / 255;
        let digits = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
        let others = (digits | digits.wrapping_add(EACH * (0x80 - 10))) & (EACH * 0x80);
        if let len @ 1..8 = others.trailing_zeros() as usize / 8 {
            let pairs = (digits << (64 - 8 * len)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
            let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
            return ((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64, &text[len..]);
        }
    }
    let (mut value, mut rest) = (0i64, text);
    while let [digit @ b'0'..=b'9', more @ ..] = rest {
        (value, rest) = (value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0')), more);
    }
    (if text.len() - rest.len() > 18 { 1 << 60 } else { value }, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_any_length_end_at_any_other_byte() {
        for len in 1..=10 {
            let digits = &"9081726354"[..len];
            for next in (0..=255u8).filter(|byte| !byte.is_ascii_digit()) {
                for rest in [&[next][..], &[next, b'7', 0xff, b'7', 0, b'7', b'7', b'7']] {
                    let text = [digits.as_bytes(), rest].concat();
                    assert_eq!(split_whole_number(&text), (digits.parse().unwrap(), rest));
                }
            }
        }
    }
}
