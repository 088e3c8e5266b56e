//! The public header of a LAS file, and the records that follow it.

use glam::DVec3;
use memchr::memmem;

use crate::import::error::{Cause, ErrorKind};
use crate::import::file::whole_at;

/// For each point format, the length of its standard fields, and where its colour is if it has one.
const FORMATS: [(usize, Option<usize>); 11] = [
    (20, None),
    (28, None),
    (26, Some(20)),
    (34, Some(28)),
    (57, None),
    (63, Some(28)),
    (30, None),
    (36, Some(30)),
    (38, Some(30)),
    (59, None),
    (67, Some(30)),
];

const GEO_KEYS: u16 = 34735;
const WELL_KNOWN_TEXT: u16 = 2112;

pub(super) struct Header<'a> {
    /// Where the points start.
    pub start: usize,
    pub count: usize,
    pub format: u8,
    pub is_compressed: bool,
    pub point_bytes: usize,
    /// How many of those follow the standard fields.
    pub extra_bytes: usize,
    pub colour_at: Option<usize>,
    pub scale: DVec3,
    pub offset: DVec3,
    /// The user, number and contents of each variable-length record.
    records: Vec<(&'a [u8], u16, &'a [u8])>,
}

impl<'a> Header<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Cause> {
        if bytes.trim_ascii_start().starts_with(b"~") || bytes.starts_with(b"#") {
            return Err(ErrorKind::Unsupported.because("this is a well log, and not a LAS point cloud"));
        } else if !bytes.starts_with(b"LASF") {
            return Err("not a LAS or LAZ file; export it again".into());
        }
        let damaged = "its header is cut short or damaged; export or download it again";
        let fixed: &[u8; 227] = bytes.first_chunk().ok_or(damaged)?;
        let field = |at, len| whole_at(bytes, at, len).unwrap_or(0);
        let vector = |at: usize| {
            DVec3::from([0, 1, 2].map(|axis| f64::from_le_bytes(fixed[at..].as_chunks().0[axis])))
        };
        let (format, header_bytes, start, point_bytes) =
            (fixed[104] & 0x3f, field(94, 2), field(96, 4), field(105, 2));
        let unknown = || {
            ErrorKind::Unsupported
                .because(format_args!("point format {format} is not supported; export it as LAS 1.4"))
        };
        let &(standard_bytes, colour_at) = FORMATS.get(usize::from(format)).ok_or_else(unknown)?;
        if !(header_bytes..=bytes.len()).contains(&start) {
            return Err(damaged.into());
        }
        // Version 1.4 added a longer count, and records after the points.
        let added = |at, len| if fixed[25] >= 4 && header_bytes >= 375 { field(at, len) } else { 0 };
        let before = records(bytes, header_bytes, 2).take(field(100, 4));
        Ok(Self {
            start,
            count: Some(added(247, 8)).filter(|&count| count > 0).unwrap_or(field(107, 4)),
            format,
            is_compressed: fixed[104] != format,
            point_bytes,
            extra_bytes: point_bytes.checked_sub(standard_bytes).ok_or(damaged)?,
            colour_at,
            scale: vector(131),
            offset: vector(155),
            records: before.chain(records(bytes, added(235, 8), 8).take(added(243, 4))).collect(),
        })
    }

    pub fn record(&self, user: &str, number: u16) -> Option<&'a [u8]> {
        let found =
            self.records.iter().find(|record| record.0.starts_with(user.as_bytes()) && record.1 == number);
        found.map(|record| record.2)
    }

    /// Whether x and y are a longitude and a latitude.
    pub fn is_in_degrees(&self) -> bool {
        const MODEL_TYPE: usize = 1024;
        let text = self.record("LASF_Projection", WELL_KNOWN_TEXT);
        text.map_or(self.geo_key(MODEL_TYPE) == Some(2), |text| text.starts_with(b"GEOG"))
    }

    /// The unit of x and y.
    pub fn unit(&self) -> Option<&'static str> {
        const LINEAR_UNITS: usize = 3076;
        let by_key = self.geo_key(LINEAR_UNITS).and_then(|code| match code {
            9001 => Some("m"),
            9002 | 9003 => Some("ft"),
            _ => None,
        });
        by_key.or_else(|| {
            let text = self.record("LASF_Projection", WELL_KNOWN_TEXT)?.to_ascii_lowercase();
            let flat = &text
                [..memmem::find(&text, b"vert_cs").or(memmem::find(&text, b"vertc")).unwrap_or(text.len())];
            let name = flat[memmem::rfind(flat, b"unit[\"")? + 6..].split(|&byte| byte == b'"').next()?;
            if name.starts_with(b"met") { Some("m") } else { memmem::find(name, b"foot").map(|_| "ft") }
        })
    }

    /// GeoTIFF's directory has four numbers a row: a key, where its value is, a count, and that value.
    fn geo_key(&self, key: usize) -> Option<usize> {
        let mut rows = self.record("LASF_Projection", GEO_KEYS)?.chunks_exact(8).skip(1);
        whole_at(rows.find(|row| whole_at(row, 0, 4) == Some(key))?, 6, 2)
    }
}

/// The records from `at` on, which give their lengths in `length_bytes`.
fn records(bytes: &[u8], at: usize, length_bytes: usize) -> impl Iterator<Item = (&[u8], u16, &[u8])> {
    let mut rest = bytes.get(at..).unwrap_or_default();
    std::iter::from_fn(move || {
        let head = rest.split_off(..52 + length_bytes)?;
        Some((
            &head[2..18],
            whole_at(head, 18, 2)? as u16,
            rest.split_off(..whole_at(head, 20, length_bytes)?)?,
        ))
    })
}
