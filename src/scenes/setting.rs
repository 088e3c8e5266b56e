//! A scene's sliders and switches. The panel, `--set`, its errors and the help all come from these.

use std::fmt;
use std::ops::RangeInclusive;

use super::List;
use crate::frame::Colour;

/// One of a few named alternatives.
pub trait Choice {
    /// The name of every alternative.
    fn names(&self) -> &'static [&'static str];
    /// Which of them this is.
    fn index(&self) -> usize;
    /// Becomes another of them.
    fn choose(&mut self, index: usize);

    /// This one's name.
    fn name(&self) -> &'static str {
        self.names()[self.index()]
    }

    /// Becomes the alternative `steps` further on, going round at the ends.
    fn cycle(&mut self, steps: isize) {
        self.choose((self.index() as isize + steps).rem_euclid(self.names().len() as isize) as usize);
    }
}

/// Names the variants of an enum: `choice!(Fill { Tiled: "tiled", Scanline: "scanline" })`.
macro_rules! choice {
    ($kind:ty { $($variant:ident: $name:literal),+ $(,)? }) => {
        impl $crate::scenes::Choice for $kind {
            fn names(&self) -> &'static [&'static str] {
                &[$($name),+]
            }

            fn index(&self) -> usize {
                [$(Self::$variant),+].iter().position(|variant| variant == self).expect("every variant is named")
            }

            fn choose(&mut self, index: usize) {
                *self = [$(Self::$variant),+][index];
            }
        }
    };
}
pub(crate) use choice;

/// A borrowed field of a scene, and the values that it may take.
pub enum Value<'a> {
    /// A slider.
    Number(&'a mut f32, RangeInclusive<f32>),
    /// A slider that stops at whole numbers, and whether the greatest is called `all`.
    Whole(&'a mut u32, RangeInclusive<u32>, bool),
    /// On or off.
    Switch(&'a mut bool),
    /// One of a few names.
    Choice(&'a mut dyn Choice),
    /// One of the things that a file names.
    List(&'a mut List),
    /// A colour, and whether it may be `none`.
    Colour(&'a mut Colour, bool),
}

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

impl Value<'_> {
    /// Takes the value that `text` spells, or returns `None` if that is not [`allowed`](Self::allowed).
    pub fn parse(&mut self, text: &str) -> Option<()> {
        let (typed, text) = (text.trim(), &text.trim().to_ascii_lowercase().replace("color", "colour"));
        match self {
            Self::Number(field, range) => {
                **field = text.parse().ok().filter(|value| range.contains(value))?
            }
            Self::Whole(field, range, true) if text == "all" => **field = *range.end(),
            Self::Whole(field, range, _) => {
                **field = text.parse().ok().filter(|value| range.contains(value))?
            }
            Self::Switch(field) => {
                let words = ["off", "on", "false", "true", "no", "yes", "0", "1"];
                **field = words.iter().position(|word| word == text)? % 2 == 1;
            }
            Self::Choice(field) => field.choose(field.names().iter().position(|name| name == text)?),
            Self::List(field) => field.index = field.find(typed)?,
            Self::Colour(field, true) if text == "none" => **field = Colour::TRANSPARENT,
            Self::Colour(field, _) => **field = text.parse().ok()?,
        }
        Some(())
    }

    /// The values that it may take, in words.
    pub fn allowed(&self) -> String {
        match self {
            Self::Number(_, range) => format!("a number from {} to {}", range.start(), range.end()),
            Self::Whole(_, range, true) => format!("a whole number from {} to all", range.start()),
            Self::Whole(_, range, false) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Self::Switch(_) => "on or off".into(),
            Self::Choice(field) => format!("one of {}", field.names().join(", ")),
            Self::List(field) => format!("one of {}", field.names().join(", ")),
            Self::Colour(_, false) => "a colour as RRGGBB".into(),
            Self::Colour(_, true) => "a colour as RRGGBB, or none".into(),
        }
    }

    /// Moves one notch up, or down if `steps` is negative, as a key does.
    pub fn step(&mut self, steps: i32) {
        match self {
            Self::Number(field, range) => {
                let notch = 10f32.powf(((range.end() - range.start()) / 20.0).max(1e-3).log10().floor());
                **field =
                    (((**field / notch).round() + steps as f32) * notch).clamp(*range.start(), *range.end());
            }
            Self::Whole(field, range, _) => {
                let notch = (**field / 8).max(1) as i32;
                **field = field.saturating_add_signed(steps * notch).clamp(*range.start(), *range.end());
            }
            Self::Switch(field) => **field ^= true,
            Self::Choice(field) => field.cycle(steps as isize),
            Self::List(field) => {
                field.index =
                    (field.index as i32 + steps).rem_euclid(field.names().len().max(1) as i32) as usize
            }
            Self::Colour(field, _) => {
                let rgb = field.rgb();
                let rotated = if steps > 0 { [rgb.z, rgb.x, rgb.y] } else { [rgb.y, rgb.z, rgb.x] };
                **field = Colour::from_rgb(rotated.into());
            }
        }
    }
}

/// Spells the value as [`Value::parse`] reads it.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(field, _) => field.fmt(f),
            Self::Whole(field, range, true) if **field == *range.end() => f.write_str("all"),
            Self::Whole(field, ..) => field.fmt(f),
            Self::Switch(field) => f.write_str(if **field { "on" } else { "off" }),
            Self::Choice(field) => f.write_str(field.name()),
            Self::List(field) => f.write_str(field.names().get(field.index).map_or("", String::as_str)),
            Self::Colour(field, _) if **field == Colour::TRANSPARENT => f.write_str("none"),
            Self::Colour(field, _) => field.fmt(f),
        }
    }
}
