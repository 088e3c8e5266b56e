//! The depth test, one fragment at a time, and a tally of what it did.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::face::Face;
use super::trace::Trace;
use super::{Aids, Interpolated, Stripes, Technique};
use crate::frame::{self, Colour, DepthScale, Frame, Probe, Source};
use crate::reference::{self, Fragment};
use crate::scanline::{self, Span};
use crate::scenes::{Fill, Shot};

/// In sixteenths of a pixel from its top left corner.
const SAMPLES: [[f32; 2]; 4] = [[6.0, 2.0], [14.0, 6.0], [2.0, 10.0], [10.0, 14.0]];
const BAND_ROWS: usize = 16;
const STRIPE: Colour = Colour::hex(0xf0203c);

pub(super) struct Plain<'a> {
    pub technique: &'a Technique,
    pub shot: &'a Shot,
    pub faces: &'a [Face<'a>],
    /// How far the last face has got, if it is not to be drawn whole.
    pub trace: Option<&'a Trace>,
}

/// Some rows of a picture, which one thread draws.
struct Band<'a> {
    top: usize,
    colours: &'a mut [u32],
    depths: &'a mut [f32],
    /// Empty if nothing is counted.
    records: &'a mut [Record],
}

/// What is the same for each band, when pixels are tested at one `sample`.
struct Sheet {
    size: Vec2,
    scale: DepthScale,
    probe: Option<Probe>,
    sample: Vec2,
    /// Each face's, for the scanline fill.
    spans: Vec<Vec<Span>>,
}

impl Plain<'_> {
    pub fn draw_centres(&self, frame: &mut Frame, tally: Option<&mut Tally>) {
        let sheet = self.sheet(frame, Vec2::splat(0.5));
        let records = tally.map_or(&mut [][..], |tally| &mut tally.pixels);
        bands(frame, records).into_par_iter().for_each(|band| self.draw(&sheet, band));
    }

    /// Draws each band once for each of four samples, and averages them.
    pub fn draw_multisampled(&self, frame: &mut Frame) {
        let sheets = SAMPLES.map(|sample| self.sheet(frame, Vec2::from(sample) / 16.0));
        bands(frame, &mut []).into_par_iter().for_each(|Band { top, colours, depths, .. }| {
            let mut layers = SAMPLES.map(|_| (vec![0; colours.len()], vec![0.0; depths.len()]));
            for (sheet, (colours, depths)) in sheets.iter().zip(&mut layers) {
                self.draw(sheet, Band { top, colours, depths, records: &mut [] });
            }
            for (index, (colour, depth)) in colours.iter_mut().zip(depths).enumerate() {
                // Two channels at a time.
                let mean = |shift: u32| {
                    let sum: u32 =
                        layers.iter().map(|(colours, _)| colours[index] >> shift & 0x00ff_00ff).sum();
                    ((sum + 0x0002_0002) >> 2 & 0x00ff_00ff) << shift
                };
                *colour = mean(0) | mean(8);
                *depth = layers.iter().map(|(_, depths)| depths[index]).fold(0.0, f32::max);
            }
        });
    }

    fn sheet(&self, frame: &Frame, sample: Vec2) -> Sheet {
        let (size, scale) = (frame.size(), frame.depth_scale);
        let scanned = self.faces.iter().filter(|_| self.shot.fill == Fill::Scanline);
        let spans = scanned.map(|face| scanline::spans(face.clip, size, scale, sample)).collect();
        Sheet { size, scale, probe: frame.probe.clone(), sample, spans }
    }

    fn draw(&self, sheet: &Sheet, Band { top, colours, depths, records }: Band) {
        let (&Sheet { size, scale, sample, .. }, width) = (sheet, sheet.size.x as usize);
        let rows = top as i32..(top + colours.len() / width) as i32;
        colours.fill(self.shot.background.0);
        depths.fill(0.0);
        for (place, face) in self.faces.iter().enumerate() {
            let trace = self.trace.filter(|_| place + 1 == self.faces.len());
            let offer = |fragment: Fragment| {
                let is_due = trace.is_none_or(|trace| trace.has_reached(fragment.pixel));
                let Some(nearness) = self.nearness(face, &fragment, scale).filter(|_| is_due) else { return };
                let [x, y] = fragment.pixel.to_array().map(|place| place as usize);
                let (index, colour) =
                    ((y - top) * width + x, || self.colour(face, &fragment, trace.is_some()));
                let stored = depths[index];
                let won = nearness > stored || !self.shot.depth_test;
                if won {
                    (colours[index], depths[index]) = (colour().0, nearness);
                }
                if let Some(record) = records.get_mut(index) {
                    record.add(fragment.nearness, won);
                }
                if let Some(probe) = &sheet.probe {
                    let (source, colour, primitive) = (Source::Triangle, colour(), Some(face.primitive));
                    probe.report(x, y, frame::Fragment { source, colour, nearness, stored, primitive, won });
                }
            };
            match self.shot.fill {
                Fill::Tiled => reference::fragments_in(rows.clone(), face.clip, size, scale, sample)
                    .into_iter()
                    .for_each(offer),
                Fill::Scanline => {
                    let spans = sheet.spans[place].iter().filter(|span| rows.contains(&span.row));
                    spans.cloned().flat_map(Span::fragments).for_each(offer);
                }
            }
        }
    }

    /// What this technique takes a fragment's nearness to be, unless it is beyond the far plane.
    fn nearness(&self, face: &Face, fragment: &Fragment, scale: DepthScale) -> Option<f32> {
        let even_distance = fragment.affine_weights.dot(face.distances);
        self.technique.precision.store(match (self.technique.interpolated, scale) {
            (Interpolated::Nearness, _) => fragment.nearness,
            (Interpolated::Distance, DepthScale::Perspective) => 1.0 / even_distance,
            (Interpolated::Distance, DepthScale::Parallel { far, .. }) => far - even_distance,
        })
    }

    fn colour(&self, face: &Face, fragment: &Fragment, is_traced: bool) -> Colour {
        if is_traced {
            return Trace::colour(fragment.affine_weights);
        }
        let weights = if self.technique.is_affine { fragment.affine_weights } else { fragment.weights };
        face.colour(self.shot.mode, fragment.pixel.as_vec2() + 0.5, weights)
    }
}

