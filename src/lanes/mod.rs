//! Sixteen numbers at a time.
//!
//! A [`Float`] holds one value for each of 16 vertices or pixels, and [`Vec2`], [`Vec3`] and [`Vec4`]
//! are built from it. Code is generic over `S: Simd`, which stands for the instruction set that was
//! found at run time. This is the only module that knows one instruction set from another.
//!
//! **Mark every function that takes lanes `#[inline(always)]`.** Without it the function is still
//! right, but is compiled for the oldest processors, and runs many times slower.

mod gather;
mod level;
mod math;
mod native;
mod packed;
mod parts;
mod stream;
mod table;
mod vector;

pub use fearless_simd::{Simd, prelude};
pub use level::{UnknownLevel, check_level, level_name};
pub use math::{cos, inverse_sqrt, linear_from_srgb, log2, pow, saturate, sin, smoothstep, srgb_from_linear};
pub use parts::{IntoLanes, Parts, mix, select};
pub use vector::{Vec2, Vec3, Vec4};

pub(crate) use gather::{Entries, Records, Row, Squares, look_up};
pub(crate) use level::{apart, apart_if_narrow, call, call_if_narrow, level, vectorized};
pub(crate) use native::{Limited, prefetch, sign_bits};

pub(crate) use math::{first_lane, lane_numbers, lanes_of, rough_sqrt, set_bits};
#[cfg(feature = "import")]
pub(crate) use packed::dim;
pub(crate) use packed::{Mixture, Share, average4, mix_packed, pack, share, unpack};
pub(crate) use stream::Stream;
pub(crate) use table::{PAGE, Reader, Table};

/// How many values are worked on at once.
pub const LANES: usize = 16;

/// Sixteen `f32`.
pub type Float<S> = fearless_simd::f32x16<S>;
/// Sixteen `i32`. Arithmetic wraps.
pub type Int<S> = fearless_simd::i32x16<S>;
/// Sixteen `u32`: bit fields and packed colours.
pub type Bits<S> = fearless_simd::u32x16<S>;
/// Sixteen `bool`. [`select`] is the `if` of lanes.
pub type Mask<S> = fearless_simd::mask32x16<S>;

/// Sixteen values in memory, aligned so that they load without straddling cache lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Stored<T>(pub [T; LANES]);

impl<T: Copy> Stored<T> {
    pub const fn splat(value: T) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub fn store(&mut self, lanes: impl Into<[T; LANES]>) {
        self.0 = lanes.into();
    }
}

macro_rules! load {
    ($($element:ty => $lanes:ident),*) => {$(
        impl Stored<$element> {
            #[inline(always)]
            pub fn load<S: Simd>(&self, simd: S) -> $lanes<S> {
                fearless_simd::SimdBase::load_array_ref(simd, &self.0)
            }
        }
    )*};
}
load!(f32 => Float, i32 => Int, u32 => Bits);

/// Reads as many lanes as there are values: all sixteen, or fewer at the end of a row. The rest are zero.
#[cfg(feature = "import")]
#[inline(always)]
pub(crate) fn load_some<T: Copy + Default>(values: &[T]) -> [T; LANES] {
    match values.first_chunk() {
        Some(whole) => *whole,
        None => std::array::from_fn(|lane| values.get(lane).copied().unwrap_or_default()),
    }
}

/// Writes as many lanes as there is room for.
#[inline(always)]
pub(crate) fn store_some<T: Copy>(values: &mut [T], lanes: [T; LANES]) {
    match values.first_chunk_mut() {
        Some(whole) => *whole = lanes,
        None => values.iter_mut().zip(lanes).for_each(|(value, lane)| *value = lane),
    }
}
