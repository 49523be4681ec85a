//! The user's code whose runs the checker does not see: it calls functions on unknown arguments, and runs iterators on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::forget::forget;
use super::join::join_into;
use super::nodes::repeat_unknown_times;
use super::paths::{Arm, Ways};
use super::snapshot::Snapshot;
use super::unknown::{Unknown, is_known_iterator};
use super::verdict::Point;
use super::{Checker, Undo, set_for_now};
use crate::eval::Generator;
use crate::runtime::{Eval, Flow, Frame, Function, Result, Site, Value, Variable, Vm, types};

/// How far an iterator that has escaped is run for its effects.
const MOST_ITEMS: usize = 4096;

#[derive(Default)]
pub struct Unseen {
    /// Every iterator that may have been advanced out of sight, by address.
    iterators: RefCell<HashMap<usize, Value>>,
    /// Those of them that have yet to be run on.
    waiting_iterators: RefCell<Vec<Value>>,
    /// The functions that unknown code has got hold of in the current statement, by address. Each is run once for it.
    escaped: RefCell<HashMap<usize, Rc<Function>>>,
    /// Those that escaped at any time and were seen to change something.
    with_effects: RefCell<Vec<Rc<Function>>>,
    /// Those whose effects have yet to be taken into account.
    waiting: RefCell<Vec<Rc<Function>>>,
    /// The first function that each `def` made.
    defined: RefCell<Vec<(Rc<Function>, Site)>>,
    /// The code, by address, whose first call was only for its effects.
    unchecked: RefCell<HashSet<usize>>,
    /// Whether unknown code can run some of the user's that the checker never sees, which may change any variable.
    pub has_hidden_code: Cell<bool>,
}

impl Unseen {
    /// Does nothing to a value that is neither an iterator nor one of the user's functions.
    pub fn escape(&self, checker: &Checker, value: &Value) {
        if let Some(address) = value.address().filter(|_| is_known_iterator(value))
            && self.iterators.borrow_mut().insert(address, value.clone()).is_none()
        {
            checker.lost.add(value);
            self.waiting_iterators.borrow_mut().push(value.clone());
        }
        if let Value::Function(function) = value
            && checker.is_users(function)
            && self.escaped.borrow_mut().insert(Rc::as_ptr(function).addr(), Rc::clone(function)).is_none()
        {
            self.waiting.borrow_mut().push(Rc::clone(function));
        }
    }

    pub fn has_iterator(&self, value: &Value) -> bool {
        value.address().is_some_and(|address| self.iterators.borrow().contains_key(&address))
    }

    /// For a call of an unknown function, which may be one that escaped earlier.
    pub fn may_be_called_again(&self, vm: &Vm) -> Result<()> {
        if !Checker::of(vm).verdicts.is_muted.get() {
            let mut waiting = self.waiting.borrow_mut();
            let with_effects = self.with_effects.borrow();
            waiting.retain(|function| !with_effects.iter().any(|other| Rc::ptr_eq(other, function)));
            waiting.extend_from_slice(&with_effects);
        }
        if self.has_hidden_code.get() { forget_globals(vm) } else { Ok(()) }
    }

    pub fn define(&self, function: Rc<Function>, site: Site) {
        self.defined.borrow_mut().push((function, site));
    }
}

/// A function is compiled on its first call.
fn has_been_called(function: &Function) -> bool {
    function.code.body.get().is_some()
}

/// Forgets what the functions and iterators that have escaped may change, by running them any number of times.
pub fn allow_for_escapes(frame: &mut Frame, point: &Rc<Point>) -> Eval<()> {
    let vm = frame.vm;
    let checker = Checker::of(frame.vm);
    if checker.unseen.waiting.borrow().is_empty() && checker.unseen.waiting_iterators.borrow().is_empty() {
        return Ok(());
    }
    // What is assigned after this may be changed by the next escape. Until then, each function runs only once, which
    // ends recursion.
    let is_outermost = !checker.verdicts.is_muted.get();
    let _afresh = is_outermost.then(|| Undo(|| checker.unseen.escaped.borrow_mut().clear()));
    let _muted = set_for_now(&checker.verdicts.is_muted, true);
    let _made_up = checker.calls.start_afresh();
    let _exits = checker.paths.confine();
    for iterator in checker.unseen.waiting_iterators.take() {
        run_on(frame, point, &iterator)?;
    }
    for function in checker.unseen.waiting.take() {
        if !has_been_called(&function) {
            checker.unseen.unchecked.borrow_mut().insert(Rc::as_ptr(&function.code).addr());
        }
        // The call that is made up does not use the defaults, which a real one may change.
        point.lift(vm, forget(vm, &function.defaults))?;
        let mut slots = [Value::Function(Rc::clone(&function))];
        let mut frame = Frame::new(vm, &mut slots);
        let before = point.lift(vm, Snapshot::take(&frame, None))?;
        let outcome = repeat_unknown_times(&mut frame, point, &|_| call(vm, &function));
        outcome.map(drop).or_else(|raised| point.judge(vm, vm.catch(raised), &[]))?;
        let is_noted = checker.unseen.with_effects.borrow().iter().any(|other| Rc::ptr_eq(other, &function));
        if !is_noted && point.lift(vm, join_into(&mut frame, &before))? {
            checker.unseen.with_effects.borrow_mut().push(function);
        }
    }
    Ok(())
}

