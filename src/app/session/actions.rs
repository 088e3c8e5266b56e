//! Carrying out what a key asks for.

use super::Session;
use super::keys::{Action, Key, action_of};

impl Session {
    /// A key has gone down, or is repeating. Its release will be reported to [`held`](Self::held).
    pub fn press(&mut self, key: Key) {
        let is_new = self.held.press(key);
        if is_new || matches!(action_of(key), Some((Action::Select | Action::Adjust, _))) {
            self.act(key);
        }
    }

    /// A key was typed, and its release will not be reported.
    pub fn tap(&mut self, key: Key) {
        self.held.tap(key);
        self.act(key);
    }

    fn act(&mut self, key: Key) {
        let Some((action, place)) = action_of(key) else {
            let steps = if self.held.is_down(Key::Shift) { -1 } else { 1 };
            let bound = self
                .with_settings(|settings, _| settings.iter().position(|s| s.key.map(Key::Char) == Some(key)));
            return bound.into_iter().for_each(|index| self.adjust(index, steps));
        };
        let steps = if place == 0 { -1 } else { 1 };
        match action {
            Action::Scene => self.switch_to(place),
            Action::Move => {}
            Action::Reset => self.input.reset = true,
            Action::Pause => self.is_paused ^= true,
            Action::Panel => self.shows_panel ^= true,
            Action::Help => self.shows_help ^= true,
            Action::Select => {
                let count = self.with_settings(|settings, _| settings.len()) as i32;
                let index =
                    self.selected.map_or(steps.min(0), |index| index as i32 + steps).rem_euclid(count);
                self.selected = Some(index as usize);
                self.adjust(index as usize, 0);
            }
            Action::Adjust => {
                let index = *self.selected.get_or_insert(0);
                self.adjust(index, steps);
            }
            Action::Browse => self.browse(steps as isize),
            Action::Screenshot => match self.screenshot() {
                Ok(path) => self.notify(format!("Saved {}", path.display())),
                Err(failure) => self.notify(failure.message()),
            },
            Action::Command => {
                let command = self.command_line();
                self.notify(&command);
                self.notes.add_command(command);
            }
            Action::Quit => self.is_over = true,
        }
    }

    /// Steps a setting, and shows its value.
    fn adjust(&mut self, index: usize, steps: i32) {
        let shown = self.with_settings(|settings, _| {
            let setting = settings.get_mut(index)?;
            if steps != 0 {
                setting.value.step(steps);
            }
            Some(format!("{}: {}   ({})", setting.name, setting.value, setting.help))
        });
        shown.into_iter().for_each(|message| self.notify(message));
    }
}
