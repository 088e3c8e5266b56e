//! Treasure, keys, locked doors and exits.

use zview::import::Loader;

use super::*;

const TICK: f32 = 1.0 / 60.0;

/// Somebody at the keyboard. Time passes as in the window.
struct Keyboard {
    scene: Raycaster,
    time: f64,
}

impl Keyboard {
    fn at(scene: Raycaster) -> Self {
        Self { scene, time: 0.0 }
    }

    fn hold(&mut self, input: Input, ticks: u32) -> String {
        for _ in 0..ticks {
            self.scene.update(&input, TICK);
            self.time += f64::from(TICK);
        }
        shoot(&mut self.scene, &Shot { time: self.time, ..Shot::default() }, (4, 3));
        self.scene.readout().join("\n")
    }

    /// Goes from cell to cell with the arrows and W.
    fn go(&mut self, cells: &[(u8, u8)]) -> String {
        for &(x, y) in cells {
            let goal = Vec2::new(x.into(), y.into()) + 0.5;
            let has_arrived = (0..1000).any(|_| {
                let player = self.scene.player();
                let turn = player.forward().angle_to(goal - player.position).to_degrees();
                let look = Vec2::X * if turn.abs() > 2.0 { turn.signum() } else { 0.0 };
                self.hold(Input { look, ..walking(0.0, f32::from(turn.abs() < 10.0)) }, 1);
                let distance = player.position.distance(goal);
                distance < 0.15 || distance < 0.7 && self.scene.announces()
            });
            assert!(has_arrived, "stuck at {} on the way to {goal}", self.scene.player().position);
        }
        self.hold(Input::default(), 1)
    }

    fn press_e(&mut self) -> String {
        self.hold(Input { rise: 1.0, ..Input::default() }, 1);
        self.hold(Input::default(), 1)
    }

    fn press_r(&mut self) -> String {
        self.hold(Input { reset: true, ..Input::default() }, 1)
    }
}

#[track_caller]
fn assert_says(readout: String, words: &str) {
    assert!(readout.contains(words), "{readout}");
}

#[test]
fn the_castle_can_be_won_with_the_keys_of_the_keyboard() {
    let mut player = Keyboard::at(Raycaster::built_in(0));
    assert_eq!(player.hold(Input::default(), 1), "");
    assert_says(player.go(&[(7, 10)]), "This door needs the silver key");
    player.hold(walking(0.0, 1.0), 120);
    assert!(player.scene.player().position.y < 11.5);

    let closet = [(7, 2), (8, 1), (5, 2), (2, 2), (1, 1), (2, 2), (2, 3), (2, 2), (7, 2), (7, 8)];
    assert_says(player.go(&closet), "Treasure: 3 of 10");
    let garden = [(14, 8), (14, 6), (12, 5), (12, 4), (12, 5), (18, 5), (18, 2), (23, 2)];
    assert_says(player.go(&garden), "Keys: silver");
    player.go(&[(22, 8), (22, 11), (24, 11), (24, 12), (24, 11), (18, 11), (14, 10), (14, 8), (7, 8)]);
    player.go(&[(7, 13), (9, 13), (9, 17), (8, 17), (9, 17), (9, 13), (7, 13), (7, 14), (5, 14), (5, 13)]);
    assert_says(player.go(&[(1, 13), (1, 17), (3, 17), (3, 15)]), "Keys: silver, blue");
    let chapel = [(3, 17), (6, 17), (6, 14), (7, 14), (7, 8), (3, 8), (3, 6), (3, 10), (1, 8)];
    assert_says(player.go(&chapel), "Keys: silver, blue, gold");
    let ending = player.go(&[(14, 8), (14, 10), (18, 11), (18, 16), (22, 16), (22, 17), (22, 16), (24, 16)]);
    let seconds = player.time as u32;
    assert!((60..180).contains(&seconds), "{seconds}");
    assert_says(ending.clone(), "You found the way out in ");
    assert_says(ending.clone(), "Treasure: 10 of 10");
    assert_eq!(player.hold(Input::default(), 600), ending);

    player.press_e();
    assert_eq!(player.scene.player().position, Vec2::splat(1.5), "the maze comes next");
}

