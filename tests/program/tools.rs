//! The viewer's tools, in files and under the mouse.

use serde_json::json;
use zview::glam::{Vec3, vec3};

use crate::fixtures::*;
use crate::pty::Terminal;
use crate::support::*;

/// A cube of side 4 with a hollow of side 2, and a small solid that overlaps its wall.
fn write_hollow(folder: &Folder) {
    let solids = [cube(Vec3::ZERO, 4.0), reversed(&cube(Vec3::ZERO, 2.0)), cube(vec3(1.5, 0.0, 0.0), 0.5)];
    folder.write("a.obj", &obj(&solids.concat()));
}

#[test]
fn a_section_fills_the_walls_and_shows_what_is_behind_the_hollow() {
    let folder = Folder::new();
    write_hollow(&folder);
    for options in ["--eye 0,0,10", "--eye 0,0,-10", "--eye 0,0,10 --set parallel=on"] {
        // Ten pixels to a unit, in the plane.
        let view = format!("a.obj --size 61x61 --fov 33.923 --set section=z {options}");
        let depths = folder.distances(&format!("render {view} --normals n.pfm"));
        let at = |x| (depths.at(x, 30) * 100.0).round() / 100.0;
        assert_eq!([5, 15, 30, 45].map(at), [f32::INFINITY, 10.0, 11.0, 10.0], "{options}");
        assert_eq!(folder.normals("n.pfm")[61 * 30 + 15], Vec3::Z);
        let [red, _, blue, _] = folder.picture(&view)[(15, 30)].0;
        assert!(red > 180 && blue < 80, "the cut is orange");
    }
    let edge_on =
        folder.distances("render a.obj --size 61x61 --set from=front --set parallel=on --set section=x");
    assert!(edge_on.at(25, 30).is_finite() && edge_on.at(35, 30).is_infinite());
}

#[test]
fn a_section_is_filled_across_cracks_but_not_across_an_open_side() {
    let (folder, mut cracked) = (Folder::new(), cube(Vec3::ZERO, 2.0));
    cracked[..4].as_flattened_mut().iter_mut().for_each(|corner| corner.x *= 1.001);
    for (triangles, distance) in [(&cracked[..], 10.0), (&cube(Vec3::ZERO, 2.0)[2..], 11.0)] {
        folder.write("a.obj", &obj(triangles));
        let depths = folder.distances("render a.obj --size 21x21 --eye 0,0,10 --set section=z");
        assert_eq!(depths.at(10, 10).round(), distance);
    }
}

#[test]
fn each_side_is_seen_squarely() {
    let folder = Folder::new();
    folder.write_crate("a.gltf");
    for (side, nearest) in [("front", 2), ("top", 2), ("bottom", 2), ("right", 3), ("left", 1)] {
        folder.run(&format!("render a.gltf --size 91x91 --set from={side} --ids i.png --normals n.pfm"));
        assert_eq!(
            (folder.ids("i.png")[(45, 45)].0[0], folder.normals("n.pfm")[91 * 45 + 45]),
            (nearest, Vec3::Z),
            "{side}"
        );
    }
}

