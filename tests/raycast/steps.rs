//! Low walls: climbing them, and their tops.

use zview::raycast::Player;

use super::*;

const LEGEND: &str = "a = wall height=0.3\nb = wall height=0.6\nc = wall height=0.9\n";

/// How far the player gets by walking east.
fn reach(level: &str) -> f32 {
    let mut scene = scene(&format!("{LEGEND}{level}"));
    scene.update(&walking(0.0, 1.0), 4.0);
    scene.player().position.x + Player::RADIUS
}

#[test]
fn stairs_are_climbed_one_step_at_a_time_while_there_is_headroom() {
    for (level, reached) in [
        ("ceiling = sky\nEabc.", 5.0),
        ("ceiling = sky\nEac.b", 2.0),
        ("ceiling = sky\nE.b.a", 2.0),
        ("Eab.", 2.0),
    ] {
        assert_near(reach(level), reached);
    }
}

#[test]
fn the_eye_rises_with_the_step_whether_it_is_walked_or_set() {
    let [mut walked, mut placed] = [0; 2].map(|_| scene(&format!("{LEGEND}ceiling = sky\nEab......")));
    walked.update(&walking(0.0, 1.0), 0.8);
    for (scene, settings) in [(&mut walked, ""), (&mut placed, "x=2.78")] {
        let frame = picture(scene, settings);
        // The lowest row that shows the floor tells how high the eye is.
        assert_near(distance(&frame, WIDTH / 2, HEIGHT - 1) * 119.5 / FOCAL, 0.5 + 0.6);
    }
}

#[test]
fn a_low_wall_has_a_picture_on_top() {
    for wall in ["halves.xpm", "00ff00 top=halves.xpm"] {
        let frame = picture(&mut scene(&format!("o = wall {wall} height=0.1\n...\n.o.\n...\n.N.")), "");
        let at = |x, away: f32| strongest_channel(&frame, x, (120.0 + 0.4 * FOCAL / away) as usize);
        assert_eq!([at(130, 2.2), at(190, 2.2), at(160, 1.6)], [0, 2, 1], "{wall}");
    }
}
