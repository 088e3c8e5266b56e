//! A first look at an OBJ file: where its vertices are, and what is in force where each section starts.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::parts::Parts;
use super::statement::{self, statements};
use crate::import::{normals, text};

/// Small enough that a section's tables stay in the processor's cache.
const SECTION_BYTES: usize = 1 << 19;

/// What a face's corner refers to, in the order that it does.
pub(super) const POSITION: usize = 0;
pub(super) const UV: usize = 1;
pub(super) const NORMAL: usize = 2;

#[inline]
pub(super) fn attribute_of(keyword: &[u8]) -> Option<usize> {
    match keyword {
        b"v" => Some(POSITION),
        b"vt" => Some(UV),
        b"vn" => Some(NORMAL),
        _ => None,
    }
}

/// What earlier statements mean for a face.
#[derive(Clone, Copy)]
pub(super) struct State {
    /// How many of each attribute came before. Negative indices count back from these.
    pub counts: [usize; 3],
    pub part: usize,
    pub material: usize,
    pub group: u32,
}

pub(super) struct Section {
    pub span: Range<usize>,
    pub state: State,
    /// Whether any face, line or point stands in it.
    pub has_elements: bool,
}

/// A name, and the line that first gives it.
pub(super) struct Mention {
    pub name: String,
    pub line: usize,
}

pub(super) struct Survey<'a> {
    pub text: &'a [u8],
    pub sections: Vec<Section>,
    /// Where each `v`, `vt` and `vn` statement starts.
    pub attributes: [Vec<usize>; 3],
    /// The first has no name, and is for faces that come before any `usemtl`.
    pub materials: Vec<Mention>,
    pub material_numbers: HashMap<String, usize>,
    pub libraries: Vec<Mention>,
    pub parts: Parts,
    /// A file with no faces, lines or points is a cloud of its vertices.
    pub is_cloud: bool,
}

#[derive(Default)]
struct Findings {
    attributes: [Vec<usize>; 3],
    /// With lines counted from the section's start.
    materials: Vec<Mention>,
    libraries: Vec<Mention>,
    /// The names after `o`, and those after `g`.
    parts: [Vec<String>; 2],
    group: Option<u32>,
    has_elements: bool,
    lines: usize,
}

impl<'a> Survey<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let mut spans = Vec::new();
        let mut start = 0;
        while start < text.len() {
            let end = statement::boundary_after(text, start + SECTION_BYTES);
            spans.push(start..end);
            start = end;
        }
        let findings: Vec<Findings> = spans.par_iter().map(|span| look_through(text, span.clone())).collect();
        let mut survey = Self {
            text,
            sections: Vec::new(),
            attributes: [POSITION, UV, NORMAL].map(|kind| {
                Vec::with_capacity(findings.iter().map(|found| found.attributes[kind].len()).sum())
            }),
            materials: Vec::new(),
            material_numbers: HashMap::default(),
            libraries: Vec::new(),
            parts: Parts::new(|kind| findings.iter().flat_map(move |found| &found.parts[kind])),
            is_cloud: !findings.iter().any(|found| found.has_elements),
        };
        let material = survey.number_material(Mention { name: String::new(), line: 1 });
        let mut state = State { counts: [0; 3], part: 0, material, group: normals::BY_ANGLE };
        let mut first_line = 1;
        for (span, found) in spans.into_iter().zip(findings) {
            survey.sections.push(Section { span, state, has_elements: found.has_elements });
            let in_file = |mention: Mention| Mention { line: first_line + mention.line, ..mention };
            for mention in found.materials {
                state.material = survey.number_material(in_file(mention));
            }
            survey.libraries.extend(found.libraries.into_iter().map(in_file));
            survey.attributes.iter_mut().zip(found.attributes).for_each(|(all, more)| all.extend(more));
            state.counts = survey.attributes.each_ref().map(Vec::len);
            state.part = survey.parts.last_of(&found.parts).unwrap_or(state.part);
            state.group = found.group.unwrap_or(state.group);
            first_line += found.lines;
        }
        survey
    }

    fn number_material(&mut self, mention: Mention) -> usize {
        *self.material_numbers.entry(mention.name.clone()).or_insert_with(|| {
            self.materials.push(mention);
            self.materials.len() - 1
        })
    }
}

fn look_through(text: &[u8], span: Range<usize>) -> Findings {
    let mut found = Findings::default();
    for statement in statements(text, span) {
        let (keyword, arguments) = statement.split();
        match keyword {
            b"f" | b"l" | b"p" => found.has_elements = true,
            b"s" => found.group = Some(smoothing_group(arguments)),
            b"o" | b"g" => found.parts[usize::from(keyword == b"g")].push(statement::name(arguments)),
            b"usemtl" => {
                found.materials.push(Mention { name: statement::name(arguments), line: found.lines })
            }
            b"mtllib" => {
                found.libraries.push(Mention { name: statement::name(arguments), line: found.lines })
            }
            _ => {
                if let Some(attribute) = attribute_of(keyword) {
                    found.attributes[attribute].push(statement.span.start);
                }
            }
        }
        found.lines += statement.lines;
    }
    found
}

pub(super) fn smoothing_group(arguments: &[u8]) -> u32 {
    match statement::without_comment(arguments) {
        b"on" => 1,
        group => text::number(group).map_or(normals::FLAT, |number| number as u32),
    }
}
