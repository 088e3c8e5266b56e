//! A first look at an OBJ file: its vertices, its names, and what is in force where each section starts.

use std::ops::Range;

use foldhash::HashMap;

use super::parts::Parts;
use super::statement::{self, statements};
use super::vertices::{self, Vertices};
use crate::import::error::Cause;
use crate::import::progress::{self, Progress};
use crate::import::{limits, normals, sections, text};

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
    pub vertices: Vertices,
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
    /// How many of each attribute came before the section.
    counts: [usize; 3],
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
    pub fn new(text: &'a [u8], progress: &Progress) -> Result<Self, Cause> {
        let spans = sections::cut(text, statement::boundary_after);
        let (mut vertices, mut findings) = (Vertices::default(), Vec::new());
        let read = |span: &Range<usize>| look_through(text, span.clone());
        sections::read(&spans, (progress, progress::PARSING / 2.0), read, |(found, more)| {
            findings.push(Findings { counts: vertices.counts(), ..found });
            vertices.append(more);
            vertices.counts().into_iter().try_for_each(|count| limits::VERTICES.check(count))
        })?;
        let mut survey = Self {
            text,
            sections: Vec::new(),
            vertices,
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
            state.counts = found.counts;
            survey.sections.push(Section { span, state, has_elements: found.has_elements });
            let in_file = |mention: Mention| Mention { line: first_line + mention.line, ..mention };
            for mention in found.materials {
                state.material = survey.number_material(in_file(mention));
            }
            survey.libraries.extend(found.libraries.into_iter().map(in_file));
            state.part = survey.parts.last_of(&found.parts).unwrap_or(state.part);
            state.group = found.group.unwrap_or(state.group);
            first_line += found.lines;
        }
        Ok(survey)
    }

    fn number_material(&mut self, mention: Mention) -> usize {
        *self.material_numbers.entry(mention.name.clone()).or_insert_with(|| {
            self.materials.push(mention);
            self.materials.len() - 1
        })
    }
}

fn look_through(text: &[u8], span: Range<usize>) -> (Findings, Vertices) {
    let (mut found, mut reader) = (Findings::default(), vertices::Reader::default());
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
                if let Some(attribute) = vertices::attribute_of(keyword) {
                    reader.add(attribute, arguments, statement.span.start);
                }
            }
        }
        found.lines += statement.lines;
    }
    (found, reader.finish())
}

pub(super) fn smoothing_group(arguments: &[u8]) -> u32 {
    match text::take_number(&mut { arguments }) {
        Some(number) if !number.is_nan() => number as u32,
        _ if arguments.starts_with(b"on") => 1,
        _ => normals::FLAT,
    }
}
