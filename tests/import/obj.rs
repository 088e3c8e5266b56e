//! OBJ geometry.

use std::fmt::Write;

use zview::glam::{DVec3, Vec3};
use zview::import::parse_model;

use crate::support::*;

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

/// Two faces that meet in a ridge along x = 0, each falling by `slope`.
fn roof(slope: f32, first: &str, second: &str) -> String {
    let vertices =
        format!("v -1 -1 -{slope}\nv 0 -1 0\nv 0 1 0\nv -1 1 -{slope}\nv 1 -1 -{slope}\nv 1 1 -{slope}\n");
    format!("{vertices}{first}\nf 1 2 3 4\n{second}\nf 2 5 6 3\n")
}

#[test]
fn text_may_be_saved_any_way() {
    let text = "v 0 0 0\nv 2.5 0 0\nv 0 0.5 0\nf 1 2 3\n";
    let typed = [
        "v 0 0 0 # origin\nv 2,5 0 0\nv 0 0,5 0\nf 1 2 3 # a face\n",
        "# from D:\\work\\\nv 0 0 \\\n 0\nv +25E-001 0. 0\nv 0 .5 -0\nf 1 \\\r\n2 \\ \n3\nf\n",
        "v 0 0 0 1\nv 2.5 0 0 2\nv 0 0.5 0 0\nf -3 -2 -1\n",
        "f 1 2 3\nv 0, 0, 0\nv 2.5, 0, 0\nv 0, 0.5, 0\n",
        "v 0 0 0\nv 2.5 0 0\nv 0 0.5 0\nf 1/1 2/0/0 3//\n",
    ];
    let latin1 = [b"# caf\xe9\no \xff\n", text.as_bytes()].concat();
    for form in saved_variously(text).into_iter().chain(typed.map(Vec::from)).chain([latin1]) {
        let expected = [[Vec3::ZERO, Vec3::X * 2.5, Vec3::Y * 0.5]];
        assert_eq!(triangles(&load_clean("a.obj", &form)), expected, "{:?}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn concave_faces_are_filled_exactly_from_any_corner() {
    let vertices = "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\n";
    for (face, expected) in
        [("1 2 3 4 5 6", [3.0, 0.0]), ("2 3 4 5 6 1 2", [3.0, 0.0]), ("4 3 2 1 6 5", [0.0, 3.0])]
    {
        assert_eq!(areas(&load_clean("a.obj", format!("{vertices}f {face}"))), expected, "{face}");
    }
}

#[test]
fn a_face_that_crosses_itself_leaves_no_hole() {
    assert_eq!(counts(&load_clean("a.obj", "v 0 0 0\nv 2 2 0.1\nv 2 0 0\nv 0 1 0.1\nf 1 2 3 4")), [2, 0, 0]);
}

fn one_face(corners: impl IntoIterator<Item = (i32, i32)>) -> String {
    let (mut vertices, mut face) = (String::new(), String::from("f"));
    for (n, (x, y)) in corners.into_iter().enumerate() {
        writeln!(vertices, "v {x} {y} 0").unwrap();
        write!(face, " {}", n + 1).unwrap();
    }
    vertices + &face
}

#[test]
fn the_longest_faces_are_fanned_if_they_overlap_themselves() {
    let laps = format!("{SQUARE}f {} 1 2 3 2", "1 2 3 4 ".repeat(4999));
    assert!(counts(&load_clean("a.obj", laps))[0] >= 9998);
    let scribble = one_face((0..20_000).map(|n| (n * 7919 % 20_011, n * n % 10_007)));
    assert_eq!(counts(&load_clean("a.obj", scribble)), [19_998, 0, 0]);
}

#[test]
fn the_longest_concave_faces_are_filled_exactly() {
    let teeth = 4999;
    let comb = (0..teeth).rev().flat_map(|n| [(2 * n + 1, 1), (2 * n + 1, 3), (2 * n, 3), (2 * n, 1)]);
    let outline = [(0, 0), (2 * teeth, 0), (2 * teeth, 1)].into_iter().chain(comb);
    assert_eq!(areas(&load_clean("a.obj", one_face(outline))), [19_996.0, 0.0]);
}

#[test]
fn a_long_face_may_have_a_bridge_to_a_hole() {
    let rim = (0..50).map(|x| (x, 0)).chain([(50, 0), (50, 4), (0, 4), (0, 0)]);
    let hole = [(1, 1), (1, 3), (3, 3), (3, 1), (1, 1)];
    assert_eq!(areas(&load_clean("a.obj", one_face(rim.chain(hole)))), [196.0, 0.0]);
}

#[test]
fn lines_and_points_stay_what_they_are() {
    assert_eq!(counts(&load_clean("a.obj", format!("{SQUARE}l 1 2 3\nf 1 2 3\np 1 2 4\nl 1 4"))), [1, 3, 3]);
    assert_eq!(counts(&load_clean("a.obj", SQUARE)), [0, 0, 4]);
}

#[test]
fn without_groups_only_shallow_edges_are_smooth() {
    assert_normal(&load_clean("a.obj", roof(0.25, "", "")), [0.02, 0.0], Vec3::Z);
    assert_normal(&load_clean("a.obj", roof(1.0, "", "")), [0.02, 0.0], Vec3::new(1.0, 0.0, 1.0));
}

#[test]
fn smoothing_groups_decide_even_across_materials() {
    assert_normal(&load_clean("a.obj", roof(1.0, "s 1", "usemtl other")), [0.02, 0.0], Vec3::Z);
    for (first, second) in [("s 1", "s 2"), ("s off", ""), ("s 0", "")] {
        assert_normal(
            &load_clean("a.obj", roof(0.25, first, second)),
            [0.02, 0.0],
            Vec3::new(0.25, 0.0, 1.0),
        );
    }
}

#[test]
fn given_normals_are_kept_and_bad_ones_computed() {
    let with = |normal: &str| load_clean("a.obj", format!("{SQUARE}vn {normal}\nf 1//1 2//1 3//1 4//1"));
    assert_normal(&with("3 0 3"), [0.4, 0.6], Vec3::new(1.0, 0.0, 1.0));
    for bad in ["0 0 0", "nan nan nan", "-nan(ind) 1 1", "1.#QNAN 0 0", "1"] {
        assert_normal(&with(bad), [0.4, 0.6], Vec3::Z);
    }
}

#[test]
fn faces_turn_to_agree_with_their_normals() {
    let model = load_clean("a.obj", format!("{SQUARE}vn 0 0 1\nf 1//1 2//1 3//1\nf 4//1 3//1 1//1"));
    assert_eq!(areas(&model), [1.0, 0.0]);
}

#[test]
fn corner_forms_may_mix() {
    let text = format!("{SQUARE}vt 0.5\nvn 1 0 1\nf 1 2/1 3\nf 1//1 3/1/1 4//1");
    let model = load_clean("a.obj", text);
    assert_normal(&model, [0.75, 0.25], Vec3::Z);
    assert_normal(&model, [0.25, 0.75], Vec3::new(1.0, 0.0, 1.0));
}

#[test]
fn vertex_colours_run_to_1_or_255_and_default_to_white() {
    for colour in ["1 0.5 0", "255 127.5 0"] {
        let text = format!(
            "v 0 0 0 {colour}\nv 1 0 0 {colour}\nv 0 1 0 {colour}\nv 2 0 0\nv 3 0 0\nv 2 1 0\nf 1 2 3\nf 4 5 6"
        );
        let model = load_clean("a.obj", text);
        assert_colour(&model, [0.25, 0.25], [255, 128, 0, 255]);
        assert_colour(&model, [2.25, 0.25], WHITE);
    }
}

#[test]
fn survey_coordinates_keep_their_detail() {
    let model =
        load_clean("a.obj", "v 500000 6000000 0\nv 500000.02 6000000 0\nv 500000 6000000.01 0\nf 1 2 3");
    assert!(model.origin.distance(DVec3::new(500_000.01, 6_000_000.005, 0.0)) < 1e-6);
    assert!((areas(&model)[0] - 1e-4).abs() < 1e-9);
    assert_eq!(load_clean("a.obj", SQUARE).origin, DVec3::ZERO);
}

#[test]
fn damage_costs_only_the_damaged_faces() {
    let text = format!(
        "{SQUARE}v nan 0 0\nf 1 2 3\nf 1 2 9\nf 1 2 -9\nf 1 2 99999999999999999999999\nf 1 2 5\nf 1 x 3\nf 0 1 2\nf 1 2"
    );
    let loaded = load("a.obj", text);
    assert_eq!(counts(&loaded.value), [1, 0, 0]);
    let range = "a.obj, line 7: skipped a face whose vertex index is out of range (and 2 more";
    assert_warns(&loaded, &["line 12", range, "line 11", "line 5", "line 13"]);
}

#[test]
fn what_is_no_model_is_named() {
    assert_refused("a.obj", format!("{SQUARE}f 0 1 2\nf 0 2 3"), "line 5: vertex index 0");
    assert_refused("a.obj", b"\x64\x86\x01\0\0\0.text\0", "object file");
    assert_refused("a.obj", "# nothing\n", "no geometry");
    assert_refused("a.obj", "f 1 2 3\n", "line 1");
}

/// Long enough to be read in several sections, with state that has to carry from each to the next.
#[test]
fn a_long_file_reads_like_a_short_one() {
    const SQUARES: usize = 30_000;
    let mut text = "usemtl first\n".to_owned();
    for x in 0..SQUARES {
        let switch = if x == SQUARES / 3 { "usemtl second" } else { "" };
        writeln!(
            text,
            "g {x}\nv {x} 0 \\\r\n0\r\nv {0} 0 0\nv {0} 1 0\nv {x} 1 0\n{switch}\nf -4 -3 \\\n-2 -1",
            x + 1
        )
        .unwrap();
    }
    let loaded = load("a.obj", format!("{text}f 1 2 -999999"));
    assert_warns(&loaded, &[&format!("line {}:", text.lines().count() + 1)]);
    assert_eq!(areas(&loaded.value), [SQUARES as f32, 0.0]);
    let sizes: Vec<_> = loaded.value.parts().map(|(mesh, _)| mesh.primitive_count()).collect();
    assert_eq!(sizes, [2 * SQUARES / 3, 4 * SQUARES / 3]);
}

#[test]
fn long_lists_of_unequal_lengths_keep_their_values_apart() {
    const FACES: usize = 1500;
    let mut text = String::new();
    // Only late positions have colours, and the normals outnumber them.
    for face in 0..FACES {
        let colour = if face == FACES - 1 { " 1 0 0" } else { "" };
        writeln!(text, "v {face} 0 0{colour}\nv {} 0 0{colour}\nv {face} 1 0{colour}", face + 1).unwrap();
    }
    (0..5 * FACES).for_each(|number| writeln!(text, "vn {} 0 1000", number / 5).unwrap());
    for (first, normal) in (0..FACES).map(|face| (3 * face + 1, 5 * face + 5)) {
        writeln!(text, "f {first}//{normal} {}//{normal} {}//{normal}", first + 1, first + 2).unwrap();
    }
    let model = load_clean("a.obj", text);
    for face in [0.0, 700.0, 1499.0] {
        assert_normal(&model, [face + 0.2, 0.2], Vec3::new(face, 0.0, 1000.0));
        assert_colour(&model, [face + 0.2, 0.2], if face == 1499.0 { RED } else { WHITE });
    }
}

#[test]
fn a_weight_is_ignored_however_its_neighbours_make_up_the_words() {
    for text in
        ["v 0 0 0\nv 2 0 0 2\nv 0 1 0", "v 0 0 0\nv 2 0 0 2\nv 0 1 0\nv 0 0", "v 0 0 0\rv 2 0 0\rv 0 1 0"]
    {
        assert_eq!(areas(&load_clean("a.obj", format!("{text}\nf 1 2 3"))), [1.0, 0.0], "{text}");
    }
}

#[test]
fn exponents_are_read_and_held_to_the_limit() {
    let loaded = load(
        "a.obj",
        "v 0e+00 0 0\nv 2.0E+01 0 0\nv 0 5e-001 0\nv 1e+16 0 0\nv 1e- 0 0\nf 1 2 3\nf 1 2 4\nf 5 1 2",
    );
    assert_warns(&loaded, &["line 4: skipped what uses this vertex"]);
    assert_eq!((counts(&loaded.value)[0], areas(&loaded.value)), (1, [5.0, 0.0]));
}

#[test]
fn the_embedded_cube_parses() {
    assert_eq!(
        counts(&clean(parse_model("cube.obj", include_bytes!("../../assets/cube.obj")).unwrap())),
        [12, 0, 0]
    );
}

#[test]
fn a_concave_quad_is_cut_at_its_notch() {
    for face in ["1 2 3 4", "2 3 4 1"] {
        let model = load_clean("a.obj", format!("v 0 0 0\nv 4 0 0\nv 1 1 0\nv 0 4 0\nf {face}"));
        assert_eq!(areas(&model), [4.0, 0.0], "{face}");
    }
}

#[test]
fn microsoft_s_infinity_is_no_number_and_no_comment() {
    let loaded = load("a.obj", format!("{SQUARE}v 0 2 0.#sound\nv 0 2 1.#INF\nf 1 2 5\nf 1 2 6"));
    assert_warns(&loaded, &["line 6: skipped what uses this vertex"]);
    assert_eq!(counts(&loaded.value), [1, 0, 0]);
}

#[test]
fn faults_and_smoothing_groups_keep_their_places_in_a_long_file() {
    let start = format!("v 5 0 0\nv 6 0 0\nv 5 1 0\nvt 0 0\n{}", "f 1 2 3 # a long remark\n".repeat(50_000));
    let ridge = roof(1.0, "s 1", "").replace("1 2 3 4", "4 5 6 7").replace("2 5 6 3", "5 8 9 6");
    let loaded = load("a.obj", format!("{start}v 1 x 1\nvt x\nf 1 2 -1\nf 1/2 2/1 3/1"));
    assert_warns(&loaded, &["line 50005: skipped what uses", "line 50006: used 0"]);
    assert_normal(&load_clean("a.obj", start + &ridge), [0.02, 0.0], Vec3::Z);
}
