//! How much of a heavy model is drawn, and how clouds of points are shown.

mod ramp;

use glam::DAffine3;

use self::ramp::Ramp;
use super::Subject;
use crate::frame::DrawMode;
use crate::model::{Counts, Model, View};
use crate::raster::{Draw, Samples, Sampling};
use crate::scenes::pace::{Pace, Sight};
use crate::scenes::{Canvas, Setting, Shot, choice};
use crate::stock::Style;
use crate::view::eye_dome;

/// Beyond these, over all instances, even the finished picture is sampled.
const MOST_EXACT: u64 = 200_000_000;
const MOST_EXACT_POINTS: u64 = 50_000_000;
/// With more primitives, the first frames are rough in case they would be slow.
const HEAVY: u64 = 3_000_000;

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

/// What gives a cloud its colours.
#[derive(Clone, Copy, Default, PartialEq)]
enum ColourBy {
    #[default]
    File,
    Height,
    Intensity,
}
choice!(ColourBy { File: "file", Height: "height", Intensity: "intensity" });

#[derive(Default)]
pub(super) struct Detail {
    sampling: When,
    colour_by: ColourBy,
    eye_dome: When,
    pace: Pace,
    /// For the frame that is being drawn.
    ramp: Option<Ramp>,
    point_size: f32,
}

fn is_cloud(model: &Model) -> bool {
    model.counts().points == model.counts().primitives()
}

impl Detail {
    /// A person is at the controls.
    pub fn welcome(&mut self) {
        self.pace.is_live = true;
    }

    pub fn settings(&mut self, model: &Model) -> Vec<Setting<'_>> {
        vec![
            Setting::choice("colour-by", &mut self.colour_by, "What colours the points")
                .shown_if(is_cloud(model)),
            Setting::choice("eye-dome", &mut self.eye_dome, "Shade points by the depths around them")
                .minor()
                .shown_if(is_cloud(model)),
            Setting::choice("sampling", &mut self.sampling, "Draw what is smaller than a pixel from samples")
                .minor(),
        ]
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
        let roughness = if self.sampling == When::Off { 0 } else { stride.roughness };
        let is_huge =
            counts.triangles.saturating_add(counts.lines) > MOST_EXACT || points > MOST_EXACT_POINTS;
        if self.sampling.or(is_huge || roughness > 0) {
            // Multisampling goes first, and then the samples draw apart.
            let finest = if is_cloud(model) { 1.0 } else { Sampling::default().grain };
            let grain = finest * 2f32.powf(roughness.saturating_sub(2) as f32 / 2.0);
            style.state.sampling = Some(Sampling { grain, patience: stride.patience, ..Sampling::default() });
            style.state.point_size = style.state.point_size.map(|size| size.max(1.25 * grain));
        }
        self.point_size = style.state.point_size.unwrap_or(1.0);
        self.ramp = (shot.mode == DrawMode::Shaded).then(|| self.ramp_for(subject, &sight.0)).flatten();
        Shot { samples: if roughness > 1 { Samples::One } else { shot.samples }, ..*shot }
    }

    fn ramp_for(&self, subject: &Subject, view_from_model: &DAffine3) -> Option<Ramp> {
        match self.colour_by {
            ColourBy::File => None,
            ColourBy::Height => Some(Ramp::by_height(subject, view_from_model)),
            ColourBy::Intensity => Some(Ramp::by_intensity(&subject.model)),
        }
    }

    /// Gives the model's draw the colours that were chosen.
    pub fn colour<'a>(&'a self, draw: &mut Draw<'a>) {
        if let Some(ramp) = &self.ramp {
            draw.shade_with(ramp);
        }
    }

    /// Follows the pass that drew the model.
    pub fn finish(&mut self, model: &Model, view: &View, shot: &Shot, canvas: &mut Canvas) {
        let is_bare =
            || model.parts().all(|(mesh, _)| !mesh.has_colours() && !mesh.has_normals() && !mesh.has_uvs());
        if shot.mode == DrawMode::Shaded
            && self.eye_dome.or(is_cloud(model) && (self.ramp.is_some() || is_bare()))
        {
            let focal_length = view.clip_from_view.y_axis.y.abs() * canvas.frame.size().y / 2.0;
            eye_dome::shade(&mut canvas.frame, focal_length, self.point_size.round().max(1.0) as usize);
        }
        canvas.legend = self.ramp.take().map(|ramp| ramp.legend);
        self.pace.end(&canvas.tally());
    }
}