fn bands<'a>(frame: &'a mut Frame, records: &'a mut [Record]) -> Vec<Band<'a>> {
    let len = BAND_ROWS * frame.width().max(1);
    let ((colours, depths), mut records) = (frame.planes_mut(), records.chunks_mut(len));
    let planes = (0..).step_by(BAND_ROWS).zip(colours.chunks_mut(len).zip(depths.chunks_mut(len)));
    let band =
        |(top, (colours, depths))| Band { top, colours, depths, records: records.next().unwrap_or_default() };
    planes.map(band).collect()
}

/// What happened at one pixel.
#[derive(Clone, Copy, Default)]
struct Record {
    fragments: u16,
    writes: u16,
    /// The true nearness of the nearest fragment, and of the one that shows.
    nearest: f32,
    shown: f32,
}

impl Record {
    fn add(&mut self, nearness: f32, won: bool) {
        (self.fragments, self.nearest) = (self.fragments + 1, self.nearest.max(nearness));
        if won {
            (self.writes, self.shown) = (self.writes + 1, nearness);
        }
    }

    /// Where two faces meet, rounding may pick either.
    fn is_wrong(&self) -> bool {
        self.shown < self.nearest * 0.9999
    }
}

pub(super) struct Tally {
    pixels: Vec<Record>,
}

impl Tally {
    pub fn new(frame: &Frame) -> Self {
        Self { pixels: vec![Record::default(); frame.colours().len()] }
    }

    /// Paints the stripes, and gives the counts in words.
    pub fn show(&self, aids: Aids, frame: &mut Frame) -> Vec<String> {
        let sum = |part: fn(&Record) -> u16| self.pixels.iter().map(|at| u64::from(part(at))).sum::<u64>();
        let mut lines = Vec::new();
        if aids.counts {
            let (covered, writes) = (sum(|at| at.fragments.min(1)), sum(|at| at.writes));
            lines.push(format!("{} fragments for {covered} pixels", sum(|at| at.fragments)));
            lines.push(format!("{writes} writes, or {:.2} a pixel", writes as f64 / covered.max(1) as f64));
        }
        let (is_striped, meaning): (fn(&Record) -> bool, _) = match aids.stripes {
            Stripes::Off => return lines,
            Stripes::Wrong => (Record::is_wrong, "show the wrong face"),
            Stripes::Rewritten => (|at| at.writes > 1, "were written more than once"),
        };
        let (width, period, mut striped) = (frame.width(), (frame.height() as i32 / 40).max(3), 0);
        for (index, _) in self.pixels.iter().enumerate().filter(|(_, at)| is_striped(at)) {
            let pixel = IVec2::new((index % width) as i32, (index / width) as i32);
            if pixel.element_sum() % period < period * 2 / 5 {
                frame.colours_mut()[index] = STRIPE.0;
            }
            striped += 1;
        }
        lines.push(format!("{striped} striped pixels {meaning}"));
        lines
    }
}
