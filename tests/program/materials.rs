//! A glTF file's clips, variants, cameras and light, from the command line.

use serde_json::json;

use crate::support::*;

/// A red, unlit triangle that slides 4 to the right in 2 seconds, and a camera that rides with it.
fn slider() -> Folder {
    let (folder, numbers) =
        (Folder::new(), [0f32, 0., 0., 1., 0., 0., 0., 1., 0., 0., 2., 0., 0., 0., 4., 0., 0.]);
    std::fs::write(folder.path("a.bin"), numbers.map(f32::to_le_bytes).as_flattened()).unwrap();
    let accessor = |first: usize, count: usize, kind: &str| json!({"bufferView": 0, "byteOffset": 4 * first, "componentType": 5126, "count": count, "type": kind});
    let unlit = |colour: [u8; 4]| json!({"pbrMetallicRoughness": {"baseColorFactor": colour}, "extensions": {"KHR_materials_unlit": {}}});
    let variants = json!({"mappings": [{"material": 1, "variants": [0]}, {"material": 2, "variants": [1]}]});
    let file = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "a.bin", "byteLength": 68}],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "accessors": [accessor(0, 3, "VEC3"), accessor(9, 2, "SCALAR"), accessor(11, 2, "VEC3")],
        "materials": [unlit([1, 0, 0, 1]), unlit([0, 0, 1, 1]), {"pbrMetallicRoughness": {"roughnessFactor": 0}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0, "extensions": {"KHR_materials_variants": variants}}]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.2, "znear": 0.1}}],
        "nodes": [{"mesh": 0, "children": [1]}, {"name": "Rider", "camera": 0, "translation": [0.3, 0.3, 1]}],
        "scenes": [{"nodes": [0]}],
        "animations": [{
            "name": "Slide Right",
            "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "Blue"}, {"name": "Mirror"}]}},
    });
    folder.write("a.gltf", &file.to_string());
    folder
}

fn middle(folder: &Folder, options: &str) -> [u8; 3] {
    let [r, g, b, _] = folder.picture(&format!("a.gltf --size 9x9 --background 000000 {options}"))[(4, 4)].0;
    [r, g, b].map(|channel| channel / 128)
}

#[test]
fn the_first_clip_plays_and_others_are_chosen_by_name_or_number() {
    let (folder, halfway) = (slider(), "--eye 2.3,0.3,1 --target 2.3,0.3,0");
    for (options, red) in [
        ("--time 1", 1),
        ("--time 3 --set animation=0", 1),
        ("--time 1 --set animation=all", 1),
        ("", 0),
        ("--time 1 --set animation=none", 0),
    ] {
        assert_eq!(middle(&folder, &format!("{halfway} {options}")), [red, 0, 0], "{options}");
    }
    succeeded(folder.command("render a.gltf -o a.png").arg("--set=animation=slide right").output().unwrap());
    assert_refuses(
        folder.command("render a.gltf -o a.png --set animation=1"),
        2,
        "one of Slide Right, all, none",
    );
}

#[test]
fn the_whole_clip_stays_in_the_picture() {
    let folder = slider();
    for time in [0.0, 1.999] {
        let distances = folder.distances(&format!("render a.gltf --size 80x80 --time {time}"));
        let columns: Vec<_> = distances.drawn().iter().map(|index| index % 80).collect();
        assert!(!columns.is_empty() && columns.iter().all(|column| (1..79).contains(column)), "{time}");
    }
}

#[test]
fn a_file_s_camera_follows_its_node_and_a_variant_changes_the_material() {
    let folder = slider();
    assert_eq!(folder.distances("render a.gltf --size 9x9 --time 1.5 --set camera=Rider").drawn().len(), 81);
    assert_eq!(middle(&folder, "--set camera=0 --set variant=blue"), [0, 0, 1]);
    assert_eq!(middle(&folder, "--set camera=0 --set variant=blue --set variant=none"), [1, 0, 0]);
}

#[test]
fn what_the_simple_light_leaves_out_is_named_unless_it_was_asked_for() {
    let folder = slider();
    folder.write("a.mtl", "newmtl a\nKe 1 0 0\n");
    folder.write("a.obj", &format!("mtllib a.mtl\nusemtl a\n{TRIANGLE}"));
    assert_refuses(folder.command("render a.obj -o a.png"), 0, "shading=pbr");
    for shading in ["simple", "pbr"] {
        folder.run(&format!("render a.obj -o a.png --set shading={shading}"));
    }
    assert_refuses(folder.command("render a.gltf -o a.png --set camera=0 --fov 90"), 2, "--fov");
}

#[test]
fn an_environment_lights_the_model_and_a_bad_one_is_refused() {
    let folder = slider();
    let green =
        [&b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n"[..], &[0, 180, 0, 128, 0, 180, 0, 128]].concat();
    std::fs::write(folder.path("green.hdr"), &green).unwrap();
    std::fs::write(folder.path("short.hdr"), &green[..green.len() - 3]).unwrap();
    assert_eq!(middle(&folder, "--set camera=0 --set variant=mirror --environment green.hdr"), [0, 1, 0]);
    for (file, cause) in
        [("short.hdr", "damaged"), ("a.gltf", "not a Radiance picture"), ("absent.hdr", "absent.hdr")]
    {
        assert_refuses(folder.command(&format!("render a.gltf -o a.png --environment {file}")), 1, cause);
    }
}
