//! The depth test, one fragment at a time, and a tally of what it did.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::face::Face;
use super::trace::Trace;
use super::{Aids, Interpolated, Stripes, Technique};
use crate::frame::{self, Colour, DepthScale, Frame, Source};
use crate::reference::{self, Fragment};
use crate::scanline::{self, Span};
use crate::scenes::{Fill, Shot};

/// In sixteenths of a pixel from its top left corner.
const SAMPLES: [[f32; 2]; 4] = [[6.0, 2.0], [14.0, 6.0], [2.0, 10.0], [10.0, 14.0]];
const STRIPE: Colour = Colour::hex(0xf0203c);

pub(super) struct Plain<'a> {
    pub technique: &'a Technique,
    pub shot: &'a Shot,
    pub faces: &'a [Face<'a>],
    /// How far the last face has got, if it is not to be drawn whole.
    pub trace: Option<&'a Trace>,
}

impl Plain<'_> {
    pub fn draw_centres(&self, frame: &mut Frame, tally: Option<&mut Tally>) {
        self.draw(frame, Vec2::splat(0.5), tally);
    }

    /// Draws a whole frame for each of four samples, and averages them.
    pub fn draw_multisampled(&self, frame: &mut Frame) {
        let mut layers = SAMPLES.map(|_| Frame::new(frame.width(), frame.height()));
        layers.par_iter_mut().zip(SAMPLES).for_each(|(layer, sample)| {
            layer.depth_scale = frame.depth_scale;
            self.draw(layer, Vec2::from(sample) / 16.0, None);
        });
        let (colours, depths) = frame.planes_mut();
        let layers = layers.each_ref().map(|layer| (layer.colours(), layer.depths()));
        for (index, (colour, depth)) in colours.iter_mut().zip(depths).enumerate() {
            let samples = layers.map(|(colours, _)| colours[index].to_be_bytes());
            let sum = |channel: usize| samples.iter().map(|bytes| u32::from(bytes[channel])).sum::<u32>();
            *colour = u32::from_be_bytes([0, 1, 2, 3].map(|channel| ((sum(channel) + 2) / 4) as u8));
            *depth = layers.iter().map(|(_, depths)| depths[index]).fold(0.0, f32::max);
        }
    }

    fn draw(&self, frame: &mut Frame, sample: Vec2, mut tally: Option<&mut Tally>) {
        frame.clear(self.shot.background);
        let (size, scale, width, probe) =
            (frame.size(), frame.depth_scale, frame.width(), frame.probe.clone());
        let (colours, depths) = frame.planes_mut();
        for (place, face) in self.faces.iter().enumerate() {
            let trace = self.trace.filter(|_| place + 1 == self.faces.len());
            let offer = |fragment: Fragment| {
                let is_due = trace.is_none_or(|trace| trace.has_reached(fragment.pixel));
                let Some(nearness) = self.nearness(face, &fragment, scale).filter(|_| is_due) else { return };
                let [x, y] = fragment.pixel.to_array().map(|place| place as usize);
                let (index, colour) = (y * width + x, || self.colour(face, &fragment, trace.is_some()));
                let stored = depths[index];
                let won = nearness > stored || !self.shot.depth_test;
                if won {
                    (colours[index], depths[index]) = (colour().0, nearness);
                }
                if let Some(tally) = &mut tally {
                    tally.pixels[index].add(fragment.nearness, won);
                }
                if let Some(probe) = &probe {
                    let (source, colour, primitive) = (Source::Triangle, colour(), Some(face.primitive));
                    probe.report(x, y, frame::Fragment { source, colour, nearness, stored, primitive, won });
                }
            };
            match self.shot.fill {
                Fill::Tiled => {
                    reference::fragments(face.clip, size, scale, sample).into_iter().for_each(offer)
                }
                Fill::Scanline => {
                    let spans = scanline::spans(face.clip, size, scale, sample);
                    spans.into_iter().flat_map(Span::fragments).for_each(offer);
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
