//! Flat shapes and words over a finished picture. They leave its depth alone.

use glam::{IVec2, Vec2};

use super::glyphs::{Glyphs, Paper};
use crate::frame::{Cell, Cells, Colour, Frame};

/// The pixels or cells from `start` up to `end`.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub start: IVec2,
    pub end: IVec2,
}

impl Area {
    pub fn sized(start: IVec2, size: IVec2) -> Self {
        Self { start, end: start + size }
    }

    /// The pixels that a square touches.
    pub fn around(centre: Vec2, reach: f32) -> Self {
        Self { start: (centre - reach).floor().as_ivec2(), end: (centre + reach).ceil().as_ivec2() }
    }

    pub fn size(self) -> IVec2 {
        self.end - self.start
    }

    pub fn grown(self, by: i32) -> Self {
        Self { start: self.start - by, end: self.end + by }
    }

    pub fn contains(self, point: IVec2) -> bool {
        point.cmpge(self.start).all() && point.cmplt(self.end).all()
    }

    fn within(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }

    pub fn points(self) -> impl Iterator<Item = IVec2> {
        (self.start.y..self.end.y)
            .flat_map(move |y| (self.start.x..self.end.x).map(move |x| IVec2::new(x, y)))
    }
}

/// Draws within one area of a frame. Positions and lengths are in pixels.
pub struct Pen<'a> {
    frame: &'a mut Frame,
    clip: Area,
}

impl<'a> Pen<'a> {
    pub fn new(frame: &'a mut Frame) -> Self {
        Self { clip: Area::sized(IVec2::ZERO, frame.size().as_ivec2()), frame }
    }

    pub fn within(&mut self, area: Area) -> Pen<'_> {
        Pen { clip: area.within(self.clip), frame: self.frame }
    }

    pub fn fill(&mut self, area: Area, colour: Colour, opacity: f32) {
        self.paint(area, |_| (colour, opacity));
    }

    /// The top and left edges of one square of a grid.
    pub fn rule(&mut self, square: Area, colour: Colour, opacity: f32) {
        for size in [square.size().with_y(1), square.size().with_x(1)] {
            self.fill(Area::sized(square.start, size), colour, opacity);
        }
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        self.paint(Area::around(centre, radius + 1.0), |pixel| {
            (colour, radius + 0.5 - centre.distance(pixel))
        });
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, colour: Colour, opacity: f32) {
        let (length, heading) = (from.distance(to), (to - from).normalize_or_zero());
        // It goes along the longer axis, and paints a few pixels across at each step.
        let axis = heading.abs().max_position();
        let [first, last] =
            [from[axis].min(to[axis]), from[axis].max(to[axis])].map(|end| end.round() as i32);
        for at in first.max(self.clip.start[axis])..last.min(self.clip.end[axis]) {
            let along = ((at as f32 + 0.5 - from[axis]) / heading[axis]).clamp(0.0, length);
            let mut slice = Area::around(from + heading * along, width + 1.0);
            (slice.start[axis], slice.end[axis]) = (at, at + 1);
            let coverage = |pixel: Vec2| (width / 2.0 + 0.5 - heading.perp_dot(pixel - from).abs()).min(1.0);
            self.paint(slice, |pixel| (colour, opacity * coverage(pixel)));
        }
    }

    /// A line in dashes of this length. Either way round, it gets the same ones.
    pub fn dashes(&mut self, from: Vec2, to: Vec2, width: f32, colour: Colour, dash: f32) {
        let (from, to) = if from.to_array() < to.to_array() { (from, to) } else { (to, from) };
        let (length, heading) = (from.distance(to), (to - from).normalize_or_zero());
        // Only those within reach of the area, since an end may be very far away.
        let (nearest, reach) =
            ((self.clip.start.as_vec2() - from).dot(heading), self.clip.size().as_vec2().length());
        let [first, last] =
            [nearest - reach, nearest + reach].map(|along| (along.min(length) / (2.0 * dash)) as u32);
        for start in (first..=last).map(|count| count as f32 * 2.0 * dash) {
            self.line(
                from + heading * start,
                from + heading * (start + dash).min(length),
                width,
                colour,
                1.0,
            );
        }
    }

    /// Words on `paper`, in letters `width` wide and twice as tall. They are left out unless they all fit.
    pub fn write(
        &mut self,
        glyphs: &mut Glyphs,
        text: &str,
        corner: IVec2,
        width: i32,
        [colour, paper]: [Colour; 2],
    ) {
        let cells: Vec<_> = text.chars().map(|glyph| Cell { glyph, colour }).collect();
        let last = corner + IVec2::new(cells.len() as i32, 2) * width - 1;
        if self.clip.contains(corner) && self.clip.contains(last) {
            let (cells, corner) =
                (Cells { columns: cells.len(), cells }, (corner.x as usize, corner.y as usize));
            glyphs.paint(&cells, width as usize, self.frame, corner, Paper::plain(paper));
        }
    }

    /// Mixes in the colour that `ink` gives for each pixel's centre, with its opacity.
    #[inline]
    pub fn paint(&mut self, area: Area, ink: impl Fn(Vec2) -> (Colour, f32)) {
        let (Area { start, end }, width) = (area.within(self.clip), self.frame.width());
        for y in start.y..end.y {
            let row = self.frame.colours_mut().iter_mut().skip(y as usize * width + start.x as usize);
            for (x, under) in (start.x..end.x).zip(row) {
                let (colour, opacity) = ink(IVec2::new(x, y).as_vec2() + 0.5);
                *under = mix(Colour(*under), colour, opacity).0;
            }
        }
    }
}

/// `opacity` of one colour over another.
#[inline]
pub fn mix(under: Colour, over: Colour, opacity: f32) -> Colour {
    let weight = (opacity.min(1.0) * 256.0) as u32;
    let pair = |shift: u32| {
        let [under, over] = [under, over].map(|channels| channels.0 >> shift & 0x00ff_00ff);
        ((under * (256 - weight) + over * weight) >> 8 & 0x00ff_00ff) << shift
    };
    Colour(pair(0) | pair(8))
}
