//! PLY.

use zview::Blend;
use zview::glam::Vec3;

use crate::support::*;

const XYZ: &str = "property float x\nproperty float y\nproperty float z\n";
const CORNERS: &str = "property list uchar int vertex_indices\n";
const SQUARE: [&str; 4] = ["0 0 0", "1 0 0", "1 1 0", "0 1 0"];

/// The unit square's vertices, each followed by `values`, and then `elements` with their `rows`.
fn square(properties: &str, values: &str, elements: &str, rows: &str) -> String {
    let vertices = SQUARE.map(|position| format!("{position} {values}\n")).concat();
    format!(
        "ply\nformat ascii 1.0\nelement vertex 4\n{XYZ}{properties}{elements}end_header\n{vertices}{rows}"
    )
}

pub fn quad(properties: &str, values: &str) -> String {
    square(properties, values, &format!("element face 1\n{CORNERS}"), "4 0 1 2 3\n")
}

pub fn binary(order: &str) -> Vec<u8> {
    let header = format!(
        "ply\nformat binary_{order}_endian 1.0\nelement vertex 3\n{XYZ}element face 1\n{CORNERS}end_header\n"
    );
    let word = |word: u32| if order == "big" { word.to_be_bytes() } else { word.to_le_bytes() };
    let vertices = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0, 0.0].map(f32::to_bits).map(word);
    [header.as_bytes(), vertices.as_flattened(), &[3], [0, 1, 2].map(word).as_flattened()].concat()
}

fn colours(kind: &str, names: &[&str]) -> String {
    names.iter().map(|name| format!("property {kind} {name}\n")).collect()
}

