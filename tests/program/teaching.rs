//! The lessons and the tools for showing them, worked by keys and the mouse.

use crate::pty::Terminal;
use crate::support::*;
use crate::tools::showing_a_triangle;

const ESCAPE: &str = "\x1b";

fn shows(terminal: &Terminal, text: &str) -> bool {
    terminal.screen().contents().contains(text)
}

#[test]
fn l_goes_through_the_lessons_and_escape_closes_the_help_then_the_lesson_then_the_program() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "--terminal viewer --set animation=none --view depth", &[]);
    terminal.wait_for("view=depth");
    let before = terminal.picture();
    for (keys, number) in (1..=LESSONS).map(|number| ("l", number)).chain([("L", LESSONS - 1)]) {
        terminal.send(keys);
        terminal.wait_for(&format!(" {number} of {LESSONS}: "));
    }
    terminal.send("h");
    terminal.wait_for("Switch scene");
    terminal.send(ESCAPE);
    eventually("the help closed", || !shows(&terminal, "Switch scene"));
    terminal.wait_for("Try: ");
    terminal.send(ESCAPE);
    eventually("the viewer came back as it was", || terminal.picture() == before);
    terminal.send(ESCAPE);
    terminal.assert_exits_and_restores(0);
}

#[test]
fn a_lesson_opens_paused_with_its_readout_and_steps_a_frame_at_a_time() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "--terminal --lesson 1", &[]);
    terminal.wait_for("striped pixels show the wrong face");
    terminal.send("z");
    terminal.wait_for(" 0 striped pixels");
    for (keys, time) in [(",...", "0.05"), (">,,,", "1.00"), ("0", "0.00")] {
        terminal.send(keys);
        terminal.wait_for(&format!("paused at {time} s"));
    }
    assert!(!shows(&terminal, " 0 striped pixels"));
}

#[test]
fn options_change_a_lesson_and_leave_the_rest_of_it() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "--terminal --lesson 9 --set fill=tiled", &[]);
    terminal.send("\t");
    for (name, value) in [("fill", "tiled"), ("triangles", "1"), ("pixel-scale", "3")] {
        terminal.wait_for(&format!("{name:<17}{value:>12}"));
    }
}

#[test]
fn the_first_screen_points_to_more_and_the_panel_lists_only_what_does_something() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "--terminal", &[]);
    terminal.wait_for("Press 2 cube, 3 pyramids");
    terminal.send("\t");
    terminal.wait_for(" background ");
    assert!([" msaa ", " cull ", " fill ", " pixel-scale "].iter().all(|name| !shows(&terminal, name)));
    terminal.send("5");
    terminal.wait_for(" cull ");
    assert!(!shows(&terminal, " fill ") && !shows(&terminal, "Press 2"));
    terminal.send("3[");
    terminal.wait_for(" fill ");
}

#[test]
fn a_setting_that_carries_over_is_shown_until_one_key_resets_everything() {
    let folder = Folder::new();
    let mut terminal = showing_a_triangle(&folder);
    let first = terminal.picture();
    terminal.send("2z5xg\x1b[<64;60;15M");
    terminal.wait_for("depth-test=off");
    terminal.send("0");
    eventually("all was as at first", || terminal.picture() == first && !shows(&terminal, "depth-test=off"));
}

#[test]
fn a_drag_that_starts_on_the_map_moves_the_player_and_does_not_turn() {
    let folder = Folder::new();
    folder.write("a.txt", "######\n#E...#\n#....#\n#....#\n#....#\n######\n");
    let mut terminal = Terminal::open(&folder, "--terminal a.txt", &[]);
    terminal.send("\t");
    let value = |terminal: &Terminal, name: &str| -> Option<f32> {
        terminal
            .screen()
            .contents()
            .split_once(&format!("\n {name}  "))?
            .1
            .trim_start()
            .get(..3)?
            .trim()
            .parse()
            .ok()
    };
    eventually("the settings came", || value(&terminal, "x") == Some(1.5));
    let right = terminal.screen().size().1;
    terminal.send(&format!("\x1b[<0;{};5M", right - 12));
    eventually("the press moved the player", || value(&terminal, "y").is_some_and(|y| y > 1.7));
    terminal.send(&format!("\x1b[<32;{};5M", right - 6));
    eventually("the player followed", || value(&terminal, "x").is_some_and(|x| x > 3.5));
    terminal.wait_for(&format!(" {:<17}{:>12}", "direction", 0));
}

#[test]
fn one_press_of_j_draws_the_lesson_on_order_from_near_to_far() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "--terminal --lesson 3", &[]);
    terminal.wait_for("written more than once");
    terminal.send("j");
    terminal.wait_for("order: near-to-far");
}

#[test]
fn the_ending_is_announced_across_the_middle_of_the_picture() {
    let folder = Folder::new();
    let changed_rows = |x: f32| {
        let [with, without] = ["on", "off"].map(|status| {
            folder
                .picture(&format!("raycaster --size 640x400 --set x={x} --set y=16.5 --set status={status}"))
        });
        [20, 200].map(|y| (0..640).any(|x| with[(x, y)] != without[(x, y)]))
    };
    assert_eq!([changed_rows(22.5), changed_rows(24.0)], [[true, false], [false, true]]);
}
