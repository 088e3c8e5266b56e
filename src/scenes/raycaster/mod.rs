//! The `raycaster` and `city` demos: a player in a level, with meshes among the walls.

mod map;
mod props;

use glam::Vec2;

use self::map::Map;
use self::props::Props;
use super::{Canvas, Input, Lettering, Scene, Setting, Shot};
use crate::frame::{Colour, DrawMode, Frame, MAX_SIDE};
use crate::import::{LevelFile, parse_level};
use crate::raycast::{self, Eye, Level, Look, Player, Surfaces};

/// In cells a second.
const WALKING_SPEED: f32 = 2.6;
const RUNNING_FACTOR: f32 = 2.2;
/// In degrees a second, across and up.
const LOOKING_SPEED: Vec2 = Vec2::new(130.0, 60.0);
/// In degrees for a drag of one frame height.
const DRAG_ANGLE: Vec2 = Vec2::new(110.0, -60.0);
const MAX_PITCH: f32 = 45.0;

/// A walk through a level.
pub struct Raycaster {
    file: LevelFile,
    /// Shown in place of the file's level, with its number of rooms a side.
    maze: Option<(u32, LevelFile)>,
    maze_rooms: u32,
    seed: u64,
    is_city: bool,
    eye: Eye,
    textures: bool,
    show_map: bool,
    props: Props,
}

impl Raycaster {
    /// Starts at the start of a level. The seed is for mazes.
    pub fn new(file: LevelFile, seed: u64) -> Self {
        let (eye, props) = (Eye::new(file.level.start()), Props::default());
        Self {
            file,
            maze: None,
            maze_rooms: 0,
            seed,
            is_city: false,
            eye,
            textures: true,
            show_map: false,
            props,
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
        let mut scene = Self { is_city: true, ..Self::new(Level::city(seed).into(), seed) };
        scene.restart();
        scene
    }

    /// Shows a new version of the level. The player stays put if that is still floor.
    pub fn replace_level(&mut self, file: LevelFile) {
        self.file = file;
        if self.settle_doors().is_none() {
            self.restart();
        }
    }

    /// Where the player is.
    pub fn player(&self) -> Player {
        self.eye.player
    }

    fn shown(&self) -> &LevelFile {
        self.maze.as_ref().map_or(&self.file, |maze| &maze.1)
    }

    fn level_mut(&mut self) -> &mut Level {
        &mut self.maze.as_mut().map_or(&mut self.file, |maze| &mut maze.1).level
    }

    fn restart(&mut self) {
        self.eye.player = self.shown().level.start();
        self.eye.pitch = if self.is_city && self.maze.is_none() { 13.0 } else { 0.0 };
    }

    /// After a jump, puts the doors as they would be had the player walked. `None` is a jump into a wall.
    fn settle_doors(&mut self) -> Option<()> {
        let position = self.eye.player.position;
        self.level_mut().slide_doors(position, f32::MAX);
        self.shown().level.is_floor(position).then_some(())
    }

    /// The eye for a shot. Sliders can put the player in a wall, so then it looks from the nearest floor.
    fn eye_for(&self, shot: &Shot) -> Eye {
        let (level, Player { mut position, direction }) = (&self.shown().level, self.eye.player);
        if !level.is_floor(position) {
            position = level.room_near(position).unwrap_or(position);
        }
        Eye { player: Player { position, direction: direction - shot.turn }, ..self.eye }
    }

    fn map(&self, size: Vec2) -> Option<Map<'_>> {
        self.show_map.then(|| Map::new(self.shown(), self.eye.player.position, size))?
    }
}

