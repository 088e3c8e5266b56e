//! Lines such as `T = wall brick height=3`: a name, some words, and options.

use std::ops::RangeInclusive;

use super::assembly::Assembly;
use super::line::Line;
use crate::import::error::Cause;
use crate::import::text;
use crate::raycast::Block;
use crate::raycast::atlas::Slot;

pub(super) const SIZES: RangeInclusive<f32> = 0.01..=Block::MAX_HEIGHT;

/// A definition, from which words and options are taken as they are understood. Each is a slice of the line.
pub(super) struct Entry<'a> {
    pub line: &'a Line,
    pub name: &'a str,
    /// For a wall or door that gives no height.
    pub usual_height: f32,
    /// The last comes first.
    words: Vec<&'a str>,
    options: Vec<(&'a str, &'a str)>,
}

impl<'a> Entry<'a> {
    pub fn parse(line: &'a Line) -> Result<Self, Cause> {
        let (name, mut rest) = line.text.split_once('=').expect("a definition has an equals sign");
        let mut entry =
            Self { line, name: name.trim(), usual_height: 1.0, words: Vec::new(), options: Vec::new() };
        let is_word =
            |name: &str| name.starts_with(char::is_alphabetic) && !name.contains(char::is_whitespace);
        if entry.character().is_none() && !is_word(entry.name) {
            let message = "expected one character or a setting's name before this `=`, which is never a cell";
            return Err(line.fault(&line.text[name.len()..], message));
        }
        while !rest.trim_start().is_empty() {
            let word = next_word(line, &mut rest)?;
            match rest.trim_start().strip_prefix('=') {
                Some(after) => {
                    rest = after;
                    entry.options.push((word, next_word(line, &mut rest)?));
                }
                None => entry.words.push(word),
            }
        }
        entry.words.reverse();
        Ok(entry)
    }

    /// The character that it defines, unless it is a setting.
    pub fn character(&self) -> Option<char> {
        self.name.parse().ok()
    }

    /// The nothing at the end of the line, for errors to point at.
    pub fn end(&self) -> &'a str {
        &self.line.text[self.line.text.len()..]
    }

    pub fn word(&mut self) -> Option<&'a str> {
        self.words.pop()
    }

    /// The height that it gives, if that is sound.
    pub fn height(&self) -> Option<f32> {
        let (_, value) = self.options.iter().find(|option| option.0.eq_ignore_ascii_case("height"))?;
        number(self.line, value, SIZES).ok()
    }

    pub fn option(&mut self, name: &str) -> Option<&'a str> {
        let index = self.options.iter().position(|option| option.0.eq_ignore_ascii_case(name))?;
        Some(self.options.remove(index).1)
    }

    pub fn number(&mut self, name: &str, range: RangeInclusive<f32>, default: f32) -> Result<f32, Cause> {
        self.option(name).map_or(Ok(default), |value| number(self.line, value, range))
    }

    /// The picture that the next word names, or else the stock one.
    pub fn picture(&mut self, stock: &str, assembly: &mut Assembly) -> Result<Slot, Cause> {
        match self.word() {
            Some(name) => assembly.picture(self.line, name, stock),
            None => Ok(assembly.stock(stock)),
        }
    }

    /// Objects to whatever was not taken.
    pub fn finish(mut self, assembly: &mut Assembly) -> Result<(), Cause> {
        for (name, _) in &self.options {
            let message = format_args!("skipped the option \"{name}\", which is unknown here or repeated");
            assembly.warn("option", Some(self.line.number), message);
        }
        let message = "one word too many; write options as name=value, and put quotes around spaces";
        self.word().map_or(Ok(()), |word| Err(self.line.fault(word, message)))
    }
}

/// Takes a word, or whatever is in quotes, from the start of `rest`.
fn next_word<'a>(line: &Line, rest: &mut &'a str) -> Result<&'a str, Cause> {
    let text = rest.trim_start();
    let word;
    (word, *rest) = match text.strip_prefix('"') {
        Some(quoted) => {
            quoted.split_once('"').ok_or_else(|| line.fault(text, "this quote is never closed"))?
        }
        None => text.split_at(text.find(|c: char| c.is_whitespace() || c == '=').unwrap_or(text.len())),
    };
    Ok(word)
}

pub(super) fn number(line: &Line, word: &str, range: RangeInclusive<f32>) -> Result<f32, Cause> {
    let number =
        text::number(word.as_bytes()).map(|number| number as f32).filter(|number| range.contains(number));
    number.ok_or_else(|| {
        line.fault(word, format_args!("expected a number from {} to {}", range.start(), range.end()))
    })
}

pub(super) fn choose<T: Copy>(line: &Line, word: &str, choices: &[(&str, T)]) -> Result<T, Cause> {
    let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(word));
    chosen.map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        line.fault(word, format_args!("expected one of {}", names.join(", ")))
    })
}
