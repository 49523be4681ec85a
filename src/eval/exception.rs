//! `raise`, `try` and `with`. A stop from the budget passes through them all and runs none of them,
//! unless it is a first Ctrl-C, which becomes a `KeyboardInterrupt` at the first that it meets.

use std::rc::Rc;

use super::name::Storage;
use super::operator::Operand;
use super::statement::run_part;
use super::{Compiler, Locate, node, raise_at};
use crate::budget::{Stop, bail, ensure, fault};
use crate::ops;
use crate::runtime::{
    ClassRef, Error, Eval, Flow, Frame, Instance, Node, Raised, Result, Resume, Site, Value, Vm, types,
};
use crate::syntax::Span;
use crate::syntax::ast::{self, Expr, Stmt};

const BODY: usize = 0;
const OTHERWISE: usize = 1;

/// `error` itself or, if it is a first Ctrl-C, the `KeyboardInterrupt` that takes its place.
pub fn admit_ctrl_c(vm: &Vm, error: Error) -> Error {
    if error.stop() != Some(Stop::Interrupted) || !vm.budget.catch_interrupt() {
        return error;
    }
    error.trace().iter().fold(Error::with_args(vm, &types::KEYBOARD_INTERRUPT, &[]), Error::at)
}

/// Runs the body of a `try` or a `with`, whose handlers a first Ctrl-C must reach.
#[inline(always)]
fn guarded(frame: &mut Frame, body: impl FnOnce(&mut Frame) -> Eval<Flow>) -> Eval<Flow> {
    frame.vm.budget.interrupt().guard(|| body(frame))
}

/// The exception behind `raised`, unless it is a stop, which goes on.
fn catch(vm: &Vm, raised: Raised) -> Eval<Error> {
    let error = admit_ctrl_c(vm, vm.catch(raised));
    if error.stop().is_some() { Err(vm.raise(error)) } else { Ok(error) }
}

/// Runs `work` with `error` as the exception that a bare `raise` means.
fn while_handling<T>(vm: &Vm, error: &Error, work: impl FnOnce() -> T) -> T {
    vm.handling.borrow_mut().push(error.clone());
    let result = work();
    vm.handling.borrow_mut().pop();
    result
}

/// The exception that `raise value` means: a class is called first.
pub(super) fn to_exception(vm: &Vm, value: &Value) -> Result<Rc<Instance>> {
    let is_exception_class =
        ClassRef::from_value(value).is_some_and(|class| class.root().is_subtype(&types::BASE_EXCEPTION));
    match if is_exception_class { vm.call(value, &[])? } else { value.clone() } {
        Value::Instance(instance) if instance.exception.is_some() => Ok(instance),
        _ => bail!(Type, "only an exception can be raised, not '{}'", value.type_name()),
    }
}

fn thrown(vm: &Vm, exception: &Value, cause: Option<Value>) -> Result<Error> {
    let exception = to_exception(vm, exception)?;
    let cause = cause.filter(|cause| !cause.is_none()).map(|cause| to_exception(vm, &cause)).transpose()?;
    let context = vm.handling.borrow_mut().last_mut().map(|handled| handled.exception(vm)).transpose()?;
    if let Some(state) = &exception.exception {
        let mut state = state.borrow_mut();
        state.cause = cause.map_or(state.cause.clone(), Value::Instance);
        state.context =
            context.filter(|context| !Rc::ptr_eq(context, &exception)).map_or(state.context.clone(), Value::Instance);
    }
    Ok(Error::thrown(exception))
}

fn matches(vm: &Vm, error: &Error, classes: &Value) -> Result<bool> {
    let listed = if let Value::Tuple(classes) = classes { classes } else { std::slice::from_ref(classes) };
    for class in listed {
        let is_exception =
            ClassRef::from_value(class).is_some_and(|class| class.root().is_subtype(&types::BASE_EXCEPTION));
        ensure!(is_exception, Type, "except needs an exception class, not '{}'", class.type_name());
    }
    error.class().map_or(Ok(false), |class| class.is_among(vm, classes))
}

struct Handler {
    classes: Option<Operand>,
    name: Option<Storage>,
    body: Node<Flow>,
}

impl Handler {
    fn run(&self, frame: &mut Frame, number: usize, error: Error) -> Eval<Flow> {
        match while_handling(frame.vm, &error, || (self.body)(frame)) {
            Ok(Flow::Yield) => frame.suspend(Resume::Handler(number, error)),
            outcome => {
                self.name.iter().for_each(|name| name.store(frame, Value::Unbound));
                outcome
            }
        }
    }
}

fn handle(frame: &mut Frame, handlers: &[Handler], mut error: Error, site: &Site) -> Eval<Flow> {
    let vm = frame.vm;
    for (number, handler) in handlers.iter().enumerate() {
        if handler
            .classes
            .as_ref()
            .map_or(Ok(true), |classes| matches(vm, &error, &classes.eval(frame)?).at(vm, site))?
        {
            if let Some(name) = &handler.name {
                name.store(frame, Value::Instance(error.exception(vm).at(vm, site)?));
            }
            return handler.run(frame, number, error);
        }
    }
    Err(vm.raise(error))
}

/// Calls `__exit__`, and tells whether that swallowed `error`.
fn exit(vm: &Vm, manager: &Value, error: Option<&mut Error>) -> Result<bool> {
    let Some(error) = error else {
        return vm.call_special(manager, "__exit__", &[Value::None, Value::None, Value::None]).map(|_| false);
    };
    let exception = error.exception(vm)?;
    let args = [exception.class.clone().into(), Value::Instance(exception), Value::None];
    ops::truth(vm, &while_handling(vm, error, || vm.call_special(manager, "__exit__", &args))?.unwrap_or_default())
}

