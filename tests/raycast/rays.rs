//! Distances and pictures against geometry.

use super::*;

/// The ray of a column, as the manual defines it.
fn ray(x: usize, degrees: f32) -> Vec2 {
    let side = (2.0 * x as f32 + 1.0 - WIDTH as f32) / HEIGHT as f32 * 0.75 * 33f32.to_radians().tan();
    Vec2::from_angle(degrees.to_radians()).rotate(Vec2::new(1.0, side))
}

#[test]
fn rays_along_the_axes_and_the_grid_lines_find_their_walls() {
    let mut scene = scene(ROOM);
    for (direction, want) in [(0, 5.0), (90, 3.0), (180, 2.0), (270, 4.0)] {
        set(&mut scene, &format!("x=3 y=5 direction={direction}"));
        assert_near(distance_ahead(&shoot(&mut scene, &Shot::default(), (33, 25))), want);
    }
}

#[test]
fn every_pixel_has_the_depth_of_its_wall_floor_or_ceiling() {
    let frame = picture(&mut scene(ROOM), "direction=30");
    for (x, y) in (0..WIDTH).flat_map(|x| (0..HEIGHT).map(move |y| (x, y))) {
        let wall = 3.5 / ray(x, 30.0).abs().max_element();
        let plane = 0.5 * FOCAL / (y as f32 + 0.5 - HEIGHT as f32 / 2.0).abs();
        assert_near(distance(&frame, x, y), wall.min(plane));
    }
}

#[test]
fn distances_to_a_diagonal_match_its_line() {
    let mut scene =
        scene("/ = wall corner=se\n#######\n#E..../\n#..../#\n#.../##\n#../###\n#./####\n#/#####");
    let frame = picture(&mut scene, "x=2.5 y=2.25 direction=40");
    for x in 0..WIDTH {
        // The facade is the line x + y = 8.
        assert_near(distance(&frame, x, HEIGHT / 2), (8.0 - 4.75) / ray(x, 40.0).element_sum());
    }
}

#[test]
fn a_tower_shows_over_a_roof() {
    let frame =
        picture(&mut scene("ceiling = sky\nT = wall height=4\no = wall height=0.25\nE.o.#.....T"), "");
    let at = |height: f32, away: f32| {
        distance(&frame, WIDTH / 2, (120.0 + (0.5 - height) * FOCAL / away) as usize)
    };
    assert_near(at(0.1, 1.5), 1.5);
    assert!((at(0.25, 2.0) - 2.0).abs() < 0.05, "the top of the low wall");
    assert_near(at(0.9, 3.5), 3.5);
    assert_near(at(1.1, 3.5), 9.5);
    assert_near(at(3.9, 9.5), 9.5);
    assert_eq!(at(4.1, 9.5), f32::INFINITY);
}

#[test]
fn pictures_read_the_right_way_round_on_every_face() {
    let mut scene = scene("A = wall halves.xpm\n.....\n.....\nE.A..\n.....\n.....");
    for (x, y, direction) in [(0.5, 2.5, 0), (2.5, 0.5, 90), (4.5, 2.5, 180), (2.5, 4.5, 270)] {
        let frame = picture(&mut scene, &format!("x={x} y={y} direction={direction}"));
        let channels = [(130, 100), (190, 100), (160, 200)].map(|(x, y)| strongest_channel(&frame, x, y));
        assert_eq!(channels, [0, 2, 1], "facing {direction}");
    }
}

#[test]
fn few_rays_show_as_columns() {
    let frame = picture(&mut scene(ROOM), "direction=20 rays=4");
    let mut distances: Vec<f32> = (0..WIDTH).map(|x| distance(&frame, x, HEIGHT / 2)).collect();
    distances.dedup();
    assert_eq!(distances.len(), 4);
}

#[test]
fn fisheye_bows_a_flat_wall_but_keeps_its_depth() {
    let wall_height =
        |frame: &Frame, x| (0..HEIGHT).filter(|&y| (distance(frame, x, y) - 3.5).abs() < 1e-3).count();
    let [straight, bowed] = ["", "fisheye=on"].map(|settings| picture(&mut scene(ROOM), settings));
    assert_eq!([0, WIDTH / 2].map(|x| wall_height(&straight, x)), [82, 82]);
    assert_eq!([0, WIDTH / 2].map(|x| wall_height(&bowed, x)), [70, 82]);
}

