//! XML as a run of opening tags, which is all that 3MF needs.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::import::error::Cause;
use crate::import::text;

pub(super) struct Tag<'a>(BytesStart<'a>);

/// Goes through the opening tags of a text.
pub(super) struct Tags<'a> {
    xml: &'a str,
    /// What messages call the text.
    part: &'a str,
    reader: Reader<&'a [u8]>,
    skipped: usize,
    depth: usize,
}

impl<'a> Tags<'a> {
    pub fn new(xml: &'a str, part: &'a str) -> Self {
        Self { xml, part, reader: Reader::from_str(xml), skipped: 0, depth: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Tag<'a>>, Cause> {
        let fault = loop {
            match self.reader.read_event() {
                Ok(Event::Start(tag)) => {
                    self.depth += 1;
                    return Ok(Some(Tag(tag)));
                }
                Ok(Event::Empty(tag)) => return Ok(Some(Tag(tag))),
                Ok(Event::End(_)) => self.depth = self.depth.saturating_sub(1),
                Ok(Event::Eof) if self.depth == 0 => return Ok(None),
                Ok(Event::Eof) => break "is cut short".into(),
                Ok(_) => {}
                Err(_) => {
                    let offset = self.skipped + self.reader.error_position() as usize;
                    break format!("is not XML at line {}", text::line_at(self.xml.as_bytes(), offset));
                }
            }
        };
        Err(format!("{} {fault}; export the file again", self.part).into())
    }

    /// All that follows the last tag.
    pub fn rest(&self) -> &'a str {
        &self.xml[self.xml.len() - self.reader.get_ref().len()..]
    }

    /// Passes over the start of the [`rest`](Self::rest), which must be whole elements.
    pub fn skip(&mut self, len: usize) {
        *self.reader.get_mut() = &self.rest().as_bytes()[len..];
        self.skipped += len;
    }
}

pub(super) fn parse<T: FromStr>(value: Option<Cow<str>>) -> Option<T> {
    value?.trim_ascii().parse().ok()
}

impl Tag<'_> {
    /// Without its prefix.
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    /// Several attributes in one pass, by their whole names, with their escapes left in.
    pub fn raw<const N: usize>(&self, names: [&str; N]) -> [Option<Cow<'_, str>>; N] {
        let mut values = [const { None }; N];
        for attribute in self.0.attributes().with_checks(false).map_while(Result::ok) {
            if let Some(at) = names.iter().position(|&name| name == attribute.key.0) {
                values[at] = Some(attribute.value);
            }
        }
        values
    }

    /// An attribute, whatever its prefix.
    pub fn get(&self, name: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        let mut sound = attributes.with_checks(false).map_while(Result::ok);
        let found = sound.find(|attribute| attribute.key.local_name().into_inner() == name)?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).unwrap_or(found.value.clone()).into())
    }

    pub fn parsed<T: FromStr, const N: usize>(&self, names: [&str; N]) -> [Option<T>; N] {
        self.raw(names).map(parse)
    }

    /// NaN stands for what is absent or no number.
    pub fn numbers<const N: usize>(&self, names: [&str; N]) -> [f64; N] {
        self.raw(names)
            .map(|value| value.and_then(|value| text::number(value.trim().as_bytes())).unwrap_or(f64::NAN))
    }

    /// The words of an attribute that is a list.
    pub fn list<T>(&self, name: &str, parse: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
        self.get(name)?.split_whitespace().map(parse).collect()
    }
}
