//! What `render`, `bench` and `info` write.

use crate::support::*;

#[test]
fn the_donut_s_text_is_its_grid_without_the_margin_and_with_each_cell_twice() {
    let folder = Folder::new();
    folder.run("render donut --set major=10 --set minor=3 --set tilt=0 --set spin=0 -o donut.txt");
    let text = String::from_utf8(folder.read("donut.txt")).unwrap();
    assert_eq!(text.lines().map(str::len).collect::<Vec<_>>(), [52; 26]);
    // Face on, the middle row crosses the tube twice, from 7 to 13 cells out.
    let middle: String =
        text.lines().nth(13).unwrap().chars().step_by(2).map(|c| if c == ' ' { ' ' } else { 'o' }).collect();
    assert_eq!(middle, "ooooooo             oooooo");
}

#[test]
fn depth_is_the_distance_along_the_view_axis_with_the_bottom_row_first() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    for projection in ["off", "on"] {
        folder.run(&format!("render a.obj --size 4x4 --eye 0,0,4 --target 0,0,0 --msaa 1 --set parallel={projection} --depth a.pfm"));
        let file = folder.read("a.pfm");
        let distances = file.strip_prefix(b"Pf\n4 4\n-1.0\n").unwrap().as_chunks().0;
        let at = |x: usize, y: usize| f32::from_le_bytes(distances[4 * y + x]);
        assert!((at(2, 2) - 4.0).abs() < 1e-4 && at(2, 1) == f32::INFINITY && at(1, 2) == f32::INFINITY);
    }
}

#[test]
fn depth_is_at_pixel_centres_and_asking_for_it_leaves_the_picture_alone() {
    for command in ["render cube", "render viewer --frames 2 --range 1", "bench pyramids --frames 3"] {
        let files = |options: &str| {
            let folder = Folder::new();
            folder.run(&format!("{command} --size 80x60 {options}"));
            folder.names().iter().map(|name| folder.read(name)).collect::<Vec<_>>()
        };
        let both = files("--depth a.pfm -o b.png");
        assert!(both[..1] == files("--depth a.pfm --msaa 1"), "{command}");
        assert!(both[..1] == files("--depth a.pfm"), "{command}");
        assert!(both[1..] == files("-o b.png"), "{command}");
    }
}

#[test]
fn a_model_is_framed_alike_whatever_its_size_or_place() {
    let folder = Folder::new();
    let picture = |scale: f64, offset: f64| {
        let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 1.0]]
            .map(|corner| corner.map(|v| v * scale + offset));
        folder.write("a.obj", &(corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat() + "f 1 2 3\n"));
        folder.picture("a.obj --size 160x120 --background none")
    };
    let usual = picture(1.0, 0.0);
    assert!(usual.pixels().filter(|pixel| pixel[3] == 255).count() > 1000);
    for (scale, offset) in [(1e-7, 0.0), (1e9, 0.0), (1.0, 5e6)] {
        assert!(
            difference(&picture(scale, offset), &usual) < 0.01,
            "scaled by {scale} and moved by {offset}"
        );
    }
}

