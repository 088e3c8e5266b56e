//! STL.

use zview::glam::Vec3;

use crate::support::*;

pub const TEXT: &str = "solid one\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2.5 0 0\nvertex 0 2 0\nendloop\nendfacet\nendsolid one\n";

/// A normal, then three corners.
pub const FACET: [[f32; 3]; 4] = [[0.0, 0.0, 1.0], [0.0; 3], [2.5, 0.0, 0.0], [0.0, 2.0, 0.0]];

pub fn binary(header: &[u8], count: u32, facets: &[[[f32; 3]; 4]]) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend(count.to_le_bytes());
    for facet in facets {
        bytes.extend(facet.as_flattened().iter().flat_map(|number| number.to_le_bytes()).chain([0, 0]));
    }
    bytes
}

#[test]
fn text_may_be_saved_any_way() {
    let typed = [
        TEXT.to_uppercase(),
        TEXT.replace("solid one", "solid"),
        TEXT.replace("solid one", "solid vertex 1"),
        TEXT.replace("endsolid one", ""),
        TEXT.replace("2.5", "2,5"),
        TEXT.replace("0 0 1", "nan nan nan"),
        TEXT.replace("\nvertex", " vertex"),
    ];
    for form in saved_variously(TEXT).into_iter().chain(typed.map(Vec::from)) {
        assert_eq!(areas(&load_clean("a.STL", &form)), [2.5, 0.0], "{:?}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn every_solid_of_a_long_text_is_read() {
    let text = TEXT.repeat(20_000);
    let loaded = load("a.stl", format!("{text}{}", &TEXT[..60]));
    assert_eq!(counts(&loaded.value), [20_000, 0, 0]);
    assert_warns(&loaded, &[&format!("line {}:", text.lines().count() + 4)]);
}

#[test]
fn a_binary_header_may_say_anything() {
    for header in [b"solid one\n".as_slice(), b"\xff\xfe", b""] {
        assert_eq!(areas(&load_clean("a.stl", binary(header, 1, &[FACET]))), [2.5, 0.0]);
    }
}

#[test]
fn a_wrong_count_is_not_believed() {
    for count in [0, 3, u32::MAX] {
        let loaded = load("a.stl", binary(b"solid ", count, &[FACET, FACET]));
        assert_eq!(counts(&loaded.value), [2, 0, 0]);
        assert_warns(&loaded, &["read 2"]);
    }
}

#[test]
fn unsound_facets_are_skipped() {
    let loaded = load("a.stl", binary(b"", 2, &[FACET, [[f32::NAN; 3]; 4]]));
    assert_eq!(counts(&loaded.value), [1, 0, 0]);
    assert_warns(&loaded, &["facet 2"]);
    assert_refused("a.stl", "solid empty\nendsolid\n", "no geometry");
}

#[test]
fn facets_are_turned_welded_and_smoothed() {
    let left = [[0.0; 3], [-1.0, 0.0, -0.25], [0.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
    let right_wound_backward = [[0.25, 0.0, 1.0], [1.0, 0.0, -0.25], [-0.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
    let model = load_clean("a.stl", binary(b"", 2, &[left, right_wound_backward]));
    assert_eq!(areas(&model), [2.0, 0.0]);
    assert_normal(&model, [0.02, 0.0], Vec3::Z);
}

#[test]
fn survey_coordinates_in_text_keep_their_detail() {
    let text = TEXT.replace("vertex 0", "vertex 60000000").replace("2.5", "60000002.5");
    assert_eq!(areas(&load_clean("a.stl", text)), [2.5, 0.0]);
}

#[test]
fn a_whole_file_may_stand_on_one_line() {
    assert_eq!(areas(&load_clean("a.stl", TEXT.repeat(2).replace('\n', " "))), [5.0, 0.0]);
}

#[test]
fn facets_have_colours_in_either_convention() {
    let magics = b"by COLOR=\0\xff\0\xff".as_slice();
    for (header, bits, expected) in [
        (magics, 0x001f, RED),
        (magics, 0x801f, GREEN),
        (magics, 0, GREEN),
        (b"", 0x801f, BLUE),
        (b"", 0x2020, [204, 204, 204, 255]),
    ] {
        let mut bytes = binary(header, 1, &[FACET]);
        bytes[132..].copy_from_slice(&u16::to_le_bytes(bits));
        assert_colour(&load_clean("a.stl", bytes), [0.5, 0.5], expected);
    }
}

#[test]
fn a_name_padded_with_nuls_does_not_make_text_binary() {
    assert_eq!(areas(&load_clean("a.stl", TEXT.replace("one", "one\0\0\0\0"))), [2.5, 0.0]);
}

#[test]
fn facets_far_apart_in_a_long_file_are_welded_and_keep_their_numbers_and_colours() {
    let left = [[0.0; 3], [-1.0, 0.0, -0.25], [0.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
    let right = [[0.0; 3], [1.0, 0.0, -0.25], [0.0, 1.0, 0.0], [0.0, -1.0, 0.0]];
    let aside = FACET.map(|[x, y, z]| [x + 5.0, y, z]);
    let facets = [&[left][..], &vec![aside; 30_000], &[[[f32::NAN; 3]; 4], right]].concat();
    let mut bytes = binary(b"", facets.len() as u32, &facets);
    *bytes.last_chunk_mut().unwrap() = 0x801fu16.to_le_bytes();
    let loaded = load("a.stl", bytes);
    assert_warns(&loaded, &["facet 30002,"]);
    assert_normal(&loaded.value, [0.02, 0.0], Vec3::Z);
    assert_colour(&loaded.value, [0.5, 0.0], BLUE);
}
