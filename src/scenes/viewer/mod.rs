//! A viewer for any model.

mod detail;
mod flaws;
mod grid;
mod looks;
mod orrery;
mod parts;
mod playback;
mod ruler;
mod section;
mod spans;
mod stage;
mod tools;

pub use parts::Parts;
pub use section::CUT_FLAG;

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, Mat4};

use self::looks::Looks;
use self::playback::Playback;
use self::stage::Stage;
use self::tools::Tools;
use super::{Canvas, Input, Orbit, Scene, Setting, Shot, choice};
use crate::frame::DrawMode;
use crate::import::Format;
use crate::mesh::Bounds;
use crate::model::rig::Clip;
use crate::model::{Model, Object, Outline, Pose};
use crate::raster::Samples;
use crate::stock::{Diagnostic, DrawList, Setup, Style};

/// Which of a file's axes points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Up {
    /// As in OBJ and glTF.
    Y,
    /// As in most CAD programs.
    Z,
}
choice!(Up { Y: "y", Z: "z" });

impl Up {
    fn rotation(self) -> DAffine3 {
        if self == Self::Z { DAffine3::from_rotation_x(-FRAC_PI_2) } else { DAffine3::IDENTITY }
    }

    fn world_from_model(self) -> Mat4 {
        self.rotation().as_affine3a().into()
    }
}

/// A model, stood upright and measured. This takes a while, so it can be done on any thread.
pub struct Subject {
    model: Model,
    up: Up,
    outline: Outline,
    /// At rest, in its own space.
    bounds: Bounds,
}

impl Subject {
    /// Measures `model`.
    pub fn new(mut model: Model, up: Up) -> Self {
        if model.objects.is_empty() {
            let meshes = 0..model.parts().len();
            model.objects =
                meshes.map(|mesh| Object { meshes: mesh..mesh + 1, ..Object::default() }).collect();
        }
        let clips = model.rig.clips.get(..1).unwrap_or_default();
        let (outline, bounds) =
            rayon::join(|| model.outline_playing(up.world_from_model(), clips), || model.bounds());
        Self { model, up, outline, bounds }
    }

    fn has_faces(&self) -> bool {
        self.model.counts().triangles > 0
    }
}

/// Shows a model, framed whatever its size.
pub struct Viewer {
    subject: Subject,
    orbit: Orbit,
    tools: Tools,
    up: Up,
    looks: Looks,
    playback: Playback,
    /// The clips that the subject's outline holds.
    framed: usize,
    edges: bool,
    flat: bool,
    thickness: f32,
    detail: detail::Detail,
}

impl Default for Viewer {
    /// A viewer of a model of our own.
    fn default() -> Self {
        Self::new(Subject::new(orrery::model(), Up::Y))
    }
}

impl Viewer {
    /// A viewer of `subject`.
    pub fn new(subject: Subject) -> Self {
        let (orbit, up, looks) =
            (Orbit::new(subject.outline.clone()), subject.up, Looks::new(&subject.model));
        let mut viewer = Self {
            subject,
            orbit,
            tools: Tools::default(),
            up,
            looks,
            playback: Playback::default(),
            framed: 0,
            edges: false,
            flat: false,
            thickness: 1.0,
            detail: Default::default(),
        };
        viewer.adopt();
        viewer
    }

