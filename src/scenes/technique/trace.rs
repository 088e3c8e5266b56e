//! One triangle being filled, a pixel a frame.

use glam::{IVec2, Vec2, Vec3};

use super::face::Face;
use crate::frame::{Colour, DepthScale, Frame};
use crate::reference::{SUBPIXELS, edge, project};
use crate::scanline::{self, Span};
use crate::scenes::{Canvas, FRAME_SECONDS, Fill, Shot};
use crate::view::marks::{Mark, Stroke};

/// A triangle with more pixels than this gets several in each frame.
const MOST_FRAMES: usize = 900;
/// How long the finished triangle stays before it starts again.
const FRAMES_AT_REST: usize = 60;

const CORNERS: [(&str, Colour); 3] =
    [("A", Colour::hex(0xff4d4d)), ("B", Colour::hex(0x40e060)), ("C", Colour::hex(0x4d8dff))];
const REJECTED: Colour = Colour::hex(0x454b59);
const CURRENT: Colour = Colour::hex(0xffe14d);

pub(super) struct Trace {
    /// In subpixels.
    points: [[i128; 2]; 3],
    /// The first and the last pixel of the box around it.
    bounds: [IVec2; 2],
    current: IVec2,
    /// The row being filled, if it goes by scanlines.
    span: Option<Span>,
    is_inside: bool,
    scale: DepthScale,
}

impl Trace {
    /// `None` if the near plane cuts the face, or it covers no pixel.
    pub fn new(face: &Face, frame: &Frame, shot: &Shot) -> Option<Self> {
        let (size, scale) = (frame.size(), frame.depth_scale);
        let spans = scanline::spans(face.clip, size, scale, Vec2::splat(0.5));
        if spans.is_empty() || face.clip.iter().any(|corner| corner.z < 0.0) {
            return None;
        }
        let points = face.clip.map(|corner| project(corner, size));
        let [a, b, c] = points.map(in_pixels);
        let bounds =
            [a.min(b).min(c), a.max(b).max(c)].map(|corner| corner.clamp(Vec2::ZERO, size - 1.0).as_ivec2());
        let rows: Vec<_> = match shot.fill {
            Fill::Scanline => spans.iter().map(|span| (span.row, span.columns.clone())).collect(),
            Fill::Tiled => {
                (bounds[0].y..=bounds[1].y).map(|row| (row, bounds[0].x..bounds[1].x + 1)).collect()
            }
        };
        let steps: usize = rows.iter().map(|(_, columns)| columns.len()).sum();
        let stride = steps.div_ceil(MOST_FRAMES);
        let frame = (shot.time / FRAME_SECONDS).round() as usize % (steps / stride + FRAMES_AT_REST);
        let mut pixels = rows.into_iter().flat_map(|(y, columns)| columns.map(move |x| IVec2::new(x, y)));
        let current = pixels.nth((frame * stride).min(steps - 1))?;

        let span = spans.into_iter().find(|span| span.row == current.y && span.columns.contains(&current.x));
        let (is_inside, span) = (span.is_some(), span.filter(|_| shot.fill == Fill::Scanline));
        Some(Self { points, bounds, current, span, is_inside, scale })
    }

    pub fn has_reached(&self, pixel: IVec2) -> bool {
        (pixel.y, pixel.x) <= (self.current.y, self.current.x)
    }

    /// The corners' colours, mixed by their weights.
    pub fn colour(weights: Vec3) -> Colour {
        Colour::from_rgb((0..3).map(|corner| CORNERS[corner].1.rgb() * weights[corner]).sum())
    }

    /// Draws the working, and gives it in words.
    pub fn show(&self, canvas: &mut Canvas) -> Vec<String> {
        let (corners, marks) = (self.points.map(in_pixels), &mut canvas.marks);
        marks.push(Mark::Grid(self.bounds));
        marks.extend(Mark::outline(&corners.map(|corner| corner.extend(1.0)), Colour::WHITE, Stroke::Solid));
        let middle = corners.iter().sum::<Vec2>() / 3.0;
        for (at, (name, colour)) in corners.into_iter().zip(CORNERS) {
            marks.push(Mark::Label { at, toward: at - middle, text: name.into(), colour });
        }
        let lines = match &self.span {
            Some(span) => self.show_span(span, marks),
            None => self.show_box(canvas),
        };
        canvas.marks.extend(Mark::rectangle([self.current; 2], CURRENT, Stroke::Bold));
        lines
    }

    fn show_span(&self, span: &Span, marks: &mut Vec<Mark>) -> Vec<String> {
        let name = if self.scale == DepthScale::Perspective { "1/z" } else { "far-z" };
        let ends = span.ends.map(|end| Vec2::new(end.x as f32, span.row as f32 + 0.5));
        marks.push(Mark::Line { ends, colour: CURRENT, stroke: Stroke::Solid });
        for ((at, end), toward) in ends.into_iter().zip(span.ends).zip([Vec2::NEG_X, Vec2::X]) {
            let text = format!("x {:.1}, {name} {:.4}", end.x, end.nearness);
            marks.push(Mark::Label { at, toward, text, colour: CURRENT });
        }
        let [left, right] = span.ends;
        let slope = f64::from(right.nearness - left.nearness) / (right.x - left.x);
        let here = span.clone().fragments().find(|fragment| fragment.pixel == self.current);
        let row = format!("Row {}: columns {} to {}", span.row, span.columns.start, span.columns.end - 1);
        let pixel = here.map(|here| format!("Column {}: {name} is {:.4}", here.pixel.x, here.nearness));
        [row, format!("Each pixel adds {slope:+.5} to {name}")].into_iter().chain(pixel).collect()
    }

    fn show_box(&self, canvas: &mut Canvas) -> Vec<String> {
        let ([first, last], width) = (self.bounds, canvas.frame.width());
        let (colours, depths) = canvas.frame.planes_mut();
        let pixels = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
        for pixel in pixels.take_while(|&pixel| self.has_reached(pixel)) {
            let index = pixel.y as usize * width + pixel.x as usize;
            if depths[index] == 0.0 {
                colours[index] = REJECTED.0;
            }
        }
        canvas.marks.extend(Mark::rectangle(self.bounds, Colour::WHITE, Stroke::Thin));

        let centre = self.current.to_array().map(|place| i128::from(place) * SUBPIXELS + SUBPIXELS / 2);
        for (point, (_, colour)) in self.points.into_iter().zip(CORNERS) {
            let ends = [centre, point].map(in_pixels);
            canvas.marks.push(Mark::Line {
                ends,
                colour: Colour::from_rgb(colour.rgb() * 0.5 + 0.5),
                stroke: Stroke::Dashed,
            });
        }
        let [a, b, c] = self.points;
        let share = |(from, to)| edge(from, to, centre) as f64 / edge(a, b, c) as f64;
        let [a, b, c] = [(b, c), (c, a), (a, b)].map(share);
        let verdict = if self.is_inside { "inside" } else { "outside" };
        vec![
            format!("Pixel {}, {} is {verdict}", self.current.x, self.current.y),
            format!("A {a:+.2}   B {b:+.2}   C {c:+.2}"),
        ]
    }
}

fn in_pixels(point: [i128; 2]) -> Vec2 {
    Vec2::from(point.map(|subpixels| subpixels as f32)) / SUBPIXELS as f32
}
