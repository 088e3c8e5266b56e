//! What is said of one ray is true of the picture.

use super::*;

const HIGHLIGHT: Colour = Colour::hex(0x3cf0ff);

/// The numbers in the readout's line that starts so.
fn numbers(scene: &Raycaster, start: &str) -> Vec<f32> {
    let lines = scene.readout();
    let line = lines.iter().find(|line| line.starts_with(start)).unwrap_or_else(|| panic!("{lines:?}"));
    line.split([' ', ',', ':']).filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn the_heights_in_the_readout_are_those_in_the_picture() {
    let mut scene = Raycaster::built_in(0);
    set(&mut scene, "map=large ray=95 fov=100 height-scale=0.8 x=6.4 y=9.7 direction=270");
    let mut heights = Vec::new();
    for (settings, other) in [("fisheye=off", "Uncorrected:"), ("fisheye=on", "Corrected:")] {
        set(&mut scene, settings);
        let frame = shoot(&mut scene, &Shot::default(), (1280, 720));
        let [column, angle] = numbers(&scene, "The ray")[..] else { panic!() };
        let [rows, scale, divisor, pixels] = numbers(&scene, "Height")[..] else { panic!() };
        let (column, length) = (column as usize, numbers(&scene, "It meets")[1]);
        let depth = distance(&frame, column, 360);
        assert!((length * angle.to_radians().cos() - depth).abs() < 0.01);
        assert!((rows * scale / divisor - pixels).abs() < 1.0);

        let wall: Vec<_> = (0..720).filter(|&y| distance(&frame, column, y) == depth).collect();
        assert!((wall.len() as f32 - pixels).abs() <= 1.5, "{} rows, not {pixels}", wall.len());
        assert_eq!(wall, (0..720).filter(|&y| colour(&frame, column, y) == HIGHLIGHT).collect::<Vec<_>>());
        heights.push([pixels, numbers(&scene, other)[3]]);
    }
    assert_eq!(heights[0], [heights[1][1], heights[1][0]], "each foretells the other");
    assert!(heights[0][0] > heights[0][1] + 20.0);
}

#[test]
fn each_step_takes_the_nearer_line_and_the_last_finds_the_wall() {
    let mut scene = scene(ROOM);
    // A frame one pixel wide has only the middle ray, which rises 1 in 2.
    set(&mut scene, "ray=50 x=4.5 y=4.1 direction=26.565");
    let mut step = |step: u32| {
        set(&mut scene, &format!("ray-step={step}"));
        let frame = shoot(&mut scene, &Shot::default(), (1, 100));
        let said = ["Next line between columns", "Next line between rows", "The nearer"]
            .map(|start| numbers(&scene, start));
        (said.concat(), colour(&frame, 0, 50) == HIGHLIGHT)
    };
    assert_eq!(step(1), (vec![0.56, 2.01, 5.0, 4.0], false));
    assert_eq!(step(3), (vec![2.8, 2.01, 6.0, 5.0], false));
    assert_eq!(step(5), (vec![3.91, 4.25, 8.0, 5.0], true));
    set(&mut scene, "ray-step=6");
    let step = scene.settings().into_iter().find(|setting| setting.name == "ray-step").unwrap();
    assert_eq!(step.value.to_string(), "0", "the key goes round");
}

#[test]
fn a_ray_passes_over_low_walls_and_may_meet_nothing() {
    let mut scene = scene("o = wall height=0.2\nE.o.");
    picture(&mut scene, "ray=50");
    assert_eq!(scene.readout()[1], "It leaves the level after 4 steps");
}