    /// What its shading leaves out of the model, or of an environment that was given.
    pub fn losses(&self, has_environment: bool) -> Option<&'static str> {
        self.looks.losses(&self.subject.model, has_environment)
    }

    /// The viewer that a scene is, if it is one.
    pub fn of(scene: &mut dyn Scene) -> Option<&mut Self> {
        (scene as &mut dyn std::any::Any).downcast_mut()
    }

    /// The model's parts and materials, to list and hide.
    pub fn parts(&mut self) -> &mut Parts {
        &mut self.tools.parts
    }

    /// The number of the part that each material of a [`Diagnostic::Materials`] picture stands for, from now on.
    pub fn separate_parts(&mut self) -> Vec<u32> {
        parts::separate(&mut self.subject.model)
    }

    /// Shows a new version of the model from where the camera is. One that has lost all its faces is
    /// refused, since that is what a half-written file looks like.
    pub fn reload(&mut self, subject: Subject) -> Result<(), &'static str> {
        if self.subject.has_faces() && !subject.has_faces() {
            return Err("it has no faces now, so the last version stays");
        }
        self.orbit.hold();
        self.subject = subject;
        self.adopt();
        Ok(())
    }

    fn adopt(&mut self) {
        self.looks.adopt(&mut self.subject.model);
        self.tools.take_up(&self.subject.model);
        self.playback.adopt(&self.subject.model);
        self.framed = if self.subject.model.rig.clips.is_empty() { self.playback.animation.index } else { 0 };
        self.aim();
    }

    fn aim(&mut self) {
        let subject = &mut self.subject;
        if (subject.up, self.framed) != (self.up, self.playback.animation.index) {
            let clips = self.playback.clips(&subject.model);
            subject.outline = subject.model.outline_playing(self.up.world_from_model(), clips);
            (subject.up, self.framed) = (self.up, self.playback.animation.index);
        }
        let world_from_file = self.up.rotation() * DAffine3::from_translation(-subject.model.origin);
        self.orbit.set_subject(subject.outline.clone(), world_from_file);
        self.tools.stand(subject.bounds, subject.outline.bounds, world_from_file);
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
        self.tools.finish(&pose, &stage, shot, moment, canvas);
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

impl Scene for Viewer {
    fn name(&self) -> &'static str {
        "viewer"
    }

    fn about(&self) -> String {
        let names = Format::ALL.iter().map(|format| format.name).collect::<Vec<_>>().join(", ");
        format!(
            "Shows a model ({names}), and loads it again whenever it is saved. Click it to see what is there."
        )
    }

    fn hint(&self) -> &'static str {
        "drag orbits, right-drag pans, wheel zooms, double click sets the pivot, R resets"
    }

    fn settings(&mut self) -> Vec<Setting<'_>> {
        let mut settings = Vec::from(self.playback.settings());
        settings.extend([
            Setting::switch("edges", &mut self.edges, "Draw the triangles' edges").key('x'),
            Setting::choice("from", &mut self.orbit.side, "The side to look from").key('t'),
            Setting::switch("flat", &mut self.flat, "Light each triangle by its own plane").key('f').minor(),
            Setting::switch("parallel", &mut self.orbit.parallel, "Parallel projection").key('o'),
            Setting::choice("up", &mut self.up, "The file's axis that points up").key('y').minor(),
            Setting::number("thickness", &mut self.thickness, 0.2..=8.0, "The size of lines and points")
                .minor(),
        ]);
        settings.extend(self.tools.settings());
        settings.extend(self.looks.settings());
        settings.extend(self.detail.settings(&self.subject.model));
        settings
    }

    fn welcome(&mut self) {
        self.tools.welcome();
        self.detail.welcome();
        self.looks.welcome(&self.subject.model);
    }

    fn update(&mut self, input: &Input, dt: f32) {
        if input.click {
            self.tools.ruler.click = input.pointer.map(|spot| spot.place);
        }
        self.orbit.update(input, dt);
    }

    fn readout(&self) -> Vec<String> {
        self.tools.readout(&self.subject.model)
    }

    fn asks_for_readout(&self) -> bool {
        self.tools.asks_for_readout()
    }

    fn settings_changed(&mut self) {
        self.orbit.obey_side();
        self.detail.settings_changed();
        if self.up != self.subject.up {
            self.orbit.reframe();
        }
        if (self.subject.up, self.framed) != (self.up, self.playback.animation.index) {
            self.aim();
        }
        self.looks.dress(&mut self.subject.model);
        if !self.subject.model.variants.is_empty() {
            self.tools.parts.relist(&self.subject.model);
        }
    }

    fn is_refining(&self) -> bool {
        self.detail.is_refining()
    }

    fn is_animated(&self) -> bool {
        self.period().is_some()
    }

    fn period(&self) -> Option<f64> {
        self.playback
            .clips(&self.subject.model)
            .iter()
            .map(Clip::duration)
            .reduce(f64::max)
            .filter(|&seconds| seconds > 0.0)
    }

    fn orbit(&mut self) -> Option<&mut Orbit> {
        Some(&mut self.orbit)
    }

    fn up(&mut self) -> Option<&mut Up> {
        Some(&mut self.up)
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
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
}
