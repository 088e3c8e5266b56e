//! The program in a real pseudo-terminal, read back through a terminal emulator.

use std::time::Duration;

use crate::pty::Terminal;
use crate::support::*;

#[test]
fn with_no_display_it_goes_to_the_terminal_and_runs_every_scene() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "", &[]);
    for (key, scene) in (1..7).zip(SCENES).rev() {
        terminal.send(&key.to_string());
        terminal.wait_for(&format!(" {scene}  H help"));
    }
    terminal.wait_for("@@");
    terminal.send("\x1b");
    terminal.assert_exits_and_restores(0);
}

#[test]
fn the_help_shows_its_last_keys_however_few_rows_there_are() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "--terminal viewer", &[]);
    terminal.wait_for("H help");
    terminal.send("h");
    terminal.wait_for("Switch scene");
    terminal.wait_for("I inspect");
}

#[test]
fn colours_suit_the_terminal() {
    let folder = Folder::new();
    let middle = |environment| {
        Terminal::open(&folder, "--terminal viewer", environment).screen().cell(14, 60).unwrap().clone()
    };
    assert!(matches!(middle(&[("COLORTERM", "truecolor")]).bgcolor(), vt100::Color::Rgb(..)));
    assert!(matches!(middle(&[]).bgcolor(), vt100::Color::Idx(16..)));
    let plain = middle(&[("NO_COLOR", "1"), ("COLORTERM", "truecolor")]);
    assert_eq!((plain.fgcolor(), plain.bgcolor()), (vt100::Color::Default, vt100::Color::Default));
    assert!(plain.contents().chars().all(|letter| letter.is_ascii_graphic()) && plain.has_contents());
}

#[test]
fn typed_keys_and_the_mouse_move_the_camera_and_change_settings() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "--terminal viewer --set animation=none", &[]);
    for input in ["\x1b[C", "\x1b[<0;60;15M\x1b[<32;70;15M\x1b[<0;70;15m", "\x1b[<64;60;15M", "w", "]]+"] {
        std::thread::sleep(Duration::from_millis(300));
        let before = terminal.picture();
        terminal.send(input);
        eventually(&format!("{input:?} changed the picture"), || terminal.picture() != before);
    }
    terminal.wait_for("edges: on");
}

#[test]
fn it_follows_a_resize() {
    let folder = Folder::new();
    let terminal = Terminal::open(&folder, "--terminal viewer", &[]);
    terminal.resize(12, 50);
    eventually("the status line moved", || terminal.screen().rows(0, 50).last().unwrap().ends_with(" ms "));
}

#[test]
fn a_watched_model_reloads_and_survives_a_broken_save_and_its_removal() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    let terminal = Terminal::open(&folder, "--terminal a.obj", &[]);
    terminal.wait_for("H help");
    let first = terminal.picture();
    folder.write("a.obj", "");
    terminal.wait_for("empty");
    folder.write("a.obj", TRIANGLE.split('f').next().unwrap());
    terminal.wait_for("no faces");
    std::fs::remove_file(folder.path("a.obj")).unwrap();
    terminal.wait_for("no such file");
    assert!(terminal.picture() == first);
    folder.write("a.obj", &TRIANGLE.replace('2', "1").replace("f 1 1", "f 1 2"));
    terminal.wait_for("Reloaded a.obj");
    // Framed afresh, a triangle of half the size would look the same.
    assert!(terminal.picture() != first);
}

#[test]
fn the_printed_command_draws_the_screenshot() {
    for (scene, keys) in [
        ("viewer", "xgw\x1b[A"),
        ("pyramids", " ov"),
        ("raycaster", " w\x1b[C"),
        ("raycaster --set maze=3", " w\x1b[C"),
        ("city", " vv"),
        ("donut", " kwd"),
        ("cube", " ti..."),
    ] {
        let folder = Folder::new();
        let mut terminal = Terminal::open(&folder, &format!("--terminal {scene} --size 300x200"), &[]);
        let scene = scene.split(' ').next().unwrap();
        terminal.send(keys);
        std::thread::sleep(Duration::from_millis(1200));
        terminal.send("ppc");
        terminal.wait_for("zview render");
        terminal.send("\x03");
        terminal.wait_for("-o picture.png");
        eventually("it left", || {
            !terminal.screen().alternate_screen() && terminal.screen().contents().contains("picture.png")
        });
        folder.run(terminal.screen().contents().trim().strip_prefix("zview ").unwrap());
        assert_eq!(
            folder.names(),
            ["picture.png".into(), format!("zview-{scene}-001.png"), format!("zview-{scene}-002.png")]
        );
        let [drawn, saved] = [0, 1].map(|index| open(&folder.path(&folder.names()[index])));
        assert!(difference(&drawn, &saved) < 0.002, "{scene}: {}", terminal.screen().contents());
    }
}

