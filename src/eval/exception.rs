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
    ClassRef, Error, Eval, Flow, Frame, Instance, Node, Raised, Result, Resume, Site, Special, Value, Vm, types,
};
use crate::syntax::Span;
use crate::syntax::ast::{self, Expr, Stmt};

// The parts of a `try`, by which a generator knows where to resume.
const BODY: usize = 0;
const OTHERWISE: usize = 1;

/// `error` itself or, if it is a first Ctrl-C, the `KeyboardInterrupt` that takes its place.
pub fn admit_ctrl_c(vm: &Vm, error: Error) -> Error {
    if error.stop() != Some(Stop::Interrupted) || !vm.budget.catch_interrupt() {
        return error;
    }
    let mut interrupt = Error::with_args(vm, &types::KEYBOARD_INTERRUPT, &[]);
    for site in error.trace() {
        interrupt = interrupt.at(site);
    }
    interrupt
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

fn is_exception_class(value: &Value) -> bool {
    ClassRef::from_value(value).is_some_and(|class| class.root().is_subtype(&types::BASE_EXCEPTION))
}

/// The exception that `raise value` means: a class is called first.
pub(super) fn to_exception(vm: &Vm, value: &Value) -> Result<Rc<Instance>> {
    let exception = if is_exception_class(value) { vm.call(value, &[])? } else { value.clone() };
    match exception {
        Value::Instance(instance) if instance.exception().is_some() => Ok(instance),
        _ => bail!(Type, "only an exception can be raised, not '{}'", value.type_name()),
    }
}

/// The error that `raise exception from cause` raises. The exception that is being handled becomes its context.
fn thrown(vm: &Vm, exception: &Value, cause: Option<Value>) -> Result<Error> {
    let exception = to_exception(vm, exception)?;
    let cause = match cause {
        // `from None` clears an earlier cause, and no `from` leaves it.
        None | Some(Value::None) => cause,
        Some(cause) => Some(Value::Instance(to_exception(vm, &cause)?)),
    };
    let context = match vm.handling.borrow_mut().last_mut() {
        Some(handled) => Some(handled.exception(vm)?),
        None => None,
    };
    if let Some(state) = exception.exception() {
        let mut state = state.borrow_mut();
        if let Some(cause) = cause {
            state.cause = cause;
        }
        if let Some(context) = context
            && !Rc::ptr_eq(&context, &exception)
        {
            state.context = Value::Instance(context);
        }
    }
    Ok(Error::thrown(exception))
}

/// Whether `except classes` catches `error`.
fn matches(vm: &Vm, error: &Error, classes: &Value) -> Result<bool> {
    let listed = if let Value::Tuple(classes) = classes { classes } else { std::slice::from_ref(classes) };
    for class in listed {
        ensure!(is_exception_class(class), Type, "except needs an exception class, not '{}'", class.type_name());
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
            Ok(Flow::Yield) => frame.suspend(Resume::Handler(Box::new((number, error)))),
            outcome => {
                // Python deletes the name of `except ... as name` when the handler ends.
                if let Some(name) = &self.name {
                    name.store(frame, Value::Unbound);
                }
                outcome
            }
        }
    }
}

