//! Pictures to paint on surfaces, with mip-maps so that they do not shimmer in the distance.
//!
//! A mip-map is the picture at half its size, then half again, down to one texel. Sampling picks the
//! two levels whose texels are nearest to a pixel in size, blends four texels in each, and blends
//! the two results: *trilinear* filtering.

mod alpha;
mod depth;
mod glow;
mod light;
mod mipmap;
mod sample;

pub use depth::DepthTexture;
pub(crate) use glow::Glow;
pub(crate) use sample::Lookup;

use std::sync::OnceLock;

use crate::frame::Colour;
use crate::pages::Pages;

/// What a texture shows outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The picture tiles.
    #[default]
    Repeat,
    /// The picture tiles, with every other copy flipped.
    Mirror,
    /// The edge stretches outward.
    Clamp,
}

/// How texels become a pixel's colour. The default is trilinear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Filter {
    /// Takes the nearest texel, not a blend of four, where texels are larger than pixels.
    pub sharp_when_magnified: bool,
    /// The same where they are smaller.
    pub sharp_when_minified: bool,
    /// Which levels are read.
    pub mipmaps: Mipmaps,
}

/// Which of a texture's levels a pixel reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mipmaps {
    /// The two that suit it best.
    #[default]
    Blended,
    /// The one that does.
    Nearest,
    /// Only the full size.
    Unused,
}

/// What is averaged when texels are made into mip-maps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mixing {
    /// The numbers as they are.
    #[default]
    AsDisplayed,
    /// The light that they stand for, as glTF asks, so that fine patterns do not darken with distance.
    AsLight,
}

/// How a texture uses its alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Opacity {
    /// Not at all.
    Opaque,
    /// Nearly every texel is either solid or a hole, as in foliage.
    CutOut,
    /// Much of it is partly see-through.
    Translucent,
}

/// A picture of any size with its mip-maps. `(0, 0)` is its bottom left and `(1, 1)` its top right.
#[derive(Clone)]
pub struct Texture {
    layout: mipmap::Layout,
    size: glam::Vec2,
    /// Every level, bottom row first, as [`Colour`]s: with alpha multiplied in, holes leave no fringe.
    texels: Pages<u32>,
    /// For each texel, the alphas of it and of those to its right and above, once they are needed.
    alpha_squares: OnceLock<Pages<u32>>,
    wrap: [Wrap; 2],
    filter: Filter,
    opacity: Opacity,
}

impl Texture {
    /// The greatest width or height.
    pub const MAX_SIDE: usize = 16384;

    /// A texture whose texel at column `x` and row `y`, counted from the top, is `texel(x, y)`.
    /// `wrap` is for the horizontal and the vertical axis.
    ///
    /// # Panics
    /// If a side is 0 or over [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_fn(
        width: usize,
        height: usize,
        wrap: [Wrap; 2],
        texel: impl Fn(usize, usize) -> Colour + Sync,
    ) -> Self {
        Self::mixed_from_fn((width, height), wrap, Mixing::AsDisplayed, texel)
    }

    /// As [`from_fn`](Self::from_fn), with a choice of how its mip-maps are averaged.
    pub fn mixed_from_fn(
        (width, height): (usize, usize),
        wrap: [Wrap; 2],
        mixing: Mixing,
        texel: impl Fn(usize, usize) -> Colour + Sync,
    ) -> Self {
        let sides = 1..=Self::MAX_SIDE;
        assert!(sides.contains(&width) && sides.contains(&height), "a texture's sides are {sides:?}");
        let layout = mipmap::Layout::new(width, height);
        let fill_row = |y: usize, row: &mut [u32]| {
            row.iter_mut().enumerate().for_each(|(x, slot)| *slot = texel(x, height - 1 - y).0);
        };
        let (texels, opacity) = layout.build((wrap, mixing), &fill_row);
        let size = glam::Vec2::new(width as f32, height as f32);
        Self {
            layout,
            size,
            texels,
            alpha_squares: OnceLock::new(),
            wrap,
            filter: Filter::default(),
            opacity,
        }
    }

    /// A texture from red, green, blue and straight alpha, top row first.
    ///
    /// # Panics
    /// As [`from_fn`](Self::from_fn), or if there are not four bytes for each texel.
    pub fn from_rgba8(width: usize, height: usize, wrap: [Wrap; 2], bytes: &[u8]) -> Self {
        assert_eq!(bytes.len(), 4 * width * height, "a texel is four bytes");
        let texels = bytes.as_chunks().0;
        Self::from_fn(width, height, wrap, |x, y| Colour::from_rgba8(texels[y * width + x]))
    }

    /// The same texture, filtered another way.
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    #[inline]
    fn alpha_squares(&self) -> &[u32] {
        self.alpha_squares.get_or_init(|| {
            let mut squares = Pages::new(self.texels.len());
            let rows = self.texels.windows(2).zip(self.texels[self.layout.stride..].windows(2));
            for (square, (below, above)) in squares.iter_mut().zip(rows) {
                *square = u32::from_le_bytes(
                    [below[0], below[1], above[0], above[1]].map(|texel| (texel >> 24) as u8),
                );
            }
            squares
        })
    }

    /// The width and height in texels.
    pub fn size(&self) -> (usize, usize) {
        (self.layout.width, self.layout.height)
    }

    /// How the texture uses its alpha.
    pub fn opacity(&self) -> Opacity {
        self.opacity
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Texture")
            .field("size", &self.size())
            .field("wrap", &self.wrap)
            .finish_non_exhaustive()
    }
}
