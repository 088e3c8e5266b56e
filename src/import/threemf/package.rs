//! The ZIP archive that holds a 3MF file's parts.

use std::io::Read;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use flate2::bufread::DeflateDecoder;
use foldhash::HashMap;
use percent_encoding::percent_decode;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::xml::Tags;
use crate::import::error::{Cause, ErrorKind};
use crate::import::{limits, text};

pub(super) struct Package {
    archive: ZipSliceArchive<Vec<u8>>,
    /// By their [`part_name`]s.
    entries: HashMap<String, (ZipArchiveEntryWayfinder, CompressionMethod)>,
    unpacked_bytes: AtomicU64,
}

impl Package {
    pub fn open(bytes: Vec<u8>) -> Result<Self, Cause> {
        let fault = if bytes.starts_with(b"PK") {
            "the archive is cut short or damaged; export or download it again"
        } else {
            "not a 3MF file, which is a ZIP archive; export it again"
        };
        let (archive, mut entries) = (ZipArchive::from_slice(bytes).map_err(|_| fault)?, HashMap::default());
        let mut listing = archive.entries();
        while let Some(entry) = listing.next_entry().map_err(|_| fault)? {
            let name = part_name(&text::to_string(entry.file_path().as_ref()));
            entries.insert(name, (entry.wayfinder(), entry.compression_method()));
        }
        Ok(Self { archive, entries, unpacked_bytes: AtomicU64::new(0) })
    }

    /// The name of the part that holds the build.
    pub fn root(&self) -> Result<String, Cause> {
        let mut named = None;
        if let Ok(relationships) = self.text("_rels/.rels") {
            let mut tags = Tags::new(&relationships, "_rels/.rels");
            while let Some(tag) = tags.next()? {
                if tag.get("Type").is_some_and(|kind| kind.ends_with("/3dmodel")) {
                    named = named.or(tag.get("Target").map(|target| part_name(&target)));
                }
            }
        }
        // An archive that was unpacked and packed again may have lost its hidden files, or gained a folder.
        let usual = || self.entries.keys().filter(|name| name.ends_with("3dmodel.model")).min().cloned();
        let root = named.filter(|name| self.entries.contains_key(name)).or_else(usual);
        root.ok_or_else(|| "the archive holds no 3D model; export it again".into())
    }

    pub fn text(&self, name: &str) -> Result<String, Cause> {
        let bytes = text::decode(self.bytes(name)?);
        Ok(String::from_utf8(bytes).unwrap_or_else(|error| text::to_string(error.as_bytes())))
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>, Cause> {
        let absent =
            || ErrorKind::NotFound.because(format_args!("the archive lacks {name}; export it again"));
        let damaged = || format!("{name} is damaged or encrypted; export or download the file again");
        let &(place, method) = self.entries.get(name).ok_or_else(absent)?;
        let size = place.uncompressed_size_hint();
        limits::FILE_BYTES.check(size)?;
        let total = self.unpacked_bytes.fetch_add(size, Relaxed) + size;
        limits::unpacked(self.archive.get_ref().len()).check(total)?;
        let entry = self.archive.get_entry(place).map_err(|_| damaged())?;
        let unpacker: Box<dyn Read> = match method {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
            _ => {
                let message = format_args!("{name} is not compressed with Deflate; export the file again");
                return Err(ErrorKind::Unsupported.because(message));
            }
        };
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize).map_err(|error| ErrorKind::TooLarge.because(error))?;
        entry.verifying_reader(unpacker.take(size)).read_to_end(&mut bytes).map_err(|_| damaged())?;
        Ok(bytes)
    }
}

/// One spelling for all that name the same part.
pub(super) fn part_name(name: &str) -> String {
    let name = percent_decode(name.as_bytes()).decode_utf8_lossy().replace('\\', "/");
    name.trim_start_matches(['.', '/']).to_lowercase()
}
