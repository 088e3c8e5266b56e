//! The other ways to show a level, the probe, and extreme settings.

use zview::frame::{DrawMode, Probe, Source};
use zview::scenes::{Lettering, Value};

use super::*;

fn in_mode(scene: &mut Raycaster, mode: DrawMode) -> Frame {
    shoot(scene, &Shot { mode, ..Shot::default() }, (WIDTH, HEIGHT))
}

#[test]
fn normals_are_in_view_space() {
    let mut scene = scene(&ROOM.replace('E', "S"));
    set(&mut scene, "x=7.5");
    let frame = in_mode(&mut scene, DrawMode::Normals);
    for (x, y, want) in [(160, 120, [0.0, 0.0, 1.0]), (0, 120, [1.0, 0.0, 0.0]), (200, 239, [0.0, 1.0, 0.0])]
    {
        assert!((colour(&frame, x, y).rgb() * 2.0 - 1.0).abs_diff_eq(want.into(), 0.02), "at {x}, {y}");
    }
}

#[test]
fn the_wireframe_has_a_line_between_each_two_cells() {
    let frame = in_mode(&mut scene(ROOM), DrawMode::Wireframe);
    let mut is_line: Vec<bool> = (0..WIDTH).map(|x| colour(&frame, x, HEIGHT / 2).rgb().z > 0.3).collect();
    is_line.dedup();
    // The wall is 3.5 cells away, so 2.3 cells show to either side of a cell's middle.
    assert_eq!(is_line.iter().filter(|&&line| line).count(), 4);
}

#[test]
fn flat_walls_have_one_colour_that_goes_by_side_and_distance() {
    let mut scene = scene(ROOM);
    let frame = picture(&mut scene, "textures=off");
    assert!((0..WIDTH).all(|x| colour(&frame, x, 90 + x % 60) == colour(&frame, 160, 120)));
    let [usual, side, far] = ["", "direction=90", "direction=0 x=1.5"]
        .map(|settings| colour(&picture(&mut scene, settings), 160, 120).rgb().element_sum());
    assert!(side < usual && far < usual);
}

#[test]
fn text_gets_one_hue_for_each_axis() {
    let mut scene = scene(ROOM);
    let hues = [0, 90, 180, 270].map(|direction| {
        set(&mut scene, &format!("direction={direction}"));
        strongest_channel(&shoot(&mut scene, &Shot { for_ascii: true, ..Shot::default() }, (40, 30)), 20, 15)
    });
    assert_eq!(hues, [2, 0, 2, 0]);
}

#[test]
fn the_city_can_pick_characters_by_distance_with_a_hue_for_each_direction() {
    let mut city = Raycaster::city(0);
    assert_eq!(city.lettering(), Lettering::Brightness);
    set(&mut city, "characters=distance maze=1");
    assert!(matches!(city.lettering(), Lettering::Distance(_)));
    let hues = [0, 90, 180, 270].map(|direction| {
        set(&mut city, &format!("direction={direction}"));
        colour(&shoot(&mut city, &Shot { for_ascii: true, ..Shot::default() }, (40, 30)), 20, 15).rgb()
    });
    for (index, hue) in hues.iter().enumerate() {
        assert!(hues[..index].iter().all(|other| other.distance(*hue) > 0.3), "{hues:?}");
    }
}

#[test]
fn the_probe_sees_every_fragment_in_order() {
    let mut scene = scene("b = thing barrel size=1\nceiling = sky\nE.b#b");
    let mut canvas = Canvas::new(WIDTH, HEIGHT);
    canvas.frame.probe = Some(Probe::new(WIDTH, HEIGHT, Some((160, 120))));
    scene.draw(&mut canvas, &Shot::default());
    let probe = canvas.frame.probe.take().unwrap();
    let seen: Vec<_> = probe.fragments().iter().map(|it| (it.source, 1.0 / it.nearness, it.won)).collect();
    let [wall, sprite] = ["wall", "sprite"].map(Source::Ray);
    assert_eq!(seen, [(wall, 2.5, true), (sprite, 2.0, true), (sprite, 4.0, false)]);
    let counts: Vec<u32> = probe.counts().collect();
    assert_eq!([0, 120, 239].map(|y| counts[y * WIDTH + 160]), [0, 3, 1]);
}

#[test]
fn the_picture_does_not_depend_on_the_threads() {
    for make in [Raycaster::built_in, Raycaster::city] {
        let [one, many] = [1, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| shoot(&mut make(1), &Shot::default(), (701, 203)))
        });
        assert!(one.colours() == many.colours() && one.depths() == many.depths());
    }
}

#[test]
fn every_setting_draws_every_pixel_at_both_ends_of_its_range() {
    for mut scene in [Raycaster::built_in(0), Raycaster::city(0)] {
        let ends =
            scene.settings().into_iter().filter(|setting| setting.name != "maze").flat_map(|setting| {
                let ends = match setting.value {
                    Value::Number(_, range) => [range.start(), range.end()].map(ToString::to_string),
                    Value::Whole(_, range, _) => [range.start(), range.end()].map(ToString::to_string),
                    Value::Choice(choice) => {
                        [choice.names()[0], choice.names().last().unwrap()].map(String::from)
                    }
                    _ => ["off", "on"].map(String::from),
                };
                ends.map(|end| format!("{}={end}", setting.name))
            });
        for settings in ["map=on".into()].into_iter().chain(ends).collect::<Vec<String>>() {
            set(&mut scene, &settings);
            for mode in [DrawMode::Shaded, DrawMode::Wireframe, DrawMode::Normals] {
                for (width, height) in [(1, 1), (3, 90), (97, 61)] {
                    let (mut canvas, shot) = (Canvas::new(width, height), Shot { mode, ..Shot::default() });
                    scene.draw(&mut canvas, &shot);
                    scene.overlay(&mut canvas, &shot);
                    assert!(canvas.frame.colours().iter().all(|colour| colour >> 24 == 255), "{settings}");
                    assert!(
                        canvas.frame.depths().iter().all(|depth| (0.0..1e6).contains(depth)),
                        "{settings}"
                    );
                }
            }
        }
    }
}
