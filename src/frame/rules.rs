//! What a fragment does to the pixel that it lands on.

use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Mask, mix, mix_packed, pack, unpack};

/// How a fragment's colour and alpha meet what is behind it.
///
/// With the usual depth test, neighbouring draws of the last three kinds are sorted together, pixel by
/// pixel, from far to near.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Blend {
    /// It takes the place of what is there, whatever its alpha.
    #[default]
    Opaque,
    /// Below this alpha it is dropped, and otherwise it is opaque.
    CutOut(f32),
    /// It is mixed in by its alpha.
    Alpha,
    /// Its colour, times its alpha, is added: for fire and light.
    Add,
    /// It tints what is there, as strongly as its alpha says: for shadows and coloured glass.
    Multiply,
}

impl Blend {
    pub(crate) fn is_see_through(self) -> bool {
        !matches!(self, Self::Opaque | Self::CutOut(_))
    }

    /// The lanes that are not dropped for their alpha. `colour` has straight alpha.
    #[inline(always)]
    pub(crate) fn keeps<S: Simd>(self, colour: Bits<S>) -> Mask<S> {
        (colour >> 24).simd_ge(match self {
            Self::Opaque => 0,
            Self::CutOut(cutoff) => (cutoff * 255.0 + 0.5) as u32,
            Self::Alpha | Self::Add | Self::Multiply => 1,
        })
    }

    #[inline(always)]
    pub(crate) fn merge<S: Simd>(self, behind: Bits<S>, colour: Bits<S>) -> Bits<S> {
        let (alpha, solid) = (colour >> 24, colour | 0xff00_0000);
        match self {
            Self::Opaque | Self::CutOut(_) => solid,
            Self::Alpha => mix_packed(behind, solid, alpha + (alpha >> 7)),
            Self::Add => pack(unpack(solid).mul_add(unpack(colour).w, unpack(behind))),
            Self::Multiply => pack(unpack(behind) * mix(glam::Vec4::ONE, unpack(solid), unpack(colour).w)),
        }
    }
}

/// How a fragment must lie, against what the depth buffer holds, to be kept. An empty pixel is the farthest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compare {
    /// In front of it. Only this lets hidden things be skipped, for which solid draws go from near to far.
    /// So where two are exactly level, either may show.
    #[default]
    Nearer,
    /// In front of it or level with it, so the later draw wins a tie.
    NearerOrEqual,
    /// Level with it, as the same triangle is when it is drawn again.
    Equal,
    /// Behind it or level with it.
    FartherOrEqual,
    /// Behind it.
    Farther,
    /// Anywhere but level with it.
    NotEqual,
}

impl Compare {
    #[inline(always)]
    pub(crate) fn passes<S: Simd>(self, nearness: Float<S>, stored: Float<S>) -> Mask<S> {
        match self {
            Self::Nearer => nearness.simd_gt(stored),
            Self::NearerOrEqual => nearness.simd_ge(stored),
            Self::Equal => nearness.simd_eq(stored),
            Self::FartherOrEqual => nearness.simd_le(stored),
            Self::Farther => nearness.simd_lt(stored),
            Self::NotEqual => nearness.simd_ne(stored),
        }
    }
}
