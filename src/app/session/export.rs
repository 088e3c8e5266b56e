//! Taking the view out of the program: as a screenshot, or as a command.

use std::path::PathBuf;

use os_display::Quotable;

use super::Session;
use super::slot::spelled;
use crate::app::failure::{Failure, Result};
use crate::app::studio::Controls;
use crate::app::{options, output};
use crate::scenes::{Parts, Viewer};

impl Session {
    /// The size of a screenshot. A terminal's own is too small to be worth saving.
    fn export_size(&self) -> (usize, usize) {
        if self.studio.is_coarse() {
            self.common.size.unwrap_or(options::DEFAULT_SIZE)
        } else {
            self.picture_size
        }
    }

    /// Saves the picture in the current folder, under the first number that is free.
    pub(super) fn save_screenshot(&mut self) -> Result {
        let (mut studio, size) = (self.studio.lit_alike(), self.export_size());
        studio.controls = self.studio.controls.clone();
        studio.draw_pixels(self.slots[self.current].scene.as_mut(), size);
        self.is_stale = true;

        let png = output::png(studio.picture());
        let mut names =
            (1..).map(|number| PathBuf::from(format!("zview-{}-{number:03}.png", self.scene().name())));
        let path = names.find(|path| path.symlink_metadata().is_err()).expect("the numbers do not end");
        let written = std::fs::File::create_new(&path).and_then(|mut file| {
            std::io::Write::write_all(&mut file, &png).inspect_err(|_| drop(std::fs::remove_file(&path)))
        });
        written.map_err(|error| Failure::writing(&path, &error))?;
        self.notify(format!("Saved {}", path.display()));
        Ok(())
    }

    /// The `zview render` command that draws what is shown.
    pub(super) fn command_line(&mut self) -> String {
        let (width, height) = self.export_size();
        let (mut controls, mut shared) = (self.studio.controls.clone(), self.usual(Controls::default()));
        controls.numbers = controls.shows_numbers();
        let slot = &mut self.slots[self.current];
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
        words.extend(
            self.common.environment.as_ref().map(|file| format!("--environment={}", file.maybe_quote())),
        );
        words.extend(self.common.confine.then(|| "--confine".into()));
        if slot.scene.is_animated() {
            words.push(format!("--time {}", controls.shot.time));
        }
        words.push(format!("--seed {}", self.common.seed));

        let defaults = [slot.defaults.clone(), spelled(&shared.settings())].concat();
        let changed = spelled(&options::all_settings(slot.scene.as_mut(), &mut controls));
        let changed = changed.into_iter().filter(|setting| !defaults.contains(setting));
        words.extend(changed.map(|(name, value)| format!("--set {name}={}", value.maybe_quote())));
        if let Some(viewer) = Viewer::of(slot.scene.as_mut()) {
            words.extend(hiding_options(viewer.parts()));
        }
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

/// For the parts and then the materials, it names those that are hidden, unless far fewer show.
fn hiding_options(parts: &Parts) -> impl Iterator<Item = String> {
    [false, true].into_iter().flat_map(|is_material| {
        let entries = parts.entries().iter().filter(|entry| entry.is_material == is_material);
        let (hidden, shown): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.is_hidden);
        let (option, named) =
            if (1..hidden.len() / 4).contains(&shown.len()) { ("only", shown) } else { ("hide", hidden) };
        named.into_iter().map(move |entry| format!("--{option}={}", entry.label().maybe_quote()))
    })
}

/// With only the digits of an `f32`, where that is all that it has.
fn briefly(value: f64) -> String {
    if f64::from(value as f32) == value { (value as f32).to_string() } else { value.to_string() }
}
