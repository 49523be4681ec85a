//! Decides what an error means: that something is not known, that the script will deal with it, or a finding.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashSet;

use super::paths::dead_end;
use super::trail::Origin;
use super::unknown::{any_within, is_unknown, is_unknown_number, refusal};
use super::{Checker, effort, set_for_now};
use crate::budget::Kind;
use crate::library;
use crate::runtime::{Error, Eval, Result, Site, Value, Vm, types};

const MOST_FINDINGS: usize = 100;

pub struct Finding {
    pub error: Error,
    /// Where the arrays that the failing operation got were made.
    pub origins: Vec<Origin>,
    /// Whether it was found on a way that may never be taken.
    pub is_guess: bool,
}

#[derive(Default)]
pub struct Verdicts {
    found: RefCell<Vec<Found>>,
    /// For each `try` and `with` that is running, the classes that it catches, or `None` if it may catch any.
    pub handlers: RefCell<Vec<Option<Value>>>,
    /// The user's `raise` and `assert` statements.
    deliberate: RefCell<HashSet<(usize, u32, u32)>>,
    /// Whether native code has called the running code. It may take an exception for an answer.
    pub is_called_back: Cell<bool>,
    pub is_muted: Cell<bool>,
}

struct Found {
    finding: Finding,
    /// Where it was found, if that was on a way that may never be taken.
    guessed_at: Option<Rc<Point>>,
}

fn key(site: &Site) -> (usize, u32, u32) {
    (Arc::as_ptr(&site.routine.source).addr(), site.span.start, site.span.end)
}

fn culprit(error: &Error) -> Option<&Site> {
    error.trace().iter().find(|site| !site.routine.is_library)
}

impl Verdicts {
    pub fn mark_deliberate(&self, site: &Site) {
        if !site.routine.is_library {
            self.deliberate.borrow_mut().insert(key(site));
        }
    }

    fn is_deliberate(&self, error: &Error) -> bool {
        error.trace().first().is_some_and(|site| self.deliberate.borrow().contains(&key(site)))
    }

    /// Whether the error is part of the script's own course, so that it must go on as it would in a run.
    fn belongs_to_script(&self, vm: &Vm, error: &Error) -> bool {
        let Some(class) = error.class() else { return true };
        let is_answer =
            [&types::ATTRIBUTE_ERROR, &types::INDEX_ERROR, &types::STOP_ITERATION].iter().any(|it| error.is(it));
        // A test of a class can run script code, so the list must not stay borrowed.
        let handlers = self.handlers.borrow().clone();
        let may_catch = |handler: &Option<Value>| match handler {
            Some(caught) => class.is_among(vm, caught).unwrap_or(true),
            None => true,
        };
        !error.is(&types::EXCEPTION)
            || self.is_deliberate(error)
            || (is_answer && self.is_called_back.get())
            || handlers.iter().any(may_catch)
    }

    /// Keeps one finding for each place: the first, unless that was a guess and this one is certain.
    fn record(&self, finding: Finding, guessed_at: Option<Rc<Point>>) {
        if self.is_muted.get() {
            return;
        }
        let mut found = self.found.borrow_mut();
        let place = culprit(&finding.error).map(key);
        match found.iter().position(|known| culprit(&known.finding.error).map(key) == place) {
            Some(at) if guessed_at.is_none() && found[at].guessed_at.is_some() => {
                found[at] = Found { finding, guessed_at }
            }
            None if found.len() < MOST_FINDINGS => found.push(Found { finding, guessed_at }),
            _ => {}
        }
    }
}

/// A place where an operation may fail.
pub struct Point {
    pub site: Site,
    /// How many of its runs were not found to fail.
    passes: Cell<u64>,
}

impl Point {
    pub fn new(site: Site) -> Rc<Self> {
        Rc::new(Self { site, passes: Cell::new(0) })
    }

    pub fn count_run(&self, vm: &Vm) -> Eval<()> {
        let checker = Checker::of(vm);
        if !checker.verdicts.is_muted.get() {
            self.passes.update(|passes| passes + 1);
        }
        checker.mention.clear();
        self.lift(vm, checker.effort.spend(1))
    }

    /// For the checker's own work, whose errors are not the script's.
    pub fn lift<T>(&self, vm: &Vm, result: Result<T>) -> Eval<T> {
        result.map_err(|error| vm.raise(if error.stop().is_some() { error } else { refusal() }))
    }

    /// Runs a native operation on `operands`. `None` means that its result is not known.
    pub fn apply<T>(
        self: &Rc<Self>,
        vm: &Vm,
        operands: &[Value],
        operation: impl FnOnce() -> Result<T>,
    ) -> Eval<Option<T>> {
        let checker = Checker::of(vm);
        self.lift(vm, checker.effort.spend(operands.iter().map(effort::cost).sum()))?;
        let doubts = checker.paths.doubts();
        let result = {
            let _called_back = set_for_now(&checker.verdicts.is_called_back, true);
            let _allowance = checker.calls.limit_callbacks(checker);
            // The limits hold for each operation by itself.
            vm.budget.begin();
            operation()
        };
        let Err(error) = result else {
            checker.mention.clear();
            return Ok(result.ok());
        };
        let is_about_types = error.is(&types::TYPE_ERROR) || error.is(&types::ATTRIBUTE_ERROR);
        let is_in_doubt = |value: &Value| is_unknown(value) || (is_about_types && is_unknown_number(value));
        // Native code may also have got an unknown value from a special method.
        let may_have_got_unknown = is_about_types && checker.paths.doubts() != doubts;
        let may_be_given_unknown = || any_within(operands, is_in_doubt) != Some(false);
        let is_from_native_code = error.trace().is_empty();
        let is_excused = is_from_native_code && (may_have_got_unknown || may_be_given_unknown());
        let error = if is_excused && error.stop().is_none() { refusal() } else { error.at(&self.site) };
        self.judge(vm, error, operands).map(|()| None)
    }

