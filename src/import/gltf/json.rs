//! JSON as exporters write it. A value that is `null` is absent, and `4.0` is a whole number.

use std::borrow::Cow;

use serde_json::Value;

use crate::import::text::printable;

/// A negative index stands for none.
pub(super) fn whole(value: &Value) -> Option<usize> {
    value.as_f64().filter(|&number| number >= 0.0).map(|number| number as usize)
}

pub(super) fn float(value: &Value, absent: f32) -> f32 {
    value.as_f64().map_or(absent, |number| number as f32)
}

pub(super) fn name(entry: &Value) -> String {
    printable(entry["name"].as_str().unwrap_or_default())
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Numbers that the list lacks stay as in `absent`, and what is not a number is NaN.
pub(super) fn numbers<const N: usize>(value: &Value, mut absent: [f64; N]) -> [f64; N] {
    for (number, given) in absent.iter_mut().zip(list(value)) {
        *number = given.as_f64().unwrap_or(f64::NAN);
    }
    absent
}

/// JSON has no word for NaN and infinity, so those that C, Python and others print become `null`.
pub(super) fn without_non_numbers(text: &str) -> Cow<'_, str> {
    let (bytes, mut mended, mut copied, mut at) = (text.as_bytes(), String::new(), 0, 0);
    while let Some(rest @ [first, ..]) = bytes.get(at..) {
        let word = rest.split(|&byte| byte <= b' ' || b",:[]{}\"".contains(&byte)).next().unwrap_or_default();
        if is_non_number(word) {
            mended.extend([&text[copied..at], "null"]);
            copied = at + word.len();
        }
        at += if *first == b'"' { string_len(rest) } else { word.len().max(1) };
    }
    if copied == 0 { text.into() } else { (mended + &text[copied..]).into() }
}

/// Such as `NaN`, `-Infinity`, `1.#QNAN` and `1e999`.
fn is_non_number(word: &[u8]) -> bool {
    let has_any = |marks: &[u8]| word.iter().any(|byte| marks.contains(byte));
    let overflows = || str::from_utf8(word).is_ok_and(|word| word.parse().is_ok_and(f64::is_infinite));
    has_any(b"#iI")
        || word.windows(3).any(|part| part.eq_ignore_ascii_case(b"nan"))
        || (has_any(b"eE") && overflows())
}

/// How long the string at the start is, with its quotes.
fn string_len(text: &[u8]) -> usize {
    let mut len = 1;
    while let Some(stop) = text.get(len..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if text[len + stop] == b'"' {
            return len + stop + 1;
        }
        len += stop + 2;
    }
    text.len()
}