#[test]
fn a_texture_can_be_supplied_for_a_bare_mesh() {
    let folder = Folder::new();
    folder.write("a.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    image::RgbImage::from_pixel(2, 2, image::Rgb([0, 200, 0])).save(folder.path("green.png")).unwrap();
    let [red, green, ..] = folder.picture("a.obj --size 21x21 --texture green.png")[(10, 10)].0;
    assert!(red == 0 && green > 100);
}

#[test]
fn pixel_scale_enlarges_a_smaller_picture() {
    let folder = Folder::new();
    let (small, large) =
        (folder.picture("cube --size 40x30"), folder.picture("cube --size 120x90 --pixel-scale 3"));
    assert!(large.enumerate_pixels().all(|(x, y, pixel)| *pixel == small[(x / 3, y / 3)]));
}

#[test]
fn the_same_arguments_give_the_same_picture_and_another_seed_another() {
    let folder = Folder::new();
    let donut = |seed: u32| folder.picture(&format!("donut --size 300x300 --time 2 --seed {seed}"));
    assert!(donut(5) == donut(5) && donut(5) != donut(6));
}

#[test]
fn any_scene_can_be_text_or_a_jpeg() {
    let folder = Folder::new();
    folder.run("render cube --size 60x20 -o a.txt");
    let text = String::from_utf8(folder.read("a.txt")).unwrap();
    assert_eq!(text.lines().map(str::len).collect::<Vec<_>>(), [60; 20]);
    assert!(text.starts_with("   ") && text.lines().nth(10).unwrap().trim().len() > 10);
    assert_eq!(folder.run("render cube --size 61x20 --view split --format txt -o -").len(), 62 * 20);
    folder.run("render cube --size 60x20 -o a.JPG");
    assert_eq!(image::guess_format(&folder.read("a.JPG")).unwrap(), image::ImageFormat::Jpeg);
}

#[test]
fn bench_turns_the_eye_counter_clockwise_and_saves_its_last_frame() {
    let folder = Folder::new();
    let report =
        folder.run("bench viewer --size 99x77 --frames 4 --eye 0,1,6 --target 0,0,0 --json -o last.png");
    assert!(
        serde_json::from_slice::<serde_json::Value>(&report).unwrap()["median_ms"].as_f64().unwrap() > 0.0
    );
    assert!(
        difference(
            &open(&folder.path("last.png")),
            &folder.picture("viewer --size 99x77 --time 0.05 --eye -6,1,0 --target 0,0,0")
        ) < 0.002
    );
}

#[test]
fn bench_moves_time_on_by_a_sixtieth_a_frame_and_updates_the_scene() {
    let folder = Folder::new();
    folder.run("bench cube --size 99x77 --frames 4 --time 1 --set speed=180 --eye 0,1,6 -o last.png");
    let due = folder.picture("cube --size 99x77 --time 1.05 --set speed=180 --eye -6,1,0");
    assert!(difference(&open(&folder.path("last.png")), &due) < 0.002);

    // Only updates open the door that the player stands at.
    folder.write("a.txt", "######\n#ED..#\n######\n");
    let ahead = |command: &str| folder.distances(&format!("{command} a.txt --size 9x9")).at(4, 4);
    assert!(ahead("render") < 1.5 && ahead("bench --frames 360") > 3.0);
}

#[test]
fn info_counts_and_measures() {
    let folder = Folder::new();
    folder.write("a.obj", &format!("{TRIANGLE}l 1 2\n"));
    let info: serde_json::Value = serde_json::from_slice(&folder.run("info a.obj --json")).unwrap();
    assert_eq!(
        ["triangles", "lines", "points", "area"].map(|key| info[key].as_f64().unwrap()),
        [1.0, 1.0, 0.0, 2.0]
    );
    assert_eq!(info["bounds"]["max"], serde_json::json!([2.0, 2.0, 0.0]));
}

#[test]
fn the_man_page_and_completions_know_the_options() {
    for command in ["manual", "completions bash", "completions zsh", "completions fish"] {
        let text = String::from_utf8(Folder::new().run(command)).unwrap();
        assert!(text.contains("turntable") && text.contains("msaa"), "{command}");
    }
}

#[test]
fn every_view_has_its_own_text() {
    let folder = Folder::new();
    for scene in ["donut", "raycaster"] {
        let text = |view: &&str| folder.run(&format!("render {scene} --view {view} --format txt -o -"));
        assert_eq!(VIEWS[..6].iter().map(text).collect::<std::collections::HashSet<_>>().len(), 6, "{scene}");
    }
}

#[test]
fn files_typed_in_other_ways_give_the_same_picture() {
    let folder = Folder::new();
    let picture = |name: &str, text: &str| {
        folder.write(name, text);
        decode(&folder.command(&format!("render {name} --size 96x64 -o -")).output().unwrap().stdout)
    };
    let grid = "11111\n1E0D1\n11111\n";
    assert!(picture("a.txt", grid) == picture("a.txt", "1 1 1 1 1\n1 E 0 D 1\n1 1 1 1 1\n"));
    assert!(
        picture("a.cub", &format!("F 200,9,9\n{grid}"))
            == picture("a.cub", &format!("F 200,9,9 # red\n{grid}"))
    );
    let roof = |last: &str| format!("s 1\nv -1 0 0\nv 0 .4 1\nv 0 .4 -1\nv 1 0 0\nf 1 2 3\nf {last}\n");
    assert!(difference(&picture("a.obj", &roof("2 4 3")), &picture("a.obj", &roof("3 4 2"))) < 0.002);
    let painted = format!("mtllib a.mtl\nusemtl a\n{TRIANGLE}");
    let [solid, clear] = ["1", "0"].map(|alpha| {
        folder.write("a.mtl", &format!("newmtl a\nd {alpha}\n"));
        picture("a.obj", &painted)
    });
    assert!(solid == clear);
}