#[test]
fn a_channel_a_checker_or_another_texture_takes_the_materials_place() {
    let folder = Folder::new();
    folder.write_crate("a.gltf");
    let picture =
        |options: &str| folder.picture(&format!("a.gltf --size 90x30 --eye 0,0,10 --fov 20 {options}"));
    assert_eq!(picture("--set channel=roughness")[(45, 15)].0, [51, 51, 51, 255]);
    assert!(difference(&picture("--set uv-checker=on"), &picture("")) > 0.2);
    image::RgbImage::from_pixel(2, 2, image::Rgb([0, 200, 0])).save(folder.path("green.png")).unwrap();
    let painted = picture("--texture glass=green.png --set channel=base");
    assert_eq!([painted[(45, 15)].0[0], painted[(72, 15)].0[0]], [255, 0]);

    image::RgbImage::from_pixel(2, 2, image::Rgb([200, 0, 0])).save(folder.path("red.png")).unwrap();
    folder.write("b.mtl", "newmtl b\nmap_Kd red.png\n");
    folder.write("b.obj", "mtllib b.mtl\nusemtl b\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    let [red, green, ..] = folder.picture("b.obj --size 21x21 --texture green.png")[(10, 10)].0;
    assert!(red == 0 && green > 100);
}

pub fn showing_a_triangle(folder: &Folder) -> Terminal {
    folder.write("a.obj", TRIANGLE);
    let terminal = Terminal::open(folder, "--terminal a.obj", &[]);
    terminal.wait_for("size 2 x 2 x 0");
    terminal
}

fn click(column: u16, row: u16) -> String {
    format!("\x1b[<0;{column};{row}M\x1b[<0;{column};{row}m")
}

/// The position that the readout gives for a click.
fn pointed(terminal: &mut Terminal, column: u16, row: u16) -> Vec3 {
    let place = |terminal: &Terminal| {
        let line =
            terminal.screen().rows(0, 120).find_map(|row| Some(row.strip_prefix(" at ")?.to_owned()))?;
        let numbers: Vec<f32> = line.split([',', ' ']).filter_map(|word| word.parse().ok()).collect();
        Some(Vec3::from_slice(numbers.get(..3)?))
    };
    terminal.wait_for(" size ");
    terminal.send(&click(119, 28));
    eventually("a click on nothing was forgotten", || place(terminal).is_none());
    terminal.send(&click(column, row));
    eventually("a click was placed", || place(terminal).is_some());
    place(terminal).unwrap()
}

#[test]
fn clicks_name_what_they_meet_and_measure_between_corners() {
    let folder = Folder::new();
    folder.write_crate("a.gltf");
    // Ten pixels to a unit on the front faces, so that corners lie between pixels.
    let mut terminal = Terminal::open(&folder, "--terminal a.gltf --eye 0,0,11 --fov 32.344", &[]);
    terminal.wait_for("size 8 x 2 x 2 m");
    assert!(pointed(&mut terminal, 91, 15).distance(vec3(3.05, 0.05, 1.0)) < 0.002);
    terminal.wait_for("part pane, material glass, triangle");
    terminal.send(&format!("{}m", click(119, 28)));
    terminal.wait_for("click the first point");
    terminal.send(&click(21, 20));
    terminal.wait_for("at -4, -1, 1");
    terminal.send(&click(70, 20));
    terminal.wait_for("distance 5 m");
}

#[test]
fn a_section_is_filled_anew_when_its_axis_changes() {
    let folder = Folder::new();
    folder.write("a.obj", &obj(&cube(Vec3::ZERO, 2.0)));
    let mut terminal =
        Terminal::open(&folder, "--terminal a.obj --eye 3,4,5 --set section=x --set cut=0.6", &[]);
    assert_eq!(pointed(&mut terminal, 60, 15).x, 0.2);
    terminal.send("j");
    terminal.wait_for("cut at y");
    assert_eq!(pointed(&mut terminal, 60, 11).y, 0.2);
    terminal.wait_for("the cut");
}

#[test]
fn the_health_view_leaves_out_hidden_objects() {
    let folder = Folder::new();
    folder.write_crate("a.gltf");
    let mut terminal = Terminal::open(&folder, "--terminal a.gltf --set health=on", &[]);
    terminal.wait_for("3 shells, watertight");
    terminal.send("/pane\x1b[C\x1b[27u");
    terminal.wait_for("1 shell, watertight");
}

#[test]
fn a_file_s_camera_may_have_the_name_of_the_usual_side() {
    let folder = Folder::new();
    folder.run("render viewer --size 8x8 --set camera=None --set from=Corner --fov 30 -o a.png");
    assert_refuses(folder.command("render viewer --set camera=corner --fov 30 -o a.png"), 2, "its own place");
}

#[test]
fn a_click_and_a_section_end_among_a_million_million_instances() {
    let folder = Folder::new();
    folder.write_multitude("many.gltf");
    let mut terminal =
        Terminal::open(&folder, "--terminal many.gltf --eye 0,0,5 --target 0,0,0 --fov 20", &[]);
    assert_eq!(pointed(&mut terminal, 60, 15).z, 1.0);
    terminal.wait_for("part brick");
    terminal.send("k");
    terminal.wait_for("1000000000000 shells");
    terminal.send("j");
    terminal.wait_for("cut at x");
}

#[test]
fn the_wheel_keeps_what_is_under_the_pointer_and_a_double_click_centres_it() {
    let folder = Folder::new();
    write_hollow(&folder);
    let mut terminal = Terminal::open(&folder, "--terminal a.obj", &[]);
    let [aside, middle] = [(70, 18), (60, 15)].map(|(column, row)| pointed(&mut terminal, column, row));
    let before = terminal.picture();
    terminal.send(&"\x1b[<64;70;18M".repeat(3));
    eventually("it zoomed", || terminal.picture() != before);
    assert!(pointed(&mut terminal, 60, 15).distance(middle) > 0.2);
    assert!(pointed(&mut terminal, 70, 18).distance(aside) < 0.01);
    let below = |terminal: &Terminal| terminal.picture().split_off(5 * 120);
    let before = below(&terminal);
    terminal.send(&[click(119, 28), click(70, 18), click(70, 18)].concat());
    eventually("it moved", || below(&terminal) != before);
    assert!(pointed(&mut terminal, 60, 15).distance(aside) < 0.2);
}

#[test]
fn files_open_from_a_list_and_outlast_a_change_of_scene() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("first/more")).unwrap();
    folder.write("first/a.obj", TRIANGLE);
    folder.write_crate("first/more/Crate.gltf");
    let mut terminal = Terminal::open(&folder, "--terminal first", &[]);
    terminal.wait_for("size 2 x 2 x 0");
    terminal.send("\x0fmorx\x7f\rcra\r");
    terminal.wait_for("size 8 x 2 x 2 m");

    terminal.send("/pane\x1b[C");
    terminal.wait_for("2 hidden");
    terminal.send("\x1b[27u\x1b[<64;70;18M");
    terminal.wait_for("Tab panel");
    std::thread::sleep(std::time::Duration::from_millis(200));
    terminal.send("c2");
    terminal.wait_for(" cube ");
    terminal.send("5c\x03");
    terminal.assert_exits_and_restores(0);
    let text = terminal.screen().contents().replace('\n', "");
    let commands: Vec<_> = text.split("zview render ").skip(1).collect();
    assert!(
        commands[0] == commands[1] && commands[0].contains("--hide='part 1' --hide='part 2' --eye"),
        "{text}"
    );
}

