//! The cheapest way to a textured pixel: one load and one multiplication.

#[cfg(feature = "import")]
use fearless_simd::u16x32;

use super::prelude::*;
use super::{Bits, Int, LANES};

/// `table[index]` for each lane. An index outside the table reads the last value.
#[inline(always)]
pub(crate) fn look_up<S: Simd>(table: &[u32], index: Int<S>) -> Bits<S> {
    let last = table.len().checked_sub(1).expect("the table has a value");
    let indices = index.bitcast::<Bits<S>>().min(last as u32).to_array();
    let mut values = [0; LANES];
    for (value, index) in values.iter_mut().zip(indices) {
        *value = table[index as usize];
    }
    Bits::load_array(index.simd, values)
}

/// Scales red, green and blue by `light / 256` and zeroes alpha. `light` is in both halves of a lane.
#[cfg(feature = "import")]
#[inline(always)]
pub(crate) fn dim<S: Simd>(colour: Bits<S>, light: Bits<S>) -> Bits<S> {
    let light: u16x32<S> = light.bitcast();
    let red_blue = ((colour & 0x00ff_00ff).bitcast::<u16x32<S>>() * light) >> 8;
    let alpha_green = (colour.bitcast::<u16x32<S>>() >> 8) * light;
    red_blue.bitcast::<Bits<S>>() | (alpha_green.bitcast::<Bits<S>>() & 0xff00)
}
