//! JSON as exporters write it. A value that is `null` is absent, and `4.0` is a whole number.

use std::borrow::Cow;

use serde_json::Value;

/// A negative index stands for none.
pub(super) fn whole(value: &Value) -> Option<usize> {
    value.as_f64().filter(|&number| number >= 0.0).map(|number| number as usize)
}

pub(super) fn float(value: &Value, absent: f32) -> f32 {
    value.as_f64().map_or(absent, |number| number as f32)
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Numbers that the list lacks stay as in `absent`, and what is not a number is NaN.
pub(super) fn numbers<const N: usize>(value: &Value, mut absent: [f64; N]) -> [f64; N] {
    absent
        .iter_mut()
        .zip(list(value))
        .for_each(|(number, given)| *number = given.as_f64().unwrap_or(f64::NAN));
    absent
}

/// JSON has no word for NaN and infinity, so those that C, Python and others print become `null`.
pub(super) fn without_non_numbers(text: &str) -> Cow<'_, str> {
    let (bytes, mut mended, mut copied, mut at) = (text.as_bytes(), String::new(), 0, 0);
    while let Some(&first) = bytes.get(at) {
        let word =
            bytes[at..].split(|&byte| byte <= b' ' || b",:[]{}\"".contains(&byte)).next().unwrap_or_default();
        if word.iter().any(|byte| b"#iI".contains(byte))
            || word.windows(3).any(|part| part.eq_ignore_ascii_case(b"nan"))
        {
            mended.extend([&text[copied..at], "null"]);
            copied = at + word.len();
        }
        at += word.len().max(1);
        while first == b'"'
            && let Some(rest) = bytes.get(at..)
        {
            let Some(stop) = memchr::memchr2(b'"', b'\\', rest) else { return text.into() };
            at += stop + 1 + usize::from(rest[stop] == b'\\');
            if rest[stop] == b'"' {
                break;
            }
        }
    }
    if copied == 0 { text.into() } else { (mended + &text[copied..]).into() }
}
