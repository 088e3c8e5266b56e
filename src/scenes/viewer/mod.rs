//! A viewer for any model.

mod detail;
mod grid;
mod looks;
mod orrery;
mod playback;

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, Mat4};

use super::{Canvas, List, Orbit, Scene, Setting, Shot, choice};
use crate::frame::DrawMode;
use crate::import::Format;
use crate::mesh::Bounds;
use crate::model::{Model, Outline, Pose};
use crate::stock::{DrawList, Setup, Style};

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
}

impl Subject {
    /// Measures `model`.
    pub fn new(model: Model, up: Up) -> Self {
        Self {
            outline: model
                .outline_playing(up.world_from_model(), model.rig.clips.get(..1).unwrap_or_default()),
            model,
            up,
        }
    }

    fn has_faces(&self) -> bool {
        self.model.counts().triangles > 0
    }
}

/// Shows a model, framed whatever its size.
pub struct Viewer {
    subject: Subject,
    orbit: Orbit,
    grid: Option<(Model, Bounds)>,
    up: Up,
    looks: looks::Looks,
    animation: List,
    /// The clips that the subject's outline holds.
    framed: usize,
    edges: bool,
    shows_grid: bool,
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
        let (orbit, up) = (Orbit::new(subject.outline.clone()), subject.up);
        let mut viewer = Self {
            subject,
            orbit,
            grid: None,
            up,
            looks: Default::default(),
            animation: List::default(),
            framed: 0,
            edges: false,
            shows_grid: false,
            flat: false,
            thickness: 1.0,
            detail: Default::default(),
        };
        viewer.adopt();
        viewer
    }

    /// Shows another model with the same switches, and frames it.
    pub fn show(&mut self, subject: Subject) {
        (self.up, self.subject) = (subject.up, subject);
        (self.orbit.viewpoint.eye, self.orbit.viewpoint.target) = (None, None);
        self.adopt();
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
        playback::relist(&mut self.animation, &self.subject.model);
        self.framed = if self.subject.model.rig.clips.is_empty() { self.animation.index } else { 0 };
        self.aim();
    }

    fn aim(&mut self) {
        let subject = &mut self.subject;
        if (subject.up, self.framed) != (self.up, self.animation.index) {
            let clips = playback::chosen(&self.animation, &subject.model);
            subject.outline = subject.model.outline_playing(self.up.world_from_model(), clips);
            (subject.up, self.framed) = (self.up, self.animation.index);
        }
        let world_from_file = self.up.rotation() * DAffine3::from_translation(-subject.model.origin);
        self.orbit.set_subject(subject.outline.clone(), world_from_file);
        self.grid = None;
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
            "Shows a model ({names}): name one on the command line. It is loaded again whenever it is saved."
        )
    }

    fn hint(&self) -> &'static str {
        "drag orbits, right-drag pans, wheel zooms, WASD flies, R resets"
    }

    fn settings(&mut self) -> Vec<Setting<'_>> {
        let mut settings = vec![
            Setting::list("animation", &mut self.animation, "Which of the file's clips to play"),
            Setting::switch("edges", &mut self.edges, "Draw the triangles' edges").key('x'),
            Setting::switch("grid", &mut self.shows_grid, "Show the ground and the axes").key('g'),
            Setting::switch("flat", &mut self.flat, "Light each triangle by its own plane").key('f'),
            Setting::switch("parallel", &mut self.orbit.parallel, "Parallel projection").key('o'),
            Setting::choice("up", &mut self.up, "The file's axis that points up").key('y'),
            Setting::number("thickness", &mut self.thickness, 0.2..=8.0, "The size of lines and points"),
        ];
        settings.extend(self.looks.settings());
        settings.extend(self.detail.settings(&self.subject.model));
        settings
    }

    fn welcome(&mut self) {
        self.detail.welcome();
        self.looks.welcome(&self.subject.model);
    }

    fn overlay(&mut self, canvas: &mut Canvas, _: &Shot) {
        self.detail.overlay(canvas);
    }

    fn settings_changed(&mut self) {
        if self.up != self.subject.up {
            (self.orbit.viewpoint.eye, self.orbit.viewpoint.target) = (None, None);
        }
        if (self.subject.up, self.framed) != (self.up, self.animation.index) {
            self.aim();
        }
        self.looks.dress(&mut self.subject.model);
    }

    fn is_animated(&self) -> bool {
        self.detail.is_refining() || !playback::chosen(&self.animation, &self.subject.model).is_empty()
    }

    fn orbit(&mut self) -> Option<&mut Orbit> {
        Some(&mut self.orbit)
    }

    fn up(&mut self) -> Option<&mut Up> {
        Some(&mut self.up)
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        let (world_from_model, bounds) = (self.up.world_from_model(), self.orbit.bounds());
        if self.shows_grid && self.grid.is_none() {
            let grid = grid::under(
                bounds,
                world_from_model.transform_point3(-self.subject.model.origin.as_vec3()),
                world_from_model,
            );
            let both = grid.bounds().union(bounds);
            self.grid = Some((grid, both));
        }
        let grid = self.grid.as_ref().filter(|_| self.shows_grid);
        let reach = self.looks.effects.reach(bounds).union(grid.map_or(bounds, |&(_, both)| both));
        let (view, to_eye) = self.orbit.view_from_eye(reach, &canvas.frame, shot);

        let (mut list, mut style) = (DrawList::new(view), self.style(shot, canvas.frame.size().y));
        let model_in_view =
            DAffine3::from_mat4(view.view_from_world.as_dmat4()) * to_eye * self.up.rotation();
        self.detail.prepare(&self.subject.model, model_in_view, shot, &mut style);
        let (model, mut pass) = (&self.subject.model, shot.pass(view.depth));
        let pose = Pose::playing(model, playback::chosen(&self.animation, model), shot.time);
        let [min, max] =
            [bounds.min, bounds.max].map(|corner| to_eye.transform_point3(corner.into()).as_vec3());
        let setup = Setup {
            pose: &pose,
            world_from_model: to_eye * self.up.rotation(),
            bounds: Bounds { min, max },
            view,
        };
        style.environment = canvas.environment.clone();
        self.looks.effects.prepare(&setup, &mut canvas.frame, &mut pass, &mut style);
        list.add_posed(pose, to_eye * self.up.rotation(), &style);
        self.looks.effects.add_ground(&mut list);
        if let Some((grid, _)) = grid {
            list.add_posed(Pose::rest(grid), to_eye, &Style { mode: DrawMode::Shaded, ..shot.style() });
        }
        canvas.render(&pass, &list.draws());
        self.detail.finish(&self.subject.model, &view, shot, canvas);
    }
}
