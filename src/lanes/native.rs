//! The operations that fearless_simd lacks, for each instruction set.

use fearless_simd::f32x4;
#[cfg(target_arch = "x86_64")]
use fearless_simd::f32x8;

use super::prelude::*;
use super::{Bits, Float, Int};

#[inline(always)]
pub(super) fn join<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> Float<S> {
    a.combine(b).combine(c.combine(d))
}

#[inline(always)]
pub(super) fn quarters<S: Simd>(lanes: Float<S>) -> [f32x4<S>; 4] {
    let (low, high) = lanes.split();
    let ((a, b), (c, d)) = (low.split(), high.split());
    [a, b, c, d]
}

/// Interleaves within each quarter, which is one instruction on every processor.
#[inline(always)]
pub(super) fn zip_quarters<S: Simd>(a: Float<S>, b: Float<S>) -> (Float<S>, Float<S>) {
    #[cfg(target_arch = "x86_64")]
    {
        let simd = a.simd;
        if let Some(avx512) = simd.level().as_avx512() {
            let (low, high) = x86::zip_512(avx512, a.to_array(), b.to_array());
            return (Float::load_array(simd, low), Float::load_array(simd, high));
        }
        if let Some(avx2) = simd.level().as_avx2() {
            let ((a0, a1), (b0, b1)) = (a.split(), b.split());
            let (low0, high0) = x86::zip_256(avx2, a0.to_array(), b0.to_array());
            let (low1, high1) = x86::zip_256(avx2, a1.to_array(), b1.to_array());
            return (
                f32x8::load_array(simd, low0).combine(low1),
                f32x8::load_array(simd, high0).combine(high1),
            );
        }
    }
    let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (quarters(a), quarters(b));
    (
        join([a0.zip_low(b0), a1.zip_low(b1), a2.zip_low(b2), a3.zip_low(b3)]),
        join([a0.zip_high(b0), a1.zip_high(b1), a2.zip_high(b2), a3.zip_high(b3)]),
    )
}

/// `1 / sqrt(x)`, to at least eleven bits.
#[inline(always)]
pub(super) fn rough_inverse_sqrt<S: Simd>(x: Float<S>) -> Float<S> {
    #[cfg(target_arch = "x86_64")]
    {
        let (simd, (low, high)) = (x.simd, x.split());
        if let Some(avx512) = simd.level().as_avx512() {
            return Float::load_array(simd, x86::inverse_sqrt_512(avx512, x.to_array()));
        }
        if let Some(avx2) = simd.level().as_avx2() {
            let low = f32x8::load_array(simd, x86::inverse_sqrt_256(avx2, low.to_array()));
            return low.combine(x86::inverse_sqrt_256(avx2, high.to_array()));
        }
    }
    1.0 / x.sqrt()
}

/// `max` and `min` for values that may be NaN, which give the limit. Those two do so only on x86: on Arm and
/// in WebAssembly they pass the NaN on. The precise forms are one instruction on Arm, but three on x86.
pub(crate) trait Limited<S: Simd> {
    fn at_least(self, limit: impl SimdInto<Float<S>, S>) -> Float<S>;
    fn at_most(self, limit: impl SimdInto<Float<S>, S>) -> Float<S>;
}

const IS_X86: bool = cfg!(any(target_arch = "x86", target_arch = "x86_64"));

impl<S: Simd> Limited<S> for Float<S> {
    #[inline(always)]
    fn at_least(self, limit: impl SimdInto<Self, S>) -> Self {
        if IS_X86 { self.max(limit) } else { self.max_precise(limit) }
    }

    #[inline(always)]
    fn at_most(self, limit: impl SimdInto<Self, S>) -> Self {
        if IS_X86 { self.min(limit) } else { self.min_precise(limit) }
    }
}

/// A bit for each lane that is negative.
#[inline(always)]
pub(crate) fn sign_bits<S: Simd>(values: Int<S>) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let (None, Some(avx2)) = (values.simd.level().as_avx512(), values.simd.level().as_avx2()) {
        let (low, high) = values.split();
        return x86::signs_256(avx2, low.to_array()) | x86::signs_256(avx2, high.to_array()) << 8;
    }
    values.simd_lt(0).to_bitmask()
}

/// Whether there is a [`Picker`].
#[inline(always)]
pub(super) fn picks_from_registers<S: Simd>(simd: S) -> bool {
    cfg_select! {
        target_arch = "x86_64" => simd.level().as_avx512().is_some(),
        _ => {
            _ = simd;
            false
        }
    }
}

/// Picks one of 64 values for each lane, by the low six bits of an index.
#[derive(Clone, Copy)]
pub(super) struct Picker<S: Simd>(Bits<S>);

impl<S: Simd> Picker<S> {
    /// There is one only where it is faster than a load for each lane.
    #[inline(always)]
    pub fn new(indices: Bits<S>) -> Option<Self> {
        picks_from_registers(indices.simd).then_some(Self(indices))
    }

    #[inline(always)]
    pub fn pick(self, values: &[f32; 64]) -> Float<S> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = self.0.simd.level().as_avx512() {
            return Float::load_array(self.0.simd, x86::pick_512(avx512, values, self.0.to_array()));
        }
        Float::from_fn(self.0.simd, |lane| values[self.0[lane] as usize % values.len()])
    }
}

/// Starts loading an address, which need not be valid.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn prefetch<S: Simd>(simd: S, address: *const u32) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        x86::prefetch(sse2, address);
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use fearless_simd::kernel;

    kernel!(
        #[inline(always)]
        pub fn prefetch(_sse2: Sse2, address: *const u32) {
            _mm_prefetch::<_MM_HINT_T0>(address.cast());
        }
    );

    kernel!(
        #[inline(always)]
        pub fn pick_512(_avx512: Avx512, values: &[f32; 64], indices: [u32; 16]) -> [f32; 16] {
            let ([a, b, c, d], indices): ([__m512; 4], __m512i) = (cast(*values), cast(indices));
            let is_late = _mm512_test_epi32_mask(indices, _mm512_set1_epi32(32));
            let (early, late) =
                (_mm512_permutex2var_ps(a, indices, b), _mm512_permutex2var_ps(c, indices, d));
            cast(_mm512_mask_blend_ps(is_late, early, late))
        }
    );

    kernel!(
        #[inline(always)]
        pub fn signs_256(_avx2: Avx2, values: [i32; 8]) -> u64 {
            _mm256_movemask_ps(cast(values)) as u64
        }
    );
    kernel!(
        #[inline(always)]
        pub fn zip_256(_avx2: Avx2, a: [f32; 8], b: [f32; 8]) -> ([f32; 8], [f32; 8]) {
            (cast(_mm256_unpacklo_ps(cast(a), cast(b))), cast(_mm256_unpackhi_ps(cast(a), cast(b))))
        }
    );

    kernel!(
        #[inline(always)]
        pub fn zip_512(_avx512: Avx512, a: [f32; 16], b: [f32; 16]) -> ([f32; 16], [f32; 16]) {
            (cast(_mm512_unpacklo_ps(cast(a), cast(b))), cast(_mm512_unpackhi_ps(cast(a), cast(b))))
        }
    );

    kernel!(
        #[inline(always)]
        pub fn inverse_sqrt_256(_avx2: Avx2, x: [f32; 8]) -> [f32; 8] {
            cast(_mm256_rsqrt_ps(cast(x)))
        }
    );

    kernel!(
        #[inline(always)]
        pub fn inverse_sqrt_512(_avx512: Avx512, x: [f32; 16]) -> [f32; 16] {
            cast(_mm512_rsqrt14_ps(cast(x)))
        }
    );
}