fn enter(vm: &Vm, manager: &Value) -> Result<Value> {
    let entered = vm.special(manager, "__exit__")?.and_then(|_| vm.call_special(manager, "__enter__", &[]).transpose());
    entered.unwrap_or_else(|| bail!(Type, "a '{}' object cannot be used in a with statement", manager.type_name()))
}

impl Compiler<'_> {
    pub(super) fn raise(&self, exception: Option<&Expr>, cause: Option<&Expr>, span: Span) -> Result<Node<Flow>> {
        let site = self.site(span);
        let Some(exception) = exception else {
            return node(move |frame| {
                let handled = frame.vm.handling.borrow().last().cloned();
                Err(frame.vm.raise(
                    handled.unwrap_or_else(|| {
                        Error::from(fault!(Runtime, "there is no exception to raise again")).at(&site)
                    }),
                ))
            });
        };
        let exception = self.operand(exception)?;
        let cause = cause.map(|cause| self.operand(cause)).transpose()?;
        node(move |frame| {
            let exception = exception.eval(frame)?;
            let cause = cause.as_ref().map(|cause| cause.eval(frame)).transpose()?;
            Err(raise_at(frame.vm, thrown(frame.vm, &exception, cause).unwrap_or_else(|error| error), &site))
        })
    }

    pub(super) fn try_except(
        &self,
        body: &[Stmt],
        handlers: &[ast::Handler],
        otherwise: &[Stmt],
        span: Span,
    ) -> Result<Node<Flow>> {
        let handler = |handler: &ast::Handler| {
            let classes = handler.class.as_ref().map(|classes| self.operand(classes)).transpose()?;
            Ok(Handler {
                classes,
                name: handler.name.as_ref().map(|name| self.storage(name)).transpose()?,
                body: self.block(&handler.body)?,
            })
        };
        let handlers = handlers.iter().map(handler).collect::<Result<Box<[_]>>>()?;
        let body = self.block(body)?;
        let otherwise = self.block(otherwise)?;
        let site = self.site(span);
        node(move |frame| match frame.resumed() {
            Some(Resume::Handler(number, error)) => handlers[number].run(frame, number, error),
            Some(Resume::At(OTHERWISE)) => run_part::<true>(frame, &otherwise, OTHERWISE),
            _ => match guarded(frame, |frame| run_part::<true>(frame, &body, BODY)) {
                Ok(Flow::Next) => run_part::<true>(frame, &otherwise, OTHERWISE),
                Ok(flow) => Ok(flow),
                Err(raised) => handle(frame, &handlers, catch(frame.vm, raised)?, &site),
            },
        })
    }

    pub(super) fn try_finally(&self, body: &[Stmt], cleanup: &[Stmt]) -> Result<Node<Flow>> {
        let body = self.block(body)?;
        let cleanup = self.block(cleanup)?;
        node(move |frame| {
            let vm = frame.vm;
            let pending = match frame.resumed() {
                Some(Resume::Cleanup(pending)) => pending,
                _ => match guarded(frame, |frame| run_part::<true>(frame, &body, BODY)) {
                    Ok(Flow::Yield) => return Ok(Flow::Yield),
                    Ok(flow) => Ok((flow, std::mem::take(&mut frame.result))),
                    Err(raised) => Err(catch(vm, raised)?),
                },
            };
            let flow = match &pending {
                Ok(_) => cleanup(frame),
                Err(error) => while_handling(vm, error, || cleanup(frame)),
            };
            match (flow?, pending) {
                (Flow::Yield, pending) => frame.suspend(Resume::Cleanup(pending)),
                (Flow::Next, Ok((flow, result))) => {
                    frame.result = result;
                    Ok(flow)
                }
                (Flow::Next, Err(error)) => Err(vm.raise(error)),
                (leaving, _) => Ok(leaving),
            }
        })
    }

    pub(super) fn with(&self, items: &[(Expr, Option<Expr>)], body: &[Stmt]) -> Result<Node<Flow>> {
        let [(manager, target), inner @ ..] = items else { return self.block(body) };
        let site = self.site(manager.span);
        let manager = self.operand(manager)?;
        let body = self.with(inner, body)?;
        let target = target.as_ref().map(|target| self.target(target)).transpose()?;
        node(move |frame| {
            let vm = frame.vm;
            let (manager, bound) = match frame.resumed() {
                Some(Resume::Holding(manager)) => (manager, Ok(())),
                _ => {
                    let manager = manager.eval(frame)?;
                    let entered = enter(vm, &manager).at(vm, &site)?;
                    (manager, target.as_ref().map_or(Ok(()), |target| target.assign(frame, entered)))
                }
            };
            match bound.and_then(|()| guarded(frame, &body)) {
                Ok(Flow::Yield) => frame.suspend(Resume::Holding(manager)),
                Ok(flow) => exit(vm, &manager, None).map(|_| flow).at(vm, &site),
                Err(raised) => {
                    let mut error = catch(vm, raised)?;
                    if exit(vm, &manager, Some(&mut error)).at(vm, &site)? {
                        Ok(Flow::Next)
                    } else {
                        Err(vm.raise(error))
                    }
                }
            }
        })
    }
}
