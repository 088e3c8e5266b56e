//! Colours packed as `0xAARRGGBB`, worked on two channels to a 32-bit lane.

use fearless_simd::u16x32;

use super::prelude::*;
use super::{Bits, Float, Int, Vec4};

const ALTERNATE_BYTES: u32 = 0x00ff_00ff;

/// Rounds red, green, blue and alpha, each 0 to 1, to bytes.
#[inline(always)]
pub(crate) fn pack<S: Simd>(colour: Vec4<S>) -> Bits<S> {
    (byte(colour.w) << 24 | byte(colour.x) << 16 | byte(colour.y) << 8 | byte(colour.z)).bitcast()
}

#[inline(always)]
fn byte<S: Simd>(channel: Float<S>) -> Int<S> {
    channel.mul_add(255.0, 0.5).min(255.0).to_int::<Int<S>>().max(0)
}

#[inline(always)]
pub(crate) fn unpack<S: Simd>(packed: Bits<S>) -> Vec4<S> {
    Vec4::new(channel(packed >> 16), channel(packed >> 8), channel(packed), channel(packed >> 24))
}

#[inline(always)]
fn channel<S: Simd>(low_byte: Bits<S>) -> Float<S> {
    (low_byte & 0xff).bitcast::<Int<S>>().to_float::<Float<S>>() * (1.0 / 255.0)
}

/// `a` where `weight` is 0 and `b` where it is 256.
#[inline(always)]
pub(crate) fn mix_packed<S: Simd>(a: Bits<S>, b: Bits<S>, weight: Bits<S>) -> Bits<S> {
    Unpacked::new(a).mix(Unpacked::new(b), Weight::new(weight)).packed()
}

#[inline(always)]
pub(crate) fn average4<S: Simd>(colours: [Bits<S>; 4]) -> Bits<S> {
    let two = u16x32::splat(colours[0].simd, 2);
    let (mut red_blue, mut alpha_green) = (two, two);
    for colour in colours {
        let colour = Unpacked::new(colour);
        red_blue += colour.red_blue;
        alpha_green += colour.alpha_green;
    }
    Unpacked { red_blue: red_blue >> 2, alpha_green: alpha_green >> 2 }.packed()
}

/// A blend factor from 0 to 256, and what it leaves, in both halves of each lane.
#[derive(Clone, Copy)]
pub(crate) struct Weight<S: Simd>(u16x32<S>, u16x32<S>);

impl<S: Simd> Weight<S> {
    #[inline(always)]
    pub fn new(weight: Bits<S>) -> Self {
        let weight: u16x32<S> = (weight | weight << 16).bitcast();
        Self(weight, 256 - weight)
    }
}

/// Colours with 16 bits of room for each channel, for a chain of blends.
#[derive(Clone, Copy)]
pub(crate) struct Unpacked<S: Simd> {
    red_blue: u16x32<S>,
    alpha_green: u16x32<S>,
}

impl<S: Simd> Unpacked<S> {
    #[inline(always)]
    pub fn new(packed: Bits<S>) -> Self {
        Self {
            red_blue: (packed & ALTERNATE_BYTES).bitcast(),
            alpha_green: packed.bitcast::<u16x32<S>>() >> 8,
        }
    }

    #[inline(always)]
    pub fn mix(self, other: Self, Weight(weight, rest): Weight<S>) -> Self {
        Self {
            red_blue: (self.red_blue * rest + other.red_blue * weight + 128) >> 8,
            alpha_green: (self.alpha_green * rest + other.alpha_green * weight + 128) >> 8,
        }
    }

    #[inline(always)]
    pub fn packed(self) -> Bits<S> {
        (self.red_blue | self.alpha_green << 8).bitcast()
    }
}
