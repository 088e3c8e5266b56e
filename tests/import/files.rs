//! What all formats share.

use std::path::Path;

use image::ImageFormat;
use zview::import::{Format, Progress, load_model, load_texture, printable};

use crate::support::*;
use crate::{gltf, mtl, ply, stl};

#[test]
fn formats_go_by_extension_in_any_case() {
    let formats =
        ["a.OBJ", "a.b.Stl", "a.ply", "a.GLB", "a.fbx", "obj"].map(|name| Format::of(Path::new(name)));
    assert_eq!(
        formats,
        [Some(Format::Obj), Some(Format::Stl), Some(Format::Ply), Some(Format::Gltf), None, None]
    );
    assert_refused("a.fbx", "x", "use OBJ");
}

#[test]
fn stand_ins_are_named() {
    for name in ["a.obj", "a.stl", "a.ply", "a.glb"] {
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
    for name in ["a.obj", "a.stl", "a.ply", "a.glb"] {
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
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Tga] {
        assert_eq!(size("a.TGA", &quarters([RED; 4], format)).unwrap(), (32, 32));
    }
    assert_eq!(size("a.png", XPM.as_bytes()).unwrap(), (3, 1));
    assert!(
        size("a.png", b"DDS \0\0\0\0").unwrap_err().to_string().contains("Dds pictures are not supported")
    );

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
