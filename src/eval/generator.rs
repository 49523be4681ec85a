//! Generators. `yield` is a statement, so only the statements around it need to be able to resume.

use std::cell::RefCell;
use std::rc::Rc;

use super::exception::to_exception;
use super::target::assign_all;
use super::{Compiler, Locate, Unit, node};
use crate::budget::{Charge, Holder, Tracer, bail, fault};
use crate::ops;
use crate::runtime::{
    Error, Eval, Flow, Fold, Frame, Module, Native, Node, Result, Resume, Suspension, Value, Vm, types,
};
use crate::syntax::Span;
use crate::syntax::ast::Expr;
use crate::syntax::operator::BinaryOp;

pub struct Generator {
    /// `None` once it has finished.
    state: RefCell<Option<State>>,
    /// Then it has no `try`, and no script can go on with it after the built-in that it was made for.
    is_folded: bool,
}

struct State {
    body: Rc<Node<Flow>>,
    /// Where its globals are.
    module: Rc<Module>,
    slots: Box<[Value]>,
    suspension: Suspension,
    _charge: Charge,
}

/// How far a resumed generator got.
pub enum Outcome {
    Yielded(Value),
    Returned(Value),
}

impl State {
    /// How far the body got, and what it yielded or returned.
    #[inline(always)]
    fn run(&mut self, vm: &Vm, sent: Value) -> (Eval<Flow>, Value) {
        let mut frame = Frame { vm, slots: &mut self.slots, result: sent, suspension: Some(&mut self.suspension) };
        let flow = vm.nested(
            #[inline(always)]
            || (self.body)(&mut frame),
        );
        (flow, frame.result)
    }
}

/// Ends a generator whose body has ended, and gives what it returned.
#[inline(never)]
fn finish(vm: &Vm, state: &mut Option<State>, flow: Eval<Flow>, result: Value) -> Result<Value> {
    *state = None;
    match flow.map_err(|raised| vm.catch(raised)) {
        Ok(flow) => Ok(if flow == Flow::Return { result } else { Value::None }),
        // As in Python: it would otherwise pass for the end of the items.
        Err(error) if error.is(&types::STOP_ITERATION) => bail!(Runtime, "generator raised StopIteration"),
        Err(error) => Err(error),
    }
}

#[cold]
fn already_running() -> Error {
    fault!(Value, "this generator is already running").into()
}

impl Generator {
    /// Moves a frame that has not started to the heap.
    pub(super) fn start(frame: &mut Frame, body: &Rc<Node<Flow>>, unit: &Unit, is_folded: bool) -> Result<Value> {
        let slots: Box<[Value]> = frame.slots.iter_mut().map(|slot| std::mem::replace(slot, Value::Unbound)).collect();
        let charge = frame.vm.budget.charge(size_of_val(&*slots))?;
        let state = State {
            body: Rc::clone(body),
            module: unit.module()?,
            slots,
            suspension: Suspension::default(),
            _charge: charge,
        };
        frame.vm.object(&types::GENERATOR, Self { state: RefCell::new(Some(state)), is_folded })
    }

    /// Folds the rest of the items into `total` in one run, if `iterable` is a generator expression that was made for that.
    pub fn fold(vm: &Vm, iterable: &Value, fold: Fold, total: &Value) -> Option<Result<Value>> {
        let generator = iterable.downcast::<Self>().filter(|generator| generator.is_folded)?;
        let mut guard = generator.state.try_borrow_mut().ok()?;
        let state = guard.as_mut()?;
        if let Err(stop) = vm.budget.step() {
            return Some(Err(stop.into()));
        }
        state.suspension.folding = Some((fold, total.copy()));
        let (flow, result) = state.run(vm, Value::None);
        let (_, total) = state.suspension.folding.take()?;
        Some(finish(vm, &mut guard, flow, result).map(|_| total))
    }

    /// Runs to the next `yield`. The paused one gets the value, or raises the error.
    pub fn resume(&self, vm: &Vm, sent: Result<Value>) -> Result<Outcome> {
        let mut guard = self.state.try_borrow_mut().map_err(|_| already_running())?;
        let Some(state) = guard.as_mut() else { return sent.map(|_| Outcome::Returned(Value::None)) };
        let has_started = state.suspension.is_paused;
        let result = match sent {
            Ok(value) if !has_started && !value.is_none() => {
                bail!(Type, "a generator that has not started can only be sent None")
            }
            Ok(value) => value,
            Err(error) if has_started => {
                state.suspension.thrown = Some(error);
                Value::None
            }
            Err(error) => {
                *guard = None;
                return Err(error);
            }
        };
        let (flow, result) = state.run(vm, result);
        if let Ok(Flow::Yield) = flow {
            return Ok(Outcome::Yielded(result));
        }
        finish(vm, &mut guard, flow, result).map(Outcome::Returned)
    }

    /// Raises an exception, or an instance of a class, at the paused `yield`.
    pub fn throw(&self, vm: &Vm, exception: &Value) -> Result<Outcome> {
        self.resume(vm, Err(Error::thrown(to_exception(vm, exception)?)))
    }
}

