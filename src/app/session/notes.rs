//! What the user is to read outside the picture.

use std::collections::HashSet;

use crate::app::failure::{print, tell};

/// After so many different warnings, more would only pile up.
const MOST_WARNINGS: usize = 100;

pub enum Note {
    Warning(String),
    /// For standard output.
    Command(String),
}

impl Note {
    pub fn print(self) {
        match self {
            Self::Warning(warning) => tell("warning", &warning),
            // The status line showed it too, so a closed output is no reason to stop.
            Self::Command(command) => drop(print(command + "\n")),
        }
    }
}

#[derive(Default)]
pub struct Notes {
    unread: Vec<Note>,
    warned: HashSet<String>,
}

impl Notes {
    /// Each warning is given once, however often its file is loaded.
    pub fn warn(&mut self, warning: String) {
        if self.warned.len() > MOST_WARNINGS || !self.warned.insert(warning.clone()) {
            return;
        }
        self.unread.push(Note::Warning(if self.warned.len() > MOST_WARNINGS {
            format!("after {MOST_WARNINGS} warnings, the rest show only in the status line")
        } else {
            warning
        }));
    }

    pub fn add_command(&mut self, command: String) {
        self.unread.push(Note::Command(command));
    }

    pub fn take(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.unread)
    }
}
