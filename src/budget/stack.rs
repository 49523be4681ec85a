//! Runs scripts on a stack of Arr's own, so that their depth does not depend on the host's thread.

use std::cell::Cell;

use corosensei::stack::{DefaultStack, Stack};

use super::{Budget, Result, bail, out_of_memory};

/// Address space only: a page costs memory once it is touched.
const STACK_BYTES: usize = 256 << 20;
/// Room for what may run between two depth checks: a whole expression tree, or a kernel.
const RESERVE_BYTES: usize = 16 << 20;
/// What a script gets without a charge: enough for the default recursion limit in any build.
const FREE_BYTES: usize = 16 << 20;
const GROWTH: usize = 1 << 20;

thread_local! {
    /// Taken while it is in use, since the same thread may enter another engine meanwhile.
    static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

/// How far the stack may go.
#[derive(Default)]
pub(super) struct Allowance {
    floor: Cell<usize>,
    /// How much of the stack is charged.
    charged: Cell<usize>,
}

/// `work` gets the stack's highest address, and says whether the stack is small enough to keep.
fn on_own_stack<R>(work: impl FnOnce(usize) -> (R, bool)) -> Result<R> {
    let mut stack = match SPARE.try_with(Cell::take) {
        Ok(Some(stack)) => stack,
        _ => DefaultStack::new(STACK_BYTES).map_err(|_| out_of_memory(STACK_BYTES))?,
    };
    let top = stack.base().get();
    let (result, is_small) = corosensei::on_stack(&mut stack, || work(top));
    // A thread that is ending keeps nothing.
    let _ = SPARE.try_with(|spare| spare.set(Some(stack).filter(|_| is_small)));
    Ok(result)
}

/// For work whose depth has a fixed bound, such as parsing.
#[cfg(feature = "cli")]
pub fn on_large_stack<R>(work: impl FnOnce() -> R) -> Result<R> {
    on_own_stack(|_| (work(), true))
}

impl Budget {
    /// Runs `work` on a large stack, which [`Self::check_stack`] then guards.
    pub fn on_large_stack<R>(&self, work: impl FnOnce() -> R) -> Result<R> {
        let release = || self.charged.update(|charged| charged - self.stack.charged.take());
        on_own_stack(|top| {
            release();
            self.stack.floor.set(top - FREE_BYTES);
            let result = (work(), self.stack.charged.get() == 0);
            release();
            result
        })
    }

    /// Fails when the stack is nearly full. Call it wherever recursion follows a script's data.
    #[inline(always)]
    pub fn check_stack(&self) -> Result<()> {
        let marker = 0u8;
        if (&raw const marker).addr() < self.stack.floor.get() { self.deepen() } else { Ok(()) }
    }

    #[cold]
    fn deepen(&self) -> Result<()> {
        let Allowance { floor, charged } = &self.stack;
        if FREE_BYTES + charged.get() + RESERVE_BYTES >= STACK_BYTES || !self.has_room(GROWTH) {
            bail!(Recursion, "maximum recursion depth exceeded")
        }
        floor.update(|floor| floor - GROWTH);
        [charged, &self.charged].into_iter().for_each(|total| total.update(|bytes| bytes + GROWTH));
        self.poll()
    }
}
