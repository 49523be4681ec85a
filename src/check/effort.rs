//! How much work the checker has done, and how much more a loop or a call may take before it is summarised.
//!
//! Work is counted, so that a script gets the same report on any machine. A unit is about one expression. The
//! clock only backs the count up.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::time::Duration;

use super::set_for_now;
use crate::budget::{Budget, Fault, Stop};
use crate::platform::clock::{self, Moment};
use crate::runtime::{Result, Value};

/// Shared out among loops and recursions, to follow them exactly.
const FOR_EXACT_TURNS: u64 = 1_000_000;
/// What a loop gets when that is used up.
const LEAST_ALLOWANCE: u64 = 2_000;
/// Shared out among the top-level statements, and the functions that nothing calls.
const FOR_STATEMENTS: u64 = 3_000_000;
/// What one of those gets when that is used up.
const LEAST_SHARE: u64 = 1_000;
/// The check ends here, with what it has found.
const MOST: u64 = 3_600_000;
/// Processor time, for work that the count misjudges.
const LONGEST: Duration = Duration::from_secs(if cfg!(debug_assertions) { 60 } else { 2 });
/// A loop with no more turns than this gets them all, whatever they cost.
pub const SHORT_LOOP: usize = 12;
const UNITS_BETWEEN_POLLS: u64 = 64;
/// What an operation costs that ran into one of its limits.
pub const OF_AN_OVERRUN: u64 = 50_000;

#[derive(Default)]
pub struct Effort {
    spent: Cell<u64>,
    /// The count at which the running top-level statement is given up.
    limit: Cell<u64>,
    /// The least allowance among the loops that are running.
    of_outer_loops: Cell<Option<u64>>,
    host: OnceCell<Host>,
}

struct Host {
    budget: Rc<Budget>,
    start: Moment,
    own_start: Option<Duration>,
}

impl Host {
    fn is_out_of_time(&self) -> bool {
        let has_worked_so_long =
            || self.own_start.zip(clock::thread_time().ok()).is_none_or(|(start, now)| now - start > LONGEST);
        self.budget.poll().is_err() || (self.start.elapsed() > LONGEST && has_worked_so_long())
    }
}

impl Effort {
    pub fn start(&self, budget: Rc<Budget>) {
        self.host.get_or_init(|| Host { budget, start: Moment::now(), own_start: clock::thread_time().ok() });
        self.renew();
    }

    /// Gives what starts now most of the work that is left. Tells whether the check can go on.
    pub fn renew(&self) -> bool {
        let spent = self.spent.get();
        let left = FOR_STATEMENTS.saturating_sub(spent);
        let share = (left / 4 * 3).max(LEAST_SHARE);
        self.limit.set(spent.saturating_add(share).min(MOST));
        !self.is_over()
    }

    /// Fails once the share is used up.
    pub fn spend(&self, units: u64) -> Result<()> {
        let before = self.spent.replace(self.spent.get().saturating_add(units));
        let is_poll_due = before / UNITS_BETWEEN_POLLS != self.spent.get() / UNITS_BETWEEN_POLLS;
        if is_poll_due && self.host.get().is_some_and(Host::is_out_of_time) {
            self.spent.set(u64::MAX);
        }
        if self.is_over() { Err(Fault::from(Stop::Steps).into()) } else { Ok(()) }
    }

    pub fn is_over(&self) -> bool {
        self.spent.get() > self.limit.get()
    }

    pub fn is_in_loop(&self) -> bool {
        self.of_outer_loops.get().is_some()
    }

    /// The count up to which something that starts now may go on exactly. Each leaves most for those after it.
    pub fn allowance(&self) -> u64 {
        let spent = self.spent.get();
        let left = FOR_EXACT_TURNS.saturating_sub(spent);
        spent.saturating_add((left / 3).max(LEAST_ALLOWANCE))
    }

    pub fn has_passed(&self, allowance: u64) -> bool {
        self.spent.get() > allowance
    }

    /// Whether a loop that has taken `turns` may take another exactly.
    pub fn allows_turn(&self, turns: usize, allowance: u64, is_long: bool) -> bool {
        if is_long {
            // Each loop of a nest would otherwise multiply the work of those inside it.
            return turns == 0 || !self.has_passed(self.of_outer_loops.get().unwrap_or(allowance));
        }
        // A short loop is often over unlike things, such as layers, which have little in common.
        let has_effort_to_spare = self.spent.get() < self.limit.get() / 3 * 2;
        let assured_turns = if has_effort_to_spare { SHORT_LOOP } else { 2 };
        turns < assured_turns || !self.has_passed(allowance)
    }

    /// Holds a loop, and the long ones inside it, to its `allowance`, until the result is dropped.
    pub fn enter_loop(&self, allowance: u64) -> impl Sized {
        let least = self.of_outer_loops.get().map_or(allowance, |outer| outer.min(allowance));
        set_for_now(&self.of_outer_loops, Some(least))
    }
}

/// The work of making or reading a value.
pub fn cost(value: &Value) -> u64 {
    let items = match value {
        Value::Array(array) if array.is_known() => 64 + array.size(),
        Value::Array(_) => 128,
        Value::List(list) => list.len() / 4,
        Value::Tuple(tuple) => tuple.len() / 4,
        Value::Str(text) => text.len() / 8,
        Value::BigInt(number) => number.bits() as usize,
        _ => 0,
    };
    items as u64 / 32
}
