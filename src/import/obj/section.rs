//! Sorting a section's faces, lines and points into pieces, and dropping the unsound ones.

use std::collections::BTreeMap;

use super::damage::{Damage, Fault};
use super::piece::{ABSENT, Corner, Kind, Piece};
use super::statement::{self, statements};
use super::survey::{self, NORMAL, POSITION, Section, State, Survey, UV};
use crate::import::error::Cause;
use crate::import::limits;
use crate::import::shape::Shape;
use crate::import::text;

/// The numbers of a part and of a material.
pub(super) type Owners = (usize, usize);

#[derive(Default)]
pub(super) struct Contents {
    pub shapes: Vec<(Shape, Owners)>,
    pub damage: Damage,
}

struct Sorter<'a> {
    survey: &'a Survey<'a>,
    state: State,
    /// By owners, kind, and whether there are uvs and normals: tobj misaligns those if they mix.
    pieces: BTreeMap<(Owners, Kind, [bool; 2]), Piece>,
    corners: Vec<Corner>,
    damage: Damage,
}

pub(super) fn read(survey: &Survey, section: &Section) -> Result<Contents, Cause> {
    if !section.has_elements && !survey.is_cloud {
        return Ok(Contents::default());
    }
    let mut sorter = Sorter {
        survey,
        state: section.state,
        pieces: BTreeMap::new(),
        corners: Vec::new(),
        damage: Damage::default(),
    };
    for statement in statements(survey.text, section.span.clone()) {
        let (keyword, arguments) = statement.split();
        sorter.take(keyword, arguments, statement.span.start);
    }
    let mut shapes = Vec::new();
    for ((owners, ..), piece) in sorter.pieces.into_iter().filter(|(_, piece)| piece.primitives > 0) {
        shapes.push((piece.parse()?, owners));
    }
    Ok(Contents { shapes, damage: sorter.damage })
}

impl Sorter<'_> {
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
                let Some(attribute) = survey::attribute_of(keyword) else { return };
                if attribute == POSITION && self.survey.is_cloud {
                    self.cloud_point();
                }
                self.state.counts[attribute] += 1;
            }
        }
    }

    fn cloud_point(&mut self) {
        let [positions, _, normals] = &self.survey.attributes;
        let vertex = self.state.counts[POSITION] as u32;
        self.corners.clear();
        self.corners.push([vertex, ABSENT, if normals.len() == positions.len() { vertex } else { ABSENT }]);
        self.add_to_piece(Kind::Points);
    }

    fn element(&mut self, kind: Kind, arguments: &[u8], offset: usize) {
        self.corners.clear();
        for word in text::words(statement::without_comment(arguments)) {
            match self.resolve(word, offset) {
                Ok(corner) => self.corners.push(corner),
                Err(fault) => return self.damage.note(fault, offset),
            }
        }
        match self.corners.len() {
            0 => {}
            count if count < kind.topology().corners() => self.damage.note(Fault::TooFewCorners, offset),
            count if limits::FACE_CORNERS.check(count).is_err() && kind == Kind::Face => {
                self.damage.note(Fault::TooManyCorners, offset)
            }
            _ => self.add_to_piece(kind),
        }
    }

    fn add_to_piece(&mut self, kind: Kind) {
        let form =
            [UV, NORMAL].map(|attribute| self.corners.iter().any(|corner| corner[attribute] != ABSENT));
        let piece = self
            .pieces
            .entry(((self.state.part, self.state.material), kind, form))
            .or_insert_with(|| Piece::new(kind, form));
        piece.add(&self.corners, self.state.group, self.survey, &mut self.damage);
    }

    /// Which statements a word such as `7/-1/3` refers to.
    #[inline]
    fn resolve(&mut self, word: &[u8], offset: usize) -> Result<Corner, Fault> {
        let mut corner = [ABSENT; 3];
        for (attribute, field) in word.split(|&byte| byte == b'/').take(3).enumerate() {
            let total = self.survey.attributes[attribute].len() as i64;
            let index = whole_number(field).ok_or(Fault::BadIndex)?;
            let number = if index < 0 { self.state.counts[attribute] as i64 + index } else { index - 1 };
            if (0..total).contains(&number) {
                corner[attribute] = number as u32;
                self.damage.uses_last_vertex |= attribute == POSITION && number == total - 1;
            } else if attribute == POSITION {
                return Err(if index == 0 && !field.is_empty() {
                    Fault::ZeroIndex
                } else {
                    Fault::NoSuchVertex
                });
            } else if index != 0 && total > 0 {
                self.damage.note(Fault::NoSuchAttribute, offset);
            }
        }
        Ok(corner)
    }
}

/// An empty field is 0, and a huge one is merely out of range.
#[inline]
fn whole_number(field: &[u8]) -> Option<i64> {
    let (sign, digits) = match field {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let value = digits.iter().try_fold(0, |value: i64, digit| {
        digit.is_ascii_digit().then(|| (value * 10 + i64::from(digit - b'0')).min(1 << 40))
    });
    value.map(|value| sign * value)
}
