//! What all formats share.

use std::path::Path;

use image::ImageFormat;
use zview::import::{ErrorKind, Format, Progress, load_model, load_texture, parse_model, printable};

use crate::support::*;
use crate::{fbx, gltf, las, mtl, off, ply, stl, threemf, xyz};

#[test]
fn formats_go_by_extension_in_any_case() {
    let names = ["a.OBJ", "a.b.Stl", "a.ply", "a.GLB", "a.dae", "obj"];
    let formats = names.map(|name| Format::of(Path::new(name)).map_or("", |format| format.name));
    assert_eq!(formats, ["OBJ", "STL", "PLY", "glTF", "", ""]);
    assert_refused("a.dae", "x", "use .obj .stl");
}

#[test]
fn the_desktop_files_list_every_format() {
    let types: String =
        Format::ALL.iter().flat_map(|format| format.media_types).map(|kind| format!("{kind};")).collect();
    for file in [
        include_str!("../../assets/desktop/zview.desktop"),
        include_str!("../../assets/desktop/zview.thumbnailer"),
    ] {
        assert_eq!(file.lines().find_map(|line| line.strip_prefix("MimeType=")), Some(&*types));
    }
    let defined = include_str!("../../assets/desktop/zview.xml");
    assert!(types.split(';').filter(|kind| kind.contains("/x-")).all(|kind| defined.contains(kind)));
}

#[test]
fn errors_can_be_told_apart() {
    let folder = Folder::new();
    folder.write("a.obj", "f 1 2 3").write("b.dae", "x").write("c.stl/x", "");
    folder.write("d.ply", ply::quad("", "").replace("vertex 4", "vertex 99999999999"));
    let kinds =
        ["gone.obj", "a.obj", "b.dae", "c.stl", "d.ply"].map(|name| folder.load(name).unwrap_err().kind());
    use ErrorKind::*;
    assert_eq!(kinds, [NotFound, Damaged, Unsupported, Unreadable, TooLarge]);
}

#[test]
fn each_limit_is_named_and_can_be_reached() {
    let far = |x: &str| {
        let stl = stl::TEXT.replace("2.5", x) + stl::TEXT;
        let obj = format!("v {x} 0 0\n{}f 2 3 4", mtl::SQUARE);
        [
            load("a.obj", obj),
            load("a.stl", stl),
            load("a.ply", ply::quad("", "").replace("1 1 0", &format!("{x} 1 0"))),
        ]
    };
    far("1e15").iter().for_each(|loaded| assert_warns(loaded, &[]));
    for loaded in far("1100000000000000") {
        assert!(loaded.warnings[0].contains("limit of ±1e15"), "{:?}", loaded.warnings);
    }
    let face = |corners: usize| {
        load("a.obj", format!("{}f {}", mtl::SQUARE, "1 2 3 4 ".repeat(5000) + &"2".repeat(corners - 20_000)))
    };
    assert_warns(&face(20_000), &[]);
    assert_warns(&face(20_001), &["limit of 20000 corners"]);
}

#[test]
fn a_model_in_memory_opens_no_file() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl m\nKd 1 0 0");
    let loaded =
        parse_model(folder.path("a.obj"), format!("mtllib a.mtl\nusemtl m\n{}", mtl::SQUARE).as_bytes())
            .unwrap();
    assert_eq!((loaded.missing, loaded.undefined), (vec!["a.mtl".into()], vec!["m".into()]));
    assert_flag(&clean(parse_model("a.glb", &gltf::Sample::textured(&flag()).glb()).unwrap()));
}

#[test]
fn stand_ins_are_named() {
    for name in Format::ALL.iter().map(|format| format!("a.{}", format.extensions[0])) {
        let name = &name;
        assert_refused(name, "", "empty");
        assert_refused(name, "version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull");
        assert_refused(name, "\n<!DOCTYPE html>", "web page");
    }
    let folder = Folder::new();
    assert!(folder.load("gone.obj").unwrap_err().to_string().contains("gone.obj: no such file"));
    assert!(folder.write("a.obj/b", "").load("a.obj").unwrap_err().to_string().contains("regular file"));
}

#[test]
fn loads_report_progress_and_can_be_cancelled() {
    let folder = Folder::new();
    folder.write("a.obj", mtl::SQUARE).write("a.stl", stl::TEXT).write("a.ply", ply::quad("", ""));
    folder.write("a.glb", gltf::Sample::square().glb());
    folder.write("a.off", off::SQUARE).write("a.pts", xyz::PTS).write("a.laz", las::file(3, true, 1));
    let part = threemf::model(&threemf::square("id='1'", ["", ""]), 1);
    folder
        .write("a.fbx", &fbx::Scene::varied().files()[1])
        .write("a.3mf", threemf::zip(&[(threemf::ROOT, part.as_bytes())]));
    for name in ["a.obj", "a.stl", "a.ply", "a.glb", "a.off", "a.pts", "a.laz", "a.fbx", "a.3mf"] {
        let progress = Progress::default();
        load_model(&folder.path(name), &progress).unwrap();
        assert_eq!(progress.fraction(), 1.0);
        progress.cancel();
        assert!(load_model(&folder.path(name), &progress).unwrap_err().to_string().contains("cancelled"));
    }
}

pub const XPM: &str =
    "/* XPM */\nstatic char *x[] = {\n\"3 1 2 1\",\n\"a c #ff0000\",\n\". c None\",\n\"a.a\"\n};\n";

#[test]
fn pictures_go_by_content_where_they_have_a_signature() {
    let folder = Folder::new();
    let size = |name: &str, bytes: &[u8]| {
        load_texture(&folder.write(name, bytes).path(name)).map(|texture| texture.size())
    };
    for format in [
        ImageFormat::Png,
        ImageFormat::Jpeg,
        ImageFormat::Bmp,
        ImageFormat::Tga,
        ImageFormat::Tiff,
        ImageFormat::WebP,
    ] {
        assert_eq!(size("a.TGA", &quarters([RED; 4], format)).unwrap(), (32, 32));
    }
    assert_eq!(
        size("a.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\0\0\x81\0\x80\0\x81").unwrap(),
        (2, 1)
    );
    assert_eq!(size("a.png", XPM.as_bytes()).unwrap(), (3, 1));
    assert!(size("a.png", b"DDS \0\0\0\0").unwrap_err().to_string().contains("not a PNG, JPEG"));

    let mut huge = quarters([RED; 4], ImageFormat::Tga);
    huge[12..16].fill(0xff);
    assert!(size("a.tga", &huge).unwrap_err().to_string().contains("16384"));
}

#[test]
fn an_unknown_xpm_colour_is_an_error() {
    let folder = Folder::new();
    folder.write("a.xpm", XPM.replace("None", "no such_colour"));
    assert!(load_texture(&folder.path("a.xpm")).unwrap_err().to_string().contains("unknown colour"));
}

#[test]
fn control_codes_are_spelled_out() {
    assert_eq!(printable("é\\ \x1b[2J\n\u{9b}\u{202e}"), "é\\ \\u{1b}[2J\\n\\u{9b}\\u{202e}");
}

#[test]
fn a_file_s_name_does_not_choose_the_reason_for_refusing_it() {
    assert_refused("skipped.obj", "mtllib gone.mtl\nv 0 0 0\nf 1 2 3", "(line 3: skipped a face");
}