#[test]
fn the_clock_runs_from_the_first_step_to_the_exit_and_r_puts_all_back() {
    let mut player =
        Keyboard::at(scene("k = key red\nR = door key=Red\n$ = treasure\nX = exit\nE$k..R.X$\n#########"));
    let fresh = picture(&mut player.scene, "");
    player.hold(Input::default(), 600);
    player.hold(walking(0.0, 1.0), 1);
    assert_eq!(player.hold(Input::default(), 3670), "Find the way out: 1:01\nTreasure: 0 of 2");
    player.go(&[(7, 0)]);
    assert_eq!(
        player.hold(Input::default(), 600),
        "You found the way out in 1:03!\nTreasure: 1 of 2\nR plays again"
    );
    assert_eq!(player.press_r(), "");
    assert!(picture(&mut player.scene, "").colours() == fresh.colours());
}

#[test]
fn what_is_picked_up_leaves_the_level_shows_as_an_icon_and_survives_a_reload() {
    let text = "$ = treasure ff0000\nE.$..#";
    let mut player = Keyboard::at(scene(text));
    assert_near(distance(&picture(&mut player.scene, ""), 160, 180), 2.0);
    player.go(&[(2, 0), (0, 0)]);
    player.scene.replace_level(load("level.txt", text).unwrap().value);
    assert!(distance(&picture(&mut player.scene, "direction=0"), 160, 180) > 2.2);
    let mut canvas = Canvas::new(WIDTH, HEIGHT);
    player.scene.overlay(&mut canvas, &Shot::default());
    assert!(canvas.frame.colours().contains(&Colour::hex(0xff0000).0));
}

#[test]
fn the_exit_stops_the_player_until_the_key_is_pressed_again() {
    let mut player = Keyboard::at(scene("X = exit\nE..X...#"));
    player.hold(walking(0.0, 1.0), 300);
    assert_eq!(player.scene.player().position.x.round(), 3.0);
    assert!(player.scene.announces());
    player.hold(Input::default(), 1);
    assert_says(player.hold(walking(0.0, 1.0), 300), "You found the way out");
    assert!(player.scene.player().position.x > 6.0 && !player.scene.announces());
}

#[test]
fn the_far_corner_of_a_maze_is_its_exit() {
    let mut scene = scene(ROOM);
    picture(&mut scene, "maze=3 x=5.5 y=5.5");
    assert_says(scene.readout().join(" "), "You found the way out");
}

#[test]
fn a_lock_without_its_key_is_warned_of() {
    let warnings = load("level.txt", "k = key gold\nG = door key=gold\nE.G").unwrap().warnings;
    assert_says(
        warnings.concat(),
        "line 2: this door never opens, since the grid has no key called \"gold\"",
    );
}

/// Writes files into a folder, and plays `game/first.txt`, whose exit names `next`, to its end.
fn at_the_exit(next: &str, confine: bool) -> (Keyboard, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("game/more")).unwrap();
    for (name, text) in [
        ("game/first.txt", &*format!("X = exit next={next}\nE.X")),
        ("game/more/second.txt", "X = exit next=../../outside.txt\n.\nE.X"),
        ("game/broken.txt", "E?"),
        ("outside.txt", "X = exit\n.\n.\nE.X"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let loader = Loader { progress: &Progress::default(), confine };
    let first = loader.level(&folder.path().join("game/first.txt")).unwrap();
    let mut player = Keyboard::at(Raycaster::new(first.value, 0));
    assert_says(player.go(&[(2, 0)]), "E goes to the next level");
    (player, folder)
}

#[test]
fn exits_lead_from_level_to_level_and_the_end_to_the_beginning() {
    let (mut player, _folder) = at_the_exit("more/second.txt", false);
    for row in [1, 2] {
        assert_eq!(player.press_e(), "Find the way out: 0:00");
        player.go(&[(1, row)]);
        player.press_r();
        assert_eq!(player.scene.player().position, Vec2::new(0.5, f32::from(row) + 0.5));
        player.go(&[(2, row)]);
    }
    player.press_r();
    assert_eq!(player.scene.player().position, Vec2::splat(0.5));
}

#[test]
fn later_levels_are_confined_to_the_first_ones_folder() {
    let (mut player, _folder) = at_the_exit("more/second.txt", true);
    player.press_e();
    player.go(&[(2, 1)]);
    assert_says(player.press_e(), "cannot be opened");
    assert_says(player.press_e(), "level \"../../outside.txt\" lies outside");
}

#[test]
fn a_bad_next_level_says_why_and_can_be_mended() {
    for (name, why) in [
        ("gone.txt", "level \"gone.txt\" was not found"),
        ("broken.txt", "broken.txt: line 1, column 2: unknown character"),
    ] {
        let (mut player, folder) = at_the_exit(name, false);
        assert_says(player.press_e(), why);
        std::fs::write(folder.path().join("game").join(name), "X = exit\nE.X").unwrap();
        assert_eq!(player.press_e(), "Find the way out: 0:00");
    }
}
