//! Runs hot loops and functions as native code, with the tree's results, errors and steps.
//!
//! | stage | in | what it does |
//! | --- | --- | --- |
//! | plan | `lower/`, `plan.rs` | takes a region apart into single operations, each with the tree's node for it |
//! | trial | `trial/`, `profile.rs` | runs those nodes one by one, and notes the types that they meet |
//! | decision | `kernel.rs`, `worth.rs` | compiles once that is likely to repay its cost |
//! | code | `emit/` | has Cranelift compile what the trial ran, for those types |
//! | run | `native/` | enters the code, serves its calls, and puts its values back in their registers when it leaves |
//!
//! Native code never raises an error or makes a large integer. Where a check fails it leaves for the trial, which
//! goes on from the same operation and so also learns what the next version must cover.

mod cursor;
mod emit;
mod explain;
mod kernel;
mod liveness;
mod lower;
mod native;
mod plan;
mod profile;
mod trial;
mod types;
mod worth;

use std::cell::{Cell, OnceCell};

pub use explain::{Detail, Note};

use crate::budget::Luxury;
use crate::eval::Accelerator;
use crate::platform::code::MachineCode;
use crate::runtime::Vm;

/// When a region is compiled.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Eagerness {
    #[default]
    WhenItPays,
    /// After its first turn, for tests.
    AtOnce,
}

/// Why a region stays on the tree.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Refusal {
    Yields,
    InClassBody,
    TooLarge,
    TooIntricate,
    LeavesTooOften,
    NoMemory,
    NoExecutableMemory,
    Unsupported,
    MostlyLibrary,
    MostlyInnerLoops,
    TooShort,
    TooFewTurns,
    Unstable,
}

/// What all the kernels of an engine share.
#[derive(Default)]
struct Jit {
    eagerness: Cell<Eagerness>,
    /// It is made when a region is first compiled.
    backend: OnceCell<Result<emit::Backend, Refusal>>,
    registers: native::Stack,
    scratch: native::Scratch,
    log: explain::Log,
}

/// Applies to all that `vm` compiles from now on.
pub fn install(vm: &Vm, eagerness: Eagerness) {
    static WHEN_IT_PAYS: Accelerator = Accelerator { first_wait: worth::FIRST_WAIT, run: kernel::offer };
    static AT_ONCE: Accelerator = Accelerator { first_wait: 1, run: kernel::offer };
    vm.state::<Jit>().eagerness.set(eagerness);
    if eagerness == Eagerness::AtOnce { &AT_ONCE } else { &WHEN_IT_PAYS }.install(vm);
}

/// Keeps a note on each hot region from now on.
pub fn explain(vm: &Vm, detail: Detail) {
    vm.state::<Jit>().log.detail.set(Some(detail));
}

/// The latest note on each region, of those made since the last call.
pub fn take_notes(vm: &Vm) -> Vec<Note> {
    vm.state::<Jit>().log.take()
}

impl Jit {
    /// Fails if nothing can be compiled in this engine.
    fn check(&self) -> Result<(), Refusal> {
        match self.backend.get() {
            _ if !MachineCode::IS_SUPPORTED => Err(Refusal::Unsupported),
            Some(&Err(refusal)) => Err(refusal),
            _ => Ok(()),
        }
    }
}

fn charge_if_ample(vm: &Vm, bytes: usize) -> Result<Luxury, Refusal> {
    vm.budget.charge_if_ample(bytes).ok_or(Refusal::NoMemory)
}