#[test]
fn flipped_triangles_leave_a_section_as_it_is() {
    let folder = Folder::new();
    let cut = |flipped: &[usize]| {
        let mut triangles = [cube(Vec3::ZERO, 4.0), reversed(&cube(Vec3::ZERO, 2.0))].concat();
        flipped.iter().for_each(|&index| triangles[index].swap(1, 2));
        folder.write("a.obj", &obj(&triangles));
        let depths = folder.distances("render a.obj --size 41x41 --eye 0,0,10 --set section=z --set cut=0.4");
        depths.values.iter().map(|depth| (depth - 10.4).abs() < 0.01).collect::<Vec<_>>()
    };
    let whole = cut(&[]);
    assert!(whole.iter().filter(|&&is_filled| is_filled).count() > 200);
    for flipped in [&[0][..], &[1], &[0, 1], &[0, 2, 5], &[12, 13], &[3, 14, 17]] {
        assert!(cut(flipped) == whole, "{flipped:?}");
    }
}

#[test]
fn a_view_from_above_or_below_turns_as_one_from_nearly_there_does() {
    let folder = Folder::new();
    folder.write_crate("a.gltf");
    for (side, eye) in [("top", "0,20,0.01"), ("bottom", "0,-20,0.01")] {
        let parts = |view: String| {
            folder.run(&format!("render a.gltf --size 41x41 --frames 4 --ids %d.png {view}"));
            let ids = folder.ids("1.png");
            let mut column: Vec<_> = (0..41).map(|y| ids[(20, y)].0[0]).filter(|&id| id > 0).collect();
            column.dedup();
            column
        };
        let nearly = parts(format!("--eye {eye}"));
        assert_eq!((nearly.len(), parts(format!("--set from={side}"))), (3, nearly));
    }
}

