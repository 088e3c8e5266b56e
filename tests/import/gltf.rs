//! glTF and GLB.

use base64::Engine;
use image::ImageFormat;
use serde_json::{Value, json};
use zview::glam::{DVec3, Vec3};
use zview::import::Loaded;
use zview::{Blend, Model, Topology};

use crate::support::*;

/// A file in the making, which starts as a white unit square with uvs.
pub struct Sample {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Sample {
    pub fn square() -> Self {
        let json = json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "materials": [{}], "accessors": [], "bufferViews": []});
        let mut sample = Self { json, buffer: Vec::new() };
        let positions = sample.floats("VEC3", &[[0., 0., 0.], [1., 0., 0.], [1., 1., 0.], [0., 1., 0.]]);
        let uvs = sample.floats("VEC2", &[[0., 1.], [1., 1.], [1., 0.], [0., 0.]]);
        let indices = sample.bytes("SCALAR", &[0, 1, 2, 0, 2, 3].map(|index| [index]));
        sample.json["meshes"] = json!([{"primitives": [
            {"attributes": {"POSITION": positions, "TEXCOORD_0": uvs}, "indices": indices, "material": 0}]}]);
        sample
    }

    pub fn textured(picture: &[u8]) -> Self {
        let mut sample = Self::square();
        sample.json["images"] = json!([{"bufferView": sample.view(picture)}]);
        sample.json["textures"] = json!([{"source": 0}]);
        sample.json["materials"][0]["pbrMetallicRoughness"] = json!({"baseColorTexture": {"index": 0}});
        sample
    }

    /// Bound at x = 5 to a joint that rests at x = 7, under a node that must be ignored.
    pub fn skinned(mut self) -> Self {
        self.primitive()["attributes"]["JOINTS_0"] = self.bytes("VEC4", &[[0; 4]; 4]).into();
        self.primitive()["attributes"]["WEIGHTS_0"] = self.floats("VEC4", &[[1., 0., 0., 0.]; 4]).into();
        let binds =
            self.floats("MAT4", &[zview::glam::Mat4::from_translation(Vec3::X * -5.0).to_cols_array()]);
        self.json["skins"] = json!([{"joints": [2], "inverseBindMatrices": binds}]);
        self.json["nodes"] = json!([{"mesh": 0, "skin": 0, "translation": [0, 9, 0]},
            {"translation": [3, 0, 0], "children": [2]}, {"translation": [4, 0, 0]}]);
        self
    }

    /// Half of a sparse morph target, which moves the third corner up by 2.
    pub fn morphed(mut self) -> Self {
        let sparse = json!({"count": 1, "indices": {"bufferView": self.view(&[2]), "componentType": 5121},
            "values": {"bufferView": self.view(bytemuck::cast_slice(&[0f32, 2., 0.]))}});
        let moves = self
            .push("accessors", json!({"count": 4, "type": "VEC3", "componentType": 5126, "sparse": sparse}));
        self.primitive()["targets"] = json!([{"POSITION": moves}]);
        self.json["meshes"][0]["weights"] = json!([0.5]);
        self
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, kind: &str, items: &[[f32; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(items.as_flattened()));
        self.push(
            "accessors",
            json!({"bufferView": view, "count": items.len(), "type": kind, "componentType": 5126}),
        )
    }

    fn bytes<const N: usize>(&mut self, kind: &str, items: &[[u8; N]]) -> usize {
        let view = self.view(items.as_flattened());
        self.push(
            "accessors",
            json!({"bufferView": view, "count": items.len(), "type": kind, "componentType": 5121}),
        )
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn with_buffer(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len(), "uri": uri}]);
        format!("{json:#}")
    }

    pub fn text(&self) -> String {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        self.with_buffer(Some(&format!("data:application/octet-stream;base64,{data}")))
    }

    pub fn glb(&self) -> Vec<u8> {
        let json = self.with_buffer(None);
        let json = format!("{json}{}", " ".repeat(json.len().wrapping_neg() % 4));
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), json.as_bytes(), &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    pub fn load(&self) -> Loaded<Model> {
        load("a.glb", self.glb())
    }
}

#[test]
fn every_container_shows_the_texture_upright() {
    let mut sample = Sample::textured(&flag());
    assert_flag(&clean(sample.load()));
    assert_flag(&load_clean("a.gltf", format!("\u{feff}{}", sample.text())));

    sample.json["images"] = json!([{"uri": "my%20flag.png"}]);
    let folder = Folder::new();
    folder.write("a.gltf", sample.with_buffer(Some("a%20b.bin")));
    assert!(folder.load("a.gltf").unwrap_err().to_string().contains("\"a b.bin\" was not found"));
    assert_eq!(folder.write("a b.bin", &sample.buffer).load("a.gltf").unwrap().missing, ["my flag.png"]);
    let loaded = folder.write("my flag.png", flag()).load("a.gltf").unwrap();
    assert_eq!(loaded.files, ["a.gltf", "a b.bin", "my flag.png"].map(|name| folder.path(name)));
    assert_flag(&clean(loaded));
}

