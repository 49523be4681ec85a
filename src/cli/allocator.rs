//! The `arr` command's last defence under a cap on its memory: an error report instead of an abort.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::OnceLock;

use super::FAILURE;
use super::output::Output;
use crate::engine::tooling::expects_refusal;

static OUTPUT: OnceLock<Output> = OnceLock::new();

/// The system's allocator. A failure that the engine did not foresee ends the process with a `MemoryError`.
pub struct Allocator;

// SAFETY: every call goes to `System` unchanged and its result is returned, or the process exits without unwinding.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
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

/// glibc reserves an arena of 64 MB for each thread. Under `ulimit -v`, this allows one for each gigabyte.
pub(super) fn fit_to_cap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(cap) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        let arenas = (cap >> 30).clamp(1, 1024) as i32;
        // SAFETY: `mallopt` takes two integers, and no other thread has started.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas) };
    }
}