#[test]
fn dimensions_are_given_in_words_where_the_box_has_no_room_for_them() {
    let folder = Folder::new();
    folder.write_crate("a.gltf");
    let text = folder.run("render a.gltf --set dimensions=on --format txt -o -");
    assert!(String::from_utf8(text).unwrap().contains("size 8 x 2 x 2 m"));
}

#[test]
fn a_reload_hides_the_same_one_of_several_namesakes() {
    let folder = Folder::new();
    let bolt = |mesh| json!({ "name": "Bolt", "mesh": mesh, "translation": [3 * mesh, 0, 0] });
    let write = || folder.write_gltf("a.gltf", json!([bolt(0), bolt(1), bolt(2), { "children": [0, 1, 2] }]));
    write();
    let mut terminal = Terminal::open(&folder, "--terminal a.gltf --only 2", &[]);
    terminal.wait_for("2 hidden");
    write();
    terminal.wait_for("Reloaded");
    terminal.send("c\x03");
    terminal.assert_exits_and_restores(0);
    let text = terminal.screen().contents().replace('\n', "");
    assert!(text.contains("--hide='part 1' --hide='part 3' --eye"), "{text}");
}

#[test]
fn browsing_passes_over_hidden_files_and_tables() {
    let folder = Folder::new();
    ["._a.obj", "a.csv"].iter().for_each(|name| folder.write(name, TRIANGLE));
    folder.write("b.obj", &obj(&cube(Vec3::ZERO, 3.0)));
    let mut terminal = showing_a_triangle(&folder);
    terminal.send("b");
    terminal.wait_for("size 3 x 3 x 3");
}

#[test]
fn a_chosen_clip_outlasts_a_model_that_has_none() {
    let folder = Folder::new();
    folder.write_crate("a.gltf");
    let mut document: serde_json::Value = serde_json::from_slice(&folder.read("a.gltf")).unwrap();
    // One key at 0 s, which moves a node to zero.
    let key = |kind| json!({ "count": 1, "componentType": 5126, "type": kind });
    document["accessors"].as_array_mut().unwrap().extend([key("SCALAR"), key("VEC3")]);
    let channel = json!({ "sampler": 0, "target": { "node": 1, "path": "translation" } });
    let clip =
        |name| json!({ "name": name, "samplers": [{ "input": 2, "output": 3 }], "channels": [channel] });
    document["animations"] = json!([clip("Walk"), clip("Run")]);
    folder.write("a.gltf", &document.to_string());
    folder.write("b.obj", TRIANGLE);

    let mut terminal = Terminal::open(&folder, "--terminal a.gltf --set animation=Run", &[]);
    for size in ["size 8 x 2 x 2", "size 2 x 2 x 0"] {
        terminal.wait_for(size);
        terminal.send("n");
    }
    terminal.wait_for("size 8 x 2 x 2");
    terminal.send("]");
    terminal.wait_for("animation: Run");
}

#[test]
fn a_still_model_has_its_own_tools_first_and_no_clock() {
    let folder = Folder::new();
    let mut terminal = showing_a_triangle(&folder);
    terminal.send(" \t");
    terminal.wait_for("[ ] choose");
    let text = terminal.screen().contents();
    let places = [" dimensions ", " channel ", " view ", " flat ", " depth-test ", " inspect "];
    assert!(places.map(|name| text.find(name).unwrap()).is_sorted() && !text.contains("paused"), "{text}");
}
