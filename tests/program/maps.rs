//! Cameras from files, and the pictures that are data.

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use zview::glam::{Mat4, Quat, Vec3, vec3};

use crate::fixtures::*;
use crate::support::*;

#[test]
fn any_camera_gives_the_depths_and_normals_that_its_rays_meet() {
    let (folder, mut random) = (Folder::new(), SmallRng::seed_from_u64(1));
    // An STL stands along Z, which must change nothing.
    folder.write("a.stl", &stl(&cube(Vec3::ZERO, 2.0), |_| Vec3::ZERO));
    let mut vector = || Vec3::from_array([(); 3].map(|()| random.random_range(-3.0..3.0)));
    let turns = [(); 12].map(|()| Quat::from_scaled_axis(vector()));
    let frames = turns.map(|turn| {
        let stand = Mat4::from_scale_rotation_translation(Vec3::splat(2.0), turn, turn * Vec3::Z * 6.0);
        json!({ "transform_matrix": stand.transpose().to_cols_array_2d(), "cx": 31.5 })
    });
    let document = json!({ "w": 80.0, "h": 60, "fl_x": 110, "fl_y": 90, "cx": 0, "cy": 35.25, "k1": 0.0, "frames": frames });
    folder.write("c.json", &format!("\u{feff}{document:#}").replace('\n', "\r\n"));
    folder.run("render a.stl --cameras c.json --depth d%d.pfm --normals n%d.pfm");

    for (index, turn) in turns.into_iter().enumerate() {
        let (depths, normals) =
            (folder.depths(&format!("d{index}.pfm")), folder.normals(&format!("n{index}.pfm")));
        let is_wrong = |&pixel: &usize| {
            let (x, y) = ((pixel % 80) as f32 + 0.5, (pixel / 80) as f32 + 0.5);
            let (eye, ray) =
                (turn * Vec3::Z * 6.0, turn * vec3((x - 31.5) / 110.0, (35.25 - y) / 90.0, -1.0));
            let (enter, leave) = ((-ray.signum() - eye) / ray, (ray.signum() - eye) / ray);
            if enter.max_element() > leave.min_element() {
                return depths.values[pixel].is_finite() || normals[pixel] != Vec3::ZERO;
            }
            let normal = turn.inverse() * (-ray.signum() * Vec3::AXES[enter.max_position()]);
            (depths.values[pixel] - enter.max_element()).abs() > 1e-2
                || normals[pixel].distance(normal) > 3e-4
        };
        assert!(depths.drawn().len() > 800 && (0..80 * 60).filter(is_wrong).count() <= 4, "frame {index}");
    }
}

#[test]
fn saved_cameras_draw_the_same_pictures_again() {
    let folder = Folder::new();
    folder.write("far.obj", &obj(&cube(vec3(5e4, 0.0, -7e4), 2.0)));
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.run("render far.obj --up z --size 90x50 --fov 55 --frames 3 -o a%d.png --save-cameras out/c.json");
    folder.run("render far.obj --cameras out/c.json --range 1-2 -o b%d.png");
    let picture = |name: &str| open(&folder.path(name));
    assert!(difference(&picture("a2.png"), &picture("b2.png")) < 0.01 && !folder.path("b0.png").exists());
    assert!(difference(&picture("a1.png"), &picture("b2.png")) > 0.05);
    let saved: serde_json::Value = serde_json::from_slice(&folder.read("out/c.json")).unwrap();
    assert_eq!((&saved["frames"][1]["file_path"], &saved["w"]), (&json!("../a1.png"), &json!(90)));
}