impl Native for Generator {
    fn trace(&self, tracer: &mut Tracer) {
        if let Ok(Some(state)) = self.state.try_borrow().as_deref() {
            state.module.trace(tracer);
            state.slots.trace(tracer);
            state.suspension.stack.trace(tracer);
        }
    }

    fn sever(&self) {
        drop(self.state.take());
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &Vm) -> Result<Option<Value>> {
        let mut guard = self.state.try_borrow_mut().map_err(|_| already_running())?;
        let Some(state) = guard.as_mut() else { return Ok(None) };
        match state.run(vm, Value::None) {
            (Ok(Flow::Yield), item) => Ok(Some(item)),
            (flow, result) => finish(vm, &mut guard, flow, result).map(|_| None),
        }
    }
}

/// Passes what a generator received on to the iterator of its `yield from`.
fn delegate(vm: &Vm, iterator: &Value, sent: Result<Value>) -> Result<Outcome> {
    let closing = match &sent {
        Err(error) if error.is(&types::GENERATOR_EXIT) => Some(error.clone()),
        _ => None,
    };
    let outcome = match iterator.downcast::<Generator>() {
        Some(generator) => generator.resume(vm, sent)?,
        None if sent?.is_none() => {
            vm.iterator(iterator)?.next(vm)?.map_or(Outcome::Returned(Value::None), Outcome::Yielded)
        }
        None => bail!(Attribute, "'{}' object has no attribute 'send'", iterator.type_name()),
    };
    // A generator that is being closed is closed, whatever the inner one made of it.
    match closing {
        Some(error) => Err(error),
        None => Ok(outcome),
    }
}

/// The steps of taking a generator's next item, and of resuming it.
pub const STEPS_OF_AN_ITEM: usize = 2;

/// Folds `item` into the total, or else pauses. The folding is the built-in's work, so an error gets no place here.
#[inline(always)]
fn hand_out(frame: &mut Frame, item: Value) -> Eval<Flow> {
    let vm = frame.vm;
    let Some((fold, total)) = frame.suspension.as_mut().and_then(|suspension| suspension.folding.as_mut()) else {
        return pause(frame, item);
    };
    let mut take = |item: &Value| {
        match *fold {
            Fold::Sum => total.set(ops::binary(vm, BinaryOp::Add, total, item)?),
            Fold::Find(wanted) if ops::truth(vm, item)? == wanted => {
                total.set(Value::True);
                return Ok(Flow::Return);
            }
            Fold::Best(op) if ops::holds(vm, op, item, total)? => total.set(item.copy()),
            Fold::Find(_) | Fold::Best(_) => {}
        }
        (0..STEPS_OF_AN_ITEM).try_for_each(|_| vm.budget.step())?;
        Ok(Flow::Next)
    };
    let flow = take(&item).map_err(|error| vm.raise(error));
    item.release();
    flow
}

/// Hands `item` out, and marks the generator as paused.
#[inline(always)]
fn pause(frame: &mut Frame, item: Value) -> Eval<Flow> {
    frame.result.set(item);
    frame.suspension.iter_mut().for_each(|suspension| suspension.is_paused = true);
    Ok(Flow::Yield)
}

/// What the generator was resumed with, if the `yield` that is now starting is the one that paused it.
#[inline(always)]
fn received(frame: &mut Frame) -> Option<Result<Value>> {
    let suspension = frame.suspension.as_mut().filter(|suspension| suspension.is_paused)?;
    suspension.is_paused = false;
    Some(match suspension.thrown.take() {
        Some(error) => Err(error),
        None => Ok(std::mem::take(&mut frame.result)),
    })
}

impl Compiler<'_> {
    pub(super) fn yield_statement(
        &self,
        targets: &[Expr],
        value: Option<&Expr>,
        delegates: bool,
        span: Span,
    ) -> Result<Node<Flow>> {
        let targets = targets.iter().map(|target| self.target(target)).collect::<Result<Box<[_]>>>()?;
        let value = self.optional(value)?;
        let site = self.site(span);
        if !delegates {
            return node(move |frame| {
                let Some(sent) = received(frame) else {
                    return value.eval(frame).and_then(|item| hand_out(frame, item));
                };
                let sent = sent.at(frame.vm, &site)?;
                if targets.is_empty() {
                    sent.release();
                    return Ok(Flow::Next);
                }
                assign_all(&targets, frame, sent)
            });
        }
        node(move |frame| {
            let vm = frame.vm;
            let (iterator, sent) = match (frame.resumed(), received(frame)) {
                (Some(Resume::Holding(iterator)), Some(sent)) => (iterator, sent),
                _ => {
                    let iter = vm.iterate(&value.eval(frame)?).at(vm, &site)?;
                    (Box::new(iter.into_value(vm).at(vm, &site)?), Ok(Value::None))
                }
            };
            match delegate(vm, &iterator, sent).at(vm, &site)? {
                Outcome::Returned(result) => assign_all(&targets, frame, result),
                Outcome::Yielded(item) => {
                    pause(frame, item)?;
                    frame.suspend(Resume::Holding(iterator))
                }
            }
        })
    }
}
