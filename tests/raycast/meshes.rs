//! Triangles among the rays.

use zview::glam::Vec3;
use zview::raycast::Eye;

use super::*;

#[test]
fn a_mesh_is_half_hidden_by_a_wall() {
    // The eye looks along the wall's edge, at the middle of the cube.
    let level = "C = model cube size=0.8\n######\n...#.C\nE.....\n......";
    let mut scene = scene(level);
    let frame = picture(&mut scene, "x=0.5 y=3.167 direction=-18.43");
    let [left, right] = [WIDTH / 2 - 6, WIDTH / 2 + 12].map(|x| distance(&frame, x, HEIGHT / 2));
    assert!((2.4..3.7).contains(&left) && (4.5..5.0).contains(&right), "{left} and {right}");

    let shot = Shot { depth_test: false, ..Shot::default() };
    assert!(distance(&shoot(&mut scene, &shot, (WIDTH, HEIGHT)), WIDTH / 2 - 6, HEIGHT / 2) > 4.5);
}

#[test]
fn the_matrices_put_each_pixels_depth_back_on_the_rooms_walls() {
    let level = load("level.txt", ROOM).unwrap().value.level;
    for (fov, pitch, height_scale, width) in
        [(66.0, 0.0, 1.2, 80), (120.0, 25.0, 0.5, 200), (30.0, -10.0, 2.0, 17)]
    {
        let mut eye = Eye { fov, pitch, height_scale, ..Eye::new(level.start()) };
        eye.player.direction = 205.0;
        let mut frame = Frame::new(width, 60);
        zview::raycast::draw(&mut frame, &level, &eye, Default::default());
        let clip_from_world = (eye.clip_from_view(frame.size()) * eye.view_from_world()).as_dmat4();
        let near = -f64::from(eye.clip_from_view(frame.size()).w_axis.z);
        for (x, y) in (0..width).flat_map(|x| (0..60).map(move |y| (x, y))) {
            let screen = (Vec2::new(x as f32, y as f32) + 0.5) / frame.size() * 2.0 - 1.0;
            let w = f64::from(distance(&frame, x, y));
            let clip = (screen.with_y(-screen.y).as_dvec2() * w).extend(w - near).extend(w);
            let point = (clip_from_world.inverse() * clip).truncate().as_vec3();
            let half_room = Vec3::new(3.5, 0.5, 3.5);
            assert_near(((point - Vec3::new(4.5, 0.5, 4.5)).abs() / half_room).max_element(), 1.0);
        }
    }
}

#[test]
fn a_model_from_a_file_is_not_mirrored() {
    let frame = picture(&mut scene("F = model flag.obj size=1\n###\n.F.\n...\n.N."), "");
    assert_near(distance(&frame, 110, 80), 2.0);
    assert_near(distance(&frame, 210, 80), 2.5);
}

#[test]
fn only_a_level_in_which_something_moves_is_animated() {
    assert!(!scene("C = model cube\nE.C").is_animated());
    let mut spinning = scene("C = model cube spin=30\nE.C");
    assert!(spinning.is_animated());
    let [first, second] =
        [0.0, 1.0].map(|time| shoot(&mut spinning, &Shot { time, ..Shot::default() }, (64, 48)));
    assert_ne!(first.depths(), second.depths());
}
