//! Runs scripts on a stack of Arr's own, so that their depth does not depend on the host's thread.

use std::sync::{Mutex, PoisonError};

use corosensei::stack::{DefaultStack, Stack};

use super::{Budget, Result, bail, out_of_memory};

/// Address space only: a page costs memory once it is touched.
const STACK_BYTES: usize = 256 << 20;
/// Room for what may run between two depth checks: a whole expression tree, or a kernel.
const RESERVE_BYTES: usize = 16 << 20;
const MOST_CACHED: usize = 16;

static CACHE: Mutex<Vec<DefaultStack>> = Mutex::new(Vec::new());

/// Calls `work` with the lowest address that it should let the stack reach.
pub fn on_large_stack<R>(work: impl FnOnce(usize) -> R) -> Result<R> {
    let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let cached = cache().pop();
    let mut stack = match cached {
        Some(stack) => stack,
        None => DefaultStack::new(STACK_BYTES).map_err(|_| out_of_memory(STACK_BYTES))?,
    };
    let floor = stack.limit().get() + RESERVE_BYTES;
    let result = corosensei::on_stack(&mut stack, || work(floor));
    let mut cache = cache();
    if cache.len() < MOST_CACHED {
        cache.push(stack);
    }
    Ok(result)
}

impl Budget {
    /// Fails when the stack is nearly full. Call it wherever recursion follows a script's data.
    #[inline(always)]
    pub fn check_stack(&self) -> Result<()> {
        let marker = 0u8;
        if (&raw const marker).addr() < self.stack_floor.get() { too_deep() } else { Ok(()) }
    }
}

#[cold]
fn too_deep() -> Result<()> {
    bail!(Recursion, "maximum recursion depth exceeded")
}
