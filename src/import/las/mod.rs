//! LAS and LAZ point clouds, of every version and point format.

mod compressed;
mod header;

use glam::{DVec3, IVec3};
use rayon::prelude::*;

use super::builder::{Builder, Item};
use super::error::Cause;
use super::shape::Shape;
use super::{cloud, limits, progress};
use compressed::Compression;
use header::Header;

const RUN_POINTS: usize = 1 << 16;

/// Points that can be read apart from all others.
struct Run<'a> {
    bytes: &'a [u8],
    count: usize,
}

/// Where a run's points go.
struct Slots<'a> {
    positions: &'a mut [DVec3],
    intensities: &'a mut [f32],
    colours: &'a mut [[u16; 3]],
    filled: usize,
}

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let header = Header::read(&bytes)?;
    if !limits::is_sound(header.scale.abs() * f64::from(i32::MAX) + header.offset.abs()) {
        return Err("the scale or offset in its header is damaged; export it again".into());
    }
    let compression = header.is_compressed.then(|| Compression::new(&header)).transpose()?;
    let runs = compression
        .as_ref()
        .map_or_else(|| plain_runs(&bytes, &header), |compression| compression.runs(&bytes, &header));
    let count = runs.iter().map(|run| run.count).sum();
    builder.check_room(count)?;
    limits::unpacked(bytes.len()).check(count * header.point_bytes)?;
    let (mut shape, colours) = read_runs(&runs, count, &header, compression.as_ref(), builder)?;
    if let lost @ 1.. = header.count.saturating_sub(shape.positions.len()) {
        let message =
            format_args!("skipped {lost} of its {} points, since it is cut short or damaged", header.count);
        builder.warn("cut short", None, message);
    }
    if header.is_in_degrees() {
        cloud::warn_of_degrees(builder);
    } else {
        builder.unit = header.unit();
    }
    drop(bytes);
    // Colours should have 16 bits, but many programs write 8.
    let full = if colours.par_iter().any(|colour| colour.iter().any(|&channel| channel > 255)) {
        65535
    } else {
        255
    };
    let byte = |channel: u16| ((u32::from(channel) * 255 + full / 2) / full) as u8;
    shape.byte_colours = colours.into_par_iter().map(|[r, g, b]| [byte(r), byte(g), byte(b), 255]).collect();
    cloud::add(shape, builder)
}

fn plain_runs<'a>(bytes: &'a [u8], header: &Header) -> Vec<Run<'a>> {
    let (body, size) = (&bytes[header.start..], header.point_bytes);
    let runs = body[..header.count.min(body.len() / size) * size].chunks(RUN_POINTS * size);
    runs.map(|bytes| Run { bytes, count: bytes.len() / size }).collect()
}

/// Fills the lists in place, since a second copy of them may not fit.
fn read_runs(
    runs: &[Run],
    count: usize,
    header: &Header,
    compression: Option<&Compression>,
    builder: &Builder,
) -> Result<(Shape, Vec<[u16; 3]>), Cause> {
    let coloured = |count| header.colour_at.map_or(0, |_| count);
    let (mut positions, mut intensities) = (bytemuck::zeroed_vec(count), vec![0.0; count]);
    let mut colours = bytemuck::zeroed_vec(coloured(count));
    let mut rest = (&mut positions[..], &mut intensities[..], &mut colours[..]);
    let slots = runs.iter().map_while(|run| {
        let (positions, intensities) =
            (rest.0.split_off_mut(..run.count)?, rest.1.split_off_mut(..run.count)?);
        Some((
            run,
            Slots {
                positions,
                intensities,
                colours: rest.2.split_off_mut(..coloured(run.count))?,
                filled: 0,
            },
        ))
    });
    let progress = builder.progress;
    let fill = |(run, mut slots): (&Run, Slots)| {
        let mut add = |point: &[u8]| {
            slots.add(point, header);
            progress
                .step(slots.filled - 1, run.count, progress::PARSING * run.count as f32 / count as f32)
                .ok()
        };
        match compression {
            Some(compression) => compression.unpack(run, &mut add),
            None => run.bytes.chunks_exact(header.point_bytes).try_for_each(add),
        };
        slots.filled
    };
    let filled: Vec<usize> = slots.collect::<Vec<_>>().into_par_iter().map(fill).collect();
    progress.check()?;
    close_gaps(&mut positions, runs, &filled);
    close_gaps(&mut intensities, runs, &filled);
    close_gaps(&mut colours, runs, &filled);
    Ok((Shape { positions, intensities, ..Shape::default() }, colours))
}

/// Keeps what each run `filled` of its share of a list, which may be empty.
fn close_gaps<T: Copy>(list: &mut Vec<T>, runs: &[Run], filled: &[usize]) {
    let (mut from, mut to) = (0, 0);
    for (run, &filled) in runs.iter().zip(filled) {
        if from != to && !list.is_empty() {
            list.copy_within(from..from + filled, to);
        }
        (from, to) = (from + run.count, to + filled);
    }
    list.truncate(to);
}

impl Slots<'_> {
    #[inline]
    fn add(&mut self, point: &[u8], header: &Header) {
        let short = |at: usize| u16::from_le_bytes([point[at], point[at + 1]]);
        let steps = IVec3::from([0, 1, 2].map(|axis| i32::from_le_bytes(point.as_chunks().0[axis])));
        self.positions[self.filled] = steps.as_dvec3() * header.scale + header.offset;
        self.intensities[self.filled] = short(12).into();
        if let Some(at) = header.colour_at {
            self.colours[self.filled] = [at, at + 2, at + 4].map(short);
        }
        self.filled += 1;
    }
}
