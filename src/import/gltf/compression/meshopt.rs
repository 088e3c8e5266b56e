//! `EXT_meshopt_compression` and `KHR_meshopt_compression`, which pack buffer views.

use bytemuck::{cast_slice, cast_slice_mut};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use rayon::prelude::*;
use serde_json::Value;

use super::add_buffer;
use crate::import::error::Cause;
use crate::import::gltf::document::Document;
use crate::import::gltf::json::{list, whole};
use crate::import::limits::Limit;
use crate::import::progress::Progress;

pub(super) fn extension(of: &Value) -> Option<&Value> {
    ["KHR_meshopt_compression", "EXT_meshopt_compression"]
        .into_iter()
        .map(|name| &of["extensions"][name])
        .find(|found| found.is_object())
}

pub(super) fn expand(document: &mut Document, limit: Limit, progress: &Progress) -> Result<(), Cause> {
    let views = list(&document.root["bufferViews"]).iter().enumerate();
    let packed: Vec<(usize, &Value)> =
        views.filter_map(|(index, view)| Some((index, extension(view)?))).collect();
    let mut total = 0;
    for [count, stride] in packed.iter().map(|(_, packing)| layout(packing)) {
        limit.spend(&mut total, count.saturating_mul(stride))?;
    }
    let unpack_view = |&(index, packing): &(usize, &Value)| {
        progress.check()?;
        let (buffer, range) = document.span(packing, &index.into())?;
        Ok(unpack(&buffer[range], packing)
            .ok_or_else(|| format!("the meshopt data of buffer view {index} is damaged"))?)
    };
    let unpacked: Vec<_> = packed.par_iter().map(|view| (view.0, unpack_view(view))).collect();
    for (index, bytes) in unpacked {
        let mut view = add_buffer(document, bytes);
        view["byteStride"] = document.root["bufferViews"][index]["byteStride"].take();
        document.root["bufferViews"][index] = view;
    }
    progress.check()
}

fn layout(packing: &Value) -> [usize; 2] {
    ["count", "byteStride"].map(|key| whole(&packing[key]).unwrap_or(0))
}

fn unpack(source: &[u8], packing: &Value) -> Option<Vec<u8>> {
    let [count, stride] = layout(packing);
    // Words, so that they are aligned for every filter.
    let mut words = vec![0u32; (count * stride).div_ceil(4)];
    let bytes = &mut cast_slice_mut(&mut words)[..count * stride];
    match (packing["mode"].as_str()?, stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            vertexcodec::decode_vertex_buffer(bytes, count, stride, source).ok()?
        }
        ("TRIANGLES", 2 | 4) if !count.is_multiple_of(3) => return None,
        ("TRIANGLES", 2) => indexcodec::decode_index_buffer::<u16>(cast_slice_mut(bytes), source).ok()?,
        ("TRIANGLES", 4) => indexcodec::decode_index_buffer::<u32>(cast_slice_mut(bytes), source).ok()?,
        ("INDICES", 2) => indexcodec::decode_index_sequence::<u16>(cast_slice_mut(bytes), source).ok()?,
        ("INDICES", 4) => indexcodec::decode_index_sequence::<u32>(cast_slice_mut(bytes), source).ok()?,
        _ => return None,
    }
    match (packing["filter"].as_str().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(bytes)),
        ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(bytes)),
        ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(bytes)),
        ("EXPONENTIAL", 4..) => vertexfilter::decode_filter_exp(cast_slice_mut(bytes)),
        ("COLOR", 4) => vertexfilter::decode_filter_color8(bytes),
        ("COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(bytes)),
        _ => return None,
    }
    Some(cast_slice(&words)[..count * stride].to_vec())
}
