//! The settings as a person meets them: those that matter first, and none that do nothing.

use super::Session;
use super::slot::spelled;
use crate::app::lessons::LESSONS;
use crate::app::options;
use crate::app::studio::{Controls, ViewKind};
use crate::scenes::{Prominence, Setting};

/// Shared settings that explain the renderer. Beside a model, its own tools come first.
const FOR_TEACHING: [&str; 2] = ["depth-test", "inspect"];

impl Session {
    /// Lets `change` at the settings that are of use, in the order in which they are listed.
    pub fn with_settings<T>(&mut self, change: impl FnOnce(&mut [Setting]) -> T) -> T {
        let offered = self.lesson().map(|index| LESSONS[index].controls);
        let is_viewer = self.is_in_viewer();
        let mut settings =
            options::all_settings(self.slots[self.current].scene.as_mut(), &mut self.studio.controls);
        settings.retain(|setting| setting.prominence != Prominence::Hidden);
        for setting in settings.iter_mut().filter(|setting| is_viewer && FOR_TEACHING.contains(&setting.name))
        {
            setting.prominence = Prominence::Minor;
        }
        let place = |setting: &Setting| offered?.iter().position(|&name| name == setting.name);
        for setting in settings.iter_mut().filter(|_| offered.is_some()) {
            setting.prominence = place(setting).map_or(Prominence::Minor, |_| Prominence::Leading);
        }
        settings.sort_by_key(|setting| (setting.prominence, place(setting)));

        let before = spelled(&settings);
        let result = change(&mut settings);
        if spelled(&settings) != before {
            drop(settings);
            self.slots[self.current].scene.settings_changed();
            self.is_stale = true;
        }
        result
    }

    /// The shared settings that have been changed. They outlast a change of scene, so they are easily
    /// forgotten. A lesson's are its own, and go with it.
    pub fn carried(&self) -> Vec<(&'static str, String)> {
        if self.course.is_some() {
            return Vec::new();
        }
        let (mut controls, mut usual) = (self.studio.controls.clone(), self.usual(Controls::for_a_person()));
        let (usual, mut settings) = (spelled(&usual.settings()), controls.settings());
        settings.retain(|setting| setting.prominence != Prominence::Hidden);
        spelled(&settings).into_iter().filter(|setting| !usual.contains(setting)).collect()
    }

    /// Puts the scene's settings, its camera and the shared settings as they were at first.
    pub fn reset(&mut self) {
        if let Some(index) = self.lesson() {
            return self.open_lesson(index);
        }
        let mut controls = self.usual(Controls::for_a_person());
        let slot = &mut self.slots[self.current];
        for (name, value) in &slot.defaults {
            // A level that was reloaded smaller may no longer hold the first place.
            options::set(slot.scene.as_mut(), &mut controls, name, value).ok();
        }
        slot.chosen.clear();
        slot.scene.welcome();
        slot.settle();
        (self.studio.controls, self.input.reset, self.is_stale) = (controls, true, true);
        self.refresh_dialog();
        self.notify("Every setting is back at its default");
    }

    /// `defaults` as they are in this scene, at this moment.
    pub(super) fn usual(&self, defaults: Controls) -> Controls {
        let mut usual = self.studio.controls.reset_to(defaults);
        if self.scene().opens_in_ascii() {
            usual.view = ViewKind::Ascii;
        }
        usual
    }
}