#[test]
fn the_list_of_parts_follows_the_file_and_the_command_names_one_that_shows_alone() {
    let folder = Folder::new();
    let part =
        |number: u32| format!("o bolt{number}\nv {number} 0 0\nv {number} 1 0\nv {number} 0 1\nf -3 -2 -1\n");
    folder.write("a.obj", &(1..4).map(part).collect::<String>());
    let mut terminal = Terminal::open(&folder, "--terminal a.obj", &[]);
    terminal.wait_for("H help");
    terminal.send("/");
    terminal.wait_for("[x] bolt3");
    folder.write("a.obj", &(1..60).map(part).collect::<String>());
    terminal.wait_for("[x] bolt4");
    terminal.send("t588\x7f");
    terminal.wait_for(">[x] bolt58");
    terminal.send("\x1b[C\x7f");
    terminal.wait_for("[ ] bolt57");
    terminal.send("\x1b[27uc\x03");
    terminal.assert_exits_and_restores(0);
    terminal.wait_for("picture.png");
    let command = terminal.screen().contents();
    assert!(command.contains("--only='part 58'") && !command.contains("--hide"), "{command}");
}

#[test]
fn a_terminal_with_no_size_is_taken_to_be_80_by_24() {
    let terminal = Terminal::start(Folder::new().shell("stty rows 0 cols 0; exec \"$0\" -t cube"));
    eventually("the status line came", || terminal.screen().rows(0, 80).nth(23).unwrap().ends_with(" ms "));
}

#[test]
fn keys_get_through_a_burst_and_ctrl_c_through_half_a_sequence() {
    let folder = Folder::new();
    for half in ["\x1b[1;", "\x1b[<0;6", "\x1b]"] {
        let mut terminal = Terminal::open(&folder, "--terminal cube", &[]);
        terminal.send(&("\x1b[<35;9;9M".repeat(300) + "3"));
        terminal.wait_for(" pyramids ");
        terminal.send(&format!("{half}\x03"));
        terminal.assert_exits_and_restores(0);
    }
}

#[test]
fn pasted_text_and_odd_mouse_reports_are_not_keys() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "--terminal cube", &[]);
    assert!(terminal.screen().bracketed_paste());
    terminal.send("\x1b[200~pp\x1b\x03p\x1b[201~\x1b[<0;0;0M\x1b[<0;99999;1m3");
    terminal.wait_for(" pyramids ");
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn a_held_key_is_let_go_however_its_release_is_lost() {
    let folder = Folder::new();
    // Focus leaves and says so, or leaves in silence, or the key comes up while Ctrl is down.
    for ending in ["\x1b[O", "", "\x1b[100;5:3u"] {
        let mut terminal = Terminal::open(&folder, "--terminal viewer --set animation=none", &[]);
        let first = terminal.picture();
        let (key, again) =
            if ending.ends_with('u') { ("d", "\x1b[100;1:2u") } else { ("\x1b[C", "\x1b[1;1:2C") };
        terminal.send(&format!("{key}{again}"));
        eventually("the camera moved", || terminal.picture() != first);
        terminal.send(ending);
        eventually(&format!("a reset held after {ending:?}"), || {
            terminal.send("r");
            (0..2).all(|_| {
                std::thread::sleep(Duration::from_millis(200));
                terminal.picture() == first
            })
        });
    }
}

#[test]
fn a_warning_is_given_once_and_there_is_an_end_to_them() {
    let folder = Folder::new();
    let names: Vec<_> = (0..120).map(|number| format!("{number:03}.obj")).collect();
    names.iter().for_each(|name| folder.write(name, &format!("mtllib gone.mtl\n{TRIANGLE}")));
    let mut terminal = Terminal::start(folder.shell("exec \"$0\" -t 000.obj 2>log"));
    terminal.wait_for("Warning: 000.obj");
    let forward = names[1..].iter().map(|name| ("n", name));
    for (key, name) in [("n", &names[1]), ("b", &names[0])].into_iter().chain(forward) {
        terminal.send(key);
        terminal.wait_for(&format!("Warning: {name}"));
    }
    terminal.send("\x03");
    terminal.assert_exits_and_restores(0);
    let log = String::from_utf8(folder.read("log")).unwrap();
    assert_eq!((log.matches("000.obj").count(), log.lines().count()), (1, 101));
    assert!(log.ends_with("only in the status line\n"));
}

#[test]
fn a_save_made_during_the_first_load_is_seen() {
    let folder = Folder::new();
    folder.run("render cube --size 4096x4096 --msaa 1 -o slow.png");
    folder.write_textured("a", "slow.png");
    let terminal = Terminal::open(&folder, "--terminal a.obj", &[]);
    folder.write("a.mtl", "newmtl m\nmap_Kd gone.png\n");
    terminal.wait_for("gone.png");
}
