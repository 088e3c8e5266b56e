//! Physical materials, and glTF's clips, variants, lights and cameras.

use std::io::Cursor;

use image::{GrayImage, ImageFormat, Luma};
use serde_json::json;
use zview::Material;
use zview::glam::Vec3;
use zview::model::rig::{LampKind, Lens};
use zview::model::{Slot, Workflow};

use crate::gltf::Sample;
use crate::mtl::SQUARE;
use crate::support::*;

fn material(lines: &str, picture: &[u8]) -> Material {
    let folder = Folder::new();
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{SQUARE}")).write("a.png", picture);
    first_material(&clean(folder.write("a.mtl", format!("newmtl m\n{lines}")).load("a.obj").unwrap())).clone()
}

#[test]
fn only_roughness_or_metal_makes_an_mtl_material_physical() {
    let physical = material("Pr 0.25\nPm 0.75\nPc 0.5\nKe 1 0 0", &[]).physical;
    assert_eq!((physical.workflow, physical.emission), (Workflow::MetallicRoughness, Vec3::X));
    assert_eq!([physical.roughness, physical.metallic, physical.clearcoat], [0.25, 0.75, 0.5]);
    assert_eq!(material("Ke 1 1 1\nbump a.png", &flag()).physical.workflow, Workflow::Highlight);
}

#[test]
fn an_mtl_map_takes_its_factor_s_place() {
    let material = material(
        "Pm 0\nKe 0 0 0\nmap_Pm a.png\nmap_Pr -s 2 2 a.png\nmap_Ke a.png\nnorm -bm 3 a.png\nbump a.png",
        &flag(),
    );
    let slots: Vec<_> =
        material.maps.iter().map(|map| (map.slot, map.mapping.texture_from_uv.x_axis.x)).collect();
    assert_eq!(
        slots,
        [(Slot::Metallic, 1.0), (Slot::Roughness, 2.0), (Slot::Emission, 1.0), (Slot::Normal, 1.0)]
    );
    let physical = material.physical;
    assert_eq!((physical.metallic, physical.emission, physical.normal_scale), (1.0, Vec3::ONE, 3.0));
}

#[test]
fn a_bump_map_holds_heights_or_normals() {
    let assert_middle = |picture: &[u8], colour| {
        let mut model = load_clean("a.obj", SQUARE);
        let texture = material("map_Bump a.png", picture).maps[0].texture.clone();
        model.materials_mut().fill(Material::textured(texture));
        assert_colour(&model, [0.5, 0.5], colour);
    };
    assert_middle(&quarters([[160, 128, 250, 255]; 4], ImageFormat::Png), [160, 128, 250, 255]);
    // It rises toward the right and the bottom, so its normals lean left and up.
    let mut ramp = Cursor::new(Vec::new());
    GrayImage::from_fn(8, 8, |x, y| Luma([(24 * x + 12 * y) as u8]))
        .write_to(&mut ramp, ImageFormat::Png)
        .unwrap();
    assert_middle(ramp.get_ref(), [104, 139, 252, 255]);
}

/// Keys at 0 and 2 seconds.
pub fn animated<const N: usize>(
    mut sample: Sample,
    (node, path): (usize, &str),
    easing: &str,
    values: &[[f32; N]],
) -> Sample {
    let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
    let sampler = json!({"input": sample.floats("SCALAR", &[[0.], [2.]]), "output": sample.floats(kind, values), "interpolation": easing});
    sample.json["animations"] = json!([{"name": "Go", "samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]}]);
    sample
}

#[test]
fn gltf_clips_move_nodes_skins_and_morphs() {
    let (zero, far) = ([0.; 3], [8., 0., 0.]);
    for (sample, least, most) in [
        (animated(Sample::square(), (0, "translation"), "LINEAR", &[zero, far]), [2., 0., 0.], [3., 1., 0.]),
        (animated(Sample::square(), (0, "translation"), "STEP", &[far, zero]), far, [9., 1., 0.]),
        (
            animated(
                Sample::square(),
                (0, "translation"),
                "CUBICSPLINE",
                &[zero, zero, zero, zero, far, zero],
            ),
            [1.25, 0., 0.],
            [2.25, 1., 0.],
        ),
        (
            animated(Sample::square().skinned(), (1, "translation"), "LINEAR", &[zero, far]),
            [1., 0., 0.],
            [2., 1., 0.],
        ),
        (animated(Sample::square().morphed(), (0, "weights"), "LINEAR", &[[0.], [1.]]), zero, [1., 1.5, 0.]),
    ] {
        let model = clean(sample.load());
        assert_eq!((&*model.rig.clips[0].name, model.rig.clips[0].duration()), ("Go", 2.0));
        assert_reaches(&model, 0.5, [least, most]);
        assert_reaches(&model, 4.5, [least, most]);
    }
    assert_warns(
        &animated(Sample::square(), (0, "scale"), "LINEAR", &[zero]).load(),
        &["one value for each time"],
    );
}

#[test]
fn gltf_variants_give_other_materials() {
    let mut sample = Sample::square();
    sample.json["materials"] = json!([{}, {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}}]);
    sample.json["extensions"] =
        json!({"KHR_materials_variants": {"variants": [{"name": "Day"}, {"name": "Night"}]}});
    sample.primitive()["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}});
    let mut model = clean(sample.load());
    assert_colour(&model, [0.4, 0.6], WHITE);
    let night = model.variants[1].clone();
    night.materials.iter().for_each(|&(mesh, material)| model.set_material(mesh, material));
    assert_colour(&model, [0.4, 0.6], BLUE);
    assert_eq!(night.name, "Night");
}

#[test]
fn gltf_lights_and_cameras_stand_on_their_nodes() {
    let mut sample = Sample::square();
    sample.json["cameras"] = json!([{"orthographic": {"ymag": 2}}]);
    sample.json["extensions"] =
        json!({"KHR_lights_punctual": {"lights": [{"type": "point", "color": [1, 0, 0], "intensity": 5}]}});
    sample.json["nodes"] = json!([{"mesh": 0, "children": [1]}, {"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}]);
    let model = clean(sample.load());
    let (lamp, camera) = (&model.rig.lamps[0], &model.rig.cameras[0]);
    assert_eq!((lamp.joint, lamp.fixture.kind, lamp.fixture.colour), (1, LampKind::Bulb, Vec3::X * 5.0));
    assert_eq!((camera.joint, camera.fixture), (1, Lens::Parallel(4.0)));
}

#[test]
fn a_material_extension_that_is_passed_over_is_named() {
    let mut sample = Sample::square();
    sample.json["materials"][0]["extensions"] =
        json!({"KHR_materials_ior": {"ior": 2}, "KHR_materials_iridescence": {"iridescenceFactor": 1}});
    let loaded = sample.load();
    assert_warns(&loaded, &["iridescence"]);
    assert_eq!(first_material(&loaded.value).physical.ior, 2.0);
}
