//! The `.cub` format.

use super::*;

const SMALL: &str = include_str!("levels/small.cub");

#[test]
fn textures_colours_and_the_grid_are_read() {
    let mut scene = scene_of("small.cub", SMALL);
    let frame = picture(&mut scene, "");
    assert_eq!(scene.player().position, Vec2::new(4.5, 2.5));
    assert_near(distance_ahead(&frame), 1.5);
    let channels =
        [(140, 100), (180, 100), (160, 0), (160, 239)].map(|(x, y)| strongest_channel(&frame, x, y));
    assert_eq!(channels, [0, 2, 2, 0]);
}

#[test]
fn each_texture_is_on_the_side_that_faces_its_way() {
    let text = "NO 255,0,0\nSO 0,255,0\nWE 0,0,255\nEA 255,0,0\nF 0,0,0\nC 0,0,0\n111\n1N1\n111";
    let mut scene = scene_of("level.cub", text);
    let seen = [90, 270, 0, 180]
        .map(|way| strongest_channel(&picture(&mut scene, &format!("direction={way}")), 160, 120));
    assert_eq!(seen, [0, 1, 2, 0]);
}

#[test]
fn it_is_read_as_people_type_it() {
    let (header, grid) = SMALL.split_at(SMALL.find("  111").unwrap());
    let want = picture(&mut scene_of("small.cub", SMALL), "");
    for variant in [
        SMALL.replace('\n', " \r\n"),
        SMALL.replace("220,100,0", "   220 , 100,  0"),
        SMALL.replace("220,100,0", "220 100 0"),
        SMALL.replace("F 220", "F220"),
        SMALL.replace("220,100,0", "#DC6400").replace("0,30,225", "001ee1 # blue"),
        SMALL.replace("NO ./", "  no\t"),
        SMALL.replace("./halves", ".\\textures\\HALVES"),
        format!("R 1920 1080\n# a comment\n{SMALL}\n\n"),
        format!("{grid}\n{header}"),
        SMALL.replace("N0001", "N0001  // the start"),
        SMALL.replace("NO ./halves.xpm", "NORTH: halves.xpm cut-out.xpm 0.5"),
        SMALL.replace("F 220", "FLOOR 220").replace("C 0", "CE 0"),
    ] {
        assert!(picture(&mut scene_of("A.CUB", &variant), "").colours() == want.colours(), "{variant}");
    }
}

#[test]
fn spaces_are_outside_and_rows_may_start_with_a_letter() {
    let level = load("level.cub", "S 0 1\n11111").unwrap().value.level;
    assert_eq!([0.5, 1.5, 2.5].map(|x| level.is_floor(Vec2::new(x, 0.5))), [true, false, true]);
}

#[test]
fn missing_parts_warn_and_mistakes_are_pointed_at() {
    let loaded =
        load("level.cub", SMALL.replace("NO ./halves", "NO ./gone").replace("C 0,30,225", "")).unwrap();
    assert!(
        loaded.warnings[0].contains("line 1: texture \"./gone.xpm\" was not found"),
        "{:?}",
        loaded.warnings
    );
    assert!(loaded.warnings[1].contains("there is no C line"));
    for (from, to, want) in [
        ("220,100,0", "256,100,0", "line 6, column 3: expected a colour"),
        ("220,100,0", "220,100", "line 6, column 3: expected a colour"),
        ("1000N", "100éN", "line 11, column 4: unknown character 'é'"),
        ("1000N", "10,0N", "line 11, column 3: unknown character ','"),
        ("1000N", "100EN", "line 11, column 5: a second start"),
    ] {
        let error = load("level.cub", SMALL.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(want), "{error}");
    }
}

const HEADER: &str = "NO brick\nSO blue\nWE wood\nEA moss\nF 90,70,50\nC 120,170,220\n";
const HALL: &str = "11111\n10001\n10?01\n10001\n10N01\n11111";
const GAP: &str = "11111\n10001\n11?11\n10001\n10N01\n11111";
const EDGE: &str = "11?11\n10001\n10001\n10N01\n11111";

/// The first picture and the warnings of a map with more header `lines`, and `cell` in place of `?`.
fn drawn(lines: &str, grid: &str, cell: &str) -> (Vec<u32>, String) {
    let loaded = load("level.cub", format!("{HEADER}{lines}\n\n{}", grid.replace('?', cell))).unwrap();
    (picture(&mut Raycaster::new(loaded.value, 0), "").colours().to_vec(), loaded.warnings.join("\n"))
}

