//! Singling out one ray, to show how it finds its wall and how tall that becomes.

use glam::Vec2;

use crate::frame::{Colour, Frame};
use crate::raycast::trace::{Step, Trace};
use crate::raycast::{Eye, Level};

pub(super) const HIGHLIGHT: Colour = Colour::hex(0x3cf0ff);

/// The settings that choose it.
#[derive(Clone, Copy, Default)]
pub(super) struct OneRay {
    /// How far across the view it is, in percent. 0 is no ray.
    pub place: u32,
    /// The step to stop at. 0 is none.
    pub step: u32,
}

/// A ray, as far as it has been followed.
pub(super) struct Followed {
    pub trace: Trace,
    /// How many steps it has taken, if it was stopped on the way.
    stopped_after: Option<usize>,
}

impl OneRay {
    pub fn follow(self, level: &Level, eye: &Eye, size: Vec2) -> Option<Followed> {
        let trace = level.trace(eye, size, (self.place.checked_sub(1)? as f32 + 0.5) / 100.0);
        let stopped_after = Some(self.step as usize).filter(|step| (1..=trace.steps.len()).contains(step));
        Some(Followed { trace, stopped_after })
    }
}

impl Followed {
    pub fn steps(&self) -> &[Step] {
        &self.trace.steps[..self.stopped_after.unwrap_or(self.trace.steps.len())]
    }

    /// The step that it was stopped at.
    pub fn current_step(&self) -> Option<&Step> {
        self.stopped_after.and(self.steps().last())
    }

    /// Whether it was stopped at its last step, and `step` is beyond that.
    pub fn is_stepped_past(&self, step: u32) -> bool {
        self.stopped_after.is_some_and(|last| last == self.trace.steps.len() && step as usize > last)
    }

    /// The length to its wall, once it has come that far.
    pub fn hit(&self) -> Option<f32> {
        let wall = self.trace.wall.as_ref().filter(|_| self.steps().len() == self.trace.steps.len())?;
        Some(wall.length)
    }

    /// Tints its column, and paints the wall's part of that solid once the ray has got there.
    pub fn highlight(&self, frame: &mut Frame) {
        let (width, column, spread) = (frame.width(), self.trace.column, frame.height() / 400);
        let wall = self.hit().and(self.trace.wall.as_ref()).map_or(0..0, |wall| wall.rows.clone());
        for (y, row) in frame.colours_mut().chunks_mut(width.max(1)).enumerate() {
            let strength = if wall.contains(&y) { 1.0 } else { 0.3 };
            for pixel in row.iter_mut().take(column + spread + 1).skip(column.saturating_sub(spread)) {
                *pixel = Colour::from_rgb(Colour(*pixel).rgb().lerp(HIGHLIGHT.rgb(), strength)).0;
            }
        }
    }

    /// The sums that were done for it, in a frame that is `rows` high.
    pub fn explain(&self, eye: &Eye, rows: f32) -> Vec<String> {
        let Trace { column, angle, steps, wall, .. } = &self.trace;
        let (side, angle) = (if *angle < 0.0 { "left" } else { "right" }, angle.abs());
        let mut lines = vec![format!("The ray of column {column}, {angle:.1} degrees {side}")];
        if let Some(step) = self.current_step() {
            let end = match (self.steps().len() == steps.len(), wall) {
                (false, _) => "go on",
                (true, Some(_)) => "a wall, so stop",
                (true, None) => "outside, so stop",
            };
            // A ray along an axis never meets the other kind of line.
            let [x, y] =
                step.lines.to_array().map(|to| if to < 1e6 { format!("at {to:.2}") } else { "never".into() });
            lines.extend([
                format!("Step {} of {}", self.steps().len(), steps.len()),
                format!("Next line between columns: {x}"),
                format!("Next line between rows: {y}"),
                format!("The nearer leads to cell {}, {}: {end}", step.cell.x, step.cell.y),
            ]);
            return lines;
        }
        let count = format!("{} step{}", steps.len(), if steps.len() == 1 { "" } else { "s" });
        let Some(wall) = wall else {
            lines.push(format!("It leaves the level after {count}"));
            return lines;
        };
        let (length, depth, pixels) = (wall.length, wall.depth, wall.pixels);
        let cells = if wall.height == 1.0 { String::new() } else { format!(" x {}", wall.height) };
        let sum = |distance: f32| format!("{rows} x {}{cells} / {distance:.2}", eye.height_scale);
        lines.push(format!("It meets a wall after {count}, {length:.2} cells away"));
        lines.extend(if eye.fisheye {
            [
                "Uncorrected, that is used as it is, so walls bow".into(),
                format!("Height: {} = {pixels:.0} pixels", sum(length)),
                format!("Corrected: {} = {:.0} pixels", sum(depth), pixels * length / depth),
            ]
        } else {
            [
                format!("Fisheye correction: {length:.2} x cos {angle:.1} = {depth:.2}"),
                format!("Height: {} = {pixels:.0} pixels", sum(depth)),
                format!("Uncorrected: {} = {:.0} pixels", sum(length), pixels * depth / length),
            ]
        });
        lines
    }
}
