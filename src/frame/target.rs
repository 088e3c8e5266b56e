//! Lending pixels to a renderer, and sharing them out among its threads.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{DepthScale, Frame, MAX_SIDE, Probe};

/// Pixels to draw into: a [`Frame`], or buffers of your own.
#[derive(Debug)]
pub struct Target<'a> {
    width: usize,
    height: usize,
    colours: &'a mut [u32],
    depths: &'a mut [f32],
    depth_scale: Option<&'a mut DepthScale>,
    probe: Option<&'a Probe>,
}

impl<'a> Target<'a> {
    /// Borrows `0xAARRGGBB` colours and their nearness, both row by row from the top left.
    ///
    /// # Panics
    /// If a buffer's length is not `width * height`, or a side is over [`MAX_SIDE`].
    pub fn new(width: usize, height: usize, colours: &'a mut [u32], depths: &'a mut [f32]) -> Self {
        assert!(width.max(height) <= MAX_SIDE, "a frame is at most {MAX_SIDE} pixels a side");
        assert!(
            colours.len() == width * height && depths.len() == width * height,
            "buffers must be width * height"
        );
        Self { width, height, colours, depths, depth_scale: None, probe: None }
    }

    pub(crate) fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    pub(crate) fn probe(&self) -> Option<&'a Probe> {
        self.probe
    }

    /// Cuts the pixels into a grid of cells for threads to draw, with depths in `scale`.
    pub(crate) fn into_regions(
        self,
        scale: DepthScale,
        cell_width: usize,
        cell_height: usize,
    ) -> Regions<'a> {
        if let Some(recorded) = self.depth_scale {
            *recorded = scale;
        }
        let cell = (cell_width.clamp(1, MAX_SIDE), cell_height.clamp(1, MAX_SIDE));
        Regions {
            pixels: Pixels {
                colours: self.colours.as_mut_ptr(),
                depths: self.depths.as_mut_ptr(),
                width: self.width,
                borrow: PhantomData,
            },
            height: self.height,
            cell,
            next_columns: (0..self.height.div_ceil(cell.1)).map(|_| NextColumn::default()).collect(),
        }
    }
}

impl<'a> From<&'a mut Frame> for Target<'a> {
    fn from(frame: &'a mut Frame) -> Self {
        Self {
            depth_scale: Some(&mut frame.depth_scale),
            probe: frame.probe.as_ref(),
            ..Self::new(frame.width, frame.height, &mut frame.colours, &mut frame.depths)
        }
    }
}

/// A target's two buffers. Rectangles interleave in memory, so slices cannot express the split.
#[derive(Clone, Copy)]
struct Pixels<'a> {
    colours: *mut u32,
    depths: *mut f32,
    width: usize,
    borrow: PhantomData<&'a mut [u32]>,
}

// SAFETY: only a `Region` follows the pointers, and no two regions hold the same pixel.
unsafe impl Sync for Pixels<'_> {}

/// Hands out each cell of a grid once, to whichever thread asks first.
pub(crate) struct Regions<'a> {
    pixels: Pixels<'a>,
    height: usize,
    cell: (usize, usize),
    next_columns: Vec<NextColumn>,
}

/// The first cell of a row that has not been taken. It has a cache line to itself, so that threads do not contend.
#[derive(Default)]
#[repr(align(64))]
struct NextColumn(AtomicUsize);

impl<'a> Regions<'a> {
    /// Takes cells for the calling thread until none is left. `span(column, row)` may ask for more cells
    /// of that row along with one.
    ///
    /// Each thread starts on a band of rows that is its own from frame to frame, so that those pixels
    /// stay in its cache. It then helps the others, from the far ends of their bands.
    pub fn take(&self, span: impl Fn(usize, usize) -> usize + Copy) -> impl Iterator<Item = Region<'a>> {
        let (thread, rows) = (rayon::current_thread_index().unwrap_or(0), self.next_columns.len());
        let [first, end] = [thread, thread + 1].map(|thread| thread * rows / rayon::current_num_threads());
        let order = (first..end).chain((0..first).rev()).chain((end..rows).rev());
        order.flat_map(move |row| std::iter::from_fn(move || self.take_from(row, span)))
    }

    fn take_from(&self, row: usize, span: impl Fn(usize, usize) -> usize) -> Option<Region<'a>> {
        let (cell_width, cell_height) = self.cell;
        let (columns, mut taken) = (self.pixels.width.div_ceil(cell_width), 0);
        let advance = |first: usize| {
            (first < columns).then(|| {
                taken = span(first, row).clamp(1, columns - first);
                first + taken
            })
        };
        let first = self.next_columns[row].0.fetch_update(Relaxed, Relaxed, advance).ok()?;
        let (left, top) = (first * cell_width, row * cell_height);
        Some(Region {
            pixels: self.pixels,
            columns: left..self.pixels.width.min(left + taken * cell_width),
            rows: top..self.height.min(top + cell_height),
        })
    }
}

/// A rectangle of pixels that belongs to one thread.
pub(crate) struct Region<'a> {
    pixels: Pixels<'a>,
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Region<'_> {
    pub fn columns(&self) -> Range<usize> {
        self.columns.clone()
    }

    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// The region's part of the frame's row `y`.
    #[inline(always)]
    pub fn row(&mut self, y: usize) -> (&mut [u32], &mut [f32]) {
        assert!(self.rows.contains(&y));
        let (start, len) = (y * self.pixels.width + self.columns.start, self.columns.len());
        // SAFETY: `Regions::take` keeps the rectangle within the buffers, whose lengths `Target::new`
        // checked, and its counters give no pixel out twice. `&mut self` allows one row at a time.
        unsafe {
            (
                std::slice::from_raw_parts_mut(self.pixels.colours.add(start), len),
                std::slice::from_raw_parts_mut(self.pixels.depths.add(start), len),
            )
        }
    }
}
