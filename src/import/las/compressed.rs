//! LAZ, through the `laz` crate, which trusts the lengths in a file. They are checked here first.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use laz::laszip::{ChunkTable, CompressorType};
use laz::record::{LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor};
use laz::{DecompressionSelection, LazItem, LazItemRecordBuilder, LazItemType, LazVlr};

use super::Run;
use super::header::Header;
use crate::import::error::Cause;
use crate::import::file::whole_at;

/// Each takes a model of its own, of about a kilobyte.
const MAX_EXTRA_BYTES: usize = 4096;

pub(super) struct Compression {
    scheme: LazVlr,
    /// The oldest files are one stream, without a table of chunks.
    is_chunked: bool,
    /// From point format 6 on, each field of a chunk has a stream of its own.
    layers: usize,
    point_bytes: usize,
}

impl Compression {
    pub fn new(header: &Header) -> Result<Self, Cause> {
        let unknown = "its compression is unknown or damaged; compress it again with LASzip";
        let record = header
            .record(LazVlr::USER_ID, LazVlr::RECORD_ID)
            .filter(|_| header.extra_bytes <= MAX_EXTRA_BYTES)
            .ok_or(unknown)?;
        let scheme = LazVlr::from_buffer(record).map_err(|_| unknown)?;
        let due = LazItemRecordBuilder::default_for_point_format_id(header.format, header.extra_bytes as u16)
            .map_err(|_| unknown)?;
        let form = |item: &LazItem| (item.item_type(), item.size());
        if !scheme.items().iter().map(form).eq(due.iter().map(form)) {
            return Err(unknown.into());
        }
        let layers = due.iter().map(|item| match item.item_type() {
            LazItemType::Point14 => 9,
            LazItemType::RGBNIR14 => 2,
            LazItemType::RGB14 | LazItemType::WavePacket14 => 1,
            LazItemType::Byte14(count) => count.into(),
            _ => 0,
        });
        let is_chunked = whole_at(record, 0, 2) != Some(CompressorType::PointWise as usize);
        Ok(Self { scheme, is_chunked, layers: layers.sum(), point_bytes: header.point_bytes })
    }

    /// A run for each chunk. Without their table, as in a file that is cut short, one leads to the next.
    pub fn runs<'a>(&self, bytes: &'a [u8], header: &Header) -> Vec<Run<'a>> {
        let table_offset_bytes = if self.is_chunked { ChunkTable::OFFSET_SIZE } else { 0 };
        let (mut rest, mut left) =
            (bytes.get(header.start + table_offset_bytes..).unwrap_or_default(), header.count);
        let Some(table) = self.table(bytes, header) else { return vec![Run { bytes: rest, count: left }] };
        let runs = table.as_ref().iter().map_while(|chunk| {
            let count = left.min(chunk.point_count as usize);
            left -= count;
            Some(Run { bytes: rest.split_off(..chunk.byte_count as usize)?, count })
        });
        runs.collect()
    }

    fn table(&self, bytes: &[u8], header: &Header) -> Option<ChunkTable> {
        // A program that could not go back puts the table's place at the end.
        let mut places = [header.start, bytes.len() - 8].into_iter().filter_map(|at| whole_at(bytes, at, 8));
        let place = places.find(|&place| (header.start + 1..=i64::MAX as usize).contains(&place))?;
        let chunks = whole_at(bytes, place.checked_add(4)?, 4)?;
        if !self.is_chunked || chunks > bytes.len() / self.point_bytes {
            return None;
        }
        let mut source = Cursor::new(bytes);
        source.set_position(header.start as u64);
        ChunkTable::read_from(source, &self.scheme).ok()
    }

    /// Visits the run's points, up to the first damage or until `visit` gives `None`.
    pub fn unpack(&self, run: &Run, visit: &mut dyn FnMut(&[u8]) -> Option<()>) -> Option<()> {
        // On damaged points `laz` lets its sums wrap, which panics in a build that checks for overflow.
        catch_unwind(AssertUnwindSafe(|| self.unpack_chunks(run, visit))).ok()?
    }

    fn unpack_chunks(&self, run: &Run, visit: &mut dyn FnMut(&[u8]) -> Option<()>) -> Option<()> {
        let (mut rest, mut left, mut point) = (run.bytes, run.count, vec![0; self.point_bytes]);
        while left > 0 {
            let mut count = if self.is_chunked { self.scheme.chunk_size() as usize } else { left };
            let mut unpacker: Box<dyn RecordDecompressor<_>> = if self.layers > 0 {
                // A chunk starts with a plain point, its count of points, and the length of each layer.
                let word = |at: usize| whole_at(rest, self.point_bytes + 4 * at, 4);
                (1..=self.layers).map(word).sum::<Option<usize>>().filter(|&len| len <= rest.len())?;
                count = word(0)?.clamp(1, count);
                Box::new(LayeredPointRecordDecompressor::new(Cursor::new(rest)))
            } else {
                Box::new(SequentialPointRecordDecompressor::new(Cursor::new(rest)))
            };
            unpacker.set_fields_from(self.scheme.items()).ok()?;
            unpacker.set_selection(
                DecompressionSelection::base().decompress_z().decompress_intensity().decompress_rgb(),
            );
            for _ in 0..count.min(left) {
                unpacker.decompress_next(&mut point).ok()?;
                visit(&point)?;
            }
            left -= count.min(left);
            rest = rest.get(unpacker.get().position() as usize..)?;
        }
        Some(())
    }
}
