//! An exception on its way up, and the calls that it has left.

use std::rc::Rc;
use std::sync::Arc;

use super::{ClassRef, Instance, Type, Value, Vm, types};
use crate::budget::{Fault, Holder, Kind, Stop, Tracer};
use crate::syntax::{Problem, Source, Span, SyntaxError};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    cause: Cause,
    help: Option<String>,
    trace: Vec<Site>,
    /// Several kinds of [`Fault`] share a class.
    kind: Option<Kind>,
}

#[derive(Clone)]
enum Cause {
    /// The exception object is made only if a script asks for it.
    Message(&'static Type, String),
    Object(Rc<Instance>),
    Stop(Stop, String),
}

/// The evaluator's error. It has no size, so that results stay in registers: the [`Error`] waits
/// in the [`Vm`], and only [`Vm::raise`] makes one.
pub struct Raised(());

#[cfg(feature = "jit")]
impl Raised {
    /// For an error that was raised in a call that could only return a flag.
    pub fn waiting() -> Self {
        Self(())
    }
}

/// A function, or the top level of a file.
pub struct Routine {
    pub source: Arc<Source>,
    pub function: Option<Arc<str>>,
    /// Reports leave out Arr's own library, so that an error there shows at the user's call.
    pub is_library: bool,
}

/// A place in the source that an error can pass through.
#[derive(Clone)]
pub struct Site {
    pub routine: Rc<Routine>,
    pub span: Span,
}

impl Error {
    #[cold]
    fn of(cause: Cause) -> Self {
        Self(Box::new(Details { cause, help: None, trace: Vec::new(), kind: None }))
    }

    /// For a class that [`Kind`] has, `bail!` is shorter.
    pub fn new(class: &'static Type, message: impl Into<String>) -> Self {
        Self::of(Cause::Message(class, message.into()))
    }

    pub fn thrown(exception: Rc<Instance>) -> Self {
        Self::of(Cause::Object(exception))
    }

    /// An exception that carries values, as `KeyError` and `StopIteration` do.
    pub fn with_args(vm: &Vm, class: &'static Type, args: &[Value]) -> Self {
        match Instance::new(vm, ClassRef::Native(class), args) {
            Ok(exception) => Self::thrown(exception),
            Err(failure) => failure,
        }
    }

    pub fn syntax(source: Arc<Source>, error: SyntaxError) -> Self {
        let class =
            if error.problem == Problem::Indentation { &types::INDENTATION_ERROR } else { &types::SYNTAX_ERROR };
        let routine = Rc::new(Routine { source, function: None, is_library: false });
        Self::new(class, error.message).at(&Site { routine, span: error.span })
    }

    /// Adds advice, which reports show and `str(error)` does not.
    pub fn with_help(mut self, help: Option<String>) -> Self {
        self.0.help = help;
        self
    }

    /// Puts `context` before the message of an error that no script has seen.
    pub fn in_context(mut self, context: &str) -> Self {
        if let Cause::Message(_, message) = &mut self.0.cause {
            *message = format!("{context}: {message}");
        }
        self
    }

    /// Adds `site` to the trace, as the error passes out through it.
    pub fn at(mut self, site: &Site) -> Self {
        self.0.trace.push(site.clone());
        self
    }

    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Where it was raised, then each call that led there.
    pub fn trace(&self) -> &[Site] {
        &self.0.trace
    }

    pub fn stop(&self) -> Option<Stop> {
        match self.0.cause {
            Cause::Stop(reason, _) => Some(reason),
            _ => None,
        }
    }

    /// `None` if the script was stopped, which no handler matches.
    pub fn class(&self) -> Option<ClassRef> {
        match &self.0.cause {
            Cause::Message(class, _) => Some(ClassRef::Native(class)),
            Cause::Object(exception) => Some(exception.class.clone()),
            Cause::Stop(..) => None,
        }
    }

    pub fn is(&self, class: &'static Type) -> bool {
        self.class().is_some_and(|own| own.root().is_subtype(class))
    }

    pub fn is_refusal_to_differentiate(&self) -> bool {
        self.is_of_kind(Kind::NoDerivative)
    }

