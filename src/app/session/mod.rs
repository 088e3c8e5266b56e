//! The interactive program, apart from where it is shown. The window and the terminal both drive this.

mod actions;
mod clock;
mod course;
mod dialog;
mod documents;
mod export;
mod keys;
mod loading;
mod notes;
mod pointer;
mod report;
mod settings;
mod slot;
mod watch;

pub use dialog::{Listing, Row};
pub use keys::{Held, Key};
pub use notes::Note;
pub use pointer::Pointer;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::course::Course;
use self::dialog::Dialog;
use self::notes::Notes;
use self::pointer::Mouse;
use self::slot::Slot;
use super::cli::Common;
use super::failure::Result;
use super::options::{self, What};
use super::studio::{Audience, Controls, Studio, ViewKind};
use crate::frame::Cells;
use crate::scenes::catalogue::{SCENES, scene_for};
use crate::scenes::{FRAME_SECONDS, Input, Scene, Viewer};

/// After a stall, such as a drag of the window, the world moves on by no more than this.
const LONGEST_STEP: f32 = 0.1;
const NOTICE_TIME: Duration = Duration::from_secs(4);
/// How many frame times the graph shows.
pub const TIMES_KEPT: usize = 120;

pub struct Session {
    pub studio: Studio,
    pub held: Held,
    pub is_paused: bool,
    pub shows_panel: bool,
    pub shows_help: bool,
    pub is_over: bool,
    /// Whether nothing was named, and no other scene has been visited yet.
    pub is_newcomer: bool,
    /// The setting that the keys change, once one has been chosen.
    pub selected: Option<&'static str>,
    pub notes: Notes,
    /// How long the latest pictures took, in milliseconds.
    pub times: VecDeque<f32>,
    slots: Vec<Slot>,
    current: usize,
    course: Option<Course>,
    dialog: Option<Dialog>,
    named_files: Vec<PathBuf>,
    common: Common,
    /// The slot that the command line is to be applied to, once its file has arrived.
    awaited: Option<usize>,
    /// The view to go back to on leaving a scene that opened in ASCII.
    view_before: Option<ViewKind>,
    input: Input,
    mouse: Mouse,
    notice: Option<(String, Instant)>,
    picture_size: (usize, usize),
    /// Whether the picture is of pixels, and so shows the scene's overlay.
    has_overlay: bool,
    is_stale: bool,
    last_update: Instant,
}

impl Session {
    pub fn new(what: &[PathBuf], common: Common, own_scene: Option<Box<dyn Scene>>) -> Result<Self> {
        let mut slots: Vec<Slot> = SCENES.iter().map(|&(name, maker)| Slot::unmade(name, maker)).collect();
        let mut first = own_scene.as_ref().map(|_| slots.len()).filter(|_| what.is_empty());
        slots.extend(own_scene.map(Slot::of));
        let names: Vec<_> = slots.iter().map(|slot| slot.scene.name()).collect();
        let mut named_files = Vec::new();
        options::check(&common, what)?;
        for word in what {
            let index = match options::identify(word, &names)? {
                What::Scene(index) => Some(index),
                What::File => {
                    named_files.push(word.clone());
                    names.iter().position(|&name| Some(name) == scene_for(word))
                }
            };
            first = first.or(index);
        }

        let (is_newcomer, lesson) = (first.is_none(), common.lesson);
        let first = common.lesson().map(|lesson| lesson.scene_index()).or(first);
        let mut session = Self {
            studio: Studio::default(),
            held: Held::default(),
            is_paused: false,
            shows_panel: true,
            shows_help: false,
            is_over: false,
            is_newcomer: false,
            course: None,
            dialog: None,
            selected: None,
            notes: Notes::default(),
            times: VecDeque::new(),
            slots,
            current: first.unwrap_or(0),
            named_files,
            common,
            awaited: first.or(Some(0)),
            view_before: None,
            input: Input::default(),
            mouse: Mouse::default(),
            notice: None,
            picture_size: (1, 1),
            has_overlay: false,
            is_stale: true,
            last_update: Instant::now(),
        };
        (session.studio.audience, session.studio.controls) = (Audience::Window, Controls::for_a_person());
        session.studio.light_with(session.common.environment.as_deref())?;
        session.open_named_files();
        session.switch_to(session.current);
        session.is_newcomer = is_newcomer;
        if let Some(index) = lesson {
            session.open_lesson(index);
            session.awaited = None;
            let scene = session.slots[session.current].scene.as_mut();
            options::apply(&session.common, scene, &mut session.studio.controls)?;
        }
        session.studio.controls.shot.time = session.common.start_time();
        // A file that is quick to load, or to refuse, does so before anything opens.
        session.receive_files(Duration::from_millis(60))?;
        Ok(session)
    }

    pub fn suit_terminal(&mut self) {
        (self.studio.audience, self.shows_panel) = (Audience::Terminal, false);
        self.fit_lesson();
    }

