//! Mazes and cities.

use std::collections::HashSet;

use zview::glam::IVec2;
use zview::raycast::Level;

use super::*;

fn reachable_cells(level: &Level) -> HashSet<IVec2> {
    let (mut reached, mut edge) = (HashSet::new(), vec![level.start().position.as_ivec2()]);
    while let Some(cell) = edge.pop() {
        if level.is_floor(cell.as_vec2() + 0.5) && reached.insert(cell) {
            edge.extend([IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|way| cell + way));
        }
    }
    reached
}

#[test]
fn a_maze_joins_all_its_rooms_with_no_loop() {
    for (rooms, seed) in [(1, 0), (2, 1), (7, 2), (40, 3)] {
        let maze = Level::maze(rooms, seed);
        assert_eq!(maze.size(), IVec2::splat(2 * rooms as i32 + 1));
        // A tree has one passage fewer than it has rooms.
        assert_eq!(reachable_cells(&maze).len() as u32, 2 * rooms * rooms - 1);
    }
}

#[test]
fn the_seed_decides_the_maze_and_the_city() {
    for make in [|seed| Level::maze(9, seed), Level::city] {
        let [first, again, other] = [5, 5, 6].map(|seed| reachable_cells(&make(seed)));
        assert!(first == again && first != other);
    }
}

#[test]
fn the_maze_setting_swaps_the_level_and_back() {
    let mut scene = scene(ROOM);
    let room = picture(&mut scene, "");
    set(&mut scene, "maze=4");
    assert_eq!(scene.player().position, Vec2::splat(1.5));
    assert_eq!(picture(&mut scene, "maze=0").colours(), room.colours());
}

#[test]
fn both_scenes_start_with_room_to_move() {
    for make in [Raycaster::built_in, Raycaster::city] {
        for way in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
            let mut scene = make(0);
            let start = scene.player().position;
            scene.update(&walking(way.x, way.y), 0.3);
            assert!(scene.player().position.distance(start) > 0.7);
        }
    }
}
