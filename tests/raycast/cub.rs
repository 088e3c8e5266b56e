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
        SMALL.replace("NO ./", "  no\t"),
        SMALL.replace("./halves", ".\\textures\\HALVES"),
        format!("R 1920 1080\n# a comment\n{SMALL}\n\n"),
        format!("{grid}\n{header}"),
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
        ("SO", "NO", "line 2, column 1: NO is given twice"),
        ("1000N", "100XN", "line 11, column 4: unknown character 'X'"),
    ] {
        let error = load("level.cub", SMALL.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(want), "{error}");
    }
}
