//! What each key does. The help comes from the same table.

use std::time::{Duration, Instant};

use glam::Vec2;

use crate::scenes::Input;

/// A key, whichever of the window and the terminal reported it. Letters are lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Up,
    Down,
    Left,
    Right,
    Shift,
    Tab,
    Escape,
    Enter,
    Backspace,
    /// Ctrl-O.
    Open,
}

impl Key {
    /// What F1 stands for.
    pub const HELP: Self = Self::Char('h');

    /// The key that types `letter`. Cyrillic and Greek letters stand for the keys that they share with WASD.
    pub fn typing(letter: char) -> Self {
        let lower = letter.to_lowercase().next().unwrap_or(letter);
        let foreign = ["цфыв", "ςασδ"].iter().find_map(|layout| layout.chars().position(|key| key == lower));
        Self::Char(foreign.map_or(lower, |place| ['w', 'a', 's', 'd'][place]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Scene,
    Move,
    Lesson,
    Reset,
    ResetAll,
    Pause,
    /// Goes back or on by a frame, or by a second.
    Step,
    Panel,
    Help,
    /// Goes to the previous or the next setting.
    Select,
    /// Lowers or raises the selected setting.
    Adjust,
    /// Goes to the previous or the next file.
    Browse,
    Open,
    Parts,
    Screenshot,
    Command,
    /// Closes whatever is on top, and at last the program.
    Close,
}

pub struct Binding {
    pub action: Action,
    /// Of several, the first goes backward or is scene 1.
    pub keys: &'static [Key],
    pub label: &'static str,
    pub help: &'static str,
}

const fn bind(action: Action, keys: &'static [Key], label: &'static str, help: &'static str) -> Binding {
    Binding { action, keys, label, help }
}

use Key::Char;
pub const BINDINGS: &[Binding] = &[
    // The eighth is for a scene given to `main_with`.
    bind(
        Action::Scene,
        &[Char('1'), Char('2'), Char('3'), Char('4'), Char('5'), Char('6'), Char('7'), Char('8')],
        "1 to 7",
        "Switch scene",
    ),
    bind(Action::Lesson, &[Char('l')], "L", "The next lesson"),
    bind(Action::Move, &[Char('w'), Char('a'), Char('s'), Char('d')], "W A S D", "Walk or fly"),
    bind(Action::Move, &[Char('q'), Char('e')], "Q E", "Sink and rise, when flying"),
    bind(
        Action::Move,
        &[Key::Up, Key::Down, Key::Left, Key::Right],
        "Arrows, drag",
        "Turn and look, or orbit",
    ),
    bind(Action::Move, &[Key::Shift], "Shift", "Run; reverses L and V"),
    bind(Action::Move, &[], "Right-drag", "Pan; the wheel zooms"),
    bind(Action::Move, &[], "Double click", "Orbit about that point"),
    bind(Action::Reset, &[Char('r')], "R", "Reset the camera"),
    bind(Action::ResetAll, &[Char('0')], "0", "Reset all settings"),
    bind(Action::Pause, &[Char(' ')], "Space", "Pause"),
    bind(
        Action::Step,
        &[Char(','), Char('.'), Char('<'), Char('>')],
        ", .  < >",
        "Step a frame, or a second",
    ),
    bind(Action::Open, &[Key::Open], "Ctrl-O", "Open a file or a folder"),
    bind(Action::Parts, &[Char('/')], "/", "List a model's parts"),
    bind(Action::Browse, &[Char('b'), Char('n')], "B N", "Previous and next file"),
    bind(Action::Select, &[Char('['), Char(']')], "[ ]", "Choose a setting"),
    bind(Action::Adjust, &[Char('-'), Char('='), Char('+')], "- +", "Change it"),
    bind(Action::Panel, &[Key::Tab], "Tab", "Show or hide the panel"),
    bind(Action::Screenshot, &[Char('p')], "P", "Save a screenshot"),
    bind(Action::Command, &[Char('c')], "C", "Print this view's command"),
    bind(Action::Help, &[Char('h'), Char('?')], "H", "Show or hide this help"),
    bind(Action::Close, &[Key::Escape], "Esc", "Close what is on top; quit"),
];

/// A key's action, and its place among that binding's keys.
pub fn action_of(key: Key) -> Option<(Action, usize)> {
    BINDINGS
        .iter()
        .find_map(|binding| Some((binding.action, binding.keys.iter().position(|&bound| bound == key)?)))
}

/// The keys that are down, each with the time at which it will count as released, if that is known.
#[derive(Default)]
pub struct Held(Vec<(Key, Option<Instant>)>);

impl Held {
    /// Says whether the key is newly down, rather than repeating.
    pub fn press(&mut self, key: Key) -> bool {
        let is_new = !self.0.contains(&(key, None));
        self.hold(key, None);
        is_new
    }

    /// A released key still counts for one frame, so that the quickest tap does something.
    pub fn release(&mut self, key: Key) {
        if self.is_down(key) {
            self.hold(key, Some(Instant::now()));
        }
    }

    /// Holds a key whose release will never be reported: for one short step, and then from repeat to
    /// repeat. Bridging the keyboard's delay before it repeats would make every tap a long stride.
    pub fn tap(&mut self, key: Key) {
        let lasts = Duration::from_millis(if self.is_down(key) { 100 } else { 180 });
        self.hold(key, Some(Instant::now() + lasts));
    }

    pub fn release_all(&mut self) {
        self.0.clear();
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.0.iter().any(|&(held, _)| held == key)
    }

    /// Fills in the axes for one frame, and lets go of the keys whose time is up.
    pub fn read(&mut self, input: &mut Input) {
        let axis = |less, more| f32::from(i8::from(self.is_down(more)) - i8::from(self.is_down(less)));
        input.walk = Vec2::new(axis(Char('a'), Char('d')), axis(Char('s'), Char('w')));
        input.look = Vec2::new(axis(Key::Left, Key::Right), axis(Key::Down, Key::Up));
        (input.rise, input.run) = (axis(Char('q'), Char('e')), self.is_down(Key::Shift));
        let now = Instant::now();
        self.0.retain(|(_, until)| until.is_none_or(|until| until > now));
    }

    fn hold(&mut self, key: Key, until: Option<Instant>) {
        self.0.retain(|&(held, _)| held != key);
        self.0.push((key, until));
    }
}
