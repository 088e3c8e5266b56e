//! An island of a hundred trillion triangles, drawn by the randomized z-buffer.

mod flight;
mod land;
mod light;
mod noise;
mod outlook;
mod plants;
mod stands;
mod world;

use glam::{FloatExt, Vec3};

use self::flight::Flight;
use self::light::{Daylight, Foliage, Ground};
use self::world::{HORIZON, World};
use super::pace::Pace;
use super::{Canvas, Input, Orbit, Scene, Setting, Shot};
use crate::frame::{Colour, DrawMode};
use crate::mesh::Bounds;
use crate::model::{Outline, Pose};
use crate::raster::{Pass, Sampling, Tally};
use crate::stock::DrawList;

/// How many pixels apart samples may be, at a density of 1.
const GRAIN: f32 = 5.0;
/// Between these heights, the grain shrinks by this share. Whole crowns need the samples, and fewer lie behind one another.
const ALOFT: [f32; 2] = [40.0, 120.0];
const FINER_ALOFT: f32 = 0.265;
/// A person who stops to look gets so many times the samples.
const RESTING_DENSITY: f32 = 4.0;
/// The roughness that gives up multisampling. It goes late, since leaves glitter without it.
const SINGLE_FROM: u32 = 4;
const FOV: f32 = 50.0;
/// In metres.
const FARTHEST_NEAR_PLANE: f32 = 0.05;

/// Flies over a landscape that is grown from a seed.
pub struct Forest {
    seed: u64,
    /// The side in kilometres that is asked for, and the one that the world has.
    size: u32,
    grown: u32,
    world: World,
    start: Flight,
    /// Holds the camera, so that the command line can set it.
    orbit: Orbit,
    density: f32,
    tint: bool,
    counts: bool,
    pace: Pace,
    /// Of the last picture.
    tally: Tally,
    nearest: f64,
}

impl Forest {
    pub fn new(seed: u64) -> Self {
        const SIZE: u32 = 50;
        let world = World::new(seed, SIZE);
        let mut forest = Self {
            seed,
            size: SIZE,
            grown: SIZE,
            start: outlook::best(&world.land),
            orbit: Orbit::new(Outline::around(|| [-1.0, 1.0].map(Vec3::splat).into_iter())),
            world,
            density: 1.0,
            tint: false,
            counts: false,
            pace: Pace::default(),
            tally: Tally::default(),
            nearest: f64::INFINITY,
        };
        forest.orbit.viewpoint.fov = Some(FOV);
        forest.go(forest.start);
        forest
    }

    fn flight(&self) -> Flight {
        let viewpoint = &self.orbit.viewpoint;
        Flight {
            eye: viewpoint.eye.unwrap_or(self.start.eye),
            target: viewpoint.target.unwrap_or(self.start.target),
        }
    }

    fn go(&mut self, Flight { eye, target }: Flight) {
        (self.orbit.viewpoint.eye, self.orbit.viewpoint.target) = (Some(eye), Some(target));
    }
}

