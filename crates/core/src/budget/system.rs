//! Asks the system whether it has memory left, so that a cap such as `ulimit -v` is met as a `MemoryError`.
//!
//! Most of Rust's allocations abort when they fail. So the budget keeps a margin free: it asks before each large
//! charge, and each time that small ones have used up their credit.

use std::cell::Cell;

use super::{Budget, Result, out_of_memory};
use crate::platform::memory::system_has_room;

/// How much may be admitted between two questions.
const CREDIT: usize = 1 << 20;
/// What stays free for the credit, for the allocator's overhead on it, and for all that is never charged.
const MARGIN: usize = 12 * CREDIT;

thread_local! {
    static EXPECTS_REFUSAL: Cell<bool> = const { Cell::new(false) };
}

/// Runs a `try_reserve`, whose failure the `arr` command's allocator would otherwise take for a fatal one.
pub fn expecting_refusal<R>(allocate: impl FnOnce() -> R) -> R {
    EXPECTS_REFUSAL.set(true);
    let result = allocate();
    EXPECTS_REFUSAL.set(false);
    result
}

/// Whether this thread is inside [`expecting_refusal`].
pub fn expects_refusal() -> bool {
    EXPECTS_REFUSAL.get()
}

/// The allocator may hold freed memory that the system still counts.
fn can_allocate(bytes: usize) -> bool {
    system_has_room(bytes) || {
        let mut block = Vec::<u8>::new();
        let is_given = expecting_refusal(|| block.try_reserve_exact(bytes).is_ok());
        // The compiler may drop an allocation that nothing uses, and assume that it succeeded.
        std::hint::black_box(&mut block);
        is_given
    }
}

/// What a budget knows of the system's memory.
pub(super) struct Headroom {
    /// The bytes that may be admitted before the next question.
    pub credit: Cell<usize>,
    /// After a refusal half of the margin is released, so that a handler can run.
    was_refused: Cell<bool>,
}

impl Default for Headroom {
    fn default() -> Self {
        Self { credit: Cell::new(CREDIT), was_refused: Cell::new(false) }
    }
}

impl Budget {
    /// Renews the credit if the system has room for `bytes` and the margin, once caches and cycles are freed.
    #[cold]
    pub(super) fn ask_system(&self, bytes: usize) -> Result<()> {
        let Headroom { credit, was_refused } = &self.headroom;
        let fits = |margin: usize| can_allocate(bytes.saturating_add(margin + self.bytes_to_list_more_containers()));
        if fits(MARGIN) {
            was_refused.set(false);
        } else {
            let margin = if was_refused.get() { MARGIN / 2 } else { MARGIN };
            self.free_caches();
            if !fits(margin) {
                self.collect_cycles()?;
                self.free_caches();
            }
            if !fits(margin) {
                was_refused.set(true);
                return Err(out_of_memory(bytes));
            }
        }
        credit.set(CREDIT);
        Ok(())
    }
}
