//! Watching the depth test at work.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::Colour;

/// What drew a fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A mesh's triangle.
    Triangle,
    /// A mesh's line.
    Line,
    /// A mesh's point, or [`Frame::set_pixel`](super::Frame::set_pixel).
    Point,
    /// Something that a ray met, such as a wall or the floor.
    Ray(&'static str),
}

/// One triangle, line or point of a pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Primitive {
    /// Which of the pass's draws it belongs to.
    pub draw: usize,
    /// Which use of a mesh within that draw, in the order of [`Pose::instances`](crate::model::Pose::instances).
    pub instance: u64,
    /// Its number in that mesh, in the order of [`Mesh::primitives`](crate::Mesh::primitives).
    pub number: usize,
    /// Each corner as `(x w, y w, w)`, where `x` and `y` are pixels. Behind the eye, `w` is negative.
    pub corners: [glam::Vec3; 3],
}

/// A candidate for one pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fragment {
    /// What drew it.
    pub source: Source,
    /// Its colour, before any blending.
    pub colour: Colour,
    /// Its depth, in the frame's [`DepthScale`](super::DepthScale).
    pub nearness: f32,
    /// What the depth buffer held when it arrived.
    pub stored: f32,
    /// The triangle, line or point of a mesh that it is part of.
    pub primitive: Option<Primitive>,
    /// Whether it passed the depth test when it arrived.
    pub won: bool,
}

/// Counts the fragments that land on each pixel, and lists those of one.
///
/// While a frame has a probe, everything is drawn in the order given, with one sample a pixel, and
/// nothing hidden is skipped. Clones share their records.
#[derive(Clone, Debug)]
pub struct Probe {
    width: usize,
    counts: Arc<Vec<AtomicU32>>,
    picked: Option<(usize, usize)>,
    fragments: Arc<Mutex<Vec<Fragment>>>,
}

impl Probe {
    /// A probe for a frame of this size, which lists the fragments of the `picked` pixel.
    pub fn new(width: usize, height: usize, picked: Option<(usize, usize)>) -> Self {
        let zeros = (0..width * height).into_par_iter().with_min_len(1 << 16).map(|_| AtomicU32::new(0));
        Self { width, counts: Arc::new(zeros.collect()), picked, fragments: Arc::default() }
    }

    /// How many fragments landed on each pixel, row by row.
    pub fn counts(&self) -> impl Iterator<Item = u32> {
        self.counts_from(0)
    }

    /// [`counts`](Self::counts), from this pixel on.
    pub(crate) fn counts_from(&self, first: usize) -> impl Iterator<Item = u32> {
        self.counts[first..].iter().map(|count| count.load(Relaxed))
    }

    /// The picked pixel's fragments, in the order in which they arrived. See-through ones arrive from far to near.
    pub fn fragments(&self) -> Vec<Fragment> {
        self.fragments.lock().expect("no holder panics").clone()
    }

    /// Whether this is the pixel whose fragments are listed.
    #[inline]
    pub(crate) fn lists(&self, x: usize, y: usize) -> bool {
        self.picked == Some((x, y))
    }

    /// How many fragments are listed so far, if the picked pixel is one of these.
    pub(crate) fn listed_within(&self, columns: Range<usize>, rows: Range<usize>) -> Option<usize> {
        self.picked.filter(|(x, y)| columns.contains(x) && rows.contains(y))?;
        Some(self.fragments.lock().expect("no holder panics").len())
    }

    /// Puts the fragments since then in order from far to near.
    pub(crate) fn sort_from(&self, first: usize) {
        self.fragments.lock().expect("no holder panics")[first..]
            .sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
    }

    #[inline]
    pub(crate) fn report(&self, x: usize, y: usize, fragment: Fragment) {
        if let Some(count) = self.counts.get(y * self.width + x).filter(|_| x < self.width) {
            // Only one thread draws any pixel, so this needs no locked addition.
            count.store(count.load(Relaxed) + 1, Relaxed);
        }
        if self.lists(x, y) {
            self.fragments.lock().expect("no holder panics").push(fragment);
        }
    }
}
