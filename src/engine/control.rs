//! What a host does about an engine's resources: limits, interrupts, usage and trimming.

use std::sync::Arc;
use std::time::Duration;

use super::{Engine, handle};
use crate::budget::Interrupt;

/// Stops an engine's calls from any thread. A script cannot catch that. See [`Engine::interrupt_handle`].
///
/// ```
/// use arrlang::{Engine, ErrorKind};
///
/// let mut engine = Engine::new();
/// let handle = engine.interrupt_handle();
/// std::thread::spawn(move || handle.cancel());
/// assert_eq!(engine.eval::<()>("while True: pass").unwrap_err().kind(), ErrorKind::Interrupted);
/// ```
#[derive(Clone, Debug)]
pub struct InterruptHandle(Arc<Interrupt>);

impl InterruptHandle {
    /// Makes the call that is running end with [`Interrupted`](crate::ErrorKind::Interrupted). Later calls are not
    /// affected, so if none is running, this does nothing.
    pub fn interrupt(&self) {
        self.0.end();
    }

    /// As [`interrupt`](Self::interrupt), and every later call fails at once in the same way, until
    /// [`reset`](Self::reset). So it holds whether or not the call that it is meant for has begun.
    pub fn cancel(&self) {
        self.0.cancel();
    }

    /// Lets calls run again after [`cancel`](Self::cancel). One that was running then still ends.
    pub fn reset(&self) {
        self.0.reset();
    }
}

/// What an engine has used. See [`Engine::usage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The bytes that count against the memory limit now, with what [`Engine::trim`] would free.
    pub memory: usize,
    /// The most that `memory` has been in the engine's life.
    pub peak_memory: usize,
    /// The steps of the last `eval`, `run`, `call` or `reload`, or one of their kin, whether or not it failed.
    pub steps: u64,
}

impl Engine {
    /// A handle with which any thread can stop this engine's calls.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        InterruptHandle(Arc::clone(self.vm.budget.interrupt()))
    }

    /// Changes or lifts the [`timeout`](crate::EngineBuilder::timeout) of later calls.
    pub fn set_timeout(&mut self, time: Option<Duration>) {
        self.vm.budget.set_time_limit(time);
    }

    /// Changes or lifts the [`max_steps`](crate::EngineBuilder::max_steps) of later calls.
    pub fn set_max_steps(&mut self, steps: Option<u64>) {
        self.vm.budget.set_step_limit(steps);
    }

    /// Changes or lifts [`max_memory`](crate::EngineBuilder::max_memory). What scripts hold stays, even if it is more.
    pub fn set_max_memory(&mut self, bytes: Option<usize>) {
        self.vm.budget.set_memory_limit(bytes);
    }

    /// The memory that the engine holds, and the steps of its last call. It takes no time.
    ///
    /// ```
    /// let mut engine = arrlang::Engine::new();
    /// engine.eval::<()>("ones(10**6).sum()")?;
    /// engine.trim();
    /// let usage = engine.usage();
    /// assert!(usage.memory < 100_000 && usage.peak_memory > 8_000_000);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn usage(&self) -> Usage {
        let budget = &self.vm.budget;
        Usage { memory: budget.charged(), peak_memory: budget.peak(), steps: self.last_steps.get() }
    }

    /// Frees what no script can reach: cycles, the values of dropped [`Handle`](crate::Handle)s, deleted names and spare
    /// buffers. Its time grows with the number of containers that scripts hold, and no limit ends it.
    pub fn trim(&mut self) {
        self.maintain(|vm| {
            handle::release_dropped(vm);
            // A host's object in a cycle may have held handles.
            while vm.budget.collect_cycles().is_ok() && handle::release_dropped(vm) {}
            handle::shrink(vm);
            vm.main_module()?.forget_unused_names();
            vm.forget_unused_names();
            vm.budget.free_caches();
            Ok(())
        });
        self.vm.budget.plan_review(0);
    }
}
