//! `KHR_draco_mesh_compression`, which packs whole primitives.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex};
use foldhash::HashMap;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::add_buffer;
use crate::import::error::{Cause, ErrorKind};
use crate::import::gltf::document::Document;
use crate::import::gltf::json::{list, whole};
use crate::import::limits::Limit;
use crate::import::progress::Progress;
use crate::import::report::distinct;

const NAME: &str = "KHR_draco_mesh_compression";
const FACE_BYTES: usize = 12;
/// The most attributes that are read of a primitive.
const MAX_ATTRIBUTES: i32 = 64;

/// Arrays by their attribute's id. The indices have none.
type Arrays<T> = HashMap<Option<usize>, T>;

pub(super) fn expand(document: &mut Document, limit: Limit, progress: &Progress) -> Result<(), Cause> {
    let view_of = |primitive: &Value| whole(&primitive["extensions"][NAME]["bufferView"]);
    let primitives = list(&document.root["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"]));
    let (views, total) = (distinct(primitives.filter_map(view_of).collect()), AtomicUsize::new(0));
    let unpack_view = |&view: &usize| {
        progress.check().and_then(|()| limit.check(total.load(Relaxed)))?;
        unpack(document, view, limit, &total)
    };
    let unpacked: Vec<_> = views.par_iter().with_max_len(1).map(unpack_view).collect();
    let mut accessors = HashMap::default();
    for (view, arrays) in views.into_iter().zip(unpacked) {
        let mut place = |mut accessor: Value, bytes| {
            let view = add_buffer(document, bytes);
            accessor["bufferView"] = push(&mut document.root["bufferViews"], view);
            accessor
        };
        let placed: Result<Arrays<Value>, Value> = match arrays {
            Ok(arrays) => Ok(arrays
                .into_iter()
                .map(|(id, (accessor, bytes))| (id, place(accessor, Ok(bytes))))
                .collect()),
            Err(cause) if cause.kind == ErrorKind::Damaged => {
                Err(place(json!({"type": "VEC3", "componentType": 5126}), Err(cause)))
            }
            Err(cause) => return Err(cause),
        };
        accessors.insert(view, placed);
    }
    let mut meshes = document.root["meshes"].take();
    let lists = meshes
        .as_array_mut()
        .into_iter()
        .flatten()
        .filter_map(|mesh| mesh.get_mut("primitives")?.as_array_mut());
    for primitive in lists.flatten() {
        if let Some(view) = view_of(primitive) {
            redirect(primitive, &accessors[&view], &mut document.root["accessors"]);
        }
    }
    document.root["meshes"] = meshes;
    Ok(())
}

/// Gives a primitive new accessors, since others may share its old ones. If its data is damaged, its positions say so.
fn redirect(primitive: &mut Value, unpacked: &Result<Arrays<Value>, Value>, accessors: &mut Value) {
    let arrays = match unpacked {
        Ok(arrays) => arrays,
        Err(damaged) => {
            return primitive["attributes"] = json!({"POSITION": push(accessors, damaged.clone())});
        }
    };
    let mut attributes = primitive["attributes"].as_object().cloned().unwrap_or_default();
    for (name, id) in primitive["extensions"][NAME]["attributes"].as_object().into_iter().flatten() {
        let old = attributes.remove(name).and_then(|old| accessors.get(whole(&old)?));
        if let Some(mut accessor) = whole(id).and_then(|id| arrays.get(&Some(id))).cloned() {
            accessor["normalized"] = old.is_some_and(|old| old["normalized"] == true).into();
            attributes.insert(name.clone(), push(accessors, accessor));
        }
    }
    primitive["attributes"] = attributes.into();
    // Whatever the primitive was, it is now a list of triangles or of points.
    primitive["mode"] = if arrays.contains_key(&None) { 4 } else { 0 }.into();
    primitive["indices"] = arrays.get(&None).map(|indices| push(accessors, indices.clone())).into();
}

/// Adds to a list, which may be absent, and gives the index.
fn push(list: &mut Value, entry: Value) -> Value {
    let mut entries = if let Value::Array(entries) = list.take() { entries } else { Vec::new() };
    let index = entries.len();
    entries.push(entry);
    *list = entries.into();
    index.into()
}

/// Each array's accessor and bytes, which are added to the `total`.
fn unpack(
    document: &Document,
    view: usize,
    limit: Limit,
    total: &AtomicUsize,
) -> Result<Arrays<(Value, Vec<u8>)>, Cause> {
    let damaged = || Cause::from(format!("the Draco data of buffer view {view} is damaged"));
    let spend = |bytes: usize| limit.check(total.fetch_add(bytes, Relaxed) + bytes);
    let (buffer, range) = document.view(&view.into())?;
    let most = limit.0 / FACE_BYTES as u64;
    let ceilings =
        DecodeLimits::default().with_max_faces(most).with_max_points(most).with_max_decoded_bytes(limit.0);
    let mut mesh = Mesh::new();
    if let Err(error) =
        MeshDecoder::new().decode(&mut DecoderBuffer::new(&buffer[range]).with_limits(ceilings), &mut mesh)
    {
        return Err(if error.kind() == draco_core::ErrorKind::LimitExceeded {
            limit.passed()
        } else {
            damaged()
        });
    }
    let mut arrays = Arrays::default();
    if mesh.num_faces() > 0 {
        spend(mesh.num_faces() * FACE_BYTES)?;
        let bytes = mesh.faces().as_flattened().iter().flat_map(|corner| corner.0.to_le_bytes()).collect();
        arrays.insert(
            None,
            (json!({"type": "SCALAR", "componentType": 5125, "count": 3 * mesh.num_faces()}), bytes),
        );
    }
    for attribute in (0..mesh.num_attributes().min(MAX_ATTRIBUTES)).map(|index| mesh.attribute(index)) {
        let Some(accessor) = accessor(attribute, mesh.num_points()) else { continue };
        let size = attribute.data_type().byte_length() * usize::from(attribute.num_components());
        spend(mesh.num_points() * size)?;
        let mut bytes = Vec::with_capacity(mesh.num_points() * size);
        for point in 0..mesh.num_points() as u32 {
            let start =
                attribute.mapped_index(PointIndex(point)).0 as usize * attribute.byte_stride() as usize;
            bytes.extend(attribute.buffer().data().get(start..start + size).ok_or_else(damaged)?);
        }
        arrays.insert(Some(attribute.unique_id() as usize), (accessor, bytes));
    }
    Ok(arrays)
}

fn accessor(attribute: &PointAttribute, count: usize) -> Option<Value> {
    use DataType::*;
    let kind = [Int8, Uint8, Int16, Uint16, Int32, Uint32, Float32]
        .iter()
        .position(|&kind| kind == attribute.data_type())?;
    let shape =
        ["SCALAR", "VEC2", "VEC3", "VEC4"].get(usize::from(attribute.num_components()).checked_sub(1)?)?;
    Some(json!({"type": shape, "componentType": 5120 + kind, "count": count}))
}