/// Runs the first handler that catches `error`, or raises it again.
fn handle(frame: &mut Frame, handlers: &[Handler], mut error: Error, site: &Site) -> Eval<Flow> {
    let vm = frame.vm;
    let handlers = if error.is(&types::RESTART) { &[] } else { handlers };
    for (number, handler) in handlers.iter().enumerate() {
        let is_caught = match &handler.classes {
            Some(classes) => matches(vm, &error, &classes.eval(frame)?).at(vm, site)?,
            None => true,
        };
        if is_caught {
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
        vm.call_special(manager, Special::Exit, &[Value::None, Value::None, Value::None])?;
        return Ok(false);
    };
    let exception = error.exception(vm)?;
    let args = [exception.class.clone().into(), Value::Instance(exception), Value::None];
    let answer = while_handling(vm, error, || vm.call_special(manager, Special::Exit, &args))?;
    ops::truth(vm, &answer.unwrap_or_default())
}

/// Calls `__enter__`. As in Python, a manager with no `__exit__` is refused before that.
fn enter(vm: &Vm, manager: &Value) -> Result<Value> {
    if vm.special(manager, Special::Exit)?.is_some()
        && let Some(entered) = vm.call_special(manager, Special::Enter, &[])?
    {
        return Ok(entered);
    }
    bail!(Type, "a '{}' object cannot be used in a with statement", manager.type_name())
}

impl Compiler<'_> {
    pub(super) fn raise(&self, exception: Option<&Expr>, cause: Option<&Expr>, span: Span) -> Result<Node<Flow>> {
        let site = self.site(span);
        let Some(exception) = exception else {
            return node(move |frame| {
                let handled = frame.vm.handling.borrow().last().cloned();
                Err(match handled {
                    Some(error) => frame.vm.raise(error),
                    None => raise_at(frame.vm, fault!(Runtime, "there is no exception to raise again"), &site),
                })
            });
        };
        let exception = self.operand(exception)?;
        let cause = cause.map(|cause| self.operand(cause)).transpose()?;
        node(move |frame| {
            let exception = exception.eval(frame)?;
            let cause = cause.as_ref().map(|cause| cause.eval(frame)).transpose()?;
            // A failure to make the exception is raised in its place.
            let (Ok(error) | Err(error)) = thrown(frame.vm, &exception, cause);
            Err(raise_at(frame.vm, error, &site))
        })
    }

    fn handlers(&self, handlers: &[ast::Handler]) -> Result<Box<[Handler]>> {
        let handler = |handler: &ast::Handler| {
            let classes = handler.class.as_ref().map(|classes| self.operand(classes)).transpose()?;
            let name = handler.name.as_ref().map(|name| self.storage(name)).transpose()?;
            Ok(Handler { classes, name, body: self.block(&handler.body)? })
        };
        handlers.iter().map(handler).collect()
    }

    /// The `except` clauses of a `try` whose body has just raised.
    #[cfg(feature = "jit")]
    pub fn handling(&self, handlers: &[ast::Handler], span: Span) -> Result<Node<Flow>> {
        let (handlers, site) = (self.handlers(handlers)?, self.site(span));
        node(move |frame| handle(frame, &handlers, catch(frame.vm, Raised::waiting())?, &site))
    }

    pub(super) fn try_except(
        &self,
        body: &[Stmt],
        handlers: &[ast::Handler],
        otherwise: &[Stmt],
        span: Span,
    ) -> Result<Node<Flow>> {
        let handlers = self.handlers(handlers)?;
        let body = self.block(body)?;
        let otherwise = self.block(otherwise)?;
        let site = self.site(span);
        node(move |frame| match frame.resumed() {
            Some(Resume::Handler(paused)) => {
                let (number, error) = *paused;
                handlers[number].run(frame, number, error)
            }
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
                Some(Resume::Cleanup(pending)) => *pending,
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
                (Flow::Yield, pending) => frame.suspend(Resume::Cleanup(Box::new(pending))),
                (Flow::Next, Ok((flow, result))) => {
                    frame.result = result;
                    Ok(flow)
                }
                (Flow::Next, Err(error)) => Err(vm.raise(error)),
                // A `return`, `break` or `continue` in `finally` overrides how the body ended, even by an exception.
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
                Some(Resume::Holding(manager)) => (*manager, Ok(())),
                _ => {
                    let manager = manager.eval(frame)?;
                    let entered = enter(vm, &manager).at(vm, &site)?;
                    (manager, target.as_ref().map_or(Ok(()), |target| target.assign(frame, entered)))
                }
            };
            // A failure to assign to the target counts as the body's, so `__exit__` sees it.
            match bound.and_then(|()| guarded(frame, &body)) {
                Ok(Flow::Yield) => frame.suspend(Resume::Holding(Box::new(manager))),
                Ok(flow) => exit(vm, &manager, None).map(|_| flow).at(vm, &site),
                Err(raised) => {
                    let mut error = catch(vm, raised)?;
                    let is_swallowed = exit(vm, &manager, Some(&mut error)).at(vm, &site)?;
                    if is_swallowed { Ok(Flow::Next) } else { Err(vm.raise(error)) }
                }
            }
        })
    }
}
