//! Reads model files, as people really save them.
//!
//! Each [`Format`] has a reader, which fills one builder with whatever is sound in the file. The
//! builder then makes the normals, meshes and textures in one way for all.

mod builder;
mod bumps;
mod cloud;
mod error;
mod fbx;
mod file;
mod format;
mod gltf;
mod ktx2;
mod las;
mod level;
mod limits;
mod normals;
mod obj;
mod off;
mod panorama;
mod picture;
mod ply;
mod polygon;
mod progress;
mod report;
mod resolver;
mod retexture;
mod rigging;
mod rows;
mod sections;
mod shape;
mod stl;
mod text;
mod textures;
mod threemf;
mod xpm;
mod xyz;

use std::path::Path;

pub use error::{Error, ErrorKind};
pub use format::Format;
pub use level::{LevelFile, Link, Next, Prop, Stand};
pub use progress::Progress;
pub use report::{FileNode, Loaded, Search};
pub use text::printable;

use crate::stock::Environment;
use crate::{Model, Texture};
use report::Report;
use resolver::Resolver;

/// How to load files.
#[derive(Clone, Copy, Debug)]
pub struct Loader<'a> {
    /// Follows the load, and can stop it.
    pub progress: &'a Progress,
    /// Reads nothing outside the folder of the file that is asked for, even through links.
    pub confine: bool,
}

impl Loader<'_> {
    /// Reads a model, with the materials and textures that it names.
    pub fn model(&self, path: &Path) -> Result<Loaded<Model>, Error> {
        self.run(path, Resolver::beside(path, self.confine), |report| {
            format::read(path, || file::read(path, limits::FILE_BYTES), report, self.progress)
        })
    }

    /// Reads a level, with the textures and models that it names. Any extension but `.cub` is our own format.
    pub fn level(&self, path: &Path) -> Result<Loaded<LevelFile>, Error> {
        self.run(path, Resolver::beside(path, self.confine), |report| {
            level::read(path, file::read(path, limits::LEVEL_BYTES)?, report, self.progress)
        })
    }

    fn run<T>(
        &self,
        path: &Path,
        resolver: Resolver,
        read: impl FnOnce(&mut Report) -> Result<T, error::Cause>,
    ) -> Result<Loaded<T>, Error> {
        let mut report = Report::new(path, resolver);
        self.progress.restart();
        let value = read(&mut report).map_err(|cause| Error::new(path, cause))?;
        self.progress.finish();
        Ok(report.finish(value))
    }
}

/// [`Loader::model`], unconfined.
pub fn load_model(path: &Path, progress: &Progress) -> Result<Loaded<Model>, Error> {
    Loader { progress, confine: false }.model(path)
}

/// [`Loader::level`], unconfined.
pub fn load_level(path: &Path, progress: &Progress) -> Result<Loaded<LevelFile>, Error> {
    Loader { progress, confine: false }.level(path)
}

/// Reads a model from memory. `name` picks the format and stands in messages. No file is opened, so
/// those that it names are missing.
pub fn parse_model(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Loaded<Model>, Error> {
    let (name, progress) = (name.as_ref(), &Progress::default());
    Loader { progress, confine: true }
        .run(name, Resolver::default(), |report| format::read(name, || Ok(bytes.into()), report, progress))
}

/// Reads a level from memory, as [`parse_model`] does a model.
pub fn parse_level(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Loaded<LevelFile>, Error> {
    let (name, progress) = (name.as_ref(), &Progress::default());
    Loader { progress, confine: true }
        .run(name, Resolver::default(), |report| level::read(name, bytes.into(), report, progress))
}

/// Reads a text file that goes with a model, in any usual encoding, as UTF-8.
#[cfg(feature = "app")]
pub(crate) fn read_text(path: &Path) -> Result<Vec<u8>, Error> {
    file::read(path, limits::SIDE_FILE_BYTES).map(text::decode).map_err(|cause| Error::new(path, cause))
}

/// Reads a picture as a repeating texture.
pub fn load_texture(path: &Path) -> Result<Texture, Error> {
    parse_texture(path, &file::read(path, limits::SIDE_FILE_BYTES).map_err(|cause| Error::new(path, cause))?)
}

/// Reads an equirectangular Radiance picture (`.hdr`) as the light around a model.
pub fn load_environment(path: &Path) -> Result<Environment, Error> {
    file::read(path, limits::SIDE_FILE_BYTES)
        .and_then(|bytes| panorama::read(&bytes))
        .map_err(|cause| Error::new(path, cause))
}

/// Reads a picture from memory as a repeating texture. `name` stands in messages, and marks a TGA.
pub fn parse_texture(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Texture, Error> {
    let picture = picture::decode(bytes, name.as_ref()).map_err(|cause| Error::new(name.as_ref(), cause))?;
    Ok(textures::Recipe::default().texture(&picture, 1))
}
