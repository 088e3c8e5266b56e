//! Typed arrays in a glTF file's buffers.

use serde_json::Value;

use super::document::Document;
use super::json::whole;
use crate::import::error::Cause;

/// Evenly spaced items whose length has been checked.
struct Items<'a> {
    bytes: &'a [u8],
    stride: usize,
    /// OpenGL's number for the components' type.
    kind: usize,
}

/// An array that is read item by item, so that a primitive pays only for the vertices it uses.
pub(super) struct Accessor<'a> {
    pub count: usize,
    /// Integers stand for fractions of their greatest value.
    pub normalized: bool,
    components: usize,
    /// If absent, all is zero.
    dense: Option<Items<'a>>,
    /// The indices whose items are replaced, ascending, and their replacements.
    sparse: Option<(Vec<usize>, Items<'a>)>,
}

impl<'a> Accessor<'a> {
    pub fn new(document: &'a Document, index: &Value) -> Result<Self, Cause> {
        let accessor = document.get("accessors", index)?;
        let unknown = || format!("accessor {index} has an unknown type");
        let too_long = || format!("accessor {index} runs past the end of its data");
        let shapes = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let components =
            shapes.into_iter().find(|&(name, _)| accessor["type"] == name).ok_or_else(unknown)?.1;
        let items = |place: &Value, typed: &Value, count: usize, components: usize| -> Result<_, Cause> {
            let kind = whole(&typed["componentType"])
                .filter(|kind| (5120..=5126).contains(kind))
                .ok_or_else(unknown)?;
            let (size, view) = (size_of_kind(kind) * components, &place["bufferView"]);
            let stride = whole(&document.get("bufferViews", view)?["byteStride"]).unwrap_or(0).max(size);
            let len = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
            let (buffer, range) = document.view(view)?;
            let bytes = buffer[range]
                .get(whole(&place["byteOffset"]).unwrap_or(0)..)
                .and_then(|rest| rest.get(..len));
            Ok(Items { bytes: bytes.ok_or_else(too_long)?, stride, kind })
        };
        let count = whole(&accessor["count"]).unwrap_or(0);
        let dense = whole(&accessor["bufferView"])
            .map(|_| items(accessor, accessor, count, components))
            .transpose()?;
        // Without a view nothing else bounds the count.
        if count > document.bytes {
            return Err(too_long().into());
        }
        let mut sparse = None;
        if let (Some(count), [indices, values]) =
            (whole(&accessor["sparse"]["count"]), ["indices", "values"].map(|key| &accessor["sparse"][key]))
        {
            let (indices, values) =
                (items(indices, indices, count, 1)?, items(values, accessor, count, components)?);
            sparse = Some(((0..count).map(|item| indices.get(item, 0, false) as usize).collect(), values));
        }
        Ok(Self { count, components, normalized: accessor["normalized"] == true, dense, sparse })
    }

    /// The accessor, if there is an index.
    pub fn optional(document: &'a Document, index: &Value) -> Result<Option<Self>, Cause> {
        whole(index).map(|_| Self::new(document, index)).transpose()
    }

    /// An item below `count`. Components that it lacks stay as in `absent`.
    #[inline]
    pub fn get<const N: usize>(&self, item: usize, mut absent: [f64; N]) -> [f64; N] {
        let replaced = self
            .sparse
            .as_ref()
            .and_then(|(indices, values)| Some((values, indices.binary_search(&item).ok()?)));
        let source = replaced.or(self.dense.as_ref().map(|dense| (dense, item)));
        for (component, value) in absent.iter_mut().enumerate().take(self.components) {
            *value = source.map_or(0.0, |(items, item)| items.get(item, component, self.normalized));
        }
        absent
    }
}

fn size_of_kind(kind: usize) -> usize {
    1 << ((kind - 5120) / 2).min(2)
}

impl Items<'_> {
    #[inline]
    fn get(&self, item: usize, component: usize, normalized: bool) -> f64 {
        let bytes = &self.bytes[item * self.stride + component * size_of_kind(self.kind)..];
        let (short, long) = (|| [bytes[0], bytes[1]], || bytes.as_chunks().0[0]);
        let (value, greatest): (f64, f64) = match self.kind {
            5120 => ((bytes[0] as i8).into(), i8::MAX.into()),
            5121 => (bytes[0].into(), u8::MAX.into()),
            5122 => (i16::from_le_bytes(short()).into(), i16::MAX.into()),
            5123 => (u16::from_le_bytes(short()).into(), u16::MAX.into()),
            5124 | 5125 => (u32::from_le_bytes(long()).into(), u32::MAX.into()),
            _ => return f32::from_le_bytes(long()).into(),
        };
        if normalized { (value / greatest).max(-1.0) } else { value }
    }
}
