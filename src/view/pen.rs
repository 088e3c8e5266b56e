//! Flat shapes and words over a finished picture. They leave its depth alone.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::glyphs::Glyphs;
use super::tone::{mix, mix_256ths};
use crate::frame::{Colour, Frame};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, LANES, load_some, mix_packed, store_some, vectorized};

/// A larger area than this is shared among threads.
const PIXELS_WORTH_SHARING: usize = 1 << 14;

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
    /// Whole rows of the frame, from row `top` on.
    colours: &'a mut [u32],
    width: usize,
    top: i32,
    clip: Area,
}

impl<'a> Pen<'a> {
    pub fn new(frame: &'a mut Frame) -> Self {
        let clip = Area::sized(IVec2::ZERO, frame.size().as_ivec2());
        Self { width: frame.width(), colours: frame.colours_mut(), top: 0, clip }
    }

    pub fn clip(&self) -> Area {
        self.clip
    }

    pub fn within(&mut self, area: Area) -> Pen<'_> {
        Pen { clip: area.within(self.clip), colours: self.colours, ..*self }
    }

    /// Gives `draw` a pen for each band of `area`, on all threads if that is large.
    pub fn in_bands(&mut self, area: Area, draw: &(dyn Fn(&mut Pen) + Sync)) {
        let (area, width) = (area.within(self.clip), self.width);
        let size = area.size().max(IVec2::ZERO);
        if size.element_product() as usize <= PIXELS_WORTH_SHARING {
            return draw(&mut self.within(area));
        }
        let rows = (PIXELS_WORTH_SHARING / 2 / size.x as usize).max(16);
        let colours =
            &mut self.colours[(area.start.y - self.top) as usize * width..][..size.y as usize * width];
        colours.par_chunks_mut(rows * width).enumerate().for_each(|(index, colours)| {
            let top = area.start.y + (index * rows) as i32;
            let clip = Area::sized(area.start.with_y(top), size.with_y((colours.len() / width) as i32));
            draw(&mut Pen { colours, width, top, clip });
        });
    }

    pub fn fill(&mut self, area: Area, colour: Colour, opacity: f32) {
        let tint = |row: &mut [u32]| {
            vectorized!(simd => {
                let (colour, weight) = (Bits::splat(simd, colour.0), Bits::splat(simd, (opacity * 256.0) as u32));
                for pixels in row.chunks_mut(LANES) {
                    store_some(pixels, *mix_packed(Bits::load_array(simd, load_some(pixels)), colour, weight));
                }
            })
        };
        self.in_bands(area, &|pen| {
            pen.for_each_row(area, |_, row| if opacity < 1.0 { tint(row) } else { row.fill(colour.0) })
        });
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
        let heading = (to - from).normalize_or_zero();
        // It goes along the longer axis, and paints a few pixels across at each step.
        let (axis, reach) = (heading.abs().max_position(), width / 2.0 + 0.5);
        let (across, spread) = (1 - axis, reach / heading[axis].abs());
        let [first, last] =
            [from[axis].min(to[axis]), from[axis].max(to[axis])].map(|end| end.round() as i32);
        for at in first.max(self.clip.start[axis])..last.min(self.clip.end[axis]) {
            let middle = from[across] + (at as f32 + 0.5 - from[axis]) / heading[axis] * heading[across];
            let [start, end] = [middle - spread, middle + spread].map(|edge| (edge + 0.5) as i32);
            for beside in start.max(self.clip.start[across])..end.min(self.clip.end[across]) {
                let pixel = if axis == 0 { IVec2::new(at, beside) } else { IVec2::new(beside, at) };
                let coverage = (reach - heading.perp_dot(pixel.as_vec2() + 0.5 - from).abs()).min(1.0);
                let place = self.place_of(pixel);
                let under = &mut self.colours[place];
                *under = mix(Colour(*under), colour, opacity * coverage).0;
            }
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
            let [from, to] = [start, (start + dash).min(length)].map(|along| from + heading * along);
            self.line(from, to, width, colour, 1.0);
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
        let area = Area::sized(corner, IVec2::new(text.chars().count() as i32, 2) * width);
        if self.clip.contains(area.start) && self.clip.contains(area.end - 1) {
            self.fill(area, paper, 1.0);
            self.letters(glyphs.resized(width as usize), text, corner, colour);
        }
    }

    /// Words over whatever is there. A letter outside ASCII becomes a question mark.
    pub fn letters(&mut self, glyphs: &Glyphs, text: &str, corner: IVec2, colour: Colour) {
        let width = glyphs.cell_width() as i32;
        for (place, letter) in (0..).zip(text.chars()).filter(|&(_, letter)| letter != ' ') {
            let cell = Area::sized(corner + IVec2::X * place * width, IVec2::new(width, 2 * width));
            let ink = glyphs.ink(if letter.is_ascii() { letter } else { '?' });
            self.for_each_row(cell, |first, row| {
                let within = first - cell.start;
                for (under, &ink) in row.iter_mut().zip(&ink[(within.y * width + within.x) as usize..]) {
                    *under = mix_256ths(Colour(*under), colour, ink).0;
                }
            });
        }
    }

    /// Mixes in the colour that `ink` gives for each pixel's centre, with its opacity.
    pub fn paint(&mut self, area: Area, ink: impl Fn(Vec2) -> (Colour, f32) + Sync) {
        self.in_bands(area, &|pen| {
            pen.for_each_row(area, |first, row| {
                for (x, under) in (first.x..).zip(row) {
                    let (colour, opacity) = ink(first.with_x(x).as_vec2() + 0.5);
                    *under = mix(Colour(*under), colour, opacity).0;
                }
            })
        });
    }

    /// Gives the place of each row's first pixel, and its colours.
    fn for_each_row(&mut self, area: Area, each: impl Fn(IVec2, &mut [u32])) {
        let Area { start, end } = area.within(self.clip);
        for first in (start.y..end.y).filter(|_| start.x < end.x).map(|y| start.with_y(y)) {
            let place = self.place_of(first);
            each(first, &mut self.colours[place..][..(end.x - start.x) as usize]);
        }
    }

    fn place_of(&self, pixel: IVec2) -> usize {
        (pixel.y - self.top) as usize * self.width + pixel.x as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_area_that_threads_share_is_painted_in_place_and_only_within_the_clip() {
        let (mut frame, clip) = (Frame::new(400, 300), Area::sized(IVec2::new(30, 21), IVec2::new(333, 500)));
        let area = Area::sized(IVec2::new(-50, 10), IVec2::new(401, 277));
        let code = |pixel: IVec2| Colour::hex((pixel.x << 12 | pixel.y) as u32);
        Pen::new(&mut frame).within(clip).paint(area, |centre| (code(centre.as_ivec2()), 1.0));
        for pixel in Area::sized(IVec2::ZERO, IVec2::new(400, 300)).points() {
            let due =
                if clip.contains(pixel) && area.contains(pixel) { code(pixel) } else { Colour::TRANSPARENT };
            assert_eq!(frame.pixel(pixel.x, pixel.y).unwrap().0, due, "{pixel}");
        }
    }
}
