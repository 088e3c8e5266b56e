//! One of the scenes that the number keys choose, and the file that it shows.

use std::path::{Path, PathBuf};

use super::loading::Loading;
use super::watch::Watch;
use crate::import::printable;
use crate::scenes::catalogue::Maker;
use crate::scenes::{Canvas, Scene, Setting, Shot, Viewer, named};

/// Stands in for a scene that has not been made yet, or whose file has not arrived.
struct Blank(&'static str);

impl Scene for Blank {
    fn name(&self) -> &'static str {
        self.0
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        canvas.frame.clear(shot.background);
    }

    fn is_animated(&self) -> bool {
        false
    }
}

pub struct Slot {
    pub scene: Box<dyn Scene>,
    /// Makes the scene when it is first wanted, unless a file has made it.
    pub maker: Option<Maker>,
    /// The file that is shown.
    pub shown: Option<PathBuf>,
    /// The file last asked for, which may be broken or still loading.
    pub wanted: Option<PathBuf>,
    pub loading: Option<Loading>,
    pub watch: Option<Watch>,
    /// Why the wanted file is not the one shown.
    pub trouble: Option<String>,
    /// Each setting's value when the scene was new.
    pub defaults: Vec<(&'static str, String)>,
    /// Each one's value when it was last looked at. Whatever differs since is the user's doing.
    settled: Vec<(&'static str, String)>,
    /// The user's choices in the viewer, which go with it from model to model, even past one that lacks them.
    pub chosen: Vec<(&'static str, String)>,
}

impl Slot {
    pub fn unmade(name: &'static str, maker: Maker) -> Self {
        Self { maker: Some(maker), ..Self::of(Box::new(Blank(name))) }
    }

    pub fn of(mut scene: Box<dyn Scene>) -> Self {
        let defaults = spelled(&scene.settings());
        Self {
            scene,
            maker: None,
            shown: None,
            wanted: None,
            loading: None,
            watch: None,
            trouble: None,
            settled: Vec::new(),
            chosen: Vec::new(),
            defaults,
        }
    }

    /// Records a new scene's defaults, and switches on what suits a person at the controls.
    pub fn welcome(&mut self) {
        self.maker = None;
        self.defaults = spelled(&self.scene.settings());
        self.scene.welcome();
        self.settle();
    }

    /// Takes the settings as they are for none of the user's doing.
    pub fn settle(&mut self) {
        self.settled = spelled(&self.scene.settings());
    }

    /// Takes the settings that have changed as chosen, and those that are `named` even if they have not.
    /// Which way is up belongs to one model.
    pub fn note_choices(&mut self, named: &[(String, String)]) {
        if Viewer::of(self.scene.as_mut()).is_none() {
            return;
        }
        for choice in spelled(&self.scene.settings()).into_iter().filter(|choice| choice.0 != named::UP) {
            if !self.settled.contains(&choice) || named.iter().any(|(name, _)| name == choice.0) {
                self.chosen.retain(|earlier| earlier.0 != choice.0);
                self.chosen.push(choice);
            }
        }
        self.settle();
    }

    /// The scene's name, and its file's.
    pub fn title(&self) -> String {
        let file = self.shown.as_ref().or(self.wanted.as_ref());
        file.map_or(self.scene.name().into(), |file| format!("{} - {}", self.scene.name(), file_name(file)))
    }
}

pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Each setting's name and value, as `--set` spells them.
pub fn spelled(settings: &[Setting]) -> Vec<(&'static str, String)> {
    settings.iter().map(|setting| (setting.name, setting.value.to_string())).collect()
}
