//! A glTF file's JSON and buffers.
//!
//! The gltf crate's own validation refuses files that draw well, and it and its readers panic on some
//! that do not. So we use its schema, and check each index and length where we follow it.

use std::borrow::Cow;
use std::path::Path;

use base64::Engine;
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root, Value};
use percent_encoding::percent_decode_str;

use crate::import::error::Cause;
use crate::import::limits::{self, Budget};
use crate::import::report::Report;
use crate::import::{file, text};

pub(super) struct Document<'a> {
    pub root: Root,
    pub path: &'a Path,
    buffers: Vec<Cow<'a, [u8]>>,
    /// How long the buffers are together.
    pub bytes: usize,
}

impl<'a> Document<'a> {
    pub fn new(bytes: &'a [u8], path: &'a Path, report: &mut Report) -> Result<Self, Cause> {
        let (json, mut embedded) =
            if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
        let root = parse(&json)?;
        for (start, effect) in
            [("EXT_mesh_gpu_instancing", "each mesh shows once"), ("KHR_technique", "materials are plain")]
        {
            if let Some(name) = root.extensions_used.iter().find(|name| name.starts_with(start)) {
                report.warn(start, path, None, format_args!("{name} is not supported, so {effect}"));
            }
        }
        let budget = Budget::new(limits::FILE_BYTES.try_into().unwrap_or(usize::MAX), "bytes of buffers");
        let mut buffers = Vec::new();
        for buffer in &root.buffers {
            let data = match &buffer.uri {
                Some(uri) => read_buffer(uri, path, report)?.into(),
                None => embedded.take().unwrap_or_default(),
            };
            budget.spend(data.len())?;
            buffers.push(data);
        }
        Ok(Self { root, path, bytes: buffers.iter().map(|buffer| buffer.len()).sum(), buffers })
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T, Cause>
    where
        Root: Get<T>,
    {
        let kind = || std::any::type_name::<T>().rsplit("::").next().unwrap_or_default().to_lowercase();
        self.root.get(index).ok_or_else(|| format!("{} {index} does not exist", kind()).into())
    }

    pub fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8], Cause> {
        let view = self.get(index)?;
        let buffer = self.buffers.get(view.buffer.value());
        let bytes = buffer
            .and_then(|buffer| slice(buffer, view.byte_offset.unwrap_or_default().0, view.byte_length.0));
        Ok(bytes.ok_or_else(|| format!("buffer view {index} runs past the end of its buffer"))?)
    }
}

pub(super) fn slice(bytes: &[u8], start: u64, len: u64) -> Option<&[u8]> {
    bytes.get(start.try_into().ok()?..)?.get(..len.try_into().ok()?)
}

pub(super) fn valid<T: Copy>(checked: Checked<T>) -> Option<T> {
    match checked {
        Checked::Valid(value) => Some(value),
        Checked::Invalid => None,
    }
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split_glb(bytes: &[u8]) -> Result<Chunks<'_>, Cause> {
    const HEADER_BYTES: usize = 12;
    let word =
        |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).map(|&word| u32::from_le_bytes(word));
    if word(4) == Some(1) {
        return Err(OLD_VERSION.into());
    }
    // The crate underflows on a length shorter than the header, and trips over what follows the length.
    let whole = word(8).and_then(|len| bytes.get(..len as usize)).filter(|whole| whole.len() >= HEADER_BYTES);
    let whole = whole.ok_or("the file is not as long as its header says; export or download it again")?;
    let glb = gltf::Glb::from_slice(whole)
        .map_err(|error| format!("not a sound GLB file ({error}); export it again"))?;
    Ok((glb.json, glb.bin))
}

const OLD_VERSION: &str = "only glTF 2 is supported, and this is another version; convert it to glTF 2";

fn parse(json: &[u8]) -> Result<Root, Cause> {
    let invalid = |error: json::Error| format!("not valid glTF ({error}); export it again");
    let mut value: Value =
        json::deserialize::from_str(&String::from_utf8_lossy(text::trim(json))).map_err(invalid)?;
    let version = &value["asset"]["version"];
    if value["meshes"].is_object() || version.as_str().is_some_and(|version| !version.starts_with('2')) {
        return Err(OLD_VERSION.into());
    }
    let mut required = value["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str);
    if let Some(name) = required.find(|name| !can_show(name)) {
        return Err(
            format!("it needs {name}, which is not supported; export it without that extension").into()
        );
    }
    if let Some(root) = value.as_object_mut() {
        // Flaws in what is never drawn should not matter.
        root.retain(|key, _| !matches!(key.as_str(), "animations" | "cameras"));
        // The crate wants a scene to have nodes, but the format does not.
        let scenes = root.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
        for scene in scenes.filter_map(Value::as_object_mut) {
            scene.entry("nodes").or_insert(Value::Array(Vec::new()));
        }
    }
    // Only an error met in the text itself has a line.
    Ok(json::deserialize::from_value(value)
        .map_err(|error| invalid(Root::from_slice(json).err().unwrap_or(error)))?)
}

/// Whether we read an extension, or can show the geometry without it.
fn can_show(extension: &str) -> bool {
    ["KHR_texture_transform", "KHR_mesh_quantization", "KHR_materials_", "KHR_lights_", "KHR_technique"]
        .iter()
        .any(|known| extension.starts_with(known))
}

fn read_buffer(uri: &str, path: &Path, report: &mut Report) -> Result<Vec<u8>, Cause> {
    if let Some(data) = decode_data(uri) {
        return data;
    }
    let name = file_name(uri, path);
    let found = file::resolve(path, &name)
        .ok_or_else(|| format!("buffer \"{name}\" was not found; put it beside this file"))?;
    report.note_file(&found);
    let bytes =
        file::read(&found, limits::FILE_BYTES).map_err(|cause| format!("buffer \"{name}\": {cause}"))?;
    if !text::is_binary(&bytes) {
        file::refuse_stand_ins(&bytes).map_err(|cause| format!("buffer \"{name}\": {cause}"))?;
    }
    Ok(bytes)
}

/// The contents of a `data:` URI, if it is one.
pub(super) fn decode_data(uri: &str) -> Option<Result<Vec<u8>, Cause>> {
    let (kind, data) = uri.strip_prefix("data:")?.split_once(',')?;
    let data: Cow<[u8]> = percent_decode_str(data).into();
    if !kind.ends_with(";base64") {
        return Some(Ok(data.into_owned()));
    }
    let unpadded = &data[..data.iter().rposition(|&byte| byte != b'=').map_or(0, |last| last + 1)];
    let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(unpadded);
    Some(decoded.map_err(|error| format!("embedded data is damaged ({error}); export it again").into()))
}

/// A URI should be percent-encoded, but some programs write the file's name as it is.
pub(super) fn file_name(uri: &str, named_in: &Path) -> String {
    let decoded = text::to_string(&Cow::from(percent_decode_str(uri)));
    if decoded != uri && file::resolve(named_in, uri).is_some() { uri.to_owned() } else { decoded }
}
