//! The ways to look into a model, and the order in which they take part in a picture.

use glam::DAffine3;

use super::flaws::Flaws;
use super::grid::Grid;
use super::parts::Parts;
use super::playback::{Edition, Playing};
use super::ruler::{Ruler, mark_dimensions};
use super::section::Section;
use super::stage::Stage;
use crate::frame::DrawMode;
use crate::mesh::Bounds;
use crate::model::{Model, Pose, View};
use crate::raster::{Cull, Pass};
use crate::scenes::survey::Units;
use crate::scenes::{Canvas, Setting, Shot, choice};
use crate::stock::{Channel, Diagnostic, DrawList, Style};

choice!(Channel {
    All: "all",
    Base: "base",
    Metallic: "metallic",
    Roughness: "roughness",
    Normal: "normal",
    Occlusion: "occlusion",
    Emission: "emission"
});

#[derive(Default)]
pub(super) struct Tools {
    pub parts: Parts,
    pub ruler: Ruler,
    section: Section,
    /// Around the model: at rest in its own space, and upright wherever it moves.
    bounds: Bounds,
    upright_bounds: Bounds,
    upright_from_file: DAffine3,
    grid: Option<Grid>,
    /// That of the pose in the picture that is being made.
    edition: Edition,
    /// With that of the pose in which they were placed.
    flaws: Option<(Flaws, Edition)>,
    shows_size: bool,
    shows_grid: bool,
    shows_dimensions: bool,
    shows_health: bool,
    shows_checker: bool,
    channel: Channel,
}

impl Tools {
    /// Starts on another model, or on a new version of the same.
    pub fn take_up(&mut self, model: &Model) {
        self.parts.relist(model);
        self.flaws = None;
        self.ruler.clear();
    }

    pub fn stand(&mut self, bounds: Bounds, upright_bounds: Bounds, upright_from_file: DAffine3) {
        (self.bounds, self.upright_bounds) = (bounds, upright_bounds);
        (self.upright_from_file, self.grid) = (upright_from_file, None);
    }

    pub fn welcome(&mut self) {
        self.shows_size = true;
        self.parts.isolate(&[]);
        self.ruler.clear();
    }

