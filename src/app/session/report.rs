//! The words around the picture, which the window and the terminal lay out in their own ways.

use super::Session;
use super::keys::BINDINGS;
use super::slot::file_name;
use crate::import::printable;

impl Session {
    pub fn title(&self) -> String {
        let lesson = self.lesson().map_or(String::new(), |index| format!(" - lesson {}", index + 1));
        format!("zview - {}{lesson}", self.slots[self.current].title())
    }

    /// How far the current scene's file has loaded, while it is loading.
    pub fn progress(&self) -> Option<f32> {
        self.slots[self.current].loading.as_ref().map(|loading| loading.fraction())
    }

    /// The left of the status line: news if there is any, and otherwise the keys.
    pub fn status(&self) -> String {
        let slot = &self.slots[self.current];
        if let Some(loading) = &slot.loading {
            return format!("Loading {}: {:.0}%", file_name(&loading.path), 100.0 * loading.fraction());
        }
        let news = self.notice.as_ref().map(|(notice, _)| notice).or(slot.trouble.as_ref());
        news.map_or_else(
            || {
                let parts = ["H help", "1-7 scenes", "L lessons", "V view", "Tab panel", slot.scene.hint()];
                parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("  |  ")
            },
            |news| printable(news),
        )
    }

    /// The right of the status line.
    pub fn timing(&self) -> String {
        let recent: Vec<f32> =
            self.times.iter().copied().take(if self.scene().is_animated() { 30 } else { 1 }).collect();
        let mean = recent.iter().sum::<f32>() / recent.len().max(1) as f32;
        let pause = if self.is_paused && self.has_clock() {
            format!("paused at {:.2} s  ", self.time_in_period())
        } else {
            String::new()
        };
        format!("{pause}{mean:.2} ms")
    }

    /// The [`carried`](Self::carried) settings, for the status line.
    pub fn reminder(&self) -> String {
        let settings: Vec<_> =
            self.carried().iter().map(|(name, value)| format!("{name}={value} ")).collect();
        if settings.is_empty() { String::new() } else { format!(" {}(press 0 to reset) ", settings.concat()) }
    }

    /// The keys and what they do, and then those of this scene's settings.
    pub fn help(&mut self) -> Vec<(String, &'static str)> {
        let mut rows: Vec<_> =
            BINDINGS.iter().map(|binding| (binding.label.to_owned(), binding.help)).collect();
        self.with_settings(|settings| {
            rows.extend(
                settings
                    .iter()
                    .filter_map(|setting| Some((setting.key?.to_uppercase().to_string(), setting.name))),
            );
        });
        rows
    }
}
