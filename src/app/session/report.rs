//! The words around the picture, which the window and the terminal lay out in their own ways.

use super::Session;
use super::keys::BINDINGS;
use super::slot::file_name;
use crate::frame::{Colour, Source};
use crate::import::printable;

/// How many of a pixel's fragments are listed.
const FRAGMENTS_LISTED: usize = 200;

/// One line of the inspector.
pub struct FragmentLine {
    pub colour: Colour,
    pub description: String,
    /// Whether this is the fragment that shows.
    pub wins: bool,
}

impl Session {
    pub fn title(&self) -> String {
        format!("zview - {}", self.slots[self.current].title())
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
                let parts = ["H help", "1-6 scenes", "V view", "Tab panel", slot.scene.hint()];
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
        format!("{}{mean:.2} ms", if self.is_paused { "paused  " } else { "" })
    }

    /// The keys and what they do, and then those of this scene's settings.
    pub fn help(&mut self) -> Vec<(String, &'static str)> {
        let mut rows: Vec<_> =
            BINDINGS.iter().map(|binding| (binding.label.to_owned(), binding.help)).collect();
        self.with_settings(|settings, _| {
            rows.extend(
                settings
                    .iter()
                    .filter_map(|setting| Some((setting.key?.to_uppercase().to_string(), setting.name))),
            );
        });
        rows
    }

    /// While inspecting: a heading, and a line for each fragment.
    pub fn fragments(&self) -> Option<(String, Vec<FragmentLine>)> {
        let inspection = self.studio.inspection.as_ref()?;
        let (fragments, scale) = (&inspection.fragments, self.studio.scene_frame().depth_scale);
        let winner = fragments.iter().rposition(|fragment| fragment.won);
        let rows = fragments.iter().enumerate().take(FRAGMENTS_LISTED).map(|(index, fragment)| {
            let source = match fragment.source {
                Source::Triangle => "triangle",
                Source::Line => "line",
                Source::Point => "point",
                Source::Ray(what) => what,
            };
            let verdict = match fragment.won {
                true if winner == Some(index) => "shows",
                true => "painted over",
                false => "hidden",
            };
            let distance = scale.distance(fragment.nearness);
            let description = format!("{}. {source} at {distance:.3}: {verdict}", index + 1);
            FragmentLine { colour: fragment.colour, description, wins: winner == Some(index) }
        });
        let plural = if fragments.len() == 1 { "" } else { "s" };
        let heading = format!(
            "Pixel {}, {}: {} fragment{plural}",
            inspection.pixel.x,
            inspection.pixel.y,
            fragments.len()
        );
        Some((heading, rows.collect()))
    }
}
