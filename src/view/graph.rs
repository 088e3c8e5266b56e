//! One row of the depth buffer as a graph, under the pixels that it belongs to.

use glam::{IVec2, Vec2};

use super::depth::rounded;
use super::marks::{Mark, Stroke};
use super::pen::{Area, Pen};
use super::scale::Placement;
use super::text::{Font, PAPER};
use crate::frame::{Colour, Frame};

/// The share of the picture's height that the graph takes.
const HEIGHT: f32 = 0.4;
const DISTANCE: Colour = Colour::hex(0xff8ad0);
const INVERSE: Colour = Colour::hex(0x8af07a);

/// Plots `z` and `1 / z`, each scaled to fill the graph. The key is left out if there is no font.
pub fn paint(frame: &Frame, row: i32, place: Placement, picture: &mut Frame, font: Option<&mut Font>) {
    let (size, middle) = (picture.size(), row as f32 + 0.5);
    let ends = [0.0, frame.size().x].map(|x| Vec2::new(x, middle));
    Mark::Line { ends, colour: Colour::WHITE, stroke: Stroke::Dashed }.paint(picture, place, None);
    let corner = IVec2::new(0, (size.y * (1.0 - HEIGHT)) as i32);
    Pen::new(picture).fill(Area { start: corner, end: size.as_ivec2() }, PAPER, 0.92);

    let distance = |x: i32| frame.depth_scale.distance(frame.pixel(x, row).map_or(0.0, |(_, depth)| depth));
    let mut key = Vec::new();
    for (name, power, colour) in [("z", 1, DISTANCE), ("1/z", -1, INVERSE)] {
        let drawn = (0..frame.width() as i32).filter(|&x| distance(x).is_finite());
        let values: Vec<_> = drawn.map(|x| (x, distance(x).powi(power))).collect();
        let Some(least) = values.iter().map(|&(_, value)| value).reduce(f32::min) else { return };
        // A wall that faces the eye has one depth, give or take rounding.
        let most = values.iter().map(|&(_, value)| value).fold(least + least.abs() * 1e-3, f32::max);
        let point = |(x, value): (i32, f32)| {
            let rise = HEIGHT * (0.05 + 0.78 * (value - least) / (most - least));
            place.target(Vec2::splat(x as f32 + 0.5)).with_y(size.y * (1.0 - rise))
        };
        for pair in values.windows(2).filter(|pair| pair[0].0 + 1 == pair[1].0) {
            Pen::new(picture).line(point(pair[0]), point(pair[1]), (size.y / 230.0).max(1.0), colour, 1.0);
        }
        key.push((format!("{name}: {} to {}", rounded(least), rounded(most)), colour));
    }
    if let Some(font) = font {
        let width = font.width_for(picture.height());
        for (half, line) in (0..).zip(key.chunks(1)) {
            font.lines(picture, corner + IVec2::new(half * size.x as i32 / 2 + width, 0), width, line);
        }
    }
}
