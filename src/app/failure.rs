//! What went wrong, in one line, and the exit code that goes with it.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use super::progress::aside;
use crate::import::{self, printable};

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// A file or the environment is.
    Fault(String),
    /// There is nothing to say, only this exit code.
    Quiet(u8),
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub fn fault(message: impl Display) -> Self {
        Self::Fault(message.to_string())
    }

    pub fn writing(path: &Path, error: &std::io::Error) -> Self {
        if has_lost_reader(error) {
            Self::Quiet(0)
        } else {
            Self::fault(format!("cannot write {}: {error}", path.display()))
        }
    }

    pub fn message(&self) -> &str {
        match self {
            Self::Usage(message) | Self::Fault(message) => message,
            Self::Quiet(_) => "",
        }
    }
}

impl From<import::Error> for Failure {
    fn from(error: import::Error) -> Self {
        Self::fault(error)
    }
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        if !error.use_stderr() {
            return error
                .print()
                .map_or_else(|error| Self::writing("the help".as_ref(), &error), |()| Self::Quiet(0));
        }
        let text = error.to_string();
        let lines = text
            .lines()
            .map(str::trim)
            .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
        let cause = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
        Self::usage(format!("{}; see --help", cause.trim_start_matches("error: ")))
    }
}

/// A reader that has gone away, as `head` does, is no fault. Some programs read through a socket.
pub fn has_lost_reader(error: &std::io::Error) -> bool {
    matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset)
}

pub fn exit_code(result: Result) -> ExitCode {
    let Err(failure) = result else { return ExitCode::SUCCESS };
    let code = match failure {
        Failure::Quiet(code) => return code.into(),
        Failure::Fault(_) => 1,
        Failure::Usage(_) => 2,
    };
    tell("error", failure.message());
    code.into()
}

/// Writes a line to standard error. If even that fails, there is nobody left to tell.
pub fn tell(kind: &str, message: &str) {
    aside(|| writeln!(std::io::stderr(), "zview: {kind}: {}", printable(message))).ok();
}

/// Writes to standard output.
pub fn print(bytes: impl AsRef<[u8]>) -> Result {
    let mut out = std::io::stdout().lock();
    aside(|| out.write_all(bytes.as_ref()).and_then(|()| out.flush()))
        .map_err(|error| Failure::writing("standard output".as_ref(), &error))
}
