//! The kinds of value that a setting can have, and how each is spelled and stepped.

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
