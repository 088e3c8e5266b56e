//! The program in a real pseudo-terminal, read back through a terminal emulator.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::*;

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    parser: Arc<Mutex<vt100::Parser>>,
    modes_before: String,
}

impl Terminal {
    fn open(folder: &Folder, arguments: &str, environment: &[(&str, &str)]) -> Self {
        let pair =
            native_pty_system().openpty(PtySize { rows: 30, cols: 120, ..PtySize::default() }).unwrap();
        let modes_before = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new(PROGRAM);
        command.args(arguments.split_whitespace());
        command.cwd(folder.path(""));
        ["DISPLAY", "COLORTERM", "NO_COLOR"].into_iter().for_each(|name| command.env_remove(name));
        command.env("TERM", "xterm-256color");
        environment.iter().for_each(|(name, value)| command.env(name, value));
        let (child, parser) = (
            pair.slave.spawn_command(command).unwrap(),
            Arc::new(Mutex::new(vt100::Parser::new(30, 120, 0))),
        );
        let (mut reader, fed) = (pair.master.try_clone_reader().unwrap(), parser.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 14];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                fed.lock().unwrap().process(&bytes[..count]);
            }
        });
        let terminal = Self {
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            parser,
            modes_before,
        };
        terminal.wait_for(" ms");
        terminal
    }

    fn screen(&self) -> vt100::Screen {
        self.parser.lock().unwrap().screen().clone()
    }

    fn send(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    fn wait_for(&self, text: &str) {
        eventually(&format!("the screen showed {text:?}"), || self.screen().contents().contains(text));
    }

    /// Everything above the status line.
    fn picture(&self) -> Vec<Vec<u8>> {
        self.screen().rows_formatted(0, 120).take(29).collect()
    }

    #[track_caller]
    fn assert_exits_and_restores(mut self, code: u32) {
        assert_eq!(self.child.wait().unwrap().exit_code(), code);
        eventually("the screen was restored", || {
            !self.screen().alternate_screen() && !self.screen().hide_cursor()
        });
        assert_eq!(self.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.modes_before);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().ok();
    }
}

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
fn ctrl_c_and_sigterm_restore_the_terminal() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "--terminal cube", &[]);
    terminal.send("\x03");
    terminal.assert_exits_and_restores(0);
    let terminal = Terminal::open(&folder, "--terminal cube", &[]);
    std::process::Command::new("sh")
        .args(["-c", &format!("kill {}", terminal.child.process_id().unwrap())])
        .status()
        .unwrap();
    terminal.assert_exits_and_restores(130);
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
    let mut terminal = Terminal::open(&folder, "--terminal viewer", &[]);
    for input in ["w", "\x1b[C", "\x1b[<0;60;15M\x1b[<32;70;15M\x1b[<0;70;15m", "\x1b[<64;60;15M", "]+"] {
        std::thread::sleep(std::time::Duration::from_millis(300));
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
    terminal.parser.lock().unwrap().screen_mut().set_size(12, 50);
    terminal.master.resize(PtySize { rows: 12, cols: 50, ..PtySize::default() }).unwrap();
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
        ("donut", " l"),
    ] {
        let folder = Folder::new();
        let mut terminal = Terminal::open(&folder, &format!("--terminal {scene} --size 300x200"), &[]);
        let scene = scene.split(' ').next().unwrap();
        terminal.send(keys);
        std::thread::sleep(std::time::Duration::from_millis(1200));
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
