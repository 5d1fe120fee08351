//! Asks Linux for a heap of huge pages.
//!
//! A compilation touches some megabytes once and exits, and in small pages the faults take a third
//! of its time. This is only advice: where the kernel has no huge pages to give, nothing changes.

use std::hint::black_box;

const HUGE_PAGE: usize = 2 << 20;

/// What is never touched costs only addresses.
const HEAP: usize = 30 << 20;

/// A small shader needs no more than this, and its faults cost less than clearing a huge page.
const SMALL_PAGES: usize = 288 << 10;

#[expect(unsafe_code, reason = "the standard library gives no advice on memory")]
pub fn use_huge_pages() {
    // SAFETY: these only make glibc keep its heap, and take large blocks from it too.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, (HEAP + HUGE_PAGE) as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
    }
    let mut room = Vec::<u8>::with_capacity(HEAP);
    let start = black_box(room.as_mut_ptr());
    let skipped = start.wrapping_add(SMALL_PAGES).align_offset(HUGE_PAGE);
    let first = start.wrapping_add(skipped + SMALL_PAGES);
    // SAFETY: the pages are in `room`, and the advice changes nothing that they hold.
    unsafe { libc::madvise(first.cast(), HEAP - 2 * HUGE_PAGE, libc::MADV_HUGEPAGE) };
    // The heap goes on from the end of what is kept.
    room.shrink_to(skipped);
    std::mem::forget(black_box(room));
}
