//! Runs scripts on a stack of Arr's own, so that their depth does not depend on the host's thread.

use std::cell::Cell;
use std::ops::Range;

use super::{Budget, Result, bail, out_of_memory};
use crate::platform::memory::system_has_room;
use crate::platform::stack::{self, Stack};

/// Address space only: a page costs memory once it is touched.
const LARGEST_STACK: usize = 256 << 20;
/// Unoptimised frames are several times as large.
const SMALLEST_STACK: usize = if cfg!(debug_assertions) { 32 << 20 } else { 16 << 20 };
/// Under a cap on the process's memory, a stack takes one part in this many of what is left.
const SHARE: usize = 16;
/// Room for what may run between two depth checks: a whole expression tree, or a kernel. At most half a stack.
const RESERVE_BYTES: usize = 16 << 20;
/// What a script gets without a charge: enough for the default recursion limit in any build.
const FREE_BYTES: usize = 16 << 20;
/// The floor is lowered, and charged, by this much at a time.
const GROWTH: usize = 1 << 20;

thread_local! {
    /// Taken while it is in use, since the same thread may enter another engine meanwhile.
    static SPARE: Cell<Option<Stack>> = const { Cell::new(None) };
}

/// How far the stack may go.
#[derive(Default)]
pub(super) struct Allowance {
    /// Below this address [`Budget::check_stack`] asks for more.
    floor: Cell<usize>,
    /// The floor is never lowered past this address.
    lowest: Cell<usize>,
    /// How much of the stack is charged.
    charged: Cell<usize>,
}

#[cold]
fn new_stack() -> Result<Stack> {
    let mut bytes = LARGEST_STACK;
    while bytes > SMALLEST_STACK && !system_has_room(bytes.saturating_mul(SHARE)) {
        bytes /= 2;
    }
    Stack::new(bytes).map_err(|_| out_of_memory(bytes))
}

/// `work` gets the stack's addresses, and says whether the stack is small enough to keep.
fn on_own_stack<R>(work: impl FnOnce(Range<usize>) -> (R, bool)) -> Result<R> {
    let mut stack = match SPARE.try_with(Cell::take) {
        Ok(Some(stack)) => stack,
        _ => new_stack()?,
    };
    let addresses = stack.addresses();
    let (result, is_small) = stack.run(|| work(addresses));
    // A thread that is ending keeps nothing.
    let _ = SPARE.try_with(|spare| spare.set(Some(stack).filter(|_| is_small)));
    Ok(result)
}

/// For work whose depth has a fixed bound, such as parsing.
pub fn on_large_stack<R>(work: impl FnOnce() -> R) -> Result<R> {
    on_own_stack(|_| (work(), true))
}

/// Runs clean-up that drops trees, for which a host's stack may be too small. If no other can be had, it must do.
pub fn clean_up_on_large_stack(work: impl FnOnce()) {
    let mut work = Some(work);
    let mut run_once = || work.take().into_iter().for_each(|work| work());
    if on_large_stack(&mut run_once).is_err() {
        run_once();
    }
}

impl Budget {
    /// Runs `work` on a large stack, which [`Self::check_stack`] then guards.
    pub fn on_large_stack<R>(&self, work: impl FnOnce() -> R) -> Result<R> {
        let release_charge = || self.charged.update(|charged| charged - self.stack.charged.take());
        on_own_stack(|addresses| {
            // An earlier call that panicked has left its charge.
            release_charge();
            let lowest = addresses.start + RESERVE_BYTES.min(addresses.len() / 2);
            self.stack.lowest.set(lowest);
            self.stack.floor.set(lowest.max(addresses.end - FREE_BYTES));
            let result = work();
            // A stack that grew holds on to the pages that were touched.
            let is_small = self.stack.charged.get() == 0;
            release_charge();
            (result, is_small)
        })
    }

    /// Fails when the stack is nearly full. Call it wherever recursion follows a script's data.
    #[inline(always)]
    pub fn check_stack(&self) -> Result<()> {
        if stack::position() < self.stack.floor.get() { self.deepen() } else { Ok(()) }
    }

    /// The address below which [`Self::check_stack`] has work to do.
    #[inline]
    pub fn stack_floor(&self) -> &Cell<usize> {
        &self.stack.floor
    }

    #[cold]
    fn deepen(&self) -> Result<()> {
        let Allowance { floor, lowest, charged } = &self.stack;
        if floor.get() < lowest.get() + GROWTH || !self.has_room(GROWTH) {
            bail!(Recursion, "maximum recursion depth exceeded")
        }
        floor.update(|floor| floor - GROWTH);
        charged.update(|bytes| bytes + GROWTH);
        self.add(GROWTH);
        self.poll()
    }
}
