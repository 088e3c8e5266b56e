//! The program: its command line, and the window, terminal and files that scenes are shown in.

mod cli;
mod commands;
mod failure;
mod folders;
mod lessons;
mod options;
mod output;
mod progress;
mod session;
mod signals;
mod studio;
mod terminal;
mod theme;
mod window;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::Parser;

use self::cli::{Cli, Command, Common};
use self::failure::{Failure, Result};
use self::session::Session;
use crate::scenes::Scene;

/// Runs the `zview` program on this process's arguments.
pub fn main() -> ExitCode {
    failure::exit_code(run(None))
}

/// Runs the `zview` program with one more scene, your own, on which it opens. The window, the
/// terminal, `render`, `bench`, the panel and the views all work for it.
///
/// Call it early in `main`: under an X11 input method, it starts the program afresh without one.
pub fn main_with(scene: impl Scene) -> ExitCode {
    failure::exit_code(run(Some(Box::new(scene))))
}

fn run(own_scene: Option<Box<dyn Scene>>) -> Result {
    let cli = Cli::try_parse()?;
    crate::lanes::check_level().map_err(Failure::fault)?;
    signals::listen().map_err(|error| Failure::fault(format!("cannot listen for signals: {error}")))?;
    match cli.command {
        None => interact(cli.what, cli.terminal, cli.common, own_scene),
        Some(Command::Render(render)) => commands::render(&render, own_scene),
        Some(Command::Bench(bench)) => commands::bench(&bench, own_scene),
        Some(Command::Info(info)) => commands::info(&info),
        Some(Command::Settings { what }) => commands::settings(&what, own_scene),
        Some(Command::Completions { shell }) => commands::completions(shell),
        Some(Command::Manual) => commands::manual(),
    }
}

fn interact(
    what: Vec<std::path::PathBuf>,
    wants_terminal: bool,
    common: Common,
    own: Option<Box<dyn Scene>>,
) -> Result {
    let has_terminal = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    let in_terminal = wants_terminal || !window::has_display();
    if in_terminal && !has_terminal {
        let lacking = if wants_terminal {
            "--terminal needs a terminal"
        } else {
            "there is no display or terminal to draw in"
        };
        return Err(Failure::fault(format!(
            "{lacking}; to draw to a file, use: zview render WHAT -o picture.png"
        )));
    }
    if !in_terminal {
        window::leave_input_method()?;
    }
    options::start_threads(&common);
    let size = common.size.unwrap_or(options::DEFAULT_SIZE);
    let session = Session::new(&folders::expand(&what, own.as_deref())?, common, own)?;
    match (!in_terminal).then(|| window::open(&session, size)) {
        Some(Ok(window)) => window::run(session, window),
        Some(Err(failure)) if !has_terminal => Err(failure),
        // Over SSH, `DISPLAY` often names a server that has gone.
        _ => terminal::run(session),
    }
}
