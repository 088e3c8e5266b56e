//! XML as a run of opening tags, which is all that 3MF needs.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::import::error::Cause;
use crate::import::text;

/// Names are given and matched without their prefixes.
pub(super) struct Tag<'a>(BytesStart<'a>);

/// Visits each opening tag of the `part` whose text this is.
pub(super) fn read(
    xml: &str,
    part: &str,
    mut visit: impl FnMut(&Tag) -> Result<(), Cause>,
) -> Result<(), Cause> {
    let (mut reader, mut depth) = (Reader::from_str(xml), 0usize);
    let fault = loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => visit(&Tag(tag)).map(|()| depth += 1)?,
            Ok(Event::Empty(tag)) => visit(&Tag(tag))?,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Eof) => break "is cut short".into(),
            Ok(_) => {}
            Err(_) => {
                let before = &xml.as_bytes()[..xml.len().min(reader.error_position() as usize + 1)];
                break format!("is not XML at line {}", text::lines(before).count());
            }
        }
    };
    Err(format!("{part} {fault}; export the file again").into())
}

pub(super) fn parse<T: FromStr>(value: Option<Cow<str>>) -> Option<T> {
    value?.trim_ascii().parse().ok()
}

impl Tag<'_> {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    /// Several attributes in one pass, with their escapes left in.
    pub fn raw<const N: usize>(&self, names: [&str; N]) -> [Option<Cow<'_, str>>; N] {
        let mut values = [const { None }; N];
        for attribute in self.0.attributes().with_checks(false).map_while(Result::ok) {
            if let Some(at) = names.iter().position(|&name| name == attribute.key.0) {
                values[at] = Some(attribute.value);
            }
        }
        values
    }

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