#[test]
fn linear_colours_are_converted() {
    let mut sample = Sample::square();
    sample.json["materials"][0]["pbrMetallicRoughness"] = json!({"baseColorFactor": [0.5, 1, 1, 0.1]});
    let colours = sample.bytes("VEC3", &[[255, 55, 0]; 4]);
    sample.json["accessors"][colours]["normalized"] = true.into();
    sample.primitive()["attributes"]["COLOR_0"] = colours.into();
    assert_colour(&clean(sample.load()), [0.4, 0.6], [188, 128, 0, 255]);
}

#[test]
fn alpha_modes_decide_what_alpha_does() {
    let mut sample = Sample::textured(&quarters([[255, 0, 0, 64]; 4], ImageFormat::Png));
    assert_colour(&clean(sample.load()), [0.4, 0.6], RED);
    sample.json["materials"][0]["alphaMode"] = "BLEND".into();
    assert_colour(&clean(sample.load()), [0.4, 0.6], [255, 0, 0, 64]);
    sample.json["materials"][0]["alphaMode"] = "MASK".into();
    sample.json["materials"][0]["alphaCutoff"] = 0.2.into();
    assert_eq!(first_material(&clean(sample.load())).blend, Blend::CutOut(0.2));
}

#[test]
fn texture_transforms_move_the_texture() {
    let mut sample = Sample::textured(&flag());
    let transform =
        json!({"KHR_texture_transform": {"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2}});
    sample.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = transform;
    // (u, v) becomes (v, 1 - u), so the top left shows the picture's bottom left.
    assert_colour(&clean(sample.load()), [0.25, 0.75], BLUE);
}

#[test]
fn instances_share_their_mesh_and_follow_their_parents() {
    let mut sample = Sample::square();
    sample.json["nodes"] = json!([{"scale": [2, 2, 2], "children": [1, 2]}, {"mesh": 0},
        {"mesh": 0, "translation": [5, 0, 0], "rotation": [0, 0, 1, 0]}]);
    sample.json["scenes"] = json!([{"name": "empty"}, {"nodes": [0]}]);
    let model = clean(sample.load());
    assert_eq!((model.parts().len(), areas(&model)), (1, [8.0, 0.0]));
    assert_eq!((model.bounds().min, model.bounds().max), (Vec3::NEG_Y * 2.0, Vec3::new(10.0, 2.0, 0.0)));
}

#[test]
fn far_scenes_are_recentred() {
    let mut sample = Sample::square();
    sample.json["nodes"][0]["translation"] = json!([1e8, 0, 0]);
    let model = clean(sample.load());
    assert_eq!((model.origin, areas(&model)), (DVec3::new(1e8 + 0.5, 0.5, 0.0), [1.0, 0.0]));
}

#[test]
fn every_mode_is_assembled() {
    let expected = [[0, 0, 4], [0, 2, 0], [0, 4, 0], [0, 3, 0], [1, 0, 0], [2, 0, 0], [2, 0, 0]];
    for (mode, expected) in expected.into_iter().enumerate() {
        let mut sample = Sample::square();
        *sample.primitive() = json!({"attributes": {"POSITION": 0}, "mode": mode});
        let loaded = sample.load();
        assert_eq!(counts(&loaded.value), expected, "mode {mode}");
        // Four vertices are one triangle and the start of another.
        assert_eq!(loaded.warnings.len(), usize::from(mode == 4));
    }
}

#[test]
fn skins_and_morphs_take_their_rest_pose() {
    assert_eq!(clean(Sample::square().skinned().load()).bounds().min, Vec3::X * 2.0);
    assert_eq!(clean(Sample::square().morphed().load()).bounds().max, Vec3::new(1.0, 2.0, 0.0));
}

#[test]
fn a_skin_far_from_zero_keeps_its_shape_and_its_place() {
    let mut sample = Sample::square().skinned();
    sample.json["nodes"][1]["translation"] = json!([5e8 + 0.25, 0, 0]);
    let model = clean(sample.load());
    assert_eq!((model.area(), model.extent().min.x + model.origin.x), (1.0, 5e8 - 0.75));
}

#[test]
fn depth_is_free_but_cycles_and_explosions_are_refused() {
    let chain = |length: usize, copies: usize, last: Value| {
        let mut sample = Sample::square();
        sample.json["nodes"] =
            (1..length).map(|next| json!({"children": vec![next; copies]})).chain([last]).collect();
        sample.glb()
    };
    assert_eq!(counts(&load_clean("a.glb", chain(50_000, 1, json!({"mesh": 0})))), [2, 0, 0]);
    assert_refused("a.glb", chain(3, 1, json!({"children": [1]})), "its own ancestor");
    assert_refused("a.glb", chain(60, 2, json!({"mesh": 0})), "limit");
}

#[test]
fn damage_costs_only_what_is_damaged() {
    let mut sample = Sample::square();
    let stray = sample.bytes("SCALAR", &[0, 1, 2, 0, 2, 200].map(|index| [index]));
    sample.json["meshes"][0]["primitives"] =
        json!([{"attributes": {"POSITION": 0}, "indices": stray}, {"attributes": {"POSITION": 99}}]);
    let loaded = sample.load();
    assert_eq!(counts(&loaded.value), [1, 0, 0]);
    assert_warns(&loaded, &["out of range", "accessor 99 does not exist"]);
}

#[test]
fn what_cannot_be_shown_is_refused_by_name() {
    let changed = |pointer: &str, value: Value| {
        let mut sample = Sample::square();
        sample.json["extensionsRequired"] = json!([]);
        *sample.json.pointer_mut(pointer).unwrap() = value;
        sample.glb()
    };
    assert_refused("a.glb", changed("/extensionsRequired", json!(["EXT_unheard_of"])), "EXT_unheard_of");
    assert_refused("a.glb", changed("/asset/version", json!("1.0")), "glTF 2");
    assert_refused("a.glb", changed("/accessors/0/count", json!(u64::MAX)), "accessor 0 runs past");
    assert_refused("a.glb", changed("/bufferViews/0/byteOffset", json!(u64::MAX)), "buffer view 0 runs past");
    assert_refused("a.glb", b"glTF\x02\0\0\0\x04\0\0\0", "not as long");
    assert_refused("a.gltf", "{\n\"asset\": ", "line 2");
}

#[test]
fn only_the_winding_says_which_side_of_a_single_sided_face_shows() {
    let mut sample = Sample::square();
    sample.primitive()["indices"] = sample.bytes("SCALAR", &[0, 2, 1, 0, 3, 2].map(|index| [index])).into();
    sample.primitive()["attributes"]["NORMAL"] = sample.floats("VEC3", &[[0., 0., 1.]; 4]).into();
    assert_colour(&clean(sample.load()), [0.4, 0.6], [0; 4]);
    sample.json["materials"][0]["doubleSided"] = true.into();
    assert_colour(&clean(sample.load()), [0.4, 0.6], WHITE);
}

#[test]
fn a_blended_material_with_nothing_to_see_through_is_opaque() {
    let mut sample = Sample::textured(&flag());
    sample.json["materials"][0]["alphaMode"] = "BLEND".into();
    assert_eq!(first_material(&clean(sample.load())).blend, Blend::Opaque);
    sample.primitive()["attributes"]["COLOR_0"] = sample.bytes("VEC4", &[[255, 255, 255, 128]; 4]).into();
    assert_colour(&clean(sample.load()), [0.25, 0.75], [255, 0, 0, 128]);
}

#[test]
fn nearest_filters_keep_texels_square() {
    let mut sample = Sample::textured(&quarters([RED, GREEN, BLUE, WHITE], ImageFormat::WebP));
    sample.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    sample.json["textures"] = json!([{"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}}]);
    let near_border = [0.5 - 0.25 / 32.0, 0.75];
    assert_colour(&clean(sample.load()), near_border, [191, 64, 0, 255]);
    sample.json["samplers"] = json!([{"magFilter": 9728}]);
    assert_colour(&clean(sample.load()), near_border, RED);
}

#[test]
fn vertex_colours_mix_in_linear_light() {
    let (mut sample, [red, cyan]) = (Sample::square(), [[1., 0., 0.], [0., 1., 1.]]);
    sample.primitive()["attributes"]["COLOR_0"] = sample.floats("VEC3", &[red, cyan, cyan, red]).into();
    assert_colour(&clean(sample.load()), [0.5, 0.3], [188, 188, 188, 255]);
}

#[test]
fn far_offsets_cancel_exactly() {
    let mut sample = Sample::square();
    sample.json["nodes"] = json!([{"translation": [10_000_000.375, 0, 0], "children": [1, 2]},
        {"mesh": 0, "translation": [-1e7, 0, 0]}, {"mesh": 0, "translation": [-9_999_998.75, 0, 0]}]);
    let bounds = clean(sample.load()).bounds();
    assert_eq!((bounds.min.x, bounds.max.x), (0.375, 2.625));
}

#[test]
fn gpu_instances_are_drawn_and_hidden_nodes_are_not() {
    let mut sample = Sample::square();
    let attributes = json!({"TRANSLATION": sample.floats("VEC3", &[[0., 0., 0.], [5., 0., 0.]]),
        "SCALE": sample.floats("VEC3", &[[1., 1., 1.], [2., 3., 1.]])});
    sample.json["scenes"][0]["nodes"] = json!([0, 1]);
    sample.json["nodes"] = json!([{"mesh": 0, "scale": [2, 1, 1], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}},
        {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 0}]);
    let model = clean(sample.load());
    assert_eq!((model.parts().len(), model.area(), model.bounds().max), (1, 14.0, Vec3::new(14.0, 3.0, 0.0)));
}

#[test]
fn a_primitive_without_joints_goes_where_its_node_does() {
    let mut sample = Sample::square().skinned();
    let loose = json!({"attributes": {"POSITION": 0}, "mode": 0});
    sample.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(loose);
    let model = clean(sample.load());
    assert_eq!(
        [Topology::Triangles, Topology::Points].map(|kind| primitives(&model, kind)[0][0]),
        [Vec3::X * 2.0, Vec3::Y * 9.0]
    );
}

#[test]
fn json_may_be_as_exporters_write_it() {
    let text = Sample::square().text();
    for (plain, odd) in [
        ("\"count\": 4", "\"count\": 4.0, \"min\": [NaN, -Infinity, -nan(ind), 1.#INF]"),
        ("\"mesh\": 0", "\"mesh\": 0, \"matrix\": null, \"name\": \"nan \\\" inf\\\\\", \"extras\": [inf]"),
        ("\"mesh\": 0", "\"mesh\": 0, \"children\": [1, 2]}, null, {\"matrix\": [null], \"extras\": \"\""),
        ("\"material\": 0", "\"material\": -1, \"mode\": null"),
    ] {
        assert!(text.contains(plain));
        assert_eq!(areas(&load_clean("a.gltf", text.replace(plain, odd))), [1.0, 0.0], "{odd}");
    }
}

#[test]
fn unknown_chunks_are_skipped() {
    let mut glb = Sample::square().glb();
    glb.splice(12..12, *b"\x04\0\0\0NOTEnote");
    let length = glb.len() as u32;
    glb[8..12].copy_from_slice(&length.to_le_bytes());
    assert_eq!(areas(&load_clean("a.glb", glb)), [1.0, 0.0]);
}

#[test]
fn a_mirrored_mesh_keeps_its_front_with_or_without_a_skin() {
    for (mut sample, skin) in [(Sample::square(), Value::Null), (Sample::square().skinned(), 0.into())] {
        sample.primitive()["attributes"]["NORMAL"] = sample.floats("VEC3", &[[0.6, 0., 0.8]; 4]).into();
        sample.json["nodes"] = json!([{"scale": [-1, 1, 1], "children": [1, 2]},
            {"mesh": 0, "skin": skin}, {"translation": [5, 0, 0]}]);
        let model = clean(sample.load());
        assert_colour(&model, [-0.4, 0.6], WHITE);
        assert_normal(&model, [-0.4, 0.6], Vec3::new(-0.6, 0.0, 0.8));
    }
}

#[test]
fn a_number_may_overflow_and_embedded_data_may_be_wrapped() {
    let text = Sample::square().text();
    for (plain, odd) in
        [("\"count\": 4", "\"count\": 4, \"max\": [1e999]"), ("base64,AAAA", "base64,AAAA\\r\\n")]
    {
        assert!(text.contains(plain));
        assert_eq!(areas(&load_clean("a.gltf", text.replace(plain, odd))), [1.0, 0.0], "{odd}");
    }
}

#[test]
fn a_flaw_s_line_is_said_to_be_counted_within_its_list() {
    let text = Sample::square().text().replace("\"primitives\"", "\"name\": \"\\ud83d\", \"primitives\"");
    assert_refused("a.gltf", text, "of \"meshes\"");
}

#[test]
fn a_node_that_names_what_does_not_exist_costs_only_itself() {
    for (stray, warning) in [
        (json!({"mesh": 7}), "mesh 7 does not exist"),
        (json!({"mesh": 0, "skin": 7}), "skin 7 does not exist"),
        (json!({"children": [7]}), "node 7"),
    ] {
        let mut sample = Sample::square();
        sample.json["nodes"] = json!([{"mesh": 0, "children": [1]}, stray]);
        let loaded = sample.load();
        assert_eq!(counts(&loaded.value), [2, 0, 0]);
        assert_warns(&loaded, &[warning]);
    }
}
