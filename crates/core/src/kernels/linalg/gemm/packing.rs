//! The buffers in which faer packs the operands of a product.
//!
//! A thread's first product reserves twice the machine's last-level cache, keeps it, and aborts if the system refuses.
//! Little of it is ever touched, so it matters only under a cap on the process's memory.

use std::cell::Cell;
use std::sync::{LazyLock, Mutex};

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef};

use crate::platform::memory::{last_level_caches, system_has_room};
use crate::platform::threads;

/// A thread gets its buffers only if they take one part in this many of what is left.
const SHARE: usize = 4;
/// For a system that does not tell the size of its caches.
const LARGE_CACHE: usize = 128 << 20;

thread_local! {
    static HAS_BUFFERS: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread has the buffers. It gets them now if there is room.
#[inline]
pub fn has_buffers() -> bool {
    HAS_BUFFERS.get() || reserve()
}

#[cold]
fn reserve() -> bool {
    /// The smallest square that faer packs.
    const SIDE: usize = 17;
    static BYTES: LazyLock<usize> = LazyLock::new(|| 2 * last_level_caches().unwrap_or(LARGE_CACHE));
    // Threads take turns, so that no two count on the same room.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    if !system_has_room(BYTES.saturating_mul(SHARE)) {
        return false;
    }
    let operand = MatRef::from_column_major_slice(&[0.0; SIDE * SIDE], SIDE, SIDE);
    let mut product = [0.0; SIDE * SIDE];
    let product = MatMut::from_column_major_slice_mut(&mut product, SIDE, SIDE);
    matmul(product, Accum::Replace, operand, operand, 1.0, threads::for_faer(1));
    HAS_BUFFERS.set(true);
    true
}
