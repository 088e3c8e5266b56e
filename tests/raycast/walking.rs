//! The player, doors and the map.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use zview::raycast::Player;

use super::*;

#[test]
fn each_key_moves_the_way_it_should() {
    for (input, way) in [
        (walking(0.0, 1.0), Vec2::NEG_Y),
        (walking(0.0, -1.0), Vec2::Y),
        (walking(-1.0, 0.0), Vec2::NEG_X),
        (walking(1.0, 0.0), Vec2::X),
    ] {
        let mut scene = scene(&ROOM.replace('E', "N"));
        scene.update(&input, 0.2);
        assert_near((scene.player().position - 4.5).normalize().dot(way), 1.0);
    }
}

#[test]
fn diagonals_are_no_faster_and_running_is() {
    let covered = |input: Input| {
        let mut scene = scene(ROOM);
        scene.update(&input, 0.3);
        (scene.player().position - 4.5).length()
    };
    assert_near(covered(walking(1.0, 1.0)), covered(walking(0.0, 1.0)));
    assert!(covered(Input { run: true, ..walking(0.0, 1.0) }) > 1.5 * covered(walking(0.0, 1.0)));
}

#[test]
fn looking_right_and_up_turns_clockwise_and_lowers_the_horizon() {
    let mut scene = scene(ROOM);
    scene.update(&Input { look: Vec2::ONE, ..Input::default() }, 0.2);
    assert!((10.0..45.0).contains(&scene.player().direction));
    let frame = picture(&mut scene, "");
    assert!(distance(&frame, 160, 0) < distance(&frame, 160, HEIGHT - 1));
}

#[test]
fn a_long_step_stops_at_a_wall_or_an_open_edge() {
    for level in ["E..#....", "E.."] {
        let mut scene = scene(level);
        scene.update(&Input { run: true, ..walking(0.0, 1.0) }, 60.0);
        assert_near(scene.player().position.x, 3.0 - Player::RADIUS);
    }
}

#[test]
fn the_player_slides_along_walls_and_diagonals() {
    let mut room = scene(ROOM);
    set(&mut room, "direction=10");
    room.update(&walking(0.0, 1.0), 30.0);
    assert!(room.player().position.abs_diff_eq(Vec2::splat(8.0 - Player::RADIUS), 0.01));

    let mut ramp = scene("/ = wall corner=se\n......\n.../##\nE./###");
    ramp.update(&walking(0.0, 1.0), 1.2);
    let position = ramp.player().position;
    assert!(position.y < 2.2, "{position}");
    assert_near((5.0 - position.element_sum()) / 2f32.sqrt(), Player::RADIUS);
}

#[test]
fn the_player_cannot_pass_between_two_corners() {
    let mut scene = scene("E#\n#.");
    set(&mut scene, "direction=45");
    scene.update(&walking(0.0, 1.0), 5.0);
    assert!(scene.player().position.max_element() < 1.0);
}

#[test]
fn random_walks_never_enter_a_wall() {
    let file = load_level(&sample("everything.txt"), &Progress::default()).unwrap().value;
    for seed in 0..20 {
        let (mut level, mut rng) = (file.level.clone(), Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut player = level.start();
        for _ in 0..400 {
            level.slide_doors(player.position, 0.1);
            player.walk(&level, Vec2::from_angle(rng.random_range(0.0..6.3)) * rng.random_range(0.0..2.0));
            for way in (0..16).map(|step| Vec2::from_angle(step as f32 * 0.4)) {
                let edge = player.position + way * (Player::RADIUS - 0.01);
                assert!(level.is_floor(edge), "seed {seed} reached {}", player.position);
            }
        }
    }
}

#[test]
fn a_door_blocks_then_lets_through_then_closes() {
    let mut level = load("level.txt", "D = door\n########\n#E.D...#\n########").unwrap().value.level;
    let mut player = level.start();
    player.walk(&level, Vec2::X * 4.0);
    assert!(player.position.x < 3.3);
    assert_near(level.distance(level.start().position, Vec2::X).unwrap(), 1.96);

    level.slide_doors(player.position, 0.1);
    assert!(level.doors_are_moving());
    level.slide_doors(player.position, 1.0);
    assert_near(level.distance(level.start().position, Vec2::X).unwrap(), 5.5);
    player.walk(&level, Vec2::X * 4.0);
    assert_near(player.position.x, 7.0 - Player::RADIUS);

    level.slide_doors(player.position, 1.0);
    assert_near(level.distance(level.start().position, Vec2::X).unwrap(), 1.96);
}

#[test]
fn a_click_on_the_map_moves_the_player_but_never_into_a_wall() {
    let text = "#######\n#E.#..#\n#.###.#\n#.....#\n#######";
    let (mut scene, level) = (scene(text), load("level.txt", text).unwrap().value.level);
    let size = Vec2::new(640.0, 480.0);
    assert!(!scene.click(Vec2::new(600.0, 30.0), size), "the map is off");
    set(&mut scene, "map=on");
    assert!(!scene.click(size / 2.0, size));
    let mut cells = std::collections::HashSet::new();
    for pixel in (400..640).flat_map(|x| (0..60).map(move |y| Vec2::new(x as f32, 3.0 * y as f32))) {
        scene.click(pixel, size);
        assert!(level.is_floor(scene.player().position));
        cells.insert(scene.player().position.as_ivec2());
    }
    assert_eq!(cells.len(), 11);
}

#[test]
fn a_reload_keeps_the_player_unless_a_wall_came() {
    let mut scene = scene(ROOM);
    set(&mut scene, "x=1.5 y=1.5");
    scene.replace_level(load("level.txt", "####\n#.E#\n####").unwrap().value);
    assert_eq!(scene.player().position, Vec2::splat(1.5));
    scene.replace_level(load("level.txt", "####\n##E#\n####").unwrap().value);
    assert_eq!(scene.player().position, Vec2::new(2.5, 1.5));
}
