//! Damaged levels give one clean line, or a level that can be played.
//!
//! Set `ZVIEW_FUZZ_SECONDS` to keep going for that long on each format.

use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

const QUICK_ROUNDS: u64 = 150;
const TOKENS: &[&str] = &[
    "=",
    "\"",
    ";",
    "\n",
    "\r",
    "\t",
    " ",
    "\0",
    "\u{feff}",
    "é",
    "\u{202e}",
    "-1",
    "0",
    "1e39",
    "nan",
    "64",
    "0.01",
    ",",
    "N",
    "D",
    "../",
    "sky",
    " height=",
    " corner=se",
    " size=64",
    " scale=0.1",
    " radius=0.5",
    " lift=64",
    " on=o",
    " key=",
    " next=",
];

fn mutate(bytes: &mut Vec<u8>, rng: &mut Xoshiro256PlusPlus) {
    let at = rng.random_range(0..=bytes.len());
    let end = (at + rng.random_range(0..24)).min(bytes.len());
    let (removed, inserted) = match rng.random_range(0..5) {
        0 => (at..end, Vec::new()),
        1 => (at..at, bytes[at..end].repeat(rng.random_range(1..20))),
        2 => (at..end.min(at + 1), vec![rng.random()]),
        3 => {
            (at..end.min(at + 1), vec![bytes.get(rng.random_range(0..=bytes.len())).copied().unwrap_or(b'.')])
        }
        _ => (at..at, TOKENS[rng.random_range(0..TOKENS.len())].into()),
    };
    bytes.splice(removed, inserted);
}

fn survives_mutation(name: &str) {
    let seconds = std::env::var("ZVIEW_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (deadline, original) =
        (Instant::now() + Duration::from_secs(seconds), std::fs::read(sample(name)).unwrap());
    let mut played = 0;
    for seed in (0..).take_while(|&seed| seed < QUICK_ROUNDS || Instant::now() < deadline) {
        let (mut bytes, mut rng) = (original.clone(), Xoshiro256PlusPlus::seed_from_u64(seed));
        (0..rng.random_range(1..4)).for_each(|_| mutate(&mut bytes, &mut rng));
        let messages = std::panic::catch_unwind(|| load(name, &bytes).map(play));
        let messages =
            messages.unwrap_or_else(|_| panic!("seed {seed}:\n{}", String::from_utf8_lossy(&bytes)));
        played += u32::from(messages.is_ok());
        for message in messages.unwrap_or_else(|error| vec![error.to_string()]) {
            assert!(!message.contains(char::is_control), "seed {seed}: {message:?}");
        }
    }
    assert!(played > 10, "the mutations are too rough to reach the renderer");
}

/// Returns the level's warnings.
fn play(loaded: Loaded<LevelFile>) -> Vec<String> {
    let (mut scene, mut canvas) = (Raycaster::new(loaded.value, 0), Canvas::new(67, 53));
    for settings in ["map=on", "map=large", "ray=30"] {
        set(&mut scene, settings);
        scene.update(&Input { look: Vec2::X, ..walking(0.0, 1.0) }, 0.9);
        scene.draw(&mut canvas, &Shot::default());
        scene.overlay(&mut canvas, &Shot::default());
        assert!(canvas.frame.depths().iter().all(|depth| depth.is_finite()));
    }
    loaded.warnings
}

#[test]
fn text_levels_survive_mutation() {
    survives_mutation("everything.txt");
    survives_mutation("quest.txt");
}

#[test]
fn cub_levels_survive_mutation() {
    survives_mutation("small.cub");
    survives_mutation("bonus.cub");
}
