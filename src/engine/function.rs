//! Calls in both directions: the arguments of [`Engine::call`](super::Engine::call), and closures that scripts call.

use std::fmt::Display;

use smallvec::SmallVec;

use super::exchange::{FromValue, IntoValue, text};
use crate::array::Loan;
use crate::budget::bail;
use crate::runtime::{Error, Result, Value, Vm};

/// An argument that the host passes to a script's function: anything that is [`IntoValue`], or an
/// `ArrayView` or `ArrayViewMut`, which is lent without a copy. Only this crate implements it.
pub trait Arg {
    /// Runs `next` with the argument added. What it lends is lent until `next` ends, however that is.
    #[doc(hidden)]
    fn pass<R>(self, vm: &Vm, passed: Passed, next: impl FnOnce(Passed) -> Result<R>) -> Result<R>;
}

/// The arguments so far. They are dropped before a loan ends, so that only a script's references keep an array.
pub type Passed = SmallVec<[Value; 4]>;

impl<T: IntoValue> Arg for T {
    #[inline]
    fn pass<R>(self, vm: &Vm, mut passed: Passed, next: impl FnOnce(Passed) -> Result<R>) -> Result<R> {
        passed.push(self.into_value(vm)?);
        next(passed)
    }
}

/// Runs `next` with a lent array added.
pub(super) fn pass_loan<R>(
    vm: &Vm,
    loan: Loan,
    mut passed: Passed,
    next: impl FnOnce(Passed) -> Result<R>,
) -> Result<R> {
    passed.push(Value::Array(loan.array().clone()));
    let result = next(passed);
    vm.budget.after_script(|| drop(loan));
    result
}

/// The arguments of [`Engine::call`](super::Engine::call): a tuple of up to eight [`Arg`]s.
pub trait Args {
    #[doc(hidden)]
    fn pass_all<R>(self, vm: &Vm, call: impl FnOnce(Passed) -> Result<R>) -> Result<R>;
}

/// A parameter of a host function: anything that is [`FromValue`], `&str`, or an `ArrayView` or
/// `ArrayViewMut` of a script's array. Only this crate implements it.
pub trait Param {
    /// The type with the lifetime of one call.
    type Item<'a>;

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

/// What a host function returns: anything that is [`IntoValue`], or a `Result` of it, whose error
/// becomes a `RuntimeError` with the error's text. Only this crate implements it.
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

/// A closure or function that scripts can call: it takes up to eight [`Param`]s and gives a [`Return`].
/// `Signature` is inferred. Only this crate implements it.
pub trait HostFn<Signature>: Send + 'static {
    #[doc(hidden)]
    fn invoke(&mut self, vm: &Vm, name: &str, args: &[Value]) -> Result<Value>;
}

#[cold]
fn in_argument(error: Error, function: &str, number: usize) -> Error {
    error.in_context(&format!("argument {number} of {function}()"))
}

/// Nests the arguments' [`Arg::pass`], so that every loan lasts until `$call` ends.
macro_rules! pass_each {
    ($vm:ident, $passed:expr, $call:ident;) => { $call($passed) };
    ($vm:ident, $passed:expr, $call:ident; $first:ident $($rest:ident)*) => {
        $first.pass($vm, $passed, |passed| pass_each!($vm, passed, $call; $($rest)*))
    };
}

/// Nests the parameters' [`Param::with`], so that every borrow lasts until `$body` ends.
macro_rules! with_each {
    ($vm:ident, $name:ident, $number:expr, $body:expr;) => { $body };
    ($vm:ident, $name:ident, $number:expr, $body:expr; $type:ident $value:ident $($rest:ident)*) => {
        $type::with($vm, $value, |$value| with_each!($vm, $name, $number + 1, $body; $($rest)*))
            .map_err(|error| in_argument(error, $name, $number))?
    };
}

macro_rules! arities {
    ($(($($type:ident $value:ident)*))+) => {$(
        impl<$($type: Arg),*> Args for ($($type,)*) {
            #[inline]
            fn pass_all<R>(self, _vm: &Vm, call: impl FnOnce(Passed) -> Result<R>) -> Result<R> {
                let ($($value,)*) = self;
                pass_each!(_vm, Passed::new(), call; $($value)*)
            }
        }

        // The first `FnMut` lets the parameters' types be inferred, and the second lets them borrow.
        impl<Function, R: Return, $($type: Param),*> HostFn<fn($($type),*) -> R> for Function
        where
            Function: Send + 'static + FnMut($($type),*) -> R + FnMut($($type::Item<'_>),*) -> R,
        {
            fn invoke(&mut self, vm: &Vm, name: &str, args: &[Value]) -> Result<Value> {
                fn call<R, $($type),*>(mut function: impl FnMut($($type),*) -> R, ($($value,)*): ($($type,)*)) -> R {
                    function($($value),*)
                }
                let [$($value),*] = args else {
                    let count = <[&str]>::len(&[$(stringify!($value)),*]);
                    let plural = if count == 1 { "" } else { "s" };
                    bail!(Arguments, "{name}() takes {count} argument{plural}, not {}", args.len())
                };
                let result = with_each!(
                    vm, name, 1, vm.call_host(name, || call(&mut *self, ($($value,)*)));
                    $($type $value)*
                );
                result?.into_outcome(vm, name)
            }
        }
    )+};
}

arities! {
    ()
    (A a)
    (A a B b)
    (A a B b C c)
    (A a B b C c D d)
    (A a B b C c D d E e)
    (A a B b C c D d E e F f)
    (A a B b C c D d E e F f G g)
    (A a B b C c D d E e F f G g H h)
}