/// Keeps only what is true both now and once the iterator has given its items.
fn run_on(frame: &mut Frame, point: &Rc<Point>, iterator: &Value) -> Eval<()> {
    let vm = frame.vm;
    let before = point.lift(frame.vm, Snapshot::guarded(frame, None))?;
    let _fork = Checker::of(vm).paths.fork(true);
    let take_items = || {
        let mut iter = vm.iterate(iterator)?;
        std::iter::from_fn(|| iter.next(vm).transpose()).take(MOST_ITEMS).try_for_each(|item| forget(vm, &[item?]))
    };
    if let Err(raised) = point.apply(vm, &[], take_items) {
        drop(vm.catch(raised));
    }
    point.lift(vm, join_into(frame, &before)).map(drop)
}

/// For a top-level statement that took too much work. The rest of it may have changed anything.
pub fn give_up_statement(vm: &Vm) -> Result<()> {
    let checker = Checker::of(vm);
    checker.unseen.escaped.take();
    checker.unseen.waiting.take();
    checker.unseen.waiting_iterators.take();
    checker.generators.disturb_all();
    checker.names.may_be_missed.set(true);
    checker.paths.may_have_exited.set(true);
    for (_, variable) in checker.modules.borrow().iter().flat_map(|module| module.cells()) {
        match variable.get() {
            Value::Class(_) => variable.set(Unknown::Any.value(vm)?),
            Value::Function(function) if checker.is_users(&function) && !function.captures.is_empty() => {
                variable.set(Unknown::Any.value(vm)?)
            }
            _ => forget_data(vm, &variable)?,
        }
    }
    Ok(())
}

/// Checks each function that nothing has called. It may be called at any time, so no variable is known.
pub fn check_uncalled(vm: &Vm) -> Result<()> {
    let checker = Checker::of(vm);
    forget_globals(vm)?;
    for number in 0.. {
        let Some((function, site)) = checker.unseen.defined.borrow().get(number).cloned() else { break };
        let ran_only_for_effects = checker.unseen.unchecked.borrow().contains(&Rc::as_ptr(&function.code).addr());
        if has_been_called(&function) && !ran_only_for_effects {
            continue;
        }
        function.captures.iter().try_for_each(|(_, variable)| forget_data(vm, variable))?;
        let _exits = checker.paths.confine();
        let mut frame = Frame::new(vm, &mut []);
        let _made_up = checker.calls.start_afresh();
        vm.begin();
        // The call is one way of two, since it may never be made.
        let called: Arm = &|_| call(vm, &function);
        let not_called: Arm = &|_| Ok(Flow::Next);
        if let Err(raised) = Ways::new(vm, &site).follow(&mut frame, &[called, not_called]) {
            drop(vm.catch(raised));
        }
        if !checker.effort.renew() {
            break;
        }
    }
    Ok(())
}

/// For the user's code that may run at any time.
fn forget_globals(vm: &Vm) -> Result<()> {
    let modules = Checker::of(vm).modules.borrow();
    modules.iter().flat_map(|module| module.cells()).try_for_each(|(_, variable)| forget_data(vm, &variable))
}

fn forget_data(vm: &Vm, variable: &Variable) -> Result<()> {
    let value = variable.get();
    let is_code = matches!(
        value,
        Value::Function(_) | Value::Class(_) | Value::Module(_) | Value::Builtin(_) | Value::Ufunc(_) | Value::Type(_)
    );
    if !is_code && !value.is_unbound() {
        variable.set(Unknown::part_of(vm, &value)?);
    }
    Ok(())
}

/// Runs the body with every parameter unknown, `*args` and `**kwargs` too.
fn call(vm: &Vm, function: &Function) -> Eval<Flow> {
    let run = || {
        let mut slots = vec![Value::Unbound; function.code.slot_count];
        slots[..function.code.parameters.slot_count()].fill(Unknown::Any.value(vm)?);
        let result = function.run(vm, &mut slots).map_err(|raised| vm.catch(raised))?;
        if result.downcast::<Generator>().is_none() {
            return Ok(());
        }
        let _callbacks = Checker::of(vm).calls.limit_callbacks(Checker::of(vm));
        vm.for_each(&result, |_| Ok(()))
    };
    match run() {
        Err(error) if !error.is(&types::NOT_KNOWN) => Err(vm.raise(error)),
        _ => Ok(Flow::Next),
    }
}