#[test]
fn text_may_be_saved_any_way() {
    let text = quad("", "");
    let typed = [
        text.replace("element vertex", "Created by Blender\nelement vertex"),
        text.replace("1 1 0", "1,0 1. .0"),
        text.replace("vertex_indices", "vertex_index"),
        quad("property float scalar_(height)\nproperty list uchar int absent\n", "nan"),
    ];
    for form in saved_variously(&text).into_iter().chain(typed.map(Vec::from)) {
        assert_eq!(areas(&load_clean("a.ply", &form)), [1.0, 0.0], "{:?}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn both_byte_orders_are_read() {
    for order in ["little", "big"] {
        assert_eq!(
            triangles(&load_clean("a.ply", binary(order))),
            [[Vec3::ZERO, Vec3::X * 2.0, Vec3::Y * 3.0]]
        );
    }
}

#[test]
fn colours_of_any_type_are_scaled() {
    for (kind, values) in [
        ("uchar", "255 128 0 0"),
        ("float", "1 0.5 0 1"),
        ("float", "255 128 0 255"),
        ("ushort", "65535 32768 0 65535"),
    ] {
        let model = load_clean("a.ply", quad(&colours(kind, &["red", "green", "blue", "alpha"]), values));
        assert_eq!(first_material(&model).blend, Blend::Opaque);
        assert_colour(&model, [0.4, 0.6], [255, 128, 0, 255]);
    }
}

#[test]
fn faces_may_have_their_own_colours_and_textures() {
    let faces = format!("element face 2\n{CORNERS}{}", colours("uchar", &["red", "green", "blue"]));
    let model = load_clean("a.ply", square("", "", &faces, "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n"));
    assert_colour(&model, [0.75, 0.25], [255, 0, 0, 255]);
    assert_colour(&model, [0.25, 0.75], [0, 0, 255, 255]);

    let faces = format!(
        "comment TextureFile My Flag.png\nelement face 1\n{CORNERS}property list uchar float texcoord\n"
    );
    let folder = Folder::new();
    folder
        .write("My Flag.png", flag())
        .write("a.ply", square("", "", &faces, "4 0 1 2 3 8 0 0 1 0 1 1 0 1\n"));
    assert_colour(&clean(folder.load("a.ply").unwrap()), [0.75, 0.75], [0, 255, 0, 255]);
}

#[test]
fn clouds_edges_and_strips_are_read() {
    assert_eq!(counts(&load_clean("a.ply", square("", "", "", ""))), [0, 0, 4]);
    let edges = "element edge 2\nproperty int vertex1\nproperty int vertex2\n";
    assert_eq!(counts(&load_clean("a.ply", square("", "", edges, "0 1\n1 2\n"))), [0, 2, 0]);
    let strips = square("", "", &format!("element tristrips 1\n{CORNERS}"), "8 0 1 3 2 -1 0 1 2\n");
    assert_eq!(areas(&load_clean("a.ply", strips)), [1.5, 0.0]);
}

#[test]
fn damage_costs_only_the_damaged_faces() {
    let faces = format!("element face 9\n{CORNERS}");
    let text =
        square("", "", &faces, "3 0 1 2\n3 0 1 7\n3 0 1 -1\n3 0 2 3\n3 0\n").replace("0 1 0", "0 nan 0");
    let loaded = load("a.ply", text);
    assert_eq!(counts(&loaded.value), [1, 0, 0]);
    assert_warns(
        &loaded,
        &["line 13: skipped vertex 4", "5 of 9", "line 15: skipped face 2", "line 17", "line 18"],
    );
}

#[test]
fn counts_are_not_believed() {
    assert_refused("a.ply", quad("", "").replace("vertex 4", "vertex 99999999999"), "limit");
    let header = format!(
        "ply\nformat binary_big_endian 1.0\nelement void 99999999999999\nelement vertex 99999999\n{XYZ}end_header\n"
    );
    assert_warns(&load("a.ply", [header.as_bytes(), &[0; 30]].concat()), &["2 of 99999999"]);
}

#[test]
fn a_bad_header_is_explained() {
    assert_refused("a.ply", "OFF\n", "does not start with");
    assert_refused("a.ply", "ply\nformat ascii 1.0\n", "end_header");
    assert_refused("a.ply", quad("property quad w\n", ""), "line 7");
}

#[test]
fn every_property_takes_its_own_bytes_whatever_its_name() {
    let extras =
        "property bool Return Number\rproperty uint64 return count\rproperty short q\rproperty short q\r";
    let header = format!(
        "ply\rformat binary_little_endian 1.0\relement face 1\rproperty list int16 int64 vertex_index\r\
         element vertex 3\r{extras}property double x\rproperty int8 y\rend_header\r"
    );
    // The face's first byte is a line feed, which only its ten corners tell from the header's end.
    let corners = [0i64, 1, 2, 2, 2, 2, 2, 2, 2, 2].map(i64::to_le_bytes).concat();
    let vertex = |(x, y): (f64, i8)| [&[7; 13][..], &x.to_le_bytes(), &y.to_le_bytes()].concat();
    let vertices = [(0.0, -1), (2.0, -1), (0.0, 2)].map(vertex).concat();
    assert_eq!(
        areas(&load_clean("a.ply", [header.as_bytes(), &[10, 0], &corners, &vertices].concat())),
        [3.0, 0.0]
    );
}

#[test]
fn rows_may_be_wrapped_or_run_together() {
    let text = quad(&colours("uchar", &["red", "green", "blue"]), "0 255 0");
    let (header, rows) = text.split_once("end_header\n").unwrap();
    for rows in [rows.replace(" 0 255", "\n0 255"), rows.replace('\n', " "), format!("\u{feff}{rows}")] {
        assert_colour(&load_clean("a.ply", format!("{header}end_header\n{rows}")), [0.4, 0.6], GREEN);
    }
}

#[test]
fn edges_have_their_own_colours_and_leave_a_cloud_its_points() {
    let edges = format!("element edge 1\n{CORNERS}{}", colours("ushort", &["red", "green", "blue"]));
    let marked = load_clean("a.ply", square("", "", &edges, "2 0 2 0 0 255\n"));
    assert_eq!(counts(&marked), [0, 1, 4]);
    assert_colour(&marked, [0.5, 0.5], BLUE);
    assert_eq!(counts(&load_clean("a.ply", square("", "", &edges, "4 0 1 2 3 0 0 255\n"))), [0, 3, 0]);
}

#[test]
fn splats_are_points_in_their_base_colour() {
    let splats =
        square(&colours("float", &["f_dc_0", "f_dc_1", "f_dc_2", "opacity"]), "9 0 -0.886 -3", "", "");
    assert_colour(&load_clean("a.ply", splats), [1.0, 1.0], [255, 128, 64, 255]);
}

#[test]
fn faces_without_known_corners_are_not_dropped_in_silence() {
    let loaded = load("a.ply", quad("", "").replace("vertex_indices", "loop"));
    assert_eq!(counts(&loaded.value), [0, 0, 4]);
    assert_warns(&loaded, &["skipped every face"]);
}

#[test]
fn a_cloud_keeps_its_intensities() {
    for name in ["intensity", "scalar_Intensity", "reflectance"] {
        let ply = format!(
            "ply\nformat ascii 1.0\nelement vertex 2\n{XYZ}property float {name}\nend_header\n0 0 0 5\n1 1 1 6\n"
        );
        assert!(load_clean("a.ply", ply).parts().all(|(mesh, _)| mesh.has_intensities()));
    }
}

#[test]
fn a_binary_cloud_keeps_its_bytes_of_colour_and_alpha_that_was_never_filled_in_is_solid() {
    for names in [&["red", "green", "blue"][..], &["red", "green", "blue", "alpha"]] {
        let properties = colours("uchar", names);
        let mut file =
            format!("ply\nformat binary_little_endian 1.0\nelement vertex 2\n{XYZ}{properties}end_header\n")
                .into_bytes();
        for (position, colour) in [([0f32; 3], [255, 0, 0, 0]), ([4.0, 1.0, 2.0], [0, 0, 255, 0])] {
            file.extend(position.map(f32::to_le_bytes).as_flattened().iter().chain(&colour[..names.len()]));
        }
        let model = load_clean("a.ply", file);
        assert_colour(&model, [0.0, 0.0], RED);
        assert_colour(&model, [4.0, 1.0], BLUE);
    }
}

#[test]
fn wrapped_rows_go_on_through_a_long_file() {
    let rows = "1.000000\n2.000000\n3.000000\n".repeat(50_000);
    let model =
        load_clean("a.ply", format!("ply\nformat ascii 1.0\nelement vertex 50000\n{XYZ}end_header\n{rows}"));
    assert_eq!((model.counts().points, model.extent().max + model.origin), (50_000, [1.0, 2.0, 3.0].into()));
}
