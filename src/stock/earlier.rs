//! What earlier passes have drawn, as the full shader reads it.

use glam::Mat4;

use crate::frame::Frame;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Int, Squares, Vec2, Vec3, Vec4, saturate, select};
use crate::texture::Texture;

/// The passes that come before a picture. [`Effects`](super::Effects) draws them.
#[derive(Debug, Default)]
pub struct Earlier {
    pub(super) shadows: Option<Shadows>,
    pub(super) occlusion: Option<Occlusion>,
    pub(super) behind: Option<Behind>,
    /// In an earlier pass, whatever a map makes glass of has no alpha.
    pub(super) omits_glass: bool,
    /// In the pass for what is behind glass: the glass's depths. What is blended in front of those is left out.
    pub(super) glass: Option<Frame>,
}

/// The depths that the key light sees.
#[derive(Debug)]
pub(super) struct Shadows {
    pub map: Frame,
    /// To the map's column, row and nearness.
    pub map_from_view: Mat4,
    /// The width of one of its pixels.
    pub pixel: f32,
}

impl Shadows {
    /// From 0 in shadow to 1 in the light.
    #[inline(always)]
    pub fn light_at<S: Simd>(&self, position: Vec3<S>, normal: Vec3<S>) -> Float<S> {
        // Looking from a little above the surface keeps it from shadowing itself.
        let place = self.map_from_view * (position + normal * (2.5 * self.pixel)).extend(1.0);
        let (mut light, nearness) = (Float::splat(place.x.simd, 0.0), place.z + self.pixel);
        around(
            (bytemuck::cast_slice(self.map.depths()), self.map.width()),
            place.xy(),
            #[inline(always)]
            |depths, weight| light += select(nearness.simd_ge(depths.bitcast::<Float<S>>()), weight, 0.0),
        );
        light * (1.0 / 9.0)
    }
}

/// How open to the sky each pixel of a small picture is.
#[derive(Debug)]
pub(super) struct Occlusion {
    /// The bits of each pixel's distance, with its openness in place of the lowest eight.
    pub pixels: Vec<u32>,
    pub width: usize,
    /// Its size, over that of the picture that is shaded.
    pub scale: glam::Vec2,
    /// The pixel of that picture at which the frame starts.
    pub corner: glam::Vec2,
    /// Surfaces whose distances differ by this much have nothing to do with one another.
    pub tolerance: f32,
}

impl Occlusion {
    /// Averages the 3x3 pixels over which the taps' directions vary, leaving out those of other surfaces.
    #[inline(always)]
    pub fn openness_at<S: Simd>(&self, pixel: Vec2<S>, distance: Float<S>) -> Float<S> {
        let mut total = Float::splat(distance.simd, 1e-4);
        let mut open = total * 255.0;
        around(
            (&self.pixels, self.width),
            (pixel + self.corner) * self.scale,
            #[inline(always)]
            |bits, weight| {
                let weight = weight
                    * saturate(1.0 - (bits.bitcast::<Float<S>>() - distance).abs() * (1.0 / self.tolerance));
                (open, total) = (
                    weight.mul_add((bits & 255).bitcast::<Int<S>>().to_float::<Float<S>>(), open),
                    total + weight,
                );
            },
        );
        open / (total * 255.0)
    }
}

/// The picture without its glass, or the part of it that glass can show.
#[derive(Debug)]
pub(super) struct Behind {
    pub picture: Texture,
    /// A scale, and then an offset.
    pub uv_from_clip: [glam::Vec2; 2],
    /// How many mip levels the whole picture would have.
    pub levels: f32,
    /// The light where the picture is empty, unless that is the environment's.
    pub background: Option<glam::Vec3>,
}

impl Behind {
    /// At a `blur` of 1, the whole picture is one colour.
    #[inline(always)]
    pub fn at<S: Simd>(&self, clip: Vec4<S>, blur: Float<S>) -> Vec4<S> {
        let [scale, offset] = self.uv_from_clip;
        self.picture.sample_level(clip.xy() * (1.0 / clip.w.max(1e-20)) * scale + offset, blur * self.levels)
    }
}

/// Visits the 4x4 values under a square of 3x3 around each place, with how much of each it covers.
#[inline(always)]
fn around<S: Simd>(
    (values, width): (&[u32], usize),
    place: Vec2<S>,
    mut visit: impl FnMut(Bits<S>, Float<S>),
) {
    let last = glam::Vec2::new(width as f32, (values.len() / width) as f32) - 4.001;
    let start = (place - 1.5).max(0.0).min(last);
    let (corner, one) = (start.floor(), Float::splat(place.x.simd, 1.0));
    let (first, past) =
        (corner.y.to_int::<Int<S>>() * width as i32 + corner.x.to_int::<Int<S>>(), start - corner);
    let (columns, rows) = ([[1.0 - past.x, one], [one, past.x]], [[1.0 - past.y, one], [one, past.y]]);
    for quarter in 0..4 {
        let (x, y) = (quarter % 2, quarter / 2);
        let squares = Squares::new(values, width, (first + 2 * (y * width + x) as i32).bitcast());
        for (row, height) in rows[y].iter().enumerate() {
            let [left, right] = squares.row(row);
            visit(left, columns[x][0] * *height);
            visit(right, columns[x][1] * *height);
        }
    }
}
