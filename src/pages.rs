//! Memory for frames and textures.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

/// Zeroed values straight from the operating system.
///
/// They start on a cache line, so threads that draw neighbouring tiles share none. And they may use
/// large pages, without which nearly every row of a picture costs a look-up in the page tables.
/// WebAssembly has no pages to map, so there they come from the allocator.
#[derive(Debug)]
pub(crate) struct Pages<T>(
    #[cfg(not(target_family = "wasm"))] memmap2::MmapMut,
    #[cfg(target_family = "wasm")] Vec<T>,
    PhantomData<T>,
);

impl<T: Pod> Pages<T> {
    #[cfg(target_family = "wasm")]
    pub fn new(len: usize) -> Self {
        Self(vec![T::zeroed(); len], PhantomData)
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn new(len: usize) -> Self {
        let layout = std::alloc::Layout::array::<T>(len).expect("sides are limited");
        let map = memmap2::MmapMut::map_anon(layout.size())
            .unwrap_or_else(|_| std::alloc::handle_alloc_error(layout));
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Self(map, PhantomData)
    }
}

impl<T: Pod> Default for Pages<T> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<T: Pod> Clone for Pages<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
