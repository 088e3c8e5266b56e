//! Eye-dome lighting: shading from the depth buffer alone, for points that have no normals.
//!
//! Each pixel darkens by how steeply its four neighbours rise toward the eye.

use rayon::prelude::*;

use crate::frame::{DepthScale, Frame};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Int, LANES, dim, load_some, store_some, vectorized};

/// How much a slope of one darkens, and the steepest that counts.
const STRENGTH: f32 = 0.2;
const STEEPEST: f32 = 6.0;

/// A unit of length, at a distance of one in perspective, is `focal_length` pixels. Neighbours are `reach` away.
pub fn shade(frame: &mut Frame, focal_length: f32, reach: usize) {
    let (width, is_perspective) = (frame.width().max(1), frame.depth_scale == DepthScale::Perspective);
    let ((colours, depths), gain) = (frame.planes_mut(), focal_length / reach as f32);
    let row = |y: usize| depths.chunks(width).nth(y).unwrap_or(&[]);
    colours.par_chunks_mut(width).enumerate().with_min_len(32).for_each_init(
        Vec::new,
        |padded, (y, colours)| {
            padded.clear();
            padded.resize(width + 2 * reach, 0.0);
            padded[reach..][..width].copy_from_slice(row(y));
            let neighbours = [&padded[..], &padded[2 * reach..], row(y.wrapping_sub(reach)), row(y + reach)];
            vectorized!(simd => {
                for (x, colours) in (0..).step_by(LANES).zip(colours.chunks_mut(LANES)) {
                    let own = Float::load_array(simd, load_some(&padded[reach + x..]));
                    if !own.simd_gt(0.0).any_true() {
                        continue;
                    }
                    let mut slopes = Float::splat(simd, 0.0);
                    let gain = if is_perspective { gain / own } else { slopes + gain };
                    for row in neighbours {
                        let other = Float::load_array(simd, load_some(row.get(x..).unwrap_or(&[])));
                        slopes += ((other - own) * gain).max(0.0).min(STEEPEST);
                    }
                    let light: Bits<_> = (256.0 / slopes.mul_add(STRENGTH, 1.0)).to_int::<Int<_>>().bitcast();
                    let colour = Bits::load_array(simd, load_some(colours));
                    let shaded = dim(colour, light | light << 16) | colour & 0xff00_0000;
                    store_some(colours, *own.simd_gt(0.0).select(shaded, colour));
                }
            });
        },
    );
}
