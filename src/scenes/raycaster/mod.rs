//! The `raycaster` and `city` demos: a player in a level, with meshes among the walls.

mod game;
mod looks;
mod map;
mod one_ray;
mod pocket;
mod props;
mod settings;
mod steering;
mod symbol;

use glam::Vec2;

use self::game::Game;
use self::looks::{Characters, Looks, MapSize, Status, raise_contrast};
use self::map::Layout;
use self::one_ray::{Followed, OneRay};
use self::props::Props;
use self::steering::steer;
use super::{Canvas, Input, Lettering, Scene, Setting, Shot};
use crate::import::{LevelFile, parse_level};
use crate::raycast::{self, Eye, Level, Look, Player, Surfaces};
use crate::view::glyphs::Glyphs;

/// A walk through a level.
pub struct Raycaster {
    game: Game,
    eye: Eye,
    looks: Looks,
    one_ray: OneRay,
    /// What the map is centred on. It holds still during a drag, or it would run from under the pointer.
    map_focus: Vec2,
    /// The ray that the last picture singled out, and the words that explain it.
    followed: Option<(Followed, Vec<String>)>,
    /// Whether the key for the next level was down already.
    was_going_on: bool,
    /// Reaching the exit stops the player until the keys are let go, or they would walk on through it.
    is_halted: bool,
    props: Props,
    glyphs: Glyphs,
}

impl Raycaster {
    /// Starts at the start of a level. The seed is for mazes.
    pub fn new(file: LevelFile, seed: u64) -> Self {
        let start = file.level.start();
        Self {
            eye: Eye { elevation: file.level.ground(start.position), ..Eye::new(start) },
            game: Game::new(file, seed),
            looks: Looks::USUAL,
            one_ray: OneRay::default(),
            map_focus: start.position,
            followed: None,
            was_going_on: false,
            is_halted: false,
            props: Props::default(),
            glyphs: Glyphs::default(),
        }
    }

    /// The castle that zview comes with.
    pub fn built_in(seed: u64) -> Self {
        let text = include_bytes!("../../../assets/castle.txt");
        let castle = parse_level("castle.txt", text);
        Self::new(castle.expect("the built-in level is sound").value, seed)
    }

    /// A city at night, generated from the seed.
    pub fn city(seed: u64) -> Self {
        let mut scene = Self::new(Level::city(seed).into(), seed);
        scene.looks.characters = Some(Characters::Brightness);
        scene.restart();
        scene
    }

    /// Shows a new version of the level. The player stays put if that is still floor.
    pub fn replace_level(&mut self, file: LevelFile) {
        self.game.reload(file);
        self.settle();
        if !self.game.level().is_floor(self.eye.player.position) {
            self.restart();
        }
    }

    /// Where the player is.
    pub fn player(&self) -> Player {
        self.eye.player
    }

    fn is_city(&self) -> bool {
        self.looks.characters.is_some()
    }

    fn is_at_exit(&self) -> bool {
        self.game.level().exit_at(self.eye.player.position).is_some()
    }

    fn restart(&mut self) {
        self.game.restart();
        self.is_halted = false;
        let (level, looks_up) = (self.game.level(), self.is_city() && self.game.maze_rooms == 0);
        (self.eye.player, self.eye.pitch) = (level.start(), if looks_up { 13.0 } else { 0.0 });
        (self.map_focus, self.eye.elevation) =
            (self.eye.player.position, level.ground(self.eye.player.position));
    }

    /// After a jump, puts the doors and the eye as they would be had the player walked.
    fn settle(&mut self) {
        let position = self.eye.player.position;
        self.game.level_mut().slide_doors(position, f32::MAX);
        self.eye.elevation = self.game.level().ground(position);
    }

    /// The eye for a shot. Sliders can put the player in a wall, so then it looks from the nearest floor.
    fn eye_for(&self, shot: &Shot) -> Eye {
        let (level, mut eye) = (self.game.level(), self.eye);
        if !level.is_floor(eye.player.position) {
            eye.player.position = level.room_near(eye.player.position).unwrap_or(eye.player.position);
            eye.elevation = level.ground(eye.player.position);
        }
        eye.player.direction -= shot.turn;
        Eye { span: if self.looks.map == MapSize::Large { 0.5 } else { 1.0 }, ..eye }
    }

    fn map_layout(&self, frame: Vec2) -> Option<Layout> {
        let level = self.game.level().size();
        match self.looks.map {
            MapSize::Off => None,
            MapSize::Small => Layout::small(level, self.map_focus, frame),
            MapSize::Large => Layout::large(level, self.map_focus, frame, self.one_ray.place > 0),
        }
    }

