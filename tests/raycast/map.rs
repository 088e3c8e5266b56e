//! The large map, and dragging on it.

use super::*;

const SIZE: Vec2 = Vec2::new(800.0, 600.0);

fn with_overlay(scene: &mut Raycaster, settings: &str) -> Frame {
    set(scene, settings);
    let mut canvas = Canvas::new(SIZE.x as usize, SIZE.y as usize);
    scene.draw(&mut canvas, &Shot::default());
    scene.overlay(&mut canvas, &Shot::default());
    canvas.frame
}

#[test]
fn the_large_map_leaves_the_middle_of_the_view_in_the_left_half() {
    let mut scene = scene(&format!("C = model cube{}", ROOM.replace("E..", "E.C")));
    let (large, half) = (with_overlay(&mut scene, "map=large"), {
        set(&mut scene, "map=off");
        shoot(&mut scene, &Shot::default(), (400, 600))
    });
    let differs =
        |&(x, y): &(usize, usize)| colour(&large, x, y).rgb().distance(colour(&half, x, y).rgb()) > 0.02;
    assert!((0..400).flat_map(|x| (0..600).map(move |y| (x, y))).filter(differs).count() < 50);
}

#[test]
fn a_drag_keeps_the_player_under_the_pointer_even_on_a_map_that_scrolls() {
    let row = format!("{}\n", ".".repeat(200));
    let mut scene = scene(&format!("E{}", &row.repeat(200)[1..]));
    set(&mut scene, "map=large x=100 y=100");
    assert!(!scene.click(Vec2::new(390.0, 200.0), SIZE));
    let places = [0; 5].map(|_| {
        assert!(scene.click(Vec2::new(750.0, 100.0), SIZE));
        scene.update(&Input::default(), 0.02);
        scene.player().position
    });
    assert!(places[0].x > 110.0 && places.iter().all(|&place| place == places[0]), "{places:?}");
    let mut canvas = Canvas::new(800, 600);
    scene.overlay(&mut canvas, &Shot::default());
    assert_eq!(colour(&canvas.frame, 750, 100), Colour::WHITE);
}

#[test]
fn a_locked_door_has_the_colour_of_its_own_key() {
    let legend = "a = key a ff0000\nb = key b 0000ff\nA = door key=a\nB = door key=b\n";
    let frame = with_overlay(&mut scene(&format!("{legend}#A#B#\n.....\nb.S.a")), "map=large");
    let column = |hex| {
        let first = frame.colours().iter().position(|&pixel| pixel == Colour::hex(hex).0).unwrap();
        ((first % frame.width() - 400) as f32 / 80.0).round()
    };
    assert_eq!([0xff0000, 0x0000ff].map(column), [1.0, 3.0]);
}

#[test]
fn the_large_map_has_a_grid_and_a_legend() {
    let frame = with_overlay(&mut scene(ROOM), "map=large");
    let mut along_wall: Vec<_> = (420..780).map(|x| colour(&frame, x, 100)).collect();
    along_wall.dedup();
    assert_eq!(along_wall.len(), 9 + 8, "nine cells, and the lines between them");
    let lettered = (400..800).flat_map(|x| (520..600).map(move |y| (x, y)));
    assert!(lettered.filter(|&(x, y)| colour(&frame, x, y).rgb().min_element() > 0.7).count() > 200);
}