    /// Raises the error again, unless the checker can go on from here with an unknown value.
    pub fn judge(self: &Rc<Self>, vm: &Vm, mut error: Error, operands: &[Value]) -> Eval<()> {
        let checker = Checker::of(vm);
        if checker.effort.is_over() {
            return Err(vm.raise(error));
        }
        // The operation reached one of its own limits, which leaves only its result unknown.
        if error.stop().is_some() {
            vm.budget.begin();
            return self.lift(vm, checker.effort.spend(effort::OF_AN_OVERRUN));
        }
        if self.is_for_lack_of_knowledge(vm, &error) {
            checker.paths.doubt(vm);
            return Ok(());
        }
        if self.site.routine.is_library || checker.verdicts.belongs_to_script(vm, &error) {
            return Err(vm.raise(error));
        }
        // An exception or an exit that the checker did not see may have ended a loop before its index got this far.
        let may_be_too_late = error.is(&types::INDEX_ERROR)
            && self.passes.get() > 1
            && (!checker.paths.is_certain() || checker.paths.may_have_exited.get());

        let is_about_a_name = error.is(&types::NAME_ERROR) && !error.is(&types::UNBOUND_LOCAL_ERROR);
        let is_guess =
            checker.paths.is_guessing() || may_be_too_late || (is_about_a_name && checker.names.may_be_missed.get());
        if !is_guess || is_about_a_name || holds_in_any_state(&error, operands) {
            // This run was counted as a pass when it began.
            if !checker.verdicts.is_muted.get() {
                self.passes.update(|passes| passes.saturating_sub(1));
            }
            error = checker.calls.sites().iter().rev().fold(error, Error::at);
            let finding = Finding { error, origins: checker.trail.origins(operands), is_guess };
            checker.verdicts.record(finding, is_guess.then(|| Rc::clone(self)));
        }
        if is_guess && !is_about_a_name { Err(vm.raise(dead_end())) } else { Ok(()) }
    }

    pub fn is_for_lack_of_knowledge(&self, vm: &Vm, error: &Error) -> bool {
        let checker = Checker::of(vm);
        let is_about_the_machine =
            [&types::OS_ERROR, &types::MEMORY_ERROR, &types::RECURSION_ERROR].iter().any(|it| error.is(it));
        let has_unknown_path =
            || library::search_path(vm).is_ok_and(|path| any_within(&[Value::List(path)], is_unknown) != Some(false));
        let is_about_an_unknown = checker.mention.take();
        // Forgetting a container changes its size.
        let is_about_forgetting = error.is_of_kind(Kind::Resized);
        // An exception that the script raised itself is real, whatever its class.
        let is_the_checkers_doing =
            !error.has_object() && (is_about_the_machine || is_about_an_unknown || is_about_forgetting);
        error.is(&types::NOT_KNOWN)
            || is_the_checkers_doing
            || (error.is(&types::NAME_ERROR) && checker.names.are_open.get())
            || (error.is(&types::MODULE_NOT_FOUND_ERROR) && has_unknown_path())
    }
}

/// A condition that the checker could not decide often guards against `None`, an empty list, a zero, an index or a
/// singular matrix. It seldom guards against shapes that do not fit, a call that does not fit its function, or
/// a name that the library lacks.
fn holds_in_any_state(error: &Error, operands: &[Value]) -> bool {
    let has = |test: fn(&Value) -> bool| any_within(operands, test) == Some(true);
    let is_about_arrays = has(|value| matches!(value, Value::Array(array) if array.ndim() > 0))
        && !has(|value| matches!(value, Value::Array(array) if array.size() == 0))
        && !error.is(&types::INDEX_ERROR)
        && !error.is(&types::LIN_ALG_ERROR)
        && (!error.is(&types::TYPE_ERROR) || !operands.iter().any(Value::is_none));
    let is_about_arguments = error.is_of_kind(Kind::Arguments) && !error.has_object();
    let is_about_the_library = matches!(operands, [Value::Module(module), _] if module.is_native);
    is_about_arrays || is_about_arguments || is_about_the_library
}

/// Takes in the error that ended the script's top level. A `raise` or an `assert` that every run meets is a finding.
pub fn conclude(vm: &Vm, error: Error) {
    let checker = Checker::of(vm);
    let is_certain = checker.verdicts.is_deliberate(&error) && !checker.paths.may_have_exited.get();
    if is_certain && error.is(&types::EXCEPTION) {
        checker.verdicts.record(Finding { error, origins: Vec::new(), is_guess: false }, None);
    }
}

/// What was found. A guess counts only if its operation failed each time, or its name is never given a value.
pub fn findings(vm: &Vm) -> Vec<Finding> {
    let checker = Checker::of(vm);
    let is_bound = |error: &Error| {
        let name = culprit(error).map(|site| &site.routine.source.text()[site.span.range()]);
        error.is(&types::NAME_ERROR) && name.is_some_and(|name| checker.names.is_ever_bound(name))
    };
    let stands = |found: &Found| {
        found.guessed_at.as_ref().is_none_or(|point| point.passes.get() == 0 && !is_bound(&found.finding.error))
    };
    checker.verdicts.found.take().into_iter().filter(stands).map(|found| found.finding).collect()
}
