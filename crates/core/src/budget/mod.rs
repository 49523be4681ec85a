//! What a script may use: memory, time, steps and stack.
//!
//! Invariants:
//! - Only the engine's thread touches a [`Budget`]. Workers get a [`Signal`].
//! - Once a limit is reached it stays reached until [`Budget::begin`], so code that drops the
//!   error meets it again at the next poll. A first Ctrl-C does too, until a handler takes it.

mod boxed;
mod containers;
mod cycles;
mod fault;
mod interrupt;
mod memory;
mod stack;
mod system;

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::io;
use std::sync::Arc;
use std::time::Duration;

pub use boxed::Boxed;
pub use cycles::{Holder, Tracer};
pub use fault::{Fault, Kind, Result, Stop, brief};
pub use fault::{bail, ensure, fault};
pub use interrupt::Interrupt;
use interrupt::Level;
pub use memory::{Charge, Luxury, out_of_memory};
pub use stack::{clean_up_on_large_stack, on_large_stack};
pub use system::{expecting_refusal, expects_refusal};

use crate::platform::clock::Moment;

/// Steps between two looks at the clock and the interrupt flag.
const POLL_INTERVAL: u64 = 128;
/// The same while there is a value so long that one step over it may take milliseconds.
const POLL_INTERVAL_WHEN_SLOW: u64 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub memory: Option<usize>,
    pub time: Option<Duration>,
    pub steps: Option<u64>,
}

pub struct Budget {
    most_time: Cell<Option<Duration>>,
    most_steps: Cell<u64>,
    charged: Cell<usize>,
    /// The part of that which is [`Luxury`].
    luxuries: Cell<usize>,
    /// The most that has been charged at once.
    peak: Cell<usize>,
    most_bytes: Cell<usize>,
    /// A charge that would pass this total first looks for memory to free. It is at most the limit.
    next_review: Cell<usize>,
    /// Whether cycles are left until they are asked for, or until memory runs out.
    defers_collection: Cell<bool>,
    /// Whether something was charged that could not be refused at the time.
    has_trusted: Cell<bool>,
    headroom: system::Headroom,
    exported: Cell<usize>,
    containers: RefCell<containers::Containers>,
    #[cfg(debug_assertions)]
    pub interference: memory::Interference,
    /// The step that brings this to 0 polls. It is the first step of the next batch.
    steps_until_poll: Cell<u32>,
    /// How many values there are that can make one step slow.
    slow_values: Cell<usize>,
    /// The steps that are allowed after those until the next poll.
    steps_left: Cell<u64>,
    deadline: Cell<Option<Moment>>,
    interrupt: Arc<Interrupt>,
    /// Whether the running work is clean-up, which no interrupt ends.
    is_tidying: Cell<bool>,
    stopped: Cell<Option<Stop>>,
    /// Frees what is held only as a cache. It runs before memory is refused.
    reclaim: OnceCell<Box<dyn Fn()>>,
    stack: stack::Allowance,
    drop_depth: Cell<u32>,
    drop_queue: RefCell<Vec<Box<dyn Any>>>,
}

/// The part of a budget that a worker thread may look at.
#[derive(Clone, Copy)]
pub struct Signal<'a> {
    interrupt: &'a Interrupt,
    /// The least request that ends this work.
    heeds: Level,
    deadline: Option<Moment>,
}

