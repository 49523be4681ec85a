//! The `arr` command's allocator. It is quick for small blocks, and under a cap on memory it ends in an error report
//! instead of an abort.
#![allow(unsafe_code)]

mod spares;

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::OnceLock;

#[cfg(unix)]
use rustix::process::{Resource, getrlimit};

use self::spares::Class;
use super::FAILURE;
use super::output::Output;
use crate::engine::tooling::expects_refusal;

/// The most that is kept in spare blocks.
const SPARE_BYTES: usize = 32 << 20;

static OUTPUT: OnceLock<Output> = OnceLock::new();

/// The system's allocator. A failure that the engine did not foresee ends the process with a `MemoryError`.
pub struct Allocator;

// SAFETY: each block comes from `System`, with the caller's layout or with that of its class, which is at least as large
// and as aligned. It goes back with that same layout. A failure is returned, or the process exits without unwinding.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        class_of(layout).and_then(Class::take).unwrap_or_else(|| unsafe { from_system(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc_zeroed(rounded(layout)) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that this is a valid layout.
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        if class_of(layout).is_none() && class_of(wanted).is_none() {
            // SAFETY: the caller keeps the same contract, and `block` came from `System` with this layout.
            return checked(unsafe { System.realloc(block, layout, size) });
        }
        // SAFETY: the caller keeps the contracts of both calls, and the blocks are apart and hold what is copied.
        unsafe {
            let moved = self.alloc(wanted);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives up the block, which came from `System` with the rounded layout.
        unsafe {
            if !class_of(layout).is_some_and(|class| class.keep(block)) {
                System.dealloc(block, rounded(layout));
            }
        }
    }
}

#[inline(always)]
fn class_of(layout: Layout) -> Option<Class> {
    Class::of(layout.size(), layout.align())
}

#[inline(always)]
fn rounded(layout: Layout) -> Layout {
    class_of(layout).map_or(layout, Class::layout)
}

/// # Safety
/// The size must not be 0.
#[inline(never)]
unsafe fn from_system(layout: Layout) -> *mut u8 {
    // SAFETY: rounding only makes the size larger.
    let block = checked(unsafe { System.alloc(rounded(layout)) });
    if let Some(class) = class_of(layout) {
        class.restock();
    }
    block
}

#[inline(always)]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        exit_unless_expected();
    }
    block
}

/// Allocates nothing.
#[cold]
#[inline(never)]
fn exit_unless_expected() {
    if expects_refusal() {
        return;
    }
    if let Some(output) = OUTPUT.get() {
        output.flush_if_free();
    }
    // There is nowhere left to report a failure to write to standard error.
    let _ = io::stderr().write_all(b"arr: MemoryError: the system has no more memory for this process\n");
    std::process::exit(FAILURE.into())
}

/// Keeps what the script has printed, should the process end that way.
pub(super) fn flush_on_failure(output: Output) {
    OUTPUT.get_or_init(|| output);
}

/// Readies the allocator for a script that will run on this thread.
///
/// Under a cap on the process's memory it keeps no spare blocks, which could stand in the way of a large array. And
/// since glibc reserves an arena of 64 MB for each thread, `ulimit -v` allows one for each gigabyte.
pub(super) fn fit_to_cap() {
    #[cfg(unix)]
    let is_capped = [Resource::As, Resource::Data].into_iter().any(|resource| getrlimit(resource).current.is_some());
    #[cfg(not(unix))]
    let is_capped = false;
    spares::allow(if is_capped { 0 } else { SPARE_BYTES });
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(cap) = getrlimit(Resource::As).current {
        let arenas = (cap >> 30).clamp(1, 1024) as i32;
        // SAFETY: `mallopt` takes two integers, and no other thread has started.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas) };
    }
}
