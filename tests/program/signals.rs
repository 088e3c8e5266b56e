//! Stopping, suspending and hanging up on the program.

use std::io::Read;
use std::process::Stdio;

use crate::pty::{Occupant, Terminal, modes};
use crate::support::*;

const ENDLESS: &str = "render cube --size 64x64 --frames 1000000";

#[test]
fn an_interrupted_export_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    folder.write("a.gif", "precious");
    let mut export = Process(folder.command(&format!("{ENDLESS} -o a.gif")).spawn().unwrap());
    eventually("the export began", || folder.names().len() == 2);
    signal(export.0.id(), "TERM");
    assert_eq!(export.exit_code(), Some(130));
    assert_eq!((folder.names(), folder.read("a.gif")), (vec!["a.gif".into()], b"precious".into()));
}

#[test]
fn signals_that_were_ignored_stay_ignored() {
    let folder = Folder::new();
    let mut command = folder.shell(&format!("trap '' HUP INT; exec \"$0\" {ENDLESS} -o -"));
    let mut export = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut frames = export.0.stdout.take().unwrap();
    frames.read_exact(&mut [0]).unwrap();
    ["HUP", "INT"].into_iter().for_each(|name| signal(export.0.id(), name));
    frames.read_exact(&mut vec![0; 1 << 19]).unwrap();
    drop(frames);
    assert_eq!(export.exit_code(), Some(0));
}

#[test]
fn one_signal_stops_a_render_that_is_blocked_on_its_output() {
    let folder = Folder::new();
    succeeded(folder.shell("mkfifo unread.pfm").output().unwrap());
    let mut render = Process(folder.command("render cube -o a.png --depth unread.pfm").spawn().unwrap());
    let mut depth = std::fs::File::open(folder.path("unread.pfm")).unwrap();
    depth.read_exact(&mut [0]).unwrap();
    signal(render.0.id(), "TERM");
    assert_eq!(render.exit_code(), Some(130));
    assert_eq!(folder.names(), ["unread.pfm"]);
}

#[test]
fn any_number_of_signals_restore_the_terminal_and_print_what_was_kept() {
    let folder = Folder::new();
    for signals in ["kill $0", "kill -HUP $0; kill -QUIT $0; kill $0"] {
        let mut terminal = Terminal::open(&folder, "--terminal cube", &[]);
        terminal.send("c");
        terminal.wait_for("zview render");
        std::process::Command::new("sh").args(["-c", signals, &terminal.job().to_string()]).output().unwrap();
        terminal.assert_exits_and_restores(130);
        terminal.wait_for("zview render cube");
    }
}

#[test]
fn a_signal_restores_the_modes_of_a_terminal_that_has_stopped_reading() {
    // Not even the first frame fits in what the terminal holds.
    let script = "stty rows 300 cols 1000; exec \"$0\" -t viewer";
    let folder = Folder::new();
    let (mut program, terminal, modes_before) = Occupant::start(folder.shell(script));
    terminal.try_clone_reader().unwrap().read_exact(&mut [0; 1000]).unwrap();
    program.signal("TERM");
    assert_eq!(program.exit_code(), 130);
    assert_eq!(modes(terminal.as_ref()), modes_before);
}

#[test]
fn closing_the_terminal_ends_the_program_even_with_no_signal() {
    let folder = Folder::new();
    for script in
        ["exec \"$0\" -t viewer", "trap '' HUP; exec \"$0\" -t viewer", "trap '' HUP; exec \"$0\" -t cube"]
    {
        let (mut program, terminal, _) = Occupant::start(folder.shell(script));
        let (mut reader, mut seen) = (terminal.try_clone_reader().unwrap(), vt100::Parser::new(30, 120, 0));
        while !seen.screen().contents().contains(" ms") {
            let mut bytes = [0; 4096];
            let count = reader.read(&mut bytes).unwrap();
            assert_ne!(count, 0);
            seen.process(&bytes[..count]);
        }
        drop((reader, terminal));
        assert_eq!(program.exit_code(), 130, "{script}");
    }
}

/// A shell with job control, which runs zview and then each line that it is typed.
fn job_control(folder: &Folder) -> Terminal {
    let terminal = Terminal::start(folder.shell(
        "set -m; \"$0\" -t viewer --set animation=none; while echo ready; read line; do eval \"$line\"; done",
    ));
    terminal.wait_for(" ms");
    terminal
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_fg_takes_it_again() {
    let folder = Folder::new();
    let mut terminal = job_control(&folder);
    let (picture, job) = (terminal.picture(), terminal.job());
    let stops: [&dyn Fn(&mut Terminal); 3] =
        [&|terminal| terminal.send("\x1a"), &|_| signal(job, "TSTP"), &|terminal| {
            terminal.send("\x1b[122;5u")
        }];
    for (stop, resume) in stops.into_iter().zip(["fg\n", "fg\n", "bg; sleep 0.2; fg\n"]) {
        stop(&mut terminal);
        eventually("the shell took over", || terminal.job() != job);
        terminal.assert_restored();
        terminal.send(resume);
        eventually("the picture came back", || terminal.picture() == picture);
    }
    terminal.send("\x1a");
    eventually("the shell took over", || terminal.job() != job);
    terminal.send(&format!("kill {job}; bg; wait; echo gone $((6 * 7))\n"));
    terminal.wait_for("gone 42");
    eventually("the job ended", || {
        !folder.shell(&format!("kill -0 {job}")).output().unwrap().status.success()
    });
}

#[test]
fn after_a_stop_without_warning_fg_takes_the_terminal_again() {
    let folder = Folder::new();
    let mut terminal = job_control(&folder);
    let (picture, job) = (terminal.picture(), terminal.job());
    signal(job, "STOP");
    terminal.wait_for("ready");
    terminal.send("stty sane; printf '\\033[2J'; echo $((6 * 7)) >wiped; fg\n");
    eventually("the screen was wiped", || folder.path("wiped").exists());
    eventually("the picture came back", || terminal.picture() == picture);
    terminal.send("2");
    terminal.wait_for(" cube ");
}
