//! Random input, in the window and the terminal: in each scene by itself, and then among scenes and lessons.
//!
//! `ZVIEW_SOAK_SECONDS` makes each test run for that long in all, from a new seed.

use std::time::{Duration, Instant, SystemTime};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::pty::Terminal;
use crate::support::*;
use crate::x11::{ARROWS, Desktop, ENTER, ESCAPE, TAB};

const KEYS: &str = "wwasdqervvvzihxgfokymcnbjtu0,.[]]]]--==== ";
const SWITCHES: &str = "1234567lll";
/// The Open button is above this, and would lead out of the test's folder.
const TOP_ROW: i16 = 40;

/// One run of the program.
struct Visit {
    scene: &'static str,
    keys: Vec<char>,
    length: Duration,
    seed: u64,
}

fn visits() -> impl Iterator<Item = Visit> {
    let long = std::env::var("ZVIEW_SOAK_SECONDS").ok().map(|seconds| seconds.parse::<f64>().unwrap());
    let first = long.map_or(0, |_| SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs());
    let plans = SCENES.into_iter().chain(["forest"]).map(|scene| (scene, "")).chain([("forest", SWITCHES)]);
    let length = Duration::from_secs_f64(long.unwrap_or(12.0) / plans.clone().count() as f64);
    (first..).zip(plans).map(move |(seed, (scene, more))| Visit {
        scene,
        keys: KEYS.chars().chain(more.chars()).collect(),
        length,
        seed,
    })
}

impl Visit {
    /// Acts again and again, while the process must neither end nor keep growing.
    fn soak(&self, process: u32, mut act: impl FnMut(&mut Xoshiro256PlusPlus)) {
        let (mut random, mut acts) = (Xoshiro256PlusPlus::seed_from_u64(self.seed), 0);
        println!("{}, seed {}", self.scene, self.seed);
        let least_mib = [(); 4].map(|()| {
            let (end, mut least) = (Instant::now() + self.length / 4, resident_mib(process));
            while Instant::now() < end {
                act(&mut random);
                std::thread::sleep(Duration::from_millis(5));
                (acts, least) = (acts + 1, least.min(resident_mib(process)));
            }
            least
        });
        println!("{acts} inputs; least resident MiB in each quarter: {least_mib:?}");
        assert!(least_mib[3] < least_mib[2] + 200);
    }
}

fn resident_mib(process: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).expect("the program still runs");
    line.trim_end_matches("kB").trim().parse::<u64>().unwrap() / 1024
}

#[test]
#[ignore = "needs Xvfb"]
fn the_window_neither_crashes_nor_hangs_nor_leaks() {
    for mut visit in visits() {
        visit.keys.extend(ARROWS.into_iter().chain([TAB, ENTER, '\u{ffe1}']));
        let folder = Folder::new();
        let mut desktop = Desktop::open(&folder, &format!("{} --size 640x480", visit.scene));
        desktop.move_to((400, 300));
        visit.soak(desktop.program.0.id(), |random| match random.random_range(0..60) {
            0 => desktop.resize(random.random_range(1..1000), random.random_range(1..700)),
            1..=15 => desktop.move_to((random.random_range(0..700), random.random_range(TOP_ROW..700))),
            16..=27 => desktop.button(*[1, 1, 1, 3, 4, 5].choose(random).unwrap(), random.random()),
            _ => desktop.hold(*visit.keys.choose(random).unwrap(), random.random()),
        });
        [1, 3].into_iter().for_each(|button| desktop.button(button, false));
        eventually("Esc ended it", || {
            desktop.tap(ESCAPE);
            desktop.program.0.try_wait().unwrap().is_some()
        });
        assert_eq!(desktop.program.exit_code(), Some(0));
    }
}

#[test]
fn the_terminal_neither_crashes_nor_hangs_nor_leaks() {
    // Arrows, a key that is held and let go, focus, a paste, a broken sequence, and the list of parts,
    // which Ctrl-O makes sure is open for Esc to close.
    let sequences = "\t \r \x1b[A \x1b[B \x1b[1;2C \x1b[D \x1b[119;1:2u \x1b[119;1:3u \x1b[O \x1b[200~p\x1b[201~ \
        \x1b[9;;:99999~ é /\x1b[B\x1b[B\r\x0f\x1b[27u";
    let sequences: Vec<_> = sequences.split(' ').collect();
    for visit in visits() {
        let folder = Folder::new();
        let mut terminal = Terminal::open(&folder, &format!("--terminal {}", visit.scene), &[]);
        visit.soak(terminal.program.id(), |random| match random.random_range(0..60) {
            0 => terminal.resize_unseen(random.random_range(1..60), random.random_range(1..200)),
            1..=15 => {
                let (code, end) =
                    ([0, 0, 2, 4, 32, 32, 34, 64, 65].choose(random), ['M', 'm'].choose(random));
                let (column, row) = (random.random_range(0..130), random.random_range(0..40));
                terminal.send(&format!("\x1b[<{};{column};{row}{}", code.unwrap(), end.unwrap()));
            }
            16..=25 => terminal.send(sequences.choose(random).unwrap()),
            _ => terminal.send(&visit.keys.choose(random).unwrap().to_string()),
        });
        terminal.send("\x03");
        terminal.assert_exits_and_restores(0);
    }
}
