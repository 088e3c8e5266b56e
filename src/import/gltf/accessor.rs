//! Typed arrays in a glTF file's buffers.

use gltf::accessor::Item;
use gltf::json::accessor::ComponentType;
use gltf::json::{self, Index};

use super::document::{Document, slice, valid};
use crate::import::error::Cause;

/// Evenly spaced items whose length has been checked.
struct Items<'a> {
    bytes: &'a [u8],
    stride: usize,
    kind: ComponentType,
}

/// An array that is read item by item, so that a primitive pays only for the vertices it uses.
pub(super) struct Accessor<'a> {
    pub count: usize,
    components: usize,
    /// Integers stand for fractions of their greatest value.
    normalized: bool,
    /// If absent, all is zero.
    dense: Option<Items<'a>>,
    /// The indices whose items are replaced, ascending, and their replacements.
    sparse: Option<(Vec<usize>, Items<'a>)>,
}

impl<'a> Accessor<'a> {
    pub fn new(document: &'a Document, index: Index<json::Accessor>) -> Result<Self, Cause> {
        let accessor = document.get(index)?;
        let unknown = || format!("accessor {index} has an unknown type");
        let too_long = || format!("accessor {index} runs past the end of its data");
        let kind = valid(accessor.component_type).ok_or_else(unknown)?.0;
        let components = valid(accessor.type_).ok_or_else(unknown)?.multiplicity();
        let items = |view,
                     offset: u64,
                     count: u64,
                     kind: ComponentType,
                     components: usize|
         -> Result<_, Cause> {
            let size = kind.size() * components;
            let stride = document.get(view).map(|view: &json::buffer::View| view.byte_stride)?;
            let stride = stride.map_or(size, |stride| stride.0.max(size));
            let len = count
                .checked_sub(1)
                .map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
            Ok(Items { bytes: slice(document.view(view)?, offset, len).ok_or_else(too_long)?, stride, kind })
        };
        // Without a view nothing else bounds the count.
        let count = usize::try_from(accessor.count.0)
            .ok()
            .filter(|&count| count <= document.bytes)
            .ok_or_else(too_long)?;
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let dense = accessor
            .buffer_view
            .map(|view| items(view, offset, count as u64, kind, components))
            .transpose()?;
        let mut sparse = None;
        if let Some(json::accessor::sparse::Sparse { count, indices, values, .. }) = &accessor.sparse {
            let index_kind = valid(indices.component_type).ok_or_else(unknown)?.0;
            let indices = items(indices.buffer_view, indices.byte_offset.0, count.0, index_kind, 1)?;
            let values = items(values.buffer_view, values.byte_offset.0, count.0, kind, components)?;
            sparse = Some((
                (0..count.0 as usize).map(|item| indices.get(item, 0, false) as usize).collect(),
                values,
            ));
        }
        Ok(Self { count, components, normalized: accessor.normalized, dense, sparse })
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

impl Items<'_> {
    #[inline]
    fn get(&self, item: usize, component: usize, normalized: bool) -> f64 {
        fn integer<T: Item + Into<f64>>(bytes: &[u8], greatest: T, normalized: bool) -> f64 {
            let value = T::from_slice(bytes).into();
            if normalized { (value / greatest.into()).max(-1.0) } else { value }
        }
        let bytes = &self.bytes[item * self.stride + component * self.kind.size()..];
        match self.kind {
            ComponentType::I8 => integer(bytes, i8::MAX, normalized),
            ComponentType::U8 => integer(bytes, u8::MAX, normalized),
            ComponentType::I16 => integer(bytes, i16::MAX, normalized),
            ComponentType::U16 => integer(bytes, u16::MAX, normalized),
            ComponentType::U32 => integer(bytes, u32::MAX, normalized),
            ComponentType::F32 => f32::from_slice(bytes).into(),
        }
    }
}
