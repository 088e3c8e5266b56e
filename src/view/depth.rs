//! The depth buffer as a picture.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::{CHUNK, Legend};
use crate::frame::{Colour, DepthScale, Frame};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, load_some, log2, mix, pack, saturate, store_some, vectorized};

/// From the farthest to the nearest, growing evenly lighter.
const STOPS: [Colour; 3] = [Colour::hex(0x231a5e), Colour::hex(0x2aa198), Colour::hex(0xfffbd0)];
const EMPTY: Colour = Colour::BLACK;

/// Recolours the frame by distance, scaled to what is visible.
pub fn paint(frame: &mut Frame) -> Option<Legend> {
    let (scale, (colours, depths)) = (frame.depth_scale, frame.planes_mut());
    let extremes = |a: (f32, f32), b: (f32, f32)| (a.0.min(b.0), a.1.max(b.1));
    let (least, most) = depths.par_chunks(CHUNK).map(range_drawn).reduce(|| (f32::INFINITY, 0.0), extremes);
    let (near, far) = (scale.distance(most), scale.distance(least));
    let closeness = Closeness::new(scale, least, most);
    colours.par_chunks_mut(CHUNK).zip(depths.par_chunks(CHUNK)).for_each(|(colours, depths)| {
        vectorized!(simd => {
            for (colours, depths) in colours.chunks_mut(LANES).zip(depths.chunks(LANES)) {
                let nearness = Float::load_array(simd, load_some(depths));
                let (is_drawn, empty) = (nearness.simd_gt(0.0), Bits::splat(simd, EMPTY.0));
                let colour = if is_drawn.any_true() { ramp(closeness.of(nearness)) } else { empty };
                store_some(colours, *is_drawn.select(colour, empty));
            }
        });
    });
    static COLOURS: LazyLock<[u32; LANES]> =
        LazyLock::new(|| vectorized!(simd => *ramp(Float::from_fn(simd, |step| 1.0 - step as f32 / 15.0))));
    let ends = [format!("near {}", rounded(near)), format!("{} far", rounded(far))];
    (most > 0.0).then(|| Legend { ends, colours: COLOURS.map(Colour).into() })
}

/// Takes nearness to 0 at the farthest and 1 at the nearest. In perspective, equal steps are equal
/// ratios of distance, so that a horizon does not wash out the foreground.
struct Closeness {
    is_logarithmic: bool,
    zero: f32,
    gain: f32,
}

impl Closeness {
    fn new(scale: DepthScale, least: f32, most: f32) -> Self {
        // A wall that faces the eye has one depth, give or take rounding.
        let (is_logarithmic, least) = (scale == DepthScale::Perspective, least.min(most * 0.999));
        let [zero, one] =
            [least, most].map(|nearness| if is_logarithmic { nearness.log2() } else { nearness });
        Self { is_logarithmic, zero, gain: 1.0 / (one - zero) }
    }

    #[inline(always)]
    fn of<S: Simd>(&self, nearness: Float<S>) -> Float<S> {
        (if self.is_logarithmic { log2(nearness) } else { nearness } - self.zero) * self.gain
    }
}

#[inline(always)]
fn ramp<S: Simd>(t: Float<S>) -> Bits<S> {
    let [far, middle, near] = STOPS;
    pack(
        mix(mix(far.rgb(), middle.rgb(), saturate(t * 2.0)), near.rgb(), saturate(t * 2.0 - 1.0)).extend(1.0),
    )
}

/// The least and greatest nearness of the pixels that are not empty.
fn range_drawn(depths: &[f32]) -> (f32, f32) {
    vectorized!(simd => {
        let (mut least, mut most) = (Float::splat(simd, f32::INFINITY), Float::splat(simd, 0.0));
        for depths in depths.chunks(LANES) {
            let nearness = Float::load_array(simd, load_some(depths));
            least = nearness.simd_gt(0.0).select(least.min(nearness), least);
            most = most.max(nearness);
        }
        (least.reduce_min(), most.reduce_max())
    })
}

/// Three significant digits.
pub fn rounded(value: f32) -> String {
    match value.abs().log10().floor() {
        magnitude @ -3.0..=5.0 => format!("{value:.*}", (2.0 - magnitude).max(0.0) as usize),
        _ => format!("{value:.2e}"),
    }
}
