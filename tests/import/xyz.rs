//! XYZ, PTS and CSV.

use zview::glam::Vec3;
use zview::{Model, Topology};

use crate::support::*;

pub const NAMED: &str =
    "Scan of 2,3,4\n\"id\",\"Z (m)\",X,y,Blue,Green,Red,intensity\n1,0.5,0,0,0,0,255,7\n2,2,4,1,255,0,0,9\n";
pub const PTS: &str = "1\n0 0 0.5 -900 255 0 0\n1\n4 1 2 200 0 0 255\n";

/// A red point at (0, 0, 0.5), and a blue one at (4, 1, 2).
#[track_caller]
fn assert_pair(model: &Model) {
    let mut points: Vec<Vec3> =
        primitives(model, Topology::Points).iter().map(|corners| corners[0]).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    assert_eq!(points, [Vec3::Z * 0.5, Vec3::new(4.0, 1.0, 2.0)]);
    assert_colour(model, [0.0, 0.0], RED);
    assert_colour(model, [4.0, 1.0], BLUE);
}

#[test]
fn fields_may_be_set_apart_in_any_way() {
    let plain = "0 0 0.5 255 0 0\n4 1 2 0 0 255\n";
    let with = |separator| plain.replace(' ', separator);
    let others = [
        with(","),
        with(", "),
        format!("# columns: X (m) Y (m) Z (m) r g b\n{plain}"),
        format!("FIELDS x y z r g b\n{plain}"),
        with("|"),
        plain.replace("0 0 0.5", "\u{2212}0 0 0.5"),
        with(";").replace('.', ","),
        plain.replace('.', ","),
        with(",").replace("0.5", "\"0,5\"") + ",,,,,\n",
        format!("# made by a scanner\n//X,Y,Z,R,G,B\n{plain}"),
    ];
    for text in saved_variously(plain).into_iter().chain(others.map(String::into_bytes)) {
        assert_pair(&load_clean("a.csv", text));
    }
}

#[test]
fn columns_go_by_their_names_or_else_their_numbers() {
    assert_pair(&load_clean("a.csv", NAMED));
    assert_pair(&load_clean("a.csv", format!("{NAMED}Total,2.5,4,1,255,0,255,16\n")));
    assert_pair(&load_clean("a.pts", PTS));
    for (first, second) in
        [("1 0 0", "0 0 1 0.3"), ("0.5 255 0 0", "0.7 0 0 255"), ("255 0 0 -3", "0 0 255 -4")]
    {
        let text =
            format!("A 0 0 0.5 {first}\nB 4 1 2 {second}\nC 9 9 9 {}\n", first.replace("1 0 0", "1 1 1"));
        assert_colour(&load_clean("a.xyz", text), [4.0, 1.0], BLUE);
    }
    let model = load_clean("a.xyz", "0 0 0 0.6 0 0.8 0 255 0\n4 1 2 0 0 -1 9 9 9\n");
    assert_colour(&model, [0.0, 0.0], GREEN);
    assert_normal(&model, [0.0, 0.0], Vec3::new(0.6, 0.0, 0.8));
}

#[test]
fn a_long_file_loses_only_its_damaged_rows() {
    let rows = "1.000000 2.000000 3.000000\n".repeat(50_000);
    let loaded = load("a.xyz", format!("{rows}1 nan 3\n{rows}1 2\n"));
    assert_warns(&loaded, &["line 50001: skipped a row"]);
    assert!(loaded.warnings[0].contains("1 more") && loaded.value.counts().points == 100_000);
}

#[test]
fn other_tables_are_refused() {
    assert_refused("a.csv", "year,sold,price,tax\n2020,3,4.5,1\n", "name three of them x, y and z");
    assert_refused("a.csv", "a,b\n1,2\n", "no row has three numbers");
    assert_refused("a.xyz", b"\0\0\x80\x3f", "binary");
}

#[test]
fn intensities_are_kept_if_they_differ() {
    let has_any = |name, text| load_clean(name, text).parts().all(|(mesh, _)| mesh.has_intensities());
    assert!(has_any("a.pts", PTS) && has_any("a.csv", NAMED) && has_any("a.xyz", "0 0 0 5\n1 1 1 6\n"));
    assert!(!has_any("a.xyz", "0 0 0 5\n1 1 1 5\n"));
}

#[test]
fn longitude_and_latitude_are_x_and_y_with_a_warning() {
    let loaded = load("a.csv", "lat,lon,alt,r,g,b\n0,0,0.5,255,0,0\n1,4,2,0,0,255\n");
    assert_warns(&loaded, &["degrees"]);
    assert_pair(&loaded.value);
}

#[test]
fn a_damaged_first_row_is_not_dropped_in_silence() {
    assert_warns(&load("a.csv", "x,y,z\nm,m,m\nn/a,0,0\n1,2,3\n4,5,6\n"), &["line 3: skipped a row"]);
    assert_warns(&load("a.xyz", "0 nan 0\n1 2 3\n4 5 6\n"), &["line 1: skipped a row"]);
    assert_warns(&load("a.xyz", "size 640 480\n1 2 3\n4 5 6\n"), &[]);
}
