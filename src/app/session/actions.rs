//! Carrying out what a key asks for.

use super::Session;
use super::keys::{Action, Key, action_of};
use crate::scenes::Setting;

impl Session {
    /// A key has gone down, or is repeating. Its release will be reported to [`held`](Self::held).
    pub fn press(&mut self, key: Key) {
        if self.has_dialog() && key != Key::Shift {
            // Held, Esc would go on to quit, and Enter to choose again.
            if !matches!(key, Key::Escape | Key::Enter) || self.held.press(key) {
                self.key_in_dialog(key);
            }
            return;
        }
        let is_new = self.held.press(key);
        if is_new || matches!(action_of(key), Some((Action::Select | Action::Adjust | Action::Step, _))) {
            self.act(key);
        }
    }

    /// A key was typed, and its release will not be reported.
    pub fn tap(&mut self, key: Key) {
        if self.has_dialog() {
            return self.key_in_dialog(key);
        }
        self.held.tap(key);
        self.act(key);
    }

    fn act(&mut self, key: Key) {
        let is_shifted = self.held.is_down(Key::Shift);
        let Some((action, place)) = action_of(key) else {
            let is_bound = |setting: &&Setting| setting.key.map(Key::Char) == Some(key);
            let bound =
                self.with_settings(|settings| settings.iter().find(is_bound).map(|setting| setting.name));
            return bound.into_iter().for_each(|name| self.adjust(name, if is_shifted { -1 } else { 1 }));
        };
        let steps = if place == 0 { -1 } else { 1 };
        match action {
            Action::Scene => self.switch_to(place),
            Action::Lesson => self.turn_page(!is_shifted),
            Action::Move => {}
            Action::Reset => self.input.reset = true,
            Action::ResetAll => self.reset(),
            Action::Step => self.step_frames([-1, 1, -60, 60][place]),
            Action::Pause => self.is_paused ^= true,
            Action::Panel => self.shows_panel ^= true,
            Action::Help => self.shows_help ^= true,
            Action::Select => self.select(steps, 0),
            Action::Adjust => self.select(0, steps),
            Action::Browse => self.browse(steps as isize),
            Action::Open => self.choose_file(),
            Action::Parts => self.choose_parts(),
            Action::Screenshot => self.or_notify(Self::save_screenshot),
            Action::Command => {
                let command = self.command_line();
                self.notify(&command);
                self.notes.add_command(command);
            }
            Action::Close if self.shows_help => self.shows_help = false,
            Action::Close if self.lesson().is_some() => self.close_lesson(),
            Action::Close => self.is_over = true,
        }
    }

    /// Moves the selection by so many rows, and steps the setting that it comes to.
    fn select(&mut self, rows: i32, steps: i32) {
        let names: Vec<_> =
            self.with_settings(|settings| settings.iter().map(|setting| setting.name).collect());
        let index = names.iter().position(|&name| Some(name) == self.selected);
        let index = index.map_or(rows.min(0), |index| index as i32 + rows).rem_euclid(names.len() as i32);
        self.selected = Some(names[index as usize]);
        self.adjust(names[index as usize], steps);
    }

    /// Steps a setting, and shows its value.
    fn adjust(&mut self, name: &str, steps: i32) {
        let shown = self.with_settings(|settings| {
            let setting = settings.iter_mut().find(|setting| setting.name == name)?;
            if steps != 0 {
                setting.value.step(steps);
            }
            Some(format!("{}: {}   ({})", setting.name, setting.value, setting.help))
        });
        shown.into_iter().for_each(|message| self.notify(message));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::cli::Common;
    use crate::scenes::{Canvas, Scene, Shot};

    struct Own;

    impl Scene for Own {
        fn name(&self) -> &'static str {
            "own"
        }

        fn draw(&mut self, _: &mut Canvas, _: &Shot) {}
    }

    #[test]
    fn the_key_after_the_last_scene_s_leads_back_to_a_program_s_own() {
        let mut session = Session::new(&[], Common::default(), Some(Box::new(Own))).unwrap();
        let names = ['2', '8'].map(|key| {
            session.tap(Key::Char(key));
            session.scene().name()
        });
        assert_eq!(names, ["cube", "own"]);
    }
}
