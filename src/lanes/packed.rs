//! Colours packed as `0xAARRGGBB`, worked on two channels to a 32-bit lane.

use fearless_simd::u16x32;

use super::prelude::*;
use super::{Bits, Float, Int, Vec4, saturate};

/// Rounds red, green, blue and alpha, each 0 to 1, to bytes.
#[inline(always)]
pub(crate) fn pack<S: Simd>(colour: Vec4<S>) -> Bits<S> {
    byte(colour.w) << 24 | byte(colour.x) << 16 | byte(colour.y) << 8 | byte(colour.z) & 0xff
}

/// Adding 2^23 rounds a float and leaves the whole number in its lowest bits.
#[inline(always)]
fn byte<S: Simd>(channel: Float<S>) -> Bits<S> {
    saturate(channel).mul_add(255.0, 8_388_608.0).bitcast()
}

#[inline(always)]
pub(crate) fn unpack<S: Simd>(packed: Bits<S>) -> Vec4<S> {
    Vec4::new(channel(packed >> 16), channel(packed >> 8), channel(packed), channel(packed >> 24))
}

#[inline(always)]
fn channel<S: Simd>(low_byte: Bits<S>) -> Float<S> {
    float(low_byte & 0xff) * (1.0 / 255.0)
}

/// `a` where `weight` is 0 and `b` where it is 256.
#[inline(always)]
pub(crate) fn mix_packed<S: Simd>(a: Bits<S>, b: Bits<S>, weight: Bits<S>) -> Bits<S> {
    let weight = share(weight);
    Mixture::new(a.simd).plus(a, 256 - weight).plus(b, weight).packed()
}

#[inline(always)]
pub(crate) fn average4<S: Simd>([a, b, c, d]: [Bits<S>; 4]) -> Bits<S> {
    let quarter = u16x32::splat(a.simd, 64);
    Mixture::new(a.simd).plus(a, quarter).plus(b, quarter).plus(c, quarter).plus(d, quarter).packed()
}

/// A share of 256, in both halves of each lane.
pub(crate) type Share<S> = u16x32<S>;

#[inline(always)]
pub(crate) fn share<S: Simd>(share: Bits<S>) -> Share<S> {
    (share | share << 16).bitcast()
}

/// A sum of colours, each times its share. The shares must add up to 256.
#[derive(Clone, Copy)]
pub(crate) struct Mixture<S: Simd> {
    /// Red and blue, with the low bytes of `alpha_green` added above them. Taking those out once at
    /// the end saves masking every colour.
    overlaid: u16x32<S>,
    alpha_green: u16x32<S>,
}

impl<S: Simd> Mixture<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { overlaid: u16x32::splat(simd, 0), alpha_green: u16x32::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn plus(self, colour: Bits<S>, share: Share<S>) -> Self {
        let pairs: u16x32<S> = colour.bitcast();
        Self { overlaid: self.overlaid + pairs * share, alpha_green: self.alpha_green + (pairs >> 8) * share }
    }

    #[inline(always)]
    fn red_blue(self) -> u16x32<S> {
        self.overlaid - (self.alpha_green << 8)
    }

    #[inline(always)]
    pub fn packed(self) -> Bits<S> {
        ((self.red_blue() + 128) >> 8 | (self.alpha_green + 128) & 0xff00).bitcast()
    }

    #[inline(always)]
    pub fn unpacked(self) -> Vec4<S> {
        let (red_blue, alpha_green): (Bits<S>, Bits<S>) =
            (self.red_blue().bitcast(), self.alpha_green.bitcast());
        let (red, green, blue, alpha) =
            (red_blue >> 16, alpha_green & 0xffff, red_blue & 0xffff, alpha_green >> 16);
        Vec4::new(float(red), float(green), float(blue), float(alpha)) * (1.0 / (255.0 * 256.0))
    }
}

#[inline(always)]
fn float<S: Simd>(bits: Bits<S>) -> Float<S> {
    bits.bitcast::<Int<S>>().to_float()
}

/// Scales red, green and blue by `light / 256` and zeroes alpha. `light` is in both halves of a lane.
#[cfg(feature = "import")]
#[inline(always)]
pub(crate) fn dim<S: Simd>(colour: Bits<S>, light: Bits<S>) -> Bits<S> {
    let light: Share<S> = light.bitcast();
    let red_blue = ((colour & 0x00ff_00ff).bitcast::<Share<S>>() * light) >> 8;
    let alpha_green = (colour.bitcast::<Share<S>>() >> 8) * light;
    red_blue.bitcast::<Bits<S>>() | (alpha_green.bitcast::<Bits<S>>() & 0xff00)
}
