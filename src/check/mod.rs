//! `arr check`: runs a script on what can be known without its data, in a `Vm` of its own.
//!
//! The evaluator, the operators and the library are the real ones. A value is *known*, an array or a number
//! of which only the dtype and the *shape* are known, or *unknown*. The nodes in [`nodes`] turn an operation
//! that needs more than is known into an unknown result, and follow both ways of a branch that they cannot decide.
//!
//! Invariants:
//! - Not knowing is never reported.
//! - A value that the checker loses sight of is [forgotten](forget), with all that could be changed through it.
//! - No array with more than [`MOST_ELEMENTS`] has elements, and nothing outside the `Vm` changes.

mod effort;
mod forget;
mod host;
mod join;
mod namespaces;
mod nodes;
mod outside;
mod paths;
mod random;
mod settings;
mod snapshot;
mod trail;
mod transforms;
mod unknown;
mod unseen;
mod verdict;

use std::sync::Arc;

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::time::Duration;

pub use outside::with_stand_ins;
#[cfg(feature = "cli")]
pub use trail::Inferred;
pub use trail::{Assignment, Origin};
pub use verdict::Finding;

use crate::budget::Limits;
use crate::eval::{self, Unit};
use crate::runtime::{Function, Hooks, Module, Result, Vm};
use crate::syntax::ast::Program;

const MOST_ELEMENTS: usize = 1 << 16;
/// These hold for each single operation. One that reaches a limit has an unknown result.
const LIMITS: Limits = Limits { memory: Some(128 << 20), time: Some(Duration::from_millis(500)), steps: Some(200_000) };

/// The state of one check.
#[derive(Default)]
struct Checker {
    effort: effort::Effort,
    paths: paths::Paths,
    calls: nodes::Calls,
    names: nodes::Names,
    compiled: nodes::Compiled,
    verdicts: verdict::Verdicts,
    generators: random::Generators,
    lost: forget::Lost,
    mention: unknown::Mention,
    namespaces: namespaces::Namespaces,
    settings: settings::Settings,
    unseen: unseen::Unseen,
    trail: trail::Trail,
    /// The script's module and those that it has imported, apart from the library's.
    modules: RefCell<Vec<Rc<Module>>>,
}

impl Checker {
    fn of(vm: &Vm) -> &Self {
        vm.state()
    }

    /// Whether the running statement is at the top level, and is certain to run just once.
    fn is_outermost(&self) -> bool {
        self.calls.is_idle()
            && !self.effort.is_in_loop()
            && self.paths.depth() == 0
            && self.paths.attempts.borrow().is_empty()
    }

    fn is_users(&self, function: &Function) -> bool {
        self.modules.borrow().iter().any(|module| module.name == function.code.module)
    }
}

#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "a host gets only the findings"))]
pub struct Report {
    /// In the order in which they were met.
    pub findings: Vec<Finding>,
    pub assignments: Vec<Assignment>,
    /// Whether it stopped before the script's end, for want of effort.
    pub is_cut_short: bool,
}

/// A `Vm` for one check. `hooks` come from [`with_stand_ins`]. It can read what `host` can, for imports.
pub fn new_vm(host: &Vm, hooks: &'static Hooks) -> Vm {
    let mut vm = Vm::new(hooks, LIMITS, Some(1));
    vm.files = host.files.read_only();
    vm.gpu.access = crate::runtime::GpuAccess::Pretended;
    vm.streams.output.replace(Box::new(io::sink()));
    vm.streams.error.replace(Box::new(io::sink()));
    vm.context.most_elements.set(MOST_ELEMENTS);
    nodes::INSTRUMENT.install(&vm);
    vm
}

/// Checks `program` in `vm`, which is from [`new_vm`], as if `host` were to run it. Fails if the host's own
/// timeout or interrupt ends the check.
pub fn run(vm: &Vm, host: &Vm, program: &Arc<Program>) -> Result<Report> {
    let checker = Checker::of(vm);
    checker.effort.start(Rc::clone(&host.budget));
    host::imitate(vm, host)?;
    let unit = Unit::new(vm.main_module()?, eval::dialect_of_file(program));
    if let Err(error) = eval::run(vm, program, unit) {
        verdict::conclude(vm, error);
    }
    let is_cut_short = !checker.effort.renew();
    // Running out of effort only ends the search for more.
    let _ = unseen::check_uncalled(vm);
    vm.begin();
    host.budget.verdict()?;
    Ok(Report { findings: verdict::findings(vm), assignments: checker.trail.assignments(), is_cut_short })
}

/// Takes back a change to the checker's state when it is dropped, however the code in between ends.
struct Undo<F: FnMut()>(F);

impl<F: FnMut()> Drop for Undo<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// Gives `cell` a value until the result is dropped.
fn set_for_now<T: Copy>(cell: &std::cell::Cell<T>, value: T) -> Undo<impl FnMut()> {
    let before = cell.replace(value);
    Undo(move || cell.set(before))
}

/// Keeps `item` on top of `stack` until the result is dropped.
fn push_for_now<T>(stack: &RefCell<Vec<T>>, item: T) -> Undo<impl FnMut()> {
    stack.borrow_mut().push(item);
    Undo(|| drop(stack.borrow_mut().pop()))
}
