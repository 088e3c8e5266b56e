//! Writing to memory without going through the cache.

use super::prelude::*;
use super::{Bits, LANES};

/// Its stores are complete once it is dropped.
#[derive(Default)]
pub(crate) struct Stream(std::marker::PhantomData<*const ()>);

impl Stream {
    /// Stores as usual unless `target` is a whole cache line of an x86 processor.
    ///
    /// # Safety
    /// Nothing may read or write `target` again until the stream is dropped.
    #[inline(always)]
    pub unsafe fn store<S: Simd>(&self, values: Bits<S>, target: &mut [u32; LANES]) {
        #[cfg(target_arch = "x86_64")]
        if target.as_ptr().addr().is_multiple_of(size_of_val(target)) {
            use std::arch::x86_64::{__m128i, _mm_stream_si128};

            let quarters: [__m128i; 4] = bytemuck::cast(values.to_array());
            for (quarter, target) in quarters.into_iter().zip(target.as_chunks_mut::<4>().0) {
                // SAFETY: the address is aligned, and the caller leaves it alone until `drop` has fenced it.
                unsafe { _mm_stream_si128(target.as_mut_ptr().cast(), quarter) };
            }
            return;
        }
        values.store_array(target);
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: every x86-64 processor has SSE.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}
