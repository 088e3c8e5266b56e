//! A viewer for any model.

mod blade;
mod detail;
mod flaws;
mod grid;
mod looks;
mod orrery;
mod parts;
mod picture;
mod playback;
mod ruler;
mod section;
mod spans;
mod stage;
mod subject;
mod tools;

pub use parts::Parts;
pub use section::CUT_FLAG;
pub use subject::{Subject, Up};

use glam::DAffine3;

use self::looks::Looks;
use self::playback::Playback;
use self::tools::Tools;
use super::{Canvas, Input, Orbit, Scene, Setting, Shot, named};
use crate::import::Format;
use crate::model::rig::Clip;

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

    /// The number of the part that each material of a [`Materials`](crate::stock::Diagnostic::Materials) picture stands for, from now on.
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
            Setting::choice(named::SIDE, &mut self.orbit.side, "The side to look from").key('t'),
            Setting::switch("flat", &mut self.flat, "Light each triangle by its own plane").key('f').minor(),
            Setting::switch(named::PARALLEL, &mut self.orbit.parallel, "Parallel projection").key('o'),
            Setting::choice(named::UP, &mut self.up, "The file's axis that points up").key('y').minor(),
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
        self.picture(canvas, shot);
    }
}
