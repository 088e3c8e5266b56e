//! The depth test, one fragment at a time.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;

use super::counts::{Counts, Record};
use super::face::Face;
use super::trace::Trace;
use super::{Interpolated, Technique};
use crate::frame::{self, Colour, DepthScale, Frame, Probe, Source};
use crate::reference::{self, Fragment};
use crate::scanline::{self, Span};
use crate::scenes::{Fill, Shot};

/// In sixteenths of a pixel from its top left corner.
const SAMPLES: [[f32; 2]; 4] = [[6.0, 2.0], [14.0, 6.0], [2.0, 10.0], [10.0, 14.0]];
const BAND_ROWS: usize = 8;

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
}

/// What is the same for each band, when pixels are tested at one `sample`.
struct Setup {
    size: Vec2,
    scale: DepthScale,
    probe: Option<Probe>,
    sample: Vec2,
    /// Each face's, for the scanline fill.
    spans: Vec<Vec<Span>>,
}

impl Plain<'_> {
    /// Draws with one sample a pixel. It counts, and paints stripes, if the aids ask for that.
    pub fn draw_centres(&self, frame: &mut Frame) -> Counts {
        let (setup, aids) = (self.setup(frame, Vec2::splat(0.5)), self.technique.aids);
        let draw = |records: &mut Vec<Record>, Band { top, colours, depths }: Band| {
            records.clear();
            records.resize(if aids.needs_counts() { colours.len() } else { 0 }, Record::default());
            self.draw(&setup, Band { top, colours, depths }, records);
            Counts::take(records, aids.stripes, colours, top, setup.size.as_uvec2())
        };
        bands(frame).map_init(Vec::new, draw).reduce(Counts::default, Counts::plus)
    }

    /// Draws each band once for each of four samples, and averages them.
    pub fn draw_multisampled(&self, frame: &mut Frame) {
        let setups = SAMPLES.map(|sample| self.setup(frame, Vec2::from(sample) / 16.0));
        let most = BAND_ROWS * frame.width();
        let layers = || SAMPLES.map(|_| (vec![0; most], vec![0.0; most]));
        bands(frame).for_each_init(layers, |layers, Band { top, colours, depths }| {
            let len = colours.len();
            for (setup, (colours, depths)) in setups.iter().zip(&mut *layers) {
                self.draw(
                    setup,
                    Band { top, colours: &mut colours[..len], depths: &mut depths[..len] },
                    &mut [],
                );
            }
            let layers = layers.each_ref().map(|(colours, depths)| (&colours[..len], &depths[..len]));
            for (index, (colour, depth)) in colours.iter_mut().zip(depths).enumerate() {
                *colour = mean(layers.map(|(colours, _)| colours[index]));
                *depth = layers.iter().map(|(_, depths)| depths[index]).fold(0.0, f32::max);
            }
        });
    }

    fn setup(&self, frame: &Frame, sample: Vec2) -> Setup {
        let (size, scale) = (frame.size(), frame.depth_scale);
        let scanned = self.faces.iter().filter(|_| self.shot.fill == Fill::Scanline);
        let spans = scanned.map(|face| scanline::spans(face.clip, size, scale, sample)).collect();
        Setup { size, scale, probe: frame.probe.clone(), sample, spans }
    }

    /// `records` is empty if nothing is counted.
    fn draw(&self, setup: &Setup, Band { top, colours, depths }: Band, records: &mut [Record]) {
        let (width, scale) = (setup.size.x as usize, setup.scale);
        let rows = top as i32..(top + colours.len() / width) as i32;
        colours.fill(self.shot.background.0);
        depths.fill(0.0);
        for (place, face) in self.faces.iter().enumerate() {
            let trace = self.trace.filter(|_| place + 1 == self.faces.len());
            for fragment in &self.fragments(setup, place, rows.clone()) {
                let is_due = trace.is_none_or(|trace| trace.has_reached(fragment.pixel));
                let Some(nearness) = self.nearness(face, fragment, scale).filter(|_| is_due) else {
                    continue;
                };
                let [x, y] = fragment.pixel.to_array().map(|place| place as usize);
                let (index, colour) =
                    ((y - top) * width + x, || self.colour(face, fragment, trace.is_some()));
                let stored = depths[index];
                let won = nearness > stored || !self.shot.depth_test;
                if won {
                    (colours[index], depths[index]) = (colour().0, nearness);
                }
                if let Some(record) = records.get_mut(index) {
                    record.add(fragment.nearness, won);
                }
                if let Some(probe) = &setup.probe {
                    let (source, colour, primitive) = (Source::Triangle, colour(), Some(face.primitive));
                    probe.report(x, y, frame::Fragment { source, colour, nearness, stored, primitive, won });
                }
            }
        }
    }

    /// Those of the face at this place, in some rows.
    fn fragments(&self, setup: &Setup, place: usize, rows: Range<i32>) -> Vec<Fragment> {
        if self.shot.fill == Fill::Tiled {
            return reference::fragments_in(
                rows,
                self.faces[place].clip,
                setup.size,
                setup.scale,
                setup.sample,
            );
        }
        let mut found = Vec::new();
        for span in setup.spans[place].iter().filter(|span| rows.contains(&span.row)) {
            found.extend(span.clone().fragments());
        }
        found
    }

    /// What this technique takes a fragment's nearness to be, unless it is beyond the far plane.
    fn nearness(&self, face: &Face, fragment: &Fragment, scale: DepthScale) -> Option<f32> {
        let even_distance = || fragment.affine_weights.dot(face.distances);
        self.technique.precision.store(match (self.technique.interpolated, scale) {
            (Interpolated::Nearness, _) => fragment.nearness,
            (Interpolated::Distance, DepthScale::Perspective) => 1.0 / even_distance(),
            (Interpolated::Distance, DepthScale::Parallel { far, .. }) => far - even_distance(),
        })
    }

    fn colour(&self, face: &Face, fragment: &Fragment, is_traced: bool) -> Colour {
        if is_traced {
            return Trace::colour(fragment.affine_weights);
        }
        if let Some(colour) = face.only_colour {
            return colour;
        }
        let weights = if self.technique.is_affine { fragment.affine_weights } else { fragment.weights };
        face.colour(fragment.pixel.as_vec2() + 0.5, weights)
    }
}

fn bands(frame: &mut Frame) -> impl ParallelIterator<Item = Band<'_>> {
    let (len, (colours, depths)) = (BAND_ROWS * frame.width().max(1), frame.planes_mut());
    let planes = colours.par_chunks_mut(len).zip(depths.par_chunks_mut(len));
    planes.enumerate().map(|(index, (colours, depths))| Band { top: index * BAND_ROWS, colours, depths })
}

/// The mean of four colours, worked out two channels at a time.
fn mean(colours: [u32; 4]) -> u32 {
    let pair = |shift: u32| {
        let sum: u32 = colours.map(|colour| colour >> shift & 0x00ff_00ff).iter().sum();
        ((sum + 0x0002_0002) >> 2 & 0x00ff_00ff) << shift
    };
    pair(0) | pair(8)
}
