//! OBJ materials and their textures.

use image::ImageFormat;
use zview::glam::{Vec3, Vec4};
use zview::import::Loaded;
use zview::{Blend, Material, Model};

use crate::support::*;

pub const SQUARE: &str =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

fn load_with(folder: &Folder, statements: &str) -> Loaded<Model> {
    folder.write("a.obj", format!("mtllib b.mtl\nusemtl m\n{SQUARE}"));
    folder.write("b.mtl", format!("newmtl m\nKd 1\n{statements}")).load("a.obj").unwrap()
}

fn material(statements: &str) -> Material {
    first_material(&clean(load_with(&Folder::new(), statements))).clone()
}

#[test]
fn values_may_be_short_or_oddly_spelled() {
    let read = material("kd 0,5\nKs 0.25 0.5 1 # shiny\nNs 30\nKa spectral sky.rfl\nillum 2.0\nNi\nmap_Kd");
    assert_eq!(read.colour, Vec4::new(0.5, 0.5, 0.5, 1.0));
    assert_eq!((read.specular, read.shininess), (Vec3::new(0.25, 0.5, 1.0), 30.0));
    assert_warns(&load_with(&Folder::new(), "Kd red"), &["b.mtl, line 3"]);
}

#[test]
fn d_wins_over_tr_and_tr_1_is_opaque() {
    for (statements, alpha) in [("d 0.25", 0.25), ("Tr 0.25", 0.75), ("d 1\nTr 0.5", 1.0), ("Tr 1", 1.0)] {
        let read = material(statements);
        assert_eq!((read.colour.w, read.blend == Blend::Alpha), (alpha, alpha < 1.0), "{statements}");
    }
}

#[test]
fn textures_are_found_however_they_are_named() {
    let folder = Folder::new();
    folder.write("maps/my flag.png", flag()).write("Textures/other.png", flag());
    let names = [
        "maps/my flag.png",
        "\"maps\\my flag.png\"",
        "MAPS/My Flag.PNG",
        "C:\\Users\\me\\maps\\my flag.png",
        "/gone/other.png",
    ];
    for name in names {
        let loaded = load_with(&folder, &format!("map_kd -bm 1 -blendu on {name}"));
        assert_eq!(loaded.files.len(), 3);
        assert_flag(&clean(loaded));
    }
}

#[test]
fn texture_options_move_and_clamp() {
    let folder = Folder::new();
    folder.write("2.png", flag());
    assert_colour(&clean(load_with(&folder, "map_Kd -s 0.5 0.5 1 -o 0.5 0.5 2.png")), [0.5, 0.4], GREEN);
    assert_colour(&clean(load_with(&folder, "map_Kd -o 1 2.png")), [0.25, 0.75], RED);
    assert_colour(&clean(load_with(&folder, "map_Kd -o 1 -clamp on 2.png")), [0.25, 0.75], GREEN);
    assert_flag(&clean(load_with(&folder, "Kd 0 0 0\nmap_Kd 2.png")));
}

#[test]
fn alpha_comes_from_the_texture_or_its_mask() {
    let folder = Folder::new();
    folder.write("flag.png", flag()).write("misty.png", quarters([[255, 0, 0, 128]; 4], ImageFormat::Png));
    folder.write("mask.bmp", quarters([WHITE, [0, 0, 0, 255], WHITE, WHITE], ImageFormat::Bmp));
    let masked = clean(load_with(&folder, "map_Kd flag.png\nmap_d mask.bmp"));
    assert_eq!(first_material(&masked).blend, Blend::CutOut(0.5));
    assert_colour(&masked, [0.25, 0.75], RED);
    assert_colour(&masked, [0.75, 0.75], [0; 4]);
    assert_colour(&clean(load_with(&folder, "map_d mask.bmp")), [0.75, 0.75], [0; 4]);
    assert_colour(
        &clean(load_with(&folder, "map_Kd misty.png\nmap_d misty.png")),
        [0.25, 0.75],
        [255, 0, 0, 128],
    );
}

#[test]
fn libraries_are_found_however_they_are_named() {
    let folder = Folder::new();
    folder.write("my lib.mtl", "newmtl x\nnewmtl Material #2\nKd 1 0 0").write("other.mtl", "newmtl y");
    for names in ["my lib.mtl", "\"my lib.mtl\"", "other.mtl My Lib.MTL", "other.mtl\nmtllib .\\my lib.mtl"] {
        folder.write("a.obj", format!("usemtl Material #2\n{SQUARE}mtllib {names}"));
        assert_colour(&clean(folder.load("a.obj").unwrap()), [0.4, 0.6], RED);
    }
}

