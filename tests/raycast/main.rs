//! The raycaster, its level files and its scenes, tried as a user of the library would.

#![cfg(feature = "app")]

mod cub;
mod fuzz;
mod generated;
mod map;
mod meshes;
mod one_ray;
mod rays;
mod release;
mod steps;
mod text;
mod views;
mod walking;
mod winning;
mod xpm;

use std::path::{Path, PathBuf};

use zview::glam::Vec2;
use zview::import::{Error, LevelFile, Loaded, Progress, load_level};
use zview::scenes::{Canvas, Input, Raycaster, Scene, Shot};
use zview::{Colour, Frame};

const WIDTH: usize = 320;
const HEIGHT: usize = 240;
/// The height in pixels of a wall one cell away.
const FOCAL: f32 = 1.2 * HEIGHT as f32;

const ROOM: &str = "
#########
#.......#
#.......#
#.......#
#...E...#
#.......#
#.......#
#.......#
#########";

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/raycast/levels").join(name)
}

/// Loads `content` from a file of this name, beside the samples' pictures and model.
fn load(name: &str, content: impl AsRef<[u8]>) -> Result<Loaded<LevelFile>, Error> {
    let folder = tempfile::tempdir().unwrap();
    for file in ["halves.xpm", "on-black.xpm", "cut-out.xpm", "flag.obj"] {
        std::fs::copy(sample(file), folder.path().join(file)).unwrap();
    }
    std::fs::write(folder.path().join(name), content).unwrap();
    load_level(&folder.path().join(name), &Progress::default())
}

/// The scene of a level that loads without a warning.
fn scene_of(name: &str, content: impl AsRef<[u8]>) -> Raycaster {
    let loaded = load(name, content).unwrap();
    assert_eq!(loaded.warnings, [""; 0]);
    Raycaster::new(loaded.value, 0)
}

fn scene(text: &str) -> Raycaster {
    scene_of("level.txt", text)
}

/// Applies settings such as `"x=2 fov=90"`.
fn set(scene: &mut Raycaster, settings: &str) {
    for (name, value) in settings.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
        let mut setting = scene.settings().into_iter().find(|setting| setting.name == name).unwrap();
        setting.value.parse(value).unwrap();
        scene.settings_changed();
    }
}

fn shoot(scene: &mut Raycaster, shot: &Shot, (width, height): (usize, usize)) -> Frame {
    let mut canvas = Canvas::new(width, height);
    scene.draw(&mut canvas, shot);
    canvas.frame
}

fn picture(scene: &mut Raycaster, settings: &str) -> Frame {
    set(scene, settings);
    shoot(scene, &Shot::default(), (WIDTH, HEIGHT))
}

fn colour(frame: &Frame, x: usize, y: usize) -> Colour {
    Colour(frame.colours()[y * frame.width() + x])
}

/// 0 for red, 1 for green and 2 for blue.
fn strongest_channel(frame: &Frame, x: usize, y: usize) -> usize {
    colour(frame, x, y).rgb().max_position()
}

fn distance(frame: &Frame, x: usize, y: usize) -> f32 {
    frame.depth_scale.distance(frame.depths()[y * frame.width() + x])
}

fn distance_ahead(frame: &Frame) -> f32 {
    distance(frame, frame.width() / 2, frame.height() / 2)
}

fn walking(right: f32, forward: f32) -> Input {
    Input { walk: Vec2::new(right, forward), ..Input::default() }
}

#[track_caller]
fn assert_near(got: f32, want: f32) {
    assert!((got - want).abs() <= 1e-3 * want.abs().max(1.0), "got {got}, not {want}");
}