    /// For a terminal that turns out to have real pixels, and letters this wide.
    pub fn suit_pixels(&mut self, letter_width: usize) {
        self.studio.font.least_width = letter_width as i32;
        if std::mem::replace(&mut self.studio.audience, Audience::Window) == Audience::Terminal {
            self.lesson().into_iter().for_each(|index| self.open_lesson(index));
            self.is_stale = true;
        }
    }

    pub fn scene(&self) -> &dyn Scene {
        self.slots[self.current].scene.as_ref()
    }

    pub fn is_in_viewer(&self) -> bool {
        (self.scene() as &dyn std::any::Any).is::<Viewer>()
    }

    pub fn scene_names(&self) -> Vec<&'static str> {
        let numbered = self.slots.len() - usize::from(self.course.is_some());
        self.slots[..numbered].iter().map(|slot| slot.scene.name()).collect()
    }

    pub fn current(&self) -> usize {
        self.current
    }

    pub fn switch_to(&mut self, index: usize) {
        if index >= self.scene_names().len() {
            return;
        }
        self.close_lesson();
        let slot = &mut self.slots[index];
        if let Some(make) = slot.maker.filter(|_| slot.loading.is_none()) {
            slot.scene = make(self.common.seed);
            slot.welcome();
        }
        let controls = &mut self.studio.controls;
        if let Some(view) = self.view_before.take().filter(|_| controls.view == ViewKind::Ascii) {
            controls.view = view;
        }
        if slot.scene.opens_in_ascii() {
            self.view_before = Some(std::mem::replace(&mut controls.view, ViewKind::Ascii));
        }
        controls.lift_limit();
        self.arrive_at(index);
    }

    fn arrive_at(&mut self, index: usize) {
        (self.is_newcomer, self.mouse.holds_overlay) = (false, false);
        (self.current, self.selected, self.is_stale) = (index, None, true);
        self.times.clear();
        (self.notice, self.dialog) = (None, None);
    }

    /// Moves on by one of `bench`'s frames, in place of [`update`](Self::update).
    pub fn rehearse(&mut self, turn: f64, time: f64) {
        self.slots[self.current].scene.update(&Input::default(), FRAME_SECONDS as f32);
        self.studio.controls.go_to(turn, time);
        self.is_stale = true;
    }

    /// Moves time on, and says whether the picture needs drawing again.
    pub fn update(&mut self) -> Result<bool> {
        let last = std::mem::replace(&mut self.last_update, Instant::now());
        let dt = (self.last_update - last).as_secs_f32().min(LONGEST_STEP);
        self.receive_files(Duration::ZERO)?;
        self.notice.take_if(|(_, until)| *until < self.last_update);
        if self.mouse.holds_overlay {
            self.click_overlay();
        }
        let mut input = std::mem::take(&mut self.input);
        self.held.read(&mut input);
        let scene = &mut self.slots[self.current].scene;
        let was_animated = scene.is_animated();
        scene.update(&input, dt);
        if (was_animated || scene.is_animated()) && !self.is_paused {
            self.studio.controls.shot.time += f64::from(dt);
            self.is_stale = true;
        }
        self.is_stale |= input != Input { run: input.run, ..Input::default() };
        self.is_stale |= self.scene().is_refining();
        Ok(self.is_stale)
    }

    /// Brings [`Studio::picture`] up to date, and says whether that took any drawing.
    pub fn draw_pixels(&mut self, size: (usize, usize)) -> bool {
        let is_needed = self.is_stale || size != self.picture_size;
        self.has_overlay = true;
        if is_needed {
            self.timed(size, |studio, scene| studio.draw_pixels(scene, size));
        }
        is_needed
    }

    pub fn draw_cells(&mut self, (columns, rows): (usize, usize)) -> Cells {
        self.has_overlay = false;
        self.timed((columns, 2 * rows), |studio, scene| studio.draw_cells(scene, (columns, rows)))
    }

    fn timed<T>(&mut self, size: (usize, usize), draw: impl FnOnce(&mut Studio, &mut dyn Scene) -> T) -> T {
        let start = Instant::now();
        let drawn = draw(&mut self.studio, self.slots[self.current].scene.as_mut());
        self.times.truncate(TIMES_KEPT - 1);
        self.times.push_front(start.elapsed().as_secs_f32() * 1e3);
        (self.picture_size, self.is_stale) = (size, false);
        drawn
    }

    fn or_notify(&mut self, act: impl FnOnce(&mut Self) -> Result) {
        if let Err(failure) = act(self) {
            self.notify(failure.message());
        }
    }

    /// Shows a message in the status line for a few seconds.
    fn notify(&mut self, message: impl Into<String>) {
        self.notice = Some((message.into(), Instant::now() + NOTICE_TIME));
    }
}