#[test]
fn the_distance_does_not_shimmer() {
    let row = format!("{}\n", ".".repeat(60));
    let walls = "2".repeat(60);
    let mut scene = scene(&format!("visibility = 10000\nfloor = marble\n{walls}\n{row}E{row}{row}{walls}"));
    let [before, after] = ["x=0.5", "x=0.53"].map(|settings| picture(&mut scene, settings));
    let far = (0..WIDTH * HEIGHT).filter(|&index| (0.02..0.125).contains(&before.depths()[index]));
    let change = |index: usize| {
        let [a, b] = [&before, &after].map(|frame| Colour(frame.colours()[index]).rgb());
        (a - b).abs().max_element()
    };
    let (mean, most) = (far.clone().map(change).sum::<f32>() / far.clone().count() as f32, far.count());
    assert!(most > 1000 && mean < 0.01, "{most} far pixels changed by {mean}");
}

#[test]
fn sprites_have_holes_and_hide_behind_walls() {
    let frame = picture(&mut scene("t = thing tree size=1\n......\nE..t.#\n......"), "");
    assert_near(distance(&frame, WIDTH / 2, 160), 3.0);
    assert_near(distance(&frame, WIDTH / 2 + 20, 145), 4.5);
    assert_near(distance_ahead(&picture(&mut scene("t = thing tree size=1\nE.#t.#"), "")), 1.5);
}

#[test]
fn a_thing_keeps_its_pictures_proportions() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.txt");
    std::fs::write(&path, "t = thing thing.png size=0.5\n.....\nE.t..\n.....").unwrap();
    for (size, want) in [((8, 32), [18, 72]), ((32, 16), [72, 36])] {
        let red = image::RgbImage::from_pixel(size.0, size.1, image::Rgb([255, 0, 0]));
        red.save(folder.path().join("thing.png")).unwrap();
        let frame = picture(
            &mut Raycaster::new(load_level(&path, &Progress::default()).unwrap().value, 0),
            "fov=58.11",
        );
        let is_thing = |x, y| distance(&frame, x, y) == 2.0;
        // It stands on the floor, which is at row 192 there.
        let width = (0..WIDTH).filter(|&x| is_thing(x, 191)).count();
        assert_eq!([width, (0..HEIGHT).filter(|&y| is_thing(160, y)).count()], want);
    }
}

#[test]
fn clear_texels_of_a_wall_show_what_is_behind() {
    let level = "F = wall cut-out.xpm\nR = wall ff0000\n....R\nE.F.R\n....R";
    let mut fenced = scene(level);
    let (frame, open) = (picture(&mut fenced, ""), picture(&mut scene(&level.replace(".F.", "...")), ""));
    let (solid, hole) = ((160, 108), (230, 130));
    assert_eq!(strongest_channel(&frame, solid.0, solid.1), 1);
    assert_eq!(colour(&frame, hole.0, hole.1), colour(&open, hole.0, hole.1));
    for mode in
        [zview::frame::DrawMode::Shaded, zview::frame::DrawMode::Normals, zview::frame::DrawMode::Wireframe]
    {
        let frame = shoot(&mut fenced, &Shot { mode, ..Shot::default() }, (WIDTH, HEIGHT));
        assert_near(distance(&frame, solid.0, solid.1), 1.5);
        assert_near(distance(&frame, hole.0, hole.1), 3.5);
    }
    fenced.update(&walking(0.0, 1.0), 3.0);
    assert!(fenced.player().position.x < 2.0, "it still stops the player");
}

#[test]
fn of_many_walls_with_holes_the_nearest_is_in_front() {
    let frame = picture(&mut scene(&format!("F = wall cut-out.xpm\nE{}", ".F".repeat(100))), "");
    assert_near(distance(&frame, 160, 118), 1.5);
}
