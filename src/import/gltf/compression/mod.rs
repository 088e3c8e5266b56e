//! Compressed geometry. It is unpacked into buffers of its own, so that accessors read it like any other.

mod draco;
mod meshopt;

use serde_json::{Value, json};

use super::document::{Document, whole_span};
use crate::import::error::Cause;
use crate::import::limits;
use crate::import::progress::Progress;

pub(super) fn expand(document: &mut Document, progress: &Progress) -> Result<(), Cause> {
    let limit = limits::unpacked(document.bytes);
    meshopt::expand(document, limit, progress)?;
    draco::expand(document, limit, progress)
}

/// Whether a buffer is only for programs that cannot unpack the others.
pub(super) fn is_fallback(buffer: &Value) -> bool {
    meshopt::extension(buffer).is_some_and(|extension| extension["fallback"] == true)
}

/// Adds a buffer, and gives a view of all of it. Whatever reads a damaged one is told the cause.
fn add_buffer(document: &mut Document, bytes: Result<Vec<u8>, Cause>) -> Value {
    let len = bytes.as_ref().map_or(0, Vec::len);
    document.bytes += len;
    document.buffers.push(bytes.map(whole_span));
    json!({"buffer": document.buffers.len() - 1, "byteLength": len})
}
