//! STL as text. Line ends mean nothing in it but the end of a name, and letter case nothing at all.

use std::ops::Range;

use glam::DVec3;

use super::facets::Facets;
use crate::import::builder::Builder;
use crate::import::error::Cause;
use crate::import::{limits, progress, sections, text};

const LONGEST_NAME: usize = 1024;

pub(super) fn read(text: &[u8], builder: &mut Builder) -> Result<Facets, Cause> {
    let after_facet = |text: &[u8], at: usize| {
        let end = text[at..].windows(8).position(|word| word.eq_ignore_ascii_case(b"endfacet"));
        end.map_or(text.len(), |end| at + end + 8)
    };
    let (spans, mut all) = (sections::cut(text, after_facet), Facets::default());
    let read = |span: &Range<usize>| read_section(&text[span.clone()], text);
    sections::read(&spans, (builder.progress, progress::PARSING), read, |facets| {
        all.append(facets);
        limits::PRIMITIVES.check(all.shape.indices.len() / 3)
    })?;
    let line = all.first_unsound.map(|offset| text::line_at(text, offset));
    let message = format_args!("skipped a facet where a corner is absent or {}", limits::UNSOUND);
    builder.warn_times(all.unsound, "facet", line, message);
    Ok(all)
}

fn read_section(mut rest: &[u8], text: &[u8]) -> Facets {
    let (mut facets, mut corners, mut normal, mut start) = (Facets::default(), Vec::new(), DVec3::ZERO, 0);
    loop {
        let (word, after) = text::split_word(rest);
        let is = |keyword: &[u8]| word.eq_ignore_ascii_case(keyword);
        if is(b"solid") || is(b"endsolid") {
            rest = &rest[text::offset_of(word, rest) + word.len()..];
            let name = take_name(&mut rest);
            facets.solids.extend(is(b"solid").then_some((name, facets.shape.indices.len())));
            continue;
        }
        rest = after;
        if is(b"vertex") {
            start = if corners.is_empty() { text::offset_of(word, text) } else { start };
            corners.push(take_vector(&mut rest));
        } else if is(b"normal") {
            normal = take_vector(&mut rest);
        } else if !corners.is_empty() && (is(b"endloop") || is(b"endfacet") || is(b"facet") || is(b"")) {
            if corners.len() < 3 || !corners.iter().all(|&corner| limits::is_sound(corner)) {
                facets.skip(start);
            } else {
                corners[1..].array_windows().for_each(|&[b, c]| facets.add(normal, [corners[0], b, c]));
            }
            corners.clear();
        } else if word.is_empty() {
            return facets;
        }
    }
}

/// From a word on that is no number, it is NaN and the words are left.
#[inline]
fn take_vector(rest: &mut &[u8]) -> DVec3 {
    let mut vector = DVec3::NAN;
    for axis in 0..3 {
        let mut after = *rest;
        let Some(number) = text::take_number(&mut after).filter(|number| !number.is_nan()) else { break };
        (vector[axis], *rest) = (number, after);
    }
    vector
}

/// A solid's name may hold any word. It ends with its line, or where a facet begins.
fn take_name(rest: &mut &[u8]) -> String {
    let line = text::split_line(&rest[..rest.len().min(LONGEST_NAME)]).0;
    let starts_facet = |(word, next): &(&[u8], &[u8])| {
        word.eq_ignore_ascii_case(b"facet") && next.eq_ignore_ascii_case(b"normal")
    };
    let facet = text::words(line).zip(text::words(line).skip(1)).find(starts_facet);
    let name;
    (name, *rest) = rest.split_at(facet.map_or(line.len(), |(word, _)| text::offset_of(word, line)));
    text::to_string(name).trim_matches(|c| c <= ' ' || c == '"').to_owned()
}
