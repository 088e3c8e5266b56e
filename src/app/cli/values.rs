//! Reading the options' values.

use std::ops::RangeInclusive;

use glam::DVec3;

use crate::app::lessons::LESSONS;
use crate::frame::MAX_SIDE;
use crate::scenes::{Up, Value};

pub fn size(text: &str) -> Result<(usize, usize), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or(format!("expected a size such as 1280x720, each side from 1 to {MAX_SIDE}"))
}

pub fn point(text: &str) -> Result<DVec3, &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.abs() < 1e30);
    let numbers: Option<Vec<f64>> = text.split(',').map(number).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .map(DVec3::from_array)
        .ok_or("expected three numbers such as 3,2,-4.5")
}

/// From a lesson's number to its place in [`LESSONS`].
pub fn lesson(text: &str) -> Result<usize, String> {
    let number = text.trim().parse().ok().filter(|number| (1..=LESSONS.len()).contains(number));
    number.map(|number| number - 1).ok_or(format!("expected a lesson from 1 to {}", LESSONS.len()))
}

pub fn axis(text: &str) -> Result<Up, String> {
    let mut up = Up::Y;
    let mut value = Value::Choice(&mut up);
    value.parse(text).ok_or_else(|| format!("up must be {}", value.allowed()))?;
    Ok(up)
}

pub fn number(allowed: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let value = text.trim().parse().ok().filter(|value| allowed.contains(value));
        value.ok_or_else(|| format!("expected a number from {} to {}", allowed.start(), allowed.end()))
    }
}

pub fn range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or("expected frames such as 0-24, or one such as 7")
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_ascii_lowercase().replace('_', "-"), value.into()))
}
