//! glTF with Draco, meshopt and KTX2.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute,
};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::json;
use zview::glam::Vec3;

use crate::gltf::Sample;
use crate::support::*;

const POSITIONS: [f32; 12] = [0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.];
const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// A textured square. Draco's `speed` chooses how it codes the faces.
pub fn draco(speed: i32) -> Sample {
    let mut mesh = Mesh::new();
    let uvs = [0., 1., 1., 1., 1., 0., 0., 0.];
    for (kind, numbers) in
        [(GeometryAttributeType::Position, &POSITIONS[..]), (GeometryAttributeType::TexCoord, &uvs)]
    {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, numbers.len() as u8 / 4, DataType::Float32, false, 4);
        attribute.buffer_mut().write(0, bytemuck::cast_slice(numbers));
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(2);
    mesh.set_faces_from_flat_indices(&INDICES);
    let (mut encoder, mut options, mut packed) =
        (MeshEncoder::new(), EncoderOptions::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    options.set_compression_level(10 - speed);
    (0..2).for_each(|attribute| options.set_attribute_int(attribute, "quantization_bits", 12));
    encoder.encode(&options, &mut packed).unwrap();

    let mut sample = Sample::textured(&flag());
    let extension =
        json!({"bufferView": sample.view(packed.data()), "attributes": {"POSITION": 0, "TEXCOORD_0": 1}});
    sample.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": extension});
    sample.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    (0..3).for_each(|accessor| drop(sample.json["accessors"][accessor]["bufferView"].take()));
    sample
}

/// A green square whose normals lean toward +X.
pub fn meshopt(name: &str, version: i32) -> Sample {
    let mut sample = Sample::square();
    let (mut normals, mut colours) = ([0; 16], [0; 16]);
    vertexfilter::encode_filter_oct8(&mut normals, 8, [[0.6, 0.0, 0.8, 0.0]; 4].as_flattened());
    vertexfilter::encode_filter_color8(&mut colours, 8, [[0.0, 1.0, 0.0, 1.0]; 4].as_flattened());
    let mut add = |packed: &[u8], mut packing: serde_json::Value, mut accessor: serde_json::Value| {
        let view = sample.view(packed);
        for key in ["buffer", "byteOffset", "byteLength"] {
            packing[key] = sample.json["bufferViews"][view][key].take();
        }
        (accessor["bufferView"], accessor["count"]) = (view.into(), packing["count"].clone());
        sample.json["bufferViews"][view] =
            json!({"buffer": 1, "byteStride": packing["byteStride"], "extensions": {name: packing}});
        sample.push("accessors", accessor)
    };
    let mut room = [0; 2048];
    let [positions, normals, colours] = [
        (bytemuck::cast_slice(&POSITIONS), "NONE", 5126),
        (bytemuck::cast_slice(&normals), "OCTAHEDRAL", 5120),
        (&colours[..], "COLOR", 5121),
    ]
    .map(|(bytes, filter, kind)| {
        let len = vertexcodec::encode_vertex_buffer_level(&mut room, bytes, 4, bytes.len() / 4, 2, version);
        let packing =
            json!({"mode": "ATTRIBUTES", "filter": filter, "count": 4, "byteStride": bytes.len() / 4});
        add(&room[..len], packing, json!({"type": "VEC3", "componentType": kind, "normalized": true}))
    });
    let (mode, len) = match version {
        0 => ("TRIANGLES", indexcodec::encode_index_buffer(&mut room, &INDICES)),
        _ => ("INDICES", indexcodec::encode_index_sequence(&mut room, &INDICES)),
    };
    let packing = json!({"mode": mode, "count": 6, "byteStride": 2});
    let indices = add(&room[..len], packing, json!({"type": "SCALAR", "componentType": 5123}));
    *sample.primitive() = json!({"attributes": {"POSITION": positions, "NORMAL": normals, "COLOR_0": colours}, "indices": indices});
    sample.json["extensionsRequired"] = json!([name]);
    sample
}

/// [`flag`] in four blocks of UASTC's mode for one colour.
pub fn ktx2() -> Vec<u8> {
    let header = [0u32, 1, 8, 8, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0];
    let level = [148, 0, 64, 0, 64, 0];
    let description = [44, 0, 40 << 16 | 2, 2 << 16 | 1 << 8 | 166, 0x303, 16, 0, 127 << 16, 0, 0, u32::MAX];
    let blocks = [RED, GREEN, BLUE, WHITE]
        .map(|colour| (u128::from(u32::from_le_bytes(colour)) << 5 | 0x17).to_le_bytes());
    let words = header.into_iter().chain(level).chain(description).flat_map(u32::to_le_bytes);
    b"\xabKTX 20\xbb\r\n\x1a\n".iter().copied().chain(words).chain(blocks.concat()).collect()
}

#[test]
fn draco_is_read_however_its_faces_are_coded() {
    for speed in [0, 5, 10] {
        let model = clean(draco(speed).load());
        assert_eq!(areas(&model), [1.0, 0.0]);
        assert_flag(&model);
    }
}

#[test]
fn meshopt_is_read_in_both_versions_with_its_filters() {
    for (name, version) in [("EXT_meshopt_compression", 0), ("KHR_meshopt_compression", 1)] {
        let model = clean(meshopt(name, version).load());
        assert_eq!(areas(&model), [1.0, 0.0]);
        assert_colour(&model, [0.4, 0.6], GREEN);
        assert_normal(&model, [0.4, 0.6], Vec3::new(0.6, 0.0, 0.8));
    }
}

#[test]
fn damaged_or_swelling_geometry_is_refused_by_its_cause() {
    let mut sample = draco(5);
    sample.json["bufferViews"][4]["byteLength"] = 20.into();
    assert_refused("a.glb", sample.glb(), "the Draco data of buffer view 4 is damaged");
    for (key, value, cause) in
        [("byteStride", 6, "the meshopt data of buffer view 3"), ("count", 1 << 30, "once unpacked")]
    {
        let mut sample = meshopt("EXT_meshopt_compression", 0);
        sample.json["bufferViews"][3]["extensions"]["EXT_meshopt_compression"][key] = value.into();
        assert_refused("a.glb", sample.glb(), cause);
    }
}

#[test]
fn a_basis_texture_is_upright() {
    let with = |picture: &[u8]| {
        let mut sample = Sample::textured(picture);
        sample.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
        sample.json["textures"] = json!([{"extensions": {"KHR_texture_basisu": {"source": 0}}}]);
        sample.load()
    };
    assert_flag(&clean(with(&ktx2())));
    assert_warns(&with(&ktx2()[..200]), &["damaged"]);
    let mut other = ktx2();
    other[12] = 145;
    assert_warns(&with(&other), &["not ETC1S or UASTC"]);
}
