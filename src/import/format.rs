//! The table of model formats. Help, errors, browsing and the desktop files all come from it.

use std::path::Path;

use super::builder::{Builder, Item};
use super::error::{Cause, ErrorKind};
use super::progress::{self, Progress};
use super::report::Report;
use super::{fbx, file, gltf, las, obj, off, ply, stl, threemf, xyz};
use crate::Model;

/// A kind of model file.
#[derive(Debug)]
pub struct Format {
    /// What people call it.
    pub name: &'static str,
    /// How its files' names end, in lower case.
    pub extensions: &'static [&'static str],
    /// What desktops call it.
    pub media_types: &'static [&'static str],
    /// Whether its programs stand things up along Z rather than Y.
    pub is_z_up: bool,
    pub(super) read: fn(Vec<u8>, &mut Builder) -> Result<Item, Cause>,
}

impl Format {
    /// Every format that zview reads.
    pub const ALL: &[Self] = &[
        Self {
            name: "OBJ",
            extensions: &["obj"],
            media_types: &["model/obj"],
            is_z_up: false,
            read: obj::read,
        },
        Self {
            name: "STL",
            extensions: &["stl"],
            media_types: &["model/stl", "model/x.stl-ascii", "model/x.stl-binary"],
            is_z_up: true,
            read: stl::read,
        },
        Self {
            name: "PLY",
            extensions: &["ply"],
            media_types: &["model/x-ply"],
            is_z_up: false,
            read: ply::read,
        },
        Self {
            name: "glTF",
            extensions: &["gltf", "glb"],
            media_types: &["model/gltf+json", "model/gltf-binary"],
            is_z_up: false,
            read: gltf::read,
        },
        Self {
            name: "3MF",
            extensions: &["3mf"],
            media_types: &["model/3mf"],
            is_z_up: true,
            read: threemf::read,
        },
        Self {
            name: "OFF",
            extensions: &["off"],
            media_types: &["model/x-off"],
            is_z_up: false,
            read: off::read,
        },
        Self {
            name: "XYZ",
            extensions: &["xyz", "pts", "csv"],
            media_types: &["model/x-xyz", "model/x-pts"],
            is_z_up: true,
            read: xyz::read,
        },
        Self {
            name: "LAS",
            extensions: &["las", "laz"],
            media_types: &["application/vnd.las", "application/vnd.laszip"],
            is_z_up: true,
            read: las::read,
        },
        Self {
            name: "FBX",
            extensions: &["fbx"],
            media_types: &["model/x-fbx"],
            is_z_up: false,
            read: fbx::read,
        },
    ];

    /// The format that a file's extension names, in any letter case.
    pub fn of(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?;
        Self::ALL
            .iter()
            .find(|format| format.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
    }

    /// Every extension, as in `.obj .stl`.
    pub fn all_extensions() -> String {
        let extensions = Self::ALL.iter().flat_map(|format| format.extensions);
        extensions.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(" ")
    }
}

/// Reads the model at `path`, whose bytes are asked for only if it has a format.
pub(super) fn read(
    path: &Path,
    bytes: impl FnOnce() -> Result<Vec<u8>, Cause>,
    report: &mut Report,
    progress: &Progress,
) -> Result<Model, Cause> {
    let unknown = || format!("not a model format that zview reads; use {}", Format::all_extensions());
    let (format, bytes) =
        (Format::of(path).ok_or_else(|| ErrorKind::Unsupported.because(unknown()))?, bytes()?);
    // 3MF is itself an archive.
    if !(format.name == "3MF" && bytes.starts_with(b"PK")) {
        file::refuse_stand_ins(&bytes)?;
    }
    progress.advance(progress::READING)?;
    let mut builder = Builder::new(path, report, progress);
    let root = (format.read)(bytes, &mut builder)?;
    builder.finish(root)
}
