//! Carrying out what a key asks for.

use std::path::PathBuf;

use os_display::Quotable;

use super::keys::{Action, Key, action_of};
use super::slot::spelled;
use super::{Note, Session};
use crate::app::failure::{Failure, Result};
use crate::app::options;
use crate::app::output::{Format, write_picture};
use crate::app::studio::{Studio, View};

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
                self.notes.push(Note::Command(command));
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

    /// The size of a screenshot. A terminal's own is too small to be worth saving.
    fn export_size(&self) -> (usize, usize) {
        if self.studio.is_coarse {
            self.common.size.unwrap_or(options::DEFAULT_SIZE)
        } else {
            self.picture_size
        }
    }

    /// Saves the picture in the current folder, under the first number that is free.
    fn screenshot(&mut self) -> Result<PathBuf> {
        let (mut studio, size) = (Studio::default(), self.export_size());
        (studio.controls, studio.picked) = (self.studio.controls.clone(), self.studio.picked);
        studio.draw_pixels(self.slots[self.current].scene.as_mut(), size);
        self.is_stale = true;

        let mut png = Vec::new();
        write_picture(studio.picture(), Format::Png, &mut png).expect("memory can be written");
        let mut names =
            (1..).map(|number| PathBuf::from(format!("zview-{}-{number:03}.png", self.scene().name())));
        let path = names.find(|path| path.symlink_metadata().is_err()).expect("the numbers do not end");
        let written = std::fs::File::create_new(&path).and_then(|mut file| {
            std::io::Write::write_all(&mut file, &png).inspect_err(|_| drop(std::fs::remove_file(&path)))
        });
        written.map_err(|error| Failure::writing(&path, &error)).map(|()| path)
    }

    /// The `zview render` command that draws what is shown.
    fn command_line(&mut self) -> String {
        let (width, height) = self.export_size();
        let (slot, controls) = (&mut self.slots[self.current], &mut self.studio.controls);
        let what = slot.shown.clone().unwrap_or(slot.scene.name().into());
        let what = if what.as_os_str().as_encoded_bytes().starts_with(b"-") {
            PathBuf::from(".").join(what)
        } else {
            what
        };
        let mut words = vec![format!("zview render {} --size {width}x{height}", what.maybe_quote())];
        if let Some(texture) = self.common.texture.as_ref().filter(|_| slot.shown.is_some()) {
            words.push(format!("--texture={}", texture.maybe_quote()));
        }
        if slot.scene.is_animated() {
            words.push(format!("--time {}", controls.shot.time));
        }
        words.push(format!("--seed {}", self.common.seed));

        let mut shared = controls.defaults();
        shared.view = if slot.scene.opens_in_ascii() { View::Ascii } else { shared.view };
        let defaults = [slot.defaults.clone(), spelled(shared.settings())].concat();
        let changed = spelled(options::all_settings(slot.scene.as_mut(), controls));
        let changed =
            changed.into_iter().filter(|setting| !defaults.contains(setting) && setting.0 != "inspect");
        words.extend(changed.map(|(name, value)| format!("--set {name}={value}")));
        if let Some(viewpoint) = slot.scene.orbit().map(|orbit| orbit.viewpoint) {
            for (option, point) in [("eye", viewpoint.eye), ("target", viewpoint.target)] {
                words.extend(
                    point.map(|point| format!("--{option}={}", point.to_array().map(briefly).join(","))),
                );
            }
            words.extend(viewpoint.fov.map(|fov| format!("--fov {fov}")));
        }
        words.join(" ") + " -o picture.png"
    }
}

/// With only the digits of an `f32`, where that is all that it has.
fn briefly(value: f64) -> String {
    if f64::from(value as f32) == value { (value as f32).to_string() } else { value.to_string() }
}