impl Scene for Raycaster {
    fn name(&self) -> &'static str {
        if self.is_city { "city" } else { "raycaster" }
    }

    fn about(&self) -> String {
        let about = if self.is_city {
            "The raycaster again, with cells of any height and diagonal facades. A ray carries on over each \
             roof until nothing taller could show behind it."
        } else {
            "One ray for each column finds the nearest wall, and its distance gives the wall's height. Rays \
             write depth too, so walls, sprites and real triangles hide one another. Try 8 rays, or fisheye."
        };
        about.into()
    }

    fn hint(&self) -> &'static str {
        "WASD walk, Shift run, arrows or drag look, M map"
    }

    fn settings(&mut self) -> Vec<Setting<'_>> {
        let size = self.shown().level.size().as_vec2();
        let Eye { player: Player { position, direction }, fov, height_scale, pitch, rays, fisheye } =
            &mut self.eye;
        let Vec2 { x, y } = position;
        vec![
            Setting::number("fov", fov, 10.0..=160.0, "Horizontal angle of a 4:3 frame"),
            Setting::count("rays", rays, 4..=MAX_SIDE as u32, "How many rays, up to one a column")
                .logarithmic(),
            Setting::number("height-scale", height_scale, 0.1..=4.0, "Frame heights of a wall one cell away"),
            // A new maze moves the player, so a printed command must set it first.
            Setting::whole(
                "maze",
                &mut self.maze_rooms,
                0..=Level::MAX_MAZE,
                "Rooms a side of a maze, or 0 for none",
            )
            .logarithmic(),
            Setting::number("direction", direction, -360.0..=360.0, "0 faces +x, and 90 faces +y"),
            Setting::number("pitch", pitch, -MAX_PITCH..=MAX_PITCH, "Looks up by shifting the horizon"),
            Setting::number("x", x, 0.0..=size.x, "The player's column"),
            Setting::number("y", y, 0.0..=size.y, "The player's row"),
            Setting::switch("textures", &mut self.textures, "Off, surfaces are flat-shaded").key('x'),
            Setting::switch("fisheye", fisheye, "Leaves out the correction that keeps walls straight")
                .key('f'),
            Setting::switch("map", &mut self.show_map, "The level from above; click it to go there").key('m'),
        ]
    }

    fn settings_changed(&mut self) {
        let rooms = self.maze_rooms;
        if rooms != self.maze.as_ref().map_or(0, |maze| maze.0) {
            self.maze = (rooms > 0).then(|| (rooms, Level::maze(rooms, self.seed).into()));
            self.restart();
        }
        self.settle_doors();
    }

    fn update(&mut self, input: &Input, dt: f32) {
        if input.reset {
            self.restart();
        }
        let (mut player, look) = (self.eye.player, input.look * LOOKING_SPEED * dt + input.drag * DRAG_ANGLE);
        if look != Vec2::ZERO {
            player.direction = (player.direction + look.x).rem_euclid(360.0);
            self.eye.pitch = (self.eye.pitch + look.y).clamp(-MAX_PITCH, MAX_PITCH);
        }
        let level = self.level_mut();
        level.slide_doors(player.position, dt);
        if input.walk != Vec2::ZERO {
            let (forward, speed) =
                (player.forward(), WALKING_SPEED * if input.run { RUNNING_FACTOR } else { 1.0 });
            let heading = (forward * input.walk.y + forward.perp() * input.walk.x).clamp_length_max(1.0);
            player.position = level.room_near(player.position).unwrap_or(level.start().position);
            player.walk(level, heading * speed * dt);
        }
        self.eye.player = player;
    }

    fn is_animated(&self) -> bool {
        self.shown().level.doors_are_moving() || self.shown().stands.iter().any(props::moves)
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        let surfaces = match shot.mode {
            DrawMode::Wireframe => Surfaces::Wireframe,
            DrawMode::Normals => Surfaces::Normals,
            DrawMode::Shaded if shot.for_ascii && !self.is_city => Surfaces::Hues,
            DrawMode::Shaded if shot.for_ascii && self.textures => Surfaces::Stark,
            DrawMode::Shaded if self.textures => Surfaces::Textured,
            DrawMode::Shaded => Surfaces::Flat,
        };
        let (eye, look) =
            (self.eye_for(shot), Look { surfaces, background: shot.background, depth_test: shot.depth_test });
        raycast::draw(&mut canvas.frame, &self.shown().level, &eye, look);
        if surfaces == Surfaces::Stark {
            raise_contrast(&mut canvas.frame);
        }
        self.props.draw(canvas, shot, self.shown(), &eye);
    }

    fn lettering(&self) -> Lettering {
        if self.is_city { Lettering::Brightness } else { Lettering::Distance(12.0) }
    }

    fn welcome(&mut self) {
        self.show_map = true;
    }

    fn opens_in_ascii(&self) -> bool {
        self.is_city
    }

    fn overlay(&mut self, canvas: &mut Canvas, shot: &Shot) {
        if let Some(map) = self.map(canvas.frame.size()) {
            map.draw(&mut canvas.frame, &self.eye_for(shot));
        }
    }

    fn click(&mut self, position: Vec2, size: Vec2) -> bool {
        let Some(point) = self.map(size).and_then(|map| map.point_at(position)) else { return false };
        if let Some(room) = self.shown().level.room_near(point) {
            self.eye.player.position = room;
            self.settle_doors();
        }
        true
    }
}

/// Darkens walls and brightens windows, so that they get characters from opposite ends of the ramp.
fn raise_contrast(frame: &mut Frame) {
    for pixel in frame.colours_mut() {
        let rgb = Colour(*pixel).rgb();
        let (level, gain) = (rgb.max_element(), 0.25 + 1.6 * rgb.max_element());
        *pixel = Colour::from_rgb(rgb * gain.min(1.0 / level)).0;
    }
}