#[test]
fn a_games_own_characters_are_guessed_and_named() {
    let thing = "S cut-out.xpm";
    for (grid, lines, cell, plain_lines, plain_cell, guess) in [
        (HALL, "", "X", "", "0", "'X' as floor"),
        (HALL, "", "C", "", "0", "'C' as floor"),
        (EDGE, "", "7", "", "1", "'7' as a wall"),
        (EDGE, "", "2", "", "1", "'2' as a wall"),
        (GAP, "", "-", "", "D", "'-' as a door"),
        (GAP, "DOOR halves.xpm", "2", "DO halves.xpm", "D", "'2' as a door"),
        (GAP, "K cut-out.xpm", "k", thing, "2", "'k' as a thing"),
        (HALL, "c cut-out.xpm 0.5 N 2", "c", thing, "2", "'c' as a thing"),
        (HALL, "5 cut-out.xpm", "5", thing, "2", "'5' as a thing"),
        (HALL, "S1 halves.xpm\nS2 cut-out.xpm", "3", thing, "2", "'3' as a thing"),
    ] {
        let ((got, warnings), (want, none)) =
            (drawn(lines, grid, cell), drawn(plain_lines, grid, plain_cell));
        assert!(got == want && none.is_empty(), "{guess}");
        assert!(warnings.ends_with(guess), "{warnings}");
    }
}

#[test]
fn a_numbered_wall_has_its_own_picture() {
    let loaded = load("level.cub", format!("{HEADER}WL3 halves.xpm\n{}", EDGE.replace('?', "3"))).unwrap();
    let frame = picture(&mut Raycaster::new(loaded.value, 0), "");
    assert_eq!([140, 180].map(|x| strongest_channel(&frame, x, 110)), [0, 2]);
}

#[test]
fn a_two_stays_a_thing_unless_the_map_says_otherwise() {
    assert!(drawn("", GAP, "2") == drawn("S barrel", GAP, "2"));
    assert!(drawn("S barrel", EDGE, "2").0 != drawn("", EDGE, "1").0);
}

#[test]
fn a_games_own_lines_are_skipped_by_name() {
    let want = drawn("S cut-out.xpm", HALL, "2").0;
    for (line, warning) in [
        ("S halves.xpm", "line 8: S is given again"),
        ("NO halves.xpm", "line 8: NO is given again"),
        ("S2 ./halves.xpm", "line 8: skipped the unknown \"S2\""),
        ("M1A0_WALK\thalves.xpm", "\"M1A0_WALK\""),
        ("C2 1,2,3", "\"C2\""),
        ("FLOOR 2", "\"FLOOR\""),
        ("P 1 2 3 4", "\"P\""),
        ("HUD #ffccaa", "\"HUD\""),
        ("MAP", "\"MAP\""),
        ("[level 1]", "\"[level 1]\""),
        ("FT gone.xpm", "\"gone.xpm\" was not found"),
    ] {
        let (got, warnings) = drawn(&format!("S cut-out.xpm\n{line}"), HALL, "2");
        assert!(got == want && warnings.contains(warning), "{line}: {warnings}");
    }
}

#[test]
fn pictures_of_floor_and_ceiling_win_over_colours() {
    let plain = format!("NO brick\nSO blue\nWE wood\nEA moss\nF halves.xpm\nC halves.xpm\n{HALL}");
    let want = picture(&mut scene_of("level.cub", plain.replace('?', "0")), "");
    assert!(drawn("FT halves.xpm\nCT halves.xpm", HALL, "0").0 == want.colours());
}

#[test]
fn rows_that_start_with_a_games_letter_are_kept() {
    for grid in ["AAAAA\nA000A\nA0N0A\nAAAAA", "1 1 1 1 1\nD 0 X 0 1\nA 0 N 0 1\n1 1 1 1 1"] {
        let level = load("level.cub", format!("{HEADER}{grid}")).unwrap().value.level;
        assert_eq!((level.size().to_array(), level.start().position), ([5, 4], Vec2::splat(2.5)), "{grid}");
    }
}

#[test]
fn the_start_is_the_letter_that_occurs_once() {
    for grid in ["11111\n1EEN1\n11111", "11111\n100P1\n11111"] {
        let start = load("level.cub", grid).unwrap().value.level.start();
        assert_eq!((start.position, start.forward().round()), (Vec2::new(3.5, 1.5), Vec2::NEG_Y));
    }
}

#[test]
fn black_is_see_through_only_around_things() {
    assert!(drawn("S on-black.xpm", HALL, "2") == drawn("S cut-out.xpm", HALL, "2"));
    assert!(drawn("S on-black.xpm\nDO on-black.xpm", GAP, "D") == drawn("DO on-black.xpm", GAP, "D"));
    let [black, clear] = ["on-black", "cut-out"]
        .map(|name| picture(&mut scene(&format!("t = thing {name}.xpm\nE.t")), "").colours().to_vec());
    assert!(black != clear);
}