#[test]
fn a_bad_camera_is_named() {
    let folder = Folder::new();
    let identity = Mat4::IDENTITY.to_cols_array_2d();
    for (key, value, cause) in [
        ("p2", json!(0.01), "distortion"),
        ("camera_model", json!("OPENCV_FISHEYE"), "pinhole"),
        ("w", json!(1e9), "16384"),
        ("camera_angle_x", json!(40), "radians"),
        ("camera_angle_x", json!(null), "fl_x"),
        ("fl_x", json!(0), "fl_x"),
        ("cx", json!("left"), "number"),
        ("transform_matrix", json!([1, 2]), "four rows"),
        ("transform_matrix", json!(Mat4::from_translation(Vec3::X).to_cols_array_2d()), "columns"),
        ("transform_matrix", json!(Mat4::from_scale(vec3(1.0, -1.0, 1.0)).to_cols_array_2d()), "mirror"),
    ] {
        let mut frame = json!({ "transform_matrix": identity, "camera_angle_x": 1 });
        frame[key] = value;
        folder.write("c.json", &json!({ "frames": [frame] }).to_string());
        assert_refuses(folder.command("render cube --cameras c.json -o a.png"), 1, cause);
    }
    assert_refuses(folder.command("render raycaster --save-cameras a.json"), 2, "mesh scene");
    assert_refuses(folder.command("render cube --ids a.png"), 2, "model");
    assert_refuses(folder.command("render cube --depth a.pfm --normals a.pfm"), 2, "both");
    assert_eq!(folder.names(), ["c.json"]);
}

#[test]
fn a_mask_numbers_the_parts_as_info_does_even_where_they_share_a_material() {
    let folder = Folder::new();
    folder.write_crate("a.gltf");
    let parts = folder.json("info a.gltf --json")["parts"].clone();
    let names = |options: &str| {
        folder.run(&format!("render a.gltf --size 90x30 --eye 0,0,10 --fov 20 --ids ids.png {options}"));
        let ids = folder.ids("ids.png");
        let part = |id: u16| parts.as_array().unwrap().iter().find(|part| part["id"] == id);
        [18, 31, 45, 72].map(|x| part(ids[(x, 15)].0[0]).map_or("", |part| part["name"].as_str().unwrap()))
    };
    assert_eq!(names("--set grid=on"), ["lid", "", "body", "pane"]);
    assert_eq!(names("--hide steel"), ["", "", "", "pane"]);
    assert_eq!(names("--only lid --only 3 --set section=z"), ["lid", "", "", "pane"]);
    assert_refuses(folder.command("render a.gltf --hide wheel -o a.png"), 2, "wheel");
}

#[test]
fn a_mask_tells_parts_apart_among_samples() {
    let folder = Folder::new();
    folder.write_crate("a.gltf");
    folder.run("render a.gltf --size 24x8 --eye 0,0,10 --fov 20 --set sampling=on --ids ids.png");
    let mut row: Vec<_> = (0..24).map(|x| folder.ids("ids.png")[(x, 4)].0[0]).filter(|&id| id > 0).collect();
    row.dedup();
    assert_eq!(row, [1, 2, 3]);
}

#[test]
fn glass_shows_its_own_normal_and_nothing_of_what_is_behind() {
    let folder = Folder::new();
    folder.write_crate("a.gltf");
    let view = "a.gltf --size 21x21 --eye 9,0,0 --target 0,0,0";
    folder.run(&format!("render {view} --normals n.pfm"));
    let normals = folder.normals("n.pfm");
    assert_eq!((normals[0], normals[21 * 10 + 10]), (Vec3::ZERO, Vec3::Z));
    let [red, green, blue, _] = folder.picture(&format!("{view} --view normals --only pane"))[(10, 10)].0;
    assert!(red.abs_diff(128) <= 1 && green.abs_diff(128) <= 1 && blue == 255);
}

#[test]
fn every_scene_has_unit_normals_wherever_it_has_a_depth() {
    let folder = Folder::new();
    for scene in SCENES {
        folder.run(&format!("bench {scene} --frames 1 --size 140x98 --normals n.pfm --depth d.pfm"));
        let (depths, normals) = (folder.depths("d.pfm"), folder.normals("n.pfm"));
        let agrees =
            |(depth, normal): (&f32, &Vec3)| (normal.length() - f32::from(depth.is_finite())).abs() < 1e-5;
        assert!(!depths.drawn().is_empty() && depths.values.iter().zip(&normals).all(agrees), "{scene}");
    }
}

#[test]
fn a_file_of_cameras_refuses_settings_that_it_would_override() {
    let folder = Folder::new();
    folder.run("render viewer --size 9x9 --save-cameras c.json");
    for setting in ["parallel=on", "camera=0", "from=top"] {
        let command = folder.command(&format!("render viewer --cameras c.json --set {setting} -o a.png"));
        assert_refuses(command, 2, "--cameras");
    }
    folder.run("render viewer --cameras c.json --set parallel=no -o a.png");
}