#[test]
fn a_renamed_library_is_found_and_its_only_material_used() {
    let folder = Folder::new();
    folder.write("a.obj", format!("mtllib old.mtl\n{SQUARE}")).write("a.mtl", "newmtl m\nKd 0 1 0");
    let loaded = folder.load("a.obj").unwrap();
    assert_eq!(loaded.missing, ["old.mtl"]);
    assert_colour(&loaded.value, [0.4, 0.6], GREEN);
}

#[test]
fn legacy_names_stay_distinct() {
    let folder = Folder::new();
    folder.write("a.mtl", b"newmtl \xe9\nKd 0 0 1\nnewmtl \xe8\nKd 1 0 0");
    folder.write("a.obj", [b"mtllib a.mtl\nusemtl \xe9\n", SQUARE.as_bytes()].concat());
    assert_colour(&clean(folder.load("a.obj").unwrap()), [0.4, 0.6], BLUE);
}

#[test]
fn what_is_missing_or_broken_is_a_warning() {
    let folder = Folder::new();
    let loaded = load_with(&folder, "map_Kd gone\x1b[2J.png");
    assert_warns(&loaded, &["b.mtl, line 3: texture \"gone\\u{1b}[2J.png\" was not found"]);
    assert_eq!(loaded.missing, ["gone\\u{1b}[2J.png"]);
    assert!(loaded.value.parts().all(|(mesh, _)| mesh.has_uvs()));

    assert_warns(
        &load_with(folder.write("cut.png", &flag()[..60]), "map_Kd cut.png"),
        &["cut.png: the picture is damaged"],
    );
    folder.write("a.obj", format!("mtllib b.mtl\nusemtl typo\n{SQUARE}"));
    assert_warns(&folder.load("a.obj").unwrap(), &["a.obj, line 2: material \"typo\""]);
}

#[cfg(unix)]
#[test]
fn a_texture_that_is_a_pipe_does_not_hang() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe.png")).status().unwrap().success());
    assert_warns(&load_with(&folder, "map_Kd pipe.png"), &["regular file"]);
}

#[test]
fn the_first_library_wins() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl m\nKd 1 0 0").write("b.mtl", "newmtl m\nKd 0 0 1");
    folder.write("a.obj", format!("mtllib b.mtl a.mtl\nusemtl m\n{SQUARE}"));
    assert_colour(&clean(folder.load("a.obj").unwrap()), [0.4, 0.6], BLUE);
}

#[test]
fn options_may_follow_a_name_and_a_folder_may_end_a_line() {
    let folder = Folder::new();
    folder.write("my flag.png", flag());
    assert_colour(&clean(load_with(&folder, "map_Kd my flag.png -bm 1 -o 0.5")), [0.25, 0.75], GREEN);
    assert_flag(&clean(load_with(&folder, "map_Ka C:\\art\\maps2\\\nmap_Kd \\\nmy flag.png")));
}

#[test]
fn without_kd_a_texture_is_at_full_brightness() {
    let folder = Folder::new();
    folder.write("a.obj", format!("mtllib a.mtl\n{SQUARE}")).write("a.png", flag());
    assert_flag(&clean(folder.write("a.mtl", "newmtl m\nmap_Kd a.png").load("a.obj").unwrap()));
    assert_colour(
        &clean(folder.write("a.mtl", "newmtl m").load("a.obj").unwrap()),
        [0.4, 0.6],
        [204, 204, 204, 255],
    );
}

#[test]
fn a_name_may_start_with_a_number_after_an_option() {
    let folder = Folder::new();
    folder.write("01 flag.png", flag());
    for option in ["-bm 1", "-boost 2", "-texres 64", "-mm 0 1", "-t 0 0 0"] {
        assert_flag(&clean(load_with(&folder, &format!("map_Kd {option} 01 flag.png"))));
    }
}

#[test]
fn a_switch_is_not_a_missing_picture() {
    let loaded = load_with(&Folder::new(), "map_aat on\nmap_Ks gone.png");
    assert_eq!(loaded.missing, ["gone.png"]);
    assert_warns(&loaded, &["map_ks map is not drawn"]);
}

#[test]
fn commas_may_set_a_colour_s_numbers_apart() {
    assert_eq!(material("Kd 0.5, 0.25, 1").colour, Vec4::new(0.5, 0.25, 1.0, 1.0));
}
