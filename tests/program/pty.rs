//! A real pseudo-terminal, read back through a terminal emulator.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};

use portable_pty::{Child, CommandBuilder, MasterPty, PtyPair, PtySize, native_pty_system};

use crate::support::*;

const SIZE: PtySize = PtySize { rows: 30, cols: 120, pixel_width: 0, pixel_height: 0 };

/// A program with a terminal of its own, which it does not outlive.
pub struct Occupant(Box<dyn Child + Send + Sync>);

impl Occupant {
    /// Also gives the terminal's far end, which nobody reads yet, and its modes before the program began.
    pub fn start(command: Command) -> (Self, Box<dyn MasterPty + Send>, String) {
        let PtyPair { master, slave } = native_pty_system().openpty(SIZE).unwrap();
        let modes = modes(master.as_ref());
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.cwd(command.get_current_dir().unwrap());
        ["DISPLAY", "COLORTERM", "NO_COLOR"].into_iter().for_each(|name| builder.env_remove(name));
        builder.env("TERM", "xterm-256color");
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?)))
            .for_each(|(name, value)| builder.env(name, value));
        (Self(slave.spawn_command(builder).unwrap()), master, modes)
    }

    pub fn id(&self) -> u32 {
        self.0.process_id().unwrap()
    }

    pub fn signal(&self, name: &str) {
        signal(self.id(), name);
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> u32 {
        eventually("it ended", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().exit_code()
    }
}

impl Drop for Occupant {
    fn drop(&mut self) {
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            self.0.kill().ok();
        }
    }
}

pub fn modes(terminal: &dyn MasterPty) -> String {
    format!("{:?}", terminal.get_termios())
}

pub struct Terminal {
    pub program: Occupant,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    parser: Arc<Mutex<vt100::Parser>>,
    modes_before: String,
}

impl Terminal {
    /// Starts zview, and waits for its first frame.
    pub fn open(folder: &Folder, arguments: &str, environment: &[(&str, &str)]) -> Self {
        let mut command = folder.command(arguments);
        command.envs(environment.iter().copied());
        let terminal = Self::start(command);
        terminal.wait_for(" ms");
        terminal
    }

    pub fn start(command: Command) -> Self {
        let (program, master, modes_before) = Occupant::start(command);
        let parser = Arc::new(Mutex::new(vt100::Parser::new(SIZE.rows, SIZE.cols, 0)));
        let (mut reader, fed) = (master.try_clone_reader().unwrap(), parser.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 14];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                fed.lock().unwrap().process(&bytes[..count]);
            }
        });
        Self { program, keyboard: master.take_writer().unwrap(), master, parser, modes_before }
    }

    fn parser(&self) -> MutexGuard<'_, vt100::Parser> {
        self.parser.lock().unwrap()
    }

    pub fn screen(&self) -> vt100::Screen {
        self.parser().screen().clone()
    }

    pub fn send(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&self, rows: u16, cols: u16) {
        self.parser().screen_mut().set_size(rows, cols);
        self.resize_unseen(rows, cols);
    }

    /// Leaves the emulator as it is, since that cannot take the smallest sizes.
    pub fn resize_unseen(&self, rows: u16, cols: u16) {
        self.master.resize(PtySize { rows, cols, ..SIZE }).unwrap();
    }

    /// The leader of the job in the foreground.
    pub fn job(&self) -> u32 {
        self.master.process_group_leader().unwrap() as u32
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        eventually(&format!("the screen showed {text:?}"), || self.screen().contents().contains(text));
    }

    /// The character, ink and paper of everything above the status line. A space shows no ink.
    pub fn picture(&self) -> Vec<(String, Option<vt100::Color>, vt100::Color)> {
        let screen = self.screen();
        let places = (0..SIZE.rows - 1).flat_map(|row| (0..SIZE.cols).map(move |column| (row, column)));
        let cells = places.filter_map(|(row, column)| screen.cell(row, column));
        cells
            .map(|cell| {
                (cell.contents().into(), (cell.contents() != " ").then(|| cell.fgcolor()), cell.bgcolor())
            })
            .collect()
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        eventually("the terminal was restored", || {
            let screen = self.screen();
            !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
                && modes(self.master.as_ref()) == self.modes_before
        });
    }

    #[track_caller]
    pub fn assert_exits_and_restores(&mut self, code: u32) {
        assert_eq!(self.program.exit_code(), code);
        self.assert_restored();
    }
}
