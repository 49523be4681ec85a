//! Requests from other threads to stop a script: a host's, which are final, and Ctrl-C, of which one can be caught.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering::Relaxed};

/// How hard a script is asked to stop.
#[derive(Clone, Copy)]
pub(super) enum Level {
    Quiet,
    /// The script has caught its Ctrl-C, and runs on.
    Caught,
    /// Ctrl-C. A kernel that has begun may finish, so that no array is left half updated.
    Requested,
    /// The same Ctrl-C, which now stops kernels too.
    Urgent,
    Final,
    /// As [`Self::Final`], and it lasts from one call to the next.
    Cancelled,
    /// No request reaches it.
    Never,
}

#[derive(Debug, Default)]
pub struct Interrupt {
    level: AtomicU8,
    /// How many blocks around the running code must not be skipped by an exit of the process.
    guards: AtomicUsize,
    is_waiting: AtomicBool,
}

impl Interrupt {
    /// Stops the script, whatever it catches.
    pub fn end(&self) {
        self.level.fetch_max(Level::Final as u8, Relaxed);
    }

    /// Stops the script, and every later one until [`Self::reset`].
    pub fn cancel(&self) {
        self.level.store(Level::Cancelled as u8, Relaxed);
    }

    /// A call that is running still ends, since one of its workers may have left its task undone.
    pub fn reset(&self) {
        self.advance(Level::Cancelled, Level::Final);
    }

    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.has_reached(Level::Cancelled)
    }

    #[inline]
    pub(super) fn clear(&self) {
        let needs_clearing = |level: u8| level != Level::Quiet as u8 && level != Level::Cancelled as u8;
        // It fails where there is nothing to change.
        let _ = self.level.try_update(Relaxed, Relaxed, |level| needs_clearing(level).then_some(Level::Quiet as u8));
        self.guards.store(0, Relaxed);
    }

    #[inline]
    pub(super) fn has_reached(&self, level: Level) -> bool {
        self.level.load(Relaxed) >= level as u8
    }

    /// Whether the level was `from`, and so has changed.
    fn advance(&self, from: Level, to: Level) -> bool {
        self.level.compare_exchange(from as u8, to as u8, Relaxed, Relaxed).is_ok()
    }

    /// Takes back the request, if it is one that the script may catch.
    pub(super) fn catch(&self) -> bool {
        self.advance(Level::Requested, Level::Caught) || self.advance(Level::Urgent, Level::Caught)
    }

    #[inline]
    pub fn was_caught(&self) -> bool {
        self.level.load(Relaxed) == Level::Caught as u8
    }

    /// Runs `work`, which has a handler or must be finished. A first Ctrl-C waits for it however long it takes.
    #[inline(always)]
    pub fn guard<R>(&self, work: impl FnOnce() -> R) -> R {
        // Only the engine's thread writes the count.
        let around = self.guards.load(Relaxed);
        self.guards.store(around + 1, Relaxed);
        let result = work();
        self.guards.store(around, Relaxed);
        result
    }

    /// Runs `work`, which may block in the system, and which polls whenever a signal wakes it.
    pub fn while_waiting<R>(&self, work: impl FnOnce() -> R) -> R {
        self.is_waiting.store(true, Relaxed);
        let result = work();
        self.is_waiting.store(false, Relaxed);
        result
    }

    /// Ctrl-C. Tells whether it is the first, which the script may catch.
    pub fn press(&self) -> bool {
        let is_first = self.advance(Level::Quiet, Level::Requested);
        if !is_first {
            self.end();
        }
        is_first
    }

    /// Lets a first Ctrl-C stop a kernel half-way, if the script has not caught it yet.
    pub fn urge(&self) {
        self.advance(Level::Requested, Level::Urgent);
    }

    /// Whether the script has yet to catch or obey a request.
    #[inline]
    pub fn is_pending(&self) -> bool {
        self.has_reached(Level::Requested)
    }

    /// Whether the script may need a signal to notice a request.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting.load(Relaxed)
    }

    pub fn is_guarded(&self) -> bool {
        self.guards.load(Relaxed) > 0
    }
}
