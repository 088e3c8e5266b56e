//! A glTF file's JSON and buffers. Each index and length is checked where it is followed.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use base64::Engine;
use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use serde_json::value::RawValue;

use super::compression;
use super::json::{list, whole};
use crate::import::builder::Builder;
use crate::import::error::{Cause, ErrorKind};
use crate::import::resolver::Kind;
use crate::import::{file, limits, text};

/// The start of each extension's name that is read, or that the geometry can be shown without.
const KNOWN_EXTENSIONS: [&str; 14] = [
    "EXT_lights_",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_technique",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
];

/// The parts of the JSON that are read, besides the nodes. Flaws in the others do not matter.
const PARTS: [&str; 17] = [
    "accessors",
    "animations",
    "asset",
    "bufferViews",
    "buffers",
    "cameras",
    "extensions",
    "extensionsRequired",
    "extensionsUsed",
    "images",
    "materials",
    "meshes",
    "samplers",
    "scene",
    "scenes",
    "skins",
    "textures",
];

/// Bytes that several buffers and pictures may share, and which of them are meant.
pub(super) type Span = (Arc<Vec<u8>>, Range<usize>);

pub(super) struct Document<'a> {
    /// Holds the [`PARTS`].
    pub root: Value,
    /// There may be millions, so each is parsed only while it is needed.
    pub nodes: Vec<&'a RawValue>,
    pub buffers: Vec<Result<Span, Cause>>,
    /// How long the buffers are together.
    pub bytes: usize,
}

/// Where a file's JSON is, and its binary chunk if it has one.
pub(super) fn chunks(bytes: &[u8]) -> Result<(Range<usize>, Option<Range<usize>>), Cause> {
    let word = |at| file::whole_at(bytes, at, 4);
    if !bytes.starts_with(b"glTF") {
        return Ok((0..bytes.len(), None));
    } else if word(4) == Some(1) {
        return Err(old_version());
    }
    let (mut json, mut binary, mut at) = (None, None, 12);
    let end = word(8).filter(|end| (at..=bytes.len()).contains(end));
    let end = end.ok_or("the file is not as long as its header says; export or download it again")?;
    while let Some(len) = word(at).filter(|_| at + 8 <= end) {
        let chunk = at + 8..end.min((at + 8).saturating_add(len));
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk.clone())),
            b"BIN\0" => binary = binary.or(Some(chunk.clone())),
            _ => {}
        }
        at = chunk.end;
    }
    Ok((json.ok_or("not a sound GLB file, since it has no JSON chunk; export it again")?, binary))
}

fn old_version() -> Cause {
    ErrorKind::Unsupported
        .because("only glTF 2 is supported, and this is another version; convert it to glTF 2")
}

impl<'a> Document<'a> {
    pub fn new(json: &'a str, embedded: Option<Span>, builder: &mut Builder) -> Result<Self, Cause> {
        // Messages about data, unlike those about syntax, would quote a file that may be no model at all.
        let invalid = |error: serde_json::Error| match error.is_data() {
            true => "not a glTF file; export it again".to_owned(),
            false => format!("not valid glTF ({error}); export it again"),
        };
        let parts: BTreeMap<String, &RawValue> = serde_json::from_str(json).map_err(invalid)?;
        let nodes =
            parts.get("nodes").and_then(|nodes| serde_json::from_str(nodes.get()).ok()).unwrap_or_default();
        let mut root = Value::Null;
        for name in PARTS {
            root[name] = serde_json::from_str(parts.get(name).map_or("null", |part| part.get()))
                .map_err(|error| format!("not valid glTF ({error} of \"{name}\"); export it again"))?;
        }
        check_support(&root, builder)?;
        let (buffers, bytes) = read_buffers(list(&root["buffers"]), embedded, builder);
        if let Some(Err(cause)) = buffers.first().filter(|_| buffers.iter().all(Result::is_err)) {
            return Err(cause.clone());
        }
        let mut document = Self { root, nodes, buffers, bytes };
        compression::expand(&mut document, builder.progress)?;
        Ok(document)
    }

    /// An entry of one of the top lists, such as `accessors`.
    pub fn get(&self, kind: &str, index: &Value) -> Result<&Value, Cause> {
        let entry = whole(index).and_then(|index| self.root[kind].get(index));
        entry.ok_or_else(|| {
            let noun = if kind == "meshes" { "mesh" } else { kind.trim_end_matches('s') };
            format!("{noun} {index} does not exist").into()
        })
    }

    pub fn node(&self, index: usize) -> Result<Value, Cause> {
        let node = self.nodes.get(index).ok_or_else(|| format!("node {index} does not exist"))?;
        Ok(serde_json::from_str(node.get())
            .map_err(|error| format!("node {index} is not valid ({error})"))?)
    }

