//! The program's allocator: the system's, with huge pages for large blocks.
//!
//! Linux mostly gives those only to whoever asks. Without them, a quarter of the time that a large model takes
//! to load goes on finding its memory 4 KiB at a time.

use std::alloc::{GlobalAlloc, Layout, System};

/// Where pages are larger, the advice is refused, and nothing is lost but speed.
const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= 2 * HUGE_PAGE && !block.is_null() {
        // All of its pages, since a mapping that is split in two can no longer grow in place.
        let before = block.addr() % PAGE;
        // SAFETY: this advice changes no byte, and no mapping's extent or rights.
        unsafe { libc::madvise(block.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE) };
    }
    block
}

// SAFETY: every call goes to `System` as it came.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
