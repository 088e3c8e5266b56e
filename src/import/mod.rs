//! Reads model files, as people really save them.
//!
//! A library parses each format. The code here mends what that library would refuse or misread, and
//! keeps whatever is sound in a damaged file.

mod error;
mod file;
mod gltf;
mod level;
mod limits;
mod normals;
mod obj;
mod picture;
mod ply;
mod polygon;
mod progress;
mod report;
mod shape;
mod stl;
mod text;
mod visibility;
mod xpm;

use std::path::Path;

pub use error::Error;
#[cfg(feature = "app")]
pub(crate) use level::parse_level;
pub use level::{LevelFile, Prop, Stand, load_level};
pub use progress::Progress;
pub use report::Loaded;
pub use text::printable;

use crate::{Model, Texture, Wrap};
use error::Cause;
use report::Report;

/// A kind of model file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Wavefront OBJ, with its MTL libraries.
    Obj,
    /// STL, text or binary.
    Stl,
    /// Stanford PLY, text or binary.
    Ply,
    /// glTF 2, as `.gltf` or `.glb`.
    Gltf,
}

impl Format {
    /// The format that a file's extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "obj" => Some(Self::Obj),
            "stl" => Some(Self::Stl),
            "ply" => Some(Self::Ply),
            "gltf" | "glb" => Some(Self::Gltf),
            _ => None,
        }
    }
}

/// Reads a model, with the materials and textures that it names.
pub fn load_model(path: &Path, progress: &Progress) -> Result<Loaded<Model>, Error> {
    let mut report = Report::default();
    report.note_file(path);
    progress.restart();
    let mut model = read_model(path, &mut report, progress).map_err(|cause| Error::new(path, cause))?;
    visibility::check(&mut model, path, &mut report);
    progress.finish();
    Ok(report.finish(model))
}

fn read_model(path: &Path, report: &mut Report, progress: &Progress) -> Result<Model, Cause> {
    let format =
        Format::of(path).ok_or("not a model format that zview reads; use OBJ, STL, PLY, glTF or GLB")?;
    let bytes = match format {
        // A binary STL file's header is free text, which could pass for a byte-order mark.
        Format::Stl => file::read(path, limits::FILE_BYTES)?,
        _ => file::read_text(path, limits::FILE_BYTES)?,
    };
    file::refuse_stand_ins(&bytes)?;
    progress.advance(progress::READING)?;
    match format {
        Format::Obj => obj::read(bytes, Some(path), report, progress),
        Format::Stl => stl::read(bytes, path, report, progress),
        Format::Ply => ply::read(bytes, path, report, progress),
        Format::Gltf => gltf::read(&bytes, path, report, progress),
    }
}

/// Reads an OBJ model from memory. It opens no other file, so every material is the default one.
pub fn parse_obj(bytes: &[u8]) -> Result<Model, Error> {
    text::decode(bytes, bytes.len())
        .map_err(Cause::from)
        .and_then(|text| obj::read(text, None, &mut Report::default(), &Progress::default()))
        .map_err(|cause| Error::new(Path::new("OBJ text"), cause))
}

/// Reads a PNG, JPEG, TGA, BMP, GIF or XPM picture as a repeating texture.
pub fn load_texture(path: &Path) -> Result<Texture, Error> {
    let picture = picture::read(path, &limits::Budget::texels()).map_err(|cause| Error::new(path, cause))?;
    Ok(picture::to_texture(&picture, [Wrap::Repeat; 2]))
}