    pub fn settings(&mut self) -> Vec<Setting<'_>> {
        let mut settings = vec![
            Setting::switch(
                "grid",
                &mut self.shows_grid,
                "Show the ground, with its coordinates, and the axes",
            )
            .key('g'),
            Setting::switch("measure", &mut self.ruler.is_measuring, "Give the distance between two clicks")
                .key('m'),
            Setting::switch("health", &mut self.shows_health, "Mark back faces, holes and other faults")
                .key('k'),
            Setting::switch(
                "dimensions",
                &mut self.shows_dimensions,
                "Draw the box around the model, with its lengths",
            ),
            Setting::switch(
                "uv-checker",
                &mut self.shows_checker,
                "Show the texture coordinates as a pattern",
            )
            .key('u')
            .minor(),
            Setting::choice("channel", &mut self.channel, "Show one property of the materials by itself"),
        ];
        settings.extend(self.section.settings());
        settings
    }

    fn units(&self, model: &Model) -> Units {
        Units::new(model, self.bounds.size().into())
    }

    pub fn readout(&self, model: &Model) -> Vec<String> {
        let (units, mut lines) = (self.units(model), Vec::new());
        // Half blocks have no room for the lengths on the box.
        let gives_size = self.shows_size || self.shows_dimensions;
        lines.extend(gives_size.then(|| format!("size {}", units.size(self.bounds.size().into()))));
        let grid = self.grid.as_ref().filter(|_| self.shows_grid && self.shows_size);
        lines.extend(grid.map(|grid| format!("grid lines every {}", units.length(grid.spacing.into()))));
        let hidden = self.parts.hidden().count();
        lines.extend((hidden > 0 && self.shows_size).then(|| format!("{hidden} hidden; / lists them")));
        let level = |axis: usize, level: f64| units.length(level + model.origin[axis]);
        lines.extend(self.section.readout(self.bounds, level));
        lines.extend(self.flaws.iter().filter(|_| self.shows_health).flat_map(|(flaws, _)| flaws.readout()));
        lines.extend(self.ruler.readout(&self.parts, &units));
        lines
    }

    pub fn asks_for_readout(&self) -> bool {
        self.shows_health || self.shows_dimensions
    }

    /// Makes what the next picture needs, and gives the upright box around all that it draws.
    pub fn prepare(&mut self, pose: &Pose, playing: Playing) -> Bounds {
        self.edition = Edition { parts: self.parts.version(), playing };
        if self.shows_health {
            self.prepare_flaws(pose);
        }
        if !self.shows_grid {
            return self.upright_bounds;
        }
        self.grid.get_or_insert_with(|| Grid::under(self.upright_bounds, self.upright_from_file)).bounds
    }

    fn prepare_flaws(&mut self, pose: &Pose) {
        // Meshes that only move keep their flaws. Those that bend may not.
        let (now, bends) = (self.edition, !pose.model().rig.bodies.is_empty());
        let mut flaws = match self.flaws.take_if(|(_, then)| *then != now) {
            None if self.flaws.is_some() => return,
            Some((flaws, then)) if then.parts == now.parts && !bends => flaws,
            _ => Flaws::find(pose),
        };
        flaws.place(pose);
        self.flaws = Some((flaws, now));
    }

    /// Whether the model is shown in its materials, as shadows and glass take it to be.
    pub fn allows_effects(&self) -> bool {
        !(self.shows_health || self.shows_checker) && self.channel == Channel::All
    }

    pub fn is_cut(&self) -> bool {
        self.section.is_on()
    }

    /// The view to draw through, which a section cuts short.
    pub fn view(&self, stage: &Stage) -> View {
        self.section.blade(self.bounds, stage).map_or(stage.view, |blade| blade.view(stage))
    }

    /// Adds the model as the tools show it, and the grid.
    pub fn add_to<'a>(
        &'a self,
        list: &mut DrawList<'a>,
        pose: &Pose<'a>,
        stage: &Stage,
        shot: &Shot,
        mut style: Style,
    ) {
        let is_shaded = shot.diagnostic.is_none() && shot.mode == DrawMode::Shaded;
        style.channel = self.channel;
        // A cut lays bare the backs of faces.
        if self.section.is_on() && shot.cull == Cull::Auto {
            style.state.cull = Cull::None;
        }
        if self.shows_checker && is_shaded {
            style.diagnostic = Some(Diagnostic::Checker);
        }
        match self.flaws.as_ref().filter(|_| self.shows_health && is_shaded) {
            Some((flaws, _)) => flaws.add_to(list, pose, stage, self.bounds.size().max_element(), &style),
            None => list.add_posed(pose.clone(), stage.world_from_model, &style),
        }
        if !self.section.is_on() {
            self.add_grid(list, stage, shot);
        }
    }

    fn add_grid<'a>(&'a self, list: &mut DrawList<'a>, stage: &Stage, shot: &Shot) {
        if let Some(grid) = self.grid.as_ref().filter(|_| self.shows_grid && shot.diagnostic.is_none()) {
            let style = Style { mode: DrawMode::Shaded, ..shot.style() };
            list.add_posed(Pose::rest(&grid.lines), stage.world_from_upright, &style);
        }
    }

    /// Fills the cut, looks into a click if the frame is of materials, and lays the marks.
    pub fn finish(&mut self, pose: &Pose, stage: &Stage, shot: &Shot, canvas: &mut Canvas) {
        let (_, moment) = self.edition.playing;
        if let Some(blade) = self.section.blade(self.bounds, stage) {
            self.section.cut(pose, self.bounds, self.edition);
            self.section.fill(&blade, pose.model(), stage, shot, canvas);
            // The grid has a pass of its own, or it would be cut too.
            if self.shows_grid {
                let mut list = DrawList::new(stage.view);
                self.add_grid(&mut list, stage, shot);
                canvas.render(&Pass { clear: None, ..shot.pass(stage.view.depth) }, &list.draws());
            }
        }
        if shot.diagnostic.is_some() {
            return self.ruler.pick(pose, stage, &canvas.frame, moment);
        }
        let (units, marks) = (self.units(pose.model()), &mut canvas.marks);
        // Their words would lie on one another.
        if self.shows_dimensions {
            mark_dimensions(self.bounds, stage, &units, marks);
        } else if let Some(grid) = self.grid.as_ref().filter(|_| self.shows_grid) {
            grid.mark(stage, &units, marks);
        }
        self.ruler.mark(stage, &units, moment, marks);
    }
}
