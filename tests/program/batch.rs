//! Several files at once.

use serde_json::{Value, json};
use zview::glam::Vec3;

use crate::fixtures::*;
use crate::support::*;

fn library() -> Folder {
    let folder = Folder::new();
    ["in/old", "in/.hidden", "out"]
        .iter()
        .for_each(|name| std::fs::create_dir_all(folder.path(name)).unwrap());
    for name in ["in/a.obj", "in/old/a.obj", "in/z%d.obj", "in/.hidden/c.obj", "in/notes.txt"] {
        folder.write(name, TRIANGLE);
    }
    folder.write("in/b.obj", "");
    folder.write("in/b.stl", &stl(&cube(Vec3::ZERO, 1.0), |_| Vec3::ZERO));
    folder
}

/// The exit code, and one field of each line of JSON.
fn column(folder: &Folder, arguments: &str, key: &str) -> (i32, Value) {
    let output = folder.command(arguments).output().unwrap();
    let lines = str::from_utf8(&output.stdout).unwrap().lines();
    (
        output.status.code().unwrap(),
        lines.map(|line| serde_json::from_str::<Value>(line).unwrap()[key].clone()).collect(),
    )
}

#[cfg(unix)]
#[test]
fn a_bad_file_is_reported_and_each_of_the_rest_gets_a_name_of_its_own() {
    let folder = library();
    assert_eq!(column(&folder, "info in --json", "triangles"), (1, json!([1, null, 12, 1, 1])));
    let names = json!([
        ["out/in-a.png"],
        null,
        ["out/b-stl.png"],
        ["out/old-a.png"],
        ["out/z_d.png"],
        ["out/in-a-2.png"]
    ]);
    assert_eq!(
        column(&folder, "render in in/a.obj --size 9x9 -o out/{name}.png --json", "outputs"),
        (1, names)
    );
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 5);
    folder.run("render in/a.obj in/b.stl --size 9x9 --frames 2 -o out/{name}/%d.png");
    assert!(folder.path("out/b/1.png").exists());
    assert_refuses(folder.command("render in -o out/all.png"), 2, "{name}");
    assert_refuses(folder.command("info out"), 1, "no model");
}

#[test]
fn no_output_replaces_another_or_a_later_models_texture() {
    let folder = Folder::new();
    ["a.obj", "a1.obj"].iter().for_each(|name| folder.write(name, TRIANGLE));
    let (code, errors) =
        column(&folder, "render a.obj a1.obj --size 9x9 --frames 11 -o {name}%d.png --json", "error");
    assert!(code == 1 && errors[0].is_null() && errors[1].as_str().unwrap().contains("a10.png"));

    folder.run("render cube --size 8x8 -o a.png");
    folder.write_textured("b", "a.png");
    folder.write("b.png", "an old picture");
    let texture = folder.read("a.png");
    assert_refuses(folder.command("render a.obj b.obj --size 9x9 -o {name}.png"), 1, "being drawn");
    assert!(folder.read("a.png") == texture && open(&folder.path("b.png")).width() == 9);
}

#[test]
fn a_sheet_has_each_picture_over_its_name() {
    let folder = library();
    assert_eq!(
        folder.command("render in --sheet sheet.png --tile 100x60").output().unwrap().status.code(),
        Some(1)
    );
    let sheet = open(&folder.path("sheet.png"));
    let piece = |x, y, height| image::imageops::crop_imm(&sheet, x, y, 100, height).to_image();
    assert_eq!(sheet.dimensions(), (3 * 106 + 6, 2 * 81 + 6));
    assert_eq!(difference(&piece(218, 6, 60), &folder.picture("in/b.stl --size 100x60")), 0.0);
    assert!(difference(&piece(6, 66, 20), &piece(218, 66, 20)) > 0.03);
}

#[test]
fn what_is_transparent_on_a_sheet_shows_the_sheet() {
    let folder = Folder::new();
    folder.run("render cube --background none --sheet sheet.png --tile 100x60");
    let sheet = open(&folder.path("sheet.png"));
    assert!(sheet[(8, 8)] == sheet[(0, 0)] && sheet[(56, 36)] != sheet[(0, 0)]);
}

#[test]
fn a_picture_owes_nothing_to_those_drawn_before_it() {
    let folder = Folder::new();
    folder.write_crate("crate.gltf");
    let inputs = ["city", "viewer", "donut", "crate.gltf", "cube"];
    for options in ["--size 64x48", "--size 150x140 --view split"] {
        folder.run(&format!("render {} {options} -o {{name}}.png", inputs.join(" ")));
        for input in inputs {
            let together = open(&folder.path(input).with_extension("png"));
            assert!(together == folder.picture(&format!("{input} {options}")), "{input} {options}");
        }
    }
}

#[test]
fn a_texture_outside_the_models_folder_is_not_replaced() {
    let folder = Folder::new();
    ["models", "textures"].iter().for_each(|name| std::fs::create_dir(folder.path(name)).unwrap());
    // Each is painted with the picture that is named after the other.
    for (name, other) in [("a", "b"), ("b", "a")] {
        folder.run(&format!("render cube --size 8x8 -o textures/{name}.png"));
        folder.write_textured(&format!("models/{name}"), &format!("../textures/{other}.png"));
    }
    let output = folder.command("render models --size 9x9 -o textures/{name}.png").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(["a", "b"].map(|name| open(&folder.path(&format!("textures/{name}.png"))).width()), [8, 8]);
}

#[test]
fn bad_usage_is_told_once_and_folders_are_made_only_for_what_is_written() {
    let folder = library();
    for (options, cause) in [
        ("-o o/{name}/x.bmp", "format"),
        ("--depth o/{name}/x.png", ".pfm"),
        ("-o o/{name}/x.gif --frames 2 --fps 99", "--fps"),
        ("-o o/{name}/x.jpg --background none", "transparent"),
        ("-o o/{name}/x.png --set edgse=on", "edges"),
        ("-o o/{name}/x.png --save-cameras o/{name}.json --set parallel=on", "perspective"),
    ] {
        assert_refuses(folder.command(&format!("render in {options}")), 2, cause);
    }
    assert_refuses(folder.command("render in/b.obj -o o/{name}/x.png"), 1, "empty");
    assert_eq!(folder.names(), ["in", "out"]);
    folder.run("render in/a.obj in/b.stl --size 9x9 -o new/{name}.png --save-cameras eyes/{name}.json");
    let saved: Value = serde_json::from_slice(&folder.read("eyes/b.json")).unwrap();
    assert!(saved["frames"][0]["file_path"] == "../new/b.png" && folder.path("new/b.png").exists());
}

#[test]
fn a_table_counts_as_a_model_only_in_a_folder_with_no_other() {
    let folder = Folder::new();
    folder.write("a.CSV", "0,0,0\n1,2,3\n");
    folder.write("notes.txt", "not a level");
    assert_eq!(column(&folder, "info . --strict --json", "points"), (0, json!([2])));
    folder.write("b.obj", &obj(&cube(Vec3::ZERO, 1.0)));
    assert_eq!(column(&folder, "info . --strict --json", "triangles"), (0, json!([12])));
}

#[cfg(unix)]
#[test]
fn an_error_names_its_file_once_whatever_the_name_holds() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    folder.write("odd\x1b[31m.obj", "");
    let errors = String::from_utf8(folder.command("info .").output().unwrap().stderr).unwrap();
    assert!(errors.matches("odd").count() == 1 && !errors.contains('\x1b'), "{errors}");
}