    fn shows_status(&self) -> bool {
        match self.looks.status {
            Status::Auto => self.game.has_begun() && self.followed.is_none(),
            status => status == Status::On,
        }
    }
}

impl Scene for Raycaster {
    fn name(&self) -> &'static str {
        if self.is_city() { "city" } else { "raycaster" }
    }

    fn about(&self) -> String {
        let about = if self.is_city() {
            "The raycaster again, with cells of any height and diagonal facades. A ray carries on over each \
             roof until nothing taller could show behind it."
        } else {
            "One ray for each column finds the nearest wall, and its distance gives the wall's height. Rays \
             write depth too, so walls, sprites and real triangles hide one another. Try 8 rays, or find \
             the keys and the way out."
        };
        about.into()
    }

    fn hint(&self) -> &'static str {
        "WASD walk, Shift run, arrows or drag look, M map, R restart"
    }

    fn settings(&mut self) -> Vec<Setting<'_>> {
        self.list_settings()
    }

    fn settings_changed(&mut self) {
        if self.game.update_maze() {
            self.restart();
        }
        // The key that steps the ray goes round.
        if self.followed.as_ref().is_some_and(|ray| ray.0.is_stepped_past(self.one_ray.step)) {
            self.one_ray.step = 0;
        }
        self.map_focus = self.eye.player.position;
        self.settle();
    }

    fn update(&mut self, input: &Input, dt: f32) {
        let goes_on = !std::mem::replace(&mut self.was_going_on, input.rise > 0.0) && input.rise > 0.0;
        if input.reset || goes_on && self.game.go_on() {
            self.restart();
        }
        self.game.level_mut().slide_doors(self.eye.player.position, dt);
        self.is_halted &= input.walk != Vec2::ZERO;
        let (walk, was_at_exit) = (if self.is_halted { Vec2::ZERO } else { input.walk }, self.is_at_exit());
        steer(&mut self.eye, self.game.level(), &Input { walk, ..*input }, dt);
        self.is_halted |= self.is_at_exit() && !was_at_exit;
        if input.walk != Vec2::ZERO {
            self.game.start_clock();
            self.map_focus = self.eye.player.position;
        }
        self.game.visit(self.eye.player.position);
    }

    fn is_animated(&self) -> bool {
        let file = self.game.file();
        file.level.doors_are_moving()
            || file.stands.iter().any(props::moves)
            || self.game.clock_is_running()
            || self.eye.elevation != file.level.ground(self.eye.player.position)
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        let (eye, surfaces, size) = (self.eye_for(shot), self.looks.surfaces(shot), canvas.frame.size());
        // `render` never updates, yet its settings can put the player on a key or at the exit.
        self.game.now = shot.time;
        self.game.visit(eye.player.position);

        let look = Look { surfaces, background: shot.background, depth_test: shot.depth_test };
        raycast::draw(&mut canvas.frame, self.game.level(), &eye, look);
        if surfaces == Surfaces::Stark {
            raise_contrast(&mut canvas.frame);
        }
        self.props.draw(canvas, shot, self.game.file(), &eye);
        self.followed = self.one_ray.follow(self.game.level(), &eye, size).map(|ray| {
            ray.highlight(&mut canvas.frame);
            let words = ray.explain(&eye, size.y);
            (ray, words)
        });
    }

    fn lettering(&self) -> Lettering {
        self.looks.lettering()
    }

    fn welcome(&mut self) {
        self.looks.map = MapSize::Small;
    }

    fn opens_in_ascii(&self) -> bool {
        self.is_city()
    }

    fn readout(&self) -> Vec<String> {
        let mut lines = self.followed.as_ref().map_or(Vec::new(), |followed| followed.1.clone());
        if self.shows_status() {
            lines.extend(self.game.status(self.eye.player.position));
        }
        lines
    }

    fn asks_for_readout(&self) -> bool {
        self.followed.is_some() || self.looks.status == Status::On
    }

    fn announces(&self) -> bool {
        self.is_at_exit() && self.followed.is_none()
    }

    fn overlay(&mut self, canvas: &mut Canvas, shot: &Shot) {
        if self.shows_status() {
            pocket::draw(&mut canvas.frame, self.game.level());
        }
        if let Some(layout) = self.map_layout(canvas.frame.size()) {
            let (eye, ray) = (self.eye_for(shot), self.followed.as_ref().map(|followed| &followed.0));
            map::draw(&mut canvas.frame, &mut self.glyphs, &layout, self.game.file(), &eye, ray);
        }
    }

    fn click(&mut self, position: Vec2, size: Vec2) -> bool {
        let Some(point) = self.map_layout(size).and_then(|map| map.point_at(position)) else { return false };
        if let Some(room) = self.game.level().room_near(point) {
            self.eye.player.position = room;
            self.settle();
        }
        true
    }
}
