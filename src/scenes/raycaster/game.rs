//! Playing to win: which level is shown, the clock, and the ending.

use glam::Vec2;

use crate::import::{LevelFile, Link, Next, Progress, printable};
use crate::raycast::{Exit, Level};

/// Rooms a side of the maze that an exit can lead to.
const NEXT_MAZE: u32 = 6;

pub(super) struct Game {
    first: LevelFile,
    /// The level that exits have led to, which is shown in place of the first.
    later: Option<(Link, LevelFile)>,
    /// Shown in place of either, with its number of rooms a side.
    maze: Option<(u32, LevelFile)>,
    /// The setting that asks for a maze.
    pub maze_rooms: u32,
    seed: u64,
    /// The moment of the animation, which the clock goes by so that a pause stops it.
    pub now: f64,
    started: Option<f64>,
    /// The exit that was reached, and after how many seconds.
    ending: Option<(Exit, f64)>,
    /// What went wrong with a later level.
    trouble: Option<String>,
}

impl Game {
    pub fn new(first: LevelFile, seed: u64) -> Self {
        let (later, maze, started, ending, trouble) = Default::default();
        Self { first, later, maze, maze_rooms: 0, seed, now: 0.0, started, ending, trouble }
    }

    pub fn file(&self) -> &LevelFile {
        let later = self.later.as_ref().map(|later| &later.1);
        self.maze.as_ref().map(|maze| &maze.1).or(later).unwrap_or(&self.first)
    }

    pub fn level(&self) -> &Level {
        &self.file().level
    }

    pub fn level_mut(&mut self) -> &mut Level {
        let later = self.later.as_mut().map(|later| &mut later.1);
        &mut self.maze.as_mut().map(|maze| &mut maze.1).or(later).unwrap_or(&mut self.first).level
    }

    /// Makes the maze that the setting asks for, and says whether that changed the level.
    pub fn update_maze(&mut self) -> bool {
        let rooms = self.maze_rooms;
        let is_changed = rooms != self.maze.as_ref().map_or(0, |maze| maze.0);
        if is_changed {
            self.maze = (rooms > 0).then(|| (rooms, Level::maze(rooms, self.seed).into()));
        }
        is_changed
    }

    /// Takes a new version of the first level, and reads the later one again. The player keeps whatever
    /// still lies where it was picked up.
    pub fn reload(&mut self, first: LevelFile) {
        let places: Vec<Vec2> = self.level().things.held().map(|thing| thing.0).collect();
        (self.first, self.ending) = (first, None);
        if let Some((link, _)) = &self.later {
            self.follow(link.clone());
        }
        places.into_iter().for_each(|place| self.level_mut().pick_up(place));
    }

    /// Begins the level again, or after the end of the last one, the first.
    pub fn restart(&mut self) {
        if self.maze.is_none() && self.ending.is_some() && self.next().is_none() {
            self.later = None;
        }
        // A warning that has only just come with the level stays.
        if self.started.is_some() || self.ending.is_some() {
            self.trouble = None;
        }
        (self.started, self.ending) = (None, None);
        self.level_mut().restart();
    }

    pub fn start_clock(&mut self) {
        self.started.get_or_insert(self.now);
    }

    pub fn clock_is_running(&self) -> bool {
        self.started.is_some() && self.ending.is_none() && self.level().has_exit()
    }

    pub fn has_begun(&self) -> bool {
        self.started.is_some() || self.ending.is_some() || self.later.is_some()
    }

    /// Picks up what lies at `position`, and ends the level if the exit is there.
    pub fn visit(&mut self, position: Vec2) {
        self.level_mut().pick_up(position);
        self.ending = self.level().exit_at(position).map(|exit| (exit, self.seconds())).or(self.ending);
    }

    /// Goes on to the level that the exit names, and says whether there was one that could be read.
    pub fn go_on(&mut self) -> bool {
        let has_moved = match self.next().cloned() {
            Some(Next::File(link)) => self.follow(link),
            Some(Next::Maze) => {
                self.maze_rooms = NEXT_MAZE;
                self.update_maze()
            }
            None => false,
        };
        if has_moved {
            (self.started, self.ending) = (None, None);
        }
        has_moved
    }

    fn follow(&mut self, link: Link) -> bool {
        match link.load(&Progress::default()) {
            Ok(loaded) => {
                self.trouble = loaded.warnings.first().map(|warning| format!("Warning: {warning}"));
                self.later = Some((link, loaded.value));
                true
            }
            Err(error) => {
                self.trouble = Some(format!("The level cannot be opened. {error}"));
                false
            }
        }
    }

    fn next(&self) -> Option<&Next> {
        self.file().next.get(self.ending?.0.next?)
    }

    fn seconds(&self) -> f64 {
        let so_far = self.started.map_or(0.0, |started| (self.now - started).max(0.0));
        self.ending.map_or(so_far, |ending| ending.1)
    }

    /// What a player at `position` should know.
    pub fn status(&self, position: Vec2) -> Vec<String> {
        let (level, seconds) = (self.level(), self.seconds() as u64);
        let time = format!("{}:{:02}", seconds / 60, seconds % 60);
        let treasure = match level.treasure() {
            (_, 0) => None,
            (held, all) if held == all => Some(format!("Treasure: {held} of {all}, all there is")),
            (held, all) => Some(format!("Treasure: {held} of {all}")),
        };
        let lines = if self.ending.is_some() {
            let keys = if self.next().is_some() {
                "E goes to the next level, R plays again"
            } else {
                "R plays again"
            };
            vec![Some(format!("You found the way out in {time}!")), treasure, Some(keys.into())]
        } else {
            let keys = level.keys().collect::<Vec<_>>().join(", ");
            vec![
                level.has_exit().then(|| format!("Find the way out: {time}")),
                treasure,
                (!keys.is_empty()).then(|| format!("Keys: {keys}")),
                level.key_wanted_at(position).map(|key| format!("This door needs the {key} key")),
            ]
        };
        lines.iter().chain([&self.trouble]).flatten().map(|line| printable(line)).collect()
    }
}
