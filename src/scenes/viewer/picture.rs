//! The order in which the viewer's pieces make a picture.

use super::Viewer;
use super::stage::Stage;
use crate::frame::DrawMode;
use crate::mesh::Bounds;
use crate::model::Pose;
use crate::raster::Samples;
use crate::scenes::{Canvas, Shot};
use crate::stock::{Diagnostic, DrawList, Setup, Style};

impl Viewer {
    pub(super) fn picture(&mut self, canvas: &mut Canvas, shot: &Shot) {
        if self.tools.ruler.click.is_some() {
            // A click is looked up in a picture of its own, which has only the model, at pixels' centres.
            let probe = canvas.frame.probe.take();
            self.render(
                canvas,
                &Shot { diagnostic: Some(Diagnostic::Materials), samples: Samples::One, ..*shot },
            );
            canvas.start_picture();
            canvas.frame.probe = probe;
        }
        self.render(canvas, shot);
    }

    fn render(&mut self, canvas: &mut Canvas, shot: &Shot) {
        // Outside the shaded mode, nothing adds colours of its own.
        let shot = &Shot { mode: shot.diagnostic.map_or(shot.mode, |_| DrawMode::Normals), ..*shot };
        let (model, mut style) = (&self.subject.model, self.style(shot, canvas.frame.size().y));
        let clips = self.playback.clips(model);
        let moment = if clips.is_empty() { 0.0 } else { shot.time };
        let pose = self.tools.parts.leave_out(Pose::playing(model, clips, moment));
        self.playback.steer(&pose, &mut self.orbit);
        let bounds = self.orbit.bounds();
        let reach = self
            .looks
            .effects
            .reach(bounds)
            .union(self.tools.prepare(&pose, (self.playback.animation.index, moment)));
        let (view, to_eye) = self.orbit.view_from_eye(reach, &canvas.frame, shot);
        let stage = Stage::new(view, to_eye, self.up.rotation(), canvas.frame.size());
        let shot = &self.detail.prepare(
            &self.subject,
            (stage.view_from_model, stage.size, moment),
            shot,
            &mut style,
        );

        let view = self.tools.view(&stage);
        let (mut list, mut pass) = (DrawList::new(view), shot.pass(view.depth));
        let has_effects = self.tools.allows_effects();
        style.environment = canvas.environment.clone();
        if has_effects {
            let [min, max] =
                [bounds.min, bounds.max].map(|corner| to_eye.transform_point3(corner.into()).as_vec3());
            let setup = Setup {
                pose: &pose,
                world_from_model: stage.world_from_model,
                bounds: Bounds { min, max },
                view,
                is_cut: self.tools.is_cut(),
            };
            self.looks.follow(shot.time, &self.tools.parts);
            self.looks.effects.prepare(&setup, &mut canvas.frame, &mut pass, &mut style);
        }
        self.tools.add_to(&mut list, &pose, &stage, shot, style);
        if has_effects {
            self.looks.effects.add_ground(&mut list);
        }
        let mut draws = list.draws();
        self.detail.colour(&mut draws[0]);
        canvas.render(&pass, &draws);
        drop(list);
        self.detail.finish(model, &stage.view, shot, canvas);
        self.tools.finish(&pose, &stage, shot, canvas);
    }

    /// The fewer the points, the larger they are, so that clouds look solid.
    fn style(&self, shot: &Shot, frame_height: f32) -> Style {
        let chosen = |usual: f32| (self.thickness * usual.max(1.25)).max(1.0);
        let spacing = 0.8 * frame_height / (self.subject.model.counts().points as f32).sqrt();
        let mut style = Style { flat: self.flat, edges: self.edges, ..self.looks.style(shot.style()) };
        style.state.point_size = Some(chosen(spacing.min(frame_height / 80.0)));
        style.state.thickness = chosen(frame_height / 500.0);
        style
    }
}
