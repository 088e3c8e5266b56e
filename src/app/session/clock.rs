//! Reading and setting the moment of the animation.

use super::Session;
use crate::app::cli::LAST_MOMENT;
use crate::scenes::FRAME_SECONDS;

impl Session {
    /// Whether time is worth showing. Other scenes start and stop by themselves, so theirs always is.
    pub fn has_clock(&self) -> bool {
        self.scene().is_animated() || !self.is_in_viewer()
    }

    /// The moment that is shown, in seconds.
    fn time(&self) -> f64 {
        self.studio.controls.shot.time
    }

    /// The time since the animation last started.
    pub fn time_in_period(&self) -> f64 {
        self.time() % self.scene().period().unwrap_or(f64::INFINITY)
    }

    pub fn pause_at(&mut self, time: f64) {
        (self.studio.controls.shot.time, self.is_paused, self.is_stale) =
            (time.clamp(0.0, LAST_MOMENT), true, true);
    }

    pub fn step_frames(&mut self, frames: i32) {
        self.pause_at(((self.time() / FRAME_SECONDS).round() + f64::from(frames)) * FRAME_SECONDS);
    }
}
