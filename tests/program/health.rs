//! What `info` says of a model's soundness.

use serde_json::{Value, json};
use zview::glam::{Vec3, vec3};

use crate::fixtures::*;
use crate::support::*;

/// Shells; open, non-manifold and flipped edges; and the volume.
fn health(folder: &Folder, name: &str) -> Value {
    let health = &folder.json(&format!("info {name} --json"))["health"];
    let counts =
        ["shells", "open_edges", "nonmanifold_edges", "flipped_edges"].map(|key| health[key].clone());
    json!([counts, health["volume"].as_f64().map(|volume| volume.round() as i64)])
}

#[test]
fn each_fault_is_counted_and_fails_strict() {
    let (folder, whole) = (Folder::new(), cube(Vec3::ZERO, 2.0));
    let beside = |offset: Vec3| [whole.clone(), cube(offset, 2.0)].concat();
    for (triangles, expected, complaint) in [
        (whole.clone(), json!([[1, 0, 0, 0], 8]), ""),
        ([whole.clone(), vec![[Vec3::ONE, Vec3::ONE, -Vec3::ONE]]].concat(), json!([[1, 0, 0, 0], 8]), ""),
        ([whole.clone(), reversed(&cube(Vec3::ZERO, 1.0))].concat(), json!([[2, 0, 0, 0], 7]), ""),
        (beside(Vec3::splat(2.0)), json!([[2, 0, 0, 0], 16]), ""),
        (beside(vec3(2.0, 2.0, 0.0)), json!([[1, 0, 1, 0], 16]), "1 non-manifold edge"),
        (reversed(&whole), json!([[1, 0, 0, 0], -8]), "inside-out"),
        (
            [whole.clone(), reversed(&cube(Vec3::X * 5.0, 1.0))].concat(),
            json!([[2, 0, 0, 0], 7]),
            "1 inside-out",
        ),
        (whole[2..].to_vec(), json!([[1, 4, 0, 0], null]), "4 open edges"),
        ([&whole[1..], &reversed(&whole[..1])].concat(), json!([[1, 0, 0, 3], null]), "3 flipped edges"),
    ] {
        folder.write("a.obj", &obj(&triangles));
        assert_eq!(health(&folder, "a.obj"), expected);
        if complaint.is_empty() {
            assert!(String::from_utf8(folder.run("info a.obj --strict")).unwrap().contains("watertight"));
        } else {
            assert_refuses(folder.command("info a.obj --strict"), 1, complaint);
        }
    }
    folder.write("a.obj", &format!("mtllib absent.mtl\n{}", obj(&whole)));
    let code =
        |options: &str| folder.command(&format!("info a.obj {options}")).output().unwrap().status.code();
    assert_eq!(["", "--strict"].map(code), [Some(0), Some(1)]);
}

#[test]
fn it_goes_by_the_winding_before_normals_have_mended_it() {
    let (folder, whole) = (Folder::new(), cube(Vec3::ZERO, 2.0));
    let outward = |&[a, b, c]: &Triangle| (b - a).cross(c - a) * (b - a).cross(c - a).dot(a).signum();
    let one_flipped = [&whole[1..], &reversed(&whole[..1])].concat();
    let with_normal = |triangle: &Triangle| {
        let Vec3 { x, y, z } = outward(triangle);
        format!("vn {x} {y} {z}\n{}", obj(&[*triangle]).replace("f -3 -2 -1", "f -3//-1 -2//-1 -1//-1"))
    };
    folder.write("a.obj", &one_flipped.iter().map(with_normal).collect::<String>());
    folder.write("a.stl", &stl(&one_flipped, outward));
    for name in ["a.obj", "a.stl"] {
        assert_eq!(health(&folder, name), json!([[1, 0, 0, 3], null]), "{name}");
        let picture =
            folder.picture(&format!("{name} --up y --size 400x400 --set from=left --set health=on"));
        let count = |is_it: fn([u8; 4]) -> bool| picture.pixels().filter(|pixel| is_it(pixel.0)).count();
        assert!(count(|[red, green, ..]| red > 150 && green < 90) > 10_000, "its back is red");
        assert!(count(|[red, _, blue, _]| red < 60 && blue > 240) > 500, "its edges are blue");
    }
}

#[test]
fn instances_add_up_and_are_never_joined_or_visited() {
    let folder = Folder::new();
    let mirrored = json!({ "mesh": 0, "translation": [2, 0, 0], "scale": [-1, 1, 3] });
    folder.write_gltf("a.gltf", json!([{ "mesh": 0 }, mirrored, { "children": [0, 1] }]));
    assert_eq!(health(&folder, "a.gltf"), json!([[2, 0, 0, 0], 32]));
    folder.write_multitude("many.gltf");
    assert_eq!(health(&folder, "many.gltf"), json!([[10u64.pow(12), 0, 0, 0], 8 * 10u64.pow(12)]));
}

#[test]
fn nodes_parts_and_the_unit_are_listed() {
    let folder = Folder::new();
    folder.write_crate("a.gltf");
    let text = String::from_utf8(folder.run("info a.gltf")).unwrap();
    for row in [
        "size       8 x 2 x 2 m\n",
        "volume     24 m^3\n",
        "part       3: pane, 12 triangles\n",
        "node       crate\nnode         lid\n",
    ] {
        assert!(text.contains(row), "{row} is not in {text}");
    }
}

#[test]
fn hollows_are_told_from_stray_shells_among_many() {
    let (folder, mut triangles) = (Folder::new(), Vec::new());
    for index in 0..60u8 {
        let centre = vec3((index % 5).into(), (index / 5 % 4).into(), (index / 20).into()) * 4.0;
        triangles.extend(reversed(&cube(centre, 1.0)));
        triangles.extend(if index % 9 == 0 { Vec::new() } else { cube(centre, 2.0) });
    }
    folder.write("a.obj", &obj(&triangles));
    assert_eq!(folder.json("info a.obj --json")["health"]["inside_out"], 7);
}

#[test]
fn only_a_cloud_is_sound_without_triangles() {
    let (folder, points) = (Folder::new(), "v 0 0 0\nv 1 0 0\nv 0 1 1\n");
    for contents in [points.to_owned(), format!("{points}l 1 2 3\n")] {
        folder.write("a.obj", &contents);
        assert_refuses(folder.command("info a.obj --strict"), 1, "no surface");
        assert_eq!(folder.json("info a.obj --json")["health"]["sound"], false);
    }
    folder.write("a.xyz", &points.replace("v ", ""));
    assert_eq!(folder.json("info a.xyz --strict --json")["health"]["sound"], true);
}
