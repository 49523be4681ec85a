//! Generators. `yield` is a statement, so only the statements around it need to be able to resume.

use std::cell::RefCell;
use std::rc::Rc;

use super::exception::to_exception;
use super::target::assign_all;
use super::{Compiler, Locate, node};
use crate::budget::{Charge, Holder, Tracer, bail, fault};
use crate::runtime::{Error, Flow, Frame, Native, Node, Result, Resume, Suspension, Value, Vm, types};
use crate::syntax::Span;
use crate::syntax::ast::Expr;

pub struct Generator {
    /// `None` once it has finished.
    state: RefCell<Option<State>>,
}

struct State {
    body: Rc<Node<Flow>>,
    slots: Box<[Value]>,
    suspension: Suspension,
    _charge: Charge,
}

/// How far a resumed generator got.
pub enum Outcome {
    Yielded(Value),
    Returned(Value),
}

impl Generator {
    /// Moves a frame that has not started to the heap.
    pub(super) fn start(frame: &mut Frame, body: &Rc<Node<Flow>>) -> Result<Value> {
        let slots: Box<[Value]> = frame.slots.iter_mut().map(|slot| std::mem::replace(slot, Value::Unbound)).collect();
        let charge = frame.vm.budget.charge(size_of_val(&*slots))?;
        let state = State { body: Rc::clone(body), slots, suspension: Suspension::default(), _charge: charge };
        frame.vm.object(&types::GENERATOR, Self { state: RefCell::new(Some(state)) })
    }

    /// Runs to the next `yield`. The paused one gets the value, or raises the error.
    pub fn resume(&self, vm: &Vm, sent: Result<Value>) -> Result<Outcome> {
        let mut guard = self.state.try_borrow_mut().map_err(|_| fault!(Value, "this generator is already running"))?;
        let Some(state) = guard.as_mut() else { return sent.map(|_| Outcome::Returned(Value::None)) };
        // A `yield` always leaves an entry, so only a generator that has not run has none.
        let has_started = !state.suspension.stack.is_empty();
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
        let mut frame = Frame { vm, slots: &mut state.slots, result, suspension: Some(&mut state.suspension) };
        let flow = vm.nested(|| (state.body)(&mut frame));
        let result = frame.result;
        if let Ok(Flow::Yield) = flow {
            return Ok(Outcome::Yielded(result));
        }
        *guard = None;
        match flow.map_err(|raised| vm.catch(raised)) {
            Ok(flow) => Ok(Outcome::Returned(if flow == Flow::Return { result } else { Value::None })),
            // As in Python: it would otherwise pass for the end of the items.
            Err(error) if error.is(&types::STOP_ITERATION) => bail!(Runtime, "generator raised StopIteration"),
            Err(error) => Err(error),
        }
    }

    /// Raises an exception, or an instance of a class, at the paused `yield`.
    pub fn throw(&self, vm: &Vm, exception: &Value) -> Result<Outcome> {
        self.resume(vm, Err(Error::thrown(to_exception(vm, exception)?)))
    }
}

impl Native for Generator {
    fn trace(&self, tracer: &mut Tracer) {
        if let Ok(Some(state)) = self.state.try_borrow().as_deref() {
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
        Ok(match self.resume(vm, Ok(Value::None))? {
            Outcome::Yielded(item) => Some(item),
            Outcome::Returned(_) => None,
        })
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

/// What the generator was resumed with.
fn received(frame: &mut Frame) -> Result<Value> {
    let thrown = frame.suspension.as_mut().and_then(|suspension| suspension.thrown.take());
    let sent = std::mem::take(&mut frame.result);
    match thrown {
        Some(error) => Err(error),
        None => Ok(sent),
    }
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
                if frame.resumed().is_none() {
                    frame.result = value.eval(frame)?;
                    return frame.suspend(Resume::At(0));
                }
                let sent = received(frame).at(frame.vm, &site)?;
                assign_all(&targets, frame, sent)
            });
        }
        node(move |frame| {
            let vm = frame.vm;
            let (iterator, sent) = match frame.resumed() {
                Some(Resume::Holding(iterator)) => (iterator, received(frame)),
                _ => {
                    let iter = vm.iterate(&value.eval(frame)?).at(vm, &site)?;
                    (iter.into_value(vm).at(vm, &site)?, Ok(Value::None))
                }
            };
            match delegate(vm, &iterator, sent).at(vm, &site)? {
                Outcome::Returned(result) => assign_all(&targets, frame, result),
                Outcome::Yielded(item) => {
                    frame.result = item;
                    frame.suspend(Resume::Holding(iterator))
                }
            }
        })
    }
}
