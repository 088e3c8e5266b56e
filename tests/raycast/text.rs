//! Our own level format.

use zview::glam::IVec2;

use super::*;

fn error(text: &str) -> String {
    load("level.txt", text).unwrap_err().to_string()
}

#[test]
fn a_stored_level_with_every_feature_still_opens() {
    let loaded = load_level(&sample("everything.txt"), &Progress::default()).unwrap();
    assert_eq!((loaded.warnings.len(), loaded.files.len()), (0, 3));
    let level = &loaded.value.level;
    assert_eq!((level.size(), level.start().position), (IVec2::new(12, 6), Vec2::new(1.5, 2.5)));
    let corners = [(1.2, 1.2), (10.8, 1.2), (1.2, 3.8), (10.8, 3.8)].map(Vec2::from);
    for corner in corners {
        assert!(!level.is_floor(corner) && level.is_floor(2.0 * corner.floor() + 1.0 - corner), "{corner}");
    }
    let frame = picture(&mut Raycaster::new(loaded.value, 0), "");
    assert_near(distance_ahead(&frame), 5.5);
    assert_eq!([150, 170].map(|x| strongest_channel(&frame, x, 110)), [0, 2]);
    assert_near(distance(&frame, 160, 10), 9.5);
    assert_near(distance(&frame, 160, 155), 3.5);
}

#[test]
fn the_way_that_it_was_saved_makes_no_difference() {
    let plain = "B = wall brick height=1.5\n####\n#E.B\n#. ##\n#####\n";
    let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        format!("\u{feff}{plain}"),
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace('\n', "  \t\n"),
        format!("\n\n{}\n \n\x1a", plain.replace("5\n", "5\n\n")),
        format!("  {}", plain.replace('\n', "\n  ")),
        plain.replace('\n', "\n\t"),
        plain.replace('\n', " ; a comment\n; and another\n"),
        plain.replace("B = wall brick height=1.5", "B=WALL  \"Brick\" Height = 1,5"),
        plain.replace(' ', "\u{a0}"),
    ];
    let want = picture(&mut scene(plain), "x=1.5 y=1.5 direction=30");
    for variant in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        let got = picture(&mut scene_of("level.txt", &variant), "x=1.5 y=1.5 direction=30");
        assert!(got.colours() == want.colours(), "{:?}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn start_letters_face_the_compass() {
    let directions = ["N", "S", "E", "W"].map(|letter| scene(letter).player().forward().round());
    assert_eq!(directions, [Vec2::NEG_Y, Vec2::Y, Vec2::X, Vec2::NEG_X]);
}

#[test]
fn an_open_edge_shows_sky() {
    let frame = picture(&mut scene("####\n#E.\n####"), "");
    assert_eq!((distance_ahead(&frame), strongest_channel(&frame, 160, 120)), (f32::INFINITY, 2));
}

#[test]
fn mistakes_are_pointed_at() {
    for (text, want) in [
        ("\n  ###\n  #.#", "line 2, column 3: the grid has no start"),
        ("#E#\n#.W", "line 2, column 3: a second start, after the one on line 1"),
        ("é = wall\n#Eé?", "line 2, column 4: unknown character '?'"),
        ("E\x1b[2J", "line 1, column 2: unknown character '\\u{1b}'"),
        ("#E#\n\n###", "line 3, column 1: the grid goes on after the blank line 2"),
        ("#E#=#", "line 1, column 4: expected one character"),
        ("B = wal\nE", "line 1, column 5: expected one of wall, door"),
        ("B = wall brik\nE", "line 1, column 10: no picture is called \"brik\""),
        ("B = wall height=nan\nE", "line 1, column 17: expected a number from 0.01 to 64"),
        ("B = wall brick 2\nE", "line 1, column 16: one word too many"),
        ("B = wall \"a b\nE", "line 1, column 10: this quote is never closed"),
        ("B = wall\nB = door\nE", "line 2, column 1: 'B' is defined twice"),
        ("E = wall\nE", "line 1, column 1: E marks the start"),
        ("k = key\nE", "line 1, column 8: expected a key's name"),
        ("G = door key=\nE", "line 1, column 14: expected a key's name"),
        ("t = treasure on=o\no = wall\nE", "line 1, column 17: expected the character of a wall or floor"),
        ("sky = night", "there is no grid"),
        ("", "the file is empty"),
    ] {
        assert!(error(text).contains(&format!("level.txt: {want}")), "{}", error(text));
    }
}

#[test]
fn what_a_later_version_may_add_and_missing_files_only_warn() {
    let loaded = load("level.txt", "music = on\nB = wall gone.png glow=2\nM = model gone.obj\nEMB").unwrap();
    assert_eq!((loaded.warnings.len(), loaded.missing.len()), (4, 2), "{:?}", loaded.warnings);
    assert_eq!(loaded.value.level.distance(Vec2::splat(0.5), Vec2::X), Some(1.5));
}

#[test]
fn the_largest_level_loads_and_a_larger_one_is_refused() {
    let row = format!("{}#\n", ".".repeat(4095));
    let largest = format!("E{}", &row.repeat(4096)[1..]);
    let mut scene = scene(&largest);
    set(&mut scene, "x=0.5 y=2000.5 map=on");
    let mut canvas = Canvas::new(101, 101);
    scene.draw(&mut canvas, &Shot::default());
    scene.overlay(&mut canvas, &Shot::default());
    assert_near(distance_ahead(&canvas.frame), 4094.5);
    assert!(error(&format!("E{row}")).contains("line 1, column 4097: the grid has over 4096 columns"));
    assert!(error(&".\n".repeat(4097)).contains("line 4097, column 1: the grid has over 4096 rows"));
}

#[test]
fn each_limit_can_be_reached_and_is_named_beyond() {
    let lines = |count: u32, kind: fn(u32) -> String| {
        let line = |index| format!("{} = {}\n", char::from_u32(0x4e00 + index).unwrap(), kind(index));
        (0..count).map(line).collect::<String>() + "#ED"
    };
    let cells = |count: u32, kind: &str| {
        let rows = vec![b't'; count as usize]
            .chunks(256)
            .map(|row| "t".repeat(row.len()) + "\n")
            .collect::<String>();
        format!("t = {kind}\n{rows}E")
    };
    let holds = |level: &dyn Fn(u32) -> String, limit: u32, message: &str| {
        load("level.txt", level(limit)).unwrap();
        assert!(error(&level(limit + 1)).contains(message), "{message}");
    };
    holds(&|count| lines(count, |index| format!("wall {index:06x}")), 128, "at most 128 pictures");
    holds(&|count| lines(count, |_| "floor".into()), 1024, "at most 1024 lines");
    holds(&|count| cells(count, "thing"), 65_536, "at most 65536 things");
    holds(&|count| cells(count, "model cube"), 4096, "4096 models");
    holds(&|count| format!("#\nE\n{}", "# ".repeat(count as usize)), 4096, "over 4096 columns");
}
