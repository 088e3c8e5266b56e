//! The files that a file names: finding them, what may be read, and what they cost.

use std::sync::Arc;

use image::ImageFormat;
use serde_json::json;
use zview::import::{Loader, Progress, load_level};

use crate::gltf::Sample;
use crate::mtl::SQUARE;
use crate::support::*;

/// A model with a square for each of these texture names.
fn squares(folder: &Folder, model: &str, names: &[String]) {
    let (mut library, mut text) = (String::new(), format!("mtllib a.mtl\n{SQUARE}"));
    for (number, name) in names.iter().enumerate() {
        library += &format!("newmtl {number}\nmap_Kd {name}\n");
        text += &format!("usemtl {number}\nf 1/1 2/2 3/3\n");
    }
    folder.write(&model.replace("obj", "mtl"), library).write(model, text);
}

#[test]
fn a_picture_is_one_texture_however_it_is_named() {
    let folder = Folder::new();
    squares(
        folder.write("wall.png", flag()),
        "a.obj",
        &["wall.png", "./WALL.png", "C:\\x\\wall.png"].map(String::from),
    );
    let mut sample = Sample::textured(&flag());
    sample.json["images"] = json!([{"uri": "wall.png"}, {"uri": "./wall.png"}]);
    sample.json["textures"] = json!([{"source": 0}, {"source": 1}]);
    let material = |index| json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}});
    sample.json["materials"] = json!([material(0), material(1)]);
    let primitive = |material| json!({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": material});
    sample.json["meshes"][0]["primitives"] = json!([primitive(0), primitive(1)]);
    for (name, users) in [("a.obj", 3), ("a.glb", 2)] {
        let model = clean(folder.write("a.glb", sample.glb()).load(name).unwrap());
        let texture = model.materials().last().unwrap().texture.as_ref().unwrap();
        assert_eq!(Arc::strong_count(texture), users, "{name}");
    }
}

#[test]
fn textures_past_the_limit_are_all_shrunk_before_any_is_decoded() {
    // Only the header of each is there, so they are counted and then found damaged.
    let (folder, mut header) = (Folder::new(), quarters([RED; 4], ImageFormat::Tga)[..18].to_vec());
    header[12..16].copy_from_slice(&[0, 16, 0, 16]);
    let sizes = |large: usize| {
        let mut names: Vec<_> = (0..large).map(|number| format!("{number}.tga")).collect();
        names.iter().for_each(|name| _ = folder.write(name, &header));
        names.push("flag.png".into());
        squares(folder.write("flag.png", flag()), "a.obj", &names);
        let loaded = folder.load("a.obj").unwrap();
        let size = loaded.value.materials().last().unwrap().texture.as_ref().unwrap().size();
        (size, loaded.warnings[0].contains("limit of 1073741824 texels"))
    };
    assert_eq!([63, 64].map(sizes), [((32, 32), false), ((16, 16), true)]);
}

#[cfg(unix)]
#[test]
fn buffers_come_only_from_the_folder_or_from_bin_files() {
    use zview::import::ErrorKind;

    let (folder, sample) = (Folder::new(), Sample::square());
    for name in ["secret", "shared.bin", "model/inner/data"] {
        folder.write(name, &sample.buffer);
    }
    std::os::unix::fs::symlink(folder.path("secret"), folder.path("model/link.bin")).unwrap();
    let outcome = |uri: &str, confine: bool| {
        folder.write("model/a.gltf", sample.with_buffer(Some(uri)));
        let loader = Loader { progress: &Progress::default(), confine };
        loader.model(&folder.path("model/a.gltf")).err().map(|error| error.kind())
    };
    for uri in ["../secret", folder.path("secret").to_str().unwrap(), "link.bin", "inner/../../secret"] {
        assert_eq!(outcome(uri, false), Some(ErrorKind::Forbidden), "{uri}");
    }
    assert_eq!([outcome("inner/data", true), outcome("../shared.bin", false)], [None, None]);
    assert_eq!(outcome("../shared.bin", true), Some(ErrorKind::Forbidden));
}

#[test]
fn a_confined_load_takes_no_texture_from_outside() {
    let folder = Folder::new();
    squares(folder.write("private.png", flag()), "model/a.obj", &["../private.png".into()]);
    let load = |confine| {
        Loader { progress: &Progress::default(), confine }.model(&folder.path("model/a.obj")).unwrap()
    };
    assert_warns(&load(false), &[]);
    assert_warns(&load(true), &["outside"]);
    assert!(load(true).value.materials().iter().all(|material| material.texture.is_none()));
}

#[test]
fn no_message_quotes_a_file_of_another_kind() {
    let folder = Folder::new();
    let names = ["x.png", "x.jpg", "x.tga", "x.bmp", "x.xpm", "x.obj", "x.ply", "x.stl", "x.gltf"];
    let legend = |(name, letter): (&&str, char)| {
        format!("{letter} = {} {name}\n", if letter < 'f' { "wall" } else { "model" })
    };
    let level = names.iter().zip('a'..).map(legend).collect::<String>() + "abcdefghiE";
    let messages = |secret: &str| {
        names.map(|name| {
            let only = level.replace(name, "secret.").replace("x.", "gone.").replace("secret.", name);
            folder.write(name, secret).write("level.txt", only);
            load_level(&folder.path("level.txt"), &Progress::default()).unwrap().warnings
        })
    };
    assert_eq!(
        messages("\"root:hunter2:0:0:the administrator\""),
        messages("\"user:swordfish:1000:1000:someone\"")
    );
}

#[test]
fn all_that_is_missing_is_listed_and_noticed_when_it_appears() {
    let folder = Folder::new();
    folder.write(
        "a.obj",
        format!("mtllib a.mtl\nusemtl m\n{SQUARE}usemtl typo\nf 1 2 3\nusemtl other\nf 1 2 4"),
    );
    folder.write("a.mtl", "newmtl m\nmap_Kd C:\\art\\one.png\nbump two.png\nnewmtl unused\nmap_Kd three.png");
    let mut loaded = folder.load("a.obj").unwrap();
    assert_eq!(loaded.missing, ["C:\\art\\one.png", "two.png", "three.png"]);
    assert_eq!(loaded.undefined, ["typo", "other"]);
    // A folder's time moves in steps of a few milliseconds.
    std::thread::sleep(std::time::Duration::from_millis(30));
    folder.write("Textures/ONE.png", flag());
    assert_eq!([(); 2].map(|()| loaded.search.finds_more()), [true, false]);
}

#[test]
fn a_cub_map_s_paths_may_start_at_its_project_s_root() {
    let folder = Folder::new();
    let sides = ["NO", "SO", "WE", "EA"].map(|side| format!("{side} ./art/wall.png\n")).concat();
    folder
        .write("art/wall.png", flag())
        .write("maps/good/a.cub", sides + "F 1,2,3\nC 4,5,6\n\n111\n1N1\n111");
    assert_warns(&load_level(&folder.path("maps/good/a.cub"), &Progress::default()).unwrap(), &[]);
}

#[test]
fn a_folder_does_not_hide_a_file_of_its_name() {
    let folder = Folder::new();
    squares(folder.write("wood/notes.txt", "").write("textures/wood", flag()), "a.obj", &["wood".into()]);
    assert!(clean(folder.load("a.obj").unwrap()).materials().last().unwrap().texture.is_some());
}
