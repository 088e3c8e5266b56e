//! How much of a heavy model is drawn.

mod cloud;
mod ramp;

use self::cloud::{Cloud, is_cloud};
use super::Subject;
use crate::model::{Counts, Model, View};
use crate::raster::{Draw, Sampling};
use crate::scenes::pace::{Pace, Sight};
use crate::scenes::{Canvas, Setting, Shot, choice};
use crate::stock::Style;

/// Beyond these, over all instances, even the finished picture is sampled.
const MOST_EXACT: u64 = 200_000_000;
const MOST_EXACT_POINTS: u64 = 50_000_000;
/// With more primitives, the first frames are rough in case they would be slow.
const HEAVY: u64 = 3_000_000;
/// The roughness that gives up multisampling. It goes first, and then the samples draw apart.
const SINGLE_FROM: u32 = 2;

#[derive(Clone, Copy, Default, PartialEq)]
enum When {
    #[default]
    Auto,
    On,
    Off,
}
choice!(When { Auto: "auto", On: "on", Off: "off" });

impl When {
    fn or(self, automatic: bool) -> bool {
        self == Self::On || (self == Self::Auto && automatic)
    }
}

#[derive(Default)]
pub(super) struct Detail {
    sampling: When,
    pace: Pace,
    cloud: Cloud,
}

impl Detail {
    /// A person is at the controls.
    pub fn welcome(&mut self) {
        self.pace.is_live = true;
    }

    pub fn settings(&mut self, model: &Model) -> Vec<Setting<'_>> {
        let sampling =
            Setting::choice("sampling", &mut self.sampling, "Draw what is smaller than a pixel from samples");
        self.cloud.settings(model).into_iter().chain([sampling.minor()]).collect()
    }

    pub fn settings_changed(&mut self) {
        self.pace.stir();
    }

    /// Whether the last picture was rough, so that another is due.
    pub fn is_refining(&self) -> bool {
        self.pace.is_refining()
    }

    /// Decides how to draw a frame, and gives the shot to draw. `sight` starts with the model's place in view space.
    pub fn prepare(&mut self, subject: &Subject, sight: Sight, shot: &Shot, style: &mut Style) -> Shot {
        let (model, counts @ Counts { points, .. }) = (&subject.model, subject.model.counts());
        let stride = self.pace.begin(sight, counts.primitives() > HEAVY);
        let is_huge =
            counts.triangles.saturating_add(counts.lines) > MOST_EXACT || points > MOST_EXACT_POINTS;
        let mut shot = *shot;
        if self.sampling.or(is_huge || stride.roughness > 0) {
            let grain = if is_cloud(model) { 1.0 } else { Sampling::default().grain };
            let (sampling, samples) =
                stride.roughen((Sampling { grain, ..Sampling::default() }, shot.samples), SINGLE_FROM);
            (style.state.sampling, shot.samples) = (Some(sampling), samples);
            style.state.point_size = style.state.point_size.map(|size| size.max(sampling.point_size()));
        }
        self.cloud.prepare(subject, &sight.0, &shot, style.state.point_size.unwrap_or(1.0));
        shot
    }

    /// Gives the model's draw the colours that were chosen.
    pub fn colour<'a>(&'a self, draw: &mut Draw<'a>) {
        self.cloud.colour(draw);
    }

    /// Follows the pass that drew the model.
    pub fn finish(&mut self, model: &Model, view: &View, shot: &Shot, canvas: &mut Canvas) {
        self.cloud.finish(model, view, shot, canvas);
        self.pace.end(&canvas.tally());
    }
}
