//! Diagrams over a frame. They are placed in its pixels, but stay sharp however large those are.

use glam::{IVec2, Vec2, Vec3, Vec4};

use super::pen::{Area, Pen};
use super::scale::Placement;
use super::text::{Font, card_size};
use crate::frame::{Colour, Frame};

/// Smaller pixels would be lost under their grid.
const LEAST_GRID_SCALE: f32 = 8.0;
/// Lines are cut off here, in `w`, on their way behind the eye.
const LEAST_W: f32 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    Thin,
    Solid,
    Bold,
    Dashed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Line {
        ends: [Vec2; 2],
        colour: Colour,
        stroke: Stroke,
    },
    /// A dot, with words beside it in the direction of `toward`.
    Label {
        at: Vec2,
        toward: Vec2,
        text: String,
        colour: Colour,
    },
    /// The edges and centres of the pixels from one to another.
    Grid([IVec2; 2]),
}

/// A clip position as `(x w, y w, w)`, where `x` and `y` are pixels of a frame of this size.
pub fn on_screen(clip: Vec4, size: Vec2) -> Vec3 {
    (Vec2::new(clip.w + clip.x, clip.w - clip.y) * size / 2.0).extend(clip.w)
}

impl Mark {
    /// The part of a line that is before the eye. Its ends are as [`on_screen`] gives them.
    pub fn segment([from, to]: [Vec3; 2], colour: Colour, stroke: Stroke) -> Option<Self> {
        let cut = || from.lerp(to, (LEAST_W - from.z) / (to.z - from.z));
        let ends = [from, to].map(|end| if end.z < LEAST_W { cut() } else { end });
        let ends = ends.map(|end| end.truncate() / end.z);
        (from.z.max(to.z) > LEAST_W).then_some(Self::Line { ends, colour, stroke })
    }

    /// The [`segment`](Self::segment)s around a polygon.
    pub fn outline(corners: &[Vec3], colour: Colour, stroke: Stroke) -> Vec<Self> {
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        edges.filter_map(|(&from, &to)| Self::segment([from, to], colour, stroke)).collect()
    }

    /// The lines around the pixels from one to another.
    pub fn rectangle([first, last]: [IVec2; 2], colour: Colour, stroke: Stroke) -> Vec<Self> {
        let (start, end) = (first.as_vec2(), last.as_vec2() + 1.0);
        let corners = [start, start.with_x(end.x), end, end.with_x(start.x)];
        Self::outline(&corners.map(|corner| corner.extend(1.0)), colour, stroke)
    }

    /// Labels are left out if there is no font.
    pub fn paint(&self, picture: &mut Frame, place: Placement, font: Option<&mut Font>) {
        let unit = (picture.size().y / 330.0).max(0.7);
        match self {
            Self::Line { ends, colour, stroke } => {
                let ([from, to], mut pen) = (ends.map(|end| place.target(end)), Pen::new(picture));
                match stroke {
                    Stroke::Thin => pen.line(from, to, 0.5 * unit, *colour, 1.0),
                    Stroke::Solid => pen.line(from, to, unit, *colour, 1.0),
                    Stroke::Bold => pen.line(from, to, 2.0 * unit, *colour, 1.0),
                    Stroke::Dashed => pen.dashes(from, to, unit, *colour, 4.0 * unit),
                }
            }
            Self::Label { at, toward, text, colour } => {
                let at = place.target(*at);
                let Some(font) = font.filter(|_| at.clamp(Vec2::ZERO, picture.size()) == at) else { return };
                let (width, lines) = (font.width_for(picture.height()), [(text.clone(), *colour)]);
                let size = card_size(width, &lines).as_vec2();
                let aside = *toward / toward.abs().max_element().max(f32::MIN_POSITIVE);
                let corner = at + aside * (size / 2.0 + 5.0 * unit) - size / 2.0;
                Pen::new(picture).disc(at, 2.5 * unit, *colour);
                let corner = corner.min(picture.size() - size).max(Vec2::ZERO);
                font.card(picture, corner.as_ivec2(), width, &lines);
            }
            Self::Grid([first, last]) if place.scale >= LEAST_GRID_SCALE => {
                let mut pen = Pen::new(picture);
                for pixel in (Area { start: *first, end: *last + 1 }).points() {
                    let square = place.square(pixel);
                    let dot = Area::sized(square.start + square.size() / 2 - 1, IVec2::splat(2));
                    pen.rule(square, Colour::WHITE, 0.14);
                    pen.fill(dot, Colour::WHITE, 0.6);
                }
            }
            Self::Grid(_) => {}
        }
    }
}
