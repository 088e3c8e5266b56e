//! The framebuffer: a colour and a depth for every pixel.
//!
//! Triangles, points and rays all draw here under one rule, and so hide one another. Depth is stored
//! as *nearness*: **the greater value wins, and 0 is empty**. [`DepthScale`] turns it into distance.

mod appearance;
#[cfg(feature = "app")]
mod cells;
mod colour;
mod probe;
mod rules;
mod target;

pub use appearance::{DrawMode, Fog};
pub(crate) use appearance::{WIRE, WIRE_GROUND, normal_colour};
#[cfg(feature = "app")]
pub use cells::{Cell, Cells, Lettering};
pub use colour::{Colour, NotAColour};
pub(crate) use colour::{displayed, linear};
pub use probe::{Fragment, Primitive, Probe, Source};
pub use rules::{Blend, Compare};
pub use target::Target;
pub(crate) use target::{Region, Regions};

use rayon::prelude::*;

use crate::lanes::{Float, Simd};
use crate::pages::Pages;

/// The greatest width or height of a frame.
pub const MAX_SIDE: usize = 16384;

/// What the numbers in a depth buffer mean. Both kinds change linearly across a triangle on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum DepthScale {
    /// Nearness is `1 / distance`, where the distance is the clip position's `w`.
    #[default]
    Perspective,
    /// Nearness is `far - distance`. The clip position's `z` runs from 0 at `near` to 1 at `far`.
    Parallel {
        /// The distance at which drawing starts.
        near: f32,
        /// The distance at which it ends.
        far: f32,
    },
}

impl DepthScale {
    /// The nearness of a clip position.
    #[inline(always)]
    pub(crate) fn nearness<S: Simd>(self, z: Float<S>, inverse_w: Float<S>) -> Float<S> {
        match self {
            Self::Perspective => inverse_w,
            Self::Parallel { near, far } => (1.0 - z * inverse_w) * (far - near),
        }
    }

    /// The distance along the view axis, or infinity where nothing was drawn.
    #[inline]
    pub fn distance(self, nearness: f32) -> f32 {
        match self {
            _ if nearness <= 0.0 => f32::INFINITY,
            Self::Perspective => 1.0 / nearness,
            Self::Parallel { far, .. } => far - nearness,
        }
    }
}

/// A picture and its depth buffer, row by row from the top left.
///
/// ```
/// use zview::{Colour, Frame};
///
/// let mut frame = Frame::new(4, 3);
/// assert!(frame.set_pixel(1, 2, Colour::WHITE, 0.5));
/// assert!(!frame.set_pixel(1, 2, Colour::BLACK, 0.25)); // farther, so hidden
/// assert!(!frame.set_pixel(-1, 2, Colour::BLACK, 9.0)); // outside
/// assert_eq!(frame.pixel(1, 2), Some((Colour::WHITE, 0.5)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Frame {
    width: usize,
    height: usize,
    colours: Pages<u32>,
    depths: Pages<f32>,
    /// What the depth buffer's numbers mean. Whatever draws sets it.
    pub depth_scale: DepthScale,
    /// While there is one, every fragment is reported to it.
    pub probe: Option<Probe>,
}

impl Frame {
    /// A transparent, empty frame.
    ///
    /// # Panics
    /// If a side is over [`MAX_SIDE`].
    pub fn new(width: usize, height: usize) -> Self {
        let mut frame = Self::default();
        frame.resize(width, height);
        frame
    }

    /// Changes the size. A frame that changes is emptied.
    ///
    /// # Panics
    /// If a side is over [`MAX_SIDE`].
    pub fn resize(&mut self, width: usize, height: usize) {
        assert!(width.max(height) <= MAX_SIDE, "a frame is at most {MAX_SIDE} pixels a side");
        if (width, height) != (self.width, self.height) {
            (self.width, self.height) = (width, height);
            (self.colours, self.depths) = (Pages::new(width * height), Pages::new(width * height));
        }
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The width and height in pixels.
    pub fn size(&self) -> glam::Vec2 {
        glam::Vec2::new(self.width as f32, self.height as f32)
    }

    /// Every pixel's [`Colour`], in the layout that minifb and softbuffer present.
    pub fn colours(&self) -> &[u32] {
        &self.colours
    }

    /// The colours, to change without a depth test.
    pub fn colours_mut(&mut self) -> &mut [u32] {
        &mut self.colours
    }

    /// Every pixel's nearness.
    pub fn depths(&self) -> &[f32] {
        &self.depths
    }

    /// The colours and the depths at once, both to change.
    pub fn planes_mut(&mut self) -> (&mut [u32], &mut [f32]) {
        (&mut self.colours, &mut self.depths)
    }

    /// Red, green, blue and straight alpha for every pixel, as image encoders take them.
    pub fn to_rgba8(&self) -> Vec<u8> {
        let pixels = self.colours().par_iter().with_min_len(1 << 16).map(|&colour| Colour(colour).to_rgba8());
        pixels.collect::<Vec<_>>().into_flattened()
    }

    /// Fills the picture with `background` and empties the depth buffer.
    pub fn clear(&mut self, background: Colour) {
        self.colours.fill(background.0);
        self.depths.fill(0.0);
    }

    /// The colour and nearness of a pixel, if it is inside the frame.
    pub fn pixel(&self, x: i32, y: i32) -> Option<(Colour, f32)> {
        self.index(x, y).map(|index| (Colour(self.colours()[index]), self.depths()[index]))
    }

    /// Draws a pixel if it is inside the frame and nearer than what is there. Says whether it did.
    #[inline]
    pub fn set_pixel(&mut self, x: i32, y: i32, colour: Colour, nearness: f32) -> bool {
        self.offer_pixel(x, y, colour, nearness, true)
    }

    /// [`set_pixel`](Self::set_pixel), with a depth test that can be switched off.
    #[inline(always)]
    pub(crate) fn offer_pixel(&mut self, x: i32, y: i32, colour: Colour, nearness: f32, test: bool) -> bool {
        let Some(index) = self.index(x, y) else { return false };
        let stored = self.depths()[index];
        let won = !test || nearness > stored;
        if won {
            self.colours[index] = colour.0;
            self.depths[index] = nearness;
        }
        if let Some(probe) = &self.probe {
            probe.report(
                x as usize,
                y as usize,
                Fragment { source: Source::Point, colour, nearness, stored, primitive: None, won },
            );
        }
        won
    }

    #[inline(always)]
    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }
}
