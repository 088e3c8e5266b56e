//! What the depth test did at each pixel: in numbers, and as stripes over the picture.

use glam::UVec2;

use crate::frame::Colour;
use crate::scenes::choice;

const STRIPE: Colour = Colour::hex(0xf0203c);

/// Which pixels to mark.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stripes {
    #[default]
    Off,
    /// Those that do not show the nearest surface.
    Wrong,
    /// Those that were written more than once.
    Rewritten,
}
choice!(Stripes { Off: "off", Wrong: "wrong", Rewritten: "rewritten" });

/// What happened at one pixel.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    fragments: u16,
    writes: u16,
    /// The true nearness of the nearest fragment, and of the one that shows.
    nearest: f32,
    shown: f32,
}

impl Record {
    pub fn add(&mut self, nearness: f32, won: bool) {
        (self.fragments, self.nearest) = (self.fragments + 1, self.nearest.max(nearness));
        if won {
            (self.writes, self.shown) = (self.writes + 1, nearness);
        }
    }

    fn has(&self, stripes: Stripes) -> bool {
        match stripes {
            Stripes::Off => false,
            // Where two faces meet, rounding may pick either.
            Stripes::Wrong => self.shown < self.nearest * 0.9999,
            Stripes::Rewritten => self.writes > 1,
        }
    }
}

/// Sums over many pixels.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    fragments: u64,
    covered: u64,
    writes: u64,
    striped: u64,
}

impl Counts {
    /// Sums the records of the rows from `top` on, in a frame of this `size`, and stripes their `colours`.
    pub fn take(records: &[Record], stripes: Stripes, colours: &mut [u32], top: usize, size: UVec2) -> Self {
        let (width, period) = (size.x as usize, (size.y as usize / 40).max(3));
        let mut counts = Self::default();
        for (index, record) in records.iter().enumerate().filter(|(_, record)| record.fragments > 0) {
            let (fragments, writes, striped) =
                (record.fragments.into(), record.writes.into(), record.has(stripes));
            counts = counts.plus(Self { fragments, covered: 1, writes, striped: striped.into() });
            if striped && (index % width + top + index / width) % period < period * 2 / 5 {
                colours[index] = STRIPE.0;
            }
        }
        counts
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            fragments: self.fragments + other.fragments,
            covered: self.covered + other.covered,
            writes: self.writes + other.writes,
            striped: self.striped + other.striped,
        }
    }

    pub fn describe(&self) -> [String; 2] {
        let Self { fragments, covered, writes, .. } = *self;
        [
            format!("{fragments} fragments for {covered} pixels"),
            format!("{writes} writes, or {:.2} a pixel", writes as f64 / covered.max(1) as f64),
        ]
    }

    pub fn describe_stripes(&self, stripes: Stripes) -> Option<String> {
        let meaning = match stripes {
            Stripes::Off => return None,
            Stripes::Wrong => "show the wrong face",
            Stripes::Rewritten => "were written more than once",
        };
        Some(format!("{} striped pixels {meaning}", self.striped))
    }
}
