//! Closures that scripts call.

use std::fmt::Display;

use super::exchange::{FromValue, IntoValue, text};
use super::{Engine, Raise, handle};
use crate::budget::bail;
use crate::library::host::{self, Body, Callee, Declaration};
use crate::runtime::{Error, Result, Value, Vm};
use crate::syntax::normalized;

impl Engine {
    /// Lets scripts, and the modules that the host supplies, call a Rust closure by `name`, with its arguments by
    /// position. A module that has its own `name` keeps that.
    ///
    /// An `Err` becomes a `RuntimeError`, which a script can catch, unless it is a [`Raise`]. A panic ends the script
    /// with [`HostPanic`](crate::ErrorKind::HostPanic).
    ///
    /// ```
    /// use arrlang::ndarray::ArrayView1;
    ///
    /// let mut engine = arrlang::Engine::new();
    /// engine.register_fn("first", |x: ArrayView1<f64>| x.first().copied().ok_or("it is empty"));
    /// assert_eq!(engine.eval::<f64>("first(arange(5.0)[::-1])")?, 4.0);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn register_fn<Signature>(&mut self, name: &str, function: impl HostFn<Signature>) {
        let name = normalized(name);
        self.maintain(|vm| host::publish(vm, "", &name, host::by_position(vm, &name, body_of(function))?));
    }

    /// As [`register_fn`](Self::register_fn), with a signature and a doc, which calls, `help`, [`check`](Self::check)
    /// and [`signature`](Self::signature) go by.
    ///
    /// The signature is what follows `def`: it may have defaults, `/`, `*`, `*args` and `**kwargs`. The closure has one
    /// parameter for each, where `*args` is a `Vec` and `**kwargs` a map, and they come last. A dotted name puts the
    /// function in a module, which scripts import.
    ///
    /// A signature that does not parse is a [`Syntax`](crate::ErrorKind::Syntax) error, and one with another number of
    /// parameters than the closure a [`Type`](crate::ErrorKind::Type) error.
    ///
    /// ```
    /// let mut engine = arrlang::Engine::new();
    /// engine.define("shop.total(price, *, count=1)", "What it all costs.", |price: f64, count: f64| price * count)?;
    /// assert_eq!(engine.eval::<f64>("import shop; shop.total(2.5, count=4)")?, 10.0);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn define<S>(&mut self, signature: &str, doc: &str, function: impl HostFn<S>) -> super::Result<()> {
        self.enter(|vm, _| {
            let declaration = Declaration::parse(signature, doc, function.arity())?;
            let function = declaration.implemented_by(vm, body_of(function))?;
            host::publish(vm, &declaration.module, &declaration.name, function)
        })
    }
}

/// A parameter of a host function. Only this crate implements it.
///
/// | type | takes |
/// | --- | --- |
/// | anything that is [`FromValue`] | a copy |
/// | `&str` | the script's own string |
/// | `&[T]`, `ArrayView` | the script's own array, or a copy of whatever else converts exactly |
/// | `&mut [T]`, `ArrayViewMut` | the script's own array, of that very dtype |
/// | `&` or `&mut` [`Object<T>`](crate::Object) | one of the host's objects |
/// | an `Option` of any of those | that, or `None` |
/// | [`Context`](crate::Context) | no argument |
pub trait Param {
    /// The type with the lifetime of one call.
    type Item<'a>;

    #[doc(hidden)]
    const TAKES_ARGUMENT: bool = true;

