//! How clouds of points are coloured and shaded.

use glam::DAffine3;

use super::When;
use super::ramp::Ramp;
use crate::frame::{Colour, DrawMode};
use crate::model::{Model, View};
use crate::raster::Draw;
use crate::scenes::viewer::Subject;
use crate::scenes::{Canvas, Setting, Shot, choice};
use crate::view::{Legend, eye_dome};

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
pub(super) struct Cloud {
    colour_by: ColourBy,
    eye_dome: When,
    /// For the frame that is being drawn.
    ramp: Option<Ramp>,
    point_size: f32,
}

pub(super) fn is_cloud(model: &Model) -> bool {
    model.counts().points == model.counts().primitives()
}

/// The settings outlast the model, and are hidden for any other kind, so they must then do nothing.
fn applies(model: &Model, shot: &Shot) -> bool {
    is_cloud(model) && shot.mode == DrawMode::Shaded
}

impl Cloud {
    pub fn settings(&mut self, model: &Model) -> [Setting<'_>; 2] {
        [
            Setting::choice("colour-by", &mut self.colour_by, "What colours the points")
                .shown_if(is_cloud(model)),
            Setting::choice("eye-dome", &mut self.eye_dome, "Shade points by the depths around them")
                .minor()
                .shown_if(is_cloud(model)),
        ]
    }

    pub fn prepare(&mut self, subject: &Subject, view_from_model: &DAffine3, shot: &Shot, point_size: f32) {
        self.point_size = point_size;
        self.ramp = match self.colour_by {
            _ if !applies(&subject.model, shot) => None,
            ColourBy::File => None,
            ColourBy::Height => Some(Ramp::by_height(subject, view_from_model)),
            ColourBy::Intensity => Ramp::by_intensity(&subject.model),
        };
    }

    pub fn colour<'a>(&'a self, draw: &mut Draw<'a>) {
        if let Some(ramp) = &self.ramp {
            draw.shade_with(ramp);
        }
    }

    pub fn finish(&mut self, model: &Model, view: &View, shot: &Shot, canvas: &mut Canvas) {
        canvas.legend = None;
        if !applies(model, shot) {
            return;
        }
        let is_bare =
            || model.parts().all(|(mesh, _)| !mesh.has_colours() && !mesh.has_normals() && !mesh.has_uvs());
        if self.eye_dome.or(self.ramp.is_some() || is_bare()) {
            let focal_length = view.clip_from_view.y_axis.y.abs() * canvas.frame.size().y / 2.0;
            eye_dome::shade(&mut canvas.frame, focal_length, self.point_size.round().max(1.0) as usize);
        }
        let excuse = || Legend {
            ends: ["the file has".into(), "no intensities".into()],
            colours: [Colour::hex(0xcccccc); 16].into(),
        };
        canvas.legend =
            self.ramp.take().map(|ramp| ramp.legend).or((self.colour_by == ColourBy::Intensity).then(excuse));
    }
}