impl Scene for Forest {
    fn name(&self) -> &'static str {
        "forest"
    }

    fn about(&self) -> String {
        "An island of over a hundred trillion triangles, in which every leaf has its veins. Whatever is smaller \
         than a pixel is drawn from random samples of its surface, so a frame's time goes by the picture, \
         and hardly by the size of the island."
            .into()
    }

    fn hint(&self) -> &'static str {
        "WASD flies, E and Q rise and sink, drag looks, T tints the samples, R resets"
    }

    fn settings(&mut self) -> Vec<Setting<'_>> {
        vec![
            Setting::switch("tint", &mut self.tint, "Show what is sampled in pink").key('t'),
            Setting::number("density", &mut self.density, 0.02..=8.0, "How many samples a pixel gets")
                .logarithmic(),
            Setting::whole("size", &mut self.size, 1..=80, "The island's side, in kilometres"),
            Setting::switch("counts", &mut self.counts, "Show what is drawn, and what that stands for")
                .minor(),
        ]
    }

    fn settings_changed(&mut self) {
        self.pace.stir();
        if std::mem::replace(&mut self.grown, self.size) != self.size {
            // A camera from the command line stays. A person might be left far out at sea.
            let (flight, has_flown) = (self.flight(), self.flight().eye != self.start.eye);
            self.world = World::new(self.seed, self.size);
            self.start = outlook::best(&self.world.land);
            self.go(if has_flown && !self.pace.is_live { flight } else { self.start });
        }
    }

    fn update(&mut self, input: &Input, dt: f32) {
        let is_steered = [input.walk, input.look, input.drag, input.pan, glam::vec2(input.rise, input.zoom)]
            != [glam::Vec2::ZERO; 5];
        if input.reset {
            self.go(self.start);
        } else if is_steered {
            self.go(self.flight().moved(input, dt.into(), &self.world.land, self.nearest));
        }
    }

    fn is_animated(&self) -> bool {
        false
    }

    fn is_refining(&self) -> bool {
        self.pace.is_refining()
    }

    fn orbit(&mut self) -> Option<&mut Orbit> {
        Some(&mut self.orbit)
    }

    fn welcome(&mut self) {
        (self.pace.is_live, self.counts) = (true, true);
    }

    fn readout(&self) -> Vec<String> {
        let (Tally { primitives, samples, .. }, eye) = (self.tally, self.flight().eye);
        let lines = [
            format!("{} triangles in all", grouped(self.world.triangles())),
            format!("{} drawn, and {} samples", grouped(primitives), grouped(samples)),
            format!("{} m up", grouped((eye.y - self.world.land.surface_under(eye)).round() as u64)),
        ];
        if self.counts { lines.into() } else { Vec::new() }
    }

    fn asks_for_readout(&self) -> bool {
        self.counts
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        self.go(self.flight().above(&self.world.land));
        let all = Bounds { min: Vec3::splat(-HORIZON), max: Vec3::splat(HORIZON) };
        let ((view, to_eye), size) =
            (self.orbit.view_from_eye(all, &canvas.frame, shot), canvas.frame.size());
        // A far target would push the near plane out past the nearest trees.
        let view = view.with_near_plane_within(FARTHEST_NEAR_PLANE);
        let stride = self.pace.begin((view.precise_view_from_world() * to_eye, size, 0.0), true);
        let is_resting = self.pace.is_live && stride.roughness == 0;
        let eye = self.flight().eye;
        let aloft = ((eye.y - self.world.land.surface_under(eye)) as f32).smoothstep(ALOFT[0], ALOFT[1]);
        let grain = GRAIN * (1.0 - FINER_ALOFT * aloft)
            / (self.density * if is_resting { RESTING_DENSITY } else { 1.0 }).sqrt();
        let (sampling, samples) = stride.roughen(
            (Sampling { grain, layers: 1, is_foliage: true, patience: None }, shot.samples),
            SINGLE_FROM,
        );

        let (mut list, mut style) = (DrawList::new(view), shot.style());
        list.add_posed(Pose::rest(&self.world.ground), to_eye, &style);
        style.state.sampling = Some(sampling);
        list.add_posed(Pose::rest(&self.world.woods), to_eye, &style);

        let daylight = Daylight::new(&self.world.maps, &view, -to_eye.translation, size);
        let (ground, foliage) = (Ground(daylight), Foliage { daylight, tints_samples: self.tint });
        let (mut draws, is_shaded) =
            (list.draws(), shot.mode == DrawMode::Shaded && shot.diagnostic.is_none());
        if is_shaded {
            draws[0].shade_with(&ground);
            draws[1].shade_with(&foliage);
        }
        let has_sky = is_shaded && shot.background == Shot::default().background;
        let clear = Some(if has_sky { Colour::TRANSPARENT } else { shot.background });
        canvas.render(&Pass { clear, samples, ..shot.pass(view.depth) }, &draws);
        if has_sky {
            daylight.paint_sky(&mut canvas.frame);
        }
        (self.tally, self.nearest) = (canvas.tally(), flight::nearest_ahead(&canvas.frame));
        self.pace.end(&self.tally);
    }
}

/// With a comma after each three digits.
fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}