    #[doc(hidden)]
    fn with<R>(vm: &Vm, value: &Value, next: impl FnOnce(Self::Item<'_>) -> R) -> Result<R>;
}

impl<T: FromValue> Param for T {
    type Item<'a> = T;

    #[inline]
    fn with<R>(vm: &Vm, value: &Value, next: impl FnOnce(T) -> R) -> Result<R> {
        T::from_value(vm, value).map(next)
    }
}

impl Param for &str {
    type Item<'a> = &'a str;

    fn with<R>(_: &Vm, value: &Value, next: impl FnOnce(&str) -> R) -> Result<R> {
        text(value).map(next)
    }
}

/// Lets an `Option` of each parameter that borrows take `None` too. The type borrows for `'b`.
macro_rules! optional_params {
    ($([$($parameters:tt)*] $type:ty;)*) => {$(
        impl<'b, $($parameters)*> Param for Option<$type> {
            type Item<'a> = Option<<$type as Param>::Item<'a>>;

            fn with<R>(
                vm: &Vm,
                value: &Value,
                next: impl FnOnce(Self::Item<'_>) -> R,
            ) -> $crate::runtime::Result<R> {
                if value.is_none() { Ok(next(None)) } else { <$type>::with(vm, value, |given| next(Some(given))) }
            }
        }
    )*};
}

pub(super) use optional_params;

optional_params! {
    [] &'b str;
}

/// What a host function returns: anything that is [`IntoValue`], or a `Result` of it. The error is a [`Raise`], or else
/// becomes a `RuntimeError` with its text. Only this crate implements it.
pub trait Return {
    #[doc(hidden)]
    fn into_outcome(self, vm: &Vm, function: &str) -> Result<Value>;
}

impl<T: IntoValue> Return for T {
    fn into_outcome(self, vm: &Vm, _: &str) -> Result<Value> {
        self.into_value(vm)
    }
}

impl<T: IntoValue, E: Display> Return for std::result::Result<T, E> {
    fn into_outcome(self, vm: &Vm, function: &str) -> Result<Value> {
        match self {
            Ok(data) => data.into_value(vm),
            Err(error) => {
                // The error's `Display` and `Drop` are the host's code too.
                let message = vm.call_host(function, move || error.to_string())?;
                bail!(Runtime, "{message}")
            }
        }
    }
}

impl<T: IntoValue> Return for std::result::Result<T, Raise> {
    fn into_outcome(self, vm: &Vm, _: &str) -> Result<Value> {
        self.map_err(|raise| raise.into_exception(vm))?.into_value(vm)
    }
}

/// A closure or function that scripts can call: it takes up to eight [`Param`]s and gives a [`Return`].
/// `Signature` is inferred. Only this crate implements it.
///
/// It may change what it captures, so it cannot run inside itself. If a callback calls it again, that is a
/// `RuntimeError`.
#[diagnostic::on_unimplemented(
    note = "a host function is `Send + 'static`, and has up to eight parameters, each with a written type that is a `Param`",
    note = "its result is a `Return`, which borrows from no parameter"
)]
pub trait HostFn<Signature>: Send + 'static {
    /// How many arguments a script gives it.
    #[doc(hidden)]
    fn arity(&self) -> usize;

    #[doc(hidden)]
    fn invoke(&mut self, vm: &Vm, callee: &Callee, args: &[Value]) -> Result<Value>;
}

pub(super) fn body_of<Signature>(mut function: impl HostFn<Signature>) -> Body {
    Box::new(move |vm, callee, args| {
        let count = function.arity();
        if args.len() != count {
            let plural = if count == 1 { "" } else { "s" };
            bail!(Arguments, "{}() takes {count} argument{plural}, not {}", callee.name, args.len())
        }
        let result = function.invoke(vm, callee, args);
        handle::release_dropped(vm);
        result
    })
}

#[cold]
fn in_argument(error: Error, callee: &Callee, place: usize) -> Error {
    error.in_context(&callee.argument(place))
}

/// Nests the parameters' [`Param::with`], so that every borrow lasts until `$body` ends. The first takes `$args[$place]`.
macro_rules! with_each {
    ($vm:ident, $callee:ident, $args:ident, $place:expr, $body:expr;) => { $body };
    ($vm:ident, $callee:ident, $args:ident, $place:expr, $body:expr; $type:ident $value:ident $($rest:ident)*) => {
        $type::with($vm, $args.get($place).unwrap_or(&Value::None), |$value| {
            with_each!($vm, $callee, $args, $place + usize::from($type::TAKES_ARGUMENT), $body; $($rest)*)
        })
        .map_err(|error| in_argument(error, $callee, $place))?
    };
}

macro_rules! closures {
    ($(($($type:ident $value:ident)*))+) => {$(
        // The first `FnMut` lets the parameters' types be inferred, and the second lets them borrow.
        impl<Function, R: Return, $($type: Param),*> HostFn<fn($($type),*) -> R> for Function
        where
            Function: Send + 'static + FnMut($($type),*) -> R + FnMut($($type::Item<'_>),*) -> R,
        {
            fn arity(&self) -> usize {
                0 $(+ usize::from($type::TAKES_ARGUMENT))*
            }

            fn invoke(&mut self, vm: &Vm, callee: &Callee, _args: &[Value]) -> Result<Value> {
                fn call<R, $($type),*>(mut function: impl FnMut($($type),*) -> R, ($($value,)*): ($($type,)*)) -> R {
                    function($($value),*)
                }
                let result = with_each!(
                    vm, callee, _args, 0, vm.call_host(&callee.name, || call(&mut *self, ($($value,)*)));
                    $($type $value)*
                );
                result.map_or_else(|error| callee.decline(error), |result| result.into_outcome(vm, &callee.name))
            }
        }
    )+};
}

for_each_arity!(closures);
