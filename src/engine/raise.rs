//! Errors on their way from the host into a script.

use std::fmt::Display;
use std::sync::Arc;

use super::exchange::{FromValue, IntoValue};
use super::report::{EXCEPTION_KINDS, STOP_KINDS, describe};
use super::{Error, ErrorKind, Handle};
use crate::budget::{Fault, Kind};
use crate::runtime::{self, Native, Routine, Site, Type, Vm, types};

/// The error of a host function that picks its exception, or passes a callback's on.
///
/// ```
/// use arrlang::{Engine, ErrorKind, Raise};
///
/// let mut engine = Engine::new();
/// engine.register_fn("price", |item: &str| match item {
///     "tea" => Ok(3),
///     _ => Err(Raise::new(ErrorKind::Key, format!("no {item} here"))),
/// });
/// assert_eq!(engine.eval::<i64>("try: cost = price('rum')\nexcept KeyError: cost = 0\ncost")?, 0);
/// # Ok::<(), arrlang::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Raise(Cause);

#[derive(Clone, Debug)]
enum Cause {
    New(ErrorKind, String),
    Passed(Error),
    EndOfItems,
}

impl Raise {
    /// An exception of the class that `kind` stands for, or a `RuntimeError` if it has none. A limit's kind,
    /// [`Interrupted`](ErrorKind::Interrupted) and [`HostPanic`](ErrorKind::HostPanic) end the script whatever it catches.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Cause::New(kind, message.to_string()))
    }

    /// The `StopIteration` with which an object's `__next__` says that it has no more items.
    pub fn stop_iteration() -> Self {
        Self(Cause::EndOfItems)
    }

    pub(super) fn into_exception(self, vm: &Vm) -> runtime::Error {
        match self.0 {
            Cause::New(kind, message) => of_kind(vm, kind, message),
            Cause::EndOfItems => runtime::Error::with_args(vm, &types::STOP_ITERATION, &[]),
            Cause::Passed(error) => resumed(vm, &error).unwrap_or_else(|| imitation(vm, &error)),
        }
    }
}

/// A callback's error goes on as it was. Any other becomes an exception of its kind, with its message.
impl From<Error> for Raise {
    fn from(error: Error) -> Self {
        Self(Cause::Passed(error))
    }
}

static SUSPENDED: Type = Type::new("suspended_exception");

/// An exception that the host has in hand.
struct Suspended(runtime::Error);

impl Native for Suspended {}

/// The report of an error that a host function may pass on.
#[cold]
pub(super) fn describe_resumable(vm: &Vm, error: runtime::Error) -> Error {
    let suspend = || Handle::from_value(vm, &vm.object(&SUSPENDED, Suspended(error.clone()))?);
    let original = vm.budget.on_trust(suspend).ok();
    let mut report = describe(vm, error);
    report.0.original = original;
    report
}

fn resumed(vm: &Vm, error: &Error) -> Option<runtime::Error> {
    let suspended = error.0.original.as_ref()?.into_value(vm).ok()?;
    suspended.downcast::<Suspended>().map(|Suspended(original)| original.clone())
}

/// An exception like one of another engine's.
fn imitation(vm: &Vm, error: &Error) -> runtime::Error {
    let message = error.message().to_owned();
    let is_stop = STOP_KINDS.iter().any(|(_, kind)| *kind == error.kind());
    let exception = match types::EXCEPTIONS.iter().find(|class| !is_stop && class.name() == error.class_name()) {
        Some(class) => runtime::Error::new(class, message),
        None => of_kind(vm, error.kind(), message),
    };
    let Some((source, span)) = &error.0.unparsed else { return exception };
    let routine = Routine { source: Arc::clone(source), function: None, is_library: false };
    exception.at(&Site { routine: routine.into(), span: *span })
}

fn of_kind(vm: &Vm, kind: ErrorKind, message: String) -> runtime::Error {
    if let Some(&(stop, _)) = STOP_KINDS.iter().find(|(_, own)| *own == kind) {
        vm.budget.stop(stop);
        return Fault::new(Kind::Stop(stop), message).into();
    }
    let class = EXCEPTION_KINDS.iter().find(|(_, own)| *own == kind).map_or(&types::RUNTIME_ERROR, |(class, _)| class);
    runtime::Error::new(class, message)
}
