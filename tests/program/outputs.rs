//! Outputs that are not plain files, or that cannot take everything.

use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::pty::Terminal;
use crate::support::*;

const TEXT: &str = "render cube --size 20x8 --format txt";

#[test]
fn an_open_file_is_written_where_it_stands() {
    let folder = Folder::new();
    let text = folder.run(&format!("{TEXT} -o -"));
    symlink("/dev/stdout", folder.path("link.txt")).unwrap();
    for (name, number) in [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/7", 7), ("link.txt", 1)] {
        for redirection in [">", ">>"] {
            let script = format!(
                "rm -f log; {{ echo a >&{number}; \"$0\" {TEXT} -o {name}; echo z >&{number}; }} {number}{redirection}log"
            );
            succeeded(folder.shell(&script).output().unwrap());
            assert!(folder.read("log") == [b"a\n", &text[..], b"z\n"].concat(), "{script}");
        }
    }
}

#[test]
fn a_descriptor_that_was_not_given_is_refused() {
    let folder = Folder::new();
    for number in 3..8 {
        let command = folder.shell(&format!("exec \"$0\" {TEXT} -o /dev/fd/{number} {number}>&-"));
        assert_refuses(command, 1, "not open");
    }
}

#[test]
fn a_stream_takes_every_frame_and_needs_no_extension() {
    let folder = Folder::new();
    let frames = "render cube --size 16x16 --frames 10 --threads 2";
    folder.run(&format!("{frames} -o a.png --depth a.pfm"));
    let joined =
        |end: &str| (0..10).flat_map(|index| folder.read(&format!("a-000{index}.{end}"))).collect::<Vec<_>>();
    assert!(folder.run(&format!("{frames} -o /dev/null --depth -")) == joined("pfm"));

    succeeded(folder.shell("mkfifo pipe.png").output().unwrap());
    let mut render = Process(folder.command(&format!("{frames} -o pipe.png")).spawn().unwrap());
    assert!(folder.read("pipe.png") == joined("png"));
    assert_eq!(render.exit_code(), Some(0));
}

#[test]
fn links_are_written_through_even_to_a_file_that_is_not_there_yet() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("in")).unwrap();
    for (link, target) in
        [("a.png", "in/b.png"), ("in/b.png", "c.png"), ("loop.png", "loop.png"), ("far.png", "gone/a.png")]
    {
        symlink(target, folder.path(link)).unwrap();
    }
    for side in [8, 9] {
        folder.run(&format!("render cube --size {side}x{side} -o a.png"));
        assert_eq!(open(&folder.path("in/c.png")).width(), side);
    }
    assert_refuses(folder.command("render cube -o loop.png"), 1, "links");
    assert_refuses(folder.command("render cube -o far.png"), 1, "no folder");
    assert!(["a.png", "in/b.png", "loop.png", "far.png"].iter().all(|link| folder.path(link).is_symlink()));
}

#[test]
fn outputs_that_would_spoil_one_another_are_refused() {
    let folder = Folder::new();
    assert_refuses(folder.command("render cube --format png -o a.pfm --depth ./a.pfm"), 2, "both name");
    assert_refuses(folder.command("bench cube -o /dev/stdout"), 2, "prints its times");
    for output in ["-o -", "-o /dev/tty", "--depth /dev/stdout"] {
        let mut terminal = Terminal::start(folder.command(&format!("render cube --size 8x8 {output}")));
        terminal.wait_for("a terminal cannot show");
        terminal.assert_exits_and_restores(2);
    }
}

#[test]
fn a_limit_on_file_size_leaves_the_old_file_and_nothing_else() {
    for (option, name) in [("-o", "a.png"), ("-o", "a.jpg"), ("-o", "a.gif"), ("--depth", "a.pfm")] {
        let folder = Folder::new();
        folder.write(name, "precious");
        let limited = folder.shell(&format!("ulimit -f 4; exec \"$0\" render viewer {option} {name}"));
        assert_refuses(limited, 1, &format!("cannot write {name}"));
        assert_eq!((folder.names(), folder.read(name)), (vec![name.into()], b"precious".into()));
    }
}

/// Runs a command whose standard output nobody reads, and says which files it wrote.
fn run_unread(arguments: &str) -> Vec<String> {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    succeeded(folder.command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap());
    folder.names()
}

#[test]
fn a_closed_pipe_is_a_quiet_exit_that_loses_no_file() {
    for format in ["png", "jpg", "gif", "txt"] {
        let render = format!("render viewer --size 640x480 --format {format} -o -");
        assert_eq!(run_unread(&format!("{render} --depth a.pfm")), ["a.pfm"]);
        assert_eq!(run_unread(&format!("{render} --depth %d.pfm --frames 3")), ["0.pfm", "1.pfm", "2.pfm"]);
        assert_eq!(run_unread(&format!("{render} --frames 1000000")), [""; 0]);
    }
    assert_eq!(run_unread("render cube --size 8x8 --frames 3 --depth - -o a.gif"), ["a.gif"]);
    assert_eq!(run_unread("bench cube --size 8x8 -o a.png"), ["a.png"]);
    for command in ["settings cube", "manual", "completions bash", "--help", "--version"] {
        assert_eq!(run_unread(command), [""; 0]);
    }
}
