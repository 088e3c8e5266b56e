//! Smooth lines and tinted boxes over a picture. They leave its depth alone.

use glam::{IVec2, Vec2};

use crate::frame::{Colour, Frame};

/// Mixes a colour into a pixel, if that is inside the picture.
#[inline]
pub fn blend(picture: &mut Frame, pixel: IVec2, colour: Colour, opacity: f32) {
    if opacity <= 0.0 || pixel.min_element() < 0 || pixel.cmpge(picture.size().as_ivec2()).any() {
        return;
    }
    let index = pixel.y as usize * picture.width() + pixel.x as usize;
    let under = &mut picture.colours_mut()[index];
    *under = mix(Colour(*under), colour, opacity).0;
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

/// The pixels from `start` up to, but not including, `end`.
pub fn pixels(start: IVec2, end: IVec2) -> impl Iterator<Item = IVec2> {
    (start.y..end.y).flat_map(move |y| (start.x..end.x).map(move |x| IVec2::new(x, y)))
}

pub fn tint(picture: &mut Frame, [start, end]: [IVec2; 2], colour: Colour, opacity: f32) {
    let inside = pixels(start.max(IVec2::ZERO), end.min(picture.size().as_ivec2()));
    inside.for_each(|pixel| blend(picture, pixel, colour, opacity));
}

pub fn disc(picture: &mut Frame, centre: Vec2, radius: f32, colour: Colour) {
    for pixel in pixels((centre - radius - 1.0).as_ivec2(), (centre + radius + 2.0).as_ivec2()) {
        blend(picture, pixel, colour, radius + 0.5 - centre.distance(pixel.as_vec2() + 0.5));
    }
}

/// Draws a line `width` pixels wide, in dashes of the given length if there is one.
pub fn line(picture: &mut Frame, ends: [Vec2; 2], colour: Colour, width: f32, dash: Option<f32>) {
    let extent = (ends[1] - ends[0]).abs();
    let (major, minor) = if extent.x >= extent.y { (0, 1) } else { (1, 0) };
    // Either way round, a shared edge gets the same dashes.
    let [from, to] = if ends[0][major] <= ends[1][major] { ends } else { [ends[1], ends[0]] };
    let Some(direction) = (to - from).try_normalize() else { return };
    let [first, end] = [from, to].map(|end| end[major].round().clamp(0.0, picture.size()[major]) as i32);
    for step in first..end {
        let along = (step as f32 + 0.5 - from[major]) / direction[major];
        let middle = (from[minor] + along * direction[minor]).clamp(-1e6, 1e6);
        if dash.is_some_and(|dash| (along / dash) as i32 % 2 == 1) {
            continue;
        }
        for across in (middle - width - 1.0) as i32..=(middle + width + 1.0) as i32 {
            let mut pixel = IVec2::splat(step);
            pixel[minor] = across;
            let distance = (across as f32 + 0.5 - middle).abs() * direction[major];
            blend(picture, pixel, colour, (width + 1.0) / 2.0 - distance);
        }
    }
}
