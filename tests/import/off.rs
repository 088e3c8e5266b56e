//! OFF.

use zview::glam::Vec3;

use crate::support::*;

pub const SQUARE: &str = "OFF\n# A square.\n4 1 0\n0 0 0\n1 0 0 # the second\n1 1 0\n0 1 0\n4 0 1 2 3\n";
pub const VARIED: &str = "STCNOFF 4 3 0\n0 0 0 3 0 4 0 255 0 255 0 0\n1 0 0 3 0 4 0 255 0 255 1 0\n\
    1 1 0 3 0 4 0 255 0 255 1 1\n0 1 0 3 0 4 0 255 0 255 0 1\n4 0 1 2 3\n2 0 1\n1 3\n";

#[test]
fn headers_and_text_may_take_any_form() {
    let headers = ["OFF4 1 0", "4 1", "nOFF\n3\n4 1 0"]
        .map(|header| SQUARE.replace("OFF\n# A square.\n4 1 0", header).into_bytes());
    for text in saved_variously(SQUARE).into_iter().chain(headers) {
        assert_eq!(areas(&load_clean("a.off", text)), [1.0, 0.0]);
    }
    assert_eq!(areas(&load_clean("a.off", "4OFF\n3 1 0\n0 0 0 1\n4 0 0 2\n0 1 0 1\n3 0 1 2\n")), [1.0, 0.0]);
}

#[test]
fn vertices_and_faces_have_colours() {
    let model = load_clean("a.off", VARIED);
    assert_eq!(counts(&model), [2, 1, 1]);
    assert_colour(&model, [0.4, 0.6], GREEN);
    assert_normal(&model, [0.4, 0.6], Vec3::new(3.0, 0.0, 4.0));
    for colour in ["255 0 0", "1.0 0 0 1", "255 0 0 255"] {
        assert_colour(
            &load_clean("a.off", SQUARE.replace("2 3\n", &format!("2 3 {colour}\n"))),
            [0.4, 0.6],
            RED,
        );
    }
}

#[test]
fn a_file_without_faces_is_a_cloud() {
    assert_eq!(counts(&load_clean("a.off", SQUARE.replace("4 1 0", "4 0 0"))), [0, 0, 4]);
}

#[test]
fn damage_is_named() {
    let loaded = load("a.off", SQUARE.replace("4 1 0", "4 4 0") + "3 0 1 4\n3 0 1\n");
    assert_warns(&loaded, &["line 9: skipped a face whose vertex", "line 10", "1 of its 4 faces"]);
    assert_refused("a.off", SQUARE.replace("4 1 0", "99999999999 1 0"), "limit");
    assert_refused("a.off", "OFF BINARY\n\0\0\0\x04", "binary");
    assert_refused("a.off", "ply\nformat ascii", "not an OFF file");
}

#[test]
fn a_colour_or_an_alpha_that_only_others_have_is_white_or_solid() {
    let text =
        SQUARE.replace("4 1 0", "4 2 0").replace("4 0 1 2 3\n", "3 0 1 2 255 0 0\n3 0 2 3 0 0 255 255\n");
    let model = load_clean("a.off", text);
    assert_colour(&model, [0.75, 0.25], RED);
    let lines = load_clean(
        "a.off",
        SQUARE.replace("4 1 0", "4 2 0").replace("4 0 1 2 3\n", "2 0 1 255 0 0\n2 2 3\n"),
    );
    assert_colour(&lines, [0.5, 1.0], WHITE);
}

#[test]
fn a_long_file_s_faults_are_found_by_their_lines() {
    let points = "0.000000 0.000000 0.000000\r\n\r\n".repeat(200_000);
    let loaded = load("a.off", format!("OFF\n200001 0 0\n{points}0 0 1.#INF\n"));
    assert_warns(&loaded, &["line 400003: skipped a vertex"]);
    assert_eq!(loaded.value.counts().points, 200_000);
}