impl Signal<'_> {
    /// Fails if the work should end.
    #[inline]
    pub fn poll(self) -> std::result::Result<(), Stop> {
        self.stop().map_or(Ok(()), Err)
    }

    /// Why the work should end, if it should. A reason that has appeared does not go away.
    #[inline]
    pub fn stop(self) -> Option<Stop> {
        if self.interrupt.has_reached(self.heeds) {
            return Some(Stop::Interrupted);
        }
        self.deadline.is_some_and(Moment::has_come).then_some(Stop::Timeout)
    }
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        let most_bytes = limits.memory.unwrap_or(usize::MAX);
        Self {
            most_time: Cell::new(limits.time),
            most_steps: Cell::new(limits.steps.unwrap_or(u64::MAX)),
            charged: Cell::new(0),
            peak: Cell::new(0),
            luxuries: Cell::new(0),
            most_bytes: Cell::new(most_bytes),
            next_review: Cell::new(most_bytes.min(memory::FIRST_REVIEW)),
            defers_collection: Cell::new(false),
            has_trusted: Cell::new(false),
            headroom: system::Headroom::default(),
            exported: Cell::new(0),
            containers: RefCell::default(),
            #[cfg(debug_assertions)]
            interference: memory::Interference::default(),
            steps_until_poll: Cell::new(1),
            slow_values: Cell::new(0),
            steps_left: Cell::new(u64::MAX),
            deadline: Cell::new(None),
            interrupt: Arc::default(),
            is_tidying: Cell::new(false),
            stopped: Cell::new(None),
            reclaim: OnceCell::new(),
            stack: stack::Allowance::default(),
            drop_depth: Cell::new(0),
            drop_queue: RefCell::default(),
        }
    }

    /// It holds from the next [`Self::begin`].
    pub fn set_time_limit(&self, time: Option<Duration>) {
        self.most_time.set(time);
    }

    /// It holds from the next [`Self::begin`].
    pub fn set_step_limit(&self, steps: Option<u64>) {
        self.most_steps.set(steps.unwrap_or(u64::MAX));
    }

    /// Starts time, steps and the interrupt flag afresh, for one call from the host.
    #[inline]
    pub fn begin(&self) {
        self.stopped.set(None);
        self.is_tidying.set(false);
        self.steps_left.set(self.most_steps.get());
        self.steps_until_poll.set(self.take_steps() + 1);
        self.interrupt.clear();
        self.deadline.set(self.most_time.get().and_then(Moment::after));
    }

    /// The steps since [`Self::begin`].
    #[inline]
    pub fn steps_taken(&self) -> u64 {
        // The clock starts one above the limit.
        self.most_steps.get().wrapping_add(1).wrapping_sub(self.step_clock())
    }

    /// Runs clean-up that neither the script's time nor an interrupt bounds, and whose failure is not the script's.
    #[inline]
    pub fn tidy<R>(&self, clean_up: impl FnOnce() -> R) -> R {
        let stopped = self.stopped.take();
        let deadline = self.deadline.take();
        let was_tidying = self.is_tidying.replace(true);
        let result = clean_up();
        self.is_tidying.set(was_tidying);
        self.deadline.set(deadline);
        // The host's own panic, in a drop, is still the host's to know of.
        self.stopped.update(|own| stopped.or(own.filter(|&stop| stop == Stop::HostPanic)));
        result
    }

    #[inline]
    pub fn interrupt(&self) -> &Arc<Interrupt> {
        &self.interrupt
    }

    /// Lets the script go on, if what stopped it is a first Ctrl-C. Tells whether it was.
    pub fn catch_interrupt(&self) -> bool {
        let is_caught = self.stopped.get() == Some(Stop::Interrupted) && self.interrupt.catch();
        if is_caught {
            self.stopped.set(None);
        }
        is_caught
    }

    /// For work that is about to begin.
    #[inline]
    pub fn signal(&self) -> Signal<'_> {
        // A first Ctrl-C keeps work from beginning, but spares what has begun.
        let least = if self.interrupt.has_reached(Level::Requested) { Level::Requested } else { Level::Urgent };
        let heeds = if self.is_tidying.get() { Level::Never } else { least };
        Signal { interrupt: &self.interrupt, heeds, deadline: self.deadline.get() }
    }

    /// Counts one step: a turn of a loop, a call or an item of an iterator.
    #[inline(always)]
    pub fn step(&self) -> Result<()> {
        let left = self.steps_until_poll.get() - 1;
        self.steps_until_poll.set(left);
        if left == 0 { self.count_steps() } else { Ok(()) }
    }

    #[cold]
    fn count_steps(&self) -> Result<()> {
        match self.take_steps() {
            0 => return Err(self.stop(Stop::Steps)),
            steps => self.steps_until_poll.set(steps),
        }
        self.poll()?;
        // Any admission fails if what was charged on trust has passed the limit.
        if self.has_trusted.take() { self.admit(1) } else { Ok(()) }
    }

    /// Takes the next batch from the steps that are left, and gives its size.
    #[inline]
    fn take_steps(&self) -> u32 {
        let interval = if self.slow_values.get() == 0 { POLL_INTERVAL } else { POLL_INTERVAL_WHEN_SLOW };
        let steps = self.steps_left.get().min(interval);
        self.steps_left.update(|left| left - steps);
        steps as u32
    }

    /// For native code, which counts steps in place: it subtracts 1 from any count above 1, and else calls
    /// [`Self::renew_steps`] first.
    #[inline]
    pub fn step_counter(&self) -> &Cell<u32> {
        &self.steps_until_poll
    }

    /// Polls and adds a batch to the counter, unless the next [`Self::step`] would fail.
    pub fn renew_steps(&self) {
        if self.steps_left.get() > 0 && self.poll().is_ok() && (!self.has_trusted.get() || self.admit(1).is_ok()) {
            self.has_trusted.set(false);
            self.steps_until_poll.set(1 + self.take_steps());
        }
    }

    /// It falls by one with each step, and may wrap.
    pub fn step_clock(&self) -> u64 {
        self.steps_left.get().wrapping_add(self.steps_until_poll.get().into())
    }

    /// Polls more often, from the next step until [`Self::remove_slow_value`].
    pub fn add_slow_value(&self) {
        self.slow_values.update(|count| count + 1);
        self.poll_at_next_step();
    }

    fn poll_at_next_step(&self) {
        // The rest of the running batch goes back, so that the count of steps stays exact.
        let untaken = self.steps_until_poll.replace(1).saturating_sub(1);
        self.steps_left.update(|left| left.saturating_add(untaken.into()));
    }

    #[inline]
    pub fn remove_slow_value(&self) {
        self.slow_values.update(|count| count - 1);
    }

    /// Fails if a limit has been reached, without looking at the clock.
    #[inline]
    pub fn verdict(&self) -> Result<()> {
        self.stopped.get().map_or(Ok(()), |reason| Err(reason.into()))
    }

    /// Fails if the script should stop. For use between pieces of work that are not small.
    #[inline]
    pub fn poll(&self) -> Result<()> {
        self.reason_to_stop().map_or(Ok(()), |reason| Err(self.stop(reason)))
    }

    #[inline]
    fn reason_to_stop(&self) -> Option<Stop> {
        self.stopped.get().or_else(|| self.signal().stop())
    }

    /// Makes a system call that may block, and again whenever a signal cuts it short. If the script should stop
    /// instead, the error holds the [`Stop`].
    pub fn wait_for<T>(&self, mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
        self.interrupt.while_waiting(|| {
            loop {
                if let Some(reason) = self.reason_to_stop() {
                    self.stop(reason);
                    return Err(io::Error::other(reason));
                }
                match call() {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    result => return result,
                }
            }
        })
    }

    /// Ends the script. The first reason wins.
    #[cold]
    pub fn stop(&self, reason: Stop) -> Fault {
        let reason = self.stopped.get().unwrap_or(reason);
        self.stopped.set(Some(reason));
        self.poll_at_next_step();
        reason.into()
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    fn kind<T>(result: Result<T>) -> Option<Kind> {
        result.err().map(|fault| fault.into_parts().0)
    }

    #[test]
    fn a_reached_limit_stays_until_the_next_call() {
        let budget = Rc::new(Budget::new(Limits { memory: Some(1000), ..Limits::default() }));
        let held = budget.charge(800).unwrap();
        assert_eq!(kind(budget.charge(300)), Some(Kind::Stop(Stop::Memory)));
        drop(held);
        assert_eq!(kind(budget.step()), Some(Kind::Stop(Stop::Memory)));
        budget.begin();
        assert_eq!(kind(budget.step()), None);
        assert_eq!(kind(budget.charge(900)), None);
    }

    #[test]
    fn a_slow_value_hastens_the_polls_and_leaves_the_count() {
        let budget = Budget::new(Limits { steps: Some(1000), ..Limits::default() });
        budget.begin();
        budget.add_slow_value();
        assert_eq!((0..).position(|_| budget.step().is_err()), Some(1000));
        budget.begin();
        budget.interrupt.end();
        assert_eq!((0..).position(|_| budget.step().is_err()), Some(POLL_INTERVAL_WHEN_SLOW as usize));
    }

    #[test]
    fn a_first_ctrl_c_spares_a_running_kernel_and_only_it_can_be_caught() {
        let budget = Budget::new(Limits::default());
        let running = budget.signal();
        assert!(budget.interrupt.press());
        assert_eq!((running.stop(), budget.signal().stop()), (None, Some(Stop::Interrupted)));
        budget.interrupt.urge();
        assert_eq!(running.stop(), Some(Stop::Interrupted));
        assert!(budget.poll().is_err() && budget.catch_interrupt() && budget.poll().is_ok());
        assert!(!budget.interrupt.press());
        assert!(budget.poll().is_err() && !budget.catch_interrupt());
    }

    #[test]
    fn a_cancel_outlasts_calls_and_interrupts_but_spares_clean_up() {
        let budget = Budget::new(Limits::default());
        budget.interrupt.cancel();
        budget.interrupt.end();
        budget.begin();
        assert!(budget.tidy(|| budget.poll().is_ok()));
        let running = budget.signal();
        budget.interrupt.reset();
        assert_eq!(running.stop(), Some(Stop::Interrupted));
        budget.begin();
        assert!(budget.poll().is_ok());
    }

    #[test]
    fn steps_and_time_run_out() {
        let first_stop = |limits| {
            let budget = Budget::new(limits);
            budget.begin();
            (0..10_000).find_map(|_| kind(budget.step()))
        };
        let none = Limits::default();
        assert_eq!(first_stop(none), None);
        assert_eq!(first_stop(Limits { steps: Some(1000), ..none }), Some(Kind::Stop(Stop::Steps)));
        assert_eq!(first_stop(Limits { time: Some(Duration::ZERO), ..none }), Some(Kind::Stop(Stop::Timeout)));
    }
}