    /// The buffer that a view lies in, and where.
    pub fn view(&self, index: &Value) -> Result<(&Arc<Vec<u8>>, Range<usize>), Cause> {
        self.span(self.get("bufferViews", index)?, index)
    }

    /// The same for anything that is spelled as a view is. Messages name the view with that `index`.
    pub fn span(&self, view: &Value, index: &Value) -> Result<(&Arc<Vec<u8>>, Range<usize>), Cause> {
        let too_long = || format!("buffer view {index} runs past the end of its buffer");
        let [buffer, offset, len] =
            ["buffer", "byteOffset", "byteLength"].map(|key| whole(&view[key]).unwrap_or(0));
        let (bytes, range) = self.buffers.get(buffer).ok_or_else(too_long)?.as_ref().map_err(Cause::clone)?;
        let end = offset.checked_add(len).filter(|&end| end <= range.len()).ok_or_else(too_long)?;
        Ok((bytes, range.start + offset..range.start + end))
    }
}

/// Refuses another version, and extensions without which the geometry would be wrong.
fn check_support(root: &Value, builder: &mut Builder) -> Result<(), Cause> {
    let version = root["asset"]["version"].as_str();
    if root["meshes"].is_object() || version.is_some_and(|version| !version.starts_with('2')) {
        return Err(old_version());
    }
    let names = |of: &str| list(&root[of]).iter().filter_map(Value::as_str);
    let is_known = |name: &str| KNOWN_EXTENSIONS.iter().any(|known| name.starts_with(known));
    if let Some(name) = names("extensionsRequired").find(|name| !is_known(name)) {
        let message =
            format_args!("it needs {name}, which is not supported; export it without that extension");
        return Err(ErrorKind::Unsupported.because(message));
    }
    if let Some(name) = names("extensionsUsed").find(|name| name.starts_with("KHR_technique")) {
        builder.warn("technique", None, format_args!("{name} is not supported, so materials are plain"));
    }
    Ok(())
}

/// Each buffer, and how long they are together. A file is read once however many name it.
fn read_buffers(
    buffers: &[Value],
    mut embedded: Option<Span>,
    builder: &mut Builder,
) -> (Vec<Result<Span, Cause>>, usize) {
    let mut total = embedded.as_ref().map_or(0, |(_, chunk)| chunk.len());
    let mut keep =
        |data: Vec<u8>| limits::FILE_BYTES.spend(&mut total, data.len()).map(|()| whole_span(data));
    let mut files = HashMap::default();
    let read = |buffer: &Value| {
        if compression::is_fallback(buffer) {
            return Err("its data is only in a buffer that stands in for compressed data".into());
        }
        let Some(uri) = buffer["uri"].as_str() else { return Ok(embedded.take().unwrap_or_default()) };
        if let Some(data) = decode_data(uri) {
            return keep(data?);
        }
        let name = file_name(Kind::Buffer, uri, builder);
        let path = builder.report.look_for(Kind::Buffer, &name, builder.path)?;
        let known = files.entry(path.canonicalize().unwrap_or(path)).or_insert_with_key(|path| {
            let data = file::read(path, limits::FILE_BYTES)?;
            if !text::is_binary(&data) {
                file::refuse_stand_ins(&data)?;
            }
            keep(data)
        });
        known.clone().map_err(|cause| cause.kind.because(format_args!("buffer \"{name}\": {cause}")))
    };
    (buffers.iter().map(read).collect(), total)
}

pub(super) fn whole_span(bytes: Vec<u8>) -> Span {
    let range = 0..bytes.len();
    (Arc::new(bytes), range)
}

/// The contents of a `data:` URI, if it is one.
pub(super) fn decode_data(uri: &str) -> Option<Result<Vec<u8>, Cause>> {
    let (kind, data) = uri.strip_prefix("data:")?.split_once(',')?;
    // Looking for an escape is far quicker than decoding none.
    let mut data: Cow<[u8]> =
        if data.contains('%') { percent_decode_str(data).into() } else { data.as_bytes().into() };
    if !kind.ends_with(";base64") {
        return Some(Ok(data.into_owned()));
    }
    if memchr::memchr(b'\n', &data).is_some() {
        data.to_mut().retain(|byte| !byte.is_ascii_whitespace());
    }
    let unpadded = &data[..data.iter().rposition(|&byte| byte != b'=').map_or(0, |last| last + 1)];
    let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(unpadded);
    Some(decoded.map_err(|error| format!("embedded data is damaged ({error}); export it again").into()))
}

/// A URI should be percent-encoded, but some programs write the file's name as it is.
pub(super) fn file_name(kind: Kind, uri: &str, builder: &mut Builder) -> String {
    let decoded = text::to_string(&Cow::from(percent_decode_str(uri)));
    if decoded != uri && builder.report.has(kind, uri, builder.path) { uri.to_owned() } else { decoded }
}
