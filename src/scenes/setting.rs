//! A scene's sliders and switches. The panel, `--set`, its errors and the help all come from these.

use std::ops::RangeInclusive;

use super::{Choice, List, Value};
use crate::frame::Colour;

/// Where the panel lists a setting. `--set` takes it wherever it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    /// Among the few that are always in view.
    Leading,
    /// Among those that are folded away.
    Minor,
    /// Nowhere, as suits one that would do nothing just now.
    Hidden,
}

/// A setting. Its default is whatever a new scene holds.
pub struct Setting<'a> {
    /// As `--set` spells it.
    pub name: &'static str,
    /// A few words on what it does.
    pub help: &'static str,
    /// The letter that steps it, if any.
    pub key: Option<char>,
    /// Whether its slider gives small values more room.
    pub logarithmic: bool,
    /// Where the panel lists it.
    pub prominence: Prominence,
    /// The field.
    pub value: Value<'a>,
}

impl<'a> Setting<'a> {
    fn new(name: &'static str, value: Value<'a>, help: &'static str) -> Self {
        Self { name, help, key: None, logarithmic: false, prominence: Prominence::Leading, value }
    }

    /// A slider.
    pub fn number(
        name: &'static str,
        field: &'a mut f32,
        range: RangeInclusive<f32>,
        help: &'static str,
    ) -> Self {
        Self::new(name, Value::Number(field, range), help)
    }

    /// A slider that stops at whole numbers.
    pub fn whole(
        name: &'static str,
        field: &'a mut u32,
        range: RangeInclusive<u32>,
        help: &'static str,
    ) -> Self {
        Self::new(name, Value::Whole(field, range, false), help)
    }

    /// A whole number whose greatest value is called `all`.
    pub fn count(
        name: &'static str,
        field: &'a mut u32,
        range: RangeInclusive<u32>,
        help: &'static str,
    ) -> Self {
        Self::new(name, Value::Whole(field, range, true), help)
    }

    /// A switch.
    pub fn switch(name: &'static str, field: &'a mut bool, help: &'static str) -> Self {
        Self::new(name, Value::Switch(field), help)
    }

    /// One of a few names.
    pub fn choice(name: &'static str, field: &'a mut dyn Choice, help: &'static str) -> Self {
        let has_alternatives = field.names().len() > 1;
        Self::new(name, Value::Choice(field), help).shown_if(has_alternatives)
    }

    /// One of the things that a file names. The panel leaves it out if there are none.
    pub fn list(name: &'static str, field: &'a mut List, help: &'static str) -> Self {
        let has_any = field.has_any();
        Self::new(name, Value::List(field), help).shown_if(has_any)
    }

    /// A colour.
    pub fn colour(name: &'static str, field: &'a mut Colour, help: &'static str) -> Self {
        Self::new(name, Value::Colour(field, false), help)
    }

    /// A colour, or `none` for transparent.
    pub fn backdrop(name: &'static str, field: &'a mut Colour, help: &'static str) -> Self {
        Self::new(name, Value::Colour(field, true), help)
    }

    /// Gives small values more of the slider.
    pub fn logarithmic(self) -> Self {
        Self { logarithmic: true, ..self }
    }

    /// Folds it away in the panel, until more settings are asked for.
    pub fn minor(self) -> Self {
        Self { prominence: self.prominence.max(Prominence::Minor), ..self }
    }

    /// Leaves it out of the panel unless it is of use.
    pub fn shown_if(self, is_of_use: bool) -> Self {
        if is_of_use { self } else { Self { prominence: Prominence::Hidden, ..self } }
    }

    /// Binds a letter that flips or cycles it.
    pub fn key(self, key: char) -> Self {
        Self { key: Some(key), ..self }
    }
}