    /// Whether it began as a [`Fault`] of this kind.
    pub fn is_of_kind(&self, kind: Kind) -> bool {
        self.0.kind == Some(kind)
    }

    /// Whether a script has made its exception, or held it.
    pub fn has_object(&self) -> bool {
        matches!(self.0.cause, Cause::Object(_))
    }

    /// The message, unless it takes script code to get one.
    pub fn plain_message(&self) -> Option<&str> {
        match &self.0.cause {
            Cause::Message(_, message) | Cause::Stop(_, message) => Some(message),
            Cause::Object(_) => None,
        }
    }

    /// The object that `except ... as` binds. A stop has none, and gives itself back.
    pub fn exception(&mut self, vm: &Vm) -> Result<Rc<Instance>> {
        let exception = match &self.0.cause {
            Cause::Message(class, message) => Instance::new(vm, ClassRef::Native(class), &[vm.str(message.as_str())?])?,
            Cause::Object(exception) => Rc::clone(exception),
            Cause::Stop(..) => return Err(self.clone()),
        };
        self.0.cause = Cause::Object(Rc::clone(&exception));
        Ok(exception)
    }
}

impl From<Fault> for Error {
    #[cold]
    fn from(fault: Fault) -> Self {
        use types::*;
        let (kind, message) = fault.into_parts();
        let class = match kind {
            Kind::Stop(reason) => return Self::of(Cause::Stop(reason, message)),
            Kind::Assertion => &ASSERTION_ERROR,
            Kind::Attribute => &ATTRIBUTE_ERROR,
            Kind::Axis => &AXIS_ERROR,
            Kind::Import => &IMPORT_ERROR,
            Kind::Index => &INDEX_ERROR,
            Kind::LinAlg => &LIN_ALG_ERROR,
            Kind::Memory => &MEMORY_ERROR,
            Kind::ModuleNotFound => &MODULE_NOT_FOUND_ERROR,
            Kind::Name => &NAME_ERROR,
            Kind::NotImplemented => &NOT_IMPLEMENTED_ERROR,
            Kind::Overflow => &OVERFLOW_ERROR,
            Kind::Permission => &PERMISSION_ERROR,
            Kind::Recursion => &RECURSION_ERROR,
            Kind::Runtime | Kind::Resized => &RUNTIME_ERROR,
            Kind::Type | Kind::Arguments | Kind::NoDerivative => &TYPE_ERROR,
            Kind::UnboundLocal => &UNBOUND_LOCAL_ERROR,
            Kind::Unknown => &NOT_KNOWN,
            Kind::Value => &VALUE_ERROR,
            Kind::ZeroDivision => &ZERO_DIVISION_ERROR,
        };
        let mut error = Self::new(class, message);
        error.0.kind = Some(kind);
        error
    }
}

impl Vm {
    #[cold]
    pub fn raise(&self, error: Error) -> Raised {
        if error.is_refusal_to_differentiate() {
            self.refusal.set(Some(error.clone()));
        }
        self.raised.set(Some(error));
        Raised(())
    }

    /// Runs a function that is being differentiated. If it gets past a refusal, by any means of catching one, it has
    /// taken a way that it would not take on plain numbers. So the refusal is then its outcome.
    pub fn upholding_refusals<T>(&self, function: impl FnOnce() -> Result<T>) -> Result<T> {
        const HELP: &str = "the function caught this error, so its gradient would be that of the fallback";
        let earlier = self.refusal.take();
        let result = function();
        let own = self.refusal.take();
        self.refusal.set(earlier.or_else(|| own.clone()));
        match own {
            Some(refusal) if result.is_ok() => Err(refusal.with_help(Some(HELP.to_owned()))),
            _ => result,
        }
    }

    #[cold]
    pub fn catch(&self, _: Raised) -> Error {
        self.raised.take().unwrap_or_else(|| Error::new(&types::SYSTEM_ERROR, "an exception was lost"))
    }
}

impl Holder for Error {
    fn trace(&self, tracer: &mut Tracer) {
        if let Cause::Object(exception) = &self.0.cause {
            exception.trace(tracer);
        }
    }
}
