//! What is known of any place on the island, for lighting it.
//!
//! Instances share their colours, so all that tells one place from another is looked up by position.

use glam::Vec2 as Point;

use crate::frame::Colour;
use crate::lanes::{Bits, Int, Squares, apart};
use crate::prelude::*;
use crate::scenes::forest::land::{HEIGHT_STEP, Land, PLOT, SEA_BED};
use crate::scenes::forest::noise::Noise;
use crate::scenes::forest::stands::{KINDS, Stand, TEXELS};
use crate::texture::{Filter, Mipmaps, Texture, Wrap};

/// The canopies' maps lie in a square of so many a side.
const ACROSS: usize = KINDS.isqrt();
/// The height that fills a canopy's channel.
const TALLEST: f32 = 44.0;
const MOTTLE_TEXELS: usize = 256;

pub(in crate::scenes::forest) struct Maps {
    /// For each corner of a plot: 14 bits of height, and 6 each of sunlight, autumn and the plot's kind.
    corners: Vec<u32>,
    side: usize,
    canopies: Texture,
    /// Three unrelated patterns that tile.
    mottle: Texture,
}

pub(super) struct Place<S: Simd> {
    pub ground: Float<S>,
    /// What the hills and clouds let through.
    pub sunlight: Float<S>,
    pub autumn: Float<S>,
    /// The stand's [`Canopy`](crate::scenes::forest::stands::Canopy).
    pub top: Float<S>,
    pub shade: Float<S>,
    pub character: Float<S>,
}

impl Maps {
    pub fn new(seed: u64, land: &Land, stands: &[Stand]) -> Self {
        let corners = land.for_each_corner(|corner| {
            let [sunlight, autumn] =
                [land.sunlight(corner), land.autumn(corner)].map(|share| (share * 63.0).round() as u32);
            let steps = ((land.height(corner) - SEA_BED) / HEIGHT_STEP) as u32;
            steps << 18 | sunlight << 12 | autumn << 6 | land.kind(corner).0 as u32
        });
        let side = ACROSS * TEXELS;
        let canopies = Texture::from_fn(side, side, [Wrap::Clamp; 2], |x, y| {
            let y = side - 1 - y;
            let texel = stands[y / TEXELS * ACROSS + x / TEXELS].canopy[y % TEXELS * TEXELS + x % TEXELS];
            Colour::from_rgb(glam::vec3(texel.top / TALLEST, texel.shade / TALLEST, texel.character))
        });
        let mottle = Texture::from_fn(MOTTLE_TEXELS, MOTTLE_TEXELS, [Wrap::Repeat; 2], |x, y| {
            let point = Point::new(x as f32, y as f32) * 8.0 / MOTTLE_TEXELS as f32;
            let pattern = |field| Noise::new(seed, field).repeating(8).layers(point, 5, 0.6, |value| value);
            Colour::from_rgb(glam::Vec3::from_array([20, 21, 22].map(pattern)) * 0.3 + 0.5)
        });
        let canopies = canopies.with_filter(Filter { mipmaps: Mipmaps::Unused, ..Filter::default() });
        Self { corners, side: land.side, canopies, mottle }
    }

    #[inline(always)]
    pub(super) fn place<S: Simd>(&self, point: Vec2<S>) -> Place<S> {
        let last = (self.side - 1) as f32;
        let place = (point * (1.0 / PLOT) + last / 2.0).max(0.0).min(last - 0.001);
        let (plot, within) = (place.floor(), place - place.floor());
        let index: Int<S> = plot.y.mul_add(self.side as f32, plot.x).to_int();
        let squares = Squares::new(&self.corners, self.side, index.bitcast());
        let ([near, across], [down, far]) = (squares.row(0), squares.row(1));
        // The ground is flat on each of the plot's two triangles.
        let beyond = within.x + within.y - 1.0;
        let (own, fold) = (beyond.simd_gt(0.0).select(far, near), beyond.max(0.0));
        let corners = [(own, beyond.abs()), (across, within.x - fold), (down, within.y - fold)];

        let kind = Vec2::new(field(near, 0, 3), field(near, 3, 3));
        let edge = 0.5 / TEXELS as f32;
        let canopy = self
            .canopies
            .sample_level((kind + within.max(edge).min(1.0 - edge)) * (1.0 / ACROSS as f32), 0.0);
        Place {
            ground: mixed(&corners, 18, 14).mul_add(HEIGHT_STEP, SEA_BED),
            sunlight: mixed(&corners, 12, 6) * (1.0 / 63.0),
            autumn: mixed(&corners, 6, 6) * (1.0 / 63.0),
            top: canopy.x * TALLEST,
            shade: canopy.y * TALLEST,
            character: canopy.z,
        }
    }

    /// Three patterns from about -0.5 to 0.5 that repeat after `period`, blurred to a pixel's `footprint`.
    #[inline(always)]
    pub(super) fn mottle<S: Simd>(&self, point: Vec2<S>, period: f32, footprint: Float<S>) -> Vec3<S> {
        let level = log2(footprint * (MOTTLE_TEXELS as f32 / period));
        apart!(level.simd, self.mottle.sample_level(point * (1.0 / period), level)).xyz() - 0.5
    }
}

#[inline(always)]
fn field<S: Simd>(packed: Bits<S>, first: u32, bits: u32) -> Float<S> {
    (packed >> first & ((1 << bits) - 1)).bitcast::<Int<S>>().to_float()
}

#[inline(always)]
fn mixed<S: Simd>([a, b, c]: &[(Bits<S>, Float<S>); 3], first: u32, bits: u32) -> Float<S> {
    field(a.0, first, bits) * a.1 + field(b.0, first, bits) * b.1 + field(c.0, first, bits) * c.1
}
