//! The scenes by name, and the files that they show.

use std::any::Any;
use std::path::Path;

use super::cube::Cube;
use super::donut::Donut;
use super::forest::Forest;
use super::pyramids::Pyramids;
use super::viewer::{Subject, Up, Viewer};
use super::{Raycaster, Scene};
use crate::import::{self, Format, LevelFile, Loaded, Loader};

/// Makes a scene from a seed.
pub type Maker = fn(u64) -> Box<dyn Scene>;

/// In the order of the number keys.
pub const SCENES: &[(&str, Maker)] = &[
    ("donut", |seed| Box::new(Donut::new(seed))),
    ("cube", |_| Box::new(Cube::default())),
    ("pyramids", |seed| Box::new(Pyramids::new(seed))),
    ("raycaster", |seed| Box::new(Raycaster::built_in(seed))),
    ("viewer", |_| Box::new(Viewer::default())),
    ("city", |seed| Box::new(Raycaster::city(seed))),
    ("forest", |seed| Box::new(Forest::new(seed))),
];

/// The files that can be shown, in words.
pub fn file_kinds() -> String {
    format!("a model ({}) or a level (.txt .cub)", Format::all_extensions())
}

/// The name of the scene that shows this file, going by its extension.
pub fn scene_for(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?.to_ascii_lowercase();
    let is_level = extension == "txt" || extension == "cub";
    Format::of(path).map(|_| "viewer").or(is_level.then_some("raycaster"))
}

/// What a file holds.
pub enum Document {
    Model(Box<Subject>),
    Level(Box<LevelFile>),
}

impl Document {
    /// Reads a model or a level. `texture` is for a model's parts that have none.
    pub fn load(path: &Path, texture: Option<&Path>, loader: Loader) -> Result<Loaded<Self>, import::Error> {
        let Some(format) = Format::of(path) else {
            return Ok(loader.level(path)?.map(|level| Self::Level(Box::new(level))));
        };
        let mut loaded = loader.model(path)?;
        if let Some(texture) = texture {
            loaded.retexture(texture)?;
        }
        let up = if format.is_z_up { Up::Z } else { Up::Y };
        Ok(loaded.map(|model| Self::Model(Box::new(Subject::new(model, up)))))
    }

    /// A new scene that shows it.
    pub fn into_scene(self, seed: u64) -> Box<dyn Scene> {
        match self {
            Self::Model(subject) => Box::new(Viewer::new(*subject)),
            Self::Level(level) => Box::new(Raycaster::new(*level, seed)),
        }
    }

    /// Takes the place of what `scene` shows. A new version of the same file keeps the viewpoint.
    pub fn replace_in(
        self,
        scene: &mut Box<dyn Scene>,
        is_same_file: bool,
        seed: u64,
    ) -> Result<(), &'static str> {
        let shown: &mut dyn Any = scene.as_mut();
        match self {
            Self::Model(subject) if is_same_file && let Some(viewer) = shown.downcast_mut::<Viewer>() => {
                return viewer.reload(*subject);
            }
            Self::Level(level) if is_same_file && let Some(raycaster) = shown.downcast_mut::<Raycaster>() => {
                raycaster.replace_level(*level)
            }
            document => *scene = document.into_scene(seed),
        }
        Ok(())
    }
}
